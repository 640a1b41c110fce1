package bridge

import (
	"errors"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/rpc"
)

func TestTheQueueHasItsImagesWhoeverSentThemAndAfterARestart(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openTerminal(w.project, rpc.ToolLimits{})
		id := pi.id()
		gif := func(data string) rpc.Content { return rpc.Content{Type: "image", MimeType: "image/gif", Data: data} }
		pi.enter("running", gif("AAAA"))
		_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Images: []rpc.Content{gif("BBBB")}}})
		w.must(err)
		pi.enter("from the terminal", gif("CCCC"))

		var imageID string
		for range 2 {
			w.wait(0)
			queue := w.state(id).Queue
			for at, data := range []string{"BBBB", "CCCC"} {
				if len(queue) != 2 || len(queue[at].Images) != 1 {
					w.Fatalf("the queue is %+v", queue)
				}
				imageID = queue[at].Images[0].ID
				image, err := w.session(id).Composer().QueuedImage(imageID)
				if w.must(err); image.Content() != gif(data) {
					w.Errorf("image %d is %+v", at, image)
				}
			}
			w.crashHub()
		}
		w.wait(4 * runTime)
		if _, err := w.session(id).Composer().QueuedImage(imageID); !errors.Is(err, refusal.ErrNotFound) {
			w.Errorf("the image of a delivered prompt: %v", err)
		}
	})
}
