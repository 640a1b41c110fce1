package changes

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/documents"
)

func TestWhatAnotherProgramSavesWhileNoToolWritesIsNotTheAgents(t *testing.T) {
	p := newProject(t, `seq 20 >both; echo 1 >own; echo 1 >gone; echo 1 >read; repo`)
	r, scope := p.begin()
	p.sh(`echo mine >own; sed -i 1s/.*/early/ both`)
	p.command(r, `echo one >>both`)
	p.sh(`sed -i 5s/.*/between/ both; rm gone`)
	p.write(r, "both", `echo two >>both`)
	r.BeforeTool(Call{ID: "read", Asked: patient()})
	p.sh(`echo mine >read; echo mine >new; sed -i 10s/.*/late/ both`)
	r.AfterTool("read")
	p.end(r)

	p.wantFiles(scope, "modified both +2 -0")
	p.wantOthers(scope, Other{"both", Modified, ""}, Other{"gone", Deleted, ""}, Other{"new", Added, ""}, Other{"own", Modified, ""}, Other{"read", Modified, ""})
	p.wantSkipped(p.undo(UndoRequest{Scope: scope}))
	p.wantOutput(`grep '[a-z]' both; cat own read new; ls gone 2>/dev/null || :`, "early\nbetween\nlate\nmine\nmine\nmine\n")
}

func TestATurnThatOnlyReadHasNoChangesOfItsOwn(t *testing.T) {
	p := newProject(t, `echo 1 >a; repo`)
	r, scope := p.begin()
	r.BeforeTool(Call{ID: "read", Asked: patient()})
	p.sh(`echo mine >a`)
	p.end(r)
	p.wantFiles(scope)
	p.wantOthers(scope, Other{"a", Modified, ""})
	if turns := p.session().Reviews.Turns(t.Context()); len(turns) > 0 {
		t.Errorf("turns are %+v", turns)
	}
}

func TestASaveDuringACommandBelongsToItsAuthor(t *testing.T) {
	p := newProject(t, `seq 20 >apart; seq 3 >same; echo 1 >own; seq 20 >notebook; repo`)
	r, scope := p.begin()
	r.BeforeTool(Call{ID: "c", Asked: patient(), IsCommand: true})
	p.sh(`echo agent >>apart; echo agent >same`)
	p.save(documents.Write{Path: "apart"}, "mine\n"+p.sh(`cat apart`))
	p.save(documents.Write{Path: "same"}, "mine\n")
	p.save(documents.Write{Path: "own"}, "mine\n")
	p.save(documents.Write{Path: "d/new"}, "mine\n")
	p.save(documents.Write{Path: "notebook"}, "typed\n"+p.sh(`cat notebook`))
	p.save(documents.Write{Path: "notebook", Author: documents.Author{SessionID: "s", CallID: "run"}}, p.sh(`cat notebook; echo output`))
	p.end(r)

	p.wantFiles(scope, "modified apart +1 -0", "modified notebook +1 -0", "modified same +1 -3 changed")
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`grep -h '[a-z]' apart same own d/new notebook`, "mine\nmine\nmine\nmine\ntyped\n")
}

func TestAnUndoDuringACommandIsNotTheAgents(t *testing.T) {
	p := newProject(t, `echo 1 >a; repo`)
	first := p.turn(`echo 2 >a; mkdir d; echo 2 >d/b`)
	r, scope := p.begin()
	r.BeforeTool(Call{ID: "c", Asked: patient(), IsCommand: true})
	p.undo(UndoRequest{Scope: first})
	p.end(r)
	if turns := p.session().Reviews.Turns(t.Context()); len(turns) != 1 {
		t.Errorf("the second turn has %+v", p.review(scope))
	}
}

func TestAnotherSessionsWriteIsItsOwnAndItsCommandIsNamed(t *testing.T) {
	p := newProject(t, `mkdir sub; echo 1 >sub/a; repo`)
	r, scope := p.begin()
	other := p.beginAs("other", "m", filepath.Join(p.dir, "sub"))
	p.command(other, `echo 1 >sub/before`)
	r.BeforeTool(Call{ID: "long", Asked: patient(), IsCommand: true})
	p.write(other, "sub/a", `echo 2 >sub/a`)
	p.sh(`echo 1 >alone`)
	r.AfterTool("long")
	p.end(r)
	p.wantFiles(scope, "added alone +1 -0")
	p.wantOthers(scope, Other{"sub/a", Modified, "other"}, Other{"sub/before", Added, ""})
	if p.review(scope).Shared {
		t.Error("the turn is marked, although no commands overlapped")
	}

	r, scope = p.begin()
	p.write(r, "named", `echo 1 >named`)
	r.BeforeTool(Call{ID: "long", Asked: patient(), IsCommand: true})
	p.command(other, `echo 1 >sub/unsure`)
	p.end(r)
	p.end(other)
	review := p.review(scope)
	if !review.Shared || review.Titles["other"] != "OTHER" || review.Files[0].SharedWith != nil || !slices.Equal(review.Files[1].SharedWith, []string{"other"}) {
		t.Errorf("%+v", review)
	}
}

