package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

// screen is what other extensions show in a worker. A terminal's extension reports that in its state instead.
// Published states share the slices, so they are replaced and never changed.
type screen struct {
	widgets  []rpc.Widget
	statuses []rpc.StatusText
}

// maxScreenItems is far more widgets, or statuses, than fit on a screen.
const maxScreenItems = 100

func (s *Session) showWorkerUI(request worker.UIRequest) {
	switch request.Method {
	case worker.Confirm, worker.Select, worker.Input, worker.Editor:
		s.addQuestion(rpc.Question{
			ID: request.ID, Kind: request.Method, Title: request.Title, Message: request.Message,
			Options: request.Options, Placeholder: request.Placeholder,
		}, request.Prefill)
		if request.Timeout > 0 {
			s.after(time.Duration(request.Timeout)*time.Millisecond, func() {
				s.withdrawQuestions(func(q *question) bool { return q.ID == request.ID })
			})
		}
	case worker.Notify:
		s.events.Notice(cmp.Or(request.NotifyType, "info"), request.Message)
	case worker.Retry:
		if s.holder != nil {
			s.holder.announceRetry(retryStatus(request.Attempt, request.Message, request.Delay))
		}
	case worker.SetEditorText:
		publishEditorText(s.events, request.Text)
	case worker.SetWidget:
		widget := rpc.Widget{Key: request.WidgetKey, Lines: request.WidgetLines, Below: request.WidgetPlacement == "belowEditor"}
		s.screen.widgets = withItem(s.screen.widgets, widget, len(widget.Lines) > 0, func(w rpc.Widget) string { return w.Key })
		s.publishState()
	case worker.SetStatus:
		status := rpc.StatusText{Key: request.StatusKey, Text: request.StatusText}
		s.screen.statuses = withItem(s.screen.statuses, status, status.Text != "", func(t rpc.StatusText) string { return t.Key })
		s.publishState()
	}
}

// withItem returns a copy of items in which the one with item's key is replaced, added or, unless shown, removed.
func withItem[T any](items []T, item T, shown bool, key func(T) string) []T {
	items = slices.Clone(items)
	i := slices.IndexFunc(items, func(other T) bool { return key(other) == key(item) })
	switch {
	case i >= 0 && shown:
		items[i] = item
	case i >= 0:
		items = slices.Delete(items, i, i+1)
	case shown && len(items) < maxScreenItems:
		items = append(items, item)
	}
	return items
}

// Notify shows a notice from another extension in a terminal.
func (b *Binding) Notify(params rpc.NotifyParams) error {
	b.events.Notice(cmp.Or(params.Level, "info"), params.Message)
	return nil
}

// SetEditorText offers the page what another extension has put in a terminal's editor.
func (b *Binding) SetEditorText(params rpc.EditorTextParams) error {
	publishEditorText(b.events, params.Text)
	return nil
}

func publishEditorText(events event.Publisher, text string) {
	events.Publish("easel.editor-text", event.Properties{ID: uuid.NewString(), Text: text})
}
