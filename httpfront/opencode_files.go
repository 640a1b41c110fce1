package httpfront

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

const (
	// maxContentBytes is lower than a document's limit, because these clients get the file inside JSON.
	maxContentBytes = 16 << 20
	maxPicked       = 64
)

// pickedFolders are the latest folders that a client has opened as its project.
type pickedFolders struct {
	mu      sync.Mutex
	folders []string
}

func (p *pickedFolders) add(folder string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if folder != "" && !slices.Contains(p.folders, folder) {
		p.folders = append(p.folders[max(0, len(p.folders)+1-maxPicked):], folder)
	}
}

func (p *pickedFolders) has(folder string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Contains(p.folders, folder)
}

// readableDirectory is the request's folder, if that is a project. Any folder can be listed, since that is how OpenCode's
// clients pick a new one.
func (s fileRoutes) readableDirectory(r *http.Request) (string, error) {
	directory := s.directory(r)
	if directory == s.defaultDirectory(r) || s.picked.has(directory) {
		return directory, nil
	}
	sessions, err := s.sessions.List(r.Context(), history.Query{Directory: directory, Limit: 1})
	if len(sessions) == 0 {
		return "", cmp.Or(err, fmt.Errorf("%s has no session, and is %w", directory, workspace.ErrOutside))
	}
	return directory, nil
}

type fileContent struct {
	Type     string `json:"type"`
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
}

func (s fileRoutes) fileContent(r *http.Request) (fileContent, error) {
	directory, err := s.readableDirectory(r)
	if err != nil {
		return fileContent{}, err
	}
	data, _, err := workspace.ReadAtMost(directory, r.URL.Query().Get("path"), maxContentBytes)
	if utf8.Valid(data) && !bytes.ContainsRune(data, 0) {
		return fileContent{Type: "text", Content: string(data)}, err
	}
	return fileContent{"binary", base64.StdEncoding.EncodeToString(data), "base64", http.DetectContentType(data)}, nil
}

// textMatch has ripgrep's form, which the SDK has taken over.
type textMatch struct {
	Path       wrappedText `json:"path"`
	Lines      wrappedText `json:"lines"`
	LineNumber int         `json:"line_number"`
	Offset     int         `json:"absolute_offset"`
	Submatches []submatch  `json:"submatches"`
}

type wrappedText struct {
	Text string `json:"text"`
}

type submatch struct {
	Match wrappedText `json:"match"`
	Start int         `json:"start"`
	End   int         `json:"end"`
}

// findText takes a pattern that is no regular expression, such as a half-typed call, as plain text.
func (s fileRoutes) findText(r *http.Request) ([]textMatch, error) {
	const maxPattern = 1000
	text := r.URL.Query().Get("pattern")
	pattern, err := regexp.Compile(text)
	if err != nil {
		pattern, err = regexp.Compile(regexp.QuoteMeta(text))
	}
	if err != nil || text == "" || len(text) > maxPattern {
		return nil, failWith(http.StatusBadRequest, "pattern must be a text of 1 to %d bytes", maxPattern)
	}
	directory, err := s.readableDirectory(r)
	if err != nil {
		return nil, err
	}
	lines, err := s.finder.Grep(r.Context(), directory, pattern, defaultMatches)
	return mapSlice(lines, func(line workspace.Line) textMatch {
		submatches := mapSlice(line.Matches, func(at []int) submatch {
			return submatch{wrappedText{line.Text[at[0]:at[1]]}, at[0], at[1]}
		})
		return textMatch{wrappedText{line.Path}, wrappedText{line.Text}, line.Number, line.Offset, submatches}
	}), err
}
