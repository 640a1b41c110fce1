package httpfront

import (
	"cmp"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func (s *Server) fileRoutes(r *mux.Router) {
	for path, serve := range map[string]handler{
		"/api/easel/session/{id}/files": answer(s.listFiles),
		"/api/easel/session/{id}/find":  answer(s.findFiles),

		"/file":         answer(s.listFiles),
		"/file/content": answer(s.fileContent),
		"/find":         answer(s.findText),
		"/find/file":    answer(s.findFiles),

		"/api/files/list": wrapped("files", s.listFiles),
		"/api/files/read": answer(s.fileContent),
		"/api/find/files": wrapped("files", s.findFiles),

		// Version control and language servers are switched off.
		"/file/status":      always(`[]`),
		"/api/files/status": always(`{"status":[]}`),
		"/api/find/symbols": always(`{"symbols":[]}`),
	} {
		r.Handle(path, serve).Methods(http.MethodGet)
	}
}

const (
	defaultMatches = 50
	maxMatches     = 1000
)

// projectOf is the folder that confines the request's paths: its session's, if it names one.
func (s *Server) projectOf(r *http.Request) (string, error) {
	if id := sessionID(r); id != "" {
		return s.hub.Directory(id)
	}
	return s.directory(r), nil
}

// askedFile is the request's project, and the absolute path of the file that its query names there.
func (s *Server) askedFile(r *http.Request) (project, path string, err error) {
	if project, err = s.projectOf(r); err == nil {
		path, err = workspace.Resolve(project, r.URL.Query().Get("path"))
	}
	return project, path, err
}

func (s *Server) listFiles(r *http.Request) ([]workspace.Entry, error) {
	project, err := s.projectOf(r)
	if err != nil {
		return nil, err
	}
	return workspace.List(project, r.URL.Query().Get("path"))
}

func (s *Server) findFiles(r *http.Request) ([]string, error) {
	project, err := s.projectOf(r)
	if err != nil {
		return nil, err
	}
	limit, err := queryInt(r, "limit")
	if err != nil {
		return nil, err
	}
	query := r.URL.Query()
	wanted := workspace.Query{Text: query.Get("query"), Limit: int(min(cmp.Or(limit, defaultMatches), maxMatches))}
	if query.Get("dirs") != "true" {
		wanted.Type = workspace.File
	}
	wanted.Type = cmp.Or(query.Get("type"), wanted.Type)
	return s.finder.Find(r.Context(), project, wanted)
}
