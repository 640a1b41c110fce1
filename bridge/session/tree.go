package session

import (
	"context"
	"errors"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// Destination is a place in a session's tree. It has one of its two ids.
type Destination struct {
	// Before is a message to revert to just before. What follows it stays listed until the next prompt.
	Before string
	// Node is one of the tree's.
	Node string
}

// route is the way to a destination, for Pi and for the files.
type route struct {
	navigation rpc.NavigateParams
	files      changes.Move
}

func (v View) routeTo(to Destination) (r route, err error) {
	var keeps func(messageID string) bool
	if to.Before != "" {
		r.navigation, keeps, err = v.revertTo(to.Before)
	} else {
		r.navigation, keeps, err = v.moveTo(to.Node)
	}
	if err != nil {
		return route{}, err
	}
	shows, showsErr := v.transcript.Shows(v.leaf)
	knows, knowsErr := v.modelKnows()
	r.files.Leaves = func(id string) bool { return shows(id) && !keeps(id) }
	r.files.Enters = func(id string) bool { return keeps(id) && !knows(id) }
	return r, errors.Join(showsErr, knowsErr)
}

func (v View) revertTo(messageID string) (move rpc.NavigateParams, keeps func(string) bool, err error) {
	message, err := v.Message(messageID)
	if err != nil {
		return move, nil, err
	}
	if message.Info.Assistant != nil { // as in OpenCode, a reply is reverted with its prompt
		messageID = message.Info.ParentID
	}
	_, move.From, _ = v.transcript.Reverted(v.leaf)
	move.Revert = messageID
	if move.EntryID, err = v.transcript.Entry(v.leaf, messageID); err != nil {
		return move, nil, err
	}
	shows, err := v.transcript.Shows(v.leaf)
	return move, func(id string) bool { return id < messageID && shows(id) }, err
}

func (v View) moveTo(node string) (move rpc.NavigateParams, keeps func(string) bool, err error) {
	entryID, known := v.transcript.Resolve(node)
	if node == "" || !known {
		return move, nil, refusal.New(refusal.ErrNotFound, "node %q not found in this session's tree", node)
	}
	at := v.transcript.Position(entryID)
	shows, err := v.transcript.Shows(entryID)
	// Pi stops just before a prompt.
	keeps = func(id string) bool { return shows(id) && (id != at.MessageID || id != at.PromptID) }
	return rpc.NavigateParams{EntryID: entryID}, keeps, err
}

// modelKnows returns a test of whether a message is on the branch, and is not reverted.
func (v View) modelKnows() (func(messageID string) bool, error) {
	shows, err := v.transcript.Shows(v.leaf)
	first, _, isReverted := v.transcript.Reverted(v.leaf)
	return func(id string) bool { return (!isReverted || id < first) && shows(id) }, err
}

// PreviewMove lists the files that would follow a move.
func (s *Session) PreviewMove(ctx context.Context, to Destination) (changes.Review, error) {
	view, err := s.View()
	if err != nil {
		return changes.Review{}, err
	}
	r, err := view.routeTo(to)
	if err != nil {
		return changes.Review{}, err
	}
	files, err := s.Changes()
	if err != nil {
		return changes.Review{}, err
	}
	return files.PreviewMove(ctx, r.files), nil
}

// whileIdle runs a change of an idle session's place in its tree.
func (s *Session) whileIdle(ctx context.Context, work func(*Binding, View, changes.Session) (*changes.Followed, error)) (*changes.Followed, error) {
	return change(ctx, s, func(b *Binding) (*changes.Followed, error) {
		view, viewErr := b.View()
		files, filesErr := s.Changes()
		if err := errors.Join(viewErr, filesErr, ask(s, b.mustBeIdle)); err != nil {
			return nil, err
		}
		return work(b, view, files)
	})
}

func (b *Binding) navigate(ctx context.Context, move rpc.NavigateParams) error {
	move.Target = b.target
	return b.call(ctx, rpc.SessionNavigate, move, nil)
}

// Move takes the conversation to a destination and, if asked, the files too. If they cannot be written, neither moves.
func (s *Session) Move(ctx context.Context, to Destination, withFiles bool) (*changes.Followed, error) {
	return s.whileIdle(ctx, func(b *Binding, view View, files changes.Session) (*changes.Followed, error) {
		r, err := view.routeTo(to)
		if err != nil {
			return nil, err
		}
		if !withFiles {
			return nil, b.navigate(ctx, r.navigation)
		}
		ctx := context.WithoutCancel(ctx) // a client that leaves must not part the two
		followed, err := files.FollowMove(ctx, r.files)
		if err != nil {
			return nil, err
		}
		if err := b.navigate(ctx, r.navigation); err != nil {
			if followed.UndoID != "" {
				_, undoErr := files.Undo(ctx, changes.UndoRequest{UndoID: followed.UndoID})
				err = errors.Join(err, undoErr)
			}
			return nil, err
		}
		return &followed, s.TieToRevert([]string{followed.UndoID})
	})
}

// TieToRevert has [Session.Unrevert] reverse some undos, if the session is reverted.
func (s *Session) TieToRevert(undoIDs []string) error {
	view, viewErr := s.View()
	files, filesErr := s.Changes()
	if err := errors.Join(viewErr, filesErr); err != nil {
		return err
	}
	if _, from, isReverted := view.transcript.Reverted(view.leaf); isReverted {
		return files.TieToRevert(from, undoIDs)
	}
	return nil
}

// Unrevert brings back what was reverted, with the files if they went too.
func (s *Session) Unrevert(ctx context.Context) (*changes.Followed, error) {
	return s.whileIdle(ctx, func(b *Binding, view View, files changes.Session) (*changes.Followed, error) {
		_, from, isReverted := view.transcript.Reverted(view.leaf)
		if !isReverted {
			return nil, nil
		}
		ctx := context.WithoutCancel(ctx)
		followed, err := files.Unrevert(ctx, from)
		if err != nil {
			return nil, err
		}
		return followed, b.navigate(ctx, rpc.NavigateParams{EntryID: from})
	})
}
