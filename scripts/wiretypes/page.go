package main

import (
	"github.com/pi-easel/pi-easel/bridge"
	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/devserver"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/bridge/notes"
	"github.com/pi-easel/pi-easel/bridge/pi/packages"
	"github.com/pi-easel/pi-easel/bridge/pi/providers"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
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
	f.rename(changes.Head{}, "GitHead")
	f.rename(changes.Origin{}, "LineOrigin")
	f.rename(changes.Parts{}, "FileParts")
	f.rename(changes.Scope{}, "ChangesScope")
	f.rename(changes.Conflict{}, "MergeConflict")
	f.rename(devserver.Server{}, "DevServer")
	f.rename(git.Count{}, "ChangeSize")
	f.rename(session.TaskInfo{}, "Task")
	f.rename(task.Preview{}, "BringBackPreview")
	f.rename(task.LogEntry{}, "UndoLogEntry")
	f.rename(task.Setup{}, "TaskSetup")
	f.rename(notes.Listed{}, "SentNote")
	f.rename(notes.Lines{}, "NotedLines")
	f.rename(notes.Check{}, "NoteCheck")
	f.rename(notes.Versions{}, "FileVersions")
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
	f.rename(events.State{}, "SessionState")
	f.rename(events.Attention{}, "SessionAttention")
	f.rename(unsent.Image{}, "DraftImage")
	f.rename(session.Stats{}, "SessionStats")
	f.rename(listing.Hit{}, "SearchHit")
	f.rename(events.Notice{}, "NoticeEvent")
	f.rename(preview.Status{}, "PreviewStatus")
	f.rename(preview.Choice{}, "PreviewChoice")
	f.rename(browser.Request{}, "LiveRequest")
	f.rename(browser.Update{}, "LiveUpdate")
	f.rename(browser.Reply{}, "LiveReply")
	f.rename(browser.Opening{}, "LiveOpening")
	f.rename(browser.Move{}, "LiveMove")
	f.rename(browser.Size{}, "LiveSize")
	f.rename(browser.Mouse{}, "LiveMouse")
	f.rename(browser.Key{}, "LiveKey")
	f.rename(browser.Text{}, "LiveText")
	f.rename(browser.Touch{}, "LiveTouch")
	f.rename(browser.Dialog{}, "AppDialog")
	f.rename(browser.Answer{}, "AppDialogAnswer")
	f.rename(surface.Operation{}, "HostOperation")
	f.rename(surface.Result{}, "OperationResult")
	f.rename(surface.Selection{}, "PromptSelection")
	f.rename(surface.Image{}, "ElementImage")
	f.rename(surface.Module{}, "RegisteredModule")
	f.rename(settings.State{}, "EaselSettings")
	f.rename(settings.Values{}, "SettingValues")
	f.rename(settings.Change{}, "SettingsChange")
	f.rename(workspace.Entry{}, "FileEntry")
	f.rename(workspace.Facts{}, "FileFacts")
	f.rename(attachments.File{}, "AttachedFile")
	f.rename(providers.Request{}, "LoginRequest")
	f.rename(packages.Request{}, "PackageRequest")
	f.rename(packages.Job{}, "PackageJob")
	f.same(unsent.Note{}, surface.Note{})
	f.same(httpfront.DraftBodyNote{}, surface.Note{})
	f.same(rpc.ModelRef{}, chat.ModelRef{})
	f.same(httpfront.PromptBody{}.Model, chat.ModelRef{})
	f.alias("JsonObject", "", "Record<string, unknown>")

	enum(f, "Delivery", rpc.Steer, rpc.FollowUp)
	enum(f, "SessionStatus", chat.Idle, chat.Running, chat.Failed)
	enum(f, "MessageKind", chat.KindBash, chat.KindCustom, chat.KindCompaction, chat.KindBranchSummary, chat.KindDamage)
	enum(f, "Role", chat.RoleUser, chat.RoleAssistant)
	enum(f, "ToolStatus", chat.ToolPending, chat.ToolRunning, chat.ToolCompleted, chat.ToolError)
	enum(f, "ChangeStatus", changes.Added, changes.Deleted, changes.Modified, changes.Renamed)
	enum(f, "NoteOutcome", notes.Changed, notes.Gone, notes.Untouched)
	enum(f, "KernelStatus", kernel.Off, kernel.Starting, kernel.Idle, kernel.Busy)
	enum(f, "RunStatus", kernel.Queued, kernel.Running, kernel.Succeeded, kernel.Failed, kernel.Dropped)
	enum(f, "FileType", workspace.File, workspace.Directory)
	enum(f, "FileKind", workspace.Kinds()...)
	enum(f, "LinkProblem", workspace.LinkLeavesProject, workspace.LinkIsBroken)
	enum(f, "AttentionReason", events.Asking, events.Failed, events.Unread, events.Running)
	enum(f, "NoticeLevel", events.Info, events.Warning, events.Error)
	enum(f, "DropReason", chat.PageTimedOut, chat.PageFailed, chat.SidecarTimedOut, chat.SidecarFailed)
	enum(f, "HolderKind", "terminal", "worker")
	enum(f, "QuestionKind", "confirm", "select", "input", "editor", rpc.KindCustom)
	enum(f, "SetupState", task.SetupDue, task.SetupRunning, task.SetupFailed, task.SetupDone, task.SetupSkipped, task.SetupUntrusted)
	enum(f, "SetupAction", task.RetrySetup, task.SkipSetup, task.HandOverSetup)
	piSetupEnums(f)
	enum(f, "LoginState", providers.Running, providers.Succeeded, providers.Failed, providers.Expired)
	enum(f, "PackageKind", packages.NPM, packages.Git, packages.Local)
	enum(f, "PackageAction", packages.Install, packages.Update, packages.Remove)
	enum(f, "PackageOutcome", packages.Done, packages.Unchanged, packages.Failed, packages.Cancelled, packages.Empty, packages.Broken, packages.PiFails)
	enum(f, "SubagentState", subagentStates...)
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
	f.union(events.Status{},
		variant{"IdleStatus", "idle", ""},
		variant{"BusyStatus", "busy", ""},
		variant{"RetryStatus", "retry", "attempt message next"},
	)

	for _, body := range []any{
		attachments.File{},
		attention.BrowserMarks{},
		attention.Viewing{},
		browser.Request{},
		browser.Update{},
		changes.CommitPreview{},
		changes.CommitRequest{},
		changes.Committed{},
		changes.Edit{},
		changes.Head{},
		changes.Origin{},
		changes.LoggedUndo{},
		changes.Review{},
		changes.Transferred{},
		changes.Turn{},
		changes.UndoRequest{},
		changes.Undone{},
		chat.Message{},
		devserver.Server{},
		documents.Seen{},
		documents.SeenUpdate{},
		history.Node{},
		kernel.Completion{},
		kernel.Declared{},
		kernel.Request{},
		kernel.State{},
		kernel.Submitted{},
		notes.CheckRequest{},
		notes.Listed{},
		notes.Receipts{},
		unsent.Draft{},
		listing.Hit{},
		bridge.Trust{},
		packages.Job{},
		packages.Package{},
		packages.Request{},
		providers.Login{},
		providers.Request{},
		rpc.LoginAnswer{},
		rpc.Provider{},
		session.Moved{},
		session.Stats{},
		session.TaskInfo{},
		session.Way{},
		task.Preview{},
		task.SetupCommand{},
		preview.Choice{},
		preview.SourceHint{},
		preview.Status{},
		settings.Change{},
		settings.State{},
		surface.Module{},
		surface.Result{},
		workspace.Entry{},
		workspace.Facts{},
		httpfront.Command{},
		httpfront.Devices{},
		httpfront.DraftBody{},
		httpfront.Instance{},
		httpfront.IssuedKey{},
		httpfront.OwnerLink{},
		httpfront.MeasuredTask{},
		httpfront.ModelList{},
		httpfront.PhoneLink{},
		httpfront.Polled{},
		httpfront.PromptBody{},
		httpfront.Proof{},
		httpfront.PushKey{},
		httpfront.ReadBody{},
		httpfront.ShellBody{},
		httpfront.Stopped{},
		httpfront.TasksBody{},
		httpfront.TerminalCommand{},
		httpfront.WrittenMessage{},
	} {
		f.add(body)
	}

	types := map[string]any{}
	for _, event := range []events.Event{
		events.DevicesUpdated{},
		events.Connected{}, events.Heartbeat{}, events.FileUpdated{}, events.KernelUpdated{}, events.PreviewUpdated{}, events.SurfaceRegistered{},
		events.SessionCreated{}, events.SessionUpdated{}, events.SessionDeleted{}, events.StatusChanged{}, events.SessionIdle{},
		events.SessionFailed{}, events.TerminalMoved{}, events.WorkerMoved{}, events.ChangesRecorded{}, events.State{},
		events.MessageUpdated{}, events.MessageRemoved{}, events.PartUpdated{}, events.PartDelta{}, events.PartRemoved{},
		events.TranscriptReset{}, events.StepStarted{}, events.Question{}, events.QuestionReplied{}, events.QuestionRejected{},
		events.Notice{}, events.DraftUpdated{}, events.EditorTextSet{}, events.PromptAborted{}, events.UpdateWaiting{},
		events.SelectionReturned{}, events.ScreenDrawn{}, events.Rendered{}, events.SubagentUpdated{}, events.NotesUpdated{},
		events.CatalogUpdated{}, events.LoginUpdated{}, events.PackageJobUpdated{},
		events.TaskUpdated{}, events.PreviewDriven{},
		events.Attention{}, events.Alert{},
	} {
		types[events.TypeOf(event)] = event
	}
	f.table("EventProperties", "The properties of each event.", types)
	f.alias("ServerEvent", "One event of the stream.", `{ [T in keyof EventProperties]: {
		id: string; type: T;
		properties: EventProperties[T] & (EventProperties[T] extends { sessionID: string } ? unknown : { sessionID?: never });
	} }[keyof EventProperties]`)
}
