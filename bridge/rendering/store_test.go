package rendering

import (
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/rpc"
)

func drawn(id string) rpc.RenderedEntry {
	return rpc.RenderedEntry{EntryID: id, Folded: []string{"line of " + id}}
}

func draw(t *testing.T, s *Store, asked []string, answer ...rpc.RenderedEntry) {
	t.Helper()
	if _, err := s.Draw("s", asked, func([]string) (rpc.Rendered, error) { return rpc.Rendered{Entries: answer}, nil }); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, s *Store, params rpc.RenderableParams) {
	t.Helper()
	if _, err := s.Expect("s", params); err != nil {
		t.Fatal(err)
	}
}

func wantRead(t *testing.T, s *Store, sessionID string, wantKept []rpc.RenderedEntry, wantUndrawn ...string) {
	t.Helper()
	kept, undrawn := s.Read(sessionID, []string{"a", "../b", "c", "plain"})
	if diff := cmp.Diff(wantKept, kept) + cmp.Diff(wantUndrawn, undrawn); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLinesAreKeptUntilTheyAreOutdated(t *testing.T) {
	s := Open(t.TempDir())
	all := rpc.RenderableParams{EntryIDs: []string{"a", "../b", "c"}}
	expect(t, s, all)
	wantRead(t, s, "s", nil, "a", "../b", "c")

	draw(t, s, all.EntryIDs, drawn("a"), drawn("../b"))
	wantRead(t, s, "s", []rpc.RenderedEntry{drawn("a"), drawn("../b")})
	if err := s.Copy("s", "fork"); err != nil {
		t.Fatal(err)
	}
	expect(t, s, rpc.RenderableParams{EntryIDs: []string{"a"}, Outdated: []string{"../b"}})
	wantRead(t, s, "s", []rpc.RenderedEntry{drawn("a")}, "../b")
	wantRead(t, s, "fork", []rpc.RenderedEntry{drawn("a"), drawn("../b")})
}

func TestAnEntryIsAskedForOnceAtATimeAndAgainAfterAFailure(t *testing.T) {
	s := Open(t.TempDir())
	expect(t, s, rpc.RenderableParams{EntryIDs: []string{"a"}})
	gone := errors.New("Pi has gone")
	_, err := s.Draw("s", []string{"a"}, func([]string) (rpc.Rendered, error) {
		draw(t, s, []string{"a"}, drawn("a"))
		return rpc.Rendered{}, gone
	})
	if !errors.Is(err, gone) {
		t.Errorf("the error is %v", err)
	}
	wantRead(t, s, "s", nil, "a")
}

func TestVersion1Opens(t *testing.T) {
	s := Open(t.TempDir())
	expect(t, s, rpc.RenderableParams{})
	const stored = `{"version":1,"entryId":"a","callId":"call_1","folded":["todo"],"unfolded":["todo","all"]}`
	if err := os.WriteFile(s.Dir("s")+"/61.json", []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRead(t, s, "s", []rpc.RenderedEntry{{EntryID: "a", CallID: "call_1", Folded: []string{"todo"}, Unfolded: []string{"todo", "all"}}})
}
