package httpfront

import (
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/pi-easel/pi-easel/bridge/events"
)

var errUpdating = errors.New("an update of Easel is under way; try again in a moment")

// Update is the server's part in handing over to another build.
type Update struct {
	feed    *events.Feed
	waiting atomic.Bool
	// writes is read-locked by each request that may write, for as long as it is served. It guards refusing.
	writes   sync.RWMutex
	refusing bool
}

// SetWaiting tells the pages whether another build is waiting to take over.
func (u *Update) SetWaiting(waiting bool) {
	if u.waiting.Swap(waiting) != waiting {
		u.feed.Publish("", events.UpdateWaiting{Waiting: waiting})
	}
}

// RefuseWritesIfIdle refuses from now on every request that may write, unless one is being served or
// busy reports true. No such request starts while busy is asked, so none can make its answer untrue.
func (u *Update) RefuseWritesIfIdle(busy func() bool) (refusing bool) {
	if !u.writes.TryLock() {
		return false
	}
	defer u.writes.Unlock()
	u.refusing = u.refusing || !busy()
	return u.refusing
}

func (u *Update) serveUnlessRefused(routes http.Handler, w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		u.writes.RLock()
		defer u.writes.RUnlock()
		if u.refusing {
			return errUpdating
		}
	}
	routes.ServeHTTP(w, r)
	return nil
}
