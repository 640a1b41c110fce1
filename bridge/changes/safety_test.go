package changes

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// In each case something cannot be taken back, and what may hold the user's content stays.
func TestAnUndoLeavesWhatItCannotProveIsTheAgents(t *testing.T) {
	for _, c := range []struct {
		name, setup, within, since string
		turn, skipped              []string
		holder                     string
	}{
		{
			name: "an ignore rule above the session's folder goes", setup: `mkdir -p apps/web; echo .env >.gitignore; echo mine >apps/web/.env; repo`,
			within: "apps/web", turn: []string{`: >../../.gitignore`}, holder: "cat .env",
		},
		{
			name: "a file comes from outside", setup: `mkdir p; echo mine >notes; cd p; git init -q`, within: "p",
			turn: []string{`mv ../notes .`}, skipped: []string{"notes older"}, holder: "cat notes",
		},
		{
			name: "it is then written anew and renamed", setup: `mkdir p; echo mine >notes; cd p; git init -q`, within: "p",
			turn: []string{`mv ../notes .`, `sed -i s/x/y/ notes`, `mv notes moved`}, skipped: []string{"moved older"}, holder: "cat moved",
		},
		{
			name: "it takes another file's place", setup: `mkdir p; echo mine >notes; cd p; echo 1 >a; repo`, within: "p",
			turn: []string{`mv ../notes a`}, skipped: []string{"a older"}, holder: "cat a",
		},
		{
			name: "a file that is too large is compressed", setup: `git init -q; { echo mine; head -c 17000000 /dev/zero; } >big`,
			turn: []string{`gzip big`}, skipped: []string{"big too-large", "big.gz may-hold"}, holder: "gunzip -c big.gz | head -n 1",
		},
		{
			name: "an ignored folder is archived", setup: `echo data >.gitignore; mkdir -p data/in; echo mine >data/in/a; repo`,
			turn: []string{`tar cf all.tar data`, `rm data/in/a`}, skipped: []string{"all.tar may-hold"}, holder: "tar xOf all.tar",
		},
		{
			name: "an ignored file is backed up and written over", setup: `echo .env >.gitignore; echo mine >.env; repo`,
			turn: []string{`cp .env backup; echo template >.env`}, skipped: []string{"backup may-hold"}, holder: "cat backup",
		},
		{
			name: "so is a large one", setup: `echo .env >.gitignore; { echo mine; seq 9000; } >.env; repo`,
			turn: []string{`cp .env backup; echo template >.env`}, skipped: []string{"backup may-hold"}, holder: "head -n 1 backup",
		},
		{
			name: "an ignored file is appended to another", setup: `echo .env >.gitignore; echo mine >.env; echo 1 >a; repo`,
			turn: []string{`cat .env >>a; rm .env`}, skipped: []string{"a may-hold"}, holder: "tail -n 1 a",
		},
		{
			name: "a large ignored file is renamed and edited", setup: `echo .env >.gitignore; { echo mine; seq 9000; } >.env; repo`,
			turn: []string{`mv .env config; echo more >>config`}, skipped: []string{".env moved-only"}, holder: "head -n 1 .env",
		},
		{
			name: "the old place of a moved file is taken", setup: `echo .env >.gitignore; echo mine >.env; echo 1 >a; repo`,
			turn: []string{`mv .env a`}, since: `echo other >.env`, skipped: []string{".env changed", "a origin-stays"}, holder: "cat a",
		},
		{
			name: "a deleted file's folder has become a link", setup: `mkdir d elsewhere; echo mine >d/a; repo`,
			turn: []string{`gzip -c d/a >a.gz; rm d/a`}, since: `rmdir d; ln -s elsewhere d`, skipped: []string{"a.gz may-hold", "d/a in-the-way"}, holder: "gunzip -c a.gz",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.setup)
			p.dir = filepath.Join(p.dir, c.within)
			scope := p.turn(c.turn...)
			p.sh(c.since)
			p.wantSkipped(p.undo(UndoRequest{Scope: scope}), c.skipped...)
			p.wantOutput(c.holder, "mine\n")
		})
	}
}

func TestANewFileThatStaysGoesIfTheUserPicksIt(t *testing.T) {
	p := newProject(t, `git init -q; truncate -s 17M big`)
	scope := p.turn(`rm big`, `new: echo 1 >new`)
	p.wantFiles(scope, "deleted big +0 -0 too-large", "added new +1 -0 may-hold")
	p.wantSkipped(p.undo(UndoRequest{Scope: scope, Files: []string{"new"}}))
	p.wantOutput(`ls`, "")
}

