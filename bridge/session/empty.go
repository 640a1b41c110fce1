package session

import (
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

// ReuseOrCreate is [Map.Create] for a user who may never write in the session. It returns an empty one that an earlier
// call has made in the folder, with its worker, unless a page shows that.
func (m *Map) ReuseOrCreate(directory string) (chat.Session, error) {
	directory, err := RealFolder(directory)
	if err != nil {
		return chat.Session{}, err
	}
	for s, now := range m.snapshots() {
		if !now.reusable || now.blank == nil || now.blank.Directory != directory || m.services.Surfaces.Queue.IsLive(s.id) {
			continue
		}
		if summary, _ := now.summary(m.services.Disk); summary.Empty && summary.Time.Archived == 0 && s.jobs.len() == 0 {
			return summary.Session, nil
		}
	}
	info := m.createBlank(newID(), directory, "")
	m.Open(info.ID, directory).state.Do(func(st *sessionState) { st.reusable = true })
	return info, nil
}

// draftRow is what the list of sessions shows of a session's draft.
type draftRow struct {
	draft string
	empty bool
}

func draftRowOf(info chat.Session) draftRow { return draftRow{info.Draft, info.Empty} }

// publishDraftRow describes a session without messages anew if an edit of its draft shows in the list.
func (st *sessionState) publishDraftRow() {
	if !st.draftEdited {
		return
	}
	st.draftEdited = false
	now := st.storeSnapshot()
	if now.holder != nil && now.file.onDisk() {
		return
	}
	if summary, ok := now.summary(st.session.services.Disk); ok && draftRowOf(summary.Session) != st.draftRow {
		st.events.Publish(&events.SessionUpdated{Info: summary.Session})
	}
}
