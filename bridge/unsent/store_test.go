package unsent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/rpc"
)

const id = "0195f3a0-0000-7000-8000-000000000001"

var dot = NewImage(rpc.Content{MimeType: "image/gif", Data: "R0lGODlh"}, "dot.gif")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustUpdate(t *testing.T, store *Store, edit func(*Record) error) {
	t.Helper()
	must(t, store.Update(id, edit))
}

func mustRead(t *testing.T, store *Store) Record {
	t.Helper()
	record, err := store.Read(id)
	must(t, err)
	return record
}

// editDraft replaces the draft, whatever its revision.
func editDraft(next Draft) func(*Record) error {
	return func(r *Record) error {
		next.Revision = r.Draft.Revision
		return r.Edit(next)
	}
}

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
	images, err := store.LoadImages(id, record.Draft.Images)
	if err != nil || len(images) != 1 || images[0].Filename != "dot.gif" || images[0].Content().Data != "R0lGODlh" {
		t.Errorf("images are %+v", images)
	}
}

func TestNotesAndSelectionsOpenInEachFormat(t *testing.T) {
	for format, id := range map[int]string{1: "0195f3a0-0000-7000-8000-000000000011", 2: "0195f3a0-0000-7000-8000-000000000002"} {
		store := openFixture(t)
		for _, when := range []string{"as it is", "written again"} {
			draft, err := store.LoadDraft(id, 0)
			if err != nil || draft.Notes[0].Comment != "why?" || !strings.Contains(string(draft.Notes[0].Elements[0]), "L1") {
				t.Errorf("format %d, %s: the draft is %+v, %v", format, when, draft, err)
			}
			record, _ := store.Read(id)
			prompt, err := store.LoadPrompt(id, record.Prompts[0])
			if err != nil || prompt.Process.PID != 41 || prompt.Selection.Mention != "@a.txt" {
				t.Errorf("format %d, %s: the prompt is %+v, %v", format, when, prompt, err)
			}
			must(t, store.Update(id, func(*Record) error { return nil }))
		}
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
	if left, _ := filepath.Glob(filepath.Join(store.dir, "images", "*")); len(left) > 0 || slices.Contains(store.IDs(), id) {
		t.Errorf("left %v and %v", left, store.IDs())
	}
}

func TestALaterFormatIsNotOverwritten(t *testing.T) {
	store, later := Open(t.TempDir()), `{"version":3}`
	defer store.Close()
	if err := os.WriteFile(store.files(id).record(), []byte(later), 0o600); err != nil {
		t.Fatal(err)
	}
	add := func(r *Record) error { return r.Add(Prompt{ID: "a", Text: "kept"}, nil) }
	if err := store.Update(id, add); err == nil || !strings.Contains(err.Error(), "format 3") {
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
	if data, _ := os.ReadFile(store.files(id).record()); string(data) != later {
		t.Errorf("on disk: %s", data)
	}
}

func TestADamagedFileIsSetAside(t *testing.T) {
	store, damaged := openFixture(t), `{"version":1,"draft":{"text":"half`
	if err := os.WriteFile(store.files(id).record(), []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := store.Update(id, func(r *Record) error { return r.Edit(Draft{Text: "new"}) }); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(store.files(id).record() + ".damaged"); string(data) != damaged {
		t.Errorf("set aside: %q", data)
	}
	if _, err := os.Stat(filepath.Join(store.files(id).images()+".damaged", "dot")); err != nil {
		t.Errorf("its image: %v", err)
	}
}
