package changes

import (
	"os"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func TestWithoutGitUndoWorksAndACommitWaitsUntilItIsInstalled(t *testing.T) {
	p, withGit := newRepository(t, `mkdir ../bin; ln -s /bin/sh "$(command -v head)" ../bin`), os.Getenv("PATH")
	p.Setenv("PATH", p.dir+"/../bin")
	p.turn(`echo new >a`)
	p.undo(UndoRequest{Scope: p.turn(`echo new >b`)})
	p.wantOutput(`head -n 2 b`, "1\n2\n")
	if head := p.session().WorkDir.Head(t.Context()); head != (Head{GitFails: true}) {
		t.Errorf("without git: %+v", head)
	}
	if _, err := p.session().Commits.Preview(t.Context(), nil); !strings.HasPrefix(refusal.CodeOf(err), "git-missing") {
		t.Errorf("the preview gave %v", err)
	}

	p.Setenv("PATH", withGit)
	if head := p.session().WorkDir.Head(t.Context()); !head.InRepository || head.GitFails {
		t.Errorf("with git: %+v", head)
	}
	p.commit(CommitRequest{})
	p.wantOutput(`git show --format= --name-only; git status --porcelain`, "a\n")
	if review := p.review(p.turn(`echo newer >a`)); review.GitFailure != "" {
		t.Errorf("the next turn still has the failure %s", review.GitFailure)
	}
}