func TestWhatGitsOwnMoveOfHeadChangedIsLeftAlone(t *testing.T) {
	const branches = `seq 9 >a; echo 1 >b; repo; git checkout -qb feature; mkdir d; echo 2 >d/only; echo 10 >>a; commit; `
	for _, c := range []struct {
		name, setup, turn, after string
		want                     []string
		files                    int
	}{
		{name: "a checkout", turn: `git checkout -q main`, files: 2},
		{name: "without a log of HEAD", setup: `git config core.logAllRefUpdates false; rm -r .git/logs`, turn: `git checkout -q main`, files: 2},
		{name: "a hard reset", turn: `git reset -q --hard main`, files: 2},
		{name: "a merge", setup: `git checkout -q main`, turn: `git merge -q feature`, files: 2},
		{name: "edits around it", turn: `echo 2 >b; git checkout -q main; echo x >>a`, files: 2, want: []string{"modified a +1 -0", "modified b +1 -1"}},
		{name: "a commit before it", turn: `echo 2 >b; commit; git checkout -q main`, files: 3},
		{name: "a reset that leaves the files", turn: `git reset -q main; echo x >>a`, want: []string{"modified a +1 -0"}, after: " M a\n?? d/\n"},
		{name: "uncommitted work that it goes over", setup: `echo mine >a`, turn: `git checkout -qf main`, files: 1, want: []string{"modified a +9 -1"}, after: " M a\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, branches+c.setup)
			scope := p.turn(c.turn)
			p.wantFiles(scope, c.want...)
			files := 0
			for _, checkout := range p.session().Reviews.Turns(t.Context())[0].Checkouts {
				files += checkout.Files
			}
			if review := p.review(scope); files != c.files || len(review.Folders) > 0 {
				t.Errorf("git changed %d files, want %d: %+v", files, c.files, review)
			}
			p.undo(UndoRequest{Scope: scope})
			p.wantOutput(`git status --short`, c.after)
		})
	}
}

func TestAnEditIsUndoneByItselfWithItsPictures(t *testing.T) {
	p := newProject(t, `seq 20 >drawing; repo`)
	before := p.tree(false)
	r, scope := p.begin()
	r.BeforeTool(Call{ID: "apply", Asked: patient()})
	edit := documents.Author{SessionID: "s", CallID: "first", IsEdit: true}
	p.save(documents.Write{Path: "out/picture", Author: edit}, "picture\n")
	p.save(documents.Write{Path: "drawing", Author: edit}, p.sh(`seq 21`))
	p.end(r)
	after := p.tree(false)
	p.wantFiles(scope, "modified drawing +1 -0", "added out/picture +1 -0")

	p.restart()
	undone := p.undo(UndoRequest{EditID: "first"})
	p.wantTree(before)
	if diff := cmp.Diff([]Edit{{"first", []string{"out/picture", "drawing"}, undone.UndoID}}, p.session().Undos.Edits()); diff != "" {
		t.Error(diff)
	}
	p.undo(UndoRequest{UndoID: undone.UndoID})
	p.wantTree(after)
}

func TestAnEditThatReformatsItsFileIsUndoneExactlyOrElseInTheNewFormat(t *testing.T) {
	p := newProject(t, `echo 'a b c' >list`)
	edit := documents.Author{SessionID: "s", CallID: "e", IsEdit: true}
	p.save(documents.Write{Path: "list", Author: edit}, "a\nb\nc\n")
	p.save(documents.Write{Path: "list", Author: edit}, "agent\nb\nc\n")
	undone := p.undo(UndoRequest{EditID: "e"})
	p.wantOutput(`cat list`, "a b c\n")
	p.undo(UndoRequest{UndoID: undone.UndoID})
	p.save(documents.Write{Path: "list"}, "agent\nb\nmine\n")
	p.undo(UndoRequest{EditID: "e"})
	p.wantOutput(`cat list`, "a\nb\nmine\n")
}

func TestAViewsOwnUndoOfAnEditIsLogged(t *testing.T) {
	p := newProject(t, `echo 1,2 >table`)
	edit := documents.Author{SessionID: "s", CallID: "e", IsEdit: true}
	p.save(documents.Write{Path: "table", Author: edit}, "agent,2\n")
	p.save(documents.Write{Path: "table"}, "agent,mine\n")
	p.save(documents.Write{Path: "table", Undoes: edit}, "1,mine\n")
	if notice := p.session().Notices.For("input", func(string) bool { return true }); !strings.Contains(notice, `"table": one of your edits`) {
		t.Errorf("the model is told %q", notice)
	}
	p.undo(UndoRequest{UndoID: p.session().Undos.Edits()[0].UndoID})
	p.wantOutput(`cat table`, "agent,mine\n")
}
