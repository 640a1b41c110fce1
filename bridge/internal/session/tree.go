package session

import (
	"context"
	"errors"

	"github.com/pi-easel/pi-easel/bridge/internal/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// navigate moves an idle session to the entry that pick chooses, if it chooses one.
func (s *Session) navigate(ctx context.Context, pick func(View) (rpc.NavigateParams, error)) error {
	return s.change(ctx, func(b *Binding) error {
		view, err := b.View()
		if err := errors.Join(err, ask(s, b.mustBeIdle)); err != nil {
			return err
		}
		move, err := pick(view)
		if err != nil || move.EntryID == "" {
			return err
		}
		move.Target = b.target
		return b.call(ctx, rpc.SessionNavigate, move, nil)
	})
}

// Revert moves to just before a message. What follows stays listed until the next prompt.
func (s *Session) Revert(ctx context.Context, messageID string) error {
	return s.navigate(ctx, func(v View) (move rpc.NavigateParams, err error) {
		message, err := v.Message(messageID)
		if err != nil {
			return move, err
		}
		if message.Info.Assistant != nil { // as in OpenCode, a reply is reverted with its prompt
			messageID = message.Info.ParentID
		}
		_, move.From, _ = v.transcript.Reverted(v.leaf)
		move.Revert = messageID
		move.EntryID, err = v.transcript.Entry(v.leaf, messageID)
		return move, err
	})
}

// Unrevert undoes Revert.
func (s *Session) Unrevert(ctx context.Context) error {
	return s.navigate(ctx, func(v View) (move rpc.NavigateParams, _ error) {
		_, move.EntryID, _ = v.transcript.Reverted(v.leaf)
		return move, nil
	})
}

// Move goes to a node of the session's tree.
func (s *Session) Move(ctx context.Context, entryID string) error {
	return s.navigate(ctx, func(v View) (rpc.NavigateParams, error) {
		current, known := v.transcript.Resolve(entryID)
		if entryID == "" || !known {
			return rpc.NavigateParams{}, refusal.New(refusal.ErrNotFound, "node %q not found in this session's tree", entryID)
		}
		return rpc.NavigateParams{EntryID: current}, nil
	})
}
