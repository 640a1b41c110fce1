package dialogs

import (
	"slices"

	"github.com/pi-easel/pi-easel/rpc"
)

// Screen is what other extensions show in a worker. A terminal's extension reports that in its state instead.
// Published states share the slices, so they are replaced and never written to.
type Screen struct {
	Widgets  []rpc.Widget
	Statuses []rpc.StatusText
}

// maxScreenItems is far more widgets, or statuses, than fit on a screen.
const maxScreenItems = 100

// SetWidget shows a widget, or removes it if it has no lines.
func (s *Screen) SetWidget(widget rpc.Widget) {
	s.Widgets = withItem(s.Widgets, widget, len(widget.Lines) > 0, func(w rpc.Widget) string { return w.Key })
}

// SetStatus shows a status, or removes it if it has no text.
func (s *Screen) SetStatus(status rpc.StatusText) {
	s.Statuses = withItem(s.Statuses, status, status.Text != "", func(t rpc.StatusText) string { return t.Key })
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
	case shown && len(items) < maxScreenItems:
		items = append(items, item)
	}
	return items
}
