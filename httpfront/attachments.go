package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/session"
)

func attachmentRoutes(r *mux.Router, sc scope) {
	r.Handle("/api/easel/session/{id}/attachments", inSession(sc, attach)).Methods(http.MethodPost)
}

func attach(s *session.Session, r *http.Request) (attachments.File, error) {
	body, err := limitBody(r, attachments.MaxBytes)
	if err != nil {
		return attachments.File{}, err
	}
	return s.Composer().Attach(r.URL.Query().Get("name"), body)
}
