package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge"
)

// trustRoutes read and save the user's trust in a project.
type trustRoutes struct {
	scope
	hub *bridge.Hub
}

func (s trustRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/trust", answer(s.get)).Methods(http.MethodGet)
	r.Handle("/api/easel/trust", answer(s.set)).Methods(http.MethodPut)
}

func (s trustRoutes) get(r *http.Request) (bridge.Trust, error) {
	project, err := s.realProject(r)
	if err != nil {
		return bridge.Trust{}, err
	}
	return s.hub.Trust(project), nil
}

func (s trustRoutes) set(r *http.Request) (none bridge.Trust, err error) {
	body, err := decode[struct{ Trusted *bool }](r, smallBody)
	if err != nil {
		return none, err
	}
	if body.Trusted == nil {
		return none, failWith(http.StatusBadRequest, "trusted must be true or false")
	}
	project, err := s.realProject(r)
	if err != nil {
		return none, err
	}
	if err := s.hub.SetTrust(r.Context(), project, *body.Trusted); err != nil {
		return none, err
	}
	return s.hub.Trust(project), nil
}
