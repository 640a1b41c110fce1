package httpfront

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// promptRoutes send prompts, and stop them.
type promptRoutes struct{ scope }

func (s promptRoutes) register(r *mux.Router) {
	r.Handle("/session/{id}/prompt_async", handler(s.promptAsync)).Methods(http.MethodPost)
	r.Handle("/session/{id}/message", answer(s.promptAndWait)).Methods(http.MethodPost)
	r.Handle("/session/{id}/command", answer(s.promptAndWait)).Methods(http.MethodPost)
	r.Handle("/session/{id}/abort", inSession(s.scope, abort)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/stop", inSession(s.scope, stop)).Methods(http.MethodPost)
}

// PromptBody has the fields of a prompt and of a command, on either set of routes.
type PromptBody struct {
	Parts     []PromptPart `json:"parts,omitempty"`
	Text      string       `json:"text,omitempty"`
	Command   string       `json:"command,omitempty"`
	Arguments string       `json:"arguments,omitempty"`

	Model     modelChoice `json:"model,omitzero"`
	Variant   string      `json:"variant,omitempty"`
	Delivery  string      `json:"delivery,omitempty" ts:"Delivery"`
	MessageID string      `json:"messageID,omitempty"`
	ClientID  string      `json:"clientId,omitempty"`
	Language  string      `json:"language,omitempty"`
	SessionID string      `json:"sessionID,omitempty"`
	NoReply   bool        `json:"noReply,omitempty"`
	// Draft says that the prompt is this revision of the session's draft.
	Draft *int64 `json:"draft,omitempty"`
	// Selections are what was selected at the send. With them, even if there are none, no page is asked.
	Selections []surface.Selection `json:"selections,omitzero"`
	// Front has the paths of the documents that were on screen.
	Front []string `json:"front,omitempty"`
}

// PromptPart is a prompt's text, or one of its files.
type PromptPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Mime     string `json:"mime,omitempty"`
	Filename string `json:"filename,omitempty"`
	URL      string `json:"url,omitempty"`
}

// modelChoice is {providerID, modelID}, or as commands send it, "provider/model".
type modelChoice rpc.ModelRef

func (m *modelChoice) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) != nil {
		return json.Unmarshal(data, (*rpc.ModelRef)(m))
	}
	if provider, model, ok := strings.Cut(joined, "/"); ok {
		m.ProviderID, m.ModelID = provider, model
	} else {
		m.ModelID = joined
	}
	return nil
}

func (b PromptBody) prompt() (session.Prompt, error) {
	if b.NoReply {
		return session.Prompt{}, failWith(http.StatusNotImplemented, "noReply is not supported: Pi answers every prompt")
	}
	prompt := session.Prompt{
		Content:   prompts.Content{Text: b.Text, Thinking: thinkingLevel(b.Variant), Delivery: b.Delivery},
		MessageID: b.MessageID, Draft: b.Draft,
		Sender: surface.Sender{ClientID: b.ClientID, Language: b.Language, Selections: b.Selections, Front: b.Front},
	}
	if b.Command != "" {
		prompt.Text = strings.TrimSpace("/" + strings.TrimPrefix(b.Command, "/") + " " + b.Arguments)
	}
	if b.Model.ModelID != "" {
		prompt.Model = new(rpc.ModelRef(b.Model))
	}
	for i, part := range b.Parts {
		if err := part.addTo(&prompt); err != nil {
			return prompt, failWith(http.StatusBadRequest, "parts[%d]: %v", i, err)
		}
	}
	return prompt, nil
}

// maxPromptImage is above a phone's photograph. Pi scales images down itself.
const maxPromptImage = 20 << 20

// sniffedBase64 is the length in base64 of the bytes that [http.DetectContentType] looks at.
const sniffedBase64 = 684

// parseImage reads a data: URL. It takes the type from the bytes, since the one in the URL often comes from a file's name.
func parseImage(url, filename string) (rpc.Content, error) {
	_, data, _ := strings.Cut(url, ";base64,")
	start, _ := base64.StdEncoding.DecodeString(data[:min(len(data), sniffedBase64)]) // CheckImage decodes it all
	mime := http.DetectContentType(start)
	err := surface.CheckImage(mime, data, maxPromptImage)
	if err != nil && filename != "" {
		err = fmt.Errorf("%.200q: %w", filename, err)
	}
	return rpc.Content{Type: "image", Data: data, MimeType: mime}, err
}

