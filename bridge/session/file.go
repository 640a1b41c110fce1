package session

import (
	"errors"
	"io/fs"
	"os"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
)

// sessionFile is where one Pi's entries are read from. A copy can be read on any goroutine.
type sessionFile struct {
	store *history.Store
	path  string
	// memory has the entries until there is a file, and again once the file is lost. A replayed session never has a file.
	memory *history.Transcript
	unpin  func()

	lost bool
	// fetching lasts from the loss until Pi has sent its entries. By then Pi has finished any rewrite of the file.
	fetching     bool
	expectsEntry bool // from the start of a message until Pi has stored anything
	writeFailed  bool // until Pi has stored an entry again
}

// setPath takes the path that Pi reports, and switches to the file once that exists.
func (f *sessionFile) setPath(path string) {
	f.path = path
	if f.memory == nil || f.lost {
		return
	}
	if _, err := os.Stat(path); err == nil {
		f.memory, f.unpin = nil, f.store.Pin(path)
	}
}

func (f *sessionFile) close() {
	if f.unpin != nil {
		f.unpin()
	}
}

func (f *sessionFile) onDisk() bool { return f.memory == nil }

func (f *sessionFile) transcript() (*history.Transcript, error) {
	if !f.onDisk() {
		return f.memory, nil
	}
	return f.store.Transcript(f.path)
}

func (f *sessionFile) describe() chat.Session {
	if !f.onDisk() {
		return f.memory.Summary().Session
	}
	summary, _ := f.store.Describe(f.path) // a session whose file was deleted under its Pi is still live
	return summary.Session
}

// lacks reports whether the file has been deleted, or replaced by one that does not have an entry.
func (f *sessionFile) lacks(entryID string) bool {
	if !f.onDisk() {
		return false
	}
	t, err := f.transcript()
	if err != nil {
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, history.ErrNotFound)
	}
	return !t.Has(entryID)
}

// lose reads the entries from memory from now on.
func (f *sessionFile) lose(memory *history.Transcript) {
	f.lost, f.fetching, f.memory = true, true, memory
}

// recover goes back to a lost file if that has all of Pi's entries again, as it does once a package has rewritten it.
func (f *sessionFile) recover() (recovered bool) {
	if !f.lost || f.fetching {
		return false
	}
	if t, err := f.store.Transcript(f.path); err != nil || !t.HasAllOf(f.memory) {
		return false
	}
	f.lost, f.memory = false, nil
	return true
}

// isGone reports whether there is no file at all, which is never so during a rewrite.
func (f *sessionFile) isGone() bool {
	_, err := os.Stat(f.path)
	return err != nil
}

// messageOf is the id of the message that an entry belongs to, or follows. It is empty if that is not known.
func (f *sessionFile) messageOf(entryID string) string {
	t, err := f.transcript()
	if err != nil {
		return ""
	}
	return t.MessageOf(entryID)
}

// goesPast reports whether the file has grown beyond an entry.
func (f *sessionFile) goesPast(entryID string) bool {
	if !f.onDisk() {
		return false
	}
	t, err := f.transcript()
	return err == nil && t.Last() != entryID
}

// problem says why the conversation is not being saved. It is empty if the conversation is.
func (f *sessionFile) problem() events.Code {
	switch {
	case f.lost && (!f.fetching || f.isGone()):
		return events.FileLost
	case f.writeFailed:
		return events.FileNotWritten
	}
	return ""
}
