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
		then, want                []string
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
			turn: `a.env: echo 2 >a.env`, then: []string{`b.env: echo 3 >b.env`}, want: []string{"modified a.env +1 -1", "added b.env +1 -0"},
		},
		{
			name: "ignored files that git begins to list", setup: `echo secret >.gitignore; echo 'forced' >>.gitignore; echo 1 >secret; echo 1 >forced; repo`,
			turn: `echo forced >.gitignore; git add -f forced`, want: []string{"modified .gitignore +0 -1"},
		},
		{
			name: "no repository", setup: `echo 1 >a`, turn: `echo 2 >a`, then: []string{`d/b: mkdir d; echo 3 >d/b`, `../outside: :`},
			want: []string{"modified a +1 -1", "added d/b +1 -0"},
		},
		{
			name: "a folder of several repositories", setup: `for r in x y; do mkdir $r; (cd $r; echo out >.gitignore; echo 1 >a; repo); done; echo 1 >notes`,
			turn: `echo 2 >x/a; rm y/a; echo 2 >notes`, want: []string{"modified notes +1 -1", "modified x/a +1 -1", "deleted y/a +0 -1"},
		},
		{
			name: "a home folder's repository that ignores the project", setup: `git init -q; echo '*' >.gitignore; mkdir p; echo 1 >p/a`, within: "p",
			turn: `echo 2 >a`, want: []string{"modified a +1 -1"},
		},
		{
			name: "an ignored file that is renamed", setup: `echo .env >.gitignore; echo secret >.env; repo`,
			turn: `mv .env config.env`, want: []string{"renamed .env>config.env +0 -0"},
		},
		{
			name: "a small ignored file that is renamed and edited", setup: `echo .env >.gitignore; echo secret >.env; repo`,
			turn: `mv .env config; echo more >>config`, want: []string{"renamed .env>config +1 -0"},
		},
		{
			name: "a large ignored file that is renamed", setup: `echo '*.csv' >.gitignore; seq 9000 >a.csv; repo`,
			turn: `mv a.csv b`, want: []string{"renamed a.csv>b +0 -0"},
		},
		{
			name: "an ignored file that is renamed twice", setup: `echo '*.env' >.gitignore; echo secret >a.env; repo`,
			turn: `mv a.env b.env`, then: []string{`mv b.env c`}, want: []string{"renamed a.env>c +0 -0"},
		},
		{
			name: "an ignored file that is moved over another", setup: `echo .env >.gitignore; echo secret >.env; echo 1 >a; repo`,
			turn: `mv .env a`, want: []string{"deleted .env +0 -1", "modified a +1 -1"},
		},
		{
			name: "a file that comes out of an ignored folder", setup: `echo data >.gitignore; mkdir data; echo 1 >data/a; repo`,
			turn: `mv data/a a`, want: []string{"renamed data/a>a +0 -0"},
		},
		{
			name: "a rule that starts ignoring a file, which then goes", setup: `git init -q; mkdir d; echo 1 >d/a`,
			turn: `echo d >.gitignore`, then: []string{`rm -r d`}, want: []string{"added .gitignore +1 -0", "deleted d/a +0 -1"},
		},
		{
			name: "a rule that stops ignoring a file", setup: `echo '*.csv' >.gitignore; mkdir data; echo 1 >data/a.csv; repo`,
			turn: `echo '!*.csv' >data/.gitignore`, want: []string{"added data/.gitignore +1 -0"},
		},
		{
			name: "a folder that is replaced by a link to it", setup: `mkdir -p src/in; echo 1 >src/a; echo 2 >src/in/b; repo`,
			turn: `mv src lib; ln -s lib src`, want: []string{"renamed src/a>lib/a +0 -0", "renamed src/in/b>lib/in/b +0 -0", "added src +1 -0"},
		},
		{
			name: "names that differ only in case", setup: `echo 1 >Button.tsx; echo 2 >Form.tsx; mkdir Src; echo 3 >Src/a; repo`,
			turn: `git mv Button.tsx button.tsx; mv Form.tsx t; mv t form.tsx; echo 4 >>form.tsx; mv Src t; mv t src`,
			want: []string{"renamed Button.tsx>button.tsx +0 -0", "renamed Form.tsx>form.tsx +1 -0", "renamed Src/a>src/a +0 -0"},
		},
		{
			name: "an untracked file of 3 MB that is compressed", setup: `git init -q; seq 450000 >results.csv`,
			turn: `gzip results.csv`, want: []string{"deleted results.csv +0 -450000", "added results.csv.gz +0 -0"},
		},
		{
			name: "a file that is too large to copy, and only moved", setup: `git init -q; truncate -s 17M big`,
			turn: `mkdir d; mv big d/`, want: []string{"renamed big>d/big +0 -0"},
		},
		{
			name: "a folder that takes its ignored files along", setup: `printf '.env\nout\n' >.gitignore; mkdir -p a/out; echo 1 >a/x; echo 2 >a/.env; echo 3 >a/out/y; repo`,
			turn: `mv a b`, want: []string{"renamed a/.env>b/.env +0 -0", "renamed a/out>b/out +0 -0", "renamed a/x>b/x +0 -0"},
		},
		{
			name: "two files that change names", setup: `echo 1 >a; echo 2 >b; repo`,
			turn: `mv a t; mv b a; mv t b`, want: []string{"modified a +1 -1", "modified b +1 -1"},
		},
		{
			name:  "folders",
			setup: `mkdir -m 700 private; mkdir empty kept moded; echo 1 >private/a; echo 1 >file; repo`,
			turn:  `rm -r private empty file; mkdir file; echo 2 >kept/new; chmod 711 moded; mkdir -p made/deep`,
			want:  []string{"deleted file +0 -1", "added kept/new +1 -0", "deleted private/a +0 -1"},
		},
		{
			name: "a hard link that is moved over another file", setup: `echo 1 >a; ln a b; echo 2 >c; repo`,
			turn: `mv b c`, want: []string{"deleted b +0 -1", "modified c +1 -1"},
		},
		{
			name: "a hard link", setup: `echo 1 >a; ln a b; repo`,
			turn: `echo 2 >a`, want: []string{"modified a +1 -1", "modified b +1 -1"},
		},
		{name: "odd names", setup: `echo 1 >' a"é'; touch -d 2020-01-01 ./*; repo`, turn: `echo 2 >' a"é'; echo 3 >'-:*'`, want: []string{`modified  a"é +1 -1`, "added -:* +1 -0"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.setup)
			p.dir = filepath.Join(p.dir, c.within)
			before, repository := p.tree(false), p.tree(true)
			scope := p.turn(append([]string{c.turn}, c.then...)...)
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
		printf 'a\r\nb\n' >mixed; echo abc >coded; printf '$Id: 1 $\n' >id; truncate -s 17M large; seq 9000 >secret
		printf 'mixed text\ncoded filter=rot\nid ident\n' >.gitattributes; echo secret >.gitignore; touch -d 2020-01-01 ./*
		git init -q; git config filter.rot.clean 'tr a-y b-z'; commit`)
	scope := p.turn(`for file in mixed coded id large secret; do echo x >>$file; done; : >.gitignore`)
	p.wantFiles(scope, "modified .gitignore +0 -1", "modified coded +0 -0 no-copy", "modified id +0 -0 no-copy",
		"modified large +0 -0 too-large", "modified mixed +0 -0 no-copy", "modified secret +0 -0 ignored")
	if undone := p.undo(UndoRequest{Scope: scope}); len(undone.Restored) != 1 || len(undone.Skipped) != 5 {
		t.Errorf("%+v", undone)
	}
	p.wantOutput(`tail -qn 2 secret coded`, "9000\nx\nabc\nx\n")
}

func TestNoProgramThatTheRepositoryConfiguresIsRun(t *testing.T) {
	p := newProject(t, `
		echo 1 >a; echo 1 >b; echo '* filter=f diff=d' >.gitattributes; touch -d 2020-01-01 a; repo; touch b
		printf '#!/bin/sh\ntouch "%s/../ran"\n' "$PWD" >.git/hooks/post-index-change; chmod +x .git/hooks/*
		for key in filter.f.clean filter.f.smudge filter.f.process diff.d.textconv diff.external core.fsmonitor core.pager; do
			git config $key "$PWD/.git/hooks/post-index-change"
		done`)
	scope := p.turn(`a: echo 2 >a`, `echo 2 >b`, `c: echo 3 >c`)
	p.wantFiles(scope, "modified a +1 -1", "modified b +1 -1", "added c +1 -0")
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`cat a b; ls ..`, "1\n1\nproject\n")
}

func TestWhenGitCannotBeAskedTheReviewSaysWhyAndCommandsAreStillCovered(t *testing.T) {
	for want, setup := range map[string]func(*project){
		"git is missing": func(p *project) { p.Setenv("PATH", p.dir+"/../bin") },
		"safe.directory": func(p *project) {
			p.sh(`printf '#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec %s "$@"\n' "$(which git)" >../bin/git; chmod +x ../bin/git`)
			p.Setenv("PATH", p.dir+"/../bin")
		},
		"git ls-files": func(p *project) { p.sh(`echo broken >.git/index`) },
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t, `echo 1 >a; echo out >.gitignore; repo; mkdir ../bin; ln -s /bin/sh ../bin/sh`)
			setup(p)
			scope := p.turn(`echo 2 >a; echo 2 >out`)
			p.wantFiles(scope, "modified a +1 -1")
			if review := p.review(scope); !review.CoversCommands || !strings.Contains(review.GitFailure, want) {
				t.Errorf("%+v", review)
			}
		})
	}
}

func TestInAHomeFolderOrAHugeOneOnlyNamedFilesAreCovered(t *testing.T) {
	for want, setup := range map[string]func(*project){
		"scan-home":      func(p *project) { p.Setenv("HOME", p.dir) },
		"scan-too-large": func(p *project) { p.store.trackers.limits.Unversioned = 1 },
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t, `echo 1 >a; echo 1 >b`)
			setup(p)
			scope := p.turn(`a: echo 2 >a`, `echo 2 >b`)
			p.wantFiles(scope, "modified a +1 -1")
			if review := p.review(scope); review.CoversCommands || review.UncoveredCode != want || review.Uncovered == "" {
				t.Errorf("%+v", review)
			}
		})
	}
}

func TestPisOwnFilesInTheProjectAreNoChanges(t *testing.T) {
	p := newProject(t, `git init -q; mkdir -p .pi/agent/sessions; echo 1 >.pi/agent/sessions/s.jsonl`)
	p.store = Open(Config{AgentDir: filepath.Join(p.dir, ".pi/agent"), OnRecord: func(string, string) {}})
	p.wantFiles(p.turn(`echo 2 >>.pi/agent/sessions/s.jsonl; echo 1 >a`), "added a +1 -0")
}

func TestAFailedCheckpointSaysWhy(t *testing.T) {
	for want, run := range map[string]func(*project){
		"took more than": func(p *project) {
			r, _ := p.begin()
			r.BeforeTool(Call{Asked: time.Now().Add(-2 * maxWait), IsCommand: true})
			p.end(r)
		},
		"not a directory": func(p *project) {
			p.sh(`mkdir -p ` + filepath.Dir(p.store.records.Dir) + `; touch ` + p.store.records.Dir)
			p.turn(`echo 2 >a`)
		},
		"Easel stopped": func(p *project) {
			r, _ := p.begin()
			p.command(r, `echo 2 >a`)
			p.Cleanup(func() { p.end(r) })
			p.restart()
		},
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t, `echo 1 >a; repo`)
			run(p)
			if turns := p.session().Reviews.Turns(t.Context()); len(turns) != 1 || !strings.Contains(turns[0].Failure, want) {
				t.Errorf("turns are %+v", turns)
			}
			if _, err := p.session().Undos.Undo(t.Context(), UndoRequest{Scope: Scope{MessageID: "m001"}}); err == nil || !strings.Contains(err.Error(), "cannot be undone") {
				t.Errorf("undo gives %v", err)
			}
		})
	}
}

func TestATurnWithoutChangesStoresNothing(t *testing.T) {
	p := newProject(t, `echo 1 >a; repo; echo 2 >b`)
	p.turn(`touch a b`)
	chat, _ := p.begin()
	p.sh(`echo mine >a`)
	p.end(chat)
	if size := p.storedBytes(); size > 0 {
		t.Errorf("stored %d bytes", size)
	}
}

func TestCheckpointsAreSmallPrivateAndOutlastGit(t *testing.T) {
	p := newProject(t, `seq 100 >a; touch -d 2020-01-01 a; repo; head -c 1000000 /dev/urandom >untracked`)
	scope := p.turn(`echo 101 >>a`)
	if size := p.storedBytes(); size > 2000 {
		t.Errorf("one line takes %d bytes", size)
	}
	for _, dir := range []string{p.store.records.Dir, p.store.Dir("s")} {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is not private: %v", dir, err)
		}
	}
	p.sh(`rm -rf .git`)
	p.restart()
	if !p.review(scope).HeadMoved {
		t.Error("HEAD has not moved")
	}
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`tail -n 1 a`, "100\n")
}

func TestPastTheLimitsFilesAreListedButNotRestored(t *testing.T) {
	p := newProject(t, `git init -q; touch x y z`)
	p.store.room.Files, p.store.records.MaxBytes = 2, 50_000
	p.wantFiles(p.turn(`echo 1 >a; echo 2 >b; echo 3 >c; git add -A`), "added a +1 -0", "added b +1 -0", "added c +0 -0 too-many")

	var scopes []Scope
	for _, name := range []string{"x", "y", "z"} {
		scopes = append(scopes, p.turn(`head -c 20000 /dev/urandom >`+name+`; git add -A`))
	}
	p.store.records.Trim()
	p.wantFiles(scopes[0], "modified x +0 -0 dropped")
	p.wantFiles(scopes[2], "modified z +0 -0")
	if size := p.storedBytes(); size > 50_000 {
		t.Errorf("the store has %d bytes", size)
	}
}

func TestInstalledPackagesDoNotUseUpTheRoomForTheProjectsOwnFiles(t *testing.T) {
	p := newProject(t, `git init -q; mkdir -p node_modules/x src; for n in 1 2 3 4 5 6; do echo $n >node_modules/x/$n; done; seq 50 >src/a; seq 60 >src/b`)
	p.store.trackers.limits.Copies, p.store.room.Files = 2, 2
	scope := p.turn(`for n in 1 2 3; do echo new >node_modules/x/new$n; done; echo 51 >>src/a`, `src/b: echo 61 >>src/b`)
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`tail -qn 1 src/a src/b`, "50\n60\n")
}

func TestLaterTurnsSeeWhatChangedBetweenThem(t *testing.T) {
	p := newProject(t, `echo 1 >a; echo 1 >b; echo b >.gitignore; repo`)
	p.turn(`echo 2 >a; echo 1 >out`, `echo out >>.gitignore`)
	p.sh(`echo mine >a; echo mine >c; sed -i 1d .gitignore; git add c`)
	p.age()
	before := p.tree(false)
	scope := p.turn(`for file in a b c; do echo 3 >>$file; done; echo 2 >out`)
	p.wantFiles(scope, "modified a +1 -0", "modified b +1 -0", "modified c +1 -0")
	p.wantOthers(scope)
	p.sh(`echo 1 >out`)
	p.undo(UndoRequest{Scope: scope})
	p.wantTree(before)
}

func TestSessionsWhoseFileIsGoneAreOrphans(t *testing.T) {
	p := newProject(t, `git init -q; touch ../kept.jsonl`)
	for _, id := range []string{"kept", "deleted"} {
		r := p.store.Begin(Subject{SessionID: id, MessageID: "m", Directory: p.dir, SessionFile: filepath.Join(p.dir, "..", id+".jsonl")})
		p.command(r, `touch `+id)
		p.end(r)
	}
	if diff := cmp.Diff([]string{"deleted"}, p.store.Orphans()); diff != "" {
		t.Error(diff)
	}
}
