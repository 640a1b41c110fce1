package changes

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/internal/refusal"
)

func TestHunksAreUndoneOneByOne(t *testing.T) {
	p := newProject(t, `seq 30 >a; repo`)
	before := p.tree(false)
	scope := p.turn(`{ echo top; seq 14; seq 16 30; printf end; } >a`)
	first := p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{"a", 1}}})
	p.wantOutput(`grep -c . a; grep -x -e top -e 15 -e end a`, "32\ntop\n15\nend\n")
	p.undo(UndoRequest{Scope: scope, Hunks: []Hunk{{"a", 0}}})
	if got := p.review(scope).Files[0].UndoneHunks; !slices.Equal(got, []int{0, 1}) {
		t.Errorf("undone hunks are %v", got)
	}
	if again := p.undo(UndoRequest{UndoID: first.UndoID}); !slices.Equal(again.Skipped, []Skipped{{"a", reasonChanged}}) {
		t.Errorf("an undo that another has followed is reversed: %+v", again)
	}
	p.undo(UndoRequest{Scope: scope})
	p.wantTree(before)
	p.wantFiles(scope, "modified a +2 -1 "+reasonUndone)
}

func TestAnUndoSkipsWhatHasChangedSince(t *testing.T) {
	p := newProject(t, `for file in a b c d; do echo $file >$file; done; mkdir real; repo`)
	scope := p.turn(`echo 2 >a; echo 2 >b; rm c; mv d e; echo new >f; mkdir dir; echo 1 >dir/g`)
	p.sh(`echo mine >>b; echo mine >c; echo mine >d; chmod 700 f; mv dir/g real; rmdir dir; ln -s real dir`)
	got := p.undo(UndoRequest{Scope: scope})
	want := Undone{Restored: []string{"a"}, UndoID: got.UndoID, Skipped: []Skipped{
		{"b", reasonChanged}, {"c", reasonChanged}, {"dir/g", "Its folder has been replaced by a link."},
		{"e", "Another file has its old name now."}, {"f", reasonChanged},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	p.wantOutput(`cat a b c d e f real/g`, "a\n2\nmine\nmine\nmine\nd\nnew\n1\n")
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
		{UndoRequest{Scope: scope, Hunks: []Hunk{{"a", 1}}}, refusal.ErrInvalid},
		{UndoRequest{UndoID: "../" + scope.MessageID}, refusal.ErrNotFound},
	} {
		if _, err := p.session().Undo(t.Context(), c.request); !errors.Is(err, c.want) {
			t.Errorf("%+v gives %v", c.request, err)
		}
	}
}

func TestASessionsChangesLeaveOutTheUsersBetweenItsTurns(t *testing.T) {
	p := newProject(t, `seq 20 >a; echo 1 >b; repo`)
	first := p.turn(`echo one >>a; echo 2 >b; echo x >passing`)
	p.sh(`{ echo mine; cat a; } >tmp; mv tmp a; echo mine >b`)
	second := p.turn(`echo two >>a; echo 3 >b; rm passing`)

	p.wantFiles(Scope{}, "modified a +2 -0", "modified b +1 -1 "+reasonMixed)
	p.wantFiles(Scope{MessageID: second.MessageID, Onward: true}, "modified a +1 -0", "modified b +1 -1", "deleted passing +0 -1")
	p.undo(UndoRequest{Scope: second, Files: []string{"a"}})
	p.undo(UndoRequest{Scope: Scope{MessageID: first.MessageID, Onward: true}})
	p.wantOutput(`head -n 1 a; tail -n 1 a`, "mine\n20\n")

	onlyFirst := p.store.Session("s", p.dir, func(id string) bool { return id == first.MessageID })
	if diff := cmp.Diff([]Turn{{"m001", "last", 3, 3, 1, ""}}, onlyFirst.Turns(t.Context())); diff != "" {
		t.Errorf("another branch's turn is listed:\n%s", diff)
	}
}

func TestGitAppliesTheDiff(t *testing.T) {
	p := newProject(t, `seq 20 >a; seq 9 >old; printf 'x\r\n' >'b "c'; echo y >run; repo`)
	p.turn(`seq 2 21 >a; mv old new; printf 'y\r\nz' >'b "c'; chmod +x run; : >empty`)
	after := p.tree(false)
	diffs, err := p.session().Diff(t.Context(), Scope{})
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

func TestACheckpointOfFormat1IsUndone(t *testing.T) {
	p := newProject(t, `echo new >b`)
	const oldRevision, newRevision = "01d09d19c2139a46aebfb577780d123d", "7aa7a5359173d05b63cfd682e3c38487"
	record := `{"version":1,"messageID":"m","lastMessageID":"n","directory":"DIR","changes":[{"path":"b","from":"a","additions":1,"deletions":1,` +
		`"before":{"mode":384,"size":4,"revision":"` + oldRevision + `"},"after":{"mode":420,"size":4,"revision":"` + newRevision + `"}}]}`
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for revision, content := range map[string]string{oldRevision: "old\n", newRevision: "new\n"} {
		entry, _ := writer.Create(revision)
		_, _ = entry.Write([]byte(content))
	}
	stem := filepath.Join(p.store.dir, "s", "m")
	err := errors.Join(writer.Close(), os.MkdirAll(filepath.Dir(stem), 0o700), os.WriteFile(stem+".zip", archive.Bytes(), 0o600),
		os.WriteFile(stem+".json", []byte(strings.Replace(record, "DIR", p.dir, 1)), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	p.undo(UndoRequest{Scope: Scope{MessageID: "m"}})
	p.wantOutput(`ls; cat a; ls -l a | cut -c1-10`, "a\nold\n-rw-------\n")
}
