package changes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Each turn is undone to the exact bytes and modes, and that undo is reversed, without a write in any .git.
func TestTurnsAreListedAndUndoneExactly(t *testing.T) {
	for _, c := range []struct {
		name, setup, within, turn string
		named, want               []string
	}{
		{
			name:  "every kind of change",
			setup: `seq 9 >a; seq 20 >old; echo x >gone; echo y >run; printf '\0a' >bin; ln -s a link; chmod 600 gone; repo`,
			turn:  `echo 10 >>a; mkdir -p d/e; mv old d/e/new; echo 21 >>d/e/new; rm gone; chmod 750 run; printf '\0b' >bin; ln -sf run link; : >empty`,
			want: []string{
				"modified a +1 -0", "modified bin +0 -0", "renamed old>d/e/new +1 -0", "added empty +0 -0", "deleted gone +0 -1",
				"modified link +1 -1", "modified run +0 -0",
			},
		},
		{
			name:  "the user's earlier edits",
			setup: `seq 3 >a; seq 3 >b; repo; echo mine >>a; echo mine >>b; echo mine >c; git add b; echo more >>b`,
			turn:  `echo agent >>a; git checkout -q b`,
			want:  []string{"modified a +1 -0", "modified b +0 -1"},
		},
		{
			name: "a file that is only touched, or keeps its size and time", setup: `echo 1 >a; echo 1 >b; touch -d 2020-01-01 a b; repo`,
			turn: `touch a; echo 2 >b; touch -d 2020-01-01 b`, want: []string{"modified b +1 -1"},
		},
		{name: "a commit", setup: `echo 1 >a; repo`, turn: `echo 2 >a; echo 3 >b; commit`, want: []string{"modified a +1 -1", "added b +1 -0"}},
		{name: "no commit", setup: `git init -q; echo 1 >a; echo 1 >b; git add a`, turn: `echo 2 >a; rm b`, want: []string{"modified a +1 -1", "deleted b +0 -1"}},
		{
			name: "a file that git is told to assume unchanged", setup: `echo 1 >a; repo; git update-index --assume-unchanged a; echo mine >a`,
			turn: `echo 2 >>a`, want: []string{"modified a +1 -0"},
		},
		{
			name:  "a submodule and a nested repository",
			setup: `mkdir lib; cd lib; echo 1 >a; repo; cd ..; git init -q; git submodule -q add ./lib sub; git commit -qm sub`,
			turn:  `echo 2 >sub/a; echo 3 >lib/a; echo 4 >sub/b`, want: []string{"modified lib/a +1 -1", "modified sub/a +1 -1", "added sub/b +1 -0"},
		},
		{
			name: "a linked worktree", setup: `mkdir main; cd main; echo 1 >a; repo; git worktree add -q ../linked`, within: "linked",
			turn: `echo 2 >a`, want: []string{"modified a +1 -1"},
		},
		{
			name: "a subfolder", setup: `mkdir sub; echo 1 >sub/a; echo 1 >b; touch -d 2020-01-01 sub/a; repo`, within: "sub",
			turn: `echo 2 >a; echo 2 >../b`, want: []string{"modified a +1 -1"},
		},
		{
			name:  "a merge in progress",
			setup: `echo 1 >a; repo; git checkout -qb other; echo 2 >a; commit; git checkout -q main; echo 3 >a; commit; git merge other || true`,
			turn:  `echo 2 >a; git add a`, want: []string{"modified a +0 -4"},
		},
		{
			name:  "line ends that git converts",
			setup: `printf 'a\r\nb\r\n' >crlf; printf 'a\nb\n' >lf; touch -d 2020-01-01 crlf lf; git init -q; git config core.autocrlf true; commit`,
			turn:  `rm crlf; echo c >>lf`, want: []string{"deleted crlf +0 -2", "modified lf +1 -0"},
		},
		{
			name: "a file and a folder that change places", setup: `echo 1 >a; mkdir b; echo 2 >b/c; repo`,
			turn: `rm -r a b; mkdir a; echo 3 >a/x; echo 4 >b`, want: []string{"deleted a +0 -1", "added a/x +1 -0", "added b +1 -0", "deleted b/c +0 -1"},
		},
		{
			name: "ignored files that a tool names", setup: `echo '*.env' >.gitignore; echo 1 >a.env; repo`,
			named: []string{"a.env", "b.env"}, turn: `echo 2 >a.env; echo 3 >b.env`, want: []string{"modified a.env +1 -1", "added b.env +1 -0"},
		},
		{
			name: "ignored files that git begins to list", setup: `echo secret >.gitignore; echo 'forced' >>.gitignore; echo 1 >secret; echo 1 >forced; repo; sleep 0.05`,
			turn: `echo forced >.gitignore; git add -f forced`, want: []string{"modified .gitignore +0 -1"},
		},
		{
			name: "no repository", setup: `echo 1 >a`, named: []string{"a", "d/b", "../outside"},
			turn: `echo 2 >a; mkdir d; echo 3 >d/b`, want: []string{"modified a +1 -1", "added d/b +1 -0"},
		},
		{name: "odd names", setup: `echo 1 >' a"é'; touch -d 2020-01-01 ./*; repo`, turn: `echo 2 >' a"é'; echo 3 >'-:*'`, want: []string{`modified  a"é +1 -1`, "added -:* +1 -0"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, c.setup)
			p.dir = filepath.Join(p.dir, c.within)
			before, repository := p.tree(false), p.tree(true)
			scope := p.turn(c.turn, c.named...)
			after := p.tree(false)
			if strings.Contains(c.turn, "git ") || strings.Contains(c.turn, "commit") {
				repository = p.tree(true)
			}
			p.wantFiles(scope, c.want...)

			undone := p.undo(UndoRequest{Scope: scope})
			if len(undone.Skipped) > 0 {
				t.Fatalf("skipped %v", undone.Skipped)
			}
			p.wantTree(before)
			p.undo(UndoRequest{UndoID: undone.UndoID})
			p.wantTree(after)
			if diff := cmp.Diff(repository, p.tree(true)); diff != "" {
				t.Errorf("the repository was written:\n%s", diff)
			}
		})
	}
}

