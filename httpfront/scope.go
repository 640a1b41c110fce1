package httpfront

import (
	"cmp"
	"net/http"
	"net/url"
	"path/filepath"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// scope finds the session, the folder and the file that a request is about.
type scope struct {
	sessions *session.Map
	cwd      string // the folder of a caller whose terminal has none
	picked   *pickedFolders
}

// sessionID is the session that the request's path names.
func sessionID(r *http.Request) string { return mux.Vars(r)["id"] }

func (s scope) session(r *http.Request) (*session.Session, error) {
	return s.sessionNamed(r, sessionID(r))
}

// sessionNamed finds a session, and tells it who is asking if the request may change it.
func (s scope) sessionNamed(r *http.Request, id string) (*session.Session, error) {
	found, err := s.sessions.Find(id)
	if err == nil && r.Method != http.MethodGet {
		found.SetAsker(callerOf(r).terminal.ID)
	}
	return found, err
}

// inSession answers a request about the session that its path names.
func inSession[T any](sc scope, serve func(*session.Session, *http.Request) (T, error)) handler {
	return answer(func(r *http.Request) (result T, err error) {
		s, err := sc.session(r)
		if err != nil {
			return result, err
		}
		return serve(s, r)
	})
}

// handleInSession is inSession for a function that writes its own response.
func handleInSession(sc scope, serve func(*session.Session, http.ResponseWriter, *http.Request) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		s, err := sc.session(r)
		if err != nil {
			return err
		}
		return serve(s, w, r)
	}
}

// askedDirectory is the folder that the request names, if any.
func askedDirectory(r *http.Request) string {
	header, _ := url.PathUnescape(r.Header.Get("X-Opencode-Directory"))
	directory := cmp.Or(r.URL.Query().Get("directory"), header)
	if directory == "" || directory == "undefined" { // PiAgentUI sends both
		return ""
	}
	return filepath.Clean(directory)
}

// askedRealDirectory is that folder as Pi knows it: by its real name.
func askedRealDirectory(r *http.Request) string {
	directory := askedDirectory(r)
	if resolved, err := workspace.RealFolder(directory); err == nil && directory != "" {
		return resolved
	}
	return directory
}

// directory is the folder that the request names, or else its default.
func (s scope) directory(r *http.Request) string {
	return cmp.Or(askedDirectory(r), s.defaultDirectory(r))
}

// realProject is the project of that folder, by its real name.
func (s scope) realProject(r *http.Request) (string, error) {
	return session.RealFolder(s.sessions.Tasks().ProjectOf(s.directory(r)))
}

// defaultDirectory is the folder of the caller's terminal.
func (s scope) defaultDirectory(r *http.Request) string {
	return cmp.Or(callerOf(r).terminal.Cwd, s.cwd)
}

// root is the folder that confines the request's paths. If the request names a session, that is the folder that the session works in.
func (s scope) root(r *http.Request) (string, error) {
	if id := sessionID(r); id != "" {
		return s.directoryOf(id)
	}
	return s.directory(r), nil
}

func (s scope) directoryOf(sessionID string) (string, error) {
	found, err := s.sessions.Find(sessionID)
	if err != nil {
		return "", err
	}
	return found.Directory()
}

// askedFile is the request's root, and the absolute path of the file that its query names there.
func (s scope) askedFile(r *http.Request) (root, path string, err error) {
	if root, err = s.root(r); err == nil {
		path, err = workspace.Resolve(root, r.URL.Query().Get("path"))
	}
	return root, path, err
}
