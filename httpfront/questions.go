package httpfront

import (
	"cmp"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// questionRoutes serve other extensions' dialogs.
type questionRoutes struct{ sessions *session.Map }

func (s questionRoutes) register(r *mux.Router) {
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

func (s questionRoutes) listQuestions(*http.Request) ([]events.Question, error) {
	return s.sessions.Questions(), nil
}

type questionReply struct {
	RequestID string // PiAgentUI's routes have it here, and not in the path
	Answers   [][]string
}

func (s questionRoutes) answerQuestion(r *http.Request) (bool, error) {
	body, err := decode[questionReply](r, smallBody)
	if err != nil {
		return false, err
	}
	if len(body.Answers) != 1 || len(body.Answers[0]) != 1 {
		return false, failWith(http.StatusBadRequest, `answers must be [["one answer"]]`)
	}
	return true, s.sessions.Answer(cmp.Or(mux.Vars(r)["question"], body.RequestID), &body.Answers[0][0])
}

func (s questionRoutes) rejectQuestion(r *http.Request) (bool, error) {
	body, err := decode[questionReply](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, s.sessions.Answer(cmp.Or(mux.Vars(r)["question"], body.RequestID), nil)
}
