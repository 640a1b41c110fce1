package changes

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pkg/xattr"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func TestHunksAreUndoneOneByOne(t *testing.T) {
	p := newProject(t, `seq 30 >a; repo`)
	before := p.tree(false)
	scope := p.turn(`{ echo top; seq 14; seq 16 30; printf end; } >a`)
	first := p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a", Index: 1}}})
	p.wantOutput(`grep -c . a; grep -x -e top -e 15 -e end a`, "32\ntop\n15\nend\n")
	p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a"}}})
	if got := p.review(scope).Files[0].UndoneHunks; !slices.Equal(got, []int{0, 1}) {
		t.Errorf("undone hunks are %v", got)
	}
	p.undo(UndoRequest{UndoID: first.UndoID})
	p.wantOutput(`grep -x -e top -e 15 -e end a`, "end\n")
	p.undo(UndoRequest{Scope: scope})
	p.wantTree(before)
	p.wantFiles(scope, "modified a +2 -1 undone")
}

func TestAnUndoSkipsWhatHasChangedSince(t *testing.T) {
	p := newProject(t, `for file in a b c d; do echo $file >$file; done; mkdir real; repo`)
	scope := p.turn(`echo 2 >a; echo 2 >b; rm c; mv d e; echo new >f; mkdir dir; echo 1 >dir/g`)
	p.sh(`echo mine >b; echo mine >d; chmod 700 f; mv dir/g real; rmdir dir; ln -s real dir`)
	undone := p.undo(UndoRequest{Scope: scope})
	p.wantSkipped(undone, "b changed", "e name-taken", "f changed")
	p.wantOutput(`cat a b c d e f real/g`, "a\nmine\nc\nmine\nd\nnew\n1\n")
}

func TestAnUndoKeepsEditsThatDoNotTouchIt(t *testing.T) {
	p := newProject(t, `seq 60 >a; seq 20 >old; printf '[\n1,\n2\n]\n' >list.json; repo`)
	scope := p.turn(`sed -i 's/^5$/five/; s/^50$/fifty/' a; mv old new; printf '[\n2\n]\n' >list.json`)
	p.sh(`sed -i 's/^20$/mine/' a; echo mine >>new; printf '[\n]\n' >list.json`)
	p.wantSkipped(p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a"}}}))
	p.wantOutput(`grep '[a-z]' a`, "mine\nfifty\n")
	if got := p.review(scope).Files[0].UndoneHunks; !slices.Equal(got, []int{0}) {
		t.Errorf("undone hunks are %v", got)
	}
	p.wantSkipped(p.undo(UndoRequest{Scope: scope}), "list.json changed")
	p.wantOutput(`grep '[a-z]' a; tail -n 1 old; ls`, "mine\nmine\na\nlist.json\nold\n")
}

func TestAHunkOfAnotherPatchIsNotUndone(t *testing.T) {
	p := newProject(t, `seq 60 >a; repo`)
	all := Scope{MessageID: p.turn(`sed -i 's/^50$/fifty/' a`).MessageID, Onward: true}
	shown := Hunk{File: "a", Revision: p.review(all).Files[0].After.Revision}
	p.turn(`sed -i 's/^5$/five/' a`)
	p.wantSkipped(p.undo(UndoRequest{Scope: all, Hunks: []Hunk{shown}}), "a other-hunks")
	p.wantOutput(`grep '[a-z]' a`, "five\nfifty\n")
}

func TestTextInARememberedEncodingHasHunks(t *testing.T) {
	p := newProject(t, `{ printf 'caf\351\n'; seq 30; } >a; repo`)
	scope := p.turn(`{ printf 'th\351\n'; seq 31; } >a`)
	if err := p.store.encodings.Choose(filepath.Join(p.dir, "a"), "latin1"); err != nil {
		t.Fatal(err)
	}
	if file := p.review(scope).Files[0]; file.Binary || !strings.Contains(file.Patch, "-café\n+thé\n") {
		t.Fatalf("%+v", file)
	}
	p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a"}}})
	p.wantOutput(`head -n 1 a; tail -n 1 a`, "caf\xe9\n31\n")
}

func TestAConversionToUTF8ChangesNoLineAndCanBeUndoneAfterAnEdit(t *testing.T) {
	p := newProject(t, `{ printf 'caf\351\n'; seq 30; } >a; repo`)
	if err := p.store.encodings.Choose(filepath.Join(p.dir, "a"), "latin1"); err != nil {
		t.Fatal(err)
	}
	scope := p.turn(`{ echo café; seq 30; } >a`)
	p.wantOutput(`echo Málaga >>a`, "")
	file := p.review(scope).Files[0]
	if file.Binary || file.Undone || file.Additions != 0 || file.Before.Encoding != "windows-1252" || file.After.Encoding != "utf-8" {
		t.Fatalf("%+v, from %+v to %+v", file, file.Before, file.After)
	}
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`head -n 1 a; tail -n 1 a`, "caf\xe9\nM\xe1laga\n")
}

