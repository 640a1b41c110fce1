package live

import (
	"context"
	"errors"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

// navigate moves an idle session to the entry that pick chooses, if it chooses one.
func (h *Hub) navigate(ctx context.Context, id string, pick func(View) (rpc.NavigateParams, error)) (chat.Session, error) {
	return h.after(id, h.change(ctx, id, func(s *session) error {
		view, err := s.view()
		if err := errors.Join(err, s.mustBeIdle()); err != nil {
			return err
		}
		move, err := pick(view)
		if err != nil || move.EntryID == "" {
			return err
		}
		move.Target = s.target
		return s.call(ctx, rpc.SessionNavigate, move, nil)
	}))
}

// Revert moves to just before a message. What follows stays listed until the next prompt.
func (h *Hub) Revert(ctx context.Context, id, messageID string) (chat.Session, error) {
	return h.navigate(ctx, id, func(v View) (move rpc.NavigateParams, err error) {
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
func (h *Hub) Unrevert(ctx context.Context, id string) (chat.Session, error) {
	return h.navigate(ctx, id, func(v View) (move rpc.NavigateParams, _ error) {
		_, move.EntryID, _ = v.transcript.Reverted(v.leaf)
		return move, nil
	})
}

// Move goes to a node of the session's tree.
func (h *Hub) Move(ctx context.Context, id, entryID string) (chat.Session, error) {
	return h.navigate(ctx, id, func(v View) (rpc.NavigateParams, error) {
		current, known := v.transcript.Resolve(entryID)
		if entryID == "" || !known {
			return rpc.NavigateParams{}, refuse(ErrNotFound, "node %q not found in this session's tree", entryID)
		}
		return rpc.NavigateParams{EntryID: current}, nil
	})
}
