package main

import (
	"fmt"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/bridge/live"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/httpfront"
	"github.com/pi-easel/pi-easel/httpfront/preview"
	"github.com/pi-easel/pi-easel/rpc"
)

// pageTypes lists what the page sends and reads over HTTP. A new body or event takes one line.
func pageTypes(f *file) {
	f.rename(chat.Info{}, "MessageInfo")
	f.rename(chat.Selection{}, "SentSelection")
	f.rename(chat.Error{}, "Failure")
	f.rename(chat.Path{}, "ReplyPath")
	f.rename(changes.Turn{}, "TurnChanges")
	f.rename(changes.File{}, "ChangedFile")
	f.rename(changes.Folder{}, "ChangedFolder")
	f.rename(changes.Other{}, "OthersChange")
	f.rename(changes.Edit{}, "AgentEdit")
	f.rename(changes.Side{}, "FileSide")
	f.rename(changes.Hunk{}, "HunkRef")
	f.rename(history.Node{}, "TreeNode")
	f.rename(kernel.State{}, "KernelState")
	f.rename(kernel.Choice{}, "KernelChoice")
	f.rename(kernel.Problem{}, "KernelProblem")
	f.rename(kernel.Prompt{}, "KernelPrompt")
	f.rename(kernel.Declared{}, "DeclaredKernel")
	f.rename(kernel.Request{}, "RunRequest")
	f.rename(kernel.Submitted{}, "RunSubmitted")
	f.rename(kernel.Cell{}, "CellToRun")
	f.rename(kernel.Run{}, "CellRun")
	f.rename(kernel.Completion{}, "CodeCompletion")
	f.rename(live.State{}, "SessionState")
	f.rename(live.DraftImage{}, "DraftImage")
	f.rename(live.Stats{}, "SessionStats")
	f.rename(live.Hit{}, "SearchHit")
	f.rename(live.EventProperties{}, "EventFields")
	f.rename(preview.Status{}, "PreviewStatus")
	f.rename(surface.Operation{}, "HostOperation")
	f.rename(surface.Result{}, "OperationResult")
	f.rename(surface.Module{}, "RegisteredModule")
	f.rename(documents.Change{}, "FileChange")
	f.rename(workspace.Entry{}, "FileEntry")
	f.same(rpc.ModelRef{}, chat.ModelRef{})
	f.same(httpfront.PromptBody{}.Model, chat.ModelRef{})
	f.alias("JsonObject", "", "Record<string, unknown>")

	enum(f, "Delivery", rpc.Steer, rpc.FollowUp)
	enum(f, "SessionStatus", chat.Idle, chat.Running, chat.Failed)
	enum(f, "MessageKind", chat.KindBash, chat.KindCustom, chat.KindCompaction, chat.KindBranchSummary, chat.KindDamage)
	enum(f, "Role", chat.RoleUser, chat.RoleAssistant)
	enum(f, "ToolStatus", chat.ToolPending, chat.ToolRunning, chat.ToolCompleted, chat.ToolError)
	enum(f, "ChangeStatus", changes.Added, changes.Deleted, changes.Modified, changes.Renamed)
	enum(f, "KernelStatus", kernel.Off, kernel.Starting, kernel.Idle, kernel.Busy)
	enum(f, "RunStatus", kernel.Queued, kernel.Running, kernel.Succeeded, kernel.Failed, kernel.Dropped)
	enum(f, "FileType", workspace.File, workspace.Directory)
	enum(f, "NoticeLevel", "info", "warning", "error")
	enum(f, "HolderKind", "terminal", "worker")
	enum(f, "QuestionKind", "confirm", "select", "input", "editor")
	f.union(httpfront.PromptPart{},
		variant{"PromptText", chat.PartText, "text"},
		variant{"PromptFile", chat.PartFile, "mime filename? url"},
	)
	f.union(chat.Part{},
		variant{"TextPart", chat.PartText, "text time?"},
		variant{"ReasoningPart", chat.PartReasoning, "text time?"},
		variant{"FilePart", chat.PartFile, "mime filename? url?"},
		variant{"ToolPart", chat.PartTool, "callID tool state"},
		variant{"StepStartPart", chat.PartStepStart, ""},
		variant{"StepFinishPart", chat.PartStepFinish, "reason cost tokens"},
		variant{"CompactionPart", chat.PartCompaction, "auto"},
	)
	f.union(live.Status{},
		variant{"IdleStatus", "idle", ""},
		variant{"BusyStatus", "busy", ""},
		variant{"RetryStatus", "retry", "attempt message next"},
	)

	for _, body := range []any{
		changes.Edit{},
		changes.LoggedUndo{},
		changes.Review{},
		changes.Turn{},
		changes.UndoRequest{},
		changes.Undone{},
		chat.Message{},
		documents.Seen{},
		documents.SeenUpdate{},
		history.Node{},
		kernel.Completion{},
		kernel.Declared{},
		kernel.Request{},
		kernel.State{},
		kernel.Submitted{},
		live.Draft{},
		live.Hit{},
		live.Moved{},
		live.Stats{},
		preview.SourceHint{},
		preview.Status{},
		surface.Module{},
		surface.Result{},
		workspace.Entry{},
		httpfront.Command{},
		httpfront.DraftBody{},
		httpfront.Instance{},
		httpfront.IssuedKey{},
		httpfront.OwnerLink{},
		httpfront.ModelList{},
		httpfront.Polled{},
		httpfront.PromptBody{},
		httpfront.Proof{},
		httpfront.ShellBody{},
		httpfront.Stopped{},
	} {
		f.add(body)
	}

	// with is the type of an event that sets these fields of live.EventProperties.
	with := func(fields ...string) string {
		return fmt.Sprintf(`Required<Pick<%s, "%s">>`, f.add(live.EventProperties{}), strings.Join(fields, `" | "`))
	}
	f.table("EventProperties", "The properties of each event, besides sessionID.", map[string]any{
		"server.connected":     httpfront.ConnectionEvent{},
		"server.heartbeat":     httpfront.ConnectionEvent{},
		"session.created":      "{ info: Session }",
		"session.updated":      "{ info: Session }",
		"session.deleted":      "unknown",
		"session.idle":         "unknown",
		"session.status":       with("status"),
		"session.error":        with("error"),
		"message.updated":      "{ info: MessageInfo }",
		"message.removed":      with("messageID"),
		"message.part.updated": "{ part: Part }",
		"message.part.delta":   with("messageID", "partID", "delta"),
		"message.part.removed": with("messageID", "partID"),
		"question.asked":       live.Question{},
		"question.replied":     with("requestID"),
		"question.rejected":    with("requestID"),
		"easel.changes":        "unknown",
		"easel.draft":          with("revision"),
		"easel.editor-text":    with("id", "text"),
		"easel.file":           documents.Change{},
		"easel.kernel":         "{ path: string }",
		"easel.notice":         with("level", "message") + ` & Pick<EventFields, "code">`,
		"easel.preview":        "{ path: string }",
		"easel.reset":          "unknown",
		"easel.state":          live.State{},
		"easel.surfaces":       "unknown",
		"easel.terminal":       `Pick<EventFields, "previous">`,
	})
	f.alias("SessionlessEvent", "The types of the events that concern no session.",
		`"server.connected" | "server.heartbeat" | "easel.file" | "easel.kernel" | "easel.preview" | "easel.surfaces"`)
	f.alias("ServerEvent", "One event of the stream.", `{ [T in keyof EventProperties]: {
		id: string; type: T;
		properties: EventProperties[T] & (T extends SessionlessEvent ? { sessionID?: never } : { sessionID: string });
	} }[keyof EventProperties]`)
}
