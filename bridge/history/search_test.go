package history

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func (d desk) search(text string, query Query) []Hit {
	d.t.Helper()
	hits, err := d.Search(d.t.Context(), text, query)
	check(d.t, err)
	return hits
}

func TestSearchLeadsToTheMessageThatShowsTheText(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.user(`say "hi"` + "\n\t" + `in C:\users <b> 画布 Sessão ПРИВЕТ`)
	s.assistant("toolUse", `{"type":"thinking","thinking":"pondering"},{"type":"toolCall","id":"a","name":"edit","arguments":{"edits":[{"oldText":"nested value"}]}}`)
	s.result("a", "tool output")
	s.message("user", `"content":[{"type":"text","text":"caf\u00e9 \ud83d\ude00"},{"type":"image","data":"QkFTRQ"}]`)
	s.message("user", `"content":"a\/b"`)
	s.message("user", "\"content\":\"line\u2028break\"")
	s.message("bashExecution", `"command":"make lint","output":"all clean"`)
	s.add("compaction", `"summary":"in brief"`)
	s.add("custom_message", `"content":"concealed","display":false`)
	s.message("system", `"content":"preamble"`)
	messages := d.read(d.save(s))

	for text, want := range map[string]int{
		`SAY "hi"` + "\n\tin": 0, `c:\Users`: 0, "<b>": 0, "画布": 0, "布": 0, "SESSÃO": 0, "привет": 0,
		"Pondering": 1, "nested value": 1, "tool output": 1, "CAFÉ": 2, "😀": 2, "a/b": 3, "line\u2028break": 4,
		"make lint": 5, "all clean": 5, "in brief": 7,
	} {
		hits := d.search(text, Query{})
		if len(hits) != 1 || hits[0].MessageID != messages[want].Info.ID {
			t.Errorf("%q: got %+v, want message %d", text, hits, want)
		}
	}
	for _, text := range []string{"parentId", "toolResult", "oldText", "u00e9", `\n`, "QkFTRQ", "concealed", "preamble", "acme", " "} {
		if hits := d.search(text, Query{}); len(hits) > 0 {
			t.Errorf("%q: got %+v, want nothing", text, hits)
		}
	}
}

func TestSearchPrefersTheActiveBranchButMissesNoOther(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	start := s.user("start")
	s.reply("needle, abandoned")
	s.leaf = start
	s.reply(strings.Repeat("é", 100) + " needle,\nkept")
	messages := d.read(d.save(s))
	hit := d.search("needle", Query{})[0]
	same(t, hit.MessageID, messages[1].Info.ID)
	same(t, hit.Snippet, "…"+strings.Repeat("é", 29)+" needle, kept")
	same(t, d.search("abandoned", Query{})[0].Snippet, "needle, abandoned")
}

func TestSearchFindsNamesAndGivesTheNewestFirst(t *testing.T) {
	d, named := newDesk(t), titled(2, "prompt")
	named.add("session_info", `"name":"Old topic"`)
	named.add("session_info", `"name":"Needle"`)
	d.save(named)
	d.save(titled(1, "needle 1"))
	d.save(titled(3, "needle 3"))
	d.save(titled(4, "hay"))
	var snippets []string
	for _, hit := range d.search("needle", Query{Limit: 2}) {
		snippets = append(snippets, hit.Snippet)
	}
	same(t, snippets, []string{"needle 3", "Needle"})
	same(t, d.search("old topic", Query{}), []Hit{})
}

func TestPatternAgreesWithLowercasingBothSides(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 1)), []rune("aAbB \x00\x01\"\\éÉрРσΣ画")
	text := func(length int) []rune {
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return runes
	}
	for range 20_000 {
		hay, needle := string(text(random.IntN(40))), string(text(1+random.IntN(3)))
		wanted := newPattern(needle)
		want := strings.Index(strings.ToLower(hay), strings.ToLower(needle))
		if got := wanted.index(hay); got != want || want >= 0 && !newSieve(needle).passes(quote(hay)) {
			t.Fatalf("%q in %q: got %d, want %d", needle, hay, got, want)
		}
	}
}
