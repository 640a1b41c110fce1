package history

import (
	"os"
	"testing"
)

// openEach opens count new sessions, numbered from first, and returns their indexes by path.
func (store testStore) openEach(first, count int) map[string]*Transcript {
	opened := map[string]*Transcript{}
	for number := first; number < first+count; number++ {
		path := store.save(titled(number, "hello"))
		opened[path] = store.open(path)
	}
	return opened
}

// kept counts the indexes that the store would use again rather than read their files anew.
func (store testStore) kept(opened map[string]*Transcript) (count int) {
	for path, transcript := range opened {
		if store.recent(path) == transcript {
			count++
		}
	}
	return count
}

func TestNineLiveSessionsAreEachReadOnce(t *testing.T) {
	store := newTestStore(t)
	const live = maxTranscripts + 1
	for number := range live {
		store.Pin(store.pathOf(newScript(number))) // before Pi has written the file
	}
	for path, first := range store.openEach(0, live) {
		if store.open(path) != first {
			t.Fatalf("%s was indexed again", path)
		}
	}
}

func TestPinnedIndexesTakeNoRoomFromOthers(t *testing.T) {
	store := newTestStore(t)
	pinned := store.openEach(0, 3)
	for path := range pinned {
		store.Pin(path)
	}
	others := store.openEach(100, 2*maxTranscripts)
	same(t, store.kept(pinned), 3)
	same(t, store.kept(others), maxTranscripts)
}

func TestIndexCanBeEvictedOnceItsLastPinIsReleased(t *testing.T) {
	store := newTestStore(t)
	pinned, path := store.openEach(0, 1), store.pathOf(newScript(0))
	unpinFirst, unpinSecond := store.Pin(path), store.Pin(path)
	store.openEach(100, maxTranscripts)
	unpinFirst()
	unpinFirst()
	same(t, store.kept(pinned), 1)
	unpinSecond()
	same(t, store.kept(pinned), 0)
}

func TestPinnedFileThatIsDeletedIsNotFound(t *testing.T) {
	store := newTestStore(t)
	path := store.save(titled(1, "hello"))
	store.Pin(path)
	store.open(path)
	check(t, os.Remove(path))
	if _, err := store.Transcript(path); err == nil {
		t.Fatal("a deleted file was served from its index")
	}
}

func TestRequestsThatComeTogetherShareOneIndex(t *testing.T) {
	store, session := newTestStore(t), titled(1, "shared")
	store.save(session)
	underWay := store.sharedTranscript(store.pathOf(session))
	if second, err := store.Transcript(store.pathOf(session)); err != nil || second != underWay || len(store.indexing) > 0 {
		t.Errorf("the second request has another index, or the first is left behind: %v", err)
	}
}
