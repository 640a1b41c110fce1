package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// randomSession has entries of every kind in any order, with branches, reverts, damage and a clock that goes back.
func randomSession(seed uint64, entries int) *script {
	random, s := rand.New(rand.NewPCG(seed, 0)), newScript(1)
	anyEntry := func() string {
		if i := random.IntN(len(s.lines)); i > 0 {
			return fmt.Sprintf("%08x", i)
		}
		return ""
	}
	anyCall := func() string { return fmt.Sprint("call", random.IntN(2)) }
	steps := []func(){
		func() { s.user(fmt.Sprint("prompt ", len(s.lines))) },
		func() { s.reply(fmt.Sprint("reply ", len(s.lines))) },
		func() { s.calls(anyCall(), anyCall()) },
		func() { s.calls(anyCall()) },
		func() { s.result(anyCall(), "one") },
		func() { s.result(anyCall(), "two") },
		func() { s.result(anyCall(), "three") },
		func() { s.assistant("aborted", `{"type":"toolCall","id":"call0","name":"bash","arguments":{}}`) },
		func() { s.assistant("error", "") },
		func() { s.message("bashExecution", `"command":"ls","output":""`) },
		func() { s.add("custom_message", fmt.Sprintf(`"content":"note","display":%t`, random.IntN(2) == 0)) },
		func() { s.add("compaction", `"summary":"so far",`+usage) },
		func() { s.add("model_change", `"provider":"acme","modelId":"m2"`) },
		func() { s.clock -= 2500 },
		func() { s.leaf = anyEntry() },
		func() { s.move(anyEntry(), []string{"", "some-message"}[random.IntN(2)]) },
		func() {
			s.reply("lost")
			s.lines[len(s.lines)-1] = s.lines[len(s.lines)-1][:1+random.IntN(100)]
		},
	}
	for len(s.lines) <= entries {
		steps[random.IntN(len(steps))]()
	}
	return s
}

func inOrder(t *testing.T, messages []chat.Message) {
	t.Helper()
	var last chat.Info
	for _, message := range messages {
		check(t, uuid.Validate(message.Info.ID))
		if message.Info.ID <= last.ID || message.Info.Time.Created <= last.Time.Created {
			t.Fatalf("%+v follows %+v", message.Info, last)
		}
		if !slices.IsSortedFunc(message.Parts, func(a, b chat.Part) int { return strings.Compare(a.ID, b.ID) }) {
			t.Fatalf("parts out of order: %+v", message.Parts)
		}
		last = message.Info
	}
}

func TestFollowingAGrowingFileEqualsReadingItAfresh(t *testing.T) {
	extensions := 0
	for seed := range uint64(60) {
		store, s := newTestStore(t), randomSession(seed, 40)
		lister := testStore{Open(store.config), t}
		random, text := rand.New(rand.NewPCG(seed, 1)), s.text()
		size := len(s.lines[0])
		path := store.write(store.pathOf(s), text[:size])
		client := []chat.Message{}
		for size < len(text) {
			previous := size
			size = min(size+1+random.IntN(500), len(text))
			store.extend(path, text[previous:size])

			transcript := store.open(path)
			changed, extends, err := transcript.Since(transcript.LeafBefore(Update{PreviousSize: int64(previous)}), transcript.Last())
			check(t, err)
			if extends {
				extensions++
				client = apply(t, client, changed)
			} else {
				client = shown(t, transcript, transcript.Last())
			}
			fresh := testStore{Open(store.config), t}
			sameJSON(t, client, fresh.read(path))
			inOrder(t, client)

			listed, err := lister.Describe(path)
			check(t, err)
			same(t, listed, fresh.open(path).Summary())
			glanced, err := Open(store.config).partialRecord(path)
			check(t, err)
			same(t, glanced.Digest.updated(), listed.Time.Updated)
		}
	}
	if extensions < 1000 {
		t.Fatalf("only %d steps extended the branch", extensions)
	}
}

// apply is what a client does with changed messages.
func apply(t *testing.T, client, changed []chat.Message) []chat.Message {
	t.Helper()
	for _, message := range changed {
		i := slices.IndexFunc(client, func(m chat.Message) bool { return m.Info.ID == message.Info.ID })
		switch {
		case i < 0:
			client = append(client, message)
		case encode(t, client[i]) == encode(t, message):
			t.Fatalf("sent again without a change: %+v", message)
		default:
			client[i] = message
		}
	}
	return client
}

func TestEveryWayToReadABranchAgrees(t *testing.T) {
	for seed := range uint64(60) {
		store, s := newTestStore(t), randomSession(seed, 60)
		transcript := store.open(store.save(s))
		leaf := transcript.Last()
		want := shown(t, transcript, leaf)

		paged := []chat.Message{}
		for before, more := "", true; more; {
			var page []chat.Message
			var err error
			page, more, err = transcript.Page(leaf, before, 1+int(seed%3))
			check(t, err)
			if paged = append(page, paged...); more {
				before = page[0].Info.ID
			}
		}
		sameJSON(t, paged, want)

		single := []chat.Message{}
		for streamed, err := range transcript.All(leaf) {
			check(t, err)
			message, err := transcript.Message(leaf, streamed.Info.ID)
			check(t, err)
			sameJSON(t, streamed, message)
			single = append(single, message)
		}
		sameJSON(t, single, want)

		memory := NewMemory(s.id, project)
		for _, line := range s.lines {
			memory.Append([]byte(line))
		}
		sameJSON(t, shown(t, memory, leaf), want)
		same(t, memory.Summary().Session, transcript.Summary().Session)
	}
}
