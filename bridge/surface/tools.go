package surface

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	maxOps          = 2_000
	defaultPageRows = 200
	maxPageRows     = 2_000
)

// toolArguments has the arguments of all three tools; sidecar/extension/tools.ts declares them to Pi.
type toolArguments struct {
	Path    string          `json:"path"`
	Scope   string          `json:"scope"`
	IDs     []string        `json:"ids"`
	Offset  int             `json:"offset"`
	Limit   int             `json:"limit"`
	Picture bool            `json:"picture"`
	Ops     json.RawMessage `json:"ops"`
}

// RunTool runs one of the agent's tools.
func (b *Broker) RunTool(ctx context.Context, s Session, name string, arguments json.RawMessage) ([]rpc.Content, error) {
	var args toolArguments
	if err := json.Unmarshal(arguments, &args); err != nil {
		return nil, fail(Refused, "%v", err)
	}
	if args.Path != "" {
		var err error
		// Models copy the @ of a file mention, and Pi's own tools forgive that.
		if args.Path, err = workspace.Resolve(s.Directory, strings.TrimPrefix(args.Path, "@")); err != nil {
			return nil, fail(Refused, "%v", err)
		}
	}
	switch name {
	case "surface_open":
		return b.open(ctx, s, args)
	case "surface_read":
		return b.read(ctx, s, args)
	case "surface_apply":
		return b.apply(ctx, s, args)
	}
	return nil, fail(Refused, "no tool %s", name)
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
	if err := b.ask(ctx, Operation{SessionID: s.ID, Op: opOpen, Document: args.Path, Payload: struct{}{}}, &opened); err != nil {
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

	selections, err := b.readSelections(ctx, s, selectionRequest{purposeTool, args.Offset, args.Limit}, deliveryWindow)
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
	for _, selection := range selections {
		rows := selection.Rows
		rows.Elements = rows.Elements[min(args.Offset, len(rows.Elements)):]
		rows.Elements = rows.Elements[:min(args.Limit, len(rows.Elements))]
		content = append(content, textBlock(describePage(relative(s, selection.Resource.Path), rows, args.Offset, selection.count()))...)
		if args.Offset == 0 {
			content = append(content, rows.imageBlocks()...)
		}
	}
	return content, nil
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
	if err := b.ask(ctx, Operation{SessionID: s.ID, Op: opReadDocument, Document: args.Path, Payload: payload}, &page); err != nil {
		return nil, err
	}
	if err := page.validate(); err != nil {
		return nil, fail(Refused, "the browser's answer is not valid: %v", err)
	}
	text := describePage(relative(s, cmp.Or(args.Path, page.Resource.Path)), page.Rows, args.Offset, page.count())
	return append(textBlock(text), page.imageBlocks()...), nil
}

func (b *Broker) ask(ctx context.Context, op Operation, answer any) error {
	value, err := b.do(ctx, op, settleWindow)
	if err != nil {
		return err
	}
	if len(value) > 0 && json.Unmarshal(value, answer) != nil {
		return fail(Refused, "the browser's answer to %s has the wrong shape", op.Op)
	}
	return nil
}

func (b *Broker) apply(ctx context.Context, s Session, args toolArguments) ([]rpc.Content, error) {
	applied, err := b.Apply(ctx, s, "", args.Path, args.Ops)
	if err != nil {
		return nil, err
	}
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

// Apply edits a document, named by its source, its path, both, or neither for the one used last.
func (b *Broker) Apply(ctx context.Context, s Session, source, document string, ops json.RawMessage) (Applied, error) {
	list := gjson.ParseBytes(ops)
	if count := len(list.Array()); !list.IsArray() || count == 0 || count > maxOps {
		return Applied{}, fail(Refused, "ops must be a list of 1 to %d {op, payload}", maxOps)
	}
	payload := struct {
		Ops json.RawMessage `json:"ops"`
	}{ops}
	value, err := b.do(ctx, Operation{SessionID: s.ID, Op: opApply, Source: source, Document: document, Payload: payload}, settleWindow)
	var applied Applied
	// The edit has been made whatever its report looks like, so a bad one is no failure.
	_ = json.Unmarshal(value, &applied)
	return applied, err
}

func textBlock(text string) []rpc.Content {
	return []rpc.Content{{Type: "text", Text: text}}
}
