package rpc

// Methods for what the user types at Pi besides prompts: a "!command", and "/reload".
// A worker runs a "!command" through Pi's own RPC instead.
const (
	ShellRun        = "shell/run"         // a request from the sidecar: ShellParams → ShellResult, once it has ended
	ShellAbort      = "shell/abort"       // a request from the sidecar: Target → null
	ShellOutput     = "shell/output"      // a notification from the extension: ShellOutputParams
	OtherExtensions = "extensions/others" // a request from the sidecar: Target → whether a "!command" might bypass any
	SessionReload   = "session/reload"    // a request from the sidecar: Target → null
)

// ShellParams runs a command in the session's folder, and stores it with its output.
type ShellParams struct {
	Target
	Command string `json:"command"`
	// ExcludeFromContext keeps the command and its output from the model, as "!!" does.
	ExcludeFromContext bool `json:"excludeFromContext,omitempty"`
}

// ShellOutputParams is what the running command has printed since the last report, or the end of that.
type ShellOutputParams struct {
	Target
	Delta string `json:"delta"`
}

// ShellResult has no ExitCode if the command was cancelled.
type ShellResult struct {
	Output    string `json:"output"`
	ExitCode  *int   `json:"exitCode,omitempty"`
	Cancelled bool   `json:"cancelled"`
}
