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
		summary, err := h.find(id)
		if err != nil {
			return nil, nil, err
		}
		s, w, leaving, err := h.engage(summary)
		switch {
		case err != nil:
			return nil, nil, err
		case leaving != nil:
			select {
			case <-leaving.gone:
				continue
			case <-ctx.Done():
				return nil, nil, ctx.Err()
			}
		case w == nil:
			return s, func() {}, nil
		}
		release := func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			w.users, w.lastUsed = w.users-1, time.Now()
		}
		if s == nil {
			s, err = h.welcome(ctx, w, summary)
		}
		if err != nil {
			release()
			return nil, nil, err
		}
		return s, release, nil
	}
}

// engage finds or starts the Pi for a session, or names a worker that has to leave first.
func (h *Hub) engage(summary history.Summary) (s *session, w, leaving *hire, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s, w = h.held[summary.ID], h.hires[summary.ID]
	switch {
	case s != nil:
		w = s.peer.hire
	case w != nil && w.session != nil && w.spare(): // an extension has moved it to another session
		w.dismiss()
	case w == nil && len(h.hires) >= h.config.MaxWorkers:
		leaving, err = h.makeRoom()
		return nil, nil, leaving, err
	case w == nil:
		if w, err = h.startWorker(summary); err != nil {
			return nil, nil, nil, err
		}
	}
	if w != nil && w.dismissed {
		return nil, nil, w, nil
	}
	if w != nil {
		w.users++
	}
	return s, w, nil, nil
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

// welcome waits for a new worker's session, and gives it the name that it was created with.
func (h *Hub) welcome(ctx context.Context, w *hire, summary history.Summary) (*session, error) {
	if err := w.awaitStart(ctx); err != nil {
		return nil, err
	}
	s := w.session
	if s.id != summary.ID || w.peer.current() != s {
		return nil, refuse(ErrConflict, "the worker for this session has moved to another one; try again when that is idle")
	}
	if summary.Path == "" && summary.Title != untitled {
		return s, s.call(ctx, rpc.SessionRename, rpc.RenameParams{Target: s.target, Name: summary.Title}, nil)
	}
	return s, nil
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
	if s := h.held[id]; s != nil {
		w = s.peer.hire
	}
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
	select {
	case <-w.gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
