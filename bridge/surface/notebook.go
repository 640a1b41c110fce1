package surface

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/kernel"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	defaultRunTimeout = 10 * time.Minute
	maxRunTimeout     = 24 * time.Hour
	// reloadTimeout is how long a run that has ended waits for a page that may be reloading.
	reloadTimeout = 3 * time.Second
)

// invocation is the payload that asks a view for something particular to its surface.
type invocation struct {
	Method string `json:"method"`
	Params any    `json:"params"`
}

// ranCell tells the page how the agent's run of one cell went.
type ranCell struct {
	Anchor json.RawMessage  `json:"anchor"`
	Status kernel.RunStatus `json:"status"`
}

func (c toolCall) notebook() *kernel.Notebook {
	return c.tools.kernels.Notebook(kernel.Location{SessionID: c.session.ID, Directory: c.session.Directory, Path: c.Path})
}

// runRequest has the page name the cells that the call means.
func (c toolCall) runRequest(ctx context.Context) (request kernel.Request, err error) {
	if c.Path == "" {
		return request, fail(Refused, "notebook_run needs a path")
	}
	if c.session.Attachments.Holds(c.Path) { // its outputs could not be saved
		return request, fail(Refused, "no cell ran: %v", attachments.ErrReadOnly)
	}
	err = c.ask(ctx, opInvoke, invocation{"planRun", c.IDs}, &request)
	request.Restart, request.Allow = c.Restart, c.approved != nil && c.approved.Run.NeedsConsent
	return request, err
}

// runNotebook has the kernel run the cells, and the page save and describe their outputs.
func (c toolCall) runNotebook(ctx context.Context) ([]rpc.Content, error) {
	request, err := c.runRequest(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.mustKeepTo(c.runPlan(request)); err != nil {
		return nil, err
	}
	author := documents.Author{SessionID: c.session.ID, CallID: rand.Text()}.Token()
	for i := range request.Cells {
		request.Cells[i].Author = author
	}

	timeout := cmp.Or(time.Duration(min(max(c.Timeout, 0), maxRunTimeout.Seconds())*float64(time.Second)), defaultRunTimeout)
	running, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it was interrupted at the timeout of %v", timeout))
	defer cancel()
	outcome, err := c.notebook().Run(running, request)
	switch {
	case err != nil:
		return nil, fail(Refused, "%v", err)
	case ctx.Err() != nil:
		return nil, fail(Aborted, "stopped after %d of %d cells had begun; a cell that was running was interrupted", len(outcome.Statuses), len(request.Cells))
	case outcome.Err != nil && len(outcome.Statuses) == 0:
		return nil, fail(Refused, "no cell ran: %v", outcome.Err)
	}

	ran := []ranCell{}
	for _, cell := range request.Cells {
		if status, began := outcome.Statuses[cell.RunID]; began {
			ran = append(ran, ranCell{cell.Anchor, status})
		}
	}
	summary := summarizeRun(relative(c.session, c.Path), ran, len(request.Cells), outcome.Err) + describeKernel(outcome, request.Declared)
	rows, err := c.reportRun(ctx, ran)
	if err != nil {
		return textBlock(fmt.Sprintf("%s\nThe outputs are kept, and will reach the file through a page; read them with surface_read then. %v", summary, err)), nil
	}
	return append(textBlock(summary+"\n"+describePage(relative(c.session, c.Path), rows, 0, rows.count())), rows.imageBlocks()...), nil
}

func summarizeRun(file string, ran []ranCell, asked int, reason error) string {
	summary := fmt.Sprintf("Ran %d of %d code cells of %s.", len(ran), asked, file)
	if reason != nil {
		summary += " The run ended early: " + escapeClosingTags(reason.Error())
	}
	switch last := len(ran) - 1; {
	case last < 0:
	case ran[last].Status == kernel.Running:
		summary += " The last cell is still running; restart: true ends it."
	case ran[last].Status == kernel.Failed:
		summary += " The last cell that ran failed."
	}
	return summary
}

// describeKernel tells the model where its code ran, which decides the packages that it has.
func describeKernel(outcome kernel.Outcome, declared kernel.Declared) (text string) {
	if outcome.Kernel != nil {
		text = "\nThe kernel is " + escapeClosingTags(outcome.Kernel.Describe(declared)) + "."
	}
	if outcome.AddedCode {
		text += " It put code into the notebook, as %load does. That code has not run; surface_read shows it."
	}
	return text
}

// reportRun returns once the outputs are in the file.
func (c toolCall) reportRun(ctx context.Context, ran []ranCell) (rows Rows, err error) {
	for deadline := time.Now().Add(reloadTimeout); ; time.Sleep(pollGap / 10) {
		err = c.ask(ctx, opInvoke, invocation{"reportRun", ran}, &rows)
		if reasonOf(err) != NotOpen || time.Now().After(deadline) {
			break
		}
	}
	if err != nil {
		return rows, err
	}
	return rows, rows.validate()
}

// SaveOutputs has any page load a notebook, out of sight if need be, and save the outputs that wait for it.
func (q *Queue) SaveOutputs(ctx context.Context, at kernel.Location) error {
	operation := Operation{SessionID: at.SessionID, Directory: at.Directory, Op: opInvoke, Document: at.Path, Payload: invocation{Method: "saveOutputs"}}
	_, err := q.do(ctx, operation, settleWindow)
	return err
}
