package surface

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

// idleBrowser polls for session "s". Its selection is named after it, and idle is its answer to a read of that time,
// or empty if it gives none. It returns the operations that it has taken so far.
func idleBrowser(ctx context.Context, b *Broker, clientID, idle string, reportsIdle bool) (taken func() []string) {
	ops := make(chan string, 100)
	go func() {
		for ctx.Err() == nil {
			for _, op := range b.Queue.Poll(ctx, Poll{ClientID: clientID, Sessions: []string{"s"}, Hold: MaxHold, ReportsIdle: reportsIdle}) {
				ops <- op.Op
				answer := map[string]string{opReadIdle: idle, opReadSelection: "[" + selectionOf(clientID, rows(1)) + "]"}[op.Op]
				if answer != "" {
					b.Queue.Settle("s", []Result{{ID: op.ID, OK: true, Value: json.RawMessage(answer)}})
				}
			}
		}
	}()
	synctest.Wait()
	return func() (names []string) {
		for len(ops) > 0 {
			names = append(names, <-ops)
		}
		return names
	}
}

func TestTheBrowserTouchedLastGivesTheSelection(t *testing.T) {
	for _, c := range []struct {
		name, first, second string
		secondAllows        bool
		want, secondGets    string
		delay               time.Duration
	}{
		{"the one opened first", `{"idleMs":10}`, `{"idleMs":900}`, true, "first", "[read-idle]", 0},
		{"the one opened second", `{"idleMs":900}`, `{"idleMs":10}`, true, "second", "[read-idle read-selection]", 0},
		{"one is silent", `{"idleMs":900}`, "", true, "first", "[read-idle]", idleWindow},
		{"both are silent", "", "", true, "second", "[read-idle read-selection]", idleWindow},
		{"a poll that did not ask for it is not asked", `{"idleMs":10}`, "", false, "second", "[read-selection]", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := Session{ID: "s", Directory: t.TempDir()}
			synctest.Test(t, func(t *testing.T) {
				b, began := newTestBroker(), time.Now()
				idleBrowser(t.Context(), b, "first", c.first, true)
				taken := idleBrowser(t.Context(), b, "second", c.second, c.secondAllows)

				expect(t, "mention", b.PreStep(t.Context(), s, Sender{}).Mention, `@"`+c.want+` · 1 element"`)
				expect(t, "the second's operations", fmt.Sprint(taken()), c.secondGets)
				expect(t, "delay", time.Since(began), c.delay)
			})
		})
	}
}
