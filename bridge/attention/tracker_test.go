package attention

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// stored is a source of sessions that no Pi holds. One whose id is "task" has a failed set-up.
type stored []chat.Session

func session(id string, updated int64) chat.Session {
	return chat.Session{ID: id, Status: chat.Idle, Time: chat.SessionTime{Created: 1, Updated: updated}}
}

func (s stored) Candidates(_ context.Context, since int64) ([]chat.Session, error) {
	return slices.DeleteFunc(slices.Clone(s), func(one chat.Session) bool { return one.Time.Updated < since && one.ID != "task" }), nil
}

func (s stored) Find(id string) (chat.Session, bool) {
	if at := slices.IndexFunc(s, func(one chat.Session) bool { return one.ID == id }); at >= 0 {
		return s[at], true
	}
	return chat.Session{}, false
}

func (stored) Blockers(session chat.Session) Blockers {
	if session.ID == "task" {
		return Blockers{FailedSetup: "npm ci"}
	}
	return Blockers{}
}

func (stored) Outcome(context.Context, string, int64) (Outcome, error) { return Outcome{}, nil }

func open(t *testing.T, file string, sessions ...chat.Session) *Tracker {
	tracker := New(Config{File: file, Source: stored(sessions), Feed: events.NewFeed(), OnIdle: func() {}})
	t.Cleanup(tracker.Close)
	return tracker
}

func fileWith(t *testing.T, content []byte) string {
	file := filepath.Join(t.TempDir(), "attention.json")
	must(t, os.WriteFile(file, content, 0o600))
	return file
}

func version1(t *testing.T) string {
	content, err := os.ReadFile("testdata/attention-1.json")
	must(t, err)
	return fileWith(t, content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectList(t *testing.T, tracker *Tracker, want string) {
	t.Helper()
	list, err := tracker.List(t.Context())
	must(t, err)
	var got []string
	for _, entry := range list {
		got = append(got, fmt.Sprint(entry.SessionID, " ", entry.Reason))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("the list is %q, not %q", got, want)
	}
}

func TestVersion1OfTheFileOpens(t *testing.T) {
	failed, child := session("failed", 200), session("subagent", 200)
	failed.Status, child.ParentID = chat.Failed, "read"
	tracker := open(t, version1(t), session("old", 50), session("read", 300), session("new", 200), session("died", 50), failed, child)
	expectList(t, tracker, "new unread, failed error, died error")
}

func TestABrowsersRecordIsMergedWithTheOthers(t *testing.T) {
	sessions := []chat.Session{session("ancient", 5), session("a", 30), session("b", 20), session("c", 40), session("died", 8)}
	file := filepath.Join(t.TempDir(), "easel", "attention.json")
	tracker := open(t, file, sessions...)
	expectList(t, tracker, "")
	must(t, tracker.Import(t.Context(), BrowserMarks{Since: 10, Times: map[string]int64{"a": 30, "c": 35}, Failures: []string{"died"}}))
	expectList(t, tracker, "b unread, c unread, died error")
	// The second browser is younger, has read c, and has not seen that a was read after it had failed.
	must(t, tracker.Import(t.Context(), BrowserMarks{Since: 25, Times: map[string]int64{"a": 26, "c": 40}, Failures: []string{"a"}}))
	expectList(t, open(t, file, sessions...), "b unread, died error")
}

func TestTwoSidecarsKeepEachOthersMarks(t *testing.T) {
	file, sessions := version1(t), []chat.Session{session("a", 200), session("b", 200), session("c", 200)}
	one, two := open(t, file, sessions...), open(t, file, sessions...)
	expectList(t, two, "a unread, b unread, c unread")
	must(t, one.MarkRead(map[string]int64{"a": 200}))
	must(t, two.MarkRead(map[string]int64{"b": 200, "a": 150}))
	expectList(t, one, "c unread")
}

func TestANewerFileIsLeftAloneAndADamagedOneReplaced(t *testing.T) {
	for content, wantVersion := range map[string]int64{`{"version":2,"read":[]}`: 2, `{"version":1,"read":`: 1, `null`: 1} {
		file := fileWith(t, []byte(content))
		tracker := open(t, file, session("a", 1<<50))
		expectList(t, tracker, "a unread")
		must(t, tracker.MarkRead(map[string]int64{"a": 1 << 50}))
		expectList(t, tracker, "")
		now, _ := os.ReadFile(file)
		if !gjson.ValidBytes(now) || gjson.GetBytes(now, "version").Int() != wantVersion {
			t.Errorf("%s has become %s", content, now)
		}
		if err := tracker.Import(t.Context(), BrowserMarks{}); (err != nil) != (wantVersion == 2) {
			t.Errorf("an import into %s gives %v", content, err)
		}
	}
}

func TestTheOldestMarksGoAndTheirSessionsStayRead(t *testing.T) {
	times := map[string]int64{}
	for i := range int64(maxMarks + 2) {
		times[fmt.Sprint(i)] = 1000 + i
	}
	file := version1(t)
	tracker := open(t, file, session("0", 1000), session("5", 1006))
	must(t, tracker.MarkRead(times))
	expectList(t, tracker, "5 unread")
	if content, _ := os.ReadFile(file); len(gjson.GetBytes(content, "read").Map()) != maxMarks {
		t.Errorf("the file has %d marks", len(gjson.GetBytes(content, "read").Map()))
	}
	if err := tracker.MarkRead(map[string]int64{strings.Repeat("x", 65): 1}); !errors.Is(err, refusal.ErrInvalid) {
		t.Errorf("a long id gives %v", err)
	}
}

func TestAFailedSetupAlertsWhenItHappensAndNotWhenItIsListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tracker, alerts := open(t, version1(t), session("task", 1)), make(chan events.Alert, 3)
		tracker.OnAlert(func(_ context.Context, alert events.Alert) { alerts <- alert })
		expectList(t, tracker, "task asking")
		for _, want := range []int{0, 1, 1} {
			synctest.Wait()
			if tracker.work.Wait(); len(alerts) != want {
				t.Fatalf("there are %d alerts, not %d", len(alerts), want)
			}
			tracker.Observe("task", events.TaskUpdated{ID: "task"})
		}
		if body := (<-alerts).Words["en"].Body; body != "The set-up has failed: npm ci" {
			t.Errorf("the alert says %q", body)
		}
	})
}
