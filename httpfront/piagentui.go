package httpfront

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/session"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/rpc"
)

// piAgentUIRoutes are a thin adapter: the same handlers, with lists wrapped and ids in the body.
func piAgentUIRoutes(r *mux.Router, sc scope, catalog catalogRoutes) {
	sessions, prompts, questions := sessionRoutes{sc}, promptRoutes{sc}, questionRoutes{sc.sessions}
	for path, serve := range map[string]handler{
		"/api/sessions":               wrapped("sessions", sessions.listSessions),
		"/api/sessions/{id}/messages": handleInSession(sc, listWrappedMessages),
		"/api/sessions/{id}/context":  inSession(sc, contextUse),
		"/api/models":                 wrapped("models", fromCatalog(catalog, flatModels)),
		"/api/commands/list":          wrapped("commands", fromCatalog(catalog, categorisedCommands)),
		"/api/skills":                 wrapped("skills", fromCatalog(catalog, skills)),
		"/api/tools/ids":              wrapped("ids", fromCatalog(catalog, toolIDs)),
		"/api/tools/list":             wrapped("tools", fromCatalog(catalog, tools)),
		"/api/questions/list":         wrapped("questions", questions.listQuestions),
		"/api/permissions/list":       always(`{"permissions":[]}`),
		"/api/agents":                 always(`{"agents":` + agents + `}`),
	} {
		r.Handle(path, serve).Methods(http.MethodGet)
	}
	for path, serve := range map[string]handler{
		"/api/sessions":            answer(sessions.createSession),
		"/api/sessions/abort":      answer(prompts.abortByBody),
		"/api/sessions/command":    prompts.sendAndAccept,
		"/api/messages/send":       prompts.sendAndAccept,
		"/api/questions/reply":     answer(questions.answerQuestion),
		"/api/questions/reject":    answer(questions.rejectQuestion),
		"/api/permissions/respond": noSuchPermission,
		"/api/permissions/reply":   noSuchPermission,
	} {
		r.Handle(path, serve).Methods(http.MethodPost)
	}
}

// wrapped answers with {key: result}.
func wrapped[T any](key string, serve func(*http.Request) (T, error)) handler {
	return answer(func(r *http.Request) (map[string]T, error) {
		result, err := serve(r)
		return map[string]T{key: result}, err
	})
}

func listWrappedMessages(s *session.Session, w http.ResponseWriter, r *http.Request) error {
	messages, err := transcript(s, w, r)
	if err == nil {
		streamList(w, `{"messages":[`, "]}", messages, withSummaryText)
	}
	return err
}

// withSummaryText gives a compaction its text as its summary, where the SDK has only true.
func withSummaryText(message chat.Message) any {
	if message.Info.Assistant == nil || !message.Info.Summary {
		return message
	}
	type info struct {
		chat.Info
		Summary *string `json:"summary"`
	}
	return struct {
		Info  info        `json:"info"`
		Parts []chat.Part `json:"parts"`
	}{info{message.Info, message.Parts[0].Text}, message.Parts}
}

func contextUse(s *session.Session, _ *http.Request) (any, error) {
	state, err := s.State()
	use := struct {
		Available bool   `json:"available"`
		SessionID string `json:"sessionId"`
		Reason    string `json:"reason,omitempty"`
		*rpc.ContextUsage
		*rpc.ModelRef
	}{Available: state.Context != nil, SessionID: state.SessionID, ContextUsage: state.Context, ModelRef: state.Model}
	if !use.Available {
		use.Reason = "the model's context window is not known until a Pi has run"
	}
	return use, err
}

func (s promptRoutes) sendAndAccept(w http.ResponseWriter, r *http.Request) error {
	sent, err := s.send(r)
	if err == nil {
		writeJSON(w, http.StatusAccepted, map[string]string{"messageID": sent.MessageID(r.Context()), "sessionID": sent.SessionID()})
	}
	return err
}

func (s promptRoutes) abortByBody(r *http.Request) (bool, error) {
	body, err := decode[struct{ SessionID string }](r, smallBody)
	if err != nil {
		return false, err
	}
	named, err := s.sessionNamed(r, body.SessionID)
	if err != nil {
		return false, err
	}
	return abort(named, r)
}

type flatModel struct {
	ID                string   `json:"id"`
	Name              string   `json:"name"`
	Provider          string   `json:"provider"`
	ContextLimit      int64    `json:"contextLimit"`
	OutputLimit       int64    `json:"outputLimit"`
	SupportsReasoning bool     `json:"supportsReasoning"`
	SupportsImages    bool     `json:"supportsImages"`
	Variants          []string `json:"variants"`
}

func flatModels(catalog rpc.Catalog) []flatModel {
	return mapSlice(currentFirst(catalog), func(m rpc.Model) flatModel {
		return flatModel{m.ID, m.Name, m.Provider, m.ContextWindow, m.MaxTokens, m.Reasoning, m.Images, variants(m)}
	})
}

func categorisedCommands(catalog rpc.Catalog) []map[string]string {
	return mapSlice(catalog.Commands, func(c rpc.Command) map[string]string {
		return map[string]string{"name": c.Name, "description": c.Description, "apiSource": c.Source, "category": c.Source}
	})
}
