package changes

import "testing"

func TestAPreviewSaysWhatItsCommitMayLackOrHaveTooMuchOf(t *testing.T) {
	p := newRepository(t, "")
	want := func(failure string, background bool) {
		t.Helper()
		preview, err := p.session().Commits.Preview(t.Context(), nil)
		if err != nil || preview.FailureCode != failure || preview.Background != background {
			t.Fatalf("got %+v, %v; want the failure %q and background %v", preview.Caveats, err, failure, background)
		}
	}
	killed, _ := p.begin()
	defer p.end(killed)
	p.command(killed, "echo unknown >c")
	p.restart()
	asked := p.turn("echo known >>a")
	want("turn-interrupted", false)

	background := p.store.Begin(Subject{SessionID: "s", MessageID: BackgroundTurn(asked.MessageID), Directory: p.dir, Background: true})
	p.command(background, "true") // it waits for the baseline
	p.sh("echo anybody >>b")
	p.end(background)
	want("turn-interrupted", true)

	p.commit(CommitRequest{CommitFiles: CommitFiles{Files: []string{"a"}}})
	want("", true)
	p.commit(CommitRequest{})
	want("", false)
}
