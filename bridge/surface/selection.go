package surface

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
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
	// Original is stored with the mention, and never shown to the model.
	Original *chat.Original `json:"original,omitempty"`
	// Viewed marks the entry, without elements, that names the document in front when a message is sent.
	Viewed bool `json:"viewed,omitempty"`
}

// Resource is a document.
type Resource struct {
	// Path is a file's, or the address of something else, such as changes://SESSION/MESSAGE.
	Path    string `json:"path"`
	Display string `json:"display"`
	// File is the project's file that a selection at an address is about, if there is one.
	File string `json:"file,omitempty"`
	// Place is the part of the document that a selection is in, such as a page of a running app.
	Place string `json:"place,omitempty"`
}

// Moved returns the resource with other paths for its files.
func (r Resource) Moved(move func(path string) string) Resource {
	r.Path, r.File = move(r.Path), move(r.File)
	return r
}

var addressPattern = regexp.MustCompile(`^[a-z]{2,}://`)

// IsAddress reports whether a document is no file.
func IsAddress(path string) bool { return addressPattern.MatchString(path) }

// webAddress takes a server's address as models write it, with or without its scheme.
var webAddress = regexp.MustCompile(`^(https?://|(localhost|127\.0\.0\.1|\[::1\]):\d+(/|$))`)

// IsWebAddress reports whether a document is a running app.
func IsWebAddress(path string) bool { return webAddress.MatchString(path) }

// isDocument reports whether the agent's tools can work on a path: it names a file or a running app.
func isDocument(path string) bool { return !IsAddress(path) || IsWebAddress(path) }

// resolveArgument is the document that a tool's path names. A file is spelled as the page lists it, and a URL as a browser would.
func resolveArgument(s Session, path string) (string, error) {
	if !IsWebAddress(path) {
		return workspace.ResolveListed(s.RootFor(path), path)
	}
	if !IsAddress(path) {
		path = "http://" + path
	}
	address, err := url.Parse(path)
	if err != nil {
		return "", err
	}
	address.Path = cmp.Or(address.Path, "/")
	return address.String(), nil
}

// resolve confines a file's path to what the session may read. An address is never opened, so it stays as it is.
func resolve(s Session, path string) (string, error) {
	if IsAddress(path) && len(path) <= maxPathBytes {
		return path, nil
	}
	return workspace.Resolve(s.RootFor(path), path)
}

// name is what the model is told that the resource is.
func (r Resource) name(s Session) string {
	return relative(s, cut(cmp.Or(r.File, r.Path), maxPathBytes))
}

// Rows is some of a document's elements.
type Rows struct {
	// Elements are objects with an id and a type. Their other fields are the surface's own.
	Elements []json.RawMessage `json:"elements" ts:"{ id: string; type: string; [field: string]: unknown }[]"`
	Total    int               `json:"total,omitempty"` // if more than were sent
	Images   []Image           `json:"images,omitempty"`
	// Facts are what the surface says about the rows, such as that a table is filtered.
	Facts []string `json:"notes,omitempty"`
	// Next is the offset of the following page, if an element stands for several rows.
	Next int `json:"next,omitempty"`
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
func (q *Queue) ReadSelections(ctx context.Context, s Session) ([]Selection, error) {
	selections, _, err := q.readSelections(ctx, s, selectionRequest{Purpose: purposeTool}, deliveryWindow)
	return selections, err
}

// readSelections also returns the paths of the documents on screen, if the read is for a message.
func (q *Queue) readSelections(ctx context.Context, s Session, request selectionRequest, window time.Duration) (selections []Selection, front []string, err error) {
	result, err := q.do(ctx, Operation{SessionID: s.ID, Op: opReadSelection, Payload: request}, window)
	if err != nil {
		return nil, nil, err
	}
	selections, err = parseSelections(result.Value, s)
	if err != nil {
		return nil, result.Front, fail(Refused, "the browser's answer is not valid: %v", err)
	}
	return selections, result.Front, nil
}

func parseSelections(answer []byte, in Session) ([]Selection, error) {
	selections := []Selection{}
	if err := json.Unmarshal(answer, &selections); err != nil {
		return nil, errors.New("expected a list of selections")
	}
	return validSelections(selections, in)
}

// validSelections returns the selections with absolute paths, and without the empty ones. It reuses their slice.
func validSelections(selections []Selection, in Session) ([]Selection, error) {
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
		if s.Resource.Path, err = resolve(in, s.Resource.Path); err != nil {
			return nil, err
		}
		if err := s.validate(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(selections, func(s Selection) bool { return len(s.Elements) == 0 && !s.Viewed }), nil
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
