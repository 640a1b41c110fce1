package history

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

const (
	project = "/home/user/project"
	epoch   = 1_740_000_000_000
)

// script writes a session's lines as Pi lays them out.
type script struct {
	id    string
	lines []string
	leaf  string
	clock int64
}

func newScript(number int) *script {
	return newScriptIn(project, fmt.Sprintf("00000000-0000-4000-8000-%012d", number), epoch+int64(number)*1_000_000)
}

func newScriptIn(directory, id string, clock int64) *script {
	header := fmt.Sprintf(`{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":%q}`, id, iso(clock), directory)
	return &script{id: id, clock: clock, lines: []string{header}}
}

func iso(ms int64) string {
	return time.UnixMilli(ms).UTC().Format("2006-01-02T15:04:05.000Z")
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

// add appends an entry at the leaf and returns its id.
func (s *script) add(kind, fields string) string {
	id, parent := fmt.Sprintf("%08x", len(s.lines)), "null"
	if s.leaf != "" {
		parent = quote(s.leaf)
	}
	s.clock += 1000
	s.lines = append(s.lines, fmt.Sprintf(`{"type":%q,"id":%q,"parentId":%s,"timestamp":%q,%s}`, kind, id, parent, iso(s.clock), fields))
	s.leaf = id
	return id
}

func (s *script) message(role, fields string) string {
	return s.add("message", fmt.Sprintf(`"message":{"role":%q,%s,"timestamp":%d}`, role, fields, s.clock+500))
}

func (s *script) user(text string) string {
	return s.message("user", `"content":`+quote(text))
}

const usage = `"usage":{"input":10,"output":5,"cacheRead":3,"cacheWrite":2,"totalTokens":20,"cost":{"total":0.25}}`

func (s *script) assistant(stopReason, blocks string) string {
	return s.message("assistant", fmt.Sprintf(`"content":[%s],"provider":"acme","model":"m1",%s,"stopReason":%q`, blocks, usage, stopReason))
}

func (s *script) reply(text string) string {
	return s.assistant("stop", `{"type":"text","text":`+quote(text)+`}`)
}

func (s *script) calls(ids ...string) {
	var blocks []string
	for _, id := range ids {
		blocks = append(blocks, fmt.Sprintf(`{"type":"toolCall","id":%q,"name":"read","arguments":{"path":"src/%s.go"}}`, id, id))
	}
	s.assistant("toolUse", strings.Join(blocks, ","))
}

func (s *script) result(callID, text string) string {
	return s.message("toolResult", fmt.Sprintf(`"toolCallId":%q,"toolName":"read","content":[{"type":"text","text":%s}],"isError":false`, callID, quote(text)))
}

// move goes to a leaf as Easel does. With a message id, it is a revert.
func (s *script) move(to, messageID string) {
	data := "{}"
	if messageID != "" {
		data = fmt.Sprintf(`{"revert":%q,"from":%q}`, messageID, s.leaf)
	}
	s.leaf = to
	s.add("custom", `"customType":"easel-move","data":`+data)
}

func (s *script) text() string {
	return strings.Join(s.lines, "\n") + "\n"
}

// testStore is a Store over folders of its own.
type testStore struct {
	*Store
	t *testing.T
}

func newTestStore(t *testing.T) testStore {
	t.Setenv("PI_CODING_AGENT_SESSION_DIR", "")
	store := Open(Config{AgentDir: filepath.Join(t.TempDir(), "agent"), Cwd: t.TempDir()})
	t.Cleanup(store.Close)
	return testStore{store, t}
}

func (store testStore) restarted() testStore {
	store.Close()
	return testStore{Open(store.config), store.t}
}

func (store testStore) pathOf(s *script) string {
	return filepath.Join(store.projectsRoot(), "--home-user-project--", "2025-02-19T21-20-00-000Z_"+s.id+".jsonl")
}

func (store testStore) write(path, text string) string {
	store.t.Helper()
	check(store.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(store.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (store testStore) extend(path, text string) {
	store.t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	check(store.t, err)
	_, err = file.WriteString(text)
	check(store.t, err)
	check(store.t, file.Close())
}

func (store testStore) save(s *script) string {
	store.t.Helper()
	return store.write(store.pathOf(s), s.text())
}

func (store testStore) open(path string) *Transcript {
	store.t.Helper()
	transcript, err := store.Transcript(path)
	check(store.t, err)
	return transcript
}

// read is all that a file shows now.
func (store testStore) read(path string) []chat.Message {
	store.t.Helper()
	transcript := store.open(path)
	return shown(store.t, transcript, transcript.Last())
}

func (store testStore) titles(query Query) []string {
	store.t.Helper()
	summaries, err := store.List(store.t.Context(), query)
	check(store.t, err)
	titles := []string{}
	for _, summary := range summaries {
		titles = append(titles, summary.Title)
	}
	return titles
}

func shown(t *testing.T, transcript *Transcript, leaf string) []chat.Message {
	t.Helper()
	messages, _, err := transcript.Page(leaf, "", 0)
	check(t, err)
	return messages
}

// gist is each message in a few words.
func gist(messages []chat.Message) []string {
	gists := []string{}
	for _, message := range messages {
		var words []string
		if message.Info.Kind != "" {
			words = append(words, "["+string(message.Info.Kind)+"]")
		}
		for _, part := range message.Parts {
			if part.Text != nil && message.Info.Kind != chat.KindDamage {
				words = append(words, *part.Text)
			}
			if part.State != nil {
				words = append(words, part.Tool+":"+part.State.Status)
			}
		}
		gists = append(gists, strings.Join(words, " "))
	}
	return gists
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// sameJSON compares what a client would get, and is much quicker than same on whole transcripts.
func sameJSON[T any](t *testing.T, got, want T) {
	t.Helper()
	if encode(t, got) != encode(t, want) {
		same(t, got, want)
	}
}

func encode(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	return string(data)
}
