package history

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
)

func (store testStore) search(text string, query Query) []Hit {
	store.t.Helper()
	hits, err := store.Search(store.t.Context(), text, query)
	check(store.t, err)
	return hits
}

func TestSearchLeadsToTheMessageThatShowsTheText(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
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
	messages := store.read(store.save(s))

	for text, want := range map[string]int{
		`SAY "hi"` + "\n\tin": 0, `c:\Users`: 0, "<b>": 0, "画布": 0, "布": 0, "SESSÃO": 0, "привет": 0,
		"Pondering": 1, "nested value": 1, "tool output": 1, "CAFÉ": 2, "😀": 2, "a/b": 3, "line\u2028break": 4,
		"make lint": 5, "all clean": 5, "in brief": 7,
	} {
		hits := store.search(text, Query{})
		if len(hits) != 1 || hits[0].MessageID != messages[want].Info.ID {
			t.Errorf("%q: got %+v, want message %d", text, hits, want)
		}
	}
	for _, text := range []string{"parentId", "toolResult", "oldText", "u00e9", `\n`, "QkFTRQ", "concealed", "preamble", "acme", " "} {
		if hits := store.search(text, Query{}); len(hits) > 0 {
			t.Errorf("%q: got %+v, want nothing", text, hits)
		}
	}
}

func TestSearchFindsAReplyAsItIsShownAndAsItWasWritten(t *testing.T) {
	for source, shown := range map[string]string{
		"call `load_all()` **now**, _or_ ***never***":        "call load_all() now, or never",
		"un**believ**able `a`s":                              "unbelievable as",
		"see [the docs](http://x.y/(a) \"Title\") first":     "see the docs first",
		"see [these][ref] too\n\n[ref]: http://x.y":          "see these too",
		"at <http://x.y/z> or ![a chart](c.png) here":        "at http://x.y/z or a chart here",
		"was ~~ten~~ is ~5 to ~6 or ~7~":                     "was ten is ~5 to ~6 or ~7~",
		`not \*bold\* nor \&amp; in C:\dir`:                  `not *bold* nor &amp; in C:\dir`,
		"caf&eacute; &#113;uiz&nbsp;&lt;&#x41;&gt; `&amp;`":  "café quiz <A> &amp;",
		"# Title #\nbody\n\nOther\n---\n\n***\nend":          "Title body Other end",
		"steps\n\n9. one\n10. 2 more\n    - [x] sub\n\n> so": "steps one 2 more ☑ sub so",
		"| a | b |\n|:--|--:|\n| `c\\|d` | e<br>f |":         "a b c|d e f",
		"soft\nhard  \nslash\\\nend":                         "soft hard slash end",
		"run\n```python\nx = a*b*c\n  __init__\n```\nthen":   "run x = a*b*c __init__ then",
		"keep snake_case_name, 2 * 3 * 4 and `a*b*c`":        "keep snake_case_name, 2 * 3 * 4 and a*b*c",
		"这是**重要：**的“~~旧。~~新”":                                "这是重要：的“旧。新”",
		"a <b>tag</b> *stays*":                               "a <b>tag</b> stays",
	} {
		store, s := newTestStore(t), newScript(1)
		s.user("?")
		s.reply(source)
		store.save(s)
		if hits := store.search(strings.ToUpper(strings.ReplaceAll(shown, " ", " \t")), Query{}); len(hits) != 1 || hits[0].Snippet != shown {
			t.Errorf("%q as it is shown: got %+v", source, hits)
		}
		if hits := store.search(source, Query{}); len(hits) != 1 {
			t.Errorf("%q as it was written is not found", source)
		}
		rendered := []rune(shown)
		for start := range rendered {
			for end := start + 1; end <= len(rendered); end++ {
				filter := newShownFilter(string(rendered[start:end]))
				if len(filter.letters) > 0 && (!filter.passes(source) || !filter.passes(quote(source))) {
					t.Errorf("the filter for %q does not pass %q", string(rendered[start:end]), source)
				}
			}
		}
	}
}

