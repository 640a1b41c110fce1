package webpage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// The picker's two ends in a document. Its picker/report.ts has the same names.
const (
	reportBinding = "__easelReport"
	// callPicker is the only script that is ever run on a page's behalf. All else reaches it as data.
	callPicker = `function ({ method, argument }) { return window[Symbol.for("easel.picker")](method, argument, this) }`
)

// maxReportBytes is far above what an honest picker sends unasked.
const maxReportBytes = 1 << 20

// ErrLeft means that a document was replaced before it answered.
var ErrLeft = errors.New("the page keeps being loaded anew")

func (p *Page) watchPicker(s devtools.Session, handlers devtools.Handlers) {
	devtools.On(handlers, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		main := p.frames.get(p.frames.main)
		isFromMain := main.session == s && main.contextID == e.ExecutionContextID && p.frames.isLocal(main.id)
		if isFromMain && len(e.Payload) <= maxReportBytes && json.Valid([]byte(e.Payload)) {
			p.listener.Reported(p, []byte(e.Payload))
		}
	})
}

// Ask calls a method of the picker in one of [Page.LocalFrames]. The result is untrusted, since the picker runs among
// the app's scripts.
func (p *Page) Ask(ctx context.Context, f Frame, method string, argument, result any) error {
	return p.ask(ctx, f.session, runtime.CallFunctionOnParams{UniqueContextID: f.context}, method, argument, result)
}

// AskParent calls the picker of the frame around f, with f's element. It returns that frame, or false if f is the
// page's own document.
func (p *Page) AskParent(ctx context.Context, f Frame, method string, argument, result any) (parent Frame, exists bool, err error) {
	if f.IsMain() {
		return f, false, nil
	}
	parent = p.frames.get(f.parent)
	if parent.context == "" {
		return parent, true, ErrLeft
	}
	owner, err := call(ctx, p, parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id})
	if err != nil {
		return parent, true, asLeft(err)
	}
	element, err := call(ctx, p, parent.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: owner.BackendNodeID, ExecutionContextID: parent.contextID})
	if err != nil {
		return parent, true, asLeft(err)
	}
	defer devtools.Send(parent.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element.Object.ObjectID})
	return parent, true, p.ask(ctx, parent.session, runtime.CallFunctionOnParams{ObjectID: element.Object.ObjectID}, method, argument, result)
}

func (p *Page) ask(ctx context.Context, s devtools.Session, params runtime.CallFunctionOnParams, method string, argument, result any) error {
	data, err := json.Marshal(map[string]any{"method": method, "argument": argument})
	if err != nil {
		return err
	}
	params.Arguments = []*runtime.CallArgument{{Value: data}}
	params.FunctionDeclaration, params.AwaitPromise, params.ReturnByValue, params.Silent = callPicker, new(true), new(true), new(true)
	answer, err := call(ctx, p, s, runtime.CallFunctionOn, params)
	switch {
	case err != nil:
		return asLeft(err)
	case answer.ExceptionDetails != nil:
		thrown := cmp.Or(answer.ExceptionDetails.Exception, &runtime.RemoteObject{})
		message, _, _ := strings.Cut(cmp.Or(thrown.Description, answer.ExceptionDetails.Text), "\n    at ")
		return fmt.Errorf("%.1000s", strings.TrimPrefix(strings.TrimPrefix(message, "Uncaught (in promise) "), "Error: "))
	case result == nil || len(answer.Result.Value) == 0:
		return nil
	}
	return json.Unmarshal(answer.Result.Value, result)
}

// asLeft names the one cause for which the browser refuses a call to the picker: its document has gone.
func asLeft(err error) error {
	if _, refused := errors.AsType[*devtools.Error](err); refused {
		return ErrLeft
	}
	return err
}
