package httpfront

import (
	"encoding/json"
	"io"
	"iter"
	"log/slog"
	"math"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

func messageRoutes(r *mux.Router, sc scope) {
	r.Handle("/session/{id}/message", handleInSession(sc, listMessages)).Methods(http.MethodGet)
	r.Handle("/session/{id}/message/{message}", inSession(sc, getMessage)).Methods(http.MethodGet)
	r.Handle("/api/easel/session/{id}/part/{part}", inSession(sc, getPart)).Methods(http.MethodGet)
}

func listMessages(s *session.Session, w http.ResponseWriter, r *http.Request) error {
	messages, err := transcript(s, w, r)
	if err != nil {
		return err
	}
	shape := func(message chat.Message) any { return message.Lean() }
	if r.URL.Query().Get("lean") != "1" {
		shape = withTurnDiffs(s, r)
	}
	streamList(w, "[", "]", messages, shape)
	return nil
}

// transcript returns the messages that the request asks for, and sets the headers that describe them.
func transcript(s *session.Session, w http.ResponseWriter, r *http.Request) (iter.Seq2[chat.Message, error], error) {
	limit, err := queryInt(r, "limit")
	if err != nil {
		return nil, err
	}
	view, err := s.View()
	if err != nil {
		return nil, err
	}
	w.Header().Set("X-Event-Id", view.EventID)
	query := r.URL.Query()
	if query.Get("lean") == "1" {
		view = view.ForLean()
	}
	before := query.Get("before")
	if around := query.Get("around"); around != "" {
		if before, err = view.Later(around, int(min(limit/2, math.MaxInt32))); err != nil {
			return nil, err
		}
	}
	if limit == 0 && before == "" {
		return view.All(), nil
	}
	if limit == 0 || limit > math.MaxInt32 {
		limit = math.MaxInt32
	}
	page, more, err := view.Page(before, int(limit))
	if more {
		w.Header().Set("X-Next-Cursor", page[0].Info.ID)
	}
	return func(yield func(chat.Message, error) bool) {
		for _, message := range page {
			if !yield(message, nil) {
				return
			}
		}
	}, err
}

// streamList writes messages as they are read, so that a whole transcript is never in memory.
func streamList(w http.ResponseWriter, opening, closing string, messages iter.Seq2[chat.Message, error], shape func(chat.Message) any) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, opening)
	out, separator := json.NewEncoder(w), ""
	for message, err := range messages {
		if err == nil {
			_, _ = io.WriteString(w, separator)
			err, separator = out.Encode(shape(message)), ","
		}
		if err != nil {
			slog.Debug("a transcript was cut short", "error", err)
			panic(http.ErrAbortHandler) // the status has gone out; a broken response cannot pass for a whole one
		}
	}
	_, _ = io.WriteString(w, closing)
}

func getMessage(s *session.Session, r *http.Request) (chat.Message, error) {
	view, err := s.View()
	if err != nil {
		return chat.Message{}, err
	}
	return view.Message(mux.Vars(r)["message"])
}

func getPart(s *session.Session, r *http.Request) (chat.Part, error) {
	view, err := s.View()
	if err != nil {
		return chat.Part{}, err
	}
	return view.Part(mux.Vars(r)["part"])
}
