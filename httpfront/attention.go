package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/events"
)

// attentionRoutes tell which sessions need the user, and take what the user has seen.
type attentionRoutes struct{ tracker *attention.Tracker }

func (s attentionRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/attention", answer(s.list)).Methods(http.MethodGet)
	r.Handle("/api/easel/attention/read", fromUser(s.markRead)).Methods(http.MethodPut)
	r.Handle("/api/easel/attention/viewing", fromUser(s.view)).Methods(http.MethodPut)
	r.Handle("/api/easel/attention/import", fromUser(s.importMarks)).Methods(http.MethodPost)
}

// fromUser makes a handler that takes a body and answers 204. It refuses the unseen page, which is not the user's.
func fromUser[T any](serve func(*http.Request, T) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if callerOf(r).unseen {
			return failWith(http.StatusForbidden, "the page in Easel's own browser cannot act for the user")
		}
		body, err := decode[T](r, smallBody)
		if err != nil {
			return err
		}
		if err := serve(r, body); err != nil {
			return err
		}
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
}

func (s attentionRoutes) list(r *http.Request) ([]events.Attention, error) {
	return s.tracker.List(r.Context())
}

// ReadBody has, for each session that has been read, its time of update then.
type ReadBody struct {
	Times map[string]int64 `json:"times"`
}

func (s attentionRoutes) markRead(_ *http.Request, body ReadBody) error {
	return s.tracker.MarkRead(body.Times)
}

func (s attentionRoutes) view(_ *http.Request, body attention.Viewing) error {
	return s.tracker.View(body)
}

func (s attentionRoutes) importMarks(r *http.Request, body attention.BrowserMarks) error {
	return s.tracker.Import(r.Context(), body)
}