func TestWhatCannotBeRestoredExactlyIsListedAndLeftAlone(t *testing.T) {
	p := newProject(t, `
		printf 'a\r\nb\n' >mixed; echo abc >coded; printf '$Id: 1 $\n' >id; head -c 3000000 /dev/zero >large; echo 1 >secret
		printf 'mixed text\ncoded filter=rot\nid ident\n' >.gitattributes; echo secret >.gitignore; touch -d 2020-01-01 ./*
		git init -q; git config filter.rot.clean 'tr a-y b-z'; commit`)
	scope := p.turn(`for file in mixed coded id large secret; do echo x >>$file; done; : >.gitignore`)
	p.wantFiles(scope, "modified .gitignore +0 -1", "modified coded +0 -0 "+reasonNoCopy, "modified id +0 -0 "+reasonNoCopy,
		"modified large +0 -0 "+reasonTooLarge, "modified mixed +0 -0 "+reasonNoCopy, "modified secret +0 -0 "+reasonIgnored)
	if undone := p.undo(UndoRequest{Scope: scope}); len(undone.Restored) != 1 || len(undone.Skipped) != 5 {
		t.Errorf("%+v", undone)
	}
	p.wantOutput(`cat secret coded`, "1\nx\nabc\nx\n")
}

func TestNoProgramThatTheRepositoryConfiguresIsRun(t *testing.T) {
	p := newProject(t, `
		echo 1 >a; echo 1 >b; echo '* filter=f diff=d' >.gitattributes; touch -d 2020-01-01 a; repo; touch b
		printf '#!/bin/sh\ntouch "%s/../ran"\n' "$PWD" >.git/hooks/post-index-change; chmod +x .git/hooks/*
		for key in filter.f.clean filter.f.smudge filter.f.process diff.d.textconv diff.external core.fsmonitor core.pager; do
			git config $key "$PWD/.git/hooks/post-index-change"
		done`)
	scope := p.turn(`echo 2 >a; echo 2 >b; echo 3 >c`, "a", "c")
	p.wantFiles(scope, "modified a +1 -1", "modified b +1 -1", "added c +1 -0")
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`cat a b; ls ..`, "1\n1\nproject\n")
}

