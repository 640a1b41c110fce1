package httpfront

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// documentRoutes read and save the files that pages show.
type documentRoutes struct {
	scope
	store       *documents.Store
	attachments attachments.Store
}

func (s documentRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/document", handler(s.readDocument)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/document", handler(s.saveDocument)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/facts", answer(s.describeFile)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/download", handler(s.downloadFile)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/encoding", handler(s.chooseEncoding)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/seen", answer(s.updateSeen)).Methods(http.MethodPost)
}

// readableFile is [scope.askedFile] for a route that writes no file, and so also takes an attached one.
func (s documentRoutes) readableFile(r *http.Request) (root, path string, err error) {
	directory, err := s.root(r)
	if err != nil {
		return "", "", err
	}
	path = r.URL.Query().Get("path")
	root = s.attachments.RootFor(directory, path)
	path, err = workspace.Resolve(root, path)
	return root, path, err
}

func (s documentRoutes) readDocument(w http.ResponseWriter, r *http.Request) error {
	directory, path, fileErr := s.readableFile(r)
	limit, limitErr := queryInt(r, "limit")
	if err := errors.Join(fileErr, limitErr); err != nil {
		return err
	}
	query := r.URL.Query()
	document, err := s.store.Read(documents.Query{
		Directory: directory, Path: path, Known: query.Get("known"), Limit: limit, Decode: query.Get("decode") == "true",
	})
	if err != nil {
		return err
	}
	w.Header().Set("X-Revision", document.Revision)
	if document.Revision == query.Get("known") {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if document.Encoding != "" {
		w.Header().Set("X-Encoding", document.Encoding)
	}
	writeDownload(w, document.Data)
	return nil
}

func (s documentRoutes) describeFile(r *http.Request) (workspace.Facts, error) {
	root, path, err := s.readableFile(r)
	if err != nil {
		return workspace.Facts{}, err
	}
	return workspace.Describe(root, path)
}

// downloadFile streams the file, so it needs no limit on its size.
func (s documentRoutes) downloadFile(w http.ResponseWriter, r *http.Request) error {
	root, path, err := s.readableFile(r)
	if err != nil {
		return err
	}
	file, size, err := workspace.OpenRegular(root, path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	setDownloadHeaders(w, size)
	_, _ = io.CopyN(w, file, size) // the client sees that a body is shorter than its declared length
	return nil
}

func writeDownload(w http.ResponseWriter, data []byte) {
	setDownloadHeaders(w, int64(len(data)))
	w.Header().Set("X-Media-Type", http.DetectContentType(data))
	_, _ = w.Write(data) // a client that has gone cannot be told
}

// setDownloadHeaders keeps a browser from ever rendering the file in our origin.
func setDownloadHeaders(w http.ResponseWriter, size int64) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
}

// askedWrite has the request's query, and a body of at most limit bytes.
func askedWrite(s scope, r *http.Request, limit int64) (write documents.Write, err error) {
	query := r.URL.Query()
	write = documents.Write{Base: query.Get("base"), Encoding: query.Get("encoding")}
	if write.Directory, write.Path, err = s.askedFile(r); err != nil {
		return write, err
	}
	if write.Author, err = documents.ParseAuthor(query.Get("author")); err != nil {
		return write, err
	}
	if write.Undoes, err = documents.ParseAuthor(query.Get("undoes")); err != nil {
		return write, err
	}
	// A page may have reached the file through another session, whose folder is above or below the agent's.
	if session := cmp.Or(write.Author.SessionID, write.Undoes.SessionID); session != "" {
		directory, _ := s.directoryOf(session) // outputs can outlast their session
		write.Directory = cmp.Or(directory, write.Directory)
	}
	write.Data, err = readBody(r, limit)
	return write, err
}

func (s documentRoutes) saveDocument(w http.ResponseWriter, r *http.Request) error {
	if s.attachments.Holds(r.URL.Query().Get("path")) {
		return attachments.ErrReadOnly
	}
	write, err := askedWrite(s.scope, r, workspace.MaxFileBytes)
	if err != nil {
		return err
	}
	revision, err := s.store.Save(write)
	if err != nil {
		return err
	}
	w.Header().Set("X-Revision", revision)
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s documentRoutes) chooseEncoding(w http.ResponseWriter, r *http.Request) error {
	_, path, err := s.readableFile(r)
	if err == nil {
		err = s.store.Encodings.Choose(path, r.URL.Query().Get("encoding"))
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// updateSeen opens no file, so its path may be any document's address.
func (s documentRoutes) updateSeen(r *http.Request) (documents.Seen, error) {
	if _, err := s.root(r); err != nil {
		return documents.Seen{}, err
	}
	update, err := decode[documents.SeenUpdate](r, workspace.MaxFileBytes)
	if err != nil {
		return documents.Seen{}, err
	}
	return s.store.ReadValues.Update(sessionID(r), r.URL.Query().Get("path"), update)
}
