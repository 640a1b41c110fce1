package rpc

// Requests from the sidecar about the link itself. They name no session.
const (
	SidecarStop    = "sidecar/stop"    // no params → null; start no other sidecar until /easel
	SidecarRestart = "sidecar/restart" // no params → null; the connection will end for an update, so start another sidecar at once
	TokenSet       = "token/set"       // TokenParams → null
)

// ExtensionOutdated is the reason for refusing an initialize whose version is lower than the sidecar's.
const ExtensionOutdated = "extension-outdated"

// TokenParams replaces the terminal's token, whose old value is no longer accepted.
type TokenParams struct {
	Token string `json:"token"`
}