func TestCommandsAreNotCoveredWithoutGit(t *testing.T) {
	for name, setup := range map[string]func(*project){
		"no repository": func(*project) {},
		"no git":        func(p *project) { p.sh(`repo`); p.Setenv("PATH", p.dir+"/../bin") },
		"a home folder's repository that ignores the project": func(p *project) { p.sh(`cd ..; git init -q; echo '*' >.gitignore`) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, `echo 1 >a; echo 1 >b; mkdir ../bin; ln -s /bin/sh ../bin/sh`)
			setup(p)
			scope := p.turn(`echo 2 >a; echo 2 >b`, "a")
			if p.wantFiles(scope, "modified a +1 -1"); p.review(scope).CoversCommands {
				t.Error("commands are said to be covered")
			}
		})
	}
}

func TestPisOwnFilesInTheProjectAreNoChanges(t *testing.T) {
	p := newProject(t, `git init -q; mkdir -p .pi/agent/sessions; echo 1 >.pi/agent/sessions/s.jsonl`)
	p.store = Open(Config{AgentDir: filepath.Join(p.dir, ".pi/agent"), OnChange: func(string, string) {}})
	p.wantFiles(p.turn(`echo 2 >>.pi/agent/sessions/s.jsonl; echo 1 >a`), "added a +1 -0")
}

func TestWhatTheUserSavesDuringATurnIsNotTheAgents(t *testing.T) {
	p := newProject(t, `seq 20 >apart; seq 3 >same; echo 1 >own; echo 1 >drawing; touch -d 2020-01-01 ./*; repo`)
	r, scope := p.begin()
	p.sh(`echo agent >>apart; echo agent >>same`)
	p.save("apart", `{ echo mine; cat apart; } >tmp; mv tmp apart`)
	p.save("same", `echo mine >>same`)
	p.save("own", `echo mine >own`)
	p.save("new", `echo mine >new`)
	done := p.store.SurfaceEdit("s", filepath.Join(p.dir, "drawing"))
	p.save("drawing", `echo agent >drawing`)
	done()
	p.end(r)

	p.wantFiles(scope, "modified apart +1 -0", "modified drawing +1 -1", "modified same +2 -0 "+reasonMixed)
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`head -n 1 apart; tail -n 1 apart; cat own new drawing`, "mine\n20\nmine\nmine\n1\n")
}

func TestTurnsThatShareAFolderSaySo(t *testing.T) {
	p := newProject(t, `mkdir sub; echo 1 >sub/a; repo`)
	r, scope := p.begin()
	other := p.store.Begin(Subject{SessionID: "other", MessageID: "m", Directory: filepath.Join(p.dir, "sub")})
	other.BeforeTool(time.Now(), "")
	p.sh(`echo 2 >sub/a`)
	p.end(other)
	p.end(r)
	if !p.review(scope).Shared {
		t.Error("the turn is not marked")
	}

	idle := p.store.Begin(Subject{SessionID: "other", MessageID: "n", Directory: p.dir})
	defer p.end(idle)
	if p.review(p.turn(`echo 3 >sub/a`)).Shared {
		t.Error("a session that used no tool counts")
	}
}

