package surface

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/rpc"
)

const (
	maxOps          = 2_000
	defaultPageRows = 200
	maxPageRows     = 2_000
)

// toolArguments has the arguments of all the tools; sidecar/extension/tools.ts declares them to Pi.
type toolArguments struct {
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

	turn   rpc.Turn
	editID string
}

// RunTool is [Broker.CallTool] for a caller that knows nothing of the turn.
func (b *Broker) RunTool(ctx context.Context, s Session, name string, arguments json.RawMessage) ([]rpc.Content, error) {
	return b.CallTool(ctx, s, rpc.ToolParams{Name: name, Arguments: arguments})
}

// CallTool runs one of the agent's tools.
func (b *Broker) CallTool(ctx context.Context, s Session, call rpc.ToolParams) ([]rpc.Content, error) {
	args := toolArguments{turn: call.Turn, editID: call.EditID}
	if err := json.Unmarshal(call.Arguments, &args); err != nil {
		return nil, fail(Refused, "%v", err)
	}
	if args.Path != "" {
		var err error
		if args.Path, err = resolveArgument(s.Directory, args.Path); err != nil {
			return nil, fail(Refused, "%v", err)
		}
	}
	switch call.Name {
	case "surface_open":
		return b.open(ctx, s, args)
	case "surface_read":
		return b.read(ctx, s, args)
	case "surface_apply":
		return b.apply(ctx, s, args)
	case "notebook_run":
		if b.Kernels != nil {
			return b.runNotebook(ctx, s, args)
		}
	}
	return nil, fail(Refused, "no tool %s", call.Name)
}

