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

// fitPromptImages refuses a prompt unless all its images fit the model that Pi has now.
func (pi *piClient) fitPromptImages(ctx context.Context, prompt prompts.Content) ([]rpc.Content, error) {
	if len(prompt.Images) == 0 {
		return nil, nil
	}
	images, exceeded := imagelimit.ForMessage(pi.requestSize(ctx), prompt.Text, nil).Fit(prompt.Images)
	if exceeded != nil {
		return nil, exceeded.Refusal()
	}
	return images, nil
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