func TestAFailedCheckpointSaysWhy(t *testing.T) {
	for want, run := range map[string]func(*project){
		"git ls-files": func(p *project) { p.sh(`echo broken >.git/index`); p.turn(`echo 2 >a`) },
		"took more than": func(p *project) {
			r := p.store.Begin(Subject{SessionID: "s", MessageID: "m001", Directory: p.dir})
			r.BeforeTool(time.Now().Add(-toolDeadline), "")
			p.end(r)
		},
		"not a directory": func(p *project) {
			p.sh(`mkdir -p ` + filepath.Dir(p.store.dir) + `; touch ` + p.store.dir)
			p.turn(`echo 2 >a`)
		},
		interrupted: func(p *project) {
			r, _ := p.begin()
			first := p.store
			p.Cleanup(func() { r.End(""); first.Close() })
			p.store = Open(first.config)
		},
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t, `echo 1 >a; repo`)
			run(p)
			if turns := p.session().Turns(t.Context()); len(turns) != 1 || !strings.Contains(turns[0].Failure, want) {
				t.Errorf("turns are %+v", turns)
			}
			if _, err := p.session().Undo(t.Context(), UndoRequest{Scope: Scope{MessageID: "m001"}}); err == nil || !strings.Contains(err.Error(), "cannot be undone") {
				t.Errorf("undo gives %v", err)
			}
		})
	}
}

func TestATurnWithoutChangesStoresNothing(t *testing.T) {
	p := newProject(t, `echo 1 >a; repo; echo 2 >b`)
	p.turn(`touch a b`)
	chat := p.store.Begin(Subject{SessionID: "s", MessageID: "chat", Directory: p.dir})
	p.sh(`echo mine >a`)
	p.end(chat)
	if files := p.store.storedFiles(); len(files) > 0 {
		t.Errorf("stored %v", files[0].path)
	}
}

func TestCheckpointsAreSmallPrivateAndOutlastGit(t *testing.T) {
	p := newProject(t, `seq 100 >a; touch -d 2020-01-01 a; repo; head -c 1000000 /dev/urandom >untracked`)
	scope := p.turn(`echo 101 >>a`)
	if size := p.storedBytes(); size > 2000 {
		t.Errorf("one line takes %d bytes", size)
	}
	for _, dir := range []string{p.store.dir, filepath.Join(p.store.dir, "s")} {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is not private: %v", dir, err)
		}
	}
	p.sh(`rm -rf .git`)
	p.store = Open(p.store.config)
	if !p.review(scope).HeadMoved {
		t.Error("HEAD has not moved")
	}
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`tail -n 1 a`, "100\n")
	if p.store.Delete("s"); p.storedBytes() > 0 {
		t.Error("the checkpoints outlast their session")
	}
}

func TestPastTheLimitsFilesAreListedButNotRestored(t *testing.T) {
	p := newProject(t, `git init -q`)
	p.store.limits = limits{files: 2, bytes: 50_000}
	p.wantFiles(p.turn(`echo 1 >a; echo 2 >b; echo 3 >c; git add -A`), "added a +1 -0", "added b +1 -0", "added c +0 -0 "+reasonTooMany)

	var scopes []Scope
	for _, name := range []string{"x", "y", "z"} {
		scopes = append(scopes, p.turn(`head -c 20000 /dev/urandom >`+name+`; git add -A`))
	}
	p.wantFiles(scopes[0], "added x +0 -0 "+reasonDropped)
	p.wantFiles(scopes[2], "added z +0 -0")
	if size := p.storedBytes(); size > 50_000 {
		t.Errorf("the store has %d bytes", size)
	}
}

func TestSweepRemovesTheCheckpointsOfDeletedSessions(t *testing.T) {
	p := newProject(t, `git init -q; touch ../kept.jsonl`)
	for _, id := range []string{"kept", "deleted"} {
		r := p.store.Begin(Subject{SessionID: id, MessageID: "m", Directory: p.dir, SessionFile: filepath.Join(p.dir, "..", id+".jsonl")})
		r.BeforeTool(time.Now(), "")
		p.sh(`touch ` + id)
		p.end(r)
	}
	p.store.Sweep()
	p.wantOutput(`ls `+p.store.dir, "kept\n")
}
