package main

import (
	"fmt"

	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

var subagentStates = []rpc.SubagentState{
	rpc.SubagentQueued, rpc.SubagentRunning, rpc.SubagentDone, rpc.SubagentFailed, rpc.SubagentStopped, rpc.SubagentUnknown,
}

// piSetupEnums are those that both the extension and the page use.
func piSetupEnums(f *file) {
	enum(f, "LoginMethod", rpc.ByOAuth, rpc.ByKey)
	enum(f, "PackageScope", rpc.UserScope, rpc.ProjectScope)
}

// extensionTypes lists the stdio protocol. A new method takes one line in one of the tables.
func extensionTypes(f *file) {
	f.constant("VERSION", rpc.Version)
	f.constant("EXTENSION_OUTDATED", rpc.ExtensionOutdated)
	f.rename(rpc.RegisterParams{}, "SurfaceModule")
	f.rename(rpc.Event{}, "SessionEvent")
	f.rename(surface.Image{}, "ElementImage")

	enum(f, "Delivery", rpc.Steer, rpc.FollowUp)
	piSetupEnums(f)
	enum(f, "SubagentState", subagentStates...)
	enum(f, "Disposition", rpc.SentStarted, rpc.SentQueued, rpc.SentHandled, rpc.SentDeferred, rpc.SentUnconfirmed)
	f.union(rpc.Content{},
		variant{"TextContent", "text", "text"},
		variant{"ImageContent", "image", "data mimeType maxBytes?"},
	)
	f.union(rpc.Event{},
		variant{"ReplyStart", rpc.ReplyStart, "message"},
		variant{"BlockSet", rpc.BlockSet, "index block"},
		variant{"BlockDelta", rpc.BlockDelta, "index delta"},
		variant{"ToolOutput", rpc.ToolOutput, "callId message?"},
		variant{"Delivered", rpc.Delivered, "inputId"},
		variant{"Dequeued", rpc.Dequeued, "inputId"},
		variant{"RunEnd", rpc.RunEnd, ""},
		variant{"CompactionFailed", rpc.CompactionFailed, "error"},
	)
	f.alias("Progress", "A SessionEvent without its session.",
		`{ [E in SessionEvent as E["type"]]: Omit<E, keyof Target> }[SessionEvent["type"]]`)

	// The sidecar passes these on as JSON.
	f.alias("Detail", "Stored with a message. Of its fields, the extension knows only these.",
		"{ version: 1; text?: string; viewed?: { path: string; text?: string }; dropped?: string }")
	f.alias("Operation", "One edit of a document.", "{ op: string; payload: Record<string, unknown> }")

	f.table("Notifications", "What the extension tells the sidecar.", map[string]any{
		rpc.SessionStarted:   rpc.Started{},
		rpc.SessionChanged:   rpc.State{},
		rpc.SessionEntry:     rpc.Entry{},
		rpc.SessionEvent:     rpc.Event{},
		rpc.SessionEnded:     rpc.Target{},
		rpc.SurfaceAbort:     rpc.Call{},
		rpc.PreStepTimeout:   rpc.PreStepTimeoutParams{},
		rpc.UINotify:         rpc.NotifyParams{},
		rpc.ShellOutput:      rpc.ShellOutputParams{},
		rpc.UIEditorText:     rpc.EditorTextParams{},
		rpc.UIScreen:         rpc.ScreenParams{},
		rpc.Renderable:       rpc.RenderableParams{},
		rpc.RunningChanged:   rpc.Target{},
		rpc.SubagentMessages: rpc.SubagentMessagesParams{},
		rpc.LoginStepped:     rpc.LoginStep{},
	})

	request := func(params, result any) string {
		return fmt.Sprintf("(params: %s) => %s", f.add(params), f.add(result))
	}
	f.table("Requests", "What the extension asks of the sidecar.", map[string]any{
		rpc.Initialize:      request(rpc.InitializeParams{}, rpc.InitializeResult{}),
		rpc.OpenPage:        request(rpc.OpenParams{}, rpc.Opened{}),
		rpc.PreStep:         request(rpc.PreStepParams{}, rpc.PreStepResult{}),
		rpc.StepEnded:       request(rpc.Target{}, "null"),
		rpc.AfterTool:       request(rpc.Call{}, "null"),
		rpc.BeforeTool:      request(rpc.BeforeToolParams{}, "null"),
		rpc.Claim:           request(rpc.ClaimParams{}, "null"),
		rpc.SurfacePlan:     request(rpc.ToolParams{}, rpc.Plan{}),
		rpc.SurfaceTool:     request(rpc.ToolParams{}, rpc.ToolResult{}),
		rpc.SurfaceIsLive:   request(rpc.Target{}, "boolean"),
		rpc.SurfaceRead:     request(rpc.Call{}, []surface.Selection{}),
		rpc.SurfaceApply:    request(rpc.ApplyParams{}, surface.Applied{}),
		rpc.SurfaceRegister: request(rpc.RegisterParams{}, "null"),
	})
	f.preamble += "export type ParamsOf<M extends keyof Requests> = Parameters<Requests[M]>[0];\n" +
		"export type ResultOf<M extends keyof Requests> = ReturnType<Requests[M]>;\n\n"

	method := func(params, result any) string {
		return request(params, fmt.Sprintf("%s | Promise<%[1]s>", f.add(result)))
	}
	f.table("LinkMethods", "What the sidecar asks of the extension, whichever session is open.", map[string]any{
		rpc.SidecarStop:    "() => void",
		rpc.SidecarRestart: "() => void",
		rpc.TokenSet:       request(rpc.TokenParams{}, "void"),
	})
	f.table("ProbeMethods", "What the sidecar asks only of a Pi that it has started itself.", map[string]any{
		rpc.ListProviders: fmt.Sprintf("() => Promise<%s>", f.add([]rpc.Provider{})),
		rpc.LogIn:         method(rpc.LoginParams{}, "void"),
		rpc.AnswerLogin:   method(rpc.LoginAnswer{}, "void"),
		rpc.LogOut:        method(rpc.LogoutParams{}, "void"),
		rpc.ListPackages:  method(rpc.ListPackagesParams{}, []rpc.InstalledPackage{}),
		rpc.LocatePackage: method(rpc.PackageRef{}, rpc.InstalledPackage{}),
	})
	f.table("Methods", "What the sidecar asks of the extension.", map[string]any{
		rpc.SendUserMessage: method(rpc.Send{}, rpc.Sent{}),
		rpc.SessionSync:     method(rpc.Target{}, "void"),
		rpc.SessionAbort:    method(rpc.AbortParams{}, "void"),
		rpc.MeasureRequest:  method(rpc.Target{}, rpc.RequestSize{}),
		rpc.ResizeImages:    method(rpc.ResizeParams{}, rpc.Resized{}),
		rpc.SessionWithdraw: method(rpc.WithdrawParams{}, "void"),
		rpc.SessionEntries:  method(rpc.Target{}, "void"),
		rpc.SessionRename:   method(rpc.RenameParams{}, "void"),
		rpc.SessionModel:    method(rpc.ConfigureParams{}, "void"),
		rpc.SessionCompact:  method(rpc.CompactParams{}, "void"),
		rpc.SessionComplete: method(rpc.CompleteParams{}, rpc.Completion{}),
		rpc.SessionNavigate: method(rpc.NavigateParams{}, "void"),
		rpc.SessionFork:     method(rpc.ForkParams{}, rpc.Forked{}),
		rpc.SessionReopen:   method(rpc.Target{}, "void"),
		rpc.SessionLeave:    method(rpc.LeaveParams{}, "void"),
		rpc.SessionWarn:     method(rpc.WarnParams{}, "void"),
		rpc.SessionReload:   method(rpc.Target{}, "void"),
		rpc.ShellRun:        method(rpc.ShellParams{}, rpc.ShellResult{}),
		rpc.ShellAbort:      method(rpc.Target{}, "void"),
		rpc.OtherExtensions: method(rpc.Target{}, "boolean"),
		rpc.UIAnswer:        method(rpc.AnswerParams{}, "boolean"),
		rpc.UIKeys:          method(rpc.KeysParams{}, "boolean"),
		rpc.UIDraw:          method(rpc.DrawParams{}, "void"),
		rpc.Render:          method(rpc.RenderParams{}, rpc.Rendered{}),
		rpc.RenderRunning:   method(rpc.Target{}, rpc.Rendered{}),
		rpc.SubagentStop:    method(rpc.SubagentParams{}, "void"),
		rpc.ListCatalog:     fmt.Sprintf("() => Promise<%s>", f.add(rpc.Catalog{})),
	})
}
