package changes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// UndoRequest names what to undo: a scope's files and hunks, all of it if it names none, or an earlier undo.
type UndoRequest struct {
	Scope
	Files  []string `json:"files,omitempty"`
	Hunks  []Hunk   `json:"hunks,omitempty"`
	UndoID string   `json:"undoID,omitempty"`
}

// Hunk is one of the hunks in a file's patch. They count from 0.
type Hunk struct {
	File  string `json:"file"`
	Index int    `json:"index"`
}

// Undone is what an undo did.
type Undone struct {
	Restored []string  `json:"restored"`
	Skipped  []Skipped `json:"skipped"`
	// UndoID reverses it. It is empty if nothing was restored.
	UndoID string `json:"undoID"`
}

// Skipped is a file that an undo left as it was.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Undo restores the files that are still as the turn, or an earlier undo of it, left them.
func (s Session) Undo(ctx context.Context, request UndoRequest) (Undone, error) {
	set, err := s.openForUndo(ctx, request)
	if err != nil {
		return Undone{}, err
	}
	defer set.close()
	picks, skipped, err := set.pick(request)
	if err != nil {
		return Undone{}, err
	}
	result := Undone{Restored: []string{}, Skipped: skipped}

	// What the files hold now is stored before any is written, so that even a crash halfway loses nothing.
	id, project := uuid.NewString(), folder(set.Directory)
	files, undo := s.store.filesOf(s.id, undoPrefix+id), changeSet{checkpoint{Directory: set.Directory}, newContents()}
	defer undo.close()
	err = files.storeContents(&undo.checkpoint, func(yield func(change)) error {
		for _, picked := range picks {
			writes, reason := project.planUndo(set.loadChange(picked.change), picked.hunks)
			if reason != "" {
				result.Skipped = append(result.Skipped, Skipped{picked.Path, reason})
			}
			for _, write := range writes {
				yield(write)
			}
		}
		return nil
	})
	if err != nil || len(undo.Changes) == 0 {
		return result, err
	}
	if err := files.storeRecord(undo.checkpoint); err != nil {
		return Undone{}, err
	}
	undo.include(files, undo.Changes)
	s.store.carryOut(undo, &result)
	if len(result.Restored) > 0 {
		result.UndoID = id
	}
	s.store.config.OnChange(s.id, s.directory)
	return result, nil
}

func (s Session) openForUndo(ctx context.Context, request UndoRequest) (changeSet, error) {
	if (request.MessageID == "") == (request.UndoID == "") {
		return changeSet{}, refusal.New(refusal.ErrInvalid, "give either messageID or undoID")
	}
	if request.MessageID != "" {
		set, err := s.open(ctx, request.Scope)
		if err == nil && set.Failure != "" && len(set.Changes) == 0 {
			return changeSet{}, refusal.New(refusal.ErrConflict, "this turn cannot be undone: %s", set.Failure)
		}
		return set, err
	}
	notFound := refusal.New(refusal.ErrNotFound, "undo %.80q not found", request.UndoID)
	if uuid.Validate(request.UndoID) != nil {
		return changeSet{}, notFound
	}
	files := s.store.filesOf(s.id, undoPrefix+request.UndoID)
	record, err := files.readRecord()
	if errors.Is(err, fs.ErrNotExist) {
		return changeSet{}, notFound
	}
	set := changeSet{record, newContents()}
	set.include(files, record.Changes)
	return set, err
}

// picked is a change to undo: these hunks, or with none all of it.
type picked struct {
	change
	hunks []int
}

// pick finds what a request names. A renamed file answers to both of its names.
func (set changeSet) pick(request UndoRequest) (picks []picked, unknown []Skipped, err error) {
	unknown = []Skipped{}
	whole, hunks, known := map[string]bool{}, map[string][]int{}, map[string]bool{}
	named := slices.Clone(request.Files)
	for _, file := range request.Files {
		whole[file] = true
	}
	for _, hunk := range request.Hunks {
		named, hunks[hunk.File] = append(named, hunk.File), append(hunks[hunk.File], hunk.Index)
	}
	for _, c := range set.Changes {
		known[c.Path], known[c.From] = true, true
		switch indexes := hunks[c.Path]; {
		case request.Files == nil && request.Hunks == nil, whole[c.Path], whole[c.From] && c.From != "":
			picks = append(picks, picked{change: c})
		case indexes != nil:
			loaded := set.loadChange(c)
			if diff, _ := loaded.diff(); loaded.Unrestorable == "" && (slices.Min(indexes) < 0 || slices.Max(indexes) >= diff.Hunks()) {
				return nil, nil, refusal.New(refusal.ErrInvalid, "%s has %d hunks, which count from 0", c.Path, diff.Hunks())
			}
			picks = append(picks, picked{c, indexes})
		}
	}
	for _, file := range named {
		if !known[file] {
			known[file], unknown = true, append(unknown, Skipped{file, "It is not among these changes."})
		}
	}
	return picks, unknown, nil
}

