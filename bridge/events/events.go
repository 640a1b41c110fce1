// Package events is what clients are told: one type for each event, and the feed that puts them in order.
//
// Publishing never waits. Each reader has its own place in the feed and sees every event once, in
// order. A reader that falls more than [MaxBytes] behind loses its place, without affecting the others.
package events

import "github.com/pi-easel/pi-easel/bridge/chat"

// Event is one of this package's event types. Its fields are the event's properties.
type Event interface{ eventType() string }

// TypeOf is the name under which clients know an event.
func TypeOf(event Event) string { return event.eventType() }

// InSession is part of each event about a session. A [Publisher] fills it in.
type InSession struct {
	SessionID string `json:"sessionID"`
}

func (s *InSession) setSession(id string) { s.SessionID = id }

// Events about a session as a whole.
type (
	// SessionCreated adds a session to the list.
	SessionCreated struct {
		InSession
		Info chat.Session `json:"info"`
	}
	// SessionUpdated replaces a session in the list.
	SessionUpdated struct {
		InSession
		Info chat.Session `json:"info"`
	}
	// SessionDeleted removes a session from the list.
	SessionDeleted struct {
		InSession
		Info chat.Session `json:"info"`
	}
	// StatusChanged says what a session is doing now.
	StatusChanged struct {
		InSession
		Status Status `json:"status"`
	}
	// SessionIdle follows a [StatusChanged] to idle.
	SessionIdle struct{ InSession }
	// SessionFailed reports a failed run, or a failure that belongs to no message. Easel's own have a code.
	SessionFailed struct {
		InSession
		Error  chat.Error `json:"error"`
		Code   Code       `json:"code,omitempty" ts:"string"`
		Detail string     `json:"detail,omitempty"` // the cause that the message mentions
	}
	// TerminalMoved says that a terminal has moved to this session, from the previous one if it had any.
	TerminalMoved struct {
		InSession
		Terminal string `json:"-"`
		Previous string `json:"previous,omitempty"`
	}
	// WorkerMoved says that an extension has moved a worker to this session, from the previous one.
	WorkerMoved struct {
		InSession
		Previous string `json:"previous"`
	}
	// ChangesRecorded says that the session has a new checkpoint, edit, undo or commit.
	ChangesRecorded struct{ InSession }
	// NotesUpdated says that a note which the session has sent was resolved, or has an outcome now.
	NotesUpdated struct{ InSession }
)

func (SessionCreated) eventType() string  { return "session.created" }
func (SessionUpdated) eventType() string  { return "session.updated" }
func (SessionDeleted) eventType() string  { return "session.deleted" }
func (StatusChanged) eventType() string   { return "session.status" }
func (SessionIdle) eventType() string     { return "session.idle" }
func (SessionFailed) eventType() string   { return "session.error" }
func (TerminalMoved) eventType() string   { return "easel.terminal" }
func (WorkerMoved) eventType() string     { return "easel.worker" }
func (ChangesRecorded) eventType() string { return "easel.changes" }
func (NotesUpdated) eventType() string    { return "easel.notes" }
func (State) eventType() string           { return "easel.state" }

// Events about a session's transcript.
type (
	// MessageUpdated adds a message, or replaces what is known of it apart from its parts.
	MessageUpdated struct {
		InSession
		Info chat.Info `json:"info"`
	}
	// MessageRemoved removes a message with its parts.
	MessageRemoved struct {
		InSession
		MessageID string `json:"messageID"`
	}
	// PartUpdated adds or replaces a part.
	PartUpdated struct {
		InSession
		Part chat.Part `json:"part"`
	}
	// PartDelta appends to a field of a part.
	PartDelta struct {
		InSession
		MessageID string `json:"messageID"`
		PartID    string `json:"partID"`
		Field     string `json:"field"`
		Delta     string `json:"delta"`
	}
	// PartRemoved removes a part.
	PartRemoved struct {
		InSession
		MessageID string `json:"messageID"`
		PartID    string `json:"partID"`
	}
	// TranscriptReset tells clients to read the transcript again.
	TranscriptReset struct{ InSession }
	// StepStarted says that the model has begun another reply within a run.
	StepStarted struct{ InSession }
)

func (MessageUpdated) eventType() string  { return "message.updated" }
func (MessageRemoved) eventType() string  { return "message.removed" }
func (PartUpdated) eventType() string     { return "message.part.updated" }
func (PartDelta) eventType() string       { return "message.part.delta" }
func (PartRemoved) eventType() string     { return "message.part.removed" }
func (TranscriptReset) eventType() string { return "easel.reset" }
func (StepStarted) eventType() string     { return "easel.step" }

