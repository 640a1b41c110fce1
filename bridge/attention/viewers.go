package attention

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// confirmTimeout is how long a tab has to say that it still shows a session, before it is taken for gone.
	confirmTimeout = 4 * time.Second
	// maxViewers bounds the tabs that are known. One more replaces the one that has been silent longest.
	maxViewers = 256
)

// Viewing is what a tab shows. The tab reports it when that changes, and again for each [events.Attention] by
// which the session needs the user. That shows that its connection is alive, so no tab needs a heartbeat.
type Viewing struct {
	Tab string `json:"tab"`
	// Sequence rises with each of the tab's reports, which may overtake each other.
	Sequence int64 `json:"sequence"`
	// SessionID is absent while the tab is hidden, or shows none.
	SessionID string `json:"sessionID,omitempty"`
	// Updated is the session's time of update, up to which it has now been read.
	Updated int64 `json:"updated,omitempty"`
}

type viewer struct {
	Viewing
	// report numbers its latest report among those of all tabs.
	report uint64
}

// viewers are the tabs that have said what they show.
type viewers struct {
	mu       sync.Mutex
	tabs     []viewer // by their latest report, oldest first
	reports  uint64
	reported chan struct{} // closed at the next report
}

func newViewers() *viewers { return &viewers{reported: make(chan struct{})} }

func (v *viewers) take(viewing Viewing) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if at := slices.IndexFunc(v.tabs, func(tab viewer) bool { return tab.Tab == viewing.Tab }); at >= 0 {
		if v.tabs[at].Sequence > viewing.Sequence {
			return
		}
		v.tabs = slices.Delete(v.tabs, at, at+1)
	}
	v.reports++
	v.tabs = append(v.tabs[max(0, len(v.tabs)+1-maxViewers):], viewer{viewing, v.reports})
	close(v.reported)
	v.reported = make(chan struct{})
}

// count is how many reports there have been.
func (v *viewers) count() uint64 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.reports
}

// confirm reports whether a tab shows a session, and has said so after a count of reports. It waits only for the tabs
// that said so before.
func (v *viewers) confirm(ctx context.Context, sessionID string, after uint64) bool {
	for timeout := time.After(confirmTimeout); ; {
		latest, reported := v.latestOf(sessionID)
		if latest == 0 || latest > after {
			return latest > 0
		}
		select {
		case <-reported:
		case <-ctx.Done():
			return false
		case <-timeout:
			v.dropSilent(sessionID, after)
			return false
		}
	}
}

// latestOf is the number of the latest report by a tab that shows a session. It is zero if none does.
func (v *viewers) latestOf(sessionID string) (latest uint64, reported <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, tab := range v.tabs {
		if tab.SessionID == sessionID {
			latest = tab.report
		}
	}
	return latest, v.reported
}

func (v *viewers) dropSilent(sessionID string, after uint64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.tabs = slices.DeleteFunc(v.tabs, func(tab viewer) bool { return tab.SessionID == sessionID && tab.report <= after })
}
