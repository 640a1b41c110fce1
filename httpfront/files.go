package httpfront

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"unicode/utf8"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func (s *Server) fileRoutes(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/document", handler(s.saveDocument)).Methods(http.MethodPut)
	for path, serve := range map[string]handler{
		"/api/easel/session/{id}/document": s.readDocument,
		"/api/easel/session/{id}/files":    answer(s.listFiles),
		"/api/easel/session/{id}/find":     answer(s.findFiles),

		"/file":         answer(s.listFiles),
		"/file/content": answer(s.fileContent),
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
	// maxContentBytes is lower than a document's limit, because these clients get the file inside JSON.
	maxContentBytes = 16 << 20
)

// projectOf is the folder that confines the request's paths: its session's, if it names one.
func (s *Server) projectOf(r *http.Request) (string, error) {
	if id := sessionID(r); id != "" {
		return s.hub.Directory(id)
	}
	return s.directory(r), nil
}

// readDocument sends a download, which a browser never renders in our origin.
func (s *Server) readDocument(w http.ResponseWriter, r *http.Request) error {
	project, err := s.projectOf(r)
	if err != nil {
		return err
	}
	limit, err := queryInt(r, "limit")
	if err != nil {
		return err
	}
	query := r.URL.Query()
	s.files.Watch(project, query.Get("path"))
	data, revision, err := workspace.ReadAtMost(project, query.Get("path"), cmp.Or(limit, workspace.MaxFileBytes))
	if err != nil {
		return err
	}
	w.Header().Set("X-Revision", revision)
	if revision == query.Get("known") {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data) // a client that has gone cannot be told
	return nil
}

func (s *Server) saveDocument(w http.ResponseWriter, r *http.Request) error {
	project, err := s.projectOf(r)
	if err != nil {
		return err
	}
	data, err := readBody(r, workspace.MaxFileBytes)
	if err != nil {
		return err
	}
	revision, err := workspace.Save(project, r.URL.Query().Get("path"), data, r.URL.Query().Get("base"))
	if err == nil {
		w.Header().Set("X-Revision", revision)
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (s *Server) announceChange(change workspace.Change) {
	s.hub.Feed.Publish(change.Directory, "easel.file", change)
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
	return workspace.Find(r.Context(), project, wanted)
}

type fileContent struct {
	Type     string `json:"type"`
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
}

// fileContent reads only in a project. Any folder can be listed, since that is how OpenCode's clients pick a new one.
func (s *Server) fileContent(r *http.Request) (fileContent, error) {
	project := s.directory(r)
	if project != s.config.Cwd {
		sessions, err := s.hub.Sessions(r.Context(), history.Query{Directory: project})
		if len(sessions) == 0 {
			return fileContent{}, cmp.Or(err, fmt.Errorf("%s has no session, and is %w", project, workspace.ErrOutside))
		}
	}
	data, _, err := workspace.ReadAtMost(project, r.URL.Query().Get("path"), maxContentBytes)
	if utf8.Valid(data) && !bytes.ContainsRune(data, 0) {
		return fileContent{Type: "text", Content: string(data)}, err
	}
	return fileContent{"binary", base64.StdEncoding.EncodeToString(data), "base64", http.DetectContentType(data)}, nil
}
