package session

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

// refreshWait is how long a login waits for the running Pis. One that takes longer, as a suspended terminal does, follows later.
const refreshWait = 5 * time.Second

// RefreshModels has each running Pi read its credentials again, and gives a model to those that were waiting for one.
func (m *Map) RefreshModels() {
	var refreshing sync.WaitGroup
	for s, now := range m.snapshots() {
		if now.holder == nil {
			continue
		}
		refreshing.Go(func() {
			if err := s.refreshModels(now.holder.pi); err != nil {
				slog.Debug("a Pi has not followed a login", "session", s.id, "error", err)
			}
		})
	}
	ctx, done := context.WithTimeout(context.Background(), refreshWait)
	go func() {
		refreshing.Wait()
		done()
	}()
	<-ctx.Done()
}

func (s *Session) refreshModels(pi *piClient) error {
	catalog, err := pi.catalog(pi.ctx) // Pi reads its files again for this
	if err != nil || len(catalog.Models) == 0 {
		return err
	}
	if !actor.Ask(pi.state, (*bindingState).lacksModel) {
		return nil
	}
	_, err = runJob(pi.ctx, s.jobs, func() (struct{}, error) { return struct{}{}, s.giveModel(pi, catalog) })
	return err
}

func (b *bindingState) lacksModel() bool {
	return !b.ended && !b.pi.Busy && (b.pi.Model == nil || b.fallback.missingModel() != nil)
}

// giveModel returns a session to its own model. One that has never had any gets what a new Pi would choose. It is a job.
func (s *Session) giveModel(pi *piClient, catalog rpc.Catalog) error {
	var recorded history.Models
	pi.state.Do(func(b *bindingState) {
		if t, err := b.file.transcript(); err == nil {
			recorded = t.Models(b.pi.LeafID)
		}
	})
	model := new(sessionModel(recorded, catalog.Model))
	if recorded.Last.ModelID == "" || recorded.Last.ModelID == unknownModel {
		fresh, err := s.services.Catalog.Probed(pi.ctx, pi.directory)
		if model = fresh.NewSessionModel(); err != nil || model == nil {
			return err
		}
	}
	if _, offered := catalog.Model(*model); !offered || !actor.Ask(pi.state, (*bindingState).lacksModel) {
		return nil
	}
	return pi.configure(pi.ctx, model, "")
}

// unknownModel is what Pi records for a session that it starts without any provider.
const unknownModel = "unknown"
