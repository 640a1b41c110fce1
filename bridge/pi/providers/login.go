package providers

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// loginTimeout is as long as providers' device codes usually last.
	loginTimeout = 15 * time.Minute
	// successShown is how long a login that has succeeded is still reported, for a page that was away as it ended.
	successShown = time.Minute
	maxNotices   = 20
)

// State is how far a login has come.
type State string

// The states. A cancelled login has none, since it is forgotten.
const (
	Running   State = "running"
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Expired   State = "expired"
)

// Request starts a login.
type Request struct {
	rpc.LoginParams
	// Name is what to call the provider, for other pages that show this login.
	Name string `json:"name,omitempty"`
}

// Login is what a page shows of a login. It holds none of the user's answers.
type Login struct {
	Request
	ID      string            `json:"id"`
	State   State             `json:"state"`
	Notices []rpc.LoginNotice `json:"notices"`
	Prompt  *rpc.LoginPrompt  `json:"prompt,omitempty"`
	Error   string            `json:"error,omitempty"`
}

type login struct {
	cancel context.CancelFunc
	ended  chan struct{} // closed once its Pi has exited

	// Guarded by the manager's mutex.
	shown   Login
	pi      rpc.Caller
	secrets secrets
	isBegun bool // a prompt has been answered
}

// Login is the latest login, or nil.
func (m *Manager) Login() *Login {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.login == nil {
		return nil
	}
	return new(m.login.shown)
}

// Busy reports whether a login is under way.
func (m *Manager) Busy() bool {
	current := m.Login()
	return current != nil && current.State == Running
}

// Start begins a login, and does not wait for it. Asking again for the one that is running joins it.
func (m *Manager) Start(directory string, request Request) (Login, error) {
	if request.Provider == "" || request.Method != rpc.ByKey && request.Method != rpc.ByOAuth {
		return Login{}, refusal.New(refusal.ErrInvalid, "a login needs a provider, and a method that is oauth or api_key")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.login != nil && m.login.shown.State == Running {
		if m.login.shown.LoginParams == request.LoginParams {
			return m.login.shown, nil
		}
		return Login{}, refusal.Coded(refusal.ErrConflict, "login-running", "another login is under way; finish or cancel it first")
	}
	ctx, cancel := context.WithTimeout(m.ctx, loginTimeout)
	m.login = &login{
		cancel: cancel, ended: make(chan struct{}),
		shown: Login{Request: request, ID: uuid.NewString(), State: Running, Notices: []rpc.LoginNotice{}},
	}
	go m.run(ctx, m.login, directory, request.LoginParams)
	return m.login.shown, nil
}

func (m *Manager) run(ctx context.Context, l *login, directory string, params rpc.LoginParams) {
	defer close(l.ended)
	defer l.cancel()
	m.config.OnLogin()
	onStep := func(step rpc.LoginStep) { m.update(func() { l.apply(step) }) }
	err := m.config.WithPi(ctx, directory, onStep, func(pi rpc.Caller) error {
		m.update(func() { l.pi = pi })
		return pi.Call(ctx, rpc.LogIn, params, nil)
	})
	m.config.OnCredentials() // Pi may have stored them just before a failure or a cancellation
	if errors.Is(err, context.Canceled) {
		m.forget(l)
		return
	}
	m.update(func() { l.end(err) })
	if err == nil {
		time.AfterFunc(successShown, func() { m.forget(l) })
	}
}

func (m *Manager) update(change func()) {
	m.mu.Lock()
	change()
	m.mu.Unlock()
	m.config.OnLogin()
}

func (m *Manager) forget(l *login) {
	m.update(func() {
		if m.login == l {
			m.login = nil
		}
	})
}

// apply makes new slices, because earlier copies of the login may still be read.
func (l *login) apply(step rpc.LoginStep) {
	switch {
	case step.Notice != nil:
		notice := *step.Notice
		notice.Message, notice.Links = l.secrets.hide(notice.Message), slices.DeleteFunc(notice.Links, isNoWebPage)
		notices := append(l.lastingNotices(), notice)
		l.shown.Notices = notices[max(len(notices)-maxNotices, 0):]
	case step.Prompt != nil:
		step.Prompt.Message = l.secrets.hide(step.Prompt.Message)
		l.shown.Notices, l.shown.Prompt = l.lastingNotices(), step.Prompt
	case l.shown.Prompt != nil && l.shown.Prompt.ID == step.Withdrawn:
		l.shown.Prompt = nil
	}
}

// lastingNotices leaves out progress, which the next step replaces.
func (l *login) lastingNotices() []rpc.LoginNotice {
	return slices.DeleteFunc(slices.Clone(l.shown.Notices), func(n rpc.LoginNotice) bool { return n.Kind == "progress" })
}

func isNoWebPage(link rpc.LoginLink) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(link.URL), "://")
	return scheme != "https" && scheme != "http"
}

