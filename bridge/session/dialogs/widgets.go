package dialogs

import (
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/rpc"
)

// Widgets are what Pi's own RPC reports of a worker's widgets and statuses. Usually the extension reports them instead.
// Published states share the slices, so they are replaced and never written to.
type Widgets struct {
	Widgets  []rpc.Widget
	Statuses []rpc.StatusText
}

// maxItems is far more widgets, or statuses, than fit on a screen.
const maxItems = 100

// SetWidget shows a widget, or removes it if it has no lines.
func (w *Widgets) SetWidget(widget rpc.Widget) {
	w.Widgets = withItem(w.Widgets, widget, len(widget.Lines) > 0, func(other rpc.Widget) string { return other.Key })
}

// SetStatus shows a status, or removes it if it has no text.
func (w *Widgets) SetStatus(status rpc.StatusText) {
	w.Statuses = withItem(w.Statuses, status, status.Text != "", func(t rpc.StatusText) string { return t.Key })
}

// withItem returns a copy of items in which the one with item's key is replaced or added. If shown is false, it is removed.
func withItem[T any](items []T, item T, shown bool, key func(T) string) []T {
	items = slices.Clone(items)
	i := slices.IndexFunc(items, func(other T) bool { return key(other) == key(item) })
	switch {
	case i >= 0 && shown:
		items[i] = item
	case i >= 0:
		items = slices.Delete(items, i, i+1)
	case shown && len(items) < maxItems:
		items = append(items, item)
	}
	return items
}

// ForUser leaves out the widgets of pi-subagents that hold data for a host, or that list what the session's state does.
func ForUser(widgets []rpc.Widget) []rpc.Widget {
	return slices.DeleteFunc(slices.Clone(widgets), func(widget rpc.Widget) bool {
		return widget.Key == "subagent-async" || len(widget.Lines) > 0 && strings.HasPrefix(widget.Lines[0], "PI_SUBAGENT_")
	})
}
