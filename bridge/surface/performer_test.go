package surface

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/rpc"
)

// fakeUnseen polls like the unseen page once it is used, and has edit perform each operation.
type fakeUnseen struct {
	t      *testing.T
	queue  *Queue
	edit   func(Operation) error
	starts int
}

func (u *fakeUnseen) Check() error {
	if u == nil {
		return errors.New("no browser was found")
	}
	return nil
}

func (u *fakeUnseen) Use(context.Context) (context.Context, func(), error) {
	if u.starts++; u.starts == 1 {
		go func() {
			for u.t.Context().Err() == nil {
				for _, op := range u.queue.Poll(u.t.Context(), Poll{ClientID: "unseen", AnySession: true, Unseen: true, Hold: MaxHold}) {
					u.queue.Settle(op.SessionID, []Result{{ID: op.ID, OK: u.edit(op) == nil}})
				}
			}
		}()
	}
	return u.t.Context(), func() {}, nil
}

// newTestBroker is that of a user who has no browser that the host could drive.
func newTestBroker() *Broker {
	return NewBroker(Config{Unseen: (*fakeUnseen)(nil), WithCurrentLines: func(_ string, s Selection) Selection { return s }})
}

// editWorld has a file to which each page that performs the edit adds a line.
type editWorld struct {
	*Broker
	unseen  *fakeUnseen
	store   *documents.Store
	session Session
}

func newEditWorld(t *testing.T) *editWorld {
	w := &editWorld{session: Session{ID: "s", Directory: t.TempDir()}}
	w.store = documents.Open(documents.Config{AgentDir: t.TempDir(), Track: func(_ documents.Write, commit func() error) error { return commit() }})
	if err := os.WriteFile(filepath.Join(w.session.Directory, "a.csv"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w.unseen = &fakeUnseen{t: t, edit: w.edit}
	w.Broker = NewBroker(Config{Unseen: w.unseen, Attempts: w.store.Attempts})
	w.unseen.queue = w.Queue
	return w
}

func (w *editWorld) edit(op Operation) error {
	author, authorErr := documents.ParseAuthor(op.Author)
	old, readErr := w.store.Read(documents.Query{Directory: op.Directory, Path: op.Document})
	_, err := w.store.Save(documents.Write{Directory: op.Directory, Path: op.Document, Base: old.Revision, Data: append(old.Data, "row\n"...), Author: author})
	return errors.Join(authorErr, readErr, err)
}

func (w *editWorld) content() string {
	data, _ := os.ReadFile(filepath.Join(w.session.Directory, "a.csv"))
	return string(data)
}

// apply yields the reason for which the tool failed, or an empty one.
func (w *editWorld) apply(ctx context.Context) <-chan string {
	reason := make(chan string, 1)
	go func() {
		_, err := w.Tools.Call(ctx, w.session, rpc.ToolParams{Name: "surface_apply", EditID: "e", Arguments: json.RawMessage(`{"path":"a.csv","ops":[{"op":"add"}]}`)})
		reason <- reasonOf(err)
	}()
	synctest.Wait()
	return reason
}

// parkPage starts one poll of the user's page, which then falls asleep.
func (w *editWorld) parkPage(ctx context.Context) <-chan []Operation {
	taken := make(chan []Operation, 1)
	go func() {
		taken <- w.Queue.Poll(ctx, Poll{ClientID: "user", Sessions: []string{"s"}, AnySession: true, Hold: MaxHold})
	}()
	synctest.Wait()
	return taken
}

func TestTheUnseenPageTakesOnlyTheToolsThatNoOtherPageCan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newEditWorld(t)
		expect(t, "with no page", <-w.apply(t.Context()), "")
		expect(t, "live", w.Queue.IsLive("s"), false)
		expect(t, "another extension's edit", <-startApply(t.Context(), w.Broker), NotOpen)
		expect(t, "warning", w.PreStep(t.Context(), w.session, Sender{}).Warning, "")

		taken, outcome := w.parkPage(t.Context()), w.apply(t.Context())
		w.Queue.Settle("s", []Result{{ID: (<-taken)[0].ID, OK: true}})
		expect(t, "with the user's page", <-outcome, "")
		expect(t, "content", w.content(), "row\n")
	})
}

func TestAnEditThatASleepingPageTookIsMadeOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := newEditWorld(t), time.Now()
		taken := w.parkPage(t.Context())
		expect(t, "outcome", <-w.apply(t.Context()), "")
		expect(t, "in time", time.Since(began) < 6*time.Second, true)
		expect(t, "the page's save as it wakes", errors.Is(w.edit((<-taken)[0]), documents.ErrConflict), true)
		expect(t, "content", w.content(), "row\n")
	})
}

func TestAnEditThatAPageSavedBeforeItClosedIsNotRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newEditWorld(t)
		taken, outcome := w.parkPage(t.Context()), w.apply(t.Context())
		expect(t, "save", w.edit((<-taken)[0]), nil)
		expect(t, "outcome", <-outcome, Unknown)
		expect(t, "content", w.content(), "row\n")
		expect(t, "starts", w.unseen.starts, 0)
	})
}

func TestAPageThatKeepsPollingMayTakeItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newEditWorld(t)
		taken, outcome := w.parkPage(t.Context()), w.apply(t.Context())
		op := (<-taken)[0]
		w.parkPage(t.Context())
		time.Sleep(15 * time.Second)
		expect(t, "save", w.edit(op), nil)
		w.Queue.Settle("s", []Result{{ID: op.ID, OK: true}})
		expect(t, "outcome", <-outcome, "")
		expect(t, "starts", w.unseen.starts, 0)
	})
}

func TestNothingIsSelectedInAPageThatIsAsleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newEditWorld(t)
		w.parkPage(t.Context())
		result, err := w.Tools.Call(t.Context(), w.session, rpc.ToolParams{Name: "surface_read", Arguments: []byte(`{"scope":"selection"}`)})
		if err != nil || result.Content[0].Text != "Nothing is selected on screen." {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func TestWithoutABrowserAToolSaysWhatIsMissing(t *testing.T) {
	_, err := newTestBroker().Tools.Call(t.Context(), Session{ID: "s", Directory: t.TempDir()}, rpc.ToolParams{Name: "surface_read", Arguments: []byte(`{"path":"a.csv"}`)})
	if reasonOf(err) != NotOpen || !strings.Contains(err.Error(), "no browser was found") {
		t.Errorf("got %v", err)
	}
}
