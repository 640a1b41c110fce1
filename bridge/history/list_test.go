package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

func titled(number int, title string) *script {
	s := newScript(number)
	s.user(title)
	return s
}

func TestListIsNewestFirstByLastMessage(t *testing.T) {
	store := newTestStore(t)
	revived := titled(1, "revived")
	revived.clock += 9_000_000
	revived.calls("a")
	revived.result("a", strings.Repeat("long ", 9000))
	store.save(revived)
	store.save(titled(3, "newer"))
	store.save(titled(2, "older"))
	elsewhere := newScriptIn("/srv/other", "custom-id", epoch)
	elsewhere.user("elsewhere")
	store.save(elsewhere)

	same(t, store.titles(Query{Limit: 2}), []string{"revived", "newer"})
	same(t, store.titles(Query{Directory: "/srv/other/"}), []string{"elsewhere"})
	same(t, store.titles(Query{Since: epoch + 3_000_000}), []string{"revived", "newer"})
	same(t, store.titles(Query{}), []string{"revived", "newer", "older", "elsewhere"})
}

func TestLimitedListLeavesOldSessionsUnread(t *testing.T) {
	store := newTestStore(t)
	for number := 1; number <= 300; number++ {
		store.save(titled(number, fmt.Sprint(number)))
	}
	same(t, store.titles(Query{Limit: 1}), []string{"300"})
	oldest, _ := store.cache.get(store.pathOf(newScript(1)))
	same(t, oldest.Partial, true)
}

func TestTotalsCountEveryUsageOnEveryBranch(t *testing.T) {
	store, s := newTestStore(t), titled(1, "hi")
	s.reply("abandoned")
	s.leaf = ""
	s.calls("a")
	s.message("toolResult", `"toolCallId":"a","content":[],`+usage+`,"isError":false`)
	s.message("toolResult", `"toolCallId":"a","content":[],"details":{`+usage+`},"isError":false`)
	s.add("usage", usage)
	s.add("compaction", `"summary":"s",`+usage)
	s.add("custom", `"data":{`+usage+`}`)
	s.assistant("error", "")
	summary, err := store.Describe(store.save(s))
	check(t, err)
	same(t, summary.Summary, chat.SessionSummary{Title: "hi", Tokens: 6 * 20, Cost: 6 * 0.25})
	same(t, summary.Status, chat.Failed)
}

func TestTitleIsWhatTheUserTyped(t *testing.T) {
	const skill = "<skill name=\"pdf\" location=\"/s\">\nLong text\n</skill>"
	for prompt, want := range map[string]string{
		"  two\n\tlines ": "two lines",
		`@"main · 3 elements" @"表 · 1 个元素" split this`: "split this",
		`@"main · 1 element"`:                   `@"main · 1 element"`,
		`@"notes.txt" read this`:                `@"notes.txt" read this`,
		skill + "\n\n@\"a · 2 elements\" merge": "merge",
		skill:                                   "/skill:pdf",
		strings.Repeat("é", 10<<20):             strings.Repeat("é", maxTitle-1) + "…",
	} {
		store := newTestStore(t)
		store.save(titled(1, prompt))
		same(t, store.titles(Query{}), []string{want})
	}
}

func TestATitleKeepsTheCommentsOfNotesApart(t *testing.T) {
	const notes = `@"a · 1 element" spell it` + "\n" + `@"b · 1 element"` + "\n" + `@"c · 2 elements" why?` + "\n" + `@"d · 1 个元素" 加倍` + "\n\n"
	same(t, PromptTitle(notes), "spell it; why? 加倍")
	same(t, PromptTitle(notes+"and then\ntest"), "spell it; why? 加倍; and then test")
}

func TestLatestNameWinsAndAnEmptyOneClearsIt(t *testing.T) {
	store, s := newTestStore(t), titled(1, "prompt")
	s.add("session_info", `"name":"first"`)
	s.add("session_info", `"name":"second"`)
	store.save(s)
	same(t, store.titles(Query{}), []string{"second"})
	s.add("session_info", `"name":" "`)
	store.save(s)
	same(t, store.titles(Query{}), []string{"prompt"})
}

func TestEveryFolderOverrideIsRead(t *testing.T) {
	store, flat := newTestStore(t), t.TempDir()
	store.config.SessionDir = filepath.Join(flat, "flag")
	t.Setenv("HOME", flat)
	t.Setenv("USERPROFILE", flat)
	t.Setenv("PI_CODING_AGENT_SESSION_DIR", "~/env")
	store.write(filepath.Join(store.config.AgentDir, "settings.json"), `{"sessionDir":`+quote(filepath.Join(flat, "global"))+`}`)
	store.write(filepath.Join(store.config.Cwd, ".pi", "settings.json"), `{"sessionDir":"local"}`)
	store.AddDir(filepath.Join(flat, "added"))
	store.save(titled(9, "default"))
	store.write(filepath.Join(store.config.Cwd, "local", "a.jsonl"), titled(8, "local").text())
	for i, name := range []string{"ignored", "added", "global", "env", "flag"} {
		store.write(filepath.Join(flat, name, "a.jsonl"), titled(i, name).text())
	}
	same(t, store.titles(Query{}), []string{"default", "local", "flag", "env", "global", "added"})
}

func TestOtherFilesAndOlderCopiesAreNotListed(t *testing.T) {
	store, s := newTestStore(t), titled(1, "session")
	folder := filepath.Dir(store.pathOf(s))
	store.write(filepath.Join(folder, "copy.jsonl"), s.text())
	s.reply("later")
	path := store.save(s)
	store.write(filepath.Join(folder, "empty.jsonl"), "")
	store.write(filepath.Join(folder, "log.jsonl"), `{"level":"info"}`+"\n"+titled(2, "late header").text())
	store.write(filepath.Join(folder, "folder.jsonl", "x"), "")
	same(t, store.titles(Query{Limit: 9}), []string{"session"})
	same(t, store.titles(Query{}), []string{"session"})
	found, err := store.Find(s.id)
	check(t, err)
	same(t, found.Path, path)
}

func TestFindReadsOnlyTheNamedFileButKnowsCustomIDs(t *testing.T) {
	store, s, custom := newTestStore(t), titled(1, "named"), newScriptIn(project, "my-id", epoch)
	path, other := store.save(s), store.save(custom)
	found, err := store.Find(s.id)
	check(t, err)
	same(t, found.Title, "named")
	_, read := store.cache.get(other)
	same(t, read, false)

	found, err = store.Find(chat.SessionID(project, "my-id"))
	check(t, err)
	same(t, found.Path, other)

	check(t, os.Remove(path))
	_, err = store.Find(s.id)
	same(t, errors.Is(err, ErrNotFound), true)
}

func TestCacheSparesReadingButIsNeverTrustedOverTheFile(t *testing.T) {
	store, s := newTestStore(t), titled(1, "first")
	path, removed := store.save(s), store.save(titled(2, "removed"))
	same(t, store.titles(Query{}), []string{"removed", "first"})

	store = store.restarted()
	_, cached := store.cache.get(path)
	same(t, cached, true)
	s.add("session_info", `"name":"renamed"`)
	store.save(s)
	check(t, os.Remove(removed))
	same(t, store.titles(Query{}), []string{"renamed"})

	store = store.restarted()
	saved, err := os.ReadFile(store.cache.path)
	check(t, err)
	store.write(store.cache.path, strings.Replace(string(saved), "renamed", "garbled", 1))
	same(t, store.titles(Query{}), []string{"renamed"})
}
