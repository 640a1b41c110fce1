package changes

import (
	"slices"
	"strings"
	"testing"
)

func (p *project) wantReversed(want ...bool) {
	p.Helper()
	var got []bool
	for _, undo := range p.session().Undos.List() {
		got = append(got, undo.Reversed)
	}
	if !slices.Equal(got, want) {
		p.Fatalf("reversed are %v, want %v", got, want)
	}
}

func TestEveryUndoCanBeRedoneAfterARestart(t *testing.T) {
	p := newProject(t, `seq 60 >a; repo`)
	before := p.tree(false)
	scope := p.turn(`sed -i 's/^5$/five/; s/^50$/fifty/' a; echo new >b`)
	after := p.tree(false)
	p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a"}}})
	p.undo(UndoRequest{Scope: scope})
	if again := p.undo(UndoRequest{Scope: scope}); again.UndoID != "" || len(again.Skipped) > 0 {
		t.Errorf("a second click gives %+v", again)
	}
	p.restart()
	p.wantReversed(false, false)

	undos := p.session().Undos.List()
	p.undo(UndoRequest{UndoID: undos[1].UndoID})
	p.wantOutput(`grep '[a-z]' a`, "fifty\n")
	redone := p.undo(UndoRequest{UndoID: undos[0].UndoID})
	p.undo(UndoRequest{UndoID: undos[0].UndoID})
	p.wantTree(after)
	p.wantReversed(true, true)

	p.undo(UndoRequest{UndoID: redone.UndoID})
	p.wantReversed(false, true)
	p.undo(UndoRequest{Scope: scope})
	p.wantTree(before)
}

func TestWhatIsShownAsUndoneIsRedoneOneByOne(t *testing.T) {
	p := newProject(t, `seq 60 >a; echo 1 >old; repo`)
	scope := p.turn(`sed -i 's/^5$/five/; s/^50$/fifty/' a; mkdir d; mv old d/new`)
	after := p.tree(false)
	p.undo(UndoRequest{Scope: scope})
	p.undo(UndoRequest{Scope: scope, Redo: true, Hunks: []Hunk{{File: "a", Index: 1}}})
	p.wantOutput(`grep '[a-z]' a`, "fifty\n")
	p.wantReversed(false)
	p.undo(UndoRequest{Scope: scope, Redo: true, Files: []string{"a", "d/new"}})
	p.wantTree(after)
	p.wantReversed(true)
}

// revert takes back the turns from one on, as part of a revert.
func (p *project) revert(to Scope) Followed {
	p.Helper()
	move := Move{Leaves: func(id string) bool { return id >= to.MessageID }, Enters: func(string) bool { return false }}
	if len(p.session().Reviews.PreviewMove(p.Context(), move).Files) == 0 {
		p.Fatal("no file is offered")
	}
	followed, err := p.session().Undos.FollowMove(p.Context(), move)
	if err == nil {
		err = p.session().Undos.TieToRevert("revert", []string{followed.UndoID})
	}
	if err != nil {
		p.Fatal(err)
	}
	return followed
}

func TestRevertsStepBackThroughTurnsThatCancelOut(t *testing.T) {
	p := newProject(t, `{ echo 0; seq 20; } >a; repo`)
	turns := []Scope{p.turn(`sed -i 1s/.*/1/ a`), p.turn(`sed -i 1s/.*/2/ a`), p.turn(`sed -i 1s/.*/0/ a`)}
	p.sh(`echo mine >>a`)
	for at, want := range slices.Backward([]string{"0", "1", "2"}) {
		if at == 0 {
			p.wantFiles(Scope{MessageID: turns[0].MessageID, Onward: true}, "modified a +1 -1")
		}
		p.wantSkipped(p.revert(turns[at]).Undone)
		p.wantOutput(`head -n 1 a; tail -n 1 a`, want+"\nmine\n")
	}
	p.restart()
	followed, err := p.session().Undos.Unrevert(t.Context(), "revert")
	if err != nil || len(followed.Skipped) > 0 {
		t.Fatal(followed, err)
	}
	p.wantOutput(`head -n 1 a; tail -n 1 a`, "0\nmine\n")
	p.wantReversed(true, true, true)
}

func TestFilesFollowAChangeOfBranch(t *testing.T) {
	p := newProject(t, `echo 0 >a; repo`)
	first := p.turn(`echo first >a; echo 1 >b; echo 1 >rejected`)
	p.undo(UndoRequest{Scope: first, Files: []string{"rejected"}})
	onFirst := p.tree(false)
	p.revert(first)
	second := p.turn(`echo second >a; echo 2 >c`)
	move := Move{Leaves: func(id string) bool { return id == second.MessageID }, Enters: func(id string) bool { return id == first.MessageID }}
	if _, err := p.session().Undos.FollowMove(t.Context(), move); err != nil {
		t.Fatal(err)
	}
	p.wantTree(onFirst)
}

func TestTheModelIsToldOnceOfWhatWasTakenBack(t *testing.T) {
	p := newProject(t, `seq 60 >a; echo 1 >b; repo`)
	scope := p.turn(`sed -i 's/^5$/five/; s/^50$/fifty/' a; echo 2 >b; echo 1 >'<new>'`)
	heard := map[string]bool{}
	want := func(input string, lines ...string) {
		t.Helper()
		var got []string
		for line := range strings.Lines(p.session().Notices.For(input, func(id string) bool { return heard[id] })) {
			if fate, isFile := strings.CutPrefix(strings.TrimSpace(line), "- "); isFile {
				got = append(got, fate)
			}
		}
		if !slices.Equal(got, lines) {
			t.Errorf("%s: got %q, want %q", input, got, lines)
		}
	}
	p.undo(UndoRequest{UndoID: p.undo(UndoRequest{Scope: scope}).UndoID})
	want("after an undo that was redone")

	undone := p.undo(UndoRequest{Scope: scope, Files: []string{"<new>"}, Hunks: []Hunk{{File: "a"}}})
	news := []string{`"\u003cnew\u003e": your change was undone; the file is gone`, `"a": some hunks of your change were undone`}
	want("withdrawn", news...)
	want("sent", news...)
	heard["sent"] = true
	want("next")

	p.undo(UndoRequest{UndoID: undone.UndoID})
	want("after a redo", `"\u003cnew\u003e": your change was undone, and has been redone`, `"a": your change was undone, and has been redone`)
}
