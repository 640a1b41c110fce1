package subagent

import (
	"cmp"
	"log/slog"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/rpc"
)

// Parent is the session whose subagents a [List] has.
type Parent struct {
	Directory string
	Events    events.Publisher
	History   *history.Store
	// MessageOf is the id of the message that one of Pi's entries belongs to.
	MessageOf func(entryID string) string
}

// List follows what one Pi reports of its subagents, and publishes and stores it. It is for one goroutine at a time.
type List struct {
	store    *Store
	parent   Parent
	reported []rpc.Subagent
	records  []Record // with those of earlier Pis, once this one has reported any
}

// Follow returns the list for a Pi that has just opened a session.
func (s *Store) Follow(parent Parent) *List { return &List{store: s, parent: parent} }

func (l *List) sessionID() string { return l.parent.Events.SessionID }

// All returns the session's subagents, oldest first.
func (l *List) All() []Record {
	if l.records == nil {
		return l.store.Read(l.sessionID())
	}
	return slices.Clone(l.records)
}

// InBackground lists the active subagents for which no call waits.
func (l *List) InBackground() (work []events.Background) {
	for _, reported := range l.reported {
		if reported.Background {
			work = append(work, l.records[l.find(reported.ID)].Background)
		}
	}
	return work
}

// AnyActive reports whether any subagent has yet to end.
func (l *List) AnyActive() bool {
	return slices.ContainsFunc(l.reported, func(reported rpc.Subagent) bool { return reported.State.Active() })
}

// Update takes all that Pi reports now. An active subagent that it no longer reports is given up.
func (l *List) Update(now []rpc.Subagent) {
	if slices.Equal(now, l.reported) {
		return
	}
	before := l.reported
	l.reported, l.records = now, l.All()
	mustStore := false
	for _, reported := range now {
		if !slices.Contains(before, reported) {
			mustStore = l.put(l.describe(reported)) || mustStore
		}
	}
	for _, earlier := range before {
		if !slices.ContainsFunc(now, func(reported rpc.Subagent) bool { return reported.ID == earlier.ID }) {
			record := l.records[l.find(earlier.ID)]
			record.abandon()
			mustStore = l.put(record) || mustStore
		}
	}
	if mustStore {
		l.save()
	}
}

func (l *List) find(id string) int {
	return slices.IndexFunc(l.records, func(record Record) bool { return record.ID == id })
}

// describe completes a report from the subagent's own session, and from what was known of it.
func (l *List) describe(reported rpc.Subagent) Record {
	record := Record{File: cmp.Or(reported.File, l.store.transcriptPath(l.sessionID(), reported.ID))}
	record.Background = events.Background{ID: reported.ID, Label: reported.Label, State: reported.State}
	record.CallID, record.Step, record.CanStop = reported.CallID, reported.Step, reported.CanStop
	if reported.EntryID != "" {
		record.MessageID = l.parent.MessageOf(reported.EntryID)
	}
	own, err := l.parent.History.Describe(record.File)
	if err != nil { // it has not been written yet, or never will be
		record.File = ""
	}
	record.SessionID, record.Cost = own.ID, cmp.Or(reported.Cost, own.Summary.Cost)
	return record
}

// put adds or replaces a record, and reports whether it differs in more than its progress.
func (l *List) put(record Record) (mustStore bool) {
	at := l.find(record.ID)
	if at < 0 {
		at, l.records = len(l.records), append(l.records, Record{})
	}
	old := l.records[at]
	if record == old {
		return false
	}
	l.records[at] = record
	l.store.index(l.sessionID(), record, true)
	l.parent.Events.Publish(&events.SubagentUpdated{Subagent: record.Subagent})
	if record.SessionID != "" { // its file may lie where nothing watches it
		l.parent.Events.Send(events.TranscriptReset{InSession: events.InSession{SessionID: record.SessionID}})
	}
	return record.Background != old.Background || !record.State.Active()
}

func (l *List) save() {
	if err := l.store.write(l.sessionID(), l.records); err != nil {
		slog.Warn("cannot store a session's subagents", "session", l.sessionID(), "error", err)
	}
}

// abandon says that no Pi reports on the subagent any more.
func (r *Record) abandon() {
	if r.State.Active() {
		r.State, r.Step, r.CanStop = rpc.SubagentUnknown, "", false
	}
}
