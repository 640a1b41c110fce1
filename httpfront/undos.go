package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// undoRoutes serve the undo log.
type undoRoutes struct {
	scope
	checkpoints *changes.Store
}

func (s undoRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/session/{id}/undo", inChanges(s.scope, undo)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/undos", inChanges(s.scope, listUndos)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/edits", inChanges(s.scope, listEdits)).Methods(http.MethodGet)

	// By these a page hands over what its browser stored before the host did.
	r.Handle("/api/easel/session/{id}/stored-edit", answer(s.adoptEdit)).Methods(http.MethodPut)
	r.Handle("/api/easel/session/{id}/stored-revert", inSession(s.scope, adoptRevert)).Methods(http.MethodPut)
}

func undo(recorded changes.Session, r *http.Request) (changes.Undone, error) {
	request, err := decode[changes.UndoRequest](r, largeBody)
	if err != nil {
		return changes.Undone{}, err
	}
	return recorded.Undos.Undo(r.Context(), request)
}

func listUndos(recorded changes.Session, _ *http.Request) ([]changes.LoggedUndo, error) {
	return recorded.Undos.List(), nil
}

func listEdits(recorded changes.Session, _ *http.Request) ([]changes.Edit, error) {
	return recorded.Undos.Edits(), nil
}

// adoptEdit takes the file as it was before an edit and, from the offset that "split" gives, as it was after.
func (s undoRoutes) adoptEdit(r *http.Request) (bool, error) {
	write, err := askedWrite(s.scope, r, 2*workspace.MaxFileBytes)
	if err != nil {
		return false, err
	}
	split, err := queryInt(r, "split")
	if err != nil || split > int64(len(write.Data)) || !write.Author.IsEdit {
		return false, failWith(http.StatusBadRequest, "a stored edit needs its author, and the offset of its second version as split")
	}
	before := write.Data[:split]
	write.Data = write.Data[split:]
	return true, s.checkpoints.AdoptEdit(write, before)
}

func adoptRevert(s *session.Session, r *http.Request) (bool, error) {
	undoIDs, err := decode[[]string](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.Tree().TieToRevert(undoIDs)
}
