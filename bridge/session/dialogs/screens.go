package dialogs

import (
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/rpc"
)

// SetLines takes what a screen shows now.
func (s *Set) SetLines(id string, lines []string) {
	if d := s.find(id); d != nil {
		d.lines = lines
		s.events.Publish(&events.ScreenDrawn{RequestID: id, Lines: append([]string{}, lines...)})
	}
}

// Lines is what a screen shows. It fails unless the question is open, and is a screen.
func (s *Set) Lines(id string) ([]string, error) {
	d := s.find(id)
	if d == nil || d.answering || d.Kind != rpc.KindCustom {
		return nil, ErrNotOpen
	}
	return append([]string{}, d.lines...), nil
}
