package live

import (
	"context"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/rpc"
)

// hold returns the session as held by one of this sidecar's Pis, starting a worker if no Pi holds
// it. The worker is not reaped until release is called.
func (h *Hub) hold(ctx context.Context, id string) (s *session, release func(), err error) {
	for {
		h.outwaitOrphan(ctx, id)
		summary, err := h.find(id)
		if err != nil {
			return nil, nil, err
		}
		terminal, w, leaving, err := h.engage(summary)
		switch {
		case err != nil:
			return nil, nil, err
		case terminal != nil:
			return terminal, func() {}, nil
		case leaving != nil:
			if err := leaving.awaitEnd(ctx); err != nil {
				return nil, nil, err
			}
			continue
		}
		release := func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			w.users, w.lastUsed = w.users-1, time.Now()
		}
		if s, err = h.welcome(ctx, w, id); err != nil {
			release()
			return nil, nil, err
		}
		return s, release, nil
	}
}

// engage returns one of three: the session, if the terminal has it; its worker, started if need
// be; or a worker that has to leave first.
func (h *Hub) engage(summary history.Summary) (terminal *session, w, leaving *hire, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.held[summary.ID]; s != nil && s.peer.hire == nil {
		return s, nil, nil, nil
	}
	switch w = h.hires[summary.ID]; {
	case w != nil && w.dismissed:
		return nil, nil, w, nil
	case w == nil && len(h.hires) >= h.config.MaxWorkers:
		leaving, err = h.makeRoom()
		return nil, nil, leaving, err
	case w == nil:
		if w, err = h.startWorker(summary); err != nil {
			return nil, nil, nil, err
		}
	}
	w.users++
	return nil, w, nil, nil
}

// makeRoom ends the worker that has been idle longest.
func (h *Hub) makeRoom() (oldest *hire, err error) {
	for _, w := range h.hires {
		if w.dismissed {
			return w, nil
		}
		if w.spare() && (oldest == nil || w.lastUsed.Before(oldest.lastUsed)) {
			oldest = w
		}
	}
	if oldest == nil {
		return nil, refuse(ErrTooMany, "%d sessions are running already, which is the limit; wait for one, stop one, or raise --max-workers (maxWorkers in the settings)", len(h.hires))
	}
	oldest.dismiss()
	return oldest, nil
}

// welcome waits for a worker's session, and gives a new one the name that it was created with.
func (h *Hub) welcome(ctx context.Context, w *hire, id string) (*session, error) {
	err := w.awaitStart(ctx)
	h.mu.Lock()
	s, stopped := h.held[id], w.stopped
	blank, unnamed := h.blanks[id]
	unnamed = unnamed && !w.welcomed && blank.Title != untitled
	w.welcomed = w.welcomed || err == nil
	h.mu.Unlock()
	switch {
	case stopped:
		return nil, refuse(ErrConflict, "stopped while Pi was starting; nothing was sent")
	case err != nil:
		return nil, err
	case s == nil || s.peer != w.peer:
		return nil, refuse(ErrConflict, "Pi has just left this session; try again")
	case unnamed:
		return s, s.call(ctx, rpc.SessionRename, rpc.RenameParams{Target: s.target, Name: blank.Title}, nil)
	}
	return s, nil
}

// stopStarting ends the session's worker if a request is still waiting for it to start, which fails that request.
func (h *Hub) stopStarting(id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	w := h.hires[id]
	if w == nil || w.welcomed || w.users == 0 {
		return false
	}
	w.stopped = true
	w.dismiss()
	return true
}

func (h *Hub) reapWhenIdle(w *hire, idleFor time.Duration) {
	ticker := time.NewTicker(idleFor / 4)
	defer ticker.Stop()
	for {
		select {
		case <-w.gone:
			return
		case <-ticker.C:
		}
		h.mu.Lock()
		if !w.spare() {
			w.lastUsed = time.Now()
		} else if time.Since(w.lastUsed) >= idleFor {
			w.dismiss()
		}
		h.mu.Unlock()
	}
}

// Release ends the worker that holds a session, unless it is in use.
func (h *Hub) Release(ctx context.Context, id string) error {
	h.mu.Lock()
	w := h.hires[id]
	spare := w != nil && (w.dismissed || w.spare())
	if spare {
		w.dismiss()
	}
	h.mu.Unlock()
	switch {
	case w == nil:
		return nil
	case !spare:
		return refuse(ErrConflict, "this session is running; stop it first")
	}
	return w.awaitEnd(ctx)
}
