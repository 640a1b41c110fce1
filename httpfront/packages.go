package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/pi/packages"
)

// packageRoutes list and change Pi's packages.
type packageRoutes struct {
	scope
	packages *packages.Manager
}

func (s packageRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/packages", answer(s.list)).Methods(http.MethodGet)
	r.Handle("/api/easel/packages/job", answer(s.job)).Methods(http.MethodGet)
	r.Handle("/api/easel/packages/job", answer(s.start)).Methods(http.MethodPost)
	r.Handle("/api/easel/packages/job/{job}", answer(s.dismiss)).Methods(http.MethodDelete)
	r.Handle("/api/easel/packages/job/{job}/cancel", answer(s.cancel)).Methods(http.MethodPost)
}

func (s packageRoutes) list(r *http.Request) ([]packages.Package, error) {
	project, err := s.realProject(r)
	if err != nil {
		return nil, err
	}
	return s.packages.List(r.Context(), project)
}

func (s packageRoutes) job(*http.Request) (*packages.Job, error) { return s.packages.Job(), nil }

func (s packageRoutes) start(r *http.Request) (job packages.Job, err error) {
	body, err := decode[packages.Request](r, smallBody)
	if err != nil {
		return job, err
	}
	project, err := s.realProject(r)
	if err != nil {
		return job, err
	}
	return s.packages.Start(project, body)
}

func (s packageRoutes) cancel(r *http.Request) (bool, error) {
	s.packages.Cancel(mux.Vars(r)["job"])
	return true, nil
}

func (s packageRoutes) dismiss(r *http.Request) (bool, error) {
	s.packages.Dismiss(mux.Vars(r)["job"])
	return true, nil
}
