package prompts

import (
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// Record is one session's record in the unsent store. It tells clients whenever the draft has a new revision.
type Record struct {
	Store  *unsent.Store
	Events events.Publisher
}

// Read returns the record.
func (r Record) Read() (unsent.Record, error) { return r.Store.Read(r.Events.SessionID) }

// EditDraft replaces the draft as [unsent.Record.Edit] does.
func (r Record) EditDraft(info chat.Session, next unsent.Draft) (unsent.Draft, error) {
	return r.update(r.Store.Update, func(record *unsent.Record) error {
		describe(record, info)
		return record.Edit(next)
	})
}

// NextModel returns what was chosen for the next prompt, or nil.
func (r Record) NextModel() *events.ModelChoice {
	record, _ := r.Read() // a record that cannot be read keeps its choice for later
	return record.NextModel
}

// SetNextModel takes nil to drop the choice.
func (r Record) SetNextModel(choice *events.ModelChoice) {
	if choice != nil || r.NextModel() != nil {
		r.keep(func(record *unsent.Record) { record.NextModel = choice })
	}
}

// Clear empties the record, also if it is only in memory.
func (r Record) Clear() { r.keep(func(record *unsent.Record) { *record = unsent.Record{} }) }

// keep makes an edit that cannot be refused. If the disk fails, the store keeps it in memory.
func (r Record) keep(edit func(*unsent.Record)) {
	_, _ = r.update(r.Store.UpdateOrKeep, func(record *unsent.Record) error {
		edit(record)
		return nil
	})
}

func (r Record) update(write func(string, func(*unsent.Record) error) error, edit func(*unsent.Record) error) (draft unsent.Draft, err error) {
	var before int64
	err = write(r.Events.SessionID, func(record *unsent.Record) error {
		before = record.Draft.Revision
		err := edit(record)
		draft = record.Draft
		return err
	})
	if err == nil && draft.Revision != before {
		r.Events.Publish(&events.DraftUpdated{Revision: draft.Revision})
	}
	return draft, err
}

// describe lets the record stand for a session that has no file.
func describe(record *unsent.Record, info chat.Session) {
	record.Directory, record.Title, record.Created = info.Directory, info.Title, info.Time.Created
}
