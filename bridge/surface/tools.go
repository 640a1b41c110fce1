package surface

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	maxOps          = 2_000
	defaultPageRows = 200
	maxPageRows     = 2_000
)

// Tools runs the agent's tools.
type Tools struct {
	queue     *Queue
	performer performer
	kernels   *kernel.Manager
	tabs      *browser.Tabs
	targets   targets
}

// toolCall is one call. Its exported fields are the arguments of all the tools, which sidecar/extension/tools.ts
// declares to Pi.
type toolCall struct {
	Path     string          `json:"path"`
	Encoding string          `json:"encoding"`
	Scope    string          `json:"scope"`
	IDs      []string        `json:"ids"`
	Offset   int             `json:"offset"`
	Limit    int             `json:"limit"`
	Picture  bool            `json:"picture"`
	Ops      json.RawMessage `json:"ops"`
	Restart  bool            `json:"restart"`
	Timeout  float64         `json:"timeout"` // in seconds
	Steps    []browser.Step  `json:"steps"`

	tools    *Tools
	session  Session
	turn     rpc.Turn
	editID   string
	approved *rpc.Plan
}

func (t *Tools) newCall(s Session, params rpc.ToolParams) (toolCall, error) {
	c := toolCall{tools: t, session: s, turn: params.Turn, editID: params.EditID, approved: params.Approved}
	err := json.Unmarshal(params.Arguments, &c)
	if err == nil && c.Path != "" {
		c.Path, err = resolveArgument(s, c.Path)
	}
	if err != nil {
		return c, fail(Refused, "%v", err)
	}
	if c.Path == "" && c.approved != nil {
		c.Path = c.approved.Document
	}
	return c, nil
}

// Call runs one of the agent's tools.
func (t *Tools) Call(ctx context.Context, s Session, params rpc.ToolParams) (result rpc.ToolResult, err error) {
	c, err := t.newCall(s, params)
	if err != nil {
		return result, err
	}
	switch params.Name {
	case "surface_open":
		result.Content, err = c.open(ctx)
	case "surface_read":
		result.Content, err = c.read(ctx)
	case "surface_apply":
		result.Content, err = c.apply(ctx)
	case "notebook_run":
		result.Content, err = c.runNotebook(ctx)
	case "preview_run":
		result, err = c.runPreview(ctx)
	default:
		err = fail(Refused, "no tool %s", params.Name)
	}
	return result, err
}

func (c toolCall) open(ctx context.Context) ([]rpc.Content, error) {
	if c.Path == "" {
		return nil, fail(Refused, "surface_open needs a path")
	}
	if err := c.mustKeepTo(c.openPlan()); err != nil {
		return nil, err
	}
	var opened struct {
		Rows
		Created    bool              `json:"created"`
		Operations map[string]string `json:"operations"`
	}
	payload := struct {
		Encoding string `json:"encoding,omitempty"`
	}{c.Encoding}
	if err := c.ask(ctx, opOpen, payload, &opened); err != nil {
		return nil, err
	}
	verb := "Opened"
	if opened.Created {
		verb = "Created and opened"
	}
	text := fmt.Sprintf("%s %s; it has %d elements.\n%s", verb, relative(c.session, c.Path), opened.count(), describeFacts(opened.Facts))
	if len(opened.Operations) == 0 {
		return textBlock(text + "It is read-only here."), nil
	}
	text += "Operations for surface_apply:"
	for _, op := range slices.Sorted(maps.Keys(opened.Operations)) {
		text += fmt.Sprintf("\n- %s: %s", op, opened.Operations[op])
	}
	return textBlock(cut(text, pageBudget)), nil
}

