package httpfront

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

func (s *Server) promptRoutes(r *mux.Router) {
	r.Handle("/session/{id}/prompt_async", handler(s.promptAsync)).Methods(http.MethodPost)
	r.Handle("/session/{id}/message", answer(s.promptAndWait)).Methods(http.MethodPost)
	r.Handle("/session/{id}/command", answer(s.promptAndWait)).Methods(http.MethodPost)
	r.Handle("/session/{id}/abort", answer(s.abort)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/stop", answer(s.stop)).Methods(http.MethodPost)
}

// promptBody has the fields of a prompt and of a command, on either set of routes.
type promptBody struct {
	Parts              []promptPart
	Text               string
	Command, Arguments string

	Model     modelChoice
	Variant   string
	Delivery  string
	MessageID string
	ClientID  string
	Language  string
	SessionID string
	NoReply   bool
}

type promptPart struct{ Type, Text, Mime, Filename, URL string }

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

func (b promptBody) prompt() (live.Prompt, error) {
	if b.NoReply {
		return live.Prompt{}, failWith(http.StatusNotImplemented, "noReply is not supported: Pi answers every prompt")
	}
	prompt := live.Prompt{
		Text: b.Text, Thinking: b.Variant, Delivery: b.Delivery,
		MessageID: b.MessageID, ClientID: b.ClientID, Language: b.Language,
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

func (p promptPart) addTo(prompt *live.Prompt) error {
	text := p.Text
	header, data, isData := strings.Cut(p.URL, ";base64,")
	switch {
	case p.Type == chat.PartText:
	case p.Type != chat.PartFile:
		return fmt.Errorf("a part is text or file, not %.40q", p.Type)
	case strings.HasPrefix(p.URL, "file:"):
		// As in the terminal, a mention is a path for the model to read.
		file, err := url.Parse(p.URL)
		if err != nil || strings.Contains(prompt.Text, path.Base(file.Path)) {
			return err
		}
		text = "@" + file.Path
	case !isData || !strings.HasPrefix(header, "data:"):
		return fmt.Errorf("a file's url is file: or data: in base64")
	case strings.HasPrefix(header, "data:text/"):
		content, err := base64.StdEncoding.DecodeString(data)
		if err != nil {
			return err
		}
		text = fmt.Sprintf("<file name=%q>\n%s\n</file>", p.Filename, content)
	default:
		mime := strings.TrimPrefix(header, "data:")
		prompt.Images = append(prompt.Images, rpc.Content{Type: "image", Data: data, MimeType: mime})
		return surface.CheckImage(mime, data, maxPromptImage)
	}
	if prompt.Text != "" {
		prompt.Text += "\n"
	}
	prompt.Text += text
	return nil
}

// send delivers the request's prompt to the session that its path names, or else its body.
func (s *Server) send(r *http.Request) (receipt live.Receipt, err error) {
	body, err := decode[promptBody](r, largeBody)
	if err != nil {
		return receipt, err
	}
	prompt, err := body.prompt()
	if err != nil {
		return receipt, err
	}
	id := cmp.Or(sessionID(r), body.SessionID)
	if body.Command != "" {
		if err := s.hub.CheckCommand(r.Context(), id, strings.TrimPrefix(body.Command, "/")); err != nil {
			return receipt, err
		}
	}
	return s.hub.Send(r.Context(), id, prompt)
}

func (s *Server) promptAsync(w http.ResponseWriter, r *http.Request) error {
	_, err := s.send(r)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (s *Server) promptAndWait(r *http.Request) (chat.Message, error) {
	receipt, err := s.send(r)
	if err != nil {
		return chat.Message{}, err
	}
	return receipt.Reply(r.Context())
}

func (s *Server) abort(r *http.Request) (bool, error) {
	return true, s.hub.Abort(r.Context(), sessionID(r))
}

func (s *Server) stop(r *http.Request) (map[string][]string, error) {
	queued, err := s.hub.Stop(r.Context(), sessionID(r))
	return map[string][]string{"queued": append([]string{}, queued...)}, err
}
