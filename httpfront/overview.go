package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/devserver"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// overviewRoutes say what there is to start from in a folder. Each has its own route, so that a slow one delays no other.
type overviewRoutes struct {
	scope
	finder       *workspace.Finder
	checkpoints  *changes.Store
	apps         *browser.Apps
	sidecarPorts func() []int
}

func (s overviewRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/overview/files", answer(s.recentFiles)).Methods(http.MethodGet)
	r.Handle("/api/easel/overview/servers", answer(s.servers)).Methods(http.MethodGet)
	r.Handle("/api/easel/overview/uncommitted", answer(s.uncommitted)).Methods(http.MethodGet)
}

const maxRecentFiles = 4

func (s overviewRoutes) recentFiles(r *http.Request) ([]string, error) {
	return s.finder.Recent(r.Context(), s.directory(r), maxRecentFiles)
}

func (s overviewRoutes) servers(r *http.Request) ([]devserver.Server, error) {
	directory := s.directory(r)
	wasPreviewed := func(url string) bool { return s.apps.Has(browser.App{Directory: directory, Path: url}) }
	return devserver.Find(r.Context(), devserver.Query{Directory: directory, WasPreviewed: wasPreviewed, SidecarPorts: s.sidecarPorts()})
}

func (s overviewRoutes) uncommitted(r *http.Request) (int, error) {
	return s.checkpoints.CountUncommitted(r.Context(), s.directory(r))
}
