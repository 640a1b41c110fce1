package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// attach stores a file in a session, and returns its path and the line that names it in a message.
func (w *world) attach(id, name string) (path, line string) {
	w.Helper()
	file, err := w.session(id).Composer().Attach(name, strings.NewReader("content"))
	w.must(err)
	return file.Path, fmt.Sprintf("[Attached file, %d bytes: %q]", file.Size, file.Path)
}

// converseWithFile returns a new session whose one prompt consists of an attached file.
func (w *world) converseWithFile() (id, path, line string) {
	w.Helper()
	id = w.create()
	path, line = w.attach(id, "crash.log")
	w.send(id, line)
	w.wait(runTime)
	return id, path, line
}

// trash deletes a session, and returns where its file was and where it is now.
func (w *world) trash(id string) (home, trashed string) {
	w.Helper()
	summary, err := w.session(id).Summary()
	w.must(err)
	w.must(w.session(id).Delete(w.Context()))
	return summary.Path, filepath.Join(w.agentDir, "easel", "trash", filepath.Base(filepath.Dir(summary.Path)), filepath.Base(summary.Path))
}

func (w *world) wantFile(when, path string, exists bool) {
	w.Helper()
	if _, err := os.Stat(path); (err == nil) != exists {
		w.Errorf("%s, the attached file should exist: %v, but: %v", when, exists, err)
	}
}

func TestAttachedFilesGoToTheTrashAndReturnWithTheirSession(t *testing.T) {
	simulate(t, func(w *world) {
		id, path, _ := w.converseWithFile()
		if summary, _ := w.session(id).Summary(); summary.Title != "crash.log" {
			w.Errorf("the title is %q", summary.Title)
		}
		home, trashed := w.trash(id)
		w.wantFile("once its session is deleted", path, false)
		w.must(os.Rename(trashed, home))
		w.session(id)
		w.wantFile("once its session is back", path, true)
	})
}

func TestAttachedFilesStayWhileAnotherSessionNamesThem(t *testing.T) {
	simulate(t, func(w *world) {
		id, path, line := w.converseWithFile()
		other := w.create()
		w.write(other, line)
		_, trashed := w.trash(id)
		w.must(os.Remove(trashed))
		w.wantFile("while a draft names it", path, true)

		w.write(other, "")
		w.send(other, line)
		w.wait(runTime)
		w.hub.Sessions.Sweep()
		w.wantFile("while a transcript names it", path, true)

		_, trashed = w.trash(other)
		w.hub.Sessions.Sweep()
		w.wantFile("while a transcript in the trash names it", path, true)

		w.must(os.Remove(trashed))
		w.hub.Sessions.Sweep()
		w.wantFile("once nothing names it", path, false)
	})
}
