package documents

import (
	"maps"
	"testing"
)

func TestWhatOnePageShowedTheAgentReachesAnother(t *testing.T) {
	values := newStore(t).ReadValues
	update := func(session string, update SeenUpdate) Seen {
		t.Helper()
		seen, err := values.Update(session, "/p/a.csv", update)
		must(t, err)
		return seen
	}
	first := update("s", SeenUpdate{Set: map[string]string{"A1": "1", "A2": "2"}})
	if first.Values != nil {
		t.Errorf("a page is sent what it has: %v", first.Values)
	}
	second := update("s", SeenUpdate{Forget: []string{"A2"}, Earlier: map[string]string{"A1": "old", "A3": "3"}})
	if want := map[string]string{"A1": "1", "A3": "3"}; !maps.Equal(second.Values, want) {
		t.Errorf("got %v, want %v", second.Values, want)
	}
	if again := update("s", SeenUpdate{Known: first.Revision}); !maps.Equal(again.Values, second.Values) {
		t.Errorf("the first page gets %v", again.Values)
	}
	if other := update("other", SeenUpdate{Known: first.Revision}); len(other.Values) > 0 {
		t.Errorf("another session has %v", other.Values)
	}
}
