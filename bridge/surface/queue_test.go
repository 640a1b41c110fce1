package surface

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

var oneOp = json.RawMessage(`[{"op":"delete","payload":{"id":"a"}}]`)

// park starts a poll and returns once it is waiting.
func park(ctx context.Context, b *Broker, clientID string, sessions ...string) <-chan []Operation {
	taken := make(chan []Operation, 1)
	go func() { taken <- b.Queue.Poll(ctx, Poll{ClientID: clientID, Sessions: sessions, Hold: MaxHold}) }()
	synctest.Wait()
	return taken
}

// startApply starts an edit of session "s", and yields its error's code, or "ok".
func startApply(ctx context.Context, b *Broker) <-chan string {
	outcome := make(chan string, 1)
	go func() {
		_, err := b.Queue.Apply(ctx, Session{ID: "s"}, "excalidraw", "", oneOp)
		if failure, failed := errors.AsType[*rpc.Error](err); failed {
			outcome <- failure.Reason
		} else {
			outcome <- "ok"
		}
	}()
	synctest.Wait()
	return outcome
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestWithNobodyPollingThereIsNoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, began := newTestBroker(), time.Now()
		closed, closePage := context.WithCancel(t.Context())
		park(t.Context(), b, "other", "another session")
		park(closed, b, "closed", "s")
		closePage()
		synctest.Wait()

		expect(t, "apply", <-startApply(t.Context(), b), NotOpen)
		expect(t, "warning", b.PreStep(t.Context(), Session{ID: "s"}, Sender{}).Warning, "")
		expect(t, "time", time.Since(began), 0)
	})
}

func TestASilentPageDelaysAMessageByTheWindowOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, began := newTestBroker(), time.Now()
		park(t.Context(), b, "", "s")
		result := b.PreStep(t.Context(), Session{ID: "s"}, Sender{})
		expect(t, "time", time.Since(began), 600*time.Millisecond)
		expect(t, "warned", result.Warning != "" && result.Mention == "" && result.Tools, true)
		expect(t, "detail", string(result.Detail), `{"version":1,"dropped":"page-timeout"}`)
	})
}

func TestTheGapBetweenTwoPollsCountsAsLive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		<-park(t.Context(), b, "", "s")
		outcome := startApply(t.Context(), b)
		time.Sleep(100 * time.Millisecond)
		taken := <-park(t.Context(), b, "", "s")
		b.Queue.Settle("s", []Result{{ID: taken[0].ID, OK: true}})
		expect(t, "apply", <-outcome, "ok")

		time.Sleep(pollGap)
		expect(t, "live after the gap", b.Queue.IsLive("s"), false)
		expect(t, "attached", b.Queue.wasShown("s"), true)
	})
}

func TestAnOperationReportedAsNotRunNeverRuns(t *testing.T) {
	for _, code := range []string{Undelivered, Aborted} {
		synctest.Test(t, func(t *testing.T) {
			b := newTestBroker()
			b.Queue.Poll(t.Context(), Poll{Sessions: []string{"s"}})
			ctx, abort := context.WithCancel(t.Context())
			defer abort()
			outcome := startApply(ctx, b)
			if code == Aborted {
				abort()
			}
			expect(t, "apply", <-outcome, code)
			expect(t, "operations for the next poll", len(<-park(t.Context(), b, "", "s")), 0)
		})
	}
}

func TestAPollThatDiesWithAnOperationLeavesItUnknownAndUnrepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		dying := park(t.Context(), b, "", "s")
		outcome := startApply(t.Context(), b)
		lost := (<-dying)[0]
		expect(t, "operations for the next poll", len(<-park(t.Context(), b, "", "s")), 0)
		expect(t, "apply", <-outcome, Unknown)
		expect(t, "a late settle", b.Queue.Settle("s", []Result{{ID: lost.ID, OK: true}}), 0)
	})
}

func TestOnlyTheFirstSettleForItsSessionCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		poll := park(t.Context(), b, "", "s", "other")
		ctx, abort := context.WithCancel(t.Context())
		outcome := startApply(ctx, b)
		conflict := Result{ID: (<-poll)[0].ID}
		conflict.Error.Code = Conflict
		abort() // too late: the page's own answer is the true one
		time.Sleep(abortGrace / 2)
		expect(t, "another session's", b.Queue.Settle("other", []Result{{ID: conflict.ID, OK: true}}), 0)
		expect(t, "repeated", b.Queue.Settle("s", []Result{conflict, {ID: conflict.ID, OK: true}}), 1)
		expect(t, "apply", <-outcome, Conflict)
	})
}

func TestTheBrowserUsedLastAnswersAndAnotherStandsInForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		first, second := park(t.Context(), b, "first", "s"), park(t.Context(), b, "second", "s")
		b.Queue.prefer("s", "first")
		outcome := startApply(t.Context(), b)
		expect(t, "the other's polls answered", len(second), 0)
		b.Queue.Settle("s", []Result{{ID: (<-first)[0].ID, OK: true}})
		<-outcome

		outcome = startApply(t.Context(), b) // the first never polls again
		b.Queue.Settle("s", []Result{{ID: (<-second)[0].ID, OK: true}})
		expect(t, "apply", <-outcome, "ok")
	})
}

func TestANewerPollEndsTheOlderAndReplacesItsSessions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		older := park(t.Context(), b, "page", "s")
		park(t.Context(), b, "page", "other")
		expect(t, "older polls answered", len(older), 1)
		expect(t, "live", b.Queue.IsLive("s"), false)
	})
}

func TestOldSessionsAndBrowsersAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBroker()
		for i := range maxSessions + 50 {
			id := strconv.Itoa(i)
			b.Queue.Poll(t.Context(), Poll{ClientID: id, Sessions: []string{id, "in use"}})
			b.PreStep(t.Context(), Session{ID: id}, Sender{Selections: []Selection{}})
			time.Sleep(2 * forgetBrowserAfter)
		}
		expect(t, "browsers", len(b.Queue.browsers), 1)
		expect(t, "sessions shown", len(b.Queue.shown.values), maxSessions)
		expect(t, "sessions with targets", len(b.Tools.targets.sessions.values), maxSessions)
		expect(t, "the session in use is kept", b.Queue.wasShown("in use"), true)
	})
}
