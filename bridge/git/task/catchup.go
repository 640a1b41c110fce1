package task

import "log/slog"

// CatchUp measures the tasks that have a folder, one after the other, and does not wait for that. Their files may have
// changed unseen, as when a host was killed in the middle of a run. Only a store's first call does anything.
func (s *Store) CatchUp() {
	s.caughtUp.Do(func() {
		tasks := s.All()
		s.life.start(func() {
			for _, t := range tasks {
				if info, err := t.Info(); err != nil || info.Folder != "present" {
					continue
				}
				if err := t.Meter.Measure(s.life.ctx); err != nil && !s.life.hasEnded() {
					slog.Warn("cannot save a task's state", "task", t.ID(), "error", err)
				}
			}
		})
	})
}
