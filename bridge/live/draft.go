package live

import (
	"context"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

type (
	// Draft is the content of a session's composer.
	Draft = unsent.Draft
	// DraftImage is an attachment of a [Draft].
	DraftImage = unsent.Image
)

// NewDraftImage prepares an image for [Hub.SetDraft].
func NewDraftImage(content rpc.Content, filename string) DraftImage {
	return unsent.NewImage(content, filename)
}

// Draft returns a session's draft.
func (h *Hub) Draft(ctx context.Context, id string) (Draft, error) {
	return query(h, id, func(s *session.Session) (Draft, error) { return s.Draft(ctx) })
}

// SetDraft replaces a session's draft, unless it has changed since the revision that next names.
// Nil images and nil notes stay as they are, and an image that has only an id is one that the draft has already.
// The result has no notes, and its images have no URLs.
func (h *Hub) SetDraft(ctx context.Context, id string, next Draft) (Draft, error) {
	return query(h, id, func(s *session.Session) (Draft, error) { return s.SetDraft(ctx, next) })
}

// Withdraw returns an unconfirmed prompt to the draft.
func (h *Hub) Withdraw(ctx context.Context, id, promptID string) error {
	return h.command(id, func(s *session.Session) error { return s.Withdraw(ctx, promptID) })
}
