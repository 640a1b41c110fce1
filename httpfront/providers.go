package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/pi/providers"
	"github.com/pi-easel/pi-easel/rpc"
)

// providerRoutes list Pi's providers, and log in and out.
type providerRoutes struct {
	scope
	providers *providers.Manager
}

// loginPath and the routes below it are never recorded.
const loginPath = "/api/easel/login"

func (s providerRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/providers", answer(s.list)).Methods(http.MethodGet)
	r.Handle("/api/easel/logout", answer(s.logOut)).Methods(http.MethodPost)
	r.Handle(loginPath, answer(s.login)).Methods(http.MethodGet)
	r.Handle(loginPath, answer(s.start)).Methods(http.MethodPost)
	r.Handle(loginPath+"/{login}", answer(s.dismiss)).Methods(http.MethodDelete)
	r.Handle(loginPath+"/{login}/answer", answer(s.answerPrompt)).Methods(http.MethodPost)
}

func (s providerRoutes) list(r *http.Request) ([]rpc.Provider, error) {
	return s.providers.List(r.Context(), s.directory(r))
}

func (s providerRoutes) logOut(r *http.Request) (bool, error) {
	body, err := decode[rpc.LogoutParams](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.providers.LogOut(s.directory(r), body.Provider)
}

func (s providerRoutes) login(*http.Request) (*providers.Login, error) {
	return s.providers.Login(), nil
}

func (s providerRoutes) start(r *http.Request) (providers.Login, error) {
	body, err := decode[providers.Request](r, smallBody)
	if err != nil {
		return providers.Login{}, err
	}
	return s.providers.Start(s.directory(r), body)
}

func (s providerRoutes) dismiss(r *http.Request) (bool, error) {
	s.providers.Dismiss(mux.Vars(r)["login"])
	return true, nil
}

func (s providerRoutes) answerPrompt(r *http.Request) (bool, error) {
	body, err := decode[rpc.LoginAnswer](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.providers.Answer(mux.Vars(r)["login"], body)
}
