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
