package rpc

// Logging in and out. The sidecar asks these only of a probe, whose connection is never recorded.
const (
	ListProviders = "providers/list"   // a request from the sidecar: no params → []Provider
	LogIn         = "providers/login"  // a request from the sidecar: LoginParams → null, once the login has ended
	LogOut        = "providers/logout" // a request from the sidecar: LogoutParams → null
	AnswerLogin   = "login/answer"     // a request from the sidecar: LoginAnswer → null
	LoginStepped  = "login/step"       // a notification from the extension: LoginStep
)

// LoginMethod is a way to log in.
type LoginMethod string

// The ways to log in, by Pi's names.
const (
	ByOAuth LoginMethod = "oauth"
	ByKey   LoginMethod = "api_key"
)

// Provider is a source of models that Pi knows. It holds no secret.
type Provider struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Methods is empty for a provider that is set up outside Pi.
	Methods []LoginMethod `json:"methods"`
	// Usable says that Pi has a key or a login for it.
	Usable bool `json:"usable"`
	// Stored is the kind of its entry in Pi's auth.json, which logging out removes.
	Stored LoginMethod `json:"stored,omitempty"`
	// Origin is where the key of a usable provider comes from, if it is not stored.
	Origin string `json:"origin,omitempty" ts:"'environment' | 'configuration' | 'flag'"`
	// Variable names the environment's variable or file, if Pi says which it is.
	Variable string `json:"variable,omitempty"`
}

// LoginParams starts a login.
type LoginParams struct {
	Provider string      `json:"provider"`
	Method   LoginMethod `json:"method"`
}

// LogoutParams removes a provider's stored key or login.
type LogoutParams struct {
	Provider string `json:"provider"`
}

// LoginStep has one of its fields set.
type LoginStep struct {
	Notice *LoginNotice `json:"notice,omitempty"`
	Prompt *LoginPrompt `json:"prompt,omitempty"`
	// Withdrawn is the id of a prompt that needs no answer any more, as when the browser has delivered the code itself.
	Withdrawn string `json:"withdrawn,omitempty"`
}

// LoginNotice is something that a provider shows during a login.
type LoginNotice struct {
	Kind    string      `json:"kind" ts:"'info' | 'auth_url' | 'device_code' | 'progress'"`
	Message string      `json:"message,omitempty"`
	Links   []LoginLink `json:"links,omitempty"`
	// Code is what the user enters on the provider's page.
	Code string `json:"code,omitempty"`
}

// LoginLink is a page for the user to open.
type LoginLink struct {
	URL   string `json:"url"`
	Label string `json:"label,omitempty"`
}

// LoginPrompt is something that a provider asks during a login.
type LoginPrompt struct {
	ID          string        `json:"id"`
	Kind        string        `json:"kind" ts:"'text' | 'secret' | 'select' | 'manual_code'"`
	Message     string        `json:"message"`
	Placeholder string        `json:"placeholder,omitempty"`
	Options     []LoginOption `json:"options,omitempty"`
}

// LoginOption is one choice of a select prompt.
type LoginOption struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// LoginAnswer answers a prompt. Its value is a secret.
type LoginAnswer struct {
	PromptID string `json:"promptID"`
	Value    string `json:"value"`
}
