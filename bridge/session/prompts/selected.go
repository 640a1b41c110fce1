package prompts

import "github.com/pi-easel/pi-easel/bridge/events"

// selectedPaths has, by input id, the documents whose selection went with an input that is not a message yet.
type selectedPaths map[string][]string

// giveBack tells the pages that an input will not carry its selections, so that the next one does.
func (s selectedPaths) giveBack(id string, publisher events.Publisher) {
	returnSelection(s[id], publisher)
	delete(s, id)
}

func returnSelection(paths []string, publisher events.Publisher) {
	if len(paths) > 0 {
		publisher.Publish(&events.SelectionReturned{Paths: paths})
	}
}
