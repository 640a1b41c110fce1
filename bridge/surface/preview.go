package surface

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/rpc"
)

// previewRun is what a call of preview_run asks for.
func (c toolCall) previewRun() (run browser.Run, err error) {
	path := c.Path
	if path == "" {
		if path, err = c.tools.targets.defaultPath(c.session, c.turn); err != nil {
			return run, err
		}
	}
	if path == "" {
		return run, fail(Refused, "preview_run needs a path: a dev server's URL, or an .html file")
	}
	return browser.Run{
		SessionID: c.session.ID, App: browser.App{Directory: c.session.Directory, Path: path},
		Steps: c.Steps, Picture: c.Picture, EditedAt: time.UnixMilli(c.turn.Edited),
	}, nil
}

// previewPlan runs the browser, with the app's address and the steps as its input.
func (c toolCall) previewPlan() (rpc.Plan, error) {
	run, err := c.previewRun()
	if err != nil {
		return rpc.Plan{}, err
	}
	program, err := c.tools.tabs.Check(run)
	if err != nil {
		return rpc.Plan{}, fail(Refused, "%v", err)
	}
	var code strings.Builder
	lines := json.NewEncoder(&code)
	lines.SetEscapeHTML(false)
	for _, step := range run.Steps {
		_ = lines.Encode(step) // it holds only strings
	}
	return rpc.Plan{Document: run.App.Path, Run: rpc.Run{Program: program, Code: strings.TrimSpace(run.App.Path + "\n" + code.String())}}, nil
}

func (c toolCall) runPreview(ctx context.Context) (rpc.ToolResult, error) {
	run, err := c.previewRun()
	if err != nil {
		return rpc.ToolResult{}, err
	}
	report, err := c.tools.tabs.Run(ctx, run)
	switch {
	case ctx.Err() != nil:
		return rpc.ToolResult{}, fail(Aborted, "stopped after %d of %d steps", report.Done(), len(run.Steps))
	case err != nil:
		return rpc.ToolResult{}, fail(Refused, "%v", err)
	}
	c.tools.targets.recordCall(c.session.ID, documentCall{c.turn.Began, run.App.Path, true})
	result := rpc.ToolResult{Content: textBlock(report.Text()), IsError: report.Failed()}
	if picture := report.Picture(); picture != nil {
		result.Content = append(result.Content, rpc.Content{Type: "image", MimeType: "image/png", Data: base64.StdEncoding.EncodeToString(picture)})
	}
	return result, nil
}
