package changes

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/worktree"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// InCommit says that changes have been committed. If that took several commits, it names the last.
type InCommit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Partly says that some of their files are in no commit.
	Partly bool `json:"partly,omitempty"`
}

// ownCommits is what Easel keeps of the commits that it has made for a session.
type ownCommits struct {
	Version int         `json:"version"`
	Commits []ownCommit `json:"commits"`
	// Formatted has, by path, what the hooks of a failed commit have made of the session's files.
	Formatted map[string]worktree.Formatted `json:"formatted,omitempty"`
}

// ownCommit has all that the turns up to one had done to some files.
type ownCommit struct {
	ID      string   `json:"id"`
	Through string   `json:"through"`
	Files   []string `json:"files"`
}

// ownCommitsFile is the path of one session's [ownCommits].
type ownCommitsFile string

func (f ownCommitsFile) read() ownCommits {
	own := ownCommits{Version: 1, Formatted: map[string]worktree.Formatted{}}
	_ = jsonfile.Read(string(f), &own) // without it, commits are recognised by their content
	return own
}

func (f ownCommitsFile) edit(change func(*ownCommits)) {
	own := f.read()
	change(&own)
	if err := jsonfile.Write(string(f), own); err != nil {
		slog.Warn("cannot record a commit", "path", string(f), "error", err)
	}
}

// maxHistory is how many commits are searched for a session's changes.
const maxHistory = 200

// history is the commits since a session began to change files, and which of them took in each change.
type history struct {
	key  string
	head string
	log  []git.LoggedCommit
	// commits has places in the log, by turn and then by path.
	commits map[string]map[string]int
	undone  map[string]map[string]bool
}

// historyFinder looks for one session's changes in the commits of its repository.
type historyFinder struct {
	dir   WorkDir
	turns turnStore
	log   logStore
	own   ownCommitsFile
	// cache has the latest [history] of each session, by its id.
	cache *sync.Map
}

// find takes all the turns of the branch.
func (f historyFinder) find(ctx context.Context, turns []checkpoint.Record) history {
	turns = slices.DeleteFunc(slices.Clone(turns), func(turn checkpoint.Record) bool { return !hasChanges(turn) })
	if len(turns) == 0 {
		return history{}
	}
	repo := f.dir.repo(ctx)
	if repo == nil {
		return history{}
	}
	h, own := history{head: repo.Head(ctx).Commit}, f.own.read()
	turns = slices.DeleteFunc(turns, func(turn checkpoint.Record) bool { return turn.Head == h.head })
	if len(turns) == 0 || h.head == "" {
		return h
	}
	h.key = fmt.Sprint(h.head, len(own.Commits), len(turns), turns[len(turns)-1].MessageID)
	if cached, _ := f.cache.Load(f.turns.sessionID); cached != nil && cached.(history).key == h.key {
		h = cached.(history)
	} else if log, err := repo.Log(ctx, h.head, turns[0].Head, maxHistory); err == nil {
		contents := f.dir.contentsOf(turns)
		defer contents.Close()
		h.log = log
		respell(log, turns, filename.MatchingIn(string(f.dir.folder)))
		h.match(turns, own, func(change checkpoint.Change, blob git.Blob) bool {
			return holdsChange(ctx, repo, contents, blob, change)
		})
		if ctx.Err() == nil {
			f.cache.Store(f.turns.sessionID, h)
		}
	}
	h.undone = f.log.read().undonePaths()
	return h
}

// respell also lists each file of some commits under the other spellings that the turns have for it.
func respell(log []git.LoggedCommit, turns []checkpoint.Record, matching filename.Matching) {
	spellings := map[string][]string{}
	for _, turn := range turns {
		for _, name := range pathsOf(turn.Changes) {
			spellings[matching.Key(name)] = append(spellings[matching.Key(name)], name)
		}
	}
	for _, commit := range log {
		for inGit, file := range maps.Clone(commit.Files) {
			for _, name := range spellings[matching.Key(inGit)] {
				if _, isListed := commit.Files[name]; !isListed {
					commit.Files[name] = file
				}
			}
		}
	}
}

