// Package httpfront is the loopback server: the guard, the routes, the event stream and the long poll.
//
// Each file holds one resource, with its routes on top. A handler decodes, calls bridge, and encodes.
package httpfront

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"sync"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/httpfront/preview"
	"github.com/pi-easel/pi-easel/rpc"
)

// Config is what a server needs besides its hub.
type Config struct {
	Version string
	// Cwd is the default folder of a request whose terminal has none.
	Cwd      string
	AgentDir string
	// KeyFile keeps the digests of the browsers' keys for the next server. Only one running server may
	// use a file. Without one, the keys end with this server.
	KeyFile string
	// OnPages, if any, is told how many of Easel's pages are open, each time that changes. It counts
	// event streams that carry a browser's key; a browser's tabs may share one. Calls come one at a time.
	OnPages func(open int)
	// RenewTokens, if any, serves "Sign out everywhere". Before it returns, it must have replaced or
	// withdrawn every token, by [Server.SetTerminal] or [Server.RemoveTerminal]. The server drops the keys.
	RenewTokens func(context.Context) error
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
	config       Config
	hub          *live.Hub
	router       *mux.Router
	finder       workspace.Finder
	picked       pickedFolders
	previews     *preview.Manager
	requests     chan struct{} // holds one value for each authenticated request being served
	tokens       tokenSet
	keys         *keyStore
	oneTimeLinks oneTimeLinks
	// signOutMu keeps a token that is being renewed from being traded for a key that outlasts it.
	signOutMu sync.RWMutex

	pagesMu sync.Mutex
	pages   int
}

// New sets up the routes. The server admits no token until [Server.SetTerminal] is called.
func New(hub *live.Hub, config Config) *Server {
	s := &Server{config: config, hub: hub, router: mux.NewRouter(), requests: make(chan struct{}, maxRequests)}
	s.keys = openKeyStore(config.KeyFile)
	s.previews = s.newPreviews()
	s.router.SkipClean(true) // an unclean path is unknown; the redirect would be HTML
	for _, routes := range []func(*mux.Router){
		s.eventRoutes, s.sessionRoutes, s.messageRoutes, s.promptRoutes, s.commandRoutes, s.draftRoutes, s.questionRoutes, s.catalogRoutes,
		s.projectRoutes, s.surfaceRoutes, s.fileRoutes, s.documentRoutes, s.changeRoutes, s.undoRoutes, s.treeRoutes, s.kernelRoutes,
		s.piAgentUIRoutes, s.switchedOffRoutes, s.signInRoutes, s.previewRoutes,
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

// Close closes the ports that the server has opened for previews.
func (s *Server) Close() { s.previews.Close() }

// ServeHTTP puts the guard before the router, so that no route can be left outside it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer recoverPanic(w, r)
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

// directory is the project folder that the request names, or else its default.
func (s *Server) directory(r *http.Request) string {
	return cmp.Or(askedDirectory(r), s.defaultDirectory(r))
}

// defaultDirectory is the folder of the caller's terminal.
func (s *Server) defaultDirectory(r *http.Request) string {
	return cmp.Or(callerOf(r).terminal.Cwd, s.config.Cwd)
}
