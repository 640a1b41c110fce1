package changes

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/filename/filenametest"
)

const composed, decomposed = filenametest.Composed, filenametest.Decomposed

// respelling is a script that changes only the spelling of a name, which mv refuses on some disks.
func respelling(from, to string) string { return "mv " + from + " aside; mv aside " + to + "\n" }

// newMacProject has a commit of some files with the numbers 1 to 20, and then runs a script.
func newMacProject(t *testing.T, script string) *project {
	t.Helper()
	p := newProject(t, "mkdir Src; for f in Readme.md Src/a Src/b "+composed+"; do seq 20 >$f; echo $f >>$f; done; repo\n"+identity+
		"git config core.ignoreCase true; git config core.precomposeUnicode true\n"+script)
	filenametest.IgnoreSpelling(t, filepath.Dir(p.dir))
	return p
}

// reachableAs lets git read a file under its own spelling while a commit is made, as the disk would.
func (p *project) reachableAs(inGit, onDisk string) {
	p.sh("[ -e " + inGit + " ] && exit\nmkdir -p $(dirname " + inGit + "); ln " + onDisk + " " + inGit)
}

func (p *project) wantUncommitted(want ...string) {
	p.Helper()
	review, err := p.session().WorkDir.Uncommitted(p.Context())
	var got []string
	for _, file := range review.Files {
		got = append(got, file.Status+" "+strings.TrimPrefix(file.From+">"+file.File, ">"))
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		p.Fatalf("uncommitted (-want +got):\n%s%v", diff, err)
	}
}

func TestAWriteUnderAnotherSpellingIsTheAgentsChangeToTheOneFile(t *testing.T) {
	p := newMacProject(t, "")
	before := p.tree(false)
	p.dir = filepath.Join(p.dir, "../PROJECT")
	r, scope := p.begin()
	asked := filepath.Join(p.dir, "README.MD")
	p.dir = filepath.Join(p.dir, "../project")
	p.write(r, "../Project/src/A", "echo more >>Src/a")
	p.write(r, "new-"+composed, "echo new >new-"+decomposed) // as HFS+ stores it
	p.write(r, "readme.md", "echo more >>Readme.md")
	p.save(documents.Write{Path: "CAFÉ"}, "the user's")
	p.end(r)
	p.wantFiles(scope, "modified Readme.md +1 -0", "modified Src/a +1 -0", "added new-"+decomposed+" +1 -0")
	p.wantOthers(scope, Other{File: composed, Status: Modified})

	p.turn("rm Readme.md")
	compared, err := p.session().Reviews.Compare(t.Context(), scope, []string{asked})
	if got := compared.Files[asked].File.File; got != "Readme.md" {
		t.Fatalf("a note finds %q, %v", got, err)
	}
	p.wantSkipped(p.undo(UndoRequest{Scope: Scope{MessageID: scope.MessageID, Onward: true}}))
	before[filepath.Join(p.dir, composed)] = "-rw-r--r-- the user's"
	p.wantTree(before)
}

func TestANewSpellingIsUndoneAndRedoneWithoutLosingTheFile(t *testing.T) {
	for name, script := range map[string]string{
		"case":                respelling("Readme.md", "README.md"),
		"form":                respelling(composed, decomposed),
		"with an edit":        respelling("Readme.md", "README.md") + "echo more >>README.md",
		"by git":              "git mv Readme.md README.md",
		"removed and written": "rm Readme.md; echo other >README.md",
		"a folder":            respelling("Src", "src") + "echo new >src/c",
		"a file for a folder": "rm -r Src; echo file >src",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newMacProject(t, "")
			before, scope := p.tree(false), p.turn(script)
			after := p.tree(false)
			undone := p.undo(UndoRequest{Scope: scope})
			p.wantSkipped(undone)
			p.wantTree(before)
			p.undo(UndoRequest{Scope: scope})
			p.wantTree(before)
			p.wantSkipped(p.undo(UndoRequest{UndoID: undone.UndoID}))
			p.wantTree(after)
		})
	}
}

func TestANewSpellingIsUndoneEvenIfTheHostIsKilledAtAnyStep(t *testing.T) {
	t.Parallel()
	p := newMacProject(t, "")
	before := p.tree(false)
	scope := p.turn(respelling("Src", "src") + respelling(composed, decomposed) + respelling("Readme.md", "README.md") + "echo more >>README.md")
	for step := 0; ; step++ {
		reached, _ := p.interrupt(UndoRequest{Scope: scope}, step, nil)
		p.restart()
		p.store.Recover(t.Context())
		p.wantTree(before)
		if !reached {
			return
		}
		undos := p.session().Undos.List()
		p.wantSkipped(p.undo(UndoRequest{UndoID: undos[len(undos)-1].UndoID}))
	}
}

func TestUndoingHalfOfANewSpellingWritesOverNothing(t *testing.T) {
	p := newMacProject(t, "")
	scope := p.turn("rm Readme.md")
	p.sh("echo mine >README.md")
	before := p.tree(false)
	p.wantSkipped(p.undo(UndoRequest{Scope: scope}), "Readme.md in-the-way")
	p.wantTree(before)
}

