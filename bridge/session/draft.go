package session

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// Draft returns what is in the session's composer, with the content of its images.
func (s *Session) Draft(ctx context.Context) (unsent.Draft, error) {
	if _, err := s.openUnsent(ctx); err != nil {
		return unsent.Draft{}, err
	}
	record, err := s.services.Unsent.Read(s.id)
	record.Draft.Images = s.services.Unsent.LoadImages(s.id, record.Draft.Images)
	return record.Draft, err
}

// SetDraft replaces the draft as [unsent.Record.Edit] does, and returns it without its notes and the content of its images.
func (s *Session) SetDraft(ctx context.Context, next unsent.Draft) (draft unsent.Draft, err error) {
	s.do(s.restoreIfLeftUnwritten)
	info, err := s.openUnsent(ctx)
	if err != nil {
		return draft, err
	}
	s.do(func() {
		draft, err = s.updateUnsent(s.services.Unsent.Update, func(record *unsent.Record) error {
			describeIn(record, info)
			return record.Edit(next)
		})
	})
	if draft.Notes = nil; draft.Images == nil {
		draft.Images = []unsent.Image{}
	}
	return draft, err
}

// openUnsent comes before a client's use of the unsent text. It describes the session, and deals
// with the prompts that an earlier sidecar has left.
func (s *Session) openUnsent(ctx context.Context) (chat.Session, error) {
	if ask(s, s.hasAbandonedPrompts) {
		s.awaitOrphans(ctx)
		s.do(s.recoverPrompts)
	}
	summary, err := s.Summary()
	if err != nil {
		return chat.Session{}, err
	}
	s.do(func() {
		if s.holder != nil {
			return
		}
		s.setDirectory(summary.Directory)
		if summary.Path == "" && summary.Holder == nil && s.blank == nil { // it must outlast its draft
			s.blank = &summary.Session
		}
	})
	return summary.Session, nil
}

// restoreIfLeftUnwritten brings back a session that went from the list while its draft was on the way here.
func (s *Session) restoreIfLeftUnwritten() {
	if s.leftUnwritten != nil && !s.hasPi() {
		s.blank = s.leftUnwritten
		s.setDirectory(s.blank.Directory)
		s.events.Publish("session.created", event.Properties{Info: *s.blank})
	}
	s.leftUnwritten = nil
}

func describeIn(record *unsent.Record, info chat.Session) {
	record.Directory, record.Title, record.Created = info.Directory, info.Title, info.Time.Created
}

// updateUnsent changes the session's record with one of the store's methods, and tells clients if the draft has changed.
func (s *Session) updateUnsent(update func(string, func(*unsent.Record) error) error, change func(*unsent.Record) error) (draft unsent.Draft, err error) {
	var before int64
	err = update(s.id, func(record *unsent.Record) error {
		before = record.Draft.Revision
		err := change(record)
		draft = record.Draft
		return err
	})
	if err == nil && draft.Revision != before {
		s.events.Publish("easel.draft", event.Properties{Revision: &draft.Revision})
	}
	return draft, err
}

// record is updateUnsent for a change that cannot be refused.
func (s *Session) record(change func(*unsent.Record)) {
	_, _ = s.updateUnsent(s.services.Unsent.UpdateOrKeep, func(record *unsent.Record) error {
		change(record)
		return nil
	})
}
