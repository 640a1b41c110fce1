package snapshot

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"path"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
)

// Checkout is a move of HEAD by which git itself changed files.
type Checkout struct {
	// Repository is its folder in the project, and is empty for the project's own.
	Repository string `json:"repository,omitempty"`
	// From and To are branches, or else commits.
	From  string `json:"from"`
	To    string `json:"to"`
	Files int    `json:"files"`
}

// separateCheckouts takes git's part out of the differences.
func (all *repositories) separateCheckouts(ctx context.Context, differences []Difference, kept *copies) (scan Scan) {
	scan.Differences = differences
	for _, dir := range slices.Sorted(maps.Keys(all.byDir)) {
		repo := all.byDir[dir]
		from, to := repo.head, repo.seenHead
		if repo.head = to; from == to || len(differences) == 0 {
			continue
		}
		files, err := repo.git.CheckedOutBetween(ctx, from, to)
		if err != nil {
			slog.Debug("cannot tell what a move of HEAD changed", "error", err)
		}
		checkout := Checkout{From: from.Name(), To: to.Name()}
		if dir != "." {
			checkout.Repository = dir
		}
		if scan.Differences, checkout.Files = repo.without(files, scan.Differences, kept); checkout.Files > 0 {
			scan.Checkouts = append(scan.Checkouts, checkout)
		}
	}
	return scan
}

// without returns what is left of the differences once git has checked out some files, and counts those.
func (r *repository) without(files map[string]git.CheckedOut, differences []Difference, kept *copies) (rest []Difference, count int) {
	inRepository, committed, gitsFolders := map[string]string{}, map[string][]string{}, map[string]bool{}
	for name := range files {
		key := r.matching.Key(path.Join(r.dir, name))
		if other, isTaken := inRepository[key]; !isTaken || files[other].To == "" {
			inRepository[key] = name
		}
		committed[key] = append(committed[key], files[name].From...)
		for dir := range disk.Parents(key) {
			gitsFolders[dir] = true
		}
	}
	for _, d := range r.joinRespelled(differences, inRepository) {
		key := r.matching.Key(d.Path)
		name, touched := inRepository[key]
		file := files[name]
		wasCommitted := func(id string) bool { return d.Before.holds(id, kept) }
		switch {
		case !touched && gitsFolders[key] && (d.Before == nil || d.After == nil):
		// Uncommitted work that a checkout went over is in no commit, so the change stays one that can be undone.
		case !touched || !slices.ContainsFunc(committed[key], wasCommitted):
			rest = append(rest, d)
		case d.After.holds(file.To, kept):
			count++
		case file.Perhaps:
			rest = append(rest, d)
		default:
			count++
			d.Before = r.checkedOut(name, file.To, d)
			rest = append(rest, d)
		}
	}
	return rest, count
}

// joinRespelled makes one difference of a file that git has removed, and written again in its own spelling. It takes the
// files that git has written by their keys.
func (r *repository) joinRespelled(differences []Difference, written map[string]string) (joined []Difference) {
	places := map[string]int{}
	for _, d := range differences {
		key := r.matching.Key(d.Path)
		switch at, isSecond := places[key]; {
		case !isSecond || written[key] == "":
			places[key], joined = len(joined), append(joined, d)
		case d.After == nil:
			joined[at].Before = d.Before
		default:
			joined[at].Path, joined[at].After = d.Path, d.After
		}
	}
	return joined
}

// checkedOut is a file as git wrote it, before the same command changed it again.
func (r *repository) checkedOut(name, id string, d Difference) *File {
	if id == "" {
		return nil
	}
	file := &File{Stat: disk.Stat{Exists: true, Mode: 0o644}}
	for _, side := range []*File{d.Before, d.After} {
		if side != nil && side.IsFile() {
			file.Mode = side.Mode
		}
	}
	file.blob = blob{r.git, &git.Entry{Path: name, Blob: id, Stat: git.Stat{Size: -1}}, true}
	return file
}

// holds reports whether a file has a blob's content, with either kind of line end. An empty id stands for no file.
func (f *File) holds(id string, kept *copies) bool {
	if f == nil || f.IsDir() {
		return id == ""
	}
	if id == "" || f.blob.id() == id {
		return id != ""
	}
	data, ok := kept.read(f.Revision)
	return ok && (git.IsBlobOf(id, data) || git.IsBlobOf(id, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}