// Events about what the user types, and is asked or told.
type (
	// QuestionReplied closes a question that has been answered.
	QuestionReplied struct {
		InSession
		RequestID string     `json:"requestID"`
		Answers   [][]string `json:"answers"`
	}
	// QuestionRejected closes a question that has no answer from a client.
	QuestionRejected struct {
		InSession
		RequestID string `json:"requestID"`
	}
	// Notice is a message for the user. Easel's own have a code, and other extensions' have none.
	Notice struct {
		InSession
		Level   Level  `json:"level" ts:"NoticeLevel"`
		Code    Code   `json:"code,omitempty" ts:"string"`
		Message string `json:"message"`
		Detail  string `json:"detail,omitempty"` // the cause that the message mentions
	}
	// DraftUpdated says that the session's draft has a new revision.
	DraftUpdated struct {
		InSession
		Revision int64 `json:"revision"`
	}
	// SelectionReturned says that an input which took the selections in some documents will not become a message.
	SelectionReturned struct {
		InSession
		Paths []string `json:"paths"`
	}
	// EditorTextSet offers the text that another extension has put in Pi's editor. Its ID is unique to the event.
	EditorTextSet struct {
		InSession
		ID   string `json:"id"`
		Text string `json:"text"`
	}
	// PromptAborted has the text of a prompt that an abort has kept from being sent.
	PromptAborted struct {
		InSession
		Text string `json:"text"`
	}
)

func (Question) eventType() string          { return "question.asked" }
func (QuestionReplied) eventType() string   { return "question.replied" }
func (QuestionRejected) eventType() string  { return "question.rejected" }
func (Notice) eventType() string            { return "easel.notice" }
func (DraftUpdated) eventType() string      { return "easel.draft" }
func (SelectionReturned) eventType() string { return "easel.selection-returned" }
func (EditorTextSet) eventType() string     { return "easel.editor-text" }
func (PromptAborted) eventType() string     { return "easel.aborted" }

// Events about what other extensions draw and run.
type (
	// ScreenDrawn has the lines that a question of kind custom shows now. It has none while only its terminal can show it.
	ScreenDrawn struct {
		InSession
		RequestID string   `json:"requestID"`
		Lines     []string `json:"lines"`
	}
	// Rendered adds or replaces renderings.
	Rendered struct {
		InSession
		Renderings []Rendering `json:"renderings"`
	}
	// SubagentUpdated adds or replaces a subagent.
	SubagentUpdated struct {
		InSession
		Subagent Subagent `json:"subagent"`
	}
)

func (ScreenDrawn) eventType() string     { return "easel.screen" }
func (Rendered) eventType() string        { return "easel.rendered" }
func (SubagentUpdated) eventType() string { return "easel.subagent" }

// Events that concern no session.
type (
	// Connected is the first event on each connection. Resumed says whether the stream continues from the client's last event.
	Connected struct {
		Timestamp int64 `json:"timestamp"`
		Resumed   bool  `json:"resumed"`
	}
	// Heartbeat shows that a connection still works.
	Heartbeat struct {
		Timestamp int64 `json:"timestamp"`
	}
	// FileUpdated says that an open document differs on disk. Revision is empty if the file is gone or cannot be read.
	FileUpdated struct {
		Path     string `json:"path"`
		Revision string `json:"revision"`
	}
	// KernelUpdated says that a notebook's kernel or runs should be read again.
	KernelUpdated struct {
		Path string `json:"path"`
	}
	// PreviewUpdated says that a preview's status differs, as when its files have changed or its server has gone.
	PreviewUpdated struct {
		Path string `json:"path"`
	}
	// PreviewDriven says that a session's agent has begun to use an app, which its page may want to show.
	PreviewDriven struct {
		InSession
		Path string `json:"path"`
	}
	// UpdateWaiting says whether another build will take over as soon as nothing is running.
	UpdateWaiting struct {
		Waiting bool `json:"waiting"`
	}
	// TaskUpdated says that a task should be read again. It may be gone.
	TaskUpdated struct {
		ID string `json:"id"`
	}
	// CatalogUpdated says that a login, a package or a project's trust has changed, and with it what Pi offers.
	CatalogUpdated struct{}
	// LoginUpdated says that the login should be read again. It carries nothing, so that no secret can get into it.
	LoginUpdated struct{}
	// PackageJobUpdated says that the job which changes a package should be read again.
	PackageJobUpdated struct{}
	// DevicesUpdated says that the phones should be read again, or that a code for adding one has ended.
	DevicesUpdated struct {
		// Phones is how many are listed.
		Phones int `json:"phones"`
	}
	// SurfaceRegistered says that there is a new surface module.
	SurfaceRegistered struct {
		ID string `json:"id"`
	}
)

func (Connected) eventType() string         { return "server.connected" }
func (Heartbeat) eventType() string         { return "server.heartbeat" }
func (FileUpdated) eventType() string       { return "easel.file" }
func (KernelUpdated) eventType() string     { return "easel.kernel" }
func (PreviewUpdated) eventType() string    { return "easel.preview" }
func (PreviewDriven) eventType() string     { return "easel.preview-driven" }
func (UpdateWaiting) eventType() string     { return "easel.update" }
func (CatalogUpdated) eventType() string    { return "easel.catalog" }
func (LoginUpdated) eventType() string      { return "easel.login" }
func (PackageJobUpdated) eventType() string { return "easel.package-job" }
func (TaskUpdated) eventType() string       { return "easel.task" }
func (DevicesUpdated) eventType() string    { return "easel.devices" }
func (SurfaceRegistered) eventType() string { return "easel.surfaces" }
