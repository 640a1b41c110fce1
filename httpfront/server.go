// Package httpfront is the loopback server: the guard, the routes, the event stream and the long poll.
//
// Each file holds one resource, with its routes on top. A handler decodes, calls bridge, and encodes.
package httpfront

import (
	"cmp"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

// Config is what a server needs besides its hub.
type Config struct {
	Version  string
	Token    string
	Cwd      string
	AgentDir string
	// AllowOrigins are the other clients and the proxies that may reach us, from [ParseOrigin].
	AllowOrigins []*url.URL
	// App is the page. Foreign marks it as another front end's build.
	App     fs.FS
	Foreign bool
	// Recorder, if any, notes the requests that a replay has to make again.
	Recorder *rpc.Recorder
}

// Server serves one hub.
type Server struct {
	config   Config
	hub      *live.Hub
	router   *mux.Router
	files    *workspace.Watcher
	requests chan struct{} // holds one token for each request being served
}

// New sets up the routes.
func New(hub *live.Hub, config Config) *Server {
	s := &Server{config: config, hub: hub, router: mux.NewRouter(), requests: make(chan struct{}, maxRequests)}
	s.files = workspace.NewWatcher(s.announceChange)
	s.router.SkipClean(true) // an unclean path is unknown; the redirect would be HTML
	for _, routes := range []func(*mux.Router){
		s.eventRoutes, s.sessionRoutes, s.messageRoutes, s.promptRoutes, s.questionRoutes, s.catalogRoutes,
		s.projectRoutes, s.surfaceRoutes, s.fileRoutes, s.piAgentUIRoutes, s.switchedOffRoutes,
	} {
		routes(s.router)
	}
	s.router.NotFoundHandler = handler(func(_ http.ResponseWriter, r *http.Request) error {
		return failWith(http.StatusNotFound, "route not found: %s %.200s", r.Method, r.URL.Path)
	})
	s.router.MethodNotAllowedHandler = handler(func(_ http.ResponseWriter, r *http.Request) error {
		return failWith(http.StatusMethodNotAllowed, "%.200s does not take %s", r.URL.Path, r.Method)
	})
	return s
}

// ServeHTTP puts the guard before the router, so that no route can be left outside it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handler(s.guard).ServeHTTP(w, r)
}

// sessionID is the session that the request's path names.
func sessionID(r *http.Request) string { return mux.Vars(r)["id"] }

// askedDirectory is the project folder that the request names, if any.
func askedDirectory(r *http.Request) string {
	header, _ := url.PathUnescape(r.Header.Get("X-Opencode-Directory"))
	directory := cmp.Or(r.URL.Query().Get("directory"), header)
	if directory == "" || directory == "undefined" { // PiAgentUI sends both
		return ""
	}
	return filepath.Clean(directory)
}

// askedProject is that folder as Pi knows it: by its real name.
func askedProject(r *http.Request) string {
	directory := askedDirectory(r)
	if resolved, err := filepath.EvalSymlinks(directory); err == nil && directory != "" {
		return resolved
	}
	return directory
}

// directory is the project folder that the request names, or else the sidecar's own.
func (s *Server) directory(r *http.Request) string { return cmp.Or(askedDirectory(r), s.config.Cwd) }
