package httpfront

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/shell"
)

// commandRoutes serve a "!command", and those of Pi's built-in commands that no other route does.
func commandRoutes(r *mux.Router, sc scope) {
	r.Handle("/session/{id}/shell", handleInSession(sc, runShell)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/reload", inSession(sc, reload)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/export", handleInSession(sc, export)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/stats", inSession(sc, getStats)).Methods(http.MethodGet)
}

// ShellBody is a command for the shell, without its "!".
type ShellBody struct {
	Command   string `json:"command"`
	MessageID string `json:"messageID,omitempty"`
	// ExcludeFromContext keeps the command and its output from the model, as "!!" does.
	ExcludeFromContext bool `json:"excludeFromContext,omitempty"`
	// Async asks for a 204 if the command takes long, since a browser has few connections to wait on.
	Async bool `json:"async,omitempty"`
}

// asyncShellWait is long enough to learn that the shell cannot be started.
const asyncShellWait = time.Second

func runShell(s *session.Session, w http.ResponseWriter, r *http.Request) error {
	body, err := decode[ShellBody](r, smallBody)
	if err != nil {
		return err
	}
	ctx := r.Context()
	command := shell.Command{Command: body.Command, ExcludeFromContext: body.ExcludeFromContext, MessageID: body.MessageID}
	run, err := s.Shell(ctx, command)
	if err != nil {
		return err
	}
	if body.Async {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, asyncShellWait)
		defer cancel()
	}
	switch message, err := run.Result(ctx); {
	case errors.Is(err, context.DeadlineExceeded):
		w.WriteHeader(http.StatusNoContent)
	case err != nil:
		return err
	default:
		writeJSON(w, http.StatusOK, message)
	}
	return nil
}

func reload(s *session.Session, r *http.Request) (bool, error) {
	return true, s.ReloadResources(r.Context())
}

func export(s *session.Session, w http.ResponseWriter, r *http.Request) error {
	content, err := s.Export(r.Context(), cmp.Or(session.ExportFormat(r.URL.Query().Get("format")), session.ExportHTML))
	if err != nil {
		return err
	}
	// The exported page has scripts, which must never run on Easel's origin.
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
	_, _ = w.Write(content) // a client that has gone cannot be told
	return nil
}

func getStats(s *session.Session, _ *http.Request) (session.Stats, error) { return s.Stats() }
