package history

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// watch returns a function that waits for the next change.
func (d desk) watch() func() Change {
	ctx, stop := context.WithCancel(d.t.Context())
	ready, changes, ended := make(chan struct{}), make(chan Change, 64), make(chan error, 1)
	d.watching = func() { close(ready) }
	go func() { ended <- d.Watch(ctx, func(c Change) { changes <- c }) }()
	select {
	case <-ready:
	case err := <-ended:
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		stop()
		check(d.t, <-ended)
	})
	return func() Change {
		d.t.Helper()
		select {
		case change := <-changes:
			return change
		case <-time.After(20 * time.Second):
			d.t.Fatal("no change was reported")
			return Change{}
		}
	}
}

func TestWatchSeesTheFirstSessionEverComeGrowAndGo(t *testing.T) {
	d, s := newDesk(t), titled(1, "first")
	next := d.watch()
	path := d.save(s)
	created := next()
	same(t, []any{created.Created, created.Title, d.open(path).LeafBefore(created)}, []any{true, "first", ""})

	prompt := s.leaf
	s.reply("answer")
	d.extend(path, s.lines[2]+"\n")
	grown := next()
	same(t, []any{grown.Created, grown.Rewritten, d.open(path).LeafBefore(grown)}, []any{false, false, prompt})

	d.write(path, titled(1, "again").text())
	same(t, next().Rewritten, true)

	check(t, os.RemoveAll(d.config.AgentDir))
	removed := next()
	same(t, []any{removed.Removed, removed.ID, removed.Directory}, []any{true, s.id, project})

	d.save(s)
	same(t, next().Created, true)
}

func TestWatchReadsNothingUntilAFileChanges(t *testing.T) {
	d, s := newDesk(t), titled(1, "old")
	path, quiet := d.save(s), d.save(titled(2, "quiet"))
	next := d.watch()
	prompt := s.leaf
	s.reply("answer")
	d.extend(path, s.lines[2]+"\n")
	grown := next()
	same(t, []any{grown.Created, d.open(path).LeafBefore(grown)}, []any{false, prompt})
	_, read := d.cache.get(quiet)
	same(t, read, false)

	check(t, os.Remove(quiet))
	same(t, next().ID, newScript(2).id)
}

func TestWatchFollowsNewProjectsAndAddedFolders(t *testing.T) {
	d := newDesk(t)
	d.save(titled(1, "old"))
	next := d.watch()
	s := titled(2, "new project")
	d.write(strings.Replace(d.pathOf(s), "home-user-project", "other", 1), s.text())
	same(t, next().Title, "new project")

	added := filepath.Join(t.TempDir(), "not", "yet")
	d.AddDir(added)
	d.write(filepath.Join(added, "a.jsonl"), titled(3, "added").text())
	same(t, next().Title, "added")
}
