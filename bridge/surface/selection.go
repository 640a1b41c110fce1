package surface

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Limits on what the browser may answer.
const (
	maxSelections = 16
	maxRows       = 20_000
	maxImages     = 8
	maxImageBytes = 5 << 20
	maxNameBytes  = 256 // of an id, a type, a source or an operation's name
)

// Selection is what the user has selected in one document.
type Selection struct {
	Source   string   `json:"source"`
	Revision int      `json:"revision"`
	Resource Resource `json:"resource"`
	Rows
	Operations []string `json:"operations,omitempty"`
}

// Resource is a document.
type Resource struct {
	Path    string `json:"path"`
	Display string `json:"display"`
}

// Rows is some of a document's elements.
type Rows struct {
	// Elements are objects with an id and a type. Their other fields are the surface's own.
	Elements []json.RawMessage `json:"elements"`
	Total    int               `json:"total,omitempty"` // if more than were sent
	Images   []Image           `json:"images,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
}

// Image is an element's picture.
type Image struct {
	ElementID string `json:"elementId"`
	Mime      string `json:"mime"`
	Data      string `json:"data"`
}

func (r Rows) count() int { return max(r.Total, len(r.Elements)) }

// Why a selection is read.
const (
	purposeSend = "send"
	purposeTool = "tool"
)

// selectionRequest is the payload of a read. With a Limit, the agent is shown only that page of the answer.
type selectionRequest struct {
	Purpose string `json:"purpose"`
	Offset  int    `json:"offset,omitempty"`
	Limit   int    `json:"limit,omitempty"`
}

// ReadSelections asks what is selected in the documents that are on screen.
func (b *Broker) ReadSelections(ctx context.Context, s Session) ([]Selection, error) {
	return b.readSelections(ctx, s, selectionRequest{Purpose: purposeTool}, deliveryWindow)
}

func (b *Broker) readSelections(ctx context.Context, s Session, request selectionRequest, window time.Duration) ([]Selection, error) {
	answer, err := b.do(ctx, Operation{SessionID: s.ID, Op: opReadSelection, Payload: request}, window)
	if err != nil {
		return nil, err
	}
	selections, err := parseSelections(answer, s.Directory)
	if err != nil {
		return nil, fail(Refused, "the browser's answer is not valid: %v", err)
	}
	return selections, nil
}

// parseSelections validates an answer and leaves out the empty selections.
func parseSelections(answer []byte, project string) ([]Selection, error) {
	selections := []Selection{}
	if err := json.Unmarshal(answer, &selections); err != nil {
		return nil, errors.New("expected a list of selections")
	}
	if len(selections) > maxSelections {
		return nil, fmt.Errorf("more than %d selections", maxSelections)
	}
	for i := range selections {
		s := &selections[i]
		if !isName(s.Source) || slices.ContainsFunc(s.Operations, func(op string) bool { return !isName(op) }) {
			return nil, errors.New("a selection needs a source, and names for its operations")
		}
		if s.Resource.Path == "" {
			return nil, errors.New("a selection needs resource.path")
		}
		var err error
		if s.Resource.Path, err = workspace.Resolve(project, s.Resource.Path); err != nil {
			return nil, err
		}
		if err := s.validate(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(selections, func(s Selection) bool { return len(s.Elements) == 0 }), nil
}

func (r Rows) validate() error {
	if len(r.Elements) > maxRows {
		return fmt.Errorf("more than %d elements", maxRows)
	}
	for i, row := range r.Elements {
		if !isName(gjson.GetBytes(row, "id").Str) || !isName(gjson.GetBytes(row, "type").Str) {
			return fmt.Errorf("element %d needs an id and a type", i)
		}
	}
	if len(r.Images) > maxImages {
		return fmt.Errorf("more than %d images", maxImages)
	}
	for _, image := range r.Images {
		if err := CheckImage(image.Mime, image.Data, maxImageBytes); err != nil {
			return err
		}
	}
	return nil
}

func isName(s string) bool { return s != "" && len(s) <= maxNameBytes }

// imageSignatures are the formats that Pi's providers take, by how each begins.
var imageSignatures = map[string]string{
	"image/png":  "\x89PNG",
	"image/jpeg": "\xff\xd8\xff",
	"image/gif":  "GIF8",
	"image/webp": "RIFF",
}

// CheckImage makes sure that base64 data is an image of the stated type. An image that a provider
// refuses would stay in the session and fail every later request.
func CheckImage(mime, data string, limit int) error {
	signature, ok := imageSignatures[mime]
	if !ok {
		return fmt.Errorf("an image must be PNG, JPEG, GIF or WebP, not %q", cut(mime, maxNameBytes))
	}
	if len(data) > base64.StdEncoding.EncodedLen(limit) {
		return fmt.Errorf("an image may have at most %d MB", limit>>20)
	}
	image, err := base64.StdEncoding.DecodeString(data)
	if err != nil || !bytes.HasPrefix(image, []byte(signature)) {
		return fmt.Errorf("an image's data is not %s in base64", mime)
	}
	return nil
}
