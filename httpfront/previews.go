package httpfront

import (
	"io/fs"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/httpfront/preview"
)

// previewRoutes open the user's app on a port of its own, or in the host's browser.
type previewRoutes struct {
	scope
	previews *preview.Manager
	tabs     *browser.Tabs
}

func (s previewRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/preview", answer(s.openPreview)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/preview/choice", answer(s.choose)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/preview/live", handler(s.live)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/preview/sources", answer(s.findFiles)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/preview/source-lines", answer(s.findSources)).Methods(http.MethodPost)
}

const maxSourceHints = 200

func newPreviews(page fs.FS, hub *bridge.Hub, sidecarPorts func() []int) *preview.Manager {
	return preview.NewManager(preview.Config{
		Picker: func() (fs.File, error) { return page.Open(pickerFile) },
		Apps:   hub.Browser.Apps, SidecarPorts: sidecarPorts,
		OnStatus: func(app browser.App) { hub.Feed.Publish(app.Directory, events.PreviewUpdated{Path: app.Path}) },
	})
}

func (s previewRoutes) askedApp(r *http.Request) (app browser.App, err error) {
	app.Path = r.URL.Query().Get("path")
	if app.URL() != nil {
		app.Directory, err = s.root(r)
	} else {
		app.Directory, app.Path, err = s.askedFile(r)
	}
	return app, err
}

func (s previewRoutes) openPreview(r *http.Request) (preview.Status, error) {
	app, err := s.askedApp(r)
	if err != nil {
		return preview.Status{}, err
	}
	return s.previews.Open(app, r.Header.Get("Origin")) // the guard has admitted this origin
}

func (s previewRoutes) choose(r *http.Request) (status preview.Status, err error) {
	app, err := s.askedApp(r)
	if err != nil {
		return status, err
	}
	choice, err := decode[preview.Choice](r, smallBody)
	if err != nil {
		return status, err
	}
	if err := s.previews.Choose(app, choice); err != nil {
		return status, err
	}
	return s.openPreview(r)
}

func (s previewRoutes) findFiles(r *http.Request) ([]string, error) {
	lines, err := s.findSources(r)
	return mapSlice(lines, func(line surface.SourceLine) string { return line.File }), err
}

func (s previewRoutes) findSources(r *http.Request) ([]surface.SourceLine, error) {
	hints, err := decode[[]preview.SourceHint](r, smallBody)
	if err != nil {
		return nil, err
	}
	if len(hints) > maxSourceHints {
		return nil, failWith(http.StatusBadRequest, "at most %d sources can be looked for at once", maxSourceHints)
	}
	directory, err := s.root(r)
	if err != nil {
		return nil, err
	}
	return preview.FindSources(r.Context(), directory, hints), nil
}
