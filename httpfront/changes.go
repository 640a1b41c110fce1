package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
)

func changeRoutes(r *mux.Router, sc scope) {
	r.Handle("/session/{id}/diff", inChanges(sc, diff)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/turns", inChanges(sc, listTurns)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/changes", inChanges(sc, review)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/changes/{revision}", handleInSession(sc, changedContent)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/look", inChanges(sc, look)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/origin", inChanges(sc, findOrigin)).Methods(http.MethodGet)
}

// inChanges answers a request about what the turns of the session that its path names did to the project's files.
func inChanges[T any](sc scope, serve func(changes.Session, *http.Request) (T, error)) handler {
	return inSession(sc, func(s *session.Session, r *http.Request) (result T, err error) {
		recorded, err := s.Changes()
		if err != nil {
			return result, err
		}
		return serve(recorded, r)
	})
}

func askedScope(r *http.Request) changes.Scope {
	query := r.URL.Query()
	return changes.Scope{MessageID: query.Get("messageID"), Onward: query.Get("onward") == "true", Through: query.Get("through")}
}

func diff(recorded changes.Session, r *http.Request) ([]changes.FileDiff, error) {
	return recorded.Reviews.Diff(r.Context(), askedScope(r))
}

func listTurns(recorded changes.Session, r *http.Request) ([]changes.Turn, error) {
	return recorded.Reviews.Turns(r.Context()), nil
}

func review(recorded changes.Session, r *http.Request) (changes.Review, error) {
	switch query := r.URL.Query(); {
	case query.Get("uncommitted") == "true":
		return recorded.WorkDir.Uncommitted(r.Context())
	case query.Get("lean") == "true":
		return recorded.Reviews.LeanReview(r.Context(), askedScope(r))
	}
	return recorded.Reviews.Review(r.Context(), askedScope(r))
}

func look(recorded changes.Session, r *http.Request) (bool, error) {
	body, err := decode[struct{ MessageID string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, recorded.Looks.Record(body.MessageID)
}

func findOrigin(recorded changes.Session, r *http.Request) (changes.Origin, error) {
	line, err := queryInt(r, "line")
	if err != nil {
		return changes.Origin{}, err
	}
	return recorded.Origins.Find(r.Context(), r.URL.Query().Get("path"), int(line))
}

func changedContent(s *session.Session, w http.ResponseWriter, r *http.Request) error {
	recorded, err := s.Changes()
	if err != nil {
		return err
	}
	var data []byte
	if revision, query := mux.Vars(r)["revision"], r.URL.Query(); query.Get("uncommitted") == "true" {
		data, err = recorded.WorkDir.UncommittedContent(r.Context(), query.Get("file"), revision, query.Get("decode"))
	} else {
		data, err = recorded.Reviews.Content(r.Context(), askedScope(r), revision, query.Get("decode"))
	}
	if err == nil {
		writeDownload(w, data)
	}
	return err
}

// withTurnDiffs gives each prompt whose turn changed files the SDK's summary, from which OpenCode's clients show the
// last turn. They offer that only for a project under git.
func withTurnDiffs(s *session.Session, r *http.Request) func(chat.Message) any {
	type summary struct {
		Diffs []changes.FileDiff `json:"diffs"`
	}
	type info struct {
		chat.Info
		Summary summary `json:"summary"`
	}
	changed := map[string]bool{}
	recorded, err := s.Changes()
	if directory, _ := s.Directory(); err == nil && changes.InRepository(directory) {
		for _, turn := range recorded.Reviews.Turns(r.Context()) {
			changed[turn.MessageID] = turn.Files > 0
		}
	}
	return func(message chat.Message) any {
		if !changed[message.Info.ID] || message.Info.Role != chat.RoleUser {
			return message
		}
		diffs, _ := recorded.Reviews.Diff(r.Context(), changes.Scope{MessageID: message.Info.ID}) // it fails only for an unknown message
		return map[string]any{"info": info{message.Info, summary{diffs}}, "parts": message.Parts}
	}
}
