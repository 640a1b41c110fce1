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
func (store testStore) watch() func() Update {
	ctx, stop := context.WithCancel(store.t.Context())
	ready, changes, ended := make(chan struct{}), make(chan Update, 64), make(chan error, 1)
	store.watching = func() { close(ready) }
	go func() { ended <- store.Watch(ctx, func(c Update) { changes <- c }) }()
	select {
	case <-ready:
	case err := <-ended:
		store.t.Fatal(err)
	}
	store.t.Cleanup(func() {
		stop()
		check(store.t, <-ended)
	})
	return func() Update {
		store.t.Helper()
		select {
		case change := <-changes:
			return change
		case <-time.After(20 * time.Second):
			store.t.Fatal("no change was reported")
			return Update{}
		}
	}
}

func TestWatchSeesTheFirstSessionEverComeGrowAndGo(t *testing.T) {
	withEachNotifier(t, func(t *testing.T, store testStore) {
		s := titled(1, "first")
		next := store.watch()
		path := store.save(s)
		created := next()
		same(t, []any{created.Created, created.Title, store.open(path).LeafBefore(created)}, []any{true, "first", ""})

		prompt := s.leaf
		s.reply("answer")
		store.extend(path, s.lines[2]+"\n")
		grown := next()
		same(t, []any{grown.Created, grown.Rewritten, store.open(path).LeafBefore(grown)}, []any{false, false, prompt})

		store.write(path, titled(1, "again").text())
		same(t, next().Rewritten, true)

		check(t, os.RemoveAll(store.config.AgentDir))
		removed := next()
		same(t, []any{removed.Removed, removed.ID, removed.Directory}, []any{true, s.id, project})

		store.save(s)
		same(t, next().Created, true)
	})
}

func TestAChangeThatIsReadLateEndsWhereTheNextBegins(t *testing.T) {
	store, s := newTestStore(t), titled(1, "first")
	next := store.watch()
	path, prompt := store.save(s), s.leaf
	first := next()
	s.reply("answer")
	store.extend(path, s.lines[2]+"\n")
	second, late := next(), store.open(path)
	same(t, []string{late.LeafAfter(first), late.LeafBefore(second), late.LeafAfter(second)}, []string{prompt, prompt, s.leaf})
}

func TestWatchReadsNothingUntilAFileChanges(t *testing.T) {
	store, s := newTestStore(t), titled(1, "old")
	path, quiet := store.save(s), store.save(titled(2, "quiet"))
	next := store.watch()
	prompt := s.leaf
	s.reply("answer")
	store.extend(path, s.lines[2]+"\n")
	grown := next()
	same(t, []any{grown.Created, store.open(path).LeafBefore(grown)}, []any{false, prompt})
	_, read := store.cache.get(quiet)
	same(t, read, false)

	check(t, os.Remove(quiet))
	same(t, next().ID, newScript(2).id)
}

func TestWatchFollowsNewProjectsAndAddedFolders(t *testing.T) {
	withEachNotifier(t, func(t *testing.T, store testStore) {
		store.save(titled(1, "old"))
		next := store.watch()
		s := titled(2, "new project")
		store.write(strings.Replace(store.pathOf(s), "home-user-project", "other", 1), s.text())
		same(t, next().Title, "new project")

		added := filepath.Join(t.TempDir(), "not", "yet")
		store.AddDir(added)
		store.write(filepath.Join(added, "a.jsonl"), titled(3, "added").text())
		same(t, next().Title, "added")
	})
}

func TestTheFirstPageOfAWatchedListFollowsChanges(t *testing.T) {
	store := newTestStore(t)
	old, recent, added := newScript(1), newScript(2), newScript(3)
	old.user("old")
	recent.user("recent")
	added.user("added")
	path := store.save(old)
	store.save(recent)
	long := time.Now().Add(-time.Hour)
	check(t, os.Chtimes(filepath.Dir(path), long, long))
	next := store.watch()
	same(t, store.titles(Query{Limit: 1}), []string{"recent"})

	old.clock += 1e9
	old.reply("again")
	store.save(old)
	next()
	same(t, store.titles(Query{Limit: 1}), []string{"old"})

	store.save(added)
	check(t, os.Remove(path))
	same(t, store.titles(Query{Limit: 2}), []string{"added", "recent"})
}

func withEachNotifier(t *testing.T, test func(*testing.T, testStore)) {
	for name, poll := range map[string]bool{"reported": false, "polled": true} {
		t.Run(name, func(t *testing.T) {
			store := newTestStore(t)
			store.poll = poll
			test(t, store)
		})
	}
}
