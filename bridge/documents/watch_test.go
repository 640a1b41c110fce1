package documents

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func TestWatcherFollowsAFileThroughEveryKindOfChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := newProject(t, map[string]string{"data/real.csv": "first", "link.csv": "-> data/real.csv"})
		target := filepath.Join(dir, "data/real.csv")
		changes := make(chan Update, 8)
		watcher := NewWatcher(func(change Update) { changes <- change })
		watcher.Watch(dir, "link.csv")
		go watcher.Run(t.Context())
		go watcher.Run(t.Context())

		for _, step := range []struct {
			what   string
			change func()
			want   string
		}{
			{"first watched", func() {}, workspace.Revision([]byte("first"))},
			{"written in place", func() { put(t, target, "second") }, workspace.Revision([]byte("second"))},
			{"renamed over", func() { must(t, workspace.WriteAtomic(target, []byte("third!"), 0o644)) }, workspace.Revision([]byte("third!"))},
			{"folder removed", func() { must(t, os.RemoveAll(filepath.Dir(target))) }, ""},
			{"made again", func() { put(t, target, "fourth") }, workspace.Revision([]byte("fourth"))},
		} {
			step.change()
			if got, want := <-changes, (Update{dir, filepath.Join(dir, "link.csv"), step.want}); got != want {
				t.Errorf("%s: got %+v, want %+v", step.what, got, want)
			}
		}

		watcher.Watch(dir, "link.csv")
		put(t, filepath.Join(dir, "data/other.csv"), "unwatched")
		select {
		case change := <-changes:
			t.Errorf("nothing changed, yet got %+v", change)
		case <-time.After(10 * watchInterval):
		}
	})
}
