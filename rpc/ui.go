package rpc

// Methods for what other extensions show.
const (
	UINotify     = "ui/notify"      // a notification from the extension: NotifyParams
	UIEditorText = "ui/editor-text" // a notification from the extension: EditorTextParams
	UIAnswer     = "ui/answer"      // a request from the sidecar: AnswerParams → whether the dialog was still open
	UIScreen     = "ui/screen"      // a notification from the extension: ScreenParams
	UIKeys       = "ui/keys"        // a request from the sidecar: KeysParams → whether the screen took them all
	UIDraw       = "ui/draw"        // a request from the sidecar: DrawParams → null
)

// KindCustom is the kind of a [Question] that is a screen: a terminal component, which shows lines and takes keys.
const KindCustom = "custom"

// Question is another extension's open dialog that can be answered from outside the terminal.
type Question struct {
	ID          string   `json:"id"`
	Kind        string   `json:"kind"` // confirm, select, input, editor or custom
	Title       string   `json:"title"`
	Message     string   `json:"message,omitempty"`
	Options     []string `json:"options,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
	Prefill     string   `json:"prefill,omitempty"`
	Wording
}

// Wording lets the page put a question of Easel's own in its language. Other extensions' questions have none.
type Wording struct {
	// Code names the title, and Detail is the command, file or session that the question is about.
	Code   string `json:"code,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Reasons are the paragraphs of the text, if they depend on more than the code.
	Reasons []Reason `json:"reasons,omitempty"`
}

// Reason is a paragraph of a question. Detail is the name or the code that it mentions.
type Reason struct {
	Code   string `json:"code"`
	Detail string `json:"detail,omitempty"`
}

// ScreenParams is what a screen shows now. It has no lines while only the terminal can show it.
type ScreenParams struct {
	Target
	ID    string   `json:"id"`
	Lines []string `json:"lines"`
}

// KeysParams is input for a screen. Each item is one key or one paste, as a terminal sends it.
type KeysParams struct {
	Target
	ID   string   `json:"id"`
	Keys []string `json:"keys"`
}

// DrawParams has a worker draw its screens and widgets, which it does not do while no page shows its session.
type DrawParams struct {
	Target
	// Columns, unless it is zero, is their width from now on.
	Columns int `json:"columns,omitempty"`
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
	// Code is set if the notice is Easel's own, and Detail is then the cause that it mentions.
	Code   string `json:"code,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// EditorTextParams is text that an extension has put in the editor.
type EditorTextParams struct {
	Target
	Text string `json:"text"`
}
