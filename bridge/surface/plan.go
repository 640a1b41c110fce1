package surface

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

// Plan says what a call would write and run, so that Pi's guards can be asked first. It changes nothing.
func (t *Tools) Plan(ctx context.Context, s Session, params rpc.ToolParams) (rpc.Plan, error) {
	c, err := t.newCall(s, params)
	if err != nil {
		return rpc.Plan{}, err
	}
	switch params.Name {
	case "surface_open":
		return c.openPlan(), nil
	case "surface_apply":
		return c.applyPlan(ctx)
	case "notebook_run":
		request, err := c.runRequest(ctx)
		if err != nil {
			return rpc.Plan{}, err
		}
		return c.runPlan(request), nil
	case "preview_run":
		return c.previewPlan()
	}
	return rpc.Plan{Document: c.Path}, nil
}

// mustKeepTo refuses a call whose plan has grown since it was approved, as when the user has edited a cell meanwhile.
func (c toolCall) mustKeepTo(now rpc.Plan) error {
	if c.approved == nil {
		return nil
	}
	isNew := func(path string) bool { return !slices.Contains(c.approved.Writes, path) }
	if was := c.approved.Run; slices.ContainsFunc(now.Writes, isNew) || now.Run.Program != was.Program || now.Run.Code != was.Code {
		return fail(Conflict, "%s changed while the call was being approved, so nothing was done; call again", relative(c.session, c.Path))
	}
	return nil
}

// openPlan writes only a file that is missing.
func (c toolCall) openPlan() rpc.Plan {
	plan := rpc.Plan{Document: c.Path}
	if _, err := os.Stat(c.Path); err != nil && c.Path != "" && !IsAddress(c.Path) {
		plan.Writes = []string{c.Path}
	}
	return plan
}

// applyPlan writes the document, and each file that an operation names, as an export does.
func (c toolCall) applyPlan(ctx context.Context) (plan rpc.Plan, err error) {
	if _, err := newApplyPayload(c.Ops); err != nil {
		return plan, err
	}
	if plan.Document, err = c.document(ctx); err != nil || IsAddress(plan.Document) {
		return plan, err
	}
	plan.Writes = []string{plan.Document}
	for _, named := range gjson.GetBytes(c.Ops, "#.payload.path").Array() {
		// The page can write no path that does not resolve.
		if path, err := workspace.Resolve(c.session.Directory, named.Str); err == nil && named.Str != "" && !slices.Contains(plan.Writes, path) {
			plan.Writes = append(plan.Writes, path)
		}
	}
	return plan, nil
}

// document is the one that the call means. If nothing in the turn points to one, only the page knows which was used last.
func (c toolCall) document(ctx context.Context) (path string, err error) {
	if c.Path != "" {
		return c.Path, nil
	}
	if path, err = c.tools.targets.defaultPath(c.session, c.turn); path != "" || err != nil {
		return path, err
	}
	var page struct {
		Resource Resource `json:"resource"`
	}
	err = c.ask(ctx, opReadDocument, readPayload{Limit: 1}, &page)
	if err == nil && page.Resource.Path == "" {
		err = fail(Refused, "give a path, since the browser did not say which document it shows")
	}
	return page.Resource.Path, err
}

// runPlan runs the cells, and writes their outputs.
func (c toolCall) runPlan(request kernel.Request) rpc.Plan {
	sources := make([]string, len(request.Cells))
	for i, cell := range request.Cells {
		sources[i] = cell.Source
	}
	program, needsConsent := c.notebook().Program(request)
	return rpc.Plan{
		Document: c.Path, Writes: []string{c.Path},
		Run: rpc.Run{Program: program, Code: strings.Join(sources, "\n\n"), NeedsConsent: needsConsent},
	}
}
