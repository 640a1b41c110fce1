package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// project is a scratch folder with one session, in which each input is the message of the same id.
type project struct {
	*testing.T
	where       surface.Session
	store       *Store
	checkpoints *changes.Store
	messages    int
	running     bool
	page        func(CheckRequest) string
}

func newProject(t *testing.T, files map[string]string) *project {
	agentDir := t.TempDir()
	p := &project{T: t, where: surface.Session{ID: "s", Directory: t.TempDir()}, store: Open(agentDir, documents.NewEncodings(agentDir))}
	p.checkpoints = changes.Open(changes.Config{AgentDir: agentDir, OnRecord: func(string, string) {}})
	t.Cleanup(p.checkpoints.Close)
	p.write(files)
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// write takes words for lines, and deletes a file that has none.
func (p *project) write(files map[string]string) {
	for name, words := range files {
		path := filepath.Join(p.where.Directory, name)
		if words == "" {
			p.must(os.Remove(path))
		} else {
			p.must(os.WriteFile(path, []byte(strings.ReplaceAll(strings.ReplaceAll(words, " ", "\n"), "_", " ")+"\n"), 0o600))
		}
	}
}

func (p *project) changes() changes.Session {
	return p.checkpoints.Session("s", p.where.Directory, changes.Branch{Has: func(string) bool { return true }})
}

func (p *project) session() Session {
	return p.store.Session(p.where, Conversation{
		MessageOf:  func(inputID string) string { return inputID },
		IsReverted: func(string) bool { return false },
		EndOfRun:   func(id string) (string, bool) { return id, !p.running },
		AskPage: func(_ context.Context, request CheckRequest) (json.RawMessage, error) {
			if p.page == nil {
				return nil, errors.New("no page is open")
			}
			return json.RawMessage(p.page(request)), nil
		},
		OnUpdate: func() {},
	}, p.changes())
}

func (p *project) note(id, source, name, row string) surface.Note {
	_, revision, _ := workspace.Read(p.where.Directory, name)
	resource := surface.Resource{Path: filepath.Join(p.where.Directory, name)}
	return surface.Note{ID: id, Comment: "about " + id, Source: source, Resource: resource, Revision: revision, Elements: []json.RawMessage{[]byte(row)}}
}

// onLines is a note on the file a in the text view, whose id is that of its lines.
func (p *project) onLines(lines string) surface.Note {
	return p.note(lines, "text", "a", fmt.Sprintf(`{"id":%q,"type":"lines"}`, lines))
}

func (p *project) send(notes ...surface.Note) string {
	p.messages++
	id := fmt.Sprintf("m%03d", p.messages)
	p.must(p.store.Add(p.where, id, notes))
	return id
}

// answer runs a message's turn.
func (p *project) answer(id string, files map[string]string) Receipts {
	turn := p.checkpoints.Begin(changes.Subject{SessionID: "s", MessageID: id, Directory: p.where.Directory})
	turn.BeforeTool(changes.Call{ID: "c", Asked: time.Now().Add(time.Minute), IsCommand: true})
	p.write(files)
	turn.AfterTool("c")
	turn.End(id)
	return p.receipts(id)
}

func (p *project) receipts(id string) Receipts {
	receipts, err := p.session().Receipts(p.Context(), id)
	p.must(err)
	return receipts
}

// summary has a receipt's outcome, its lines, and where its note is marked now.
func summary(r Receipt) string {
	words := []string{string(r.Outcome)}
	for _, excerpt := range r.Excerpts {
		words = append(words, excerpt.Lines...)
	}
	if r.Lines != nil {
		words = append(words, r.Lines.ElementIDs...)
	}
	return strings.Join(words, "|")
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func TestWhatBecomesOfNotedLines(t *testing.T) {
	for _, test := range []struct{ name, lines, after, want string }{
		{"rewritten", "L3", "a b C d e f", "changed|-c|+C|L3-L3"},
		{"shifted", "L3-L4", "new a b c d e F", "untouched| c| d|L4-L5"},
		{"with a line inserted above", "L3", "a b new c d e f", "untouched|+new| c|L4-L4"},
		{"with a line inserted within", "L2-L3", "a b new c d e f", "changed| b|+new| c|L2-L4"},
		{"partly deleted", "L2-L3", "a b d e f", "changed| b|-c|L2-L2"},
		{"deleted", "L3", "a b d e f", "gone|-c|L3-L3"},
		{"deleted beside a rewritten line", "L3", "a b d_too e f", "gone|-c|-d|+d too|L3-L3"},
		{"rewritten beside a deleted line", "L3", "a b c_too e f", "changed|-c|-d|+c too|L3-L3"},
		{"moved", "L2", "a c d e f b", "changed|-b|+b|L6-L6"},
		{"in a deleted file", "L3", "", "gone|-a|-b|-c|-d|-e|-f"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newProject(t, map[string]string{"a": "a b c d e f"})
			receipts := p.answer(p.send(p.onLines(test.lines)), map[string]string{"a": test.after})
			want(t, summary(receipts.Receipts[0]), test.want)
		})
	}
}

func TestAnIgnoredFileIsUntouchedOnlyIfItIsStillTheSame(t *testing.T) {
	for _, inRepository := range []bool{true, false} {
		p := newProject(t, map[string]string{".gitignore": "a b", "a": "one", "b": "one"})
		if inRepository {
			p.must(exec.CommandContext(t.Context(), "git", "init", "--quiet", p.where.Directory).Run())
		}
		id := p.send(p.onLines("L1"), p.note("b", "text", "b", `{"id":"L1","type":"lines"}`))
		receipts := p.answer(id, map[string]string{"a": "two"}).Receipts
		want(t, []Outcome{receipts[0].Outcome, receipts[1].Outcome}, []Outcome{"", Untouched})
	}
}

func TestANoteOnADiffIsAboutItsFile(t *testing.T) {
	const hunk = "@@ -1,5 +1,4 @@\n a\n-old\n+new\n c\n-removed\n e"
	for _, test := range []struct{ name, side, lines, before, after, want string }{
		{"a new line", "new", "2", "a new c e", "a newer c e", "changed|-new|+newer|L2-L2"},
		{"a line that was replaced", "old", "2", "top a new c e", "top a old c e", "changed|-new|+old|L3-L3"},
		{"a line that was removed", "old", "4", "a new c e", "a new c removed e", "changed|+removed|L4-L4"},
		{"one that stays removed", "old", "4", "a new c e", "A new c e", "untouched|L4-L4"},
		{"a hunk that has been undone", "new", "2", "a old c removed e", "a better c removed e", "changed|-old|+better|L2-L2"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newProject(t, map[string]string{"a": test.before})
			note := p.note("n", "changes", "a", fmt.Sprintf(`{"id":"x","type":"diff","side":%q,"lines":%q,"hunk":%q}`, test.side, test.lines, hunk))
			note.Resource = surface.Resource{Path: "changes://s/m", File: "a"}
			want(t, summary(p.answer(p.send(note), map[string]string{"a": test.after}).Receipts[0]), test.want)
		})
	}
}

