package history

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
)

func numbered(count int) *script {
	s := newScript(1)
	for i := 1; i <= count; i++ {
		if i%2 == 1 {
			s.user(strconv.Itoa(i))
		} else {
			s.reply(strconv.Itoa(i))
		}
	}
	return s
}

func TestTornLastLineShowsOnceItIsComplete(t *testing.T) {
	store, s := newTestStore(t), numbered(3)
	text := s.text()
	path := store.write(store.pathOf(s), text[:len(text)-2])
	same(t, gist(store.read(path)), []string{"1", "2"})
	store.extend(path, "}")
	same(t, gist(store.read(path)), []string{"1", "2", "3"})
	s.reply("4")
	store.extend(path, "\n"+s.lines[4]+"\n")
	same(t, gist(store.read(path)), []string{"1", "2", "3", "4"})
}

func TestDamageStaysLocal(t *testing.T) {
	for name, c := range map[string]struct {
		damage func(lines []string)
		want   string
	}{
		"cut line":        {func(l []string) { l[3] = l[3][:20] }, "1 2 [damage] 4 5"},
		"cut before end":  {func(l []string) { l[3] = l[3][:len(l[3])-1] }, "1 2 [damage] 4 5"},
		"zeroed lines":    {func(l []string) { l[2], l[3] = "\x00\x00", "\x00" }, "1 [damage] 4 5"},
		"deleted line":    {func(l []string) { l[3] = "" }, "1 2 [damage] 4 5"},
		"first entry":     {func(l []string) { l[1] = "null" }, "[damage] 2 3 4 5"},
		"two lines fused": {func(l []string) { l[2], l[3] = l[2][:90]+l[3], "" }, "1 [damage] 4 5"},
		"zeros in a text": {func(l []string) { l[3] = strings.Replace(l[3], `"3"`, "\"\x00\"", 1) }, "1 2 [damage] 4 5"},
		"stray line":      {func(l []string) { l[2] += "\nnot JSON" }, "1 2 3 4 5"},
		"parent cycle":    {func(l []string) { l[1] = strings.Replace(l[1], "null", `"00000005"`, 1) }, "1 2 3 4 5"},
		"odd field":       {func(l []string) { l[2] = strings.Replace(l[2], `"acme"`, "7", 1) }, "1 2 3 4 5"},
		"saved on Windows": {func(l []string) {
			l[0] = "\uFEFF" + l[0]
			for i := range l {
				l[i] += "\r"
			}
		}, "1 2 3 4 5"},
	} {
		t.Run(name, func(t *testing.T) {
			store, s := newTestStore(t), numbered(5)
			c.damage(s.lines)
			same(t, strings.Join(gist(store.read(store.save(s))), " "), c.want)
		})
	}
}

func TestDamagedResultCostsOnlyItsCall(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.calls("a", "b", "c")
	s.result("a", "A")
	s.result("b", "B")
	s.result("c", "C")
	s.lines[2] = s.lines[2][:150]
	s.lines[3] = strings.Replace(s.lines[3], `"B"`, `"B`, 1)
	same(t, gist(store.read(store.save(s))), []string{"read:error read:error read:completed", "[damage]"})
}

func FuzzSessionReader(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(randomSession(seed, 12).text(), uint16(300*seed))
	}
	header := newScript(1).text()
	f.Add(header+`{"type":"message","id":"a","parentId":"a","message":{"role":"assistant","content":[{"type":"toolCall"}],"usage":{"cost":{"total":1e999}}}}`, uint16(9))
	f.Add(`{"type":"session","id":"x"}`+"\n[\n"+`{"type":"compaction","summary":{}}`+"\n"+`{"type":"message","message":null}`, uint16(40))
	f.Fuzz(func(t *testing.T, text string, cut uint16) {
		store := newTestStore(t)
		at := min(int(cut), len(text))
		path := store.write(store.pathOf(newScript(1)), text[:at])
		_, _ = store.Transcript(path)
		store.extend(path, text[at:])
		transcript, err := store.Transcript(path)
		if err != nil {
			return
		}
		messages := shown(t, transcript, transcript.Last())
		inOrder(t, messages)
		for _, message := range messages {
			_, err = json.Marshal([]any{message, message.Lean()})
			check(t, err)
		}
		hits, err := store.Search(t.Context(), "e", Query{})
		check(t, err)
		_, err = json.Marshal([]any{transcript.Summary(), transcript.Tree(transcript.Last()), hits})
		check(t, err)
	})
}