func (l *login) end(err error) {
	switch {
	case err == nil:
		l.shown.State = Succeeded
	case errors.Is(err, context.DeadlineExceeded):
		l.shown.State = Expired
	case errors.Is(err, rpc.ErrClosed):
		l.shown.State, l.shown.Error = Failed, "Pi ended during the login"
	default:
		l.shown.State, l.shown.Error = Failed, l.secrets.hide(err.Error())
	}
	l.shown.Notices, l.shown.Prompt, l.pi, l.secrets = []rpc.LoginNotice{}, nil, nil, nil
}

// Answer replies to a login's prompt. No error repeats the answer.
func (m *Manager) Answer(id string, answer rpc.LoginAnswer) error {
	answer.Value = strings.TrimSpace(answer.Value)
	pi, err := m.takePrompt(id, answer)
	if err != nil {
		return err
	}
	m.config.OnLogin()
	// If this fails, Pi has gone or no longer asks, and the login's own end says why.
	_ = pi.Call(m.ctx, rpc.AnswerLogin, answer, nil)
	return nil
}

func (m *Manager) takePrompt(id string, answer rpc.LoginAnswer) (rpc.Caller, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.login
	if l == nil || l.shown.ID != id || l.shown.Prompt == nil || l.shown.Prompt.ID != answer.PromptID {
		return nil, refusal.Coded(refusal.ErrConflict, "login-not-asking", "the login is no longer asking this")
	}
	if err := l.checkAnswer(answer.Value); err != nil {
		return nil, err
	}
	if l.shown.Prompt.Kind != "select" {
		l.secrets = l.secrets.with(answer.Value)
	}
	l.shown.Prompt, l.isBegun = nil, true
	return l.pi, nil
}

func (l *login) checkAnswer(value string) error {
	switch prompt := l.shown.Prompt; {
	case prompt.Kind == "select" && !slices.ContainsFunc(prompt.Options, func(o rpc.LoginOption) bool { return o.ID == value }):
		return refusal.New(refusal.ErrInvalid, "the answer is none of the options")
	case prompt.Kind == "secret" && value == "" && !l.isBegun:
		// Pi would save it in place of the key that it has. A key that is asked for after something else may be optional.
		return refusal.Coded(refusal.ErrInvalid, "key-empty", "the key is empty")
	case prompt.Kind == "secret" && strings.HasPrefix(value, "!"):
		return refusal.Coded(refusal.ErrInvalid, "key-is-command",
			"Pi would run a key that starts with ! as a command. If that is what you want, write it in Pi's auth.json")
	}
	return nil
}

// Dismiss forgets a login. If that is running, it is cancelled first, and its Pi has exited by the time Dismiss returns.
func (m *Manager) Dismiss(id string) {
	m.mu.Lock()
	l := m.login
	isCurrent := l != nil && l.shown.ID == id
	m.mu.Unlock()
	if isCurrent {
		l.cancel()
		<-l.ended
		m.forget(l)
	}
}