func isImage(url string) bool {
	_, err := parseImage(url, "")
	return err == nil
}

var slashBeforeDrive = regexp.MustCompile(`^/([A-Za-z]:)`)

// mentionedPath reads a file: URL. OpenCodeUI does not escape its own, so a file of just that name comes first.
func mentionedPath(fileURL string) string {
	asWritten := slashBeforeDrive.ReplaceAllString(strings.TrimPrefix(fileURL, "file://"), "$1")
	parsed, err := url.Parse(fileURL)
	if _, missing := os.Lstat(asWritten); missing == nil || err != nil {
		return asWritten
	}
	return slashBeforeDrive.ReplaceAllString(parsed.Path, "$1")
}

func (p PromptPart) addTo(prompt *session.Prompt) error {
	text := p.Text
	header, data, isData := strings.Cut(p.URL, ";base64,")
	switch {
	case p.Type == chat.PartText:
	case p.Type != chat.PartFile:
		return fmt.Errorf("a part is text or file, not %.40q", p.Type)
	case strings.HasPrefix(p.URL, "file:"):
		// As in the terminal, a mention is a path for the model to read.
		file := mentionedPath(p.URL)
		if strings.Contains(prompt.Text, path.Base(file)) {
			return nil
		}
		text = file
	case !isData || !strings.HasPrefix(header, "data:"):
		return fmt.Errorf("a file's url is file: or data: in base64")
	case strings.HasPrefix(header, "data:text/") && !isImage(p.URL):
		content, err := base64.StdEncoding.DecodeString(data)
		if err != nil {
			return err
		}
		text = fmt.Sprintf("<file name=%q>\n%s\n</file>", p.Filename, content)
	default:
		image, err := parseImage(p.URL, p.Filename)
		prompt.Images = append(prompt.Images, image)
		return err
	}
	if prompt.Text != "" {
		prompt.Text += "\n"
	}
	prompt.Text += text
	return nil
}

// send delivers the request's prompt to the session that its path names, or else its body.
func (s promptRoutes) send(r *http.Request) (sent session.SentPrompt, err error) {
	body, err := decode[PromptBody](r, largeBody)
	if err != nil {
		return sent, err
	}
	prompt, err := body.prompt()
	if err != nil {
		return sent, err
	}
	to, err := s.sessionNamed(r, cmp.Or(sessionID(r), body.SessionID))
	if err != nil {
		return sent, err
	}
	if body.Command != "" {
		if err := to.CheckCommand(r.Context(), strings.TrimPrefix(body.Command, "/")); err != nil {
			return sent, err
		}
	}
	return to.Composer().Send(r.Context(), prompt)
}

func (s promptRoutes) promptAsync(w http.ResponseWriter, r *http.Request) error {
	_, err := s.send(r)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (s promptRoutes) promptAndWait(r *http.Request) (chat.Message, error) {
	sent, err := s.send(r)
	if err != nil {
		return chat.Message{}, err
	}
	return sent.Reply(r.Context())
}

func abort(s *session.Session, r *http.Request) (bool, error) {
	return true, s.Abort(r.Context())
}

// Stopped says how a Stop went.
type Stopped struct {
	// Queued are the texts of the prompts that have gone back to the draft.
	Queued []string `json:"queued"`
	// Stuck is the kind of the session's Pi if the run is still going, and Message then says what to do.
	Stuck   string `json:"stuck,omitempty" ts:"HolderKind"`
	Message string `json:"message,omitempty"`
}

var stuckMessages = map[string]string{
	registry.Worker:   "Pi has not stopped yet. Stop again to force it.",
	registry.Terminal: "Pi is not answering. Look at its terminal: a tool may be stuck, or Pi may be suspended.",
}

func stop(s *session.Session, r *http.Request) (Stopped, error) {
	queued, err := s.Stop(r.Context())
	state, _ := s.State() // a session that has gone is not stuck
	return Stopped{Queued: append([]string{}, queued...), Stuck: state.Stuck, Message: stuckMessages[state.Stuck]}, err
}