func TestAHunkOfAConvertedFileIsUndoneInUTF8(t *testing.T) {
	for _, firstLine := range []string{"thé", "tea"} {
		p := newProject(t, `{ echo café; seq 30; } >a; repo`)
		if err := p.store.encodings.Choose(filepath.Join(p.dir, "a"), "latin1"); err != nil {
			t.Fatal(err)
		}
		scope := p.turn(`{ echo ` + firstLine + `; seq 31; } >a`)
		if file := p.review(scope).Files[0]; !strings.Contains(file.Patch, "-café\n+"+firstLine+"\n") {
			t.Fatalf("%+v", file)
		}
		p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a"}}})
		p.wantOutput(`head -n 1 a; tail -n 1 a`, "café\n31\n")
	}
}

func TestAnUndoKeepsExtendedAttributes(t *testing.T) {
	p := newProject(t, `echo 1 >a; repo`)
	if err := xattr.Set(filepath.Join(p.dir, "a"), "user.tag", []byte("red")); err != nil {
		t.Skip("this disk has no extended attributes")
	}
	p.undo(UndoRequest{Scope: p.turn(`echo 2 >a`)})
	if tag, err := xattr.Get(filepath.Join(p.dir, "a"), "user.tag"); string(tag) != "red" {
		t.Errorf("the attribute is %q: %v", tag, err)
	}
}

func TestAnUndoTakesOnlyTheFilesThatItNames(t *testing.T) {
	p := newProject(t, `echo 1 >a; echo old >b; repo`)
	scope := p.turn(`echo 2 >a; mv b c`)
	if got := p.undo(UndoRequest{Scope: scope, Files: []string{}}); len(got.Restored) > 0 || got.UndoID != "" {
		t.Errorf("an empty list restores %+v", got)
	}
	got := p.undo(UndoRequest{Scope: scope, Files: []string{"b", "../x"}})
	if !slices.Equal(got.Restored, []string{"b", "c"}) || len(got.Skipped) != 1 {
		t.Errorf("%+v", got)
	}
	p.wantOutput(`ls; cat a`, "a\nb\n2\n")

	for _, c := range []struct {
		request UndoRequest
		want    error
	}{
		{UndoRequest{}, refusal.ErrInvalid},
		{UndoRequest{Scope: scope, Hunks: []Hunk{{File: "a", Index: 1}}}, refusal.ErrInvalid},
		{UndoRequest{UndoID: "../" + scope.MessageID}, refusal.ErrNotFound},
	} {
		if _, err := p.session().Undos.Undo(t.Context(), c.request); !errors.Is(err, c.want) {
			t.Errorf("%+v gives %v", c.request, err)
		}
	}
}

func TestASessionsChangesLeaveOutTheUsersBetweenItsTurns(t *testing.T) {
	p := newProject(t, `seq 20 >a; echo 1 >b; repo`)
	first := p.turn(`echo one >>a; echo 2 >b; echo x >passing`)
	p.sh(`{ echo mine; cat a; } >tmp; mv tmp a; echo mine >b`)
	second := p.turn(`echo two >>a; echo 3 >b; rm passing`)

	p.wantFiles(Scope{}, "modified a +2 -0", "modified b +1 -1 changed")
	p.wantFiles(Scope{MessageID: second.MessageID, Onward: true}, "modified a +1 -0", "modified b +1 -1", "deleted passing +0 -1")
	p.undo(UndoRequest{Scope: second, Files: []string{"a"}})
	p.undo(UndoRequest{Scope: Scope{MessageID: first.MessageID, Onward: true}})
	p.wantOutput(`head -n 1 a; tail -n 1 a`, "mine\n20\n")

	onlyFirst := p.store.Session("s", p.dir, Branch{Has: func(id string) bool { return id == first.MessageID }})
	if diff := cmp.Diff([]Turn{{MessageID: "m001", LastMessageID: "last", Files: 3, Additions: 3, Deletions: 1, SinceLastLook: true}}, onlyFirst.Reviews.Turns(t.Context())); diff != "" {
		t.Errorf("another branch's turn is listed:\n%s", diff)
	}
}

func TestGitAppliesTheDiff(t *testing.T) {
	p := newProject(t, `seq 20 >a; seq 9 >old; printf 'x\r\n' >'b "c'; echo y >run; repo`)
	p.turn(`seq 2 21 >a; mv old new; printf 'y\r\nz' >'b "c'; chmod +x run; : >empty`)
	after := p.tree(false)
	diffs, err := p.session().Reviews.Diff(t.Context(), Scope{})
	var patch, statuses string
	for _, diff := range diffs {
		patch, statuses = patch+diff.Patch, statuses+diff.Status+" "
	}
	if err != nil || statuses != "modified modified added added deleted modified " {
		t.Fatal(statuses, err)
	}
	if err := os.WriteFile(filepath.Join(p.dir, "../patch"), []byte(patch), 0o600); err != nil {
		t.Fatal(err)
	}
	p.sh(`git reset -q --hard; git clean -qf; git apply ../patch`)
	p.wantTree(after)
}
