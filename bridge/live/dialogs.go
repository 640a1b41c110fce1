package live

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/live/worker"
)

// Question is another extension's dialog in a worker, in the SDK's form.
type Question struct {
	ID          string        `json:"id"`
	SessionID   string        `json:"sessionID"`
	Questions   []QuestionAsk `json:"questions"`
	Kind        string        `json:"kind"`
	Placeholder string        `json:"placeholder,omitempty"`
	Prefill     string        `json:"prefill,omitempty"`

	announcer announcer
	hire      *hire
	asked     time.Time
}

// QuestionAsk is the one thing that a [Question] asks.
type QuestionAsk struct {
	Question string           `json:"question"`
	Header   string           `json:"header"`
	Options  []QuestionOption `json:"options"`
	Custom   bool             `json:"custom"`
}

// QuestionOption is a possible answer.
type QuestionOption struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

const yes, no = "Yes", "No"

type dialogs struct {
	mu   sync.Mutex
	open []*Question
}

// take removes and returns the questions that match.
func (d *dialogs) take(matches func(*Question) bool) (taken []*Question) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.open = slices.DeleteFunc(d.open, func(q *Question) bool {
		if !matches(q) {
			return false
		}
		taken = append(taken, q)
		return true
	})
	return taken
}

// relayUI shows a worker's notice or dialog. Until the worker has a session, a is whom it concerns.
func (h *Hub) relayUI(w *hire, a announcer, request worker.UIRequest) {
	if s := w.peer.current(); s != nil {
		a = s.announcer
	}
	if request.Method == worker.Notify {
		a.notify(cmp.Or(request.NotifyType, "info"), request.Message)
		return
	}
	ask := QuestionAsk{
		Question: cmp.Or(request.Message, request.Title), Header: request.Title, Options: []QuestionOption{},
		Custom: request.Method == worker.Input || request.Method == worker.Editor,
	}
	if request.Method == worker.Confirm {
		request.Options = []string{yes, no}
	}
	for _, label := range request.Options {
		ask.Options = append(ask.Options, QuestionOption{Label: label})
	}
	q := &Question{
		ID: request.ID, SessionID: a.id, Questions: []QuestionAsk{ask},
		Kind: request.Method, Placeholder: request.Placeholder, Prefill: request.Prefill,
		announcer: a, hire: w, asked: time.Now(),
	}
	h.dialogs.mu.Lock()
	defer h.dialogs.mu.Unlock()
	h.dialogs.open = append(h.dialogs.open, q)
	h.Feed.Publish(a.directory, "question.asked", q)
}

// Questions lists the open dialogs, oldest first.
func (h *Hub) Questions() []*Question {
	h.dialogs.mu.Lock()
	defer h.dialogs.mu.Unlock()
	return append([]*Question{}, h.dialogs.open...)
}

var errNoQuestion = refuse(ErrNotFound, "question not found: it has been answered or withdrawn")

// Answer replies to a dialog.
func (h *Hub) Answer(id string, answers [][]string) error {
	if len(answers) != 1 || len(answers[0]) != 1 {
		return refuse(ErrInvalid, `answers must be [["one answer"]]`)
	}
	answer, invalid := answers[0][0], false
	taken := h.dialogs.take(func(q *Question) bool {
		if q.ID != id {
			return false
		}
		ask := q.Questions[0]
		invalid = !ask.Custom && !slices.Contains(ask.Options, QuestionOption{Label: answer})
		return !invalid
	})
	switch {
	case invalid:
		return refuse(ErrInvalid, "%q is not one of the question's options", answer)
	case len(taken) == 0:
		return errNoQuestion
	}
	q := taken[0]
	q.announcer.publish("question.replied", properties{RequestID: id, Answers: answers})
	if q.Kind == worker.Confirm {
		return q.hire.process.Answer(worker.UIResponse{ID: id, Confirmed: new(answer == yes)})
	}
	return q.hire.process.Answer(worker.UIResponse{ID: id, Value: &answer})
}

// Reject dismisses a dialog.
func (h *Hub) Reject(id string) error {
	if h.rejectDialogs(func(q *Question) bool { return q.ID == id }) == 0 {
		return errNoQuestion
	}
	return nil
}

func (h *Hub) rejectDialogs(matches func(*Question) bool) int {
	taken := h.dialogs.take(matches)
	for _, q := range taken {
		q.announcer.publish("question.rejected", properties{RequestID: q.ID})
		_ = q.hire.process.Answer(worker.UIResponse{ID: q.ID, Cancelled: true}) // it may have ended
	}
	return len(taken)
}

// channelSkew allows for a dialog and Pi's state travelling on different pipes.
const channelSkew = 200 * time.Millisecond

// expireDialogs withdraws the questions that timed out or were aborted, of which Pi's RPC says nothing.
func (s *session) expireDialogs() {
	time.AfterFunc(2*channelSkew, func() {
		s.mu.Lock()
		waiting := s.started.Waiting != nil
		s.mu.Unlock()
		if !waiting {
			s.hub.rejectDialogs(func(q *Question) bool { return q.SessionID == s.id && time.Since(q.asked) > channelSkew })
		}
	})
}
