package httpfront

import (
	"net/http"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

func draftRoutes(r *mux.Router, sc scope) {
	r.Handle("/api/easel/session/{id}/draft", inSession(sc, getDraft)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/draft", inSession(sc, putDraft)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/queued-images/{image}", inSession(sc, getQueuedImage)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/withdraw", inSession(sc, withdraw)).Methods(http.MethodPost)
}

func getDraft(s *session.Session, r *http.Request) (unsent.Draft, error) {
	since, _ := strconv.ParseInt(r.URL.Query().Get("since"), 10, 64) // without a number, the answer has all content
	return s.Composer().Draft(r.Context(), since)
}

// DraftBody replaces the draft that has this revision.
type DraftBody struct {
	Text     *string `json:"text" ts:"string"`
	Revision int64   `json:"revision"`
	// Images stay as they are if this is absent.
	Images []DraftBodyImage `json:"images,omitzero"`
	// Notes stay as they are if this is absent.
	Notes []DraftBodyNote `json:"notes,omitzero" ts:"(Note | Pick<Note, 'id'> | Pick<Note, 'id' | 'comment' | 'revision' | 'changed'>)[]"`
}

// DraftBodyNote is a whole note if it has elements, and otherwise the draft's note with that id.
// That note stays as it is, unless a comment is given. Then it takes the comment, the revision and changed.
type DraftBodyNote struct {
	surface.Note
	Comment *string `json:"comment"`
}

func (b DraftBodyNote) note() unsent.Note {
	if b.Comment != nil {
		b.Note.Comment = *b.Comment
	}
	return unsent.Note{Note: b.Note, Unedited: b.Comment == nil && b.Elements == nil}
}

// DraftBodyImage is a new image if it has a URL, and otherwise the draft's image with that id.
// Copies share their id, and the file name tells them apart.
type DraftBodyImage struct {
	ID       string `json:"id,omitempty"`
	Mime     string `json:"mime,omitempty"`
	Filename string `json:"filename,omitempty"`
	URL      string `json:"url,omitempty"`
}

// maxDraftImages is far more than any model takes in one message.
const maxDraftImages = 1000

func (b DraftBody) draft() (unsent.Draft, error) {
	switch {
	case b.Text == nil:
		return unsent.Draft{}, failWith(http.StatusBadRequest, "a draft needs its text, even if that is empty")
	case len(b.Images) > maxDraftImages:
		return unsent.Draft{}, failWith(http.StatusBadRequest, "a draft may have at most %d images", maxDraftImages)
	}
	draft := unsent.Draft{Text: *b.Text, Revision: b.Revision}
	if b.Notes != nil {
		draft.Notes = make([]unsent.Note, len(b.Notes))
	}
	for i, note := range b.Notes {
		draft.Notes[i] = note.note()
	}
	if b.Images != nil {
		draft.Images = make([]unsent.Image, len(b.Images))
	}
	for i, image := range b.Images {
		if image.URL == "" {
			draft.Images[i] = unsent.Image{ID: image.ID, Filename: image.Filename}
			continue
		}
		content, err := parseImage(image.URL, image.Filename)
		if err != nil {
			return draft, failWith(http.StatusBadRequest, "images[%d]: %v", i, err)
		}
		draft.Images[i] = unsent.NewImage(content, image.Filename)
	}
	return draft, nil
}

func putDraft(s *session.Session, r *http.Request) (unsent.Draft, error) {
	body, err := decode[DraftBody](r, largeBody)
	if err != nil {
		return unsent.Draft{}, err
	}
	draft, err := body.draft()
	if err != nil {
		return unsent.Draft{}, err
	}
	return s.Composer().SetDraft(r.Context(), draft)
}

func getQueuedImage(s *session.Session, r *http.Request) (unsent.Image, error) {
	return s.Composer().QueuedImage(mux.Vars(r)["image"])
}

func withdraw(s *session.Session, r *http.Request) (bool, error) {
	body, err := decode[struct{ ID string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.Composer().Withdraw(r.Context(), body.ID)
}
