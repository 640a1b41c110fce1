package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

func (s *Server) draftRoutes(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/draft", answer(s.getDraft)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/draft", answer(s.putDraft)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/withdraw", answer(s.withdraw)).Methods(http.MethodPost)
}

func (s *Server) getDraft(r *http.Request) (live.Draft, error) {
	return s.hub.Draft(r.Context(), sessionID(r))
}

// DraftBody replaces the draft that has this revision.
type DraftBody struct {
	Text     *string `json:"text" ts:"string"`
	Revision int64   `json:"revision"`
	// Images stay as they are if this is absent.
	Images []DraftBodyImage `json:"images,omitzero"`
	// Notes stay as they are if this is absent.
	Notes []surface.Note `json:"notes,omitzero"`
}

// DraftBodyImage is a new image if it has a URL, and otherwise the draft's image with that id.
type DraftBodyImage struct {
	ID       string `json:"id,omitempty"`
	Mime     string `json:"mime,omitempty"`
	Filename string `json:"filename,omitempty"`
	URL      string `json:"url,omitempty"`
}

// maxDraftImages is far more than any model takes in one message.
const maxDraftImages = 1000

func (b DraftBody) draft() (live.Draft, error) {
	switch {
	case b.Text == nil:
		return live.Draft{}, failWith(http.StatusBadRequest, "a draft needs its text, even if that is empty")
	case len(b.Images) > maxDraftImages:
		return live.Draft{}, failWith(http.StatusBadRequest, "a draft may have at most %d images", maxDraftImages)
	}
	draft := live.Draft{Text: *b.Text, Notes: b.Notes, Revision: b.Revision}
	if b.Images != nil {
		draft.Images = make([]live.DraftImage, len(b.Images))
	}
	for i, image := range b.Images {
		if image.URL == "" {
			draft.Images[i].ID = image.ID
			continue
		}
		content, err := parseImage(image.URL)
		if err != nil {
			return draft, failWith(http.StatusBadRequest, "images[%d]: %v", i, err)
		}
		draft.Images[i] = live.NewDraftImage(content, image.Filename)
	}
	return draft, nil
}

func (s *Server) putDraft(r *http.Request) (live.Draft, error) {
	body, err := decode[DraftBody](r, largeBody)
	if err != nil {
		return live.Draft{}, err
	}
	draft, err := body.draft()
	if err != nil {
		return live.Draft{}, err
	}
	return s.hub.SetDraft(r.Context(), sessionID(r), draft)
}

func (s *Server) withdraw(r *http.Request) (bool, error) {
	body, err := decode[struct{ ID string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.hub.Withdraw(r.Context(), sessionID(r), body.ID)
}
