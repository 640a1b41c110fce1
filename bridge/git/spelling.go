package git

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// On a disk that ignores case or Unicode form, git's name for a file need not be the real one. An entry keeps its
// spelling when the file gets another, and with core.precomposeUnicode git composes each name that it lists. The commands
// that read paths from their input do neither: they add a second entry for the same file.

// Spellings finds git's names for the files of a working tree.
type Spellings struct {
	repo     *Repo
	matching filename.Matching
	composes bool
	// files and folders have a commit's, from the root, by their keys.
	files   map[string][]string
	folders map[string]string
}

// Spellings runs git only on a disk that takes several spellings for one name. The commit may be empty.
func (r *Repo) Spellings(ctx context.Context, commit string) (Spellings, error) {
	s := Spellings{repo: r, matching: filename.MatchingIn(r.root), files: map[string][]string{}, folders: map[string]string{}}
	if s.matching.IgnoresForm {
		setting, _ := r.output(ctx, nil, "config", "--type=bool", "--get", "core.precomposeUnicode") // it fails if that is not set
		s.composes = setting == "true\n"
	}
	if s.matching.IsExact() || commit == "" {
		return s, nil
	}
	names, err := r.fields(ctx, nil, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	for _, name := range names {
		key, dir := s.matching.Key(name), path.Dir(name)
		s.files[key], s.folders[s.matching.Key(dir)] = append(s.files[key], name), dir
		for dir = path.Dir(dir); s.folders[s.matching.Key(dir)] == ""; dir = path.Dir(dir) {
			s.folders[s.matching.Key(dir)] = dir
		}
	}
	return s, err
}

// Key is the same for all spellings of a path.
func (s Spellings) Key(name string) string { return s.matching.Key(s.repo.fromRoot(name)) }

// InCommit is the commit's name for a file, or empty if it has none.
func (s Spellings) InCommit(name string) string {
	names := s.files[s.Key(name)]
	switch own := s.Composed(name); {
	case len(names) == 0:
		return ""
	case slices.Contains(names, s.repo.fromRoot(own)): // a commit from another system can have several
		return own
	}
	return s.repo.fromFolder(names[0])
}

// InFolderOfCommit spells the folders above a new file as the commit does, which git add would too.
func (s Spellings) InFolderOfCommit(name string) string {
	fromRoot := s.Composed(s.repo.fromRoot(name))
	for dir := path.Dir(fromRoot); dir != "."; dir = path.Dir(dir) {
		if known := s.folders[s.matching.Key(dir)]; known != "" {
			return s.repo.fromFolder(known + fromRoot[len(dir):])
		}
	}
	return s.Composed(name)
}

// Composed is a real name as git lists it. Like the encoding UTF-8-MAC that git uses, it leaves three ranges alone.
func (s Spellings) Composed(name string) string {
	if !s.composes {
		return name
	}
	var composed strings.Builder
	start := 0
	for at, r := range name {
		if 0x2000 <= r && r <= 0x2FFF || 0xF900 <= r && r <= 0xFAFF || 0x2F800 <= r && r <= 0x2FAFF {
			composed.WriteString(norm.NFC.String(name[start:at]) + string(r))
			start = at + len(string(r))
		}
	}
	return composed.String() + norm.NFC.String(name[start:])
}

// addRespelled adds to a status the tracked files that have got another spelling, which git does not notice.
func (w Worktree) addRespelled(ctx context.Context, found *status) error {
	spellings, err := w.Repo.Spellings(ctx, "")
	if err != nil || spellings.matching.IsExact() {
		return err
	}
	listing, respelled := filename.NewListing(w.Root()), map[string]bool{}
	err = w.Repo.Tracked(ctx, func(entry Entry) {
		listed := listing.Spelling(entry.Path)
		name := spellings.Composed(listed)
		if listed == entry.Path || name == entry.Path || !listing.Names(path.Dir(listed))[path.Base(listed)] {
			return
		}
		// The entry moves first, since the disk may not tell its mode.
		respelled[entry.Path], found.entries[entry.Path], found.entries[name] = true, Blob{}, Blob{entry.Mode, entry.Blob}
		if entry.Mode != Submodule {
			found.changed = append(found.changed, name)
		}
	})
	found.changed = slices.DeleteFunc(found.changed, func(name string) bool { return respelled[name] })
	return err
}
