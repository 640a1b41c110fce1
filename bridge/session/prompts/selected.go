package prompts

import "github.com/pi-easel/pi-easel/bridge/events"

// selectedPaths has, by input id, the documents whose selection went with an input that is not a message yet.
type selectedPaths map[string][]string

// giveBack tells the pages that an input will not become a message, so that the next one carries its selections.
func (s selectedPaths) giveBack(id string, publisher events.Publisher) {
	if paths := s[id]; len(paths) > 0 {
		publisher.Publish(&events.SelectionReturned{Paths: paths})
	}
	delete(s, id)
}
