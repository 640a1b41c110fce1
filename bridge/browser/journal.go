package browser

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxEntries    = 20
	maxEntryLines = 5 // a message, and the top of its stack
)

// journal keeps the latest lines for the agent's next report, each once.
type journal struct {
	mu      sync.Mutex
	entries []entry
	dropped int
}

type entry struct {
	text  string
	count int
	at    time.Time // of the last time
}

func (j *journal) add(format string, args ...any) {
	lines := strings.SplitN(fmt.Sprintf("%.600s", fmt.Sprintf(format, args...)), "\n", maxEntryLines+1)
	text := strings.Join(lines[:min(len(lines), maxEntryLines)], "\n")
	j.mu.Lock()
	defer j.mu.Unlock()
	if i := slices.IndexFunc(j.entries, func(e entry) bool { return e.text == text }); i >= 0 {
		j.entries[i] = entry{text, j.entries[i].count + 1, time.Now()}
		return
	}
	j.entries = append(j.entries, entry{text, 1, time.Now()})
	if len(j.entries) > maxEntries {
		j.entries, j.dropped = j.entries[1:], j.dropped+j.entries[0].count
	}
}

func (j *journal) dropBefore(limit time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = slices.DeleteFunc(j.entries, func(e entry) bool { return e.at.Before(limit) })
	if len(j.entries) == 0 {
		j.dropped = 0
	}
}

// take empties the journal.
func (j *journal) take() (lines []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.dropped > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier ones are left out)", j.dropped))
	}
	for _, e := range j.entries {
		if e.count > 1 {
			e.text += fmt.Sprintf(" (%d times)", e.count)
		}
		lines = append(lines, e.text)
	}
	j.entries, j.dropped = nil, 0
	return lines
}
