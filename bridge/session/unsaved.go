package session

import (
	"errors"
	"io/fs"
	"log/slog"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/rpc"
)

// unsaved says why the conversation is not being saved, or is empty if it is.
func (b *Binding) unsaved() string {
	switch {
	case b.ended:
	case b.fileLost:
		return "The session's file has been deleted or replaced. What you send from now on returns to the draft when Pi leaves the session."
	case b.writeFailed:
		return "Pi could not write to the session's file. The disk may be full."
	}
	return b.session.unsentFailure()
}

func (s *Session) unsentFailure() string {
	if err := s.services.Unsent.Failure(s.id); err != nil {
		return "Easel cannot store what you have typed: " + err.Error()
	}
	return ""
}

// checkFile notices that the session's file no longer has Pi's entries. Pi would go on appending to
// a file without a header, which nothing can open. So from then on they are taken from Pi itself.
func (s *Session) checkFile() {
	b := s.holder
	if b == nil || b.memory != nil {
		return
	}
	t, err := b.transcript()
	if err == nil && t.Has(b.started.LeafID) || err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, history.ErrNotFound) {
		return
	}
	b.fileLost, b.memory = true, history.NewMemory(s.id, b.events.Directory)
	s.publishState()
	background(func() {
		if err := b.call(s.ctx, rpc.SessionEntries, b.target, nil); err != nil {
			slog.Warn("cannot get the entries of a session that has lost its file", "session", s.id, "error", err)
		}
		b.events.Reset()
	})
}

// checkWritten runs when Pi has become idle. Pi drops a message that it cannot write, and tells no extension.
func (b *Binding) checkWritten() {
	b.writeFailed = b.writeFailed || b.expectsEntry
	if p := b.next; p != nil && b.expectsEntry {
		b.events.NotSent(b.session.returnToDraft(p))
	}
}
