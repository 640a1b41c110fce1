package atomicfile

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestABusyFileIsTriedAgainForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := errors.New("open elsewhere")
		for held, want := range map[time.Duration]error{0: nil, 300 * time.Millisecond: nil, time.Minute: busy} {
			start := time.Now()
			got := whileBusy(func(err error) bool { return errors.Is(err, busy) }, func() error {
				if time.Since(start) < held {
					return busy
				}
				return nil
			})
			if !errors.Is(got, want) || time.Since(start) > 2*time.Second {
				t.Errorf("held for %v: got %v after %v", held, got, time.Since(start))
			}
		}
	})
}
