package surface

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestWhatACallWithoutAPathMeans(t *testing.T) {
	const ambiguous = "refused: give a path, since this could mean a or b"
	for name, c := range map[string]struct {
		front, selected []string
		last            documentCall
		want            string
	}{
		"nothing":                     {},
		"the document in front":       {front: []string{"/p/a"}, want: "/p/a"},
		"a split panel":               {front: []string{"/p/a", "/p/b"}, want: ambiguous},
		"notes in one document":       {front: []string{"/p/a"}, selected: []string{"/p/b", "/p/b"}, want: "/p/b"},
		"two selections":              {selected: []string{"/p/b", "/p/a"}, want: ambiguous},
		"the last call":               {selected: []string{"/p/a"}, last: documentCall{20, "/p/b", false}, want: "/p/b"},
		"a read beside the selection": {selected: []string{"/p/a"}, last: documentCall{20, "/p/b", true}, want: ambiguous},
		"front before an older call":  {front: []string{"/p/a"}, last: documentCall{5, "/p/b", false}, want: "/p/a"},
		"only an older call":          {last: documentCall{5, "/p/b", false}, want: "/p/b"},
	} {
		sends := []send{{time.UnixMilli(10), c.front}, {time.UnixMilli(30), []string{"/p/queued"}}}
		var all targets
		*all.sessions.use("s") = sessionTargets{sends, c.last}
		got, err := all.defaultPath(Session{ID: "s", Directory: "/p"}, rpc.Turn{Began: 20, Selected: c.selected})
		if failure, failed := errors.AsType[*rpc.Error](err); failed {
			got = failure.Message
		}
		expect(t, name, got, c.want)
	}
}

func TestOnlyAPollThatAsksGetsAnotherSessionsCalls(t *testing.T) {
	s := Session{ID: "s", Directory: t.TempDir()}
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		read := func() error {
			_, err := b.Tools.Call(t.Context(), s, rpc.ToolParams{Name: "surface_read", Arguments: []byte(`{"path":"a.csv"}`)})
			return err
		}
		park(t.Context(), b, "older page", "other")
		expect(t, "fails without such a poll", read() != nil, true)

		go func() {
			for _, op := range b.Queue.Poll(t.Context(), Poll{ClientID: "page", Hold: MaxHold, AnySession: true}) {
				b.Queue.Settle(op.SessionID, []Result{{ID: op.ID, OK: op.Directory == s.Directory}})
			}
		}()
		synctest.Wait()
		expect(t, "live", b.Queue.IsLive("s"), false)
		expect(t, "another extension's edit", <-startApply(t.Context(), b), NotOpen)
		expect(t, "the agent's read", read(), nil)
	})
}
