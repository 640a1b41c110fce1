package session

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/imagelimit"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/rpc"
)

// requestSize has no limits if Pi does not tell them, as the extension of an earlier build cannot.
func (pi *piClient) requestSize(ctx context.Context) (size rpc.RequestSize) {
	if err := pi.call(ctx, rpc.MeasureRequest, pi.target, &size); err != nil {
		slog.Debug("cannot measure the request", "session", pi.target.SessionID, "error", err)
	}
	return size
}

// fitPromptImages refuses a prompt unless all its images fit the model that Pi has now. Scaling them down can take
// many seconds, so it is done before Pi is offered the prompt, while Stop can still take that back at once.
func (pi *piClient) fitPromptImages(ctx context.Context, prompt prompts.Content) (resized rpc.Resized, err error) {
	if len(prompt.Images) == 0 {
		return resized, nil
	}
	room := imagelimit.ForMessage(pi.requestSize(ctx), prompt.Text, nil)
	images, exceeded := room.Fit(prompt.Images)
	if exceeded != nil {
		return resized, exceeded.Refusal()
	}
	if !slices.ContainsFunc(images, func(image rpc.Content) bool { return image.MaxBytes > 0 }) {
		return rpc.Resized{Content: images}, nil
	}
	err = pi.call(ctx, rpc.ResizeImages, rpc.ResizeParams{Target: pi.target, Images: images}, &resized)
	if resized.Failed {
		err = room.ResizeRefusal()
	}
	return resized, err
}

// fitSelectionImages leaves out the selection's pictures that do not fit beside an input's own images. The selection's
// text still says what the user means, so the input goes ahead.
func (b *Binding) fitSelectionImages(ctx context.Context, input rpc.PreStepParams, result rpc.PreStepResult, inTerminal bool) rpc.PreStepResult {
	if len(result.Images) == 0 {
		return result
	}
	images, exceeded := imagelimit.ForMessage(b.pi.requestSize(ctx), input.Text, input.ImageSizes).Fit(result.Images)
	result.Images = images
	if exceeded == nil {
		return result
	}
	b.session.publish(func(p events.Publisher) { p.Notice(events.Warning, events.PictureLeftOut, exceeded.Limit) })
	if inTerminal {
		result.Warning = strings.TrimSpace(result.Warning + " " + events.PictureLeftOut.English(exceeded.Limit))
	}
	return surface.AddHiddenText(result, exceeded.Note())
}

// FitToolImages makes the images in a tool's result fit the session's model, and says in it which were left out.
func (b *Binding) FitToolImages(ctx context.Context, content []rpc.Content) []rpc.Content {
	if !slices.ContainsFunc(content, imagelimit.IsImage) {
		return content
	}
	fitted, exceeded := imagelimit.ForToolResult(b.pi.requestSize(ctx), content).Fit(content)
	if exceeded != nil {
		fitted = append(fitted, rpc.Content{Type: "text", Text: exceeded.Note()})
	}
	return fitted
}
