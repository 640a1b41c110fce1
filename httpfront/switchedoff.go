package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"
)

// switchedOffRoutes answer for features that the clients have and Pi has not:
// a read gets an empty collection, and anything else 501.
func switchedOffRoutes(r *mux.Router) {
	for path, empty := range map[string]string{
		"/pty": "[]", "/pty/shells": "[]", "/lsp": "[]", "/find/symbol": "[]", "/formatter": "[]",
		"/experimental/worktree": "[]", "/vcs/status": "[]", "/vcs/diff": "[]",
		"/session/{id}/todo": "[]",
		"/mcp":               "{}", "/vcs": "{}", "/config": "{}", "/api/mcp/status": `{"servers":{}}`,
	} {
		r.Handle(path, always(empty)).Methods(http.MethodGet)
	}
	for _, path := range []string{
		"/pty", "/lsp", "/mcp", "/vcs", "/experimental/worktree", "/config",
		"/api/pty", "/api/lsp", "/api/mcp", "/api/vcs", "/api/extensions", "/api/network", "/api/settings",
		"/api/stt", "/api/tts", "/api/global/dispose", "/api/instance/dispose", "/global/dispose", "/instance/dispose",
	} {
		r.Handle(path+"{rest:(?:/.*)?}", handler(func(_ http.ResponseWriter, r *http.Request) error {
			return failWith(http.StatusNotImplemented, "%s %.200s is switched off in Easel", r.Method, r.URL.Path)
		}))
	}
}
