package main

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheHostLastsAsLongAsItHasSomethingToServe(t *testing.T) {
	// Each scenario starts with one terminal, which leaves after an hour.
	const terminal = time.Hour
	after := func(d time.Duration, do func()) { time.AfterFunc(d, do) }
	for name, scenario := range map[string]struct {
		setUp func(l *lifetime, busy *atomic.Bool)
		want  time.Duration
	}{
		"nothing else": {func(*lifetime, *atomic.Bool) {}, terminal},
		"another terminal": {func(l *lifetime, _ *atomic.Bool) {
			l.hold()
			after(2*time.Hour, l.release)
		}, 2 * time.Hour},
		"a busy worker": {func(l *lifetime, busy *atomic.Bool) {
			busy.Store(true)
			after(2*time.Hour, l.recheck) // a second worker has finished
			after(3*time.Hour, func() { busy.Store(false); l.recheck() })
		}, 3 * time.Hour},
		"a page that closed long before": {func(l *lifetime, _ *atomic.Bool) {
			l.setPages(1)
			l.setPages(0)
		}, terminal},
		"two pages, and a reload of the last": {func(l *lifetime, _ *atomic.Bool) {
			l.setPages(1)
			l.setPages(2)
			after(2*time.Hour, func() { l.setPages(1) })
			after(3*time.Hour, func() { l.setPages(0) })
			after(3*time.Hour+pageGrace-time.Second, func() { l.setPages(1) })
			after(4*time.Hour, func() { l.setPages(0) })
		}, 4*time.Hour + pageGrace},
		"a page that never comes": {func(l *lifetime, _ *atomic.Bool) {
			after(terminal-time.Second, func() { l.holdFor(pageGrace) })
		}, terminal - time.Second + pageGrace},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l, start := newLifetime(), time.Now()
				var busy atomic.Bool
				l.hold()
				after(terminal, l.release)
				scenario.setUp(l, &busy)
				l.wait(t.Context(), busy.Load)
				if got := time.Since(start); got != scenario.want {
					t.Errorf("ended after %v, want %v", got, scenario.want)
				}
				if l.hold() {
					t.Error("a terminal could attach to a host that is ending")
				}
			})
		})
	}
}