// read gives the selection unless the arguments ask for a document, or nothing is selected.
func (c toolCall) read(ctx context.Context) ([]rpc.Content, error) {
	c.Offset = max(c.Offset, 0)
	c.Limit = min(cmp.Or(max(c.Limit, 0), defaultPageRows), maxPageRows)
	unspecified := c.Scope == "" && c.Path == "" && len(c.IDs) == 0 && c.Offset == 0 && !c.Picture
	if c.Scope != "selection" && !unspecified {
		return c.readDocument(ctx)
	}

	selections, err := c.readSelections(ctx)
	if err != nil {
		return nil, err
	}
	selections = slices.DeleteFunc(selections, func(sel Selection) bool {
		return c.Path != "" && sel.Resource.Path != c.Path
	})
	switch {
	case len(selections) == 0 && unspecified:
		page, err := c.readDocument(ctx)
		return append(textBlock("Nothing is selected; this is the whole document."), page...), err
	case len(selections) == 0:
		return textBlock("Nothing is selected on screen."), nil
	case c.Picture:
		c.Path, c.IDs = selections[0].Resource.Path, selections[0].record("").Elements
		return c.readDocument(ctx)
	}
	content := textBlock("This is what the user has selected now.")
	if len(selections) == 1 && isDocument(selections[0].Resource.Path) {
		c.tools.targets.recordCall(c.session.ID, documentCall{c.turn.Began, selections[0].Resource.Path, true})
	}
	for _, selection := range selections {
		rows := selection.Rows
		rows.Elements = rows.Elements[min(c.Offset, len(rows.Elements)):]
		rows.Elements = rows.Elements[:min(c.Limit, len(rows.Elements))]
		content = append(content, textBlock(describePage(selection.Resource.name(c.session), rows, c.Offset, selection.count()))...)
		if c.Offset == 0 {
			content = append(content, rows.imageBlocks()...)
		}
	}
	return content, nil
}

// readSelections finds nothing selected while no page shows the session, or that page is asleep.
func (c toolCall) readSelections(ctx context.Context) ([]Selection, error) {
	selections, _, err := c.tools.queue.readSelections(ctx, c.session, selectionRequest{purposeTool, c.Offset, c.Limit}, deliveryWindow)
	if err != nil && ctx.Err() == nil && !c.tools.queue.IsLive(c.session.ID) {
		return nil, nil
	}
	return selections, err
}

// readPayload asks for a page of a document.
type readPayload struct {
	Offset  int      `json:"offset"`
	Limit   int      `json:"limit"`
	IDs     []string `json:"ids,omitempty"`
	Picture bool     `json:"picture"`
}

func (c toolCall) readDocument(ctx context.Context) ([]rpc.Content, error) {
	payload := readPayload{c.Offset, c.Limit, c.IDs, c.Picture}
	var page struct {
		Resource Resource `json:"resource"`
		Rows
	}
	if err := c.ask(ctx, opReadDocument, payload, &page); err != nil {
		return nil, err
	}
	if err := page.validate(); err != nil {
		return nil, fail(Refused, "the browser's answer is not valid: %v", err)
	}
	text := describePage(relative(c.session, cmp.Or(c.Path, page.Resource.Path)), page.Rows, c.Offset, page.count())
	return append(textBlock(text), page.imageBlocks()...), nil
}

// onDocument runs an operation on the document that a tool call means, whichever session the page shows.
func (c toolCall) onDocument(ctx context.Context, op string, payload any) (json.RawMessage, error) {
	path := c.Path
	if path == "" {
		var err error
		if path, err = c.tools.targets.defaultPath(c.session, c.turn); err != nil {
			return nil, err
		}
	}
	operation := Operation{SessionID: c.session.ID, Directory: c.session.Directory, Op: op, Document: path, Payload: payload, EditID: c.editID}
	result, err := c.tools.performer.perform(ctx, operation)
	// A call that its document refused counts too, since the agent's next attempt is meant for the same one.
	if path != "" && reasonOf(err) != NotOpen {
		c.tools.targets.recordCall(c.session.ID, documentCall{c.turn.Began, path, op == opReadDocument})
	}
	return result.Value, err
}

func (c toolCall) ask(ctx context.Context, op string, payload, answer any) error {
	value, err := c.onDocument(ctx, op, payload)
	if err != nil {
		return err
	}
	if len(value) > 0 && json.Unmarshal(value, answer) != nil {
		return fail(Refused, "the browser's answer to %s has the wrong shape", op)
	}
	return nil
}

func (c toolCall) apply(ctx context.Context) ([]rpc.Content, error) {
	payload, err := newApplyPayload(c.Ops)
	if err != nil {
		return nil, err
	}
	value, err := c.onDocument(ctx, opApply, payload)
	if err != nil {
		return nil, err
	}
	applied := parseApplied(value)
	text := "Applied and saved"
	if path := cmp.Or(c.Path, applied.Resource.Path); path != "" {
		text += " " + relative(c.session, path)
	}
	text += ".\n"
	if len(applied.Created) > 0 {
		text += "New ids: " + strings.Join(applied.Created, ", ") + "\n"
	}
	if len(applied.Changed) > 0 {
		text += "Changed: " + cut(strings.Join(applied.Changed, ", "), factsBudget) + "\n"
	}
	return textBlock(cut(strings.TrimSpace(text+describeFacts(applied.Facts)), pageBudget)), nil
}

func textBlock(text string) []rpc.Content {
	return []rpc.Content{{Type: "text", Text: text}}
}
