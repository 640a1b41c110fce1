package prompts

import (
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// WithImages describes prompts for clients.
func (l *List) WithImages(queue []rpc.Queued) []events.QueuedPrompt {
	described := make([]events.QueuedPrompt, len(queue))
	for i, queued := range queue {
		described[i].Queued = queued
		if p := l.index.byID[queued.ID]; p != nil {
			described[i].Images = p.imageNames
		}
	}
	return described
}

// ExpectImages keeps the images of an input that no client sent, in case Pi queues it. Pi's queue tells only texts.
func (l *List) ExpectImages(inputID string, images []rpc.Content) {
	if len(images) > 0 {
		l.expectedImages[inputID] = images
	}
}

func storedImages(contents []rpc.Content) (images []unsent.Image) {
	for _, content := range contents {
		images = append(images, unsent.NewImage(content, ""))
	}
	return images
}

func namesOf(images []unsent.Image) (names []events.QueuedImage) {
	for _, image := range images {
		names = append(names, events.QueuedImage{ID: image.ID, Filename: image.Filename})
	}
	return names
}
