package httpfront

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func (s *Server) fileRoutes(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/document", handler(s.saveDocument)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/encoding", handler(s.chooseEncoding)).Methods(http.MethodPut)
	for path, serve := range map[string]handler{
		"/api/easel/session/{id}/document": s.readDocument,
		"/api/easel/session/{id}/files":    answer(s.listFiles),
		"/api/easel/session/{id}/find":     answer(s.findFiles),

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

func (s *Server) readDocument(w http.ResponseWriter, r *http.Request) error {
	project, path, err := s.askedFile(r)
	if err != nil {
		return err
	}
	limit, err := queryInt(r, "limit")
	if err != nil {
		return err
	}
	query := r.URL.Query()
	s.files.Watch(project, path)
	data, revision, err := workspace.ReadAtMost(project, path, cmp.Or(limit, workspace.MaxFileBytes))
	if err != nil {
		return err
	}
	w.Header().Set("X-Revision", revision)
	if revision == query.Get("known") {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if query.Get("decode") == "true" {
		var encoding string
		if data, encoding, err = s.encodings.Decode(path, data); err != nil {
			return err
		}
		if encoding != "utf-8" {
			w.Header().Set("X-Encoding", encoding)
		}
	}
	writeDownload(w, data)
	return nil
}

func (s *Server) chooseEncoding(w http.ResponseWriter, r *http.Request) error {
	_, path, err := s.askedFile(r)
	if err == nil {
		err = s.encodings.Choose(path, r.URL.Query().Get("encoding"))
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// writeDownload sends a file in a way that a browser never renders in our origin.
func writeDownload(w http.ResponseWriter, data []byte) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("X-Media-Type", http.DetectContentType(data))
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data) // a client that has gone cannot be told
}

func (s *Server) saveDocument(w http.ResponseWriter, r *http.Request) error {
	project, path, err := s.askedFile(r)
	if err != nil {
		return err
	}
	data, err := readBody(r, workspace.MaxFileBytes)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	if encoding := query.Get("encoding"); encoding != "" {
		old, revision, _ := workspace.Read(project, path)
		if revision != query.Get("base") {
			old = nil // the write will say what has become of the file
		}
		if data, err = workspace.Encode(encoding, data, old); err != nil {
			return err
		}
	}
	return s.hub.Checkpoints.TrackSave(path, func() error {
		written, err := s.writer.Write(project, workspace.Edit{Path: path, Base: query.Get("base"), Data: data})
		if err == nil {
			w.Header().Set("X-Revision", written.Revision)
			w.WriteHeader(http.StatusNoContent)
		}
		return err
	})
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
	return s.finder.Find(r.Context(), project, wanted)
}
