package session

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

// fallback is a doubt about Pi's model. When Pi opens a session whose model it no longer has, it falls back
// to another one, perhaps another company's, and records nothing. No client's prompt goes to that model
// until somebody has chosen it.
type fallback struct {
	checked bool
	missing *rpc.ModelRef // the session's own model, if the check has found that Pi did fall back
}

func (f *fallback) missingModel() *rpc.ModelRef {
	if f == nil {
		return nil
	}
	return f.missing
}

// sessionModel is the model that a branch goes on with. find looks up a model that Pi offers.
func sessionModel(recorded history.Models, find func(rpc.ModelRef) (rpc.Model, bool)) rpc.ModelRef {
	if recorded.Chosen != (chat.ModelRef{}) {
		if model, known := find(rpc.ModelRef(recorded.Chosen)); !known || model.Virtual {
			return rpc.ModelRef(recorded.Chosen)
		}
	}
	return rpc.ModelRef(recorded.Last)
}

// checkFallback finds out, in the background, whether Pi has fallen back as it read the session's file.
func (b *bindingState) checkFallback() {
	b.fallback = nil
	t, err := b.file.transcript()
	if err != nil || b.pi.Model == nil || b.pi.Busy {
		return
	}
	recorded, current := t.Models(b.pi.LeafID), chat.ModelRef(*b.pi.Model)
	if recorded.Last.ModelID == "" || recorded.Last == current && cmp.Or(recorded.Chosen, current) == current {
		return
	}
	b.fallback = &fallback{}
	pi, doubt := b.client, actor.Own(b.loop, b.fallback)
	actor.Go(func() {
		missing := pi.findMissingModel(recorded, rpc.ModelRef(current))
		doubt.Do(func(f *fallback) { f.checked, f.missing = true, missing })
	})
}

// findMissingModel returns the session's own model, if Pi uses the current one only because it lacks that.
func (pi *piClient) findMissingModel(recorded history.Models, current rpc.ModelRef) *rpc.ModelRef {
	catalog, err := pi.catalog(pi.ctx)
	if err != nil {
		slog.Debug("cannot check a session's model", "session", pi.target.SessionID, "error", err)
		return nil
	}
	own := sessionModel(recorded, catalog.Model)
	// A terminal that has the session's model and uses another was told to, as by --model. A worker never is.
	if _, offered := catalog.Model(own); own == current || offered && pi.Worker == nil {
		return nil
	}
	return &own
}

// requireModel refuses to let Pi use a fallback, unless the client has named a model. If the session's
// own model has come back, as after /login, it returns to that. It is part of a job.
func (pi *piClient) requireModel(ctx context.Context, named *rpc.ModelRef) error {
	if named != nil {
		return nil
	}
	missing, err := actor.Await(ctx, pi.state, func(b *bindingState) (*rpc.ModelRef, bool) {
		return b.fallback.missingModel(), b.fallback == nil || b.fallback.checked
	})
	if missing == nil {
		return err
	}
	catalog, err := pi.catalog(ctx)
	if err != nil {
		return err
	}
	if _, offered := catalog.Model(*missing); offered {
		return pi.configure(ctx, missing, "")
	}
	const message = "This session's model, %s/%s, is no longer available. Choose a model to go on with."
	return refusedForPi("model-missing", fmt.Sprintf(message, missing.ProviderID, missing.ModelID))
}

// configure sets whichever of the model and the thinking level is given, and differs from Pi's.
func (pi *piClient) configure(ctx context.Context, model *rpc.ModelRef, thinking string) error {
	var sameThinking bool
	pi.state.Do(func(b *bindingState) {
		// The model that Pi fell back to is set even so, because Pi has to record the choice.
		if sameModel(model, b.pi.Model) && b.fallback == nil {
			model = nil
		}
		sameThinking = thinking == "" || thinking == b.pi.Thinking
	})
	if model == nil && sameThinking {
		return nil
	}
	err := pi.call(ctx, rpc.SessionModel, rpc.ConfigureParams{Target: pi.target, Model: model, Thinking: thinking}, nil)
	if err == nil && model != nil {
		pi.state.Do(func(b *bindingState) { b.fallback = nil })
	}
	return err
}

func sameModel(a, b *rpc.ModelRef) bool { return a == b || a != nil && b != nil && *a == *b }
