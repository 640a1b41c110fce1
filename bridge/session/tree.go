package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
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

// Tree moves a session within its tree of branches.
type Tree struct{ session *Session }

// Tree returns the session's tree.
func (s *Session) Tree() Tree { return Tree{s} }

// Moved is a session that has gone to another place in its tree.
type Moved struct {
	chat.Session
	// Files is what became of the project's files, if they moved too.
	Files *changes.Followed `json:"files,omitempty"`
}

// MarshalJSON adds Files to the session's own encoding, which would otherwise stand for the whole.
func (m Moved) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(m.Session)
	if err != nil || m.Files == nil {
		return encoded, err
	}
	files, err := json.Marshal(m.Files)
	return fmt.Appendf(bytes.TrimSuffix(encoded, []byte("}")), `,"files":%s}`, files), err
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
func (t Tree) PreviewMove(ctx context.Context, to Destination) (changes.Review, error) {
	view, err := t.session.View()
	if err != nil {
		return changes.Review{}, err
	}
	r, err := view.routeTo(to)
	if err != nil {
		return changes.Review{}, err
	}
	files, err := t.session.Changes()
	if err != nil {
		return changes.Review{}, err
	}
	return files.Reviews.PreviewMove(ctx, r.files), nil
}

// whileIdle runs a job that moves an idle session, and describes the session afterwards.
func (t Tree) whileIdle(ctx context.Context, move func(*piClient, View, changes.Session) (*changes.Followed, error)) (Moved, error) {
	followed, err := withPi(ctx, t.session, func(pi *piClient) (*changes.Followed, error) {
		view, viewErr := pi.view()
		files, filesErr := t.session.Changes()
		if err := errors.Join(viewErr, filesErr, pi.mustBeIdle()); err != nil {
			return nil, err
		}
		return move(pi, view, files)
	})
	if err != nil {
		return Moved{}, err
	}
	summary, err := t.session.Summary()
	return Moved{Session: summary.Session, Files: followed}, err
}

// Move takes the conversation to a destination and, if asked, the files too. If they cannot be written, neither moves.
func (t Tree) Move(ctx context.Context, to Destination, withFiles bool) (Moved, error) {
	return t.whileIdle(ctx, func(pi *piClient, view View, files changes.Session) (*changes.Followed, error) {
		r, err := view.routeTo(to)
		if err != nil {
			return nil, err
		}
		if !withFiles {
			return nil, pi.navigate(ctx, r.navigation)
		}
		ctx := context.WithoutCancel(ctx) // a client that leaves must not part the two
		followed, err := files.Undos.FollowMove(ctx, r.files)
		if err != nil {
			return nil, err
		}
		if err := pi.navigate(ctx, r.navigation); err != nil {
			if followed.UndoID != "" {
				_, undoErr := files.Undos.Undo(ctx, changes.UndoRequest{UndoID: followed.UndoID})
				err = errors.Join(err, undoErr)
			}
			return nil, err
		}
		return &followed, t.TieToRevert([]string{followed.UndoID})
	})
}

// TieToRevert has [Tree.Unrevert] reverse some undos, if the session is reverted.
func (t Tree) TieToRevert(undoIDs []string) error {
	view, viewErr := t.session.View()
	files, filesErr := t.session.Changes()
	if err := errors.Join(viewErr, filesErr); err != nil {
		return err
	}
	if _, from, isReverted := view.transcript.Reverted(view.leaf); isReverted {
		return files.Undos.TieToRevert(from, undoIDs)
	}
	return nil
}

// Unrevert brings back what was reverted, with the files if they went too.
func (t Tree) Unrevert(ctx context.Context) (Moved, error) {
	return t.whileIdle(ctx, func(pi *piClient, view View, files changes.Session) (*changes.Followed, error) {
		_, from, isReverted := view.transcript.Reverted(view.leaf)
		if !isReverted {
			return nil, nil
		}
		ctx := context.WithoutCancel(ctx)
		followed, err := files.Undos.Unrevert(ctx, from)
		if err != nil {
			return nil, err
		}
		return followed, pi.navigate(ctx, rpc.NavigateParams{EntryID: from})
	})
}
