package session

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/rpc"
)

// When Pi opens a session whose model it no longer has, it falls back to another one, perhaps another
// company's, and records nothing. No client's prompt goes to that model until somebody has chosen it.

// fallback is what a binding knows about that.
type fallback struct {
	missing *rpc.ModelRef // the session's own model, while Pi uses one that nobody chose
	checked chan struct{} // closed once missing is known; nil if there was no doubt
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

// storedModel is the model of a session that no Pi here holds, or nil if it cannot be known without starting one.
func (s *Session) storedModel(view View) *rpc.ModelRef {
	if recorded := view.transcript.Models(view.leaf); recorded.Last.ModelID != "" {
		return new(sessionModel(recorded, s.services.Catalog.Model))
	}
	return s.services.Catalog.DefaultModel(view.transcript.Position(view.leaf).Directory)
}

// checkFallback finds out, in the background, whether Pi has fallen back as it read the session's file.
func (b *Binding) checkFallback() {
	b.fallback = fallback{}
	t, err := b.transcript()
	if err != nil || b.started.Model == nil || b.started.Busy {
		return
	}
	recorded, current := t.Models(b.started.LeafID), chat.ModelRef(*b.started.Model)
	if recorded.Last.ModelID == "" || recorded.Last == current && cmp.Or(recorded.Chosen, current) == current {
		return
	}
	s, checked := b.session, make(chan struct{})
	b.fallback.checked = checked
	background(func() {
		defer close(checked)
		catalog, err := b.Catalog(s.ctx)
		if err != nil {
			slog.Debug("cannot check a session's model", "session", s.id, "error", err)
			return
		}
		own := sessionModel(recorded, catalog.Model)
		// A terminal that has the session's model and uses another was told to, as by --model. A worker never is.
		if _, offered := catalog.Model(own); own == rpc.ModelRef(current) || offered && b.pi.Worker == nil {
			return
		}
		s.do(func() {
			if b.fallback.checked == checked {
				b.fallback.missing = &own
				s.publishState()
			}
		})
	})
}

// noticeModelChoice ends a fallback once the user has changed the model, or has run a prompt, at the terminal.
func (b *Binding) noticeModelChoice(old rpc.State) {
	if now := b.started; now.Busy && !now.Compacting || !sameModel(now.Model, old.Model) {
		b.fallback = fallback{}
	}
}

func sameModel(a, b *rpc.ModelRef) bool { return a == b || a != nil && b != nil && *a == *b }

// requireModel refuses to let Pi use a fallback, unless the client has named a model. If the session's
// own model has come back, as after /login, it returns to that. It is part of a change.
func (b *Binding) requireModel(ctx context.Context, named *rpc.ModelRef) error {
	checked := ask(b.session, func() chan struct{} { return b.fallback.checked })
	if named != nil || checked == nil {
		return nil
	}
	select {
	case <-checked:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	missing := ask(b.session, func() *rpc.ModelRef { return b.fallback.missing })
	if missing == nil {
		return nil
	}
	catalog, err := b.Catalog(ctx)
	if err != nil {
		return err
	}
	if _, offered := catalog.Model(*missing); offered {
		return b.configure(ctx, missing, "")
	}
	const message = "This session's model, %s/%s, is no longer available. Choose a model to go on with."
	return &rpc.Error{Message: fmt.Sprintf(message, missing.ProviderID, missing.ModelID)}
}

// Configure sets the model, the thinking level, or both.
func (s *Session) Configure(ctx context.Context, model *rpc.ModelRef, thinking string) error {
	return s.change(ctx, func(b *Binding) error { return b.configure(ctx, model, thinking) })
}

func (b *Binding) configure(ctx context.Context, model *rpc.ModelRef, thinking string) error {
	s := b.session
	var sameThinking bool
	s.do(func() {
		// Choosing the model that Pi fell back to is a change, because Pi has to record it.
		if sameModel(model, b.started.Model) && b.fallback.checked == nil {
			model = nil
		}
		sameThinking = !changesThinking(b.started.State, thinking)
	})
	if model == nil && sameThinking {
		return nil
	}
	err := b.call(ctx, rpc.SessionModel, rpc.ConfigureParams{Target: b.target, Model: model, Thinking: thinking}, nil)
	if err == nil && model != nil {
		s.do(func() {
			b.fallback = fallback{}
			s.publishState()
		})
	}
	return err
}

// changesModel reports whether a choice of model and thinking level, of which either may be missing, differs from Pi's.
func changesModel(pi rpc.State, model *rpc.ModelRef, thinking string) bool {
	return model != nil && !sameModel(model, pi.Model) || changesThinking(pi, thinking)
}

// changesThinking takes "default", which is OpenCode's word for no choice, as none.
func changesThinking(pi rpc.State, thinking string) bool {
	return thinking != "" && thinking != "default" && thinking != pi.Thinking
}
