package changes

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// Call is one use of a tool.
type Call struct {
	ID string
	// Asked is when the tool began to wait.
	Asked time.Time
	// File is the absolute path of the one file that it writes, if it names one.
	File string
	// IsCommand says that it can write any file. With neither, it writes none, or only by saves that name their author.
	IsCommand bool
}

// calls are a turn's running ones that can write.
type calls struct {
	first sync.Once

	mu      sync.Mutex
	running []runningCall
}

type runningCall struct {
	id  string
	end func()
}

// BeforeTool returns once a tool may run.
func (r *Recording) BeforeTool(call Call) {
	if r == nil {
		return
	}
	r.usedTools.Store(true)
	deadline := call.Asked.Add(maxWait)
	switch {
	case call.IsCommand:
		r.supersede()
		r.markInterrupted()
		r.observe(deadline, func(ctx context.Context, o *observer) { o.countCommands(ctx, 1) })
		r.store.recordings.countCommands(r, 1)
		r.calls.add(call.ID, r.endCommand)
	case call.File != "":
		r.markInterrupted()
		r.calls.add(call.ID, r.store.recordings.claim(deadline, r.subject.SessionID, filename.Real(call.File)))
	}
}

// markInterrupted leaves a record that End replaces, so that a crash does not look like a turn without changes.
func (r *Recording) markInterrupted() {
	r.calls.first.Do(func() { _ = r.save(checkpoint.FailedTurn(r.subject.MessageID, errInterrupted)) })
}

func (r *Recording) endCommand() {
	r.store.recordings.countCommands(r, -1)
	r.observe(time.Now().Add(scanTimeout), func(ctx context.Context, o *observer) { o.countCommands(ctx, -1) })
}

// AfterTool returns once what a tool has changed has been seen. Later changes are not its.
func (r *Recording) AfterTool(callID string) {
	if r != nil {
		r.calls.take(callID)()
	}
}

func (c *calls) add(id string, end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = append(c.running, runningCall{id, end})
}

// take returns what ends a call. Some providers repeat an id, so it takes only the first that has it.
func (c *calls) take(id string) (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.running, func(call runningCall) bool { return call.id == id })
	if at < 0 {
		return func() {}
	}
	end = c.running[at].end
	c.running = slices.Delete(c.running, at, at+1)
	return end
}

// endAll is for the calls whose end Pi has not reported, as when it was killed.
func (c *calls) endAll() {
	c.mu.Lock()
	running := c.running
	c.running = nil
	c.mu.Unlock()
	for _, call := range running {
		call.end()
	}
}
