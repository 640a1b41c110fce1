package events

// Reason is why a session is listed above the others.
type Reason string

// The reasons, the most urgent first. A session that is only running does not need the user.
const (
	Asking  Reason = "asking"
	Failed  Reason = "error"
	Unread  Reason = "unread"
	Running Reason = "running"
)

// Attention says whether a session needs the user, and why. It is also the event that says that this has changed.
type Attention struct {
	SessionID string `json:"sessionID"`
	// Reason is absent once the session neither needs the user nor is running.
	Reason Reason `json:"reason,omitempty" ts:"AttentionReason"`
	// RequestID names the question, if clients can answer it.
	RequestID string `json:"requestID,omitempty"`
	// Text is the start of the question, the error or the reply, on one line. Code is set if the words are Easel's own.
	Text string `json:"text,omitempty"`
	Code Code   `json:"code,omitempty" ts:"string"`
	// Detail is what a question of Easel's own is about, such as a file.
	Detail string `json:"detail,omitempty"`
	// Change is what a run that has finished did to the project's files.
	Change RunChange `json:"change,omitzero"`
}

// RunChange is the size of a run's change.
type RunChange struct {
	Files     int `json:"files"`
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
}

// Alert says that a session has asked, failed or finished while nobody was looking at it.
type Alert struct {
	InSession
	Reason Reason `json:"reason" ts:"AttentionReason"`
	// Words has the notification in each language of the page.
	Words map[string]AlertWords `json:"words"`
}

// AlertWords are the two lines of a notification.
type AlertWords struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

func (Attention) eventType() string { return "easel.attention" }
func (Alert) eventType() string     { return "easel.alert" }
