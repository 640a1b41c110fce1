package attention

import (
	"maps"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

const (
	marksVersion = 1
	// maxMarks bounds the sessions that have a read mark, and those that have an ending.
	maxMarks = 10_000
)

// marks is what the user has read. Its times are in epoch milliseconds.
type marks struct {
	Version int `json:"version"`
	// Since is when the record began. What is older does not count as unread.
	Since int64 `json:"since"`
	// Read has each session's time of update when it was last on screen.
	Read map[string]int64 `json:"read"`
	// Endings has what has happened to sessions since they were last on screen, and may not be in their files.
	Endings map[string]ending `json:"endings"`
}

// ending is a failure, or else the end of background work. A Pi that dies writes nothing to its session.
type ending struct {
	Failed bool        `json:"failed,omitempty"`
	Text   string      `json:"text,omitempty"`
	Code   events.Code `json:"code,omitempty"`
}

func newMarks(since int64) *marks {
	return &marks{marksVersion, since, map[string]int64{}, map[string]ending{}}
}

// isUnread is false for an archived session, since the user has put it away after its last message.
func (m *marks) isUnread(session chat.Session) bool {
	read, hasMark := m.Read[session.ID]
	if !hasMark {
		read = m.Since
	}
	return session.Time.Archived == 0 && session.Time.Updated > max(read, session.Time.Created)
}

func (m *marks) markRead(id string, updated int64) {
	delete(m.Endings, id)
	if _, hasMark := m.Read[id]; hasMark || updated > m.Since {
		m.Read[id] = max(m.Read[id], updated)
	}
}

func (m *marks) setEnding(id string, e ending) {
	if _, known := m.Endings[id]; known || len(m.Endings) < maxMarks {
		m.Endings[id] = e
	}
}

// BrowserMarks is the read marks that a browser has stored, which it hands over once.
type BrowserMarks struct {
	// Since is when the browser first opened the page.
	Since int64 `json:"since,omitempty"`
	// Times has each session's time of update when it was last on screen.
	Times map[string]int64 `json:"times,omitempty"`
	// Failures has the sessions that had failed since.
	Failures []string `json:"failures,omitempty"`
}

// merge keeps unread what was unread in the browser, unless it has been read elsewhere.
func (m *marks) merge(browser BrowserMarks) {
	for _, id := range browser.Failures {
		_, known := m.Endings[id]
		if readElsewhere := m.Read[id] > browser.Times[id]; !known && !readElsewhere {
			m.setEnding(id, ending{Failed: true})
		}
	}
	if browser.Since > 0 {
		m.Since = min(m.Since, browser.Since)
	}
	for id, updated := range browser.Times {
		m.Read[id] = max(m.Read[id], updated)
	}
}

// trim drops the oldest marks beyond the limit. All that is as old as those then counts as read.
func (m *marks) trim() {
	if extra := len(m.Read) - maxMarks; extra > 0 {
		cut := slices.Sorted(maps.Values(m.Read))[extra-1]
		maps.DeleteFunc(m.Read, func(_ string, updated int64) bool { return updated <= cut })
		m.Since = max(m.Since, cut)
	}
}