// match goes through the commits from the oldest. One that has a turn's change to a file has the earlier turns' too.
func (h *history) match(turns []checkpoint.Record, own ownCommits, holds func(checkpoint.Change, git.Blob) bool) {
	type step struct {
		checkpoint.Change
		turn string
		// head is the place in the log of the commit from which the turn began.
		head int
	}
	waiting := map[string][]step{}
	h.commits = map[string]map[string]int{}
	for _, turn := range turns {
		h.commits[turn.MessageID] = map[string]int{}
		head := slices.IndexFunc(h.log, func(commit git.LoggedCommit) bool { return commit.ID == turn.Head })
		for _, change := range turn.Changes {
			waiting[change.Path] = append(waiting[change.Path], step{change, turn.MessageID, head})
			if change.From != "" { // it stands for what earlier turns did under the old name
				waiting[change.From] = append(waiting[change.From], step{checkpoint.Change{Before: change.Before}, turn.MessageID, head})
			}
		}
	}
	for at, commit := range slices.Backward(h.log) {
		var made ownCommit
		if i := slices.IndexFunc(own.Commits, func(c ownCommit) bool { return c.ID == commit.ID }); i >= 0 {
			made = own.Commits[i]
		}
		takeIn := func(name string, isIn func(step) bool) {
			for i, newest := range slices.Backward(waiting[name]) {
				if (newest.head < 0 || at < newest.head) && isIn(newest) {
					for _, step := range waiting[name][:i+1] {
						h.commits[step.turn][name] = at
					}
					waiting[name] = waiting[name][i+1:]
					return
				}
			}
		}
		for _, name := range made.Files {
			takeIn(name, func(s step) bool { return s.turn <= made.Through })
		}
		for name, file := range commit.Files {
			takeIn(name, func(s step) bool { return made.ID == "" && holds(s.Change, file.To) })
		}
	}
}

// holdsChange reports whether a blob has all of a change, with either kind of line end, and perhaps with other edits.
func holdsChange(ctx context.Context, repo *git.Repo, contents *checkpoint.Contents, blob git.Blob, change checkpoint.Change) (holds bool) {
	if change.After == nil || blob.ID == "" {
		return change.After == nil && blob.ID == ""
	}
	withLF := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	after, ok := contents.Read(change.After.Revision)
	switch {
	case !ok:
		return false
	case change.Before == nil, git.IsBlobOf(blob.ID, after), git.IsBlobOf(blob.ID, withLF(after)):
		return true
	}
	before, ok := contents.Read(change.Before.Revision)
	_ = repo.ReadBlobs(ctx, []string{blob.ID}, checkpoint.MaxFileBytes, func(_ int, data []byte) { // else it holds nothing
		merged, _ := linediff.Merge(string(withLF(before)), string(withLF(after)), string(withLF(data)))
		holds = ok && merged == string(withLF(data)) && !bytes.Equal(before, after)
	})
	return holds
}

func (h history) has(turnID, path string) bool {
	_, committed := h.commits[turnID][path]
	return committed
}

// commitOf is nil if nothing of the turns has been committed. What has been undone need not be.
func (h history) commitOf(turns ...checkpoint.Record) *InCommit {
	newest, partly := len(h.log), false
	for _, turn := range turns {
		for _, change := range turn.Changes {
			if at, committed := h.commits[turn.MessageID][change.Path]; committed {
				newest = min(newest, at)
			} else if !h.undone[turn.MessageID][change.Path] {
				partly = true
			}
		}
	}
	if newest == len(h.log) {
		return nil
	}
	return &InCommit{h.log[newest].ID, h.log[newest].Subject, partly}
}

// sinceCommit says what has become of HEAD since some turns began from a commit.
func (f historyFinder) sinceCommit(ctx context.Context, from string, turns []checkpoint.Record) (commit *InCommit, headMoved bool) {
	if f.dir.Head(ctx).Commit == from || !f.dir.exists() {
		return nil, false
	}
	h := f.find(ctx, f.turns.onBranch(ctx))
	if commit = h.commitOf(turns...); commit != nil || from == "" {
		return commit, false
	}
	// A commit of the session's other changes leaves these files as they were.
	own := f.own.read().Commits
	since := slices.IndexFunc(h.log, func(commit git.LoggedCommit) bool { return commit.ID == from })
	if since < 0 {
		since = len(h.log)
	}
	return nil, since == 0 || slices.ContainsFunc(h.log[:since], func(commit git.LoggedCommit) bool {
		return !slices.ContainsFunc(own, func(c ownCommit) bool { return c.ID == commit.ID })
	})
}
