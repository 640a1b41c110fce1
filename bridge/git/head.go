package git

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Head is what is checked out at one moment.
type Head struct {
	// Commit is empty if there is none yet, and Branch if HEAD is detached.
	Commit, Branch string

	stamp   string
	logSize int64
}

// Name is the branch, or else the start of the commit's id.
func (h Head) Name() string { return cmp.Or(h.Branch, h.Commit[:min(len(h.Commit), 7)]) }

// Head runs git only if one of the files that a move of HEAD writes has changed since the last call.
func (r *Repo) Head(ctx context.Context) Head {
	headFile := filepath.Join(r.gitDir, "HEAD")
	head := Head{stamp: stampOf(headFile, r.headLog(), r.index, filepath.Join(r.gitDir, "reftable", "tables.list"))}
	if last := r.head.Load(); last != nil && last.stamp == head.stamp {
		return *last
	}
	if info, err := os.Stat(r.headLog()); err == nil {
		head.logSize = info.Size()
	}
	pointer, _ := os.ReadFile(headFile) // the branch is only for display
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(pointer)), "ref: refs/heads/"); ok && branch != ".invalid" {
		head.Branch = branch
	}
	head.Commit = r.resolve(ctx, "HEAD")
	if ctx.Err() == nil {
		r.head.Store(&head)
	}
	return head
}

func (r *Repo) headLog() string { return filepath.Join(r.gitDir, "logs", "HEAD") }

func (r runner) resolve(ctx context.Context, revision string) string {
	output, _ := r.output(ctx, nil, "rev-parse", "--quiet", "--verify", revision) // it fails if there is no such commit
	return strings.TrimSpace(output)
}

// CheckedOut is what git's own moves of HEAD, such as a checkout, a pull or a rebase, did to one file.
type CheckedOut struct {
	// From has the blobs that the file had in the commits that were left, and To the one that it ended with. An empty
	// blob is a missing file.
	From []string
	To   string
	// Perhaps says that git may have left the file itself alone, as a reset can.
	Perhaps bool
}

// CheckedOutBetween finds the files that git rewrote as HEAD went from one place to another. A commit rewrites none.
func (r *Repo) CheckedOutBetween(ctx context.Context, from, to Head) (map[string]CheckedOut, error) {
	moves := r.movesBetween(ctx, from, to)
	if !slices.ContainsFunc(moves, func(m move) bool { return !m.isCommit }) {
		return nil, nil
	}
	files, committed := map[string]CheckedOut{}, map[string][]string{}
	for _, m := range moves {
		differences, err := r.differences(ctx, nil, "diff-tree", "-r", "--relative", m.from, m.to)
		if err != nil {
			return nil, err
		}
		for _, d := range differences {
			committed[d.Path] = append(committed[d.Path], d.From.ID)
			if !m.isCommit {
				files[d.Path] = CheckedOut{From: committed[d.Path], To: d.To.ID, Perhaps: m.perhaps}
			}
		}
	}
	return files, nil
}

// unlessZero turns the id by which git means "none" into an empty one.
func unlessZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// A move takes HEAD from one commit to another.
type move struct {
	from, to          string
	isCommit, perhaps bool
}

// movesBetween reads HEAD's log, and joins neighbouring moves of one kind.
func (r *Repo) movesBetween(ctx context.Context, from, to Head) (moves []move) {
	for line := range strings.Lines(r.readHeadLog(from.logSize, to.logSize)) {
		ids, message, _ := strings.Cut(line, "\t") // "FROM TO WHO WHEN\tMESSAGE"
		words := strings.Fields(ids)
		if len(words) < 2 || words[0] == words[1] || unlessZero(words[0]) == "" || unlessZero(words[1]) == "" {
			continue
		}
		next := move{words[0], words[1], strings.HasPrefix(message, "commit"), strings.HasPrefix(message, "reset")}
		if last := len(moves) - 1; last >= 0 && moves[last].isCommit == next.isCommit {
			moves[last].to, moves[last].perhaps = next.to, moves[last].perhaps || next.perhaps
		} else {
			moves = append(moves, next)
		}
	}
	if len(moves) == 0 && from.Commit != to.Commit && from.Commit != "" && to.Commit != "" { // the repository keeps no such log
		isCommit := from.Branch == to.Branch && r.resolve(ctx, to.Commit+"^") == from.Commit
		return []move{{from.Commit, to.Commit, isCommit, true}}
	}
	return moves
}

func (r *Repo) readHeadLog(start, end int64) string {
	if end <= start {
		return ""
	}
	file, err := os.Open(r.headLog())
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.NewSectionReader(file, start, end-start)) // what was read is still true
	return string(data)
}
