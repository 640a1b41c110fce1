package httpfront

import (
	"net/http"
	"time"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/surface"
)

// surfaceRoutes are the browser's end of the surface bridge.
type surfaceRoutes struct {
	scope
	broker *surface.Broker
}

func (s surfaceRoutes) register(r *mux.Router) {
	r.Handle(surface.PollPath, answer(s.poll)).Methods(http.MethodGet)
	r.Handle(surface.SettlePath, answer(s.settle)).Methods(http.MethodPost)
	r.Handle("/api/easel/surfaces", answer(s.listModules)).Methods(http.MethodGet)
}

const maxPolledSessions = 100

// Polled holds the operations that a page is to perform.
type Polled struct {
	Operations []surface.Operation `json:"operations"`
}

func (s surfaceRoutes) poll(r *http.Request) (Polled, error) {
	query := r.URL.Query()
	sessions := query["sessionId"]
	anySession := query.Has("anySession")
	if (len(sessions) == 0 && !anySession) || len(sessions) > maxPolledSessions {
		return Polled{}, failWith(http.StatusBadRequest, "a poll names 1 to %d sessions, each as sessionId", maxPolledSessions)
	}
	hold := surface.MaxHold
	if query.Has("hold") {
		milliseconds, err := queryInt(r, "hold")
		if err != nil {
			return Polled{}, err
		}
		hold = time.Duration(min(milliseconds, hold.Milliseconds())) * time.Millisecond
	}
	operations := s.broker.Queue.Poll(r.Context(), surface.Poll{
		ClientID: query.Get("clientId"), Sessions: sessions, Hold: hold,
		AnySession: anySession, ReportsIdle: query.Get("clientId") != "" && query.Has("idle"), Unseen: callerOf(r).unseen,
	})
	return Polled{Operations: append([]surface.Operation{}, operations...)}, nil
}

func (s surfaceRoutes) settle(r *http.Request) (map[string]int, error) {
	body, err := decode[struct {
		SessionID string
		Results   []surface.Result
	}](r, largeBody)
	if err != nil {
		return nil, err
	}
	if body.SessionID == "" {
		return nil, failWith(http.StatusBadRequest, "a settle needs sessionId and results")
	}
	return map[string]int{"settled": s.broker.Queue.Settle(body.SessionID, body.Results)}, nil
}

func (s surfaceRoutes) listModules(r *http.Request) ([]surface.Module, error) {
	return append([]surface.Module{}, s.broker.Modules.For(s.sessions.Tasks().ProjectOf(s.directory(r)))...), nil
}