func TestAQueuedNoteFollowsItsLinesThroughTheTurnBefore(t *testing.T) {
	p := newProject(t, map[string]string{"a": "a } b } c }"})
	id := p.send(p.onLines("L4"))
	p.write(map[string]string{"a": "z } a } b } c }"})
	want(t, summary(p.answer(id, map[string]string{"a": "z } a ]; b } c }"}).Receipts[0]), "untouched| }|L6-L6")

	p.answer(p.send(), map[string]string{"a": "a ]; b }; c }"})
	want(t, summary(p.receipts(id).Receipts[0]), "untouched| }|L4-L4")
}

func TestOnlyAChangeThatIsOneNotesStandsAlone(t *testing.T) {
	p := newProject(t, map[string]string{"a": "a b c d e f g h", "b": "b", "c": "c"})
	id := p.send(p.onLines("L1"), p.onLines("L2"), p.onLines("L4"), p.note("c", "text", "c", `{"id":"L1","type":"lines"}`))
	receipts := p.answer(id, map[string]string{"a": "A B c D e F g H", "b": "B"})
	var alone []bool
	for _, receipt := range receipts.Receipts {
		alone = append(alone, receipt.StandsAlone)
	}
	want(t, alone, []bool{false, false, true, false})
	want(t, receipts.Others, []OtherChanges{{File: "a", Differences: 2}, {File: "b", Additions: 1, Deletions: 1}})

	third := receipts.Receipts[2]
	parts := changes.Parts{File: third.Versions.File, Before: third.Versions.Before, After: third.Versions.After, IDs: third.Check.Parts}
	_, err := p.changes().Undos.Undo(t.Context(), changes.UndoRequest{Scope: receipts.Scope, Parts: &parts})
	p.must(err)
	receipts = p.receipts(id)
	want(t, []bool{receipts.Receipts[0].Undone, receipts.Receipts[2].Undone}, []bool{false, true})
	want(t, summary(receipts.Receipts[2]), "changed|-d|+D|L4-L4")
}

