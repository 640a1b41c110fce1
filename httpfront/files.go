package httpfront

import (
	"cmp"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// fileRoutes list, read and search a folder's files.
type fileRoutes struct {
	scope
	finder *workspace.Finder
}

func (s fileRoutes) register(r *mux.Router) {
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

func (s fileRoutes) listFiles(r *http.Request) ([]workspace.Entry, error) {
	directory, err := s.root(r)
	if err != nil {
		return nil, err
	}
	return workspace.List(directory, r.URL.Query().Get("path"))
}

func (s fileRoutes) findFiles(r *http.Request) ([]string, error) {
	directory, err := s.root(r)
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
	return s.finder.Find(r.Context(), directory, wanted)
}
