package subagent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/rpc"
)

func follow(t *testing.T, s *Store) *List {
	sessions := history.Open(history.Config{AgentDir: t.TempDir(), Cwd: t.TempDir()})
	t.Cleanup(sessions.Close)
	return s.Follow(Parent{
		Directory: "/project", Events: events.Publisher{SessionID: "parent", Send: func(events.Event) {}}, History: sessions,
		MessageOf: func(entryID string) string { return "msg-" + entryID },
	})
}

func wantStates(t *testing.T, records []Record, want ...string) {
	t.Helper()
	var got []string
	for _, record := range records {
		got = append(got, record.ID+" "+string(record.State))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSubagentsOutlastTheirPi(t *testing.T) {
	s := Open(t.TempDir())
	first := follow(t, s)
	first.Update([]rpc.Subagent{{ID: "a", State: rpc.SubagentRunning}, {ID: "lost", State: rpc.SubagentQueued}})
	first.Update([]rpc.Subagent{{ID: "a", State: rpc.SubagentDone}, {ID: "b", State: rpc.SubagentRunning}})
	wantStates(t, first.All(), "a done", "lost unknown", "b running")

	second := follow(t, Open(s.root))
	second.Update([]rpc.Subagent{{ID: "c", State: rpc.SubagentRunning}})
	wantStates(t, second.All(), "a done", "lost unknown", "b unknown", "c running")
}

func TestMessagesBecomeASessionThatKnowsItsParent(t *testing.T) {
	s := Open(t.TempDir())
	l := follow(t, s)
	l.Update([]rpc.Subagent{{ID: "../a", State: rpc.SubagentRunning, CallID: "call", EntryID: "e"}})
	for from, message := range []string{
		`{"role":"user","content":"the task","timestamp":1}`,
		`{"role":"assistant","content":[],"usage":{"cost":{"total":0.5}},"timestamp":2}`,
	} {
		if err := l.AddMessages(rpc.SubagentMessagesParams{ID: "../a", From: from, Messages: []json.RawMessage{[]byte(message)}}); err != nil {
			t.Fatal(err)
		}
	}
	record := l.All()[0]
	if record.Cost != 0.5 || record.MessageID != "msg-e" || filepath.Dir(record.File) != s.Dir("parent") {
		t.Errorf("the record is %+v", record)
	}
	if child, _ := Open(s.root).Child(record.SessionID); child.ParentID != "parent" || child.File != record.File {
		t.Errorf("after a restart the child is %+v", child)
	}
}

func TestVersion1Opens(t *testing.T) {
	s := Open(t.TempDir())
	const stored = `{"version":1,"subagents":[{"id":"a","label":"Tests","state":"done","sessionID":"child",
		"messageID":"m","callID":"call","cost":0.5,"file":"/child.jsonl"}]}`
	if err := os.CopyFS(s.root, fstest.MapFS{"parent/list.json": {Data: []byte(stored)}}); err != nil {
		t.Fatal(err)
	}
	want := Child{ParentID: "parent", Record: Record{File: "/child.jsonl", Subagent: events.Subagent{
		Background: events.Background{ID: "a", Label: "Tests", State: rpc.SubagentDone, SessionID: "child"},
		MessageID:  "m", CallID: "call", Cost: 0.5,
	}}}
	if got, _ := s.Child("child"); got != want {
		t.Errorf("the child is %+v", got)
	}
}