func TestANoteStaysOpenUntilItsLastRoundIsResolved(t *testing.T) {
	p := newProject(t, map[string]string{"a": "a b"})
	list := func() (listed []string) {
		for _, note := range p.session().List(t.Context()) {
			listed = append(listed, fmt.Sprintf("%s %s again=%t resolved=%t", note.ID, note.Outcome, note.SentAgain, note.Resolved))
		}
		return listed
	}
	p.running = true
	p.send(p.onLines("L1"), p.onLines("L2"))
	want(t, list(), []string{"L1  again=false resolved=false", "L2  again=false resolved=false"})

	p.running = false
	again := p.onLines("L1-L1")
	again.Follows.ID = "L1"
	p.answer(p.send(again), map[string]string{"a": "A b"})
	p.must(p.session().Resolve("L1-L1", true))
	want(t, list(), []string{"L1 untouched again=true resolved=true", "L2 untouched again=false resolved=false", "L1-L1 changed again=false resolved=true"})

	p.must(p.store.Copy("s", "fork"))
	p.where.ID = "fork"
	p.must(p.session().Resolve("L1-L1", false))
	want(t, list(), []string{"L1 untouched again=true resolved=false", "L2 untouched again=false resolved=false", "L1-L1 changed again=false resolved=false"})
}

func TestAPageIsAskedOnlyAboutFilesThatChanged(t *testing.T) {
	p := newProject(t, map[string]string{"a.csv": "x", "b.csv": "x", "c.csv": "x"})
	const cell = `{"id":"A1","type":"cell"}`
	id := p.send(p.note("a", "table", "a.csv", cell), p.note("b", "table", "b.csv", cell), p.note("c", "table", "c.csv", cell))
	outcomes := func(receipts Receipts) (outcomes []Outcome) {
		for _, receipt := range receipts.Receipts {
			outcomes = append(outcomes, receipt.Outcome)
		}
		return outcomes
	}
	want(t, outcomes(p.answer(id, map[string]string{"a.csv": "y", "c.csv": ""})), []Outcome{"", Untouched, Gone})

	var asked []string
	p.page = func(request CheckRequest) string {
		for _, note := range request.Notes {
			asked = append(asked, note.Versions.File)
		}
		return `{"a":{"outcome":"changed","parts":["A1"],"differences":1},"b":{"outcome":"gone"}}`
	}
	for range 2 {
		want(t, outcomes(p.receipts(id)), []Outcome{Changed, Untouched, Gone})
	}
	want(t, asked, []string{"a.csv"})
}

func TestFormat1Opens(t *testing.T) {
	p := newProject(t, map[string]string{"a": "a B c"})
	p.must(os.CopyFS(p.store.Dir("s"), os.DirFS("testdata/format1")))
	receipt := p.receipts("m001").Receipts[0]
	want(t, receipt.Comment+"|"+summary(receipt), "about L2|changed|-b|+B|L2-L2")
}

func TestLinesOfADiffAreSentWithTheNumbersThatTheFileHasNow(t *testing.T) {
	const hunk = "@@ -1,5 +1,8 @@\n+n1\n+n2\n a\n b\n c\n-d\n+D\n+E\n f"
	for _, c := range []struct{ name, file, want string }{
		{"as the turn left it", "n1 n2 a b c D E f", "6-7"},
		{"the hunk above is undone", "a b c D E f", "4-5"},
		{"the user has added a line", "mine n1 n2 a b c D E f", "7-8"},
		{"the lines themselves are undone", "a b c d f", "6-7"},
		{"the file is another", "x", "6-7"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, map[string]string{"a": c.file})
			row := func(lines string) string {
				return fmt.Sprintf(`{"id":"a:new:6-7","type":"diff","side":"new","lines":%q,"hunk":%q}`, lines, hunk)
			}
			got := p.store.WithCurrentLines(p.where.Directory, surface.Selection{
				Resource: surface.Resource{Path: "changes://s/m", File: "a", Display: "a:6-7"},
				Rows:     surface.Rows{Elements: []json.RawMessage{[]byte(row("6-7"))}},
			})
			if string(got.Elements[0]) != row(c.want) || got.Resource.Display != "a:"+c.want || (len(got.Facts) > 0) != (c.want != "6-7") {
				t.Errorf("got %s named %q with %q, want lines %s", got.Elements[0], got.Resource.Display, got.Facts, c.want)
			}
		})
	}
}
