package rpc

// Requests from the sidecar about the link itself. They name no session.
const (
	SidecarStop = "sidecar/stop" // no params → null; start no other sidecar until /easel
	TokenSet    = "token/set"    // TokenParams → null
)

// TokenParams replaces the terminal's token, whose old value is no longer accepted.
type TokenParams struct {
	Token string `json:"token"`
}