// fileState is how a file stands now, compared with a change of it.
type fileState struct {
	current     *version
	undoneHunks []int
	blocked     string // why it cannot be undone
}

// stateOf takes a change that has been loaded.
func (f folder) stateOf(c change) fileState {
	if c.Unrestorable != "" {
		return fileState{blocked: c.Unrestorable}
	}
	state := fileState{current: f.read(c.Path)}
	original := state.current
	if c.From != "" {
		original = f.read(c.From)
	}
	switch {
	case !f.isReal(path.Dir(c.Path)) || !f.isReal(path.Dir(c.From)):
		state.blocked = "Its folder has been replaced by a link."
	case original.equals(c.Before) && (c.From == "" || state.current == nil):
		state.blocked = reasonUndone
	case c.From != "" && original != nil:
		state.blocked = "Another file has its old name now."
	case state.current.equals(c.After) || slices.ContainsFunc(c.between, state.current.equals):
	default:
		var partly bool
		if diff, ok := c.diff(); ok && c.hasHunks() && state.current != nil && state.current.isKnown() && state.current.Mode == c.After.Mode {
			state.undoneHunks, partly = diff.Reverted(state.current.text())
		}
		if !partly {
			state.undoneHunks, state.blocked = nil, reasonChanged
		}
	}
	return state
}

// hasHunks is false for a change that can only be undone whole.
func (c change) hasHunks() bool {
	return c.Before != nil && c.After != nil && !c.Before.isLink() && !c.After.isLink()
}

// isReal reports whether no link is on the way to a folder.
func (f folder) isReal(dir string) bool {
	abs := filepath.Clean(f.abs(dir))
	return realPath(abs) == abs
}

// planUndo returns the writes that undo a loaded change, or why there are none.
func (f folder) planUndo(c change, hunks []int) (writes []change, reason string) {
	state := f.stateOf(c)
	if state.blocked != "" {
		return nil, state.blocked
	}
	if hunks == nil || !c.hasHunks() {
		if c.From != "" {
			return []change{{Path: c.From, After: c.Before}, {Path: c.Path, Before: state.current}}, ""
		}
		return []change{{Path: c.Path, Before: state.current, After: c.Before}}, ""
	}
	diff, _ := c.diff()
	undone, ok := diff.Reverted(state.current.text())
	if !ok {
		return nil, "A later turn's change to it has been undone, so it can only be undone whole."
	}
	target := newVersion(c.After.Mode, []byte(diff.Revert(append(undone, hunks...))))
	if target.equals(state.current) {
		return nil, reasonUndone
	}
	return []change{{Path: c.Path, Before: state.current, After: target}}, ""
}

// carryOut makes an undo's writes. Removals go first, since a file may come back where a folder is, or the reverse.
func (s *Store) carryOut(undo changeSet, result *Undone) {
	project := folder(undo.Directory)
	for _, removals := range []bool{true, false} {
		for _, write := range undo.Changes {
			if (write.After == nil) != removals {
				continue
			}
			write = undo.loadChange(write)
			reason := write.Unrestorable
			if reason == "" {
				reason = explain(s.trackEntry(project.abs(write.Path), func() error { return s.replace(project, write) }))
			}
			if reason == "" {
				result.Restored = append(result.Restored, write.Path)
			} else {
				result.Skipped = append(result.Skipped, Skipped{write.Path, reason})
			}
		}
	}
	slices.Sort(result.Restored)
	slices.SortFunc(result.Skipped, func(a, b Skipped) int { return cmp.Compare(a.File, b.File) })
}

func explain(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, workspace.ErrConflict):
		return reasonChanged
	}
	return err.Error()
}

// replace turns a file from c.Before into c.After.
func (s *Store) replace(project folder, c change) error {
	if !project.read(c.Path).equals(c.Before) || !project.isReal(path.Dir(c.Path)) {
		return workspace.ErrConflict
	}
	root, err := os.OpenRoot(string(project))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	edit := workspace.Edit{Path: c.Path}
	if c.hasHunks() {
		edit.Base = c.Before.Revision
	} else if c.Before != nil {
		if err := root.Remove(c.Path); err != nil {
			return err
		}
	}
	switch {
	case c.After == nil:
		// Like git, leave no empty folder behind. One that has files refuses to go.
		for dir := path.Dir(c.Path); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	case c.After.isLink():
		if err = root.MkdirAll(path.Dir(c.Path), 0o777); err == nil {
			err = root.Symlink(c.After.text(), c.Path)
		}
	default:
		edit.Data, edit.Perm = c.After.data, c.After.Mode
		_, err = s.writer.Write(string(project), edit)
	}
	return err
}
