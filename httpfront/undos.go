package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func (s *Server) undoRoutes(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/undo", answer(s.undo)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/undos", answer(s.listUndos)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/edits", answer(s.listEdits)).Methods(http.MethodGet)

	// By these a page hands over what its browser stored before the host did.
	r.Handle("/api/easel/session/{id}/stored-edit", answer(s.adoptEdit)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/stored-revert", answer(s.adoptRevert)).Methods(http.MethodPut)
}

func (s *Server) undo(r *http.Request) (changes.Undone, error) {
	request, err := decode[changes.UndoRequest](r, smallBody)
	if err != nil {
		return changes.Undone{}, err
	}
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return changes.Undone{}, err
	}
	return session.Undo(r.Context(), request)
}

func (s *Server) listUndos(r *http.Request) ([]changes.LoggedUndo, error) {
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return nil, err
	}
	return session.Undos(), nil
}

func (s *Server) listEdits(r *http.Request) ([]changes.Edit, error) {
	session, err := s.hub.Changes(sessionID(r))
	if err != nil {
		return nil, err
	}
	return session.Edits(), nil
}

// adoptEdit takes the file as it was before an edit and, from the offset that "split" gives, as it was after.
func (s *Server) adoptEdit(r *http.Request) (bool, error) {
	write, err := s.askedWrite(r, 2*workspace.MaxFileBytes)
	if err != nil {
		return false, err
	}
	split, err := queryInt(r, "split")
	if err != nil || split > int64(len(write.Data)) || !write.Author.IsEdit {
		return false, failWith(http.StatusBadRequest, "a stored edit needs its author, and the offset of its second version as split")
	}
	before := write.Data[:split]
	write.Data = write.Data[split:]
	return true, s.hub.Checkpoints.AdoptEdit(write, before)
}

func (s *Server) adoptRevert(r *http.Request) (bool, error) {
	undoIDs, err := decode[[]string](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.hub.TieToRevert(sessionID(r), undoIDs)
}
