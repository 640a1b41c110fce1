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
	d := newDesk(t)
	revived := titled(1, "revived")
	revived.clock += 9_000_000
	revived.calls("a")
	revived.result("a", strings.Repeat("long ", 9000))
	d.save(revived)
	d.save(titled(3, "newer"))
	d.save(titled(2, "older"))
	elsewhere := newScriptIn("/srv/other", "custom-id", epoch)
	elsewhere.user("elsewhere")
	d.save(elsewhere)

	same(t, d.titles(Query{Limit: 2}), []string{"revived", "newer"})
	same(t, d.titles(Query{Directory: "/srv/other/"}), []string{"elsewhere"})
	same(t, d.titles(Query{Since: epoch + 3_000_000}), []string{"revived", "newer"})
	same(t, d.titles(Query{}), []string{"revived", "newer", "older", "elsewhere"})
}

func TestLimitedListLeavesOldSessionsUnread(t *testing.T) {
	d := newDesk(t)
	for number := 1; number <= 300; number++ {
		d.save(titled(number, fmt.Sprint(number)))
	}
	same(t, d.titles(Query{Limit: 1}), []string{"300"})
	oldest, _ := d.cache.get(d.pathOf(newScript(1)))
	same(t, oldest.Partial, true)
}

func TestTotalsCountEveryUsageOnEveryBranch(t *testing.T) {
	d, s := newDesk(t), titled(1, "hi")
	s.reply("abandoned")
	s.leaf = ""
	s.calls("a")
	s.message("toolResult", `"toolCallId":"a","content":[],`+usage+`,"isError":false`)
	s.message("toolResult", `"toolCallId":"a","content":[],"details":{`+usage+`},"isError":false`)
	s.add("usage", usage)
	s.add("compaction", `"summary":"s",`+usage)
	s.add("custom", `"data":{`+usage+`}`)
	s.assistant("error", "")
	summary, err := d.Describe(d.save(s))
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
		d := newDesk(t)
		d.save(titled(1, prompt))
		same(t, d.titles(Query{}), []string{want})
	}
}

func TestLatestNameWinsAndAnEmptyOneClearsIt(t *testing.T) {
	d, s := newDesk(t), titled(1, "prompt")
	s.add("session_info", `"name":"first"`)
	s.add("session_info", `"name":"second"`)
	d.save(s)
	same(t, d.titles(Query{}), []string{"second"})
	s.add("session_info", `"name":" "`)
	d.save(s)
	same(t, d.titles(Query{}), []string{"prompt"})
}

func TestEveryFolderOverrideIsRead(t *testing.T) {
	d, flat := newDesk(t), t.TempDir()
	d.config.SessionDir = filepath.Join(flat, "flag")
	t.Setenv("HOME", flat)
	t.Setenv("USERPROFILE", flat)
	t.Setenv("PI_CODING_AGENT_SESSION_DIR", "~/env")
	d.write(filepath.Join(d.config.AgentDir, "settings.json"), `{"sessionDir":`+quote(filepath.Join(flat, "global"))+`}`)
	d.write(filepath.Join(d.config.Cwd, ".pi", "settings.json"), `{"sessionDir":"local"}`)
	d.AddDir(filepath.Join(flat, "added"))
	d.save(titled(9, "default"))
	d.write(filepath.Join(d.config.Cwd, "local", "a.jsonl"), titled(8, "local").text())
	for i, name := range []string{"ignored", "added", "global", "env", "flag"} {
		d.write(filepath.Join(flat, name, "a.jsonl"), titled(i, name).text())
	}
	same(t, d.titles(Query{}), []string{"default", "local", "flag", "env", "global", "added"})
}

func TestOtherFilesAndOlderCopiesAreNotListed(t *testing.T) {
	d, s := newDesk(t), titled(1, "session")
	folder := filepath.Dir(d.pathOf(s))
	d.write(filepath.Join(folder, "copy.jsonl"), s.text())
	s.reply("later")
	path := d.save(s)
	d.write(filepath.Join(folder, "empty.jsonl"), "")
	d.write(filepath.Join(folder, "log.jsonl"), `{"level":"info"}`+"\n"+titled(2, "late header").text())
	d.write(filepath.Join(folder, "folder.jsonl", "x"), "")
	same(t, d.titles(Query{Limit: 9}), []string{"session"})
	same(t, d.titles(Query{}), []string{"session"})
	found, err := d.Find(s.id)
	check(t, err)
	same(t, found.Path, path)
}

func TestFindReadsOnlyTheNamedFileButKnowsCustomIDs(t *testing.T) {
	d, s, custom := newDesk(t), titled(1, "named"), newScriptIn(project, "my-id", epoch)
	path, other := d.save(s), d.save(custom)
	found, err := d.Find(s.id)
	check(t, err)
	same(t, found.Title, "named")
	_, read := d.cache.get(other)
	same(t, read, false)

	found, err = d.Find(chat.SessionID(project, "my-id"))
	check(t, err)
	same(t, found.Path, other)

	check(t, os.Remove(path))
	_, err = d.Find(s.id)
	same(t, errors.Is(err, ErrNotFound), true)
}

func TestCacheSparesReadingButIsNeverTrustedOverTheFile(t *testing.T) {
	d, s := newDesk(t), titled(1, "first")
	path, removed := d.save(s), d.save(titled(2, "removed"))
	same(t, d.titles(Query{}), []string{"removed", "first"})

	d = d.restarted()
	_, cached := d.cache.get(path)
	same(t, cached, true)
	s.add("session_info", `"name":"renamed"`)
	d.save(s)
	check(t, os.Remove(removed))
	same(t, d.titles(Query{}), []string{"renamed"})

	d = d.restarted()
	saved, err := os.ReadFile(d.cache.path)
	check(t, err)
	d.write(d.cache.path, strings.Replace(string(saved), "renamed", "garbled", 1))
	same(t, d.titles(Query{}), []string{"renamed"})
}