func TestABuildDoesNotKeepTheFilesThatAToolWrote(t *testing.T) {
	p := newProject(t, `echo dist >.gitignore; mkdir dist; echo 1 >dist/old.js; repo`)
	scope := p.turn(`src/new.js: mkdir src; echo 2 >src/new.js`, `rm dist/old.js; echo 22 >dist/new.js`)
	p.wantSkipped(p.undo(UndoRequest{Scope: scope}))
	p.wantOutput(`ls`, "dist\n")
}

func TestALogOfTheSameSizeKeepsNoFile(t *testing.T) {
	p := newProject(t, `echo log >.gitignore; echo 1 >log; echo 2 >a; repo`)
	p.wantSkipped(p.undo(UndoRequest{Scope: p.turn(`echo 3 >log; echo 4 >a; echo 5 >new`)}))
	p.wantOutput(`ls; cat a`, "a\nlog\n2\n")
}

func TestFoldersThatCannotBeWrittenAreSkippedOrOpenedUp(t *testing.T) {
	leaveRoot(t)
	p := newProject(t, `mkdir locked later; echo 1 >locked/a; echo 1 >later/a; repo`)
	defer p.sh(`chmod 755 later`)
	scope := p.turn(`echo 2 >locked/a; echo 2 >locked/new; chmod 555 locked; echo 2 >later/a; echo 3 >later/new`)
	p.sh(`chmod 555 later`)
	p.wantSkipped(p.undo(UndoRequest{Scope: scope}), "later/new read-only")
	p.wantOutput(`cat locked/* later/a; ls -ld locked | cut -c1-10`, "1\n1\ndrwxr-xr-x\n")
}

// interrupt has the next undo meet a failure before one of its steps, and reports whether it got that far. A nil
// failure ends the undo at once, as a kill does.
func (p *project) interrupt(request UndoRequest, step int, failure error) (reached bool, err error) {
	p.store.journal.BeforeStep = func() error {
		if step--; step >= 0 || reached {
			return nil
		}
		if reached = true; failure == nil {
			runtime.Goexit()
		}
		return failure
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, err = p.session().Undos.Undo(p.Context(), request)
	}()
	<-ended
	p.store.journal.BeforeStep = nil
	return reached, err
}

const (
	interruptedSetup = `mkdir d src; for n in 1 2; do seq $n 9 >d/$n; echo src$n >src/$n; done; echo 1 >a; echo 2 >gone; repo`
	interruptedTurn  = `mv d e; echo more >>e/1; mv src lib; ln -s lib src; echo 2 >a; rm gone; mkdir gone; echo 3 >gone/new`
)

func TestAnUndoThatIsKilledAtAnyStepIsFinishedByTheNextHost(t *testing.T) {
	t.Parallel()
	p := newProject(t, interruptedSetup)
	before := p.tree(false)
	scope := p.turn(interruptedTurn)
	after := p.tree(false)
	for step := 0; ; step++ {
		if reached, _ := p.interrupt(UndoRequest{Scope: scope}, step, nil); !reached {
			break
		}
		p.sh(`for n in 1 2; do test -f d/$n || test -f e/$n; done`)
		p.restart()
		p.store.Recover(t.Context())
		p.wantTree(before)
		undos := p.session().Undos.List()
		p.wantSkipped(p.undo(UndoRequest{UndoID: undos[len(undos)-1].UndoID}))
		p.wantTree(after)
	}
}

func TestAfterAFullDiskAtAnyStepASecondUndoRestoresAll(t *testing.T) {
	t.Parallel()
	for step, reached := 0, true; reached; step++ {
		p := newProject(t, interruptedSetup)
		before := p.tree(false)
		scope := p.turn(interruptedTurn)
		after := p.tree(false)
		var err error
		if reached, err = p.interrupt(UndoRequest{Scope: scope}, step, syscall.ENOSPC); err != nil {
			if !errors.Is(err, syscall.ENOSPC) || !strings.HasPrefix(err.Error(), "no file was changed") {
				t.Fatal(err)
			}
			p.wantTree(after)
		}
		p.sh(`for n in 1 2; do test -f d/$n || test -f e/$n; done`)
		p.undo(UndoRequest{Scope: scope})
		t.Run(fmt.Sprint("step ", step), func(t *testing.T) {
			(&project{T: t, dir: p.dir}).wantTree(before)
		})
	}
}
