package filing

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func storeWith(t *testing.T, text string) *Store {
	t.Helper()
	path := filepath.Join(t.TempDir(), "filing.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path)
}

func pin(entry *Entry) { entry.Pinned = 7 }

const version1 = `{"version":1,"sessions":{"a":{"pinned":1},"b":{"archived":2}}}`

func TestVersion1IsRead(t *testing.T) {
	store := storeWith(t, version1)
	if a, b := store.Get("a"), store.Get("b"); a != (Entry{Pinned: 1}) || b != (Entry{Archived: 2}) {
		t.Errorf("the entries are %v and %v", a, b)
	}
}

func TestSidecarsLoseNoneOfEachOthersEdits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "easel", "filing.json")
	sidecars := []*Store{Open(path), Open(path)}
	var edits sync.WaitGroup
	for i := range 20 {
		edits.Go(func() {
			if err := sidecars[i%2].Update(t.Context(), strconv.Itoa(i), pin); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	if entries := sidecars[0].Reload(); len(entries) != 20 {
		t.Errorf("the entries are %v", entries)
	}
}

func TestADamagedFileIsSetAsideAndWhatWasKnownIsKept(t *testing.T) {
	store := storeWith(t, version1)
	store.Reload()
	if err := os.WriteFile(store.path, []byte(version1[:30]), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := store.Update(t.Context(), "c", pin); err != nil {
		t.Fatal(err)
	}
	aside, _ := filepath.Glob(store.path + ".damaged-*")
	if entries := Open(store.path).Reload(); len(entries) != 3 || len(aside) != 1 {
		t.Errorf("the entries are %v, and the files set aside %v", entries, aside)
	}
}

func TestANewerVersionIsNotOverwritten(t *testing.T) {
	const newer = `{"version":2,"sessions":[]}`
	store := storeWith(t, newer)
	err := store.Update(t.Context(), "a", pin)
	if data, _ := os.ReadFile(store.path); err == nil || !strings.Contains(err.Error(), "newer Easel") || string(data) != newer {
		t.Errorf("the error is %v, and the file has %s", err, data)
	}
}
