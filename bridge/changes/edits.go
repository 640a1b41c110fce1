package changes

import (
	"cmp"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Track carries out a page's save, and puts it down to its author in the turns that are under way. An edit of the
// agent's is also stored by itself, and the user's undo of one goes into the log.
func (s *Store) Track(write documents.Write, commit func() error) error {
	defer s.recordings.claim(time.Now().Add(maxWait), write.Author.SessionID, write.Path)()
	switch {
	case write.Author.IsEdit:
		return s.trackEdit(write, commit)
	case write.Undoes.IsEdit:
		return s.trackUndo(write, commit)
	}
	return commit()
}

// singleWrite is a save, as the changes of a record.
type singleWrite struct {
	checkpoint.Record
	contents *checkpoint.Contents
}

// describeWrite reads the file that a save is about to replace.
func describeWrite(write documents.Write) singleWrite {
	w := singleWrite{checkpoint.Record{Directory: disk.Folder(write.Directory), Time: time.Now()}, checkpoint.NewContents(nil)}
	view := disk.NewView(w.Directory)
	name, _ := w.Directory.Rel(write.Path)
	change := checkpoint.Change{Path: name, InPlace: true} // a save keeps hard links
	stat := view.Stat(change.Path)
	if data, ok := view.Read(change.Path, stat, workspace.MaxFileBytes); ok {
		change.Before = w.contents.Add(stat.Mode, data)
	}
	change.After = w.contents.Add(stat.Mode, write.Data)
	w.Changes = []checkpoint.Change{change}
	for dir := range disk.Parents(change.Path) {
		if !view.Stat(dir).Exists {
			w.Folders = append(w.Folders, checkpoint.Change{Path: dir, After: &checkpoint.Version{}})
		}
	}
	checkpoint.Sort(w.Folders)
	return w
}

func (w singleWrite) store(records *checkpoint.Store, sessionID string) error {
	if err := records.WriteArchive(sessionID, w.Record, w.contents); err != nil {
		return err
	}
	return records.Write(sessionID, w.Record)
}

func (s *Store) trackEdit(write documents.Write, commit func() error) error {
	w := describeWrite(write)
	if err := commit(); err != nil || w.Changes[0].Before.Equals(w.Changes[0].After) {
		return err
	}
	for _, made := range slices.Concat(w.Changes, w.Folders) { // only the disk knows the mode of what is new
		made.After.Mode = w.Directory.Lstat(made.Path).Mode
	}
	w.MessageID = s.recordings.running(write.Author.SessionID)
	s.edits.add(func() {
		if err := s.edits.write(write.Author, w); err != nil {
			slog.Warn("cannot store an edit for its undo", "session", write.Author.SessionID, "error", err)
		}
	})
	return nil
}

// editStore keeps the edits that agents make through a page.
type editStore struct {
	// backlog has those that are being stored. For a large table that takes longer than the edit itself.
	backlog
	records  *checkpoint.Store
	onRecord func(sessionID, directory string)
}

// write stores one of an edit's writes. Each has one change.
func (e *editStore) write(author documents.Author, w singleWrite) error {
	w.Name = fmt.Sprint(checkpoint.EditPrefix, author.CallID, ".", w.Time.UnixNano())
	w.EditID = author.CallID
	if err := w.store(e.records, author.SessionID); err != nil {
		return err
	}
	e.onRecord(author.SessionID, string(w.Directory))
	e.records.Trim()
	return nil
}

// read returns the records of one edit, or with an empty id of all, oldest first.
func (e *editStore) read(sessionID, editID string) []checkpoint.Record {
	e.wait()
	if editID != "" {
		editID += "."
	}
	return e.records.ReadAll(sessionID, checkpoint.EditPrefix+editID)
}

// trackUndo logs a save by which a view has taken an edit back, element by element.
func (s *Store) trackUndo(write documents.Write, commit func() error) error {
	sessionID, w := write.Undoes.SessionID, describeWrite(write)
	w.Name, w.EditID = checkpoint.UndoPrefix+uuid.NewString(), write.Undoes.CallID
	for _, edit := range s.edits.read(sessionID, w.EditID) {
		w.MessageID = edit.MessageID
	}
	err := w.store(s.records, sessionID)
	if err == nil {
		err = commit()
	}
	if err != nil {
		s.records.Remove(sessionID, w.Name)
		return err
	}
	s.config.OnRecord(sessionID, write.Directory)
	return nil
}

// Edit is one call by which the agent edited documents through a page.
type Edit struct {
	EditID string `json:"editID"`
	// Files are in the order in which they were last written.
	Files []string `json:"files"`
	// UndoID is set while the edit is undone. Reversing that undo brings it back.
	UndoID string `json:"undoID,omitempty"`
}

// Edits lists the session's edits, oldest first.
func (u Undos) Edits() []Edit {
	undos := map[string]string{}
	for _, undo := range u.log.read().standing() {
		if !undo.Undo.IsRedo {
			undos[undo.EditID] = undo.UndoID()
		}
	}
	edits, places := []Edit{}, map[string]int{}
	for _, record := range u.edits.read(u.sessionID, "") {
		at, known := places[record.EditID]
		if !known {
			at, places[record.EditID] = len(edits), len(edits)
			edits = append(edits, Edit{EditID: record.EditID, UndoID: undos[record.EditID]})
		}
		name := record.Changes[0].Path
		edits[at].Files = append(slices.DeleteFunc(edits[at].Files, func(other string) bool { return other == name }), name)
	}
	return edits
}

// AdoptEdit stores an edit that a browser kept before the host did. The write has the file's content after it. Text
// comes as UTF-8 if the write names an encoding. An edit that is stored already stays as it is.
func (s *Store) AdoptEdit(write documents.Write, before []byte) error {
	at, err := workspace.Locate(write.Directory, write.Path)
	if err != nil || len(s.edits.read(write.Author.SessionID, write.Author.CallID)) > 0 {
		return err
	}
	encoding := cmp.Or(write.Encoding, "utf-8")
	if before, err = documents.Encode(encoding, before, nil); err != nil {
		return err
	}
	if write.Data, err = documents.Encode(encoding, write.Data, nil); err != nil {
		return err
	}
	write.Directory, write.Path = at.Root, filepath.Join(at.Root, at.Target)
	w := describeWrite(write)
	change := &w.Changes[0]
	change.After.Mode = cmp.Or(change.After.Mode, 0o644)
	change.Before, w.Folders = w.contents.Add(change.After.Mode, before), nil
	return s.edits.write(write.Author, w)
}