func TestACommitHasEachFileOnceHoweverItIsSpelled(t *testing.T) {
	const mine = "sed -i s/^1$/mine/ "
	for name, test := range map[string]struct {
		user, agent string
		request     CommitFiles
		// want is what git show --name-status prints, with spaces.
		want string
	}{
		"another case":           {user: respelling("Readme.md", "README.md") + mine + "README.md", agent: "echo more >>README.md", want: "M Readme.md"},
		"another form":           {user: respelling(composed, decomposed) + mine + decomposed, agent: "echo more >>" + decomposed, want: "M " + composed},
		"another folder":         {user: respelling("Src", "src") + mine + "src/a", agent: "echo more >>src/a", want: "M Src/a"},
		"deleted":                {user: respelling("Readme.md", "README.md") + respelling(composed, decomposed), agent: "rm README.md " + decomposed, want: "D Readme.md D " + composed},
		"renamed":                {user: respelling(composed, decomposed), agent: "mv " + decomposed + " tea", want: "D " + composed + " A tea"},
		"respelled":              {agent: respelling("Readme.md", "README.md"), want: "A README.md D Readme.md"},
		"respelled by git":       {agent: "git mv Readme.md README.md; echo more >>README.md", want: "A README.md D Readme.md"},
		"respelled after adding": {agent: "echo more >>Readme.md; git add Readme.md;" + respelling("Readme.md", "README.md"), want: "A README.md D Readme.md"},
		"respelled again":        {user: respelling("Readme.md", "readme.md"), agent: respelling("readme.md", "README.md"), want: "A README.md D Readme.md"},
		"a folder respelled":     {agent: respelling("Src", "src"), want: "D Src/a D Src/b A src/a A src/b"},
		"only one half chosen":   {agent: "rm Readme.md; echo other >README.md; rm Src/a", request: CommitFiles{Files: []string{"README.md"}}, want: "A README.md D Readme.md"},
		"respelled by the user":  {user: "git mv Readme.md README.md", agent: "echo more >>README.md", request: CommitFiles{Whole: []string{"README.md"}}, want: "A README.md D Readme.md"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newMacProject(t, test.user)
			p.turn(test.agent)
			if skipped := p.commit(CommitRequest{CommitFiles: test.request}).Skipped; len(skipped) > 0 {
				t.Errorf("skipped %v", skipped)
			}
			p.wantOutput("echo $(git -c core.quotePath=false show --format= --name-status --no-renames); git diff --cached; ! git grep mine HEAD", test.want+"\n")
		})
	}
}

func TestWholeFilesAreCommittedUnderGitsNames(t *testing.T) {
	p := newMacProject(t, respelling("Src", "src")+respelling("Readme.md", "README.md")+"echo "+composed+".log >.git/info/exclude")
	p.turn("echo more >>README.md; echo new >src/" + decomposed + "; echo log >" + decomposed + ".log;" + respelling(composed, decomposed) + "echo more >>" + decomposed)
	plan, err := p.session().Commits.plan(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var entries []string
	for name, file := range plan.Files {
		entries = append(entries, file.Path)
		p.reachableAs(file.Path, name)
	}
	slices.Sort(entries)
	if diff := cmp.Diff([]string{"Readme.md", "Src/" + composed, composed}, entries); diff != "" || len(plan.Skipped) > 0 {
		t.Fatalf("entries (-want +got):\n%s%v", diff, plan.Skipped)
	}
	if _, err := plan.carryOut(t.Context(), CommitRequest{Message: "message"}); err != nil {
		t.Fatal(err)
	}
	p.wantOutput("echo $(git -c core.quotePath=false ls-files); git diff --cached", "Readme.md Src/a Src/b Src/"+composed+" "+composed+"\n")
}

func TestACommitKeepsGitsSpellingOfTheProjectsOwnFolder(t *testing.T) {
	p := newMacProject(t, respelling("Src", "src")+"sed -i s/^1$/mine/ src/a")
	p.dir = filepath.Join(p.dir, "src")
	p.turn("echo more >>a; rm b")
	p.commit(CommitRequest{})
	p.wantOutput("cd ..; echo $(git show --format= --name-status); git diff --cached", "M Src/a D Src/b\n")
}

func TestAFileThatGitSpellsDifferentlyIsNotDeleted(t *testing.T) {
	p := newMacProject(t, respelling("Src", "src")+respelling(composed, decomposed))
	p.wantUncommitted()
	scope := p.turn("echo more >>" + decomposed)
	p.sh("git mv Readme.md README.md")
	p.wantUncommitted("renamed Readme.md>README.md", "modified "+decomposed)
	p.sh("git update-index --cacheinfo 100644,$(git hash-object -w " + decomposed + ")," + composed + "; git commit -qm mine")
	if commit := p.review(scope).Commit; commit == nil || commit.Partly {
		t.Errorf("the turn's commit is %+v", commit)
	}
}

func TestGitsOwnSpellingAfterACheckoutIsNotTheAgentsChange(t *testing.T) {
	p := newMacProject(t, "git checkout -qb other; echo more >>"+composed+"; git mv Readme.md README.md; commit; git checkout -q main\n"+respelling(composed, decomposed))
	p.wantFiles(p.turn(respelling(decomposed, composed) + "git checkout -q other"))
}

func TestTwoSpellingsAreTwoFilesWhereTheDiskSaysSo(t *testing.T) {
	filenametest.NeedExactDisk(t)
	p := newRepository(t, "echo c >"+composed+"; commit; git config core.ignoreCase true; git config core.precomposeUnicode true")
	before := p.tree(false)
	scope := p.turn("A: echo other >A", "echo other >"+decomposed)
	p.wantFiles(scope, "added A +1 -0", "added "+decomposed+" +1 -0")
	p.commit(CommitRequest{})
	p.wantOutput("echo $(git -c core.quotePath=false ls-files)", "A a b "+decomposed+" "+composed+"\n")
	p.undo(UndoRequest{Scope: scope})
	p.wantTree(before)
}