func (b *Broker) open(ctx context.Context, s Session, args toolArguments) ([]rpc.Content, error) {
	if args.Path == "" {
		return nil, fail(Refused, "surface_open needs a path")
	}
	var opened struct {
		Rows
		Created    bool              `json:"created"`
		Operations map[string]string `json:"operations"`
	}
	payload := struct {
		Encoding string `json:"encoding,omitempty"`
	}{args.Encoding}
	if err := b.ask(ctx, s, args, opOpen, payload, &opened); err != nil {
		return nil, err
	}
	verb := "Opened"
	if opened.Created {
		verb = "Created and opened"
	}
	text := fmt.Sprintf("%s %s; it has %d elements.\n%s", verb, relative(s, args.Path), opened.count(), describeNotes(opened.Notes))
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
func (b *Broker) read(ctx context.Context, s Session, args toolArguments) ([]rpc.Content, error) {
	args.Offset = max(args.Offset, 0)
	args.Limit = min(cmp.Or(max(args.Limit, 0), defaultPageRows), maxPageRows)
	unspecified := args.Scope == "" && args.Path == "" && len(args.IDs) == 0 && args.Offset == 0 && !args.Picture
	if args.Scope != "selection" && !unspecified {
		return b.readDocument(ctx, s, args)
	}

	selections, err := b.selectionsForTool(ctx, s, args)
	if err != nil {
		return nil, err
	}
	selections = slices.DeleteFunc(selections, func(sel Selection) bool {
		return args.Path != "" && sel.Resource.Path != args.Path
	})
	switch {
	case len(selections) == 0 && unspecified:
		page, err := b.readDocument(ctx, s, args)
		return append(textBlock("Nothing is selected; this is the whole document."), page...), err
	case len(selections) == 0:
		return textBlock("Nothing is selected on screen."), nil
	case args.Picture:
		args.Path, args.IDs = selections[0].Resource.Path, selections[0].record("").Elements
		return b.readDocument(ctx, s, args)
	}
	content := textBlock("This is what the user has selected now.")
	if len(selections) == 1 && isDocument(selections[0].Resource.Path) {
		b.recordCall(s.ID, documentCall{args.turn.Began, selections[0].Resource.Path, true})
	}
	for _, selection := range selections {
		rows := selection.Rows
		rows.Elements = rows.Elements[min(args.Offset, len(rows.Elements)):]
		rows.Elements = rows.Elements[:min(args.Limit, len(rows.Elements))]
		content = append(content, textBlock(describePage(selection.Resource.name(s), rows, args.Offset, selection.count()))...)
		if args.Offset == 0 {
			content = append(content, rows.imageBlocks()...)
		}
	}
	return content, nil
}

// selectionsForTool finds nothing selected while the page shows another session.
func (b *Broker) selectionsForTool(ctx context.Context, s Session, args toolArguments) ([]Selection, error) {
	b.mu.Lock()
	elsewhere := b.browserFor(s.ID) == nil && b.performerOf(Operation{SessionID: s.ID, Directory: s.Directory}) != nil
	b.mu.Unlock()
	if elsewhere {
		return nil, nil
	}
	return b.readSelections(ctx, s, selectionRequest{purposeTool, args.Offset, args.Limit}, deliveryWindow)
}

func (b *Broker) readDocument(ctx context.Context, s Session, args toolArguments) ([]rpc.Content, error) {
	payload := struct {
		Offset  int      `json:"offset"`
		Limit   int      `json:"limit"`
		IDs     []string `json:"ids,omitempty"`
		Picture bool     `json:"picture"`
	}{args.Offset, args.Limit, args.IDs, args.Picture}
	var page struct {
		Resource Resource `json:"resource"`
		Rows
	}
	if err := b.ask(ctx, s, args, opReadDocument, payload, &page); err != nil {
		return nil, err
	}
	if err := page.validate(); err != nil {
		return nil, fail(Refused, "the browser's answer is not valid: %v", err)
	}
	text := describePage(relative(s, cmp.Or(args.Path, page.Resource.Path)), page.Rows, args.Offset, page.count())
	return append(textBlock(text), page.imageBlocks()...), nil
}

// onDocument runs an operation on the document that a tool call means, whichever session the page shows.
func (b *Broker) onDocument(ctx context.Context, s Session, args toolArguments, op string, payload any) (json.RawMessage, error) {
	path := args.Path
	if path == "" {
		var err error
		if path, err = b.defaultTarget(s, args.turn); err != nil {
			return nil, err
		}
	}
	operation := Operation{SessionID: s.ID, Directory: s.Directory, Op: op, Document: path, Payload: payload, EditID: args.editID}
	value, err := b.do(ctx, operation, settleWindow)
	// A call that its document refused counts too, since the agent's next attempt is meant for the same one.
	if failure, failed := errors.AsType[*rpc.Error](err); path != "" && (!failed || failure.Reason != NotOpen) {
		b.recordCall(s.ID, documentCall{args.turn.Began, path, op == opReadDocument})
	}
	return value, err
}

func (b *Broker) ask(ctx context.Context, s Session, args toolArguments, op string, payload, answer any) error {
	value, err := b.onDocument(ctx, s, args, op, payload)
	if err != nil {
		return err
	}
	if len(value) > 0 && json.Unmarshal(value, answer) != nil {
		return fail(Refused, "the browser's answer to %s has the wrong shape", op)
	}
	return nil
}

func (b *Broker) apply(ctx context.Context, s Session, args toolArguments) ([]rpc.Content, error) {
	payload, err := newApplyPayload(args.Ops)
	if err != nil {
		return nil, err
	}
	value, err := b.onDocument(ctx, s, args, opApply, payload)
	if err != nil {
		return nil, err
	}
	applied := parseApplied(value)
	text := "Applied and saved"
	if path := cmp.Or(args.Path, applied.Resource.Path); path != "" {
		text += " " + relative(s, path)
	}
	text += ".\n"
	if len(applied.Created) > 0 {
		text += "New ids: " + strings.Join(applied.Created, ", ") + "\n"
	}
	if len(applied.Changed) > 0 {
		text += "Changed: " + cut(strings.Join(applied.Changed, ", "), notesBudget) + "\n"
	}
	return textBlock(cut(strings.TrimSpace(text+describeNotes(applied.Notes)), pageBudget)), nil
}

// Applied is what an edit did.
type Applied struct {
	Resource Resource `json:"resource"`
	Created  []string `json:"created"`
	Changed  []string `json:"changed"`
	Notes    []string `json:"notes,omitempty"`
}

// Apply edits a document that has a tab in the session on screen. It is named by its source, its path, both, or
// neither for the one used last.
func (b *Broker) Apply(ctx context.Context, s Session, source, document string, ops json.RawMessage) (Applied, error) {
	payload, err := newApplyPayload(ops)
	if err != nil {
		return Applied{}, err
	}
	value, err := b.do(ctx, Operation{SessionID: s.ID, Op: opApply, Source: source, Document: document, Payload: payload}, settleWindow)
	return parseApplied(value), err
}

type applyPayload struct {
	Ops json.RawMessage `json:"ops"`
}

func newApplyPayload(ops json.RawMessage) (applyPayload, error) {
	list := gjson.ParseBytes(ops)
	if count := len(list.Array()); !list.IsArray() || count == 0 || count > maxOps {
		return applyPayload{}, fail(Refused, "ops must be a list of 1 to %d {op, payload}", maxOps)
	}
	return applyPayload{ops}, nil
}

// parseApplied cannot fail, since the edit has been made whatever its report looks like.
func parseApplied(value json.RawMessage) (applied Applied) {
	_ = json.Unmarshal(value, &applied)
	return applied
}

func textBlock(text string) []rpc.Content {
	return []rpc.Content{{Type: "text", Text: text}}
}