func TestSearchDropsOnlyTheMarksThatThePageDrops(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.user("my **own**\nwords")
	s.assistant("toolUse", `{"type":"toolCall","id":"a","name":"bash","arguments":{"command":"ls *go* there"}}`)
	s.result("a", "an *output* line")
	s.reply("snake_case_name and `a*b*c`\n\n| left | right |\n|-|-|")
	store.save(s)
	for text, want := range map[string]int{
		"**own** words": 1, "my own": 0, "go there": 0, "output line": 0, "snakecase": 0, "snake case": 0, "abc": 0, "leftright": 0,
	} {
		if hits := store.search(text, Query{}); len(hits) != want {
			t.Errorf("%q: got %+v, want %d", text, hits, want)
		}
	}
}

func TestAReplyThatHasThePhrasesWordsInAnotherOrderIsNotRendered(t *testing.T) {
	filter := newShownFilter("this is not the file")
	same(t, filter.passes(quote("**The file** is `not` this.\n\n- If (so), this is the [half](a.md)")), false)
}

func TestSearchPrefersTheActiveBranchButMissesNoOther(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	start := s.user("start")
	s.reply("needle, abandoned")
	s.leaf = start
	s.reply(strings.Repeat("é", 100) + " needle,\nkept")
	messages := store.read(store.save(s))
	hit := store.search("needle", Query{})[0]
	same(t, hit.MessageID, messages[1].Info.ID)
	same(t, hit.Snippet, "…"+strings.Repeat("é", 29)+" needle, kept")
	same(t, store.search("abandoned", Query{})[0].Snippet, "needle, abandoned")
}

func TestAHitOnAnotherBranchNamesThatBranchsEnd(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	start := s.user("start")
	s.assistant("toolUse", `{"type":"toolCall","id":"a","name":"bash","arguments":{}}`)
	s.result("a", "in the output")
	s.reply("done")
	end := s.leaf
	s.add("session_info", `"name":"Named"`)
	s.leaf = start
	s.reply("kept")
	store.save(s)
	for text, want := range map[string]string{"in the output": end, "done": end, "start": "", "kept": "", "named": ""} {
		same(t, store.search(text, Query{})[0].BranchEnd, want)
	}
}

func TestSearchFindsNamesAndGivesTheNewestFirst(t *testing.T) {
	store, named := newTestStore(t), titled(2, "prompt")
	named.add("session_info", `"name":"Old topic"`)
	named.add("session_info", `"name":"Needle"`)
	store.save(named)
	store.save(titled(1, "needle 1"))
	store.save(titled(3, "needle 3"))
	store.save(titled(4, "hay"))
	var snippets []string
	for _, hit := range store.search("needle", Query{Limit: 2}) {
		snippets = append(snippets, hit.Snippet)
	}
	same(t, snippets, []string{"needle 3", "Needle"})
	same(t, store.search("old topic", Query{}), []Hit{})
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
		hay, needle := string(text(random.IntN(120))), string(text(1+random.IntN(3)))
		wanted := newPattern(needle)
		want := strings.Index(strings.ToLower(hay), strings.ToLower(needle))
		if got := wanted.index(hay); got != want || want >= 0 && newPrefilter(needle).linesIn(chunk{data: []byte(quote(hay))}) == nil {
			t.Fatalf("%q in %q: got %d, want %d", needle, hay, got, want)
		}
	}
}

func TestAPatternIsFoundInRepetitiveText(t *testing.T) {
	run := strings.Repeat("aÄ", 100)
	wanted := newPattern(run + "baÄ")
	hay := strings.Repeat("Aä", 10_000)
	same(t, wanted.index(hay), -1)
	same(t, wanted.index(hay+"B"+hay), len(hay)-len(run))
}

func TestAPatternIsFoundByItsRareByteInEitherCase(t *testing.T) {
	filler := strings.Repeat("often é ", minSampled)
	wanted := newPattern("é quoTe")
	for _, found := range []string{"É QUOTE", "é quote"} {
		same(t, wanted.index("q"+filler+"Quota "+found+filler), len(filler)+7)
		same(t, wanted.index(filler+found), len(filler))
		same(t, wanted.index(filler+found[:len(found)-1]), -1)
	}
}

func TestASearchStopsReadingWithItsRequest(t *testing.T) {
	text := strings.Repeat(quote(strings.Repeat("needle ", chunkBytes/7))+"\n", 10)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	for range newPrefilter("needle").lines(ctx, strings.NewReader(text), int64(len(text))) {
		seen++
		cancel()
	}
	same(t, seen, 1)
}
