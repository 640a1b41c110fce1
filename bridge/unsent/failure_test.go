package unsent

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// obstruct makes a path fail until repair is called. It puts a folder in a file's place, which stops root too.
func obstruct(t *testing.T, path string) (repair func()) {
	t.Helper()
	aside := filepath.Join(t.TempDir(), "aside")
	must(t, errors.Join(os.Rename(path, aside), os.Mkdir(path, 0o700)))
	return func() { must(t, errors.Join(os.Remove(path), os.Rename(aside, path))) }
}

func lockPath(store *Store) string { return filepath.Join(store.dir, "locks", id[len(id)-2:]) }

func addPrompt(promptID string) func(*Record) error {
	return func(r *Record) error { return r.Add(Prompt{ID: promptID, Text: promptID}, nil) }
}

// expectOnDisk looks with a store that has nothing in memory.
func expectOnDisk(t *testing.T, dir, text string, images int, prompts ...string) {
	t.Helper()
	store := Open(dir)
	draft, err := store.LoadDraft(id, 0)
	must(t, err)
	var ids []string
	for _, prompt := range mustRead(t, store).Prompts {
		ids = append(ids, prompt.ID)
	}
	if draft.Text != text || len(draft.Images) != images || !slices.Equal(ids, prompts) {
		t.Errorf("the disk has %q, %d images and the prompts %q; want %q, %d and %q", draft.Text, len(draft.Images), ids, text, images, prompts)
	}
}

func TestAFailedReadLosesNeitherTheFileNorWhatArrives(t *testing.T) {
	for name, readBefore := range map[string]bool{"a file that was read before": true, "a file that never was": false} {
		t.Run(name, func(t *testing.T) {
			store := openFixture(t)
			defer store.Close()
			if readBefore {
				mustRead(t, store)
			}
			repair := obstruct(t, store.files(id).record())
			must(t, store.UpdateOrKeep(id, addPrompt("b")))
			if store.Failure(id) == nil {
				t.Error("no failure is reported")
			}
			repair()
			must(t, store.UpdateOrKeep(id, returnPrompt))
			expectOnDisk(t, store.dir, "queued\n\ntyped", 1, "b")
			must(t, store.Failure(id))
		})
	}
}

func TestAPromptCanReturnWhileTheFileCannotBeRead(t *testing.T) {
	store := openFixture(t)
	mustRead(t, store)
	repair := obstruct(t, store.files(id).record())
	must(t, store.UpdateOrKeep(id, returnPrompt))
	if text := mustRead(t, store).Draft.Text; text != "queued\n\ntyped" {
		t.Errorf("meanwhile the draft is %q", text)
	}
	repair()
	store.Close()
	expectOnDisk(t, store.dir, "queued\n\ntyped", 1)
}

func TestADraftThatCannotBeReadIsNotCalledStale(t *testing.T) {
	store := openFixture(t)
	obstruct(t, store.files(id).record())
	err := store.UpdateOrKeep(id, func(r *Record) error { return r.Add(Prompt{ID: "b"}, new(int64(7))) })
	if err == nil || errors.Is(err, ErrStale) {
		t.Errorf("got %v", err)
	}
}

func TestAKeptRecordIsMergedWithAnotherSidecarsEdits(t *testing.T) {
	sendDraft := func(r *Record) error { return r.Add(Prompt{ID: "b", Text: "typed"}, new(int64(7))) }
	for name, test := range map[string]struct {
		kept, other func(*Record) error
		text        string
		images      int
		prompts     []string
	}{
		"both add a prompt":         {addPrompt("b"), addPrompt("c"), "typed", 0, []string{"a", "c", "b"}},
		"the other types":           {addPrompt("b"), editDraft(Draft{Text: "more"}), "more", 0, []string{"a", "b"}},
		"the other returns one":     {addPrompt("b"), returnPrompt, "queued\n\ntyped", 1, []string{"b"}},
		"one returns, one types":    {returnPrompt, editDraft(Draft{Text: "more"}), "queued\n\nmore", 1, nil},
		"one sends, one types":      {sendDraft, editDraft(Draft{Text: "more"}), "more", 0, []string{"a", "b"}},
		"one sends, one attaches":   {sendDraft, editDraft(Draft{Text: "typed", Images: []Image{dot}}), "", 1, []string{"a", "b"}},
		"one returns, one has sent": {returnPrompt, sendDraft, "queued", 1, []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			store := openFixture(t)
			defer store.Close()
			mustUpdate(t, store, func(*Record) error { return nil })
			repair := obstruct(t, lockPath(store))
			must(t, store.UpdateOrKeep(id, test.kept))
			repair()
			mustUpdate(t, Open(store.dir), test.other)
			shown := mustRead(t, store).Draft
			mustUpdate(t, store, func(r *Record) error { return r.Edit(Draft{Text: shown.Text, Revision: shown.Revision}) })
			expectOnDisk(t, store.dir, test.text, test.images, test.prompts...)
		})
	}
}

func TestAKeptRecordIsWrittenWithoutAnotherUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := openFixture(t)
		repair := obstruct(t, store.files(id).record())
		must(t, store.UpdateOrKeep(id, addPrompt("b")))
		time.Sleep(10 * retryInterval)
		synctest.Wait()
		repair()
		time.Sleep(2 * retryInterval)
		synctest.Wait()
		expectOnDisk(t, store.dir, "typed", 0, "a", "b")
	})
}

func TestAKeptImageOutlastsAnotherSidecarsSweep(t *testing.T) {
	store := openFixture(t)
	defer store.Close()
	var repair func()
	must(t, store.UpdateOrKeep(id, func(r *Record) error {
		repair = obstruct(t, store.files(id).record()) // the image is written, and the record is not
		return r.Edit(Draft{Text: "typed", Images: []Image{dot}, Revision: 7})
	}))
	repair()
	mustUpdate(t, Open(store.dir), addPrompt("c"))
	mustUpdate(t, store, addPrompt("b"))
	expectOnDisk(t, store.dir, "typed", 1, "a", "c", "b")
}

func TestContentThatCannotBeReadIsNotLeftOut(t *testing.T) {
	store := Open(t.TempDir())
	mustUpdate(t, store, editDraft(Draft{Notes: note("a"), Images: []Image{dot}}))
	stored := mustRead(t, store).Draft
	for _, path := range []string{filepath.Join(store.files(id).images(), dot.ID), filepath.Join(store.files(id).selections(), stored.Notes[0].Digest)} {
		repair := obstruct(t, path)
		if draft, err := store.LoadDraft(id, 0); err == nil {
			t.Errorf("without %s the draft is %+v", path, draft)
		}
		_, imagesErr := store.LoadImages(id, stored.Images)
		_, notesErr := store.LoadNotes(id, stored.Notes)
		if imagesErr == nil && notesErr == nil {
			t.Errorf("without %s, all was loaded", path)
		}
		mustUpdate(t, store, editDraft(Draft{Text: "typed"})) // typing needs no content
		repair()
	}
	expectOnDisk(t, store.dir, "typed", 1)
}
