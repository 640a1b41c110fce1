package session

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

// SetNextModel chooses the model or the thinking level for the next prompt, and leaves a run that is under way
// as it is. If no Pi here holds the session, there is no such run, so it is the same as [Session.Configure].
func (c Composer) SetNextModel(ctx context.Context, choice events.ModelChoice) error {
	held := actor.Ask(c.session.state, func(st *sessionState) bool {
		if st.holder != nil {
			st.setNextModel(&choice)
		}
		return st.holder != nil
	})
	if held {
		return nil
	}
	return c.session.Configure(ctx, choice.Model, choice.Thinking)
}

// setNextModel takes nil to drop the choice.
func (st *sessionState) setNextModel(choice *events.ModelChoice) {
	st.unsent.SetNextModel(choice)
	if b := st.bindings[st.holder]; b != nil {
		b.nextModel = choice
	}
}

// keepChoiceOfBlank is for a Pi that leaves. Until the session has a file, only that Pi knows which model was chosen.
func (st *sessionState) keepChoiceOfBlank(b *bindingState) {
	if st.blank != nil && st.hasChosenModel && b.nextModel == nil {
		st.setNextModel(&events.ModelChoice{Model: b.pi.Model, Thinking: b.pi.Thinking})
	}
}

// withNextModel gives the choice to a prompt that is the draft, unless the prompt has made its own.
func (st *sessionState) withNextModel(prompt Prompt) Prompt {
	if prompt.Draft == nil || prompt.Model != nil || prompt.Thinking != "" {
		return prompt
	}
	if choice := st.unsent.NextModel(); choice != nil {
		prompt.Model, prompt.Thinking = choice.Model, choice.Thinking
	}
	return prompt
}

// dropNextModelIfApplied waits for an empty queue, because a queued prompt may name another model.
func (st *sessionState) dropNextModelIfApplied(b *bindingState) {
	choice := b.nextModel
	if choice != nil && !b.ended && len(b.queue()) == 0 && hasChoice(b.pi.State, *choice) {
		st.setNextModel(nil)
	}
}

// hasChoice reports whether Pi uses all that a choice names.
func hasChoice(pi rpc.State, choice events.ModelChoice) bool {
	return (choice.Model == nil || sameModel(choice.Model, pi.Model)) && (choice.Thinking == "" || choice.Thinking == pi.Thinking)
}
