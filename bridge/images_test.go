package bridge

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
	"github.com/pi-easel/pi-easel/rpc"
)

// openWithFullSmallModel returns a terminal whose conversation has as many images as the small model takes.
func (w *world) openWithFullSmallModel() *simPi {
	pi := w.openTerminal(w.project, rpc.ToolLimits{})
	pi.do(func() {
		pi.requests = map[rpc.ModelRef]rpc.RequestSize{small: {Limits: rpc.RequestLimits{RequestImages: 100}, Images: 100}}
	})
	return pi
}

// sendDraftWithImage attaches an image, and sends the draft to a model.
func (w *world) sendDraftWithImage(id string, model rpc.ModelRef) error {
	composer := w.session(id).Composer()
	draft, err := composer.SetDraft(w.Context(), unsent.Draft{
		Text: "describe this", Images: []unsent.Image{unsent.NewImage(picture, "a.png")}, Revision: w.draft(id).Revision,
	})
	w.must(err)
	content := prompts.Content{Text: draft.Text, Images: []rpc.Content{picture}, Model: &model}
	_, err = composer.Send(w.Context(), session.Prompt{Content: content, Draft: &draft.Revision})
	return err
}

func (w *world) wantDraftWithImage(id string) {
	w.Helper()
	if draft := w.draft(id); draft.Text != "describe this" || len(draft.Images) != 1 || draft.Images[0].Filename != "a.png" {
		w.Errorf("the draft is %+v", draft)
	}
}

func TestAPromptWhoseImagesDoNotFitStaysInTheDraftUntilAnotherModelTakesIt(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.openWithFullSmallModel().id()
		if err := w.sendDraftWithImage(id, small); refusal.CodeOf(err) != "model-request-images" || refusal.DetailOf(err) != "100" {
			w.Errorf("the error is %v", err)
		}
		w.wantDraftWithImage(id)
		w.must(w.sendDraftWithImage(id, large))
		if sent := w.prompts(id); len(sent) != 1 {
			w.Errorf("the messages are %q", sent)
		}
	})
}

func TestAWaitingPromptIsHeldToTheLimitsOfItsOwnModel(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.openWithFullSmallModel().id()
		w.must(w.sendDraftWithImage(id, large))
		w.must(w.sendDraftWithImage(id, small))
		w.wait(2 * runTime)
		failures := w.events("session.error")
		if len(failures) != 1 || failures[0].Get("code").Str != "model-request-images" || failures[0].Get("detail").Str != "100" {
			w.Errorf("the failures are %v", failures)
		}
		w.wantDraftWithImage(id)
	})
}

func TestAPromptWaitsForItsImagesToBeScaledDown(t *testing.T) {
	for _, test := range []struct {
		name, mime, code string
		stop, sent       bool
	}{
		{name: "and is sent", mime: "image/png", sent: true},
		{name: "and is refused if that fails", mime: "image/gif", code: "image-not-resized"},
		{name: "unless it is stopped", mime: "image/png", stop: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			simulate(t, func(w *world) {
				pi := w.openTerminal(w.project, rpc.ToolLimits{})
				pi.do(func() {
					pi.requests = map[rpc.ModelRef]rpc.RequestSize{small: {Limits: rpc.RequestLimits{Bytes: 1 << 20}}}
				})
				id, revision := pi.id(), w.write(pi.id(), "describe this").Revision
				image := rpc.Content{Type: "image", MimeType: test.mime, Data: strings.Repeat("A", 1<<20)}
				result := async(func() error {
					content := prompts.Content{Text: "describe this", Images: []rpc.Content{image}}
					_, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: content, Draft: &revision})
					return err
				})
				w.wait(resizeTime - time.Second)
				if unconfirmed := w.state(id).Unconfirmed; len(unconfirmed) > 0 {
					w.Errorf("the prompt is unconfirmed: %v", unconfirmed)
				}
				if test.stop {
					w.stop(id)
				}
				err := result()
				w.wait(runTime)
				if (err == nil) != test.sent || test.code != "" && refusal.CodeOf(err) != test.code {
					w.Errorf("the error is %v", err)
				}
				if sent, draft := w.prompts(id), w.draft(id); (len(sent) == 1) != test.sent || len(sent)+len(draft.Images) != 1 {
					w.Errorf("the messages are %q, and the draft has %d images", sent, len(draft.Images))
				}
			})
		})
	}
}

func TestASelectionWhosePictureDoesNotFitGoesAsText(t *testing.T) {
	simulate(t, func(w *world) {
		pi := w.openWithFullSmallModel()
		selection := surface.Selection{Source: "canvas", Resource: surface.Resource{Path: "plan.excalidraw"}, Rows: surface.Rows{
			Elements: []json.RawMessage{[]byte(`{"id":"a","type":"freedraw"}`)},
			Images:   []surface.Image{{ElementID: "a", Mime: "image/png", Data: onePixel}},
		}}
		prompt := session.Prompt{Content: prompts.Content{Text: "this"}, Sender: surface.Sender{Selections: []surface.Selection{selection}}}
		_, err := w.session(pi.id()).Composer().Send(w.Context(), prompt)
		w.must(err)
		if notices := w.events("easel.notice"); len(notices) != 1 || notices[0].Get("code").Str != "picture-left-out" {
			w.Errorf("the notices are %v", notices)
		}
		pi.do(func() {
			if len(pi.steps) != 1 {
				w.Errorf("Pi has had %d inputs", len(pi.steps))
			}
			for _, step := range pi.steps {
				if detail := string(step.Detail); len(step.Images) > 0 || !strings.Contains(detail, "freedraw") || !strings.Contains(detail, "image was left out") {
					w.Errorf("the pre-step has %d images, and %s", len(step.Images), detail)
				}
			}
		})
	})
}

const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
