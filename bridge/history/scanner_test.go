package history

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestScannerAcceptsWholeLinesAndNoBeginningOfOne(t *testing.T) {
	lines := randomSession(1, 60).lines
	lines = append(lines,
		`{ "id" : "a\\" , "message" : { "content" : [ "}\"", { } ] , "timestamp" : 5 } , "x" : null }`,
		`{"message":[],"id":"\u0041"}`, `{}`)
	for _, text := range lines {
		for end := range len(text) + 1 {
			_, intact := parseEntry(line{text: text[:end]})
			if valid := json.Valid([]byte(text[:end])); intact != valid || wholeObject(text[:end]) != valid {
				t.Fatalf("%s: valid is %t", text[:end], valid)
			}
		}
	}
}

func TestOutlineDoesNotDependOnLayout(t *testing.T) {
	e, intact := parseEntry(line{text: `{"message": {"content": "\"role\":\"x\"", "role": "toolResult", "timestamp": 5}, "parentId": "\u0041", "id": "b", "type": "message"}`})
	same(t, []any{intact, e.role, e.sent, e.parent, e.id}, []any{true, "toolResult", int64(5), "A", "b"})
}

func TestDeepNestingCostsOnlyItsOwnEntry(t *testing.T) {
	store, s := newTestStore(t), titled(1, "before")
	s.assistant("stop", strings.Repeat("[", 1_000_000)+strings.Repeat("]", 1_000_000))
	s.user("after")
	same(t, gist(store.read(store.save(s))), []string{"before", "[damage]", "after"})
	same(t, len(store.search("[", Query{})), 0)
}
