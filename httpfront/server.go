// Package httpfront is the loopback server: the guard, the routes, the event stream and the long poll.
//
// Each file holds one resource, with its routes on top. A handler decodes, calls bridge, and encodes.
package httpfront

import (
	"context"
	"io/fs"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/httpfront/preview"
	"github.com/pi-easel/pi-easel/httpfront/push"
	"github.com/pi-easel/pi-easel/rpc"
)

// Config is what a server needs besides its hub.
type Config struct {
	Version string
	// BuildID tells builds of one version apart. It may be empty.
	BuildID string
	// Port is the one on which the server listens.
	Port int
	// Cwd is the default folder of a request whose terminal has none.
	Cwd      string
	AgentDir string
	// KeyFile keeps the digests of the browsers' keys for the next server. Only one running server may
	// use a file. Without one, the keys end with this server.
	KeyFile string
	// OnPages, if any, is told how many of Easel's pages are open, each time that changes. It counts
	// event streams that carry a browser's key; a browser's tabs may share one. Calls come one at a time.
	OnPages func(open int)
	// OnPush, if any, is called when a notification is about to be pushed.
	OnPush func()
	// RenewTokens, if any, serves "Sign out everywhere". Before it returns, it must have replaced or
	// withdrawn every token, by [Credentials.SetTerminal] or [Credentials.RemoveTerminal]. The server drops the keys.
	RenewTokens func(context.Context) error
	// Settings have the origins of the other clients and the proxies that may reach us. Without them, none may.
	Settings *settings.Store
	// App is the page. Foreign marks it as another front end's build.
	App     fs.FS
	Foreign bool
	// Recorder, if any, stores the requests that a replay has to make again.
	Recorder *rpc.Recorder
}

// Server is the guard, and the routes behind it.
type Server struct {
	*Credentials
	Update   *Update
	config   Config
	hub      *bridge.Hub
	router   *mux.Router
	static   staticFiles
	previews *preview.Manager
	push     *push.Service
	requests chan struct{} // holds one value for each authenticated request being served
}

// New sets up the routes. The server admits no token until [Credentials.SetTerminal] is called.
func New(hub *bridge.Hub, config Config) *Server {
	if config.Settings == nil {
		config.Settings = settings.Open(settings.Config{})
	}
	ports := sidecarPorts(config.Port, registry.Open(config.AgentDir))
	s := &Server{
		Credentials: &Credentials{keys: openKeyStore(config.KeyFile), renewTokens: config.RenewTokens},
		Update:      &Update{feed: hub.Feed},
		config:      config, hub: hub, router: mux.NewRouter(), requests: make(chan struct{}, maxRequests),
		static:   staticFiles{config.App, config.Foreign, config.BuildID, hub.Surfaces},
		previews: newPreviews(config.App, hub, ports),
	}
	s.allowOwnPhones()
	hub.Browser.SetServer(browserServer{config.Port, s.previews, s.Credentials, pickerIn(config.App), ports})
	s.push = newPush(config, s.Credentials, hub.Attention)
	r, sc := s.router, scope{hub.Sessions, config.Cwd, &pickedFolders{}}
	catalog, finder := catalogRoutes{sc, hub.Catalog}, &workspace.Finder{}
	r.SkipClean(true) // an unclean path is unknown; the redirect would be HTML
	for _, routes := range []interface{ register(*mux.Router) }{
		s.Credentials, catalog, sessionRoutes{sc}, promptRoutes{sc}, questionRoutes{hub.Sessions},
		deviceRoutes{s.Credentials, config.Settings, hub.Feed, config.Port}, settingsRoutes{config.Settings},
		&eventRoutes{hub: hub, previews: s.previews, onPages: config.OnPages},
		projectRoutes{sc, config, hub.Pis, s.Update}, surfaceRoutes{sc, hub.Surfaces}, fileRoutes{sc, finder},
		documentRoutes{sc, hub.Documents, hub.Attachments}, undoRoutes{sc, hub.Checkpoints}, kernelRoutes{sc, hub.Kernels}, taskRoutes{sc, hub.Sessions.Tasks()},
		providerRoutes{sc, hub.Providers}, packageRoutes{sc, hub.Packages}, trustRoutes{sc, hub},
		previewRoutes{sc, s.previews, hub.Browser.Tabs},
		overviewRoutes{sc, finder, hub.Checkpoints, hub.Browser.Apps, ports},
		attentionRoutes{hub.Attention}, pushRoutes{s.push, s.Credentials},
	} {
		routes.register(r)
	}
	for _, register := range []func(*mux.Router, scope){messageRoutes, commandRoutes, draftRoutes, attachmentRoutes, changeRoutes, commitRoutes, noteRoutes, treeRoutes, extensionRoutes} {
		register(r, sc)
	}
	piAgentUIRoutes(r, sc, catalog)
	switchedOffRoutes(r)
	s.router.NotFoundHandler = handler(func(_ http.ResponseWriter, r *http.Request) error {
		return failWith(http.StatusNotFound, "route not found: %s %.200s", r.Method, r.URL.Path)
	})
	s.router.MethodNotAllowedHandler = handler(func(_ http.ResponseWriter, r *http.Request) error {
		return failWith(http.StatusMethodNotAllowed, "%.200s does not take %s", r.URL.Path, r.Method)
	})
	return s
}

// allowOwnPhones lets the phones of a sidecar that stands alone return, whose origins are in no settings.
func (s *Server) allowOwnPhones() {
	if s.config.Settings.IsHost() {
		return
	}
	for _, phone := range s.keys.phones() {
		_ = s.config.Settings.AllowProxy(phone.Origin) // only a host's can fail
	}
}

// Close closes the ports that the server has opened for previews, sends no more notifications, and leaves
// [Config.KeyFile] to the next server.
func (s *Server) Close() {
	s.previews.Close()
	s.push.Close()
	s.keys.close()
}

// ServeHTTP puts the guard before the router, so that no route can be left outside it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer recoverPanic(w, r)
	handler(s.guard).ServeHTTP(w, r)
}
