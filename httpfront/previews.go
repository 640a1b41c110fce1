package httpfront

import (
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/events"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/httpfront/preview"
)

// previewRoutes open the user's app on a port of its own.
type previewRoutes struct {
	scope
	previews *preview.Manager
	registry registry.Registry
}

func (s previewRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/preview", answer(s.openPreview)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/preview/sources", answer(s.findSources)).Methods(http.MethodPost)
}

const maxSourceHints = 200

func newPreviews(app fs.FS, feed *events.Feed) *preview.Manager {
	return preview.NewManager(preview.Config{
		Picker: func() (fs.File, error) { return app.Open("preview-picker.js.gz") },
		OnStatus: func(target preview.Target) {
			feed.Publish(target.Directory, events.PreviewUpdated{Path: target.Path})
		},
	})
}

func (s previewRoutes) openPreview(r *http.Request) (status preview.Status, err error) {
	target := preview.Target{Path: r.URL.Query().Get("path")}
	if preview.IsURL(target.Path) {
		target.Directory, err = s.root(r)
	} else {
		target.Directory, target.Path, err = s.askedFile(r)
	}
	if err != nil {
		return status, err
	}
	// The guard has admitted this origin.
	return s.previews.Open(target, r.Header.Get("Origin"), s.sidecarPorts(r))
}

// sidecarPorts are the ports of this sidecar and of the user's others.
func (s previewRoutes) sidecarPorts(r *http.Request) (ports []int) {
	if own, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		ports = append(ports, own.Port)
	}
	for _, instance := range s.registry.Instances() {
		if address, err := url.Parse(instance.URL); err == nil {
			port, _ := strconv.Atoi(address.Port())
			ports = append(ports, port)
		}
	}
	return ports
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
