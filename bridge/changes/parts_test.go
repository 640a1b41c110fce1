package changes

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// parts names some of the first file's. With content, they come with a rewrite of the file as it is.
func (p *project) parts(scope Scope, content string, ids ...string) *Parts {
	file := p.review(scope).Files[0]
	parts := &Parts{File: file.File, Before: file.Before.Revision, After: file.After.Revision, IDs: ids}
	if content != "" {
		parts.Rewrite = &Rewrite{Base: workspace.Revision([]byte(p.sh("cat " + file.File))), Content: []byte(content)}
	}
	return parts
}

func (p *project) wantUndoneParts(scope Scope, want ...string) {
	p.Helper()
	if diff := cmp.Diff(want, p.review(scope).Files[0].UndoneParts); diff != "" {
		p.Fatalf("undone parts (-want +got):\n%s", diff)
	}
}

func TestOneEditOfAHunkIsUndoneAlone(t *testing.T) {
	p := newProject(t, "seq 5 >a")
	turn := p.turn("sed -i 's/2/two/; s/4/four/' a")
	p.sh("echo mine >>a")
	p.undo(UndoRequest{Scope: turn, Parts: p.parts(turn, "", LinesPart(1))})
	p.wantOutput("cat a", "1\ntwo\n3\n4\n5\nmine\n")
	p.wantUndoneParts(turn, LinesPart(1))
	p.wantSkipped(p.undo(UndoRequest{Scope: turn, Parts: p.parts(turn, "", LinesPart(1))}), "a undone")

	p.undo(UndoRequest{Scope: turn, Parts: p.parts(turn, "", LinesPart(1)), Redo: true})
	p.wantOutput("cat a", "1\ntwo\n3\nfour\n5\nmine\n")
	p.wantUndoneParts(turn)
}

func TestATurnCanBeUndoneAfterOneCellOfALine(t *testing.T) {
	p := newProject(t, "echo a,b >t.csv")
	turn := p.turn("echo A,B >t.csv")
	stale := p.parts(turn, "A,b\n", "B1")
	cell := p.undo(UndoRequest{Scope: turn, Parts: p.parts(turn, "a,B\n", "A1")})
	p.wantSkipped(p.undo(UndoRequest{Scope: turn, Parts: stale}), "t.csv changed")
	p.wantUndoneParts(turn, "A1")

	whole := p.undo(UndoRequest{Scope: turn})
	p.wantOutput("cat t.csv", "a,b\n")
	p.undo(UndoRequest{UndoID: whole.UndoID})
	p.wantUndoneParts(turn, "A1")
	p.undo(UndoRequest{UndoID: cell.UndoID})
	p.wantOutput("cat t.csv", "A,B\n")
	p.wantUndoneParts(turn)

	p.undo(UndoRequest{Scope: turn, Parts: p.parts(turn, "a,b\n", "A1", "B1")})
	p.undo(UndoRequest{Scope: turn, Files: []string{"t.csv"}, Redo: true})
	p.wantOutput("cat t.csv", "A,B\n")
	p.wantUndoneParts(turn)
}

func TestWhatWasNewAtALookStaysSoUntilTheNextTurn(t *testing.T) {
	p := newProject(t, "")
	want := func(want ...bool) {
		t.Helper()
		var got []bool
		for _, turn := range p.session().Reviews.Turns(t.Context()) {
			got = append(got, turn.SinceLastLook)
		}
		if !cmp.Equal(want, got) {
			t.Fatalf("since the last look: %v, want %v", got, want)
		}
	}
	look := func(scope Scope) {
		if err := p.session().Looks.Record(scope.MessageID); err != nil {
			t.Fatal(err)
		}
	}
	look(p.turn("touch a"))
	want(true)
	p.turn("touch b")
	third := p.turn("touch c")
	want(false, true, true)
	look(third)
	look(third)
	p.restart()
	want(false, true, true)
	p.turn("touch d")
	want(false, false, false, true)
}

func TestALineLeadsToTheTurnThatLastWroteIt(t *testing.T) {
	p := newProject(t, "seq 6 >a")
	first := p.turn("sed -i 's/2/two/; s/3/three/; s/5/five/' a")
	other := p.beginAs("other", "o1", p.dir)
	p.command(other, "sed -i 's/three/THREE/; 1i top' a; mv a b")
	p.end(other)
	undone := p.turn("sed -i s/two/TWO/ b")
	p.undo(UndoRequest{Scope: undone})
	p.sh("sed -i 's/five/mine/; 1i also mine' b")

	ours, theirs := Origin{"s", first.MessageID}, Origin{"other", "o1"}
	for line, want := range []Origin{{}, {}, theirs, {}, ours, theirs, {}, {}, {}, {}} {
		got, err := p.session().Origins.Find(t.Context(), "b", line)
		if got != want || (want == Origin{}) != (refusal.CodeOf(err) == "no-origin") {
			t.Errorf("line %d is from %v (%v), want %v", line, got, err, want)
		}
	}
}

func TestALeanReviewLeavesOutOnlyThePatchesOfLargeFiles(t *testing.T) {
	p := newProject(t, "seq 200000 >large; echo 1 >small")
	review, err := p.session().Reviews.LeanReview(t.Context(), p.turn("echo n >>large; echo n >>small"))
	if err != nil {
		t.Fatal(err)
	}
	large, small := review.Files[0], review.Files[1]
	if !large.Deferred || large.Patch != "" || large.Additions != 1 || small.Deferred || small.Patch == "" {
		t.Errorf("%+v", review.Files)
	}
}
