package git

import (
	"context"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Modes of a [Blob].
const (
	Regular    = "100644"
	Executable = "100755"
	Link       = "120000"
	Submodule  = "160000"
)

// Blob is a file in a commit or in the index. The zero value is no file.
type Blob struct{ Mode, ID string }

func newBlob(mode, id string) Blob {
	if unlessZero(id) == "" {
		return Blob{}
	}
	return Blob{mode, id}
}

// Difference is a file in which two trees differ.
type Difference struct {
	Path     string
	From, To Blob
	// Unmerged says that the index has a conflict in its place.
	Unmerged bool

	commit string // set if several commits were compared with their parents
}

// differences runs one of the commands that print git's raw format.
func (r runner) differences(ctx context.Context, input io.Reader, command string, args ...string) (differences []Difference, err error) {
	output, err := r.output(ctx, input, append([]string{command, "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none"}, args...)...)
	commit := ""
	for fields := strings.Split(output, "\x00"); len(fields) > 1; {
		words := strings.Fields(strings.TrimPrefix(fields[0], ":")) // "MODE MODE BLOB BLOB STATUS", and then the path
		if len(words) < 5 {
			commit, fields = fields[0], fields[1:]
			continue
		}
		differences = append(differences, Difference{fields[1], newBlob(words[0], words[2]), newBlob(words[1], words[3]), words[4] == "U", commit})
		fields = fields[2:]
	}
	return differences, err
}

// treeOf takes a repository without a commit for one whose commit is empty.
func (r runner) treeOf(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	id, err := r.output(ctx, nil, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(id), err
}

// staged compares a commit with the index. Its paths are from the root.
func (r runner) staged(ctx context.Context, commit string) ([]Difference, error) {
	tree, err := r.treeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	return r.differences(ctx, nil, "diff-index", "--cached", tree, "--")
}

// Staged has, by path, how the index differs from a commit. A path outside the folder starts with "../".
func (r *Repo) Staged(ctx context.Context, commit string) (map[string]Difference, error) {
	differences, err := r.staged(ctx, commit)
	staged := make(map[string]Difference, len(differences))
	for _, d := range differences {
		d.Path = r.fromFolder(d.Path)
		staged[d.Path] = d
	}
	return staged, err
}

func (r *Repo) fromFolder(fromRoot string) string {
	name, _ := filepath.Rel(path.Clean(r.prefix), fromRoot) // both are relative, and lead down
	return filepath.ToSlash(name)
}

func (r *Repo) fromRoot(fromFolder string) string { return path.Join(r.prefix, fromFolder) }

// pathsPerCommand keeps a command line within the 32,000 characters that Windows allows.
const pathsPerCommand = 100

// InCommit gives the blobs that a commit has at some paths. An empty commit has none.
func (r *Repo) InCommit(ctx context.Context, commit string, paths []string) (map[string]Blob, error) {
	blobs := map[string]Blob{}
	if commit == "" {
		return blobs, nil
	}
	for some := range slices.Chunk(paths, pathsPerCommand) {
		entries, err := r.with("GIT_LITERAL_PATHSPECS", "1").fields(ctx, nil, append([]string{"ls-tree", "-z", commit, "--"}, some...)...)
		if err != nil {
			return nil, err
		}
		addEntries(blobs, entries)
	}
	return blobs, nil
}

// addEntries reads what git ls-tree has printed, without the folders.
func addEntries(blobs map[string]Blob, entries []string) {
	for _, entry := range entries { // "MODE TYPE ID\tPATH"
		about, name, _ := strings.Cut(entry, "\t")
		if words := strings.Fields(about); len(words) == 3 && words[1] != "tree" {
			blobs[name] = Blob{words[0], words[2]}
		}
	}
}

// Untracked lists the files that are neither in the index nor ignored. A repository in the folder ends with a slash.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.fields(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
}

// Ignored finds those of some paths that git would refuse to add.
func (r *Repo) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	found, err := r.fields(ctx, withoutMagic(paths), "check-ignore", "-z", "--stdin")
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, name := range found {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored, nil
}

// LoggedCommit is a commit in the history.
type LoggedCommit struct {
	ID, Subject string
	// Files has those in the folder that it changed. A merge has none.
	Files map[string]Difference
}

// Log lists up to limit commits that lead to one commit and not to another, which may be empty or gone. The newest is first.
func (r *Repo) Log(ctx context.Context, to, from string, limit int) (log []LoggedCommit, err error) {
	args := []string{"log", "-z", "--ignore-missing", "--no-show-signature", "--topo-order", "--format=%H %s", "--max-count=" + strconv.Itoa(limit), to}
	if from != "" {
		args = append(args, "^"+from)
	}
	records, err := r.fields(ctx, nil, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var ids strings.Builder
	files := map[string]map[string]Difference{}
	for _, record := range records {
		id, subject, _ := strings.Cut(record, " ")
		files[id] = map[string]Difference{}
		log = append(log, LoggedCommit{id, subject, files[id]})
		ids.WriteString(id + "\n")
	}
	differences, err := r.differences(ctx, strings.NewReader(ids.String()), "diff-tree", "--stdin", "-r", "--root", "--relative")
	for _, d := range differences {
		if ofCommit := files[d.commit]; ofCommit != nil {
			ofCommit[d.Path] = d
		}
	}
	return log, err
}

// Subjects gives the first lines of the latest commits' messages. A repository without a commit has none.
func (r *Repo) Subjects(ctx context.Context, limit int) []string {
	subjects, _ := r.fields(ctx, nil, "log", "-z", "--no-show-signature", "--no-merges", "--format=%s", "--max-count="+strconv.Itoa(limit))
	return subjects
}
