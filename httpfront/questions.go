package httpfront

import (
	"cmp"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/live"
)

func (s *Server) questionRoutes(r *mux.Router) {
	r.Handle("/question", answer(s.listQuestions)).Methods(http.MethodGet)
	r.Handle("/question/{question}/reply", answer(s.answerQuestion)).Methods(http.MethodPost)
	r.Handle("/question/{question}/reject", answer(s.rejectQuestion)).Methods(http.MethodPost)

	// Pi asks for no permissions. An extension that does uses a dialog, which is a question.
	r.Handle("/permission", always("[]")).Methods(http.MethodGet)
	r.Handle("/permission/{permission}/reply", noSuchPermission).Methods(http.MethodPost)
	r.Handle("/session/{id}/permissions/{permission}", noSuchPermission).Methods(http.MethodPost)
}

var noSuchPermission = handler(func(http.ResponseWriter, *http.Request) error {
	return failWith(http.StatusNotFound, "permission request not found: Pi's dialogs are served as questions")
})

func (s *Server) listQuestions(*http.Request) ([]*live.Question, error) {
	return s.hub.Questions(), nil
}

type questionReply struct {
	RequestID string // PiAgentUI's routes have it here, and not in the path
	Answers   [][]string
}

func (s *Server) answerQuestion(r *http.Request) (bool, error) {
	body, err := decode[questionReply](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.hub.Answer(cmp.Or(mux.Vars(r)["question"], body.RequestID), body.Answers)
}

func (s *Server) rejectQuestion(r *http.Request) (bool, error) {
	body, err := decode[questionReply](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.hub.Reject(cmp.Or(mux.Vars(r)["question"], body.RequestID))
}
