package history

import (
	"fmt"
	"strings"
	"testing"
)

// startedFrom names another session in the header, as both a fork and a subagent's session do.
func (store testStore) startedFrom(parent *script, number int) *script {
	s := newScript(number)
	s.lines[0] = strings.TrimSuffix(s.lines[0], "}") + `,"parentSession":` + quote(store.pathOf(parent)) + "}"
	return s
}

func TestASubagentsSessionIsListedOnlyUnderItsParent(t *testing.T) {
	store, parent := newTestStore(t), titled(1, "parent")
	marked, named := store.startedFrom(parent, 2), store.startedFrom(parent, 3)
	mark := fmt.Sprintf(`"customType":"easel-child","data":{"version":1,"id":%q,"parentId":%q}`, marked.id, parent.id)
	marked.add("custom", mark)
	marked.user("marked")
	named.add("session_info", `"name":"Explore#0123abcd"`)
	named.user("task")

	fork, renamed := store.startedFrom(marked, 4), store.startedFrom(parent, 5)
	fork.add("custom", mark)
	fork.user("a fork of the child")
	renamed.user("a fork")
	renamed.add("session_info", `"name":"Fix #0123abcd"`)
	for _, s := range []*script{parent, marked, named, fork, renamed} {
		store.save(s)
	}

	for range 2 { // the second time from the cache
		same(t, store.titles(Query{}), []string{"Fix #0123abcd", "a fork of the child", "parent"})
		same(t, store.titles(Query{ParentID: parent.id}), []string{"Explore#0123abcd", "marked"})
		store = store.restarted()
	}
}

func TestOnlyACopyOfAConversationIsAFork(t *testing.T) {
	store, original := newTestStore(t), titled(1, "original")
	copied := func(number int) *script {
		s := store.startedFrom(original, number)
		s.lines, s.leaf = append(s.lines, original.lines[1:]...), original.leaf
		return s
	}
	fork, subagent, handoff := copied(2), copied(3), store.startedFrom(original, 4)
	fork.user("another way")
	subagent.add("custom", fmt.Sprintf(`"customType":"easel-child","data":{"version":1,"id":%q,"parentId":%q}`, subagent.id, original.id))
	handoff.user("a fresh start")
	for s, want := range map[*script]string{original: "", fork: original.id, subagent: "", handoff: ""} {
		store.save(s)
		summary, err := store.Describe(store.pathOf(s))
		if err != nil || summary.ForkOf != want {
			t.Errorf("%s is a fork of %q, want %q (%v)", s.id, summary.ForkOf, want, err)
		}
	}
}
