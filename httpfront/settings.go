package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/settings"
)

// settingsRoutes read and change Easel's own settings.
type settingsRoutes struct{ store *settings.Store }

func (s settingsRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/settings", answer(s.read)).Methods(http.MethodGet)
	r.Handle("/api/easel/settings", answer(s.change)).Methods(http.MethodPatch)
}

func (s settingsRoutes) read(*http.Request) (settings.State, error) { return s.store.State(), nil }

var errOriginInUse = refusal.Coded(refusal.ErrConflict, "origin-in-use",
	"This page is open at that address, and would stop working. Remove it from a page at another address.")

func (s settingsRoutes) change(r *http.Request) (settings.State, error) {
	change, err := decode[settings.Change](r, smallBody)
	if err != nil {
		return settings.State{}, err
	}
	removed, _ := settings.ParseOrigin(change.RemoveOrigin) // the store refuses a bad one
	if removed != "" && removed == r.Header.Get("Origin") && !isOwnLocalOrigin(r) {
		return settings.State{}, errOriginInUse
	}
	if err := s.store.Change(change); err != nil {
		return settings.State{}, err
	}
	return s.store.State(), nil
}
