package unsent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const id = "0195f3a0-0000-7000-8000-000000000001"

func openFixture(t *testing.T) *Store {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return Open(dir)
}

func returnPrompt(r *Record) error {
	r.Return("a")
	return nil
}

func TestFormat1Opens(t *testing.T) {
	store := openFixture(t)
	if err := store.Update(id, returnPrompt); err != nil {
		t.Fatal(err)
	}
	record, err := store.Read(id)
	if err != nil || record.Draft.Text != "queued\n\ntyped" || record.Draft.Revision <= 7 {
		t.Fatalf("got %+v, %v", record, err)
	}
	images := store.LoadImages(id, record.Draft.Images)
	if len(images) != 1 || images[0].Filename != "dot.gif" || images[0].Content().Data != "R0lGODlh" {
		t.Errorf("images are %+v", images)
	}
}

func TestAnEmptyRecordLeavesNoFiles(t *testing.T) {
	store := openFixture(t)
	err := store.Update(id, func(r *Record) error {
		r.Remove("a")
		return r.Edit(Draft{Revision: 7})
	})
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(store.dir, "images", "*")); len(left) > 0 || len(store.IDs()) > 0 {
		t.Errorf("left %v and %v", left, store.IDs())
	}
}

func TestALaterFormatIsNotOverwritten(t *testing.T) {
	store, later := Open(t.TempDir()), `{"version":2}`
	if err := os.WriteFile(store.path(id), []byte(later), 0o600); err != nil {
		t.Fatal(err)
	}
	add := func(r *Record) error { return r.Add(Prompt{ID: "a", Text: "kept"}, nil) }
	if err := store.Update(id, add); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("Update: %v", err)
	}
	if err := store.UpdateOrKeep(id, add); err != nil || store.Failure(id) == nil {
		t.Errorf("UpdateOrKeep: %v, and the failure is %v", err, store.Failure(id))
	}
	if err := store.UpdateOrKeep(id, returnPrompt); err != nil {
		t.Fatal(err)
	}
	if record, _ := store.Read(id); record.Draft.Text != "kept" {
		t.Errorf("in memory: %+v", record)
	}
	if data, _ := os.ReadFile(store.path(id)); string(data) != later {
		t.Errorf("on disk: %s", data)
	}
}

func TestADamagedFileIsSetAside(t *testing.T) {
	store, damaged := Open(t.TempDir()), `{"version":1,"draft":{"text":"half`
	if err := os.WriteFile(store.path(id), []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := store.Update(id, func(r *Record) error { return r.Edit(Draft{Text: "new"}) }); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(store.path(id) + ".damaged"); string(data) != damaged {
		t.Errorf("set aside: %q", data)
	}
}
