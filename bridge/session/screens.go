package session

import (
	"context"
	"log/slog"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// A worker draws its screens at a width in this range.
	minColumns, maxColumns = 20, 500
	// maxKeys is far more than anyone types while one request is under way. A paste counts as one.
	maxKeys = 1000
)

var errScreenCovered = refusal.Coded(refusal.ErrConflict, "screen-covered", "the screen takes no keys while something else has the terminal's keyboard")

// Screen is a question of kind custom: a terminal component of another extension.
type Screen struct {
	session *Session
	id      string
}

// Screen returns the screen of a question, which need not be open.
func (s *Session) Screen(questionID string) Screen { return Screen{s, questionID} }

// ShowScreen takes what a screen shows now.
func (b *Binding) ShowScreen(params rpc.ScreenParams) error {
	b.session.dialogs.Do(func(set *dialogs.Set) { set.SetLines(params.ID, params.Lines) })
	return nil
}

// Lines returns what it shows, and the last event that this contains. A worker draws it first, at a new width unless that
// is zero. A terminal's has the terminal's width.
func (s Screen) Lines(ctx context.Context, columns int) (lines []string, eventID string, err error) {
	if b := s.session.Holder(); b != nil {
		b.pi.draw(ctx, columns)
	}
	s.session.dialogs.Do(func(set *dialogs.Set) {
		lines, err = set.Lines(s.id)
		eventID = s.session.services.Feed.LastID()
	})
	return lines, eventID, err
}

// Press gives it keys, in order. Those that come after it has closed go nowhere.
func (s Screen) Press(ctx context.Context, keys []string) error {
	if len(keys) > maxKeys {
		return refusal.New(refusal.ErrInvalid, "a request may have at most %d keys", maxKeys)
	}
	b := s.session.Holder()
	if b == nil || !s.isOpen() {
		return dialogs.ErrNotOpen
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var taken bool
	if err := b.pi.call(ctx, rpc.UIKeys, rpc.KeysParams{Target: b.pi.target, ID: s.id, Keys: keys}, &taken); err != nil {
		return err
	}
	if !taken && s.isOpen() {
		return errScreenCovered
	}
	return nil
}

func (s Screen) isOpen() bool {
	return actor.Ask(s.session.dialogs, func(set *dialogs.Set) bool {
		_, err := set.Lines(s.id)
		return err == nil
	})
}

// draw has a worker draw its screens and widgets. By itself it does so only while a page shows its session.
func (pi *piClient) draw(ctx context.Context, columns int) {
	if pi.Worker == nil {
		return
	}
	if columns != 0 {
		columns = min(max(columns, minColumns), maxColumns)
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if err := pi.call(ctx, rpc.UIDraw, rpc.DrawParams{Target: pi.target, Columns: columns}, nil); err != nil {
		slog.Debug("a worker did not draw", "session", pi.target.SessionID, "error", err)
	}
}
