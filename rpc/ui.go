package rpc

// Methods for what other extensions show in a terminal.
const (
	UINotify     = "ui/notify"      // a notification from the extension: NotifyParams
	UIEditorText = "ui/editor-text" // a notification from the extension: EditorTextParams
	UIAnswer     = "ui/answer"      // a request from the sidecar: AnswerParams → whether the dialog was still open
)

// Question is another extension's open dialog that can be answered from outside the terminal.
type Question struct {
	ID          string   `json:"id"`
	Kind        string   `json:"kind"` // confirm, select or input
	Title       string   `json:"title"`
	Message     string   `json:"message,omitempty"`
	Options     []string `json:"options,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
}

// AnswerParams closes a [Question]. With neither Value nor Confirmed, it dismisses the dialog.
type AnswerParams struct {
	Target
	ID        string  `json:"id"`
	Value     *string `json:"value,omitempty"`
	Confirmed *bool   `json:"confirmed,omitempty"`
}

// Widget is the lines that an extension shows beside the editor. They may hold ANSI escapes.
type Widget struct {
	Key   string   `json:"key"`
	Lines []string `json:"lines"`
	Below bool     `json:"below,omitempty"` // under the editor rather than above it
}

// StatusText is an extension's entry in the status line. It may hold ANSI escapes.
type StatusText struct {
	Key  string `json:"key"`
	Text string `json:"text"`
}

// NotifyParams is an extension's notice to the user.
type NotifyParams struct {
	Target
	Level   string `json:"level"` // info, warning or error
	Message string `json:"message"`
}

// EditorTextParams is text that an extension has put in the editor.
type EditorTextParams struct {
	Target
	Text string `json:"text"`
}
