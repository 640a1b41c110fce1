package changes

import "testing"

func TestBackgroundWorkIsRecordedWithoutAGapBetweenTurns(t *testing.T) {
	p := newProject(t, "echo old > a; repo")
	first, asked := p.begin()
	p.command(first, "echo new > a")
	first.SetBackground(true)

	after := Scope{MessageID: BackgroundTurn(asked.MessageID)}
	second := p.store.BeginAfter(first, "last", Subject{SessionID: "s", MessageID: after.MessageID, Directory: p.dir, Background: true})
	<-first.done
	p.sh("echo made > b") // whether or not the second turn has looked at the project yet
	p.end(second)

	p.wantFiles(asked, "modified a +1 -1")
	p.wantFiles(after, "added b +1 -0")
	if p.review(asked).Background || !p.review(after).Background {
		t.Errorf("background: the prompt's turn %v, the next %v", p.review(asked).Background, p.review(after).Background)
	}
	p.undo(UndoRequest{Scope: after})
	p.wantOutput("ls; cat a", "a\nnew\n")
}

func TestSwitchingOffKeepsTheRunningTurnAndRecordsNoLaterOne(t *testing.T) {
	p := newProject(t, "echo old > a; repo")
	running, scope := p.begin()
	running.SetBackground(true)
	p.store.SetOff(true)
	p.command(running, "echo new > a")
	if p.store.BeginAfter(running, "last", Subject{SessionID: "s", MessageID: "later", Directory: p.dir, Background: true}) != nil {
		t.Fatal("a turn is recorded after the switch")
	}
	<-running.done
	p.wantFiles(scope, "modified a +1 -1")
	p.store.SetOff(false)
	p.wantFiles(p.turn("echo made > b"), "added b +1 -0")
}

func TestAHostThatIsKilledDuringBackgroundWorkLeavesWordOfIt(t *testing.T) {
	p := newProject(t, "echo old > a; repo")
	turn := Scope{MessageID: BackgroundTurn("m1")}
	running := p.store.Begin(Subject{SessionID: "s", MessageID: turn.MessageID, Directory: p.dir, Background: true})
	defer p.end(running)
	p.sh("echo made > b")
	if code := p.review(Scope{}).FailureCode; code != "" {
		t.Errorf("while it runs, the failure is %q", code)
	}
	p.restart()
	if code := p.review(turn).FailureCode; code != "turn-interrupted" {
		t.Errorf("for the next host, the failure is %q", code)
	}
}
