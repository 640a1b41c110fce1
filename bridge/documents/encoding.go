package documents

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// ErrEncoding means that an encoding is unknown, or cannot hold a text.
var ErrEncoding = errors.New("encoding")

// ErrNeedsUTF8 is an [ErrEncoding] for a text that can be saved as UTF-8 instead, with nothing lost.
var ErrNeedsUTF8 = fmt.Errorf("%w", ErrEncoding)

const utf8Name = "utf-8"

// byteOrderMarks are the starts with which a file states its own encoding.
var byteOrderMarks = map[string]string{utf8Name: "\xef\xbb\xbf", "utf-16le": "\xff\xfe", "utf-16be": "\xfe\xff"}

// Encodings remembers which encoding has been chosen for a file. It never guesses one.
type Encodings struct {
	path    string
	writing sync.Mutex
}

type chosenEncodings struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"` // WHATWG names, by absolute path
}

// NewEncodings does no I/O.
func NewEncodings(agentDir string) *Encodings {
	return &Encodings{path: filepath.Join(agentDir, "easel", "encodings.json")}
}

func (e *Encodings) read() chosenEncodings {
	var chosen chosenEncodings
	if jsonfile.Read(e.path, &chosen) != nil || chosen.Files == nil {
		return chosenEncodings{Version: 1, Files: map[string]string{}}
	}
	return chosen
}

// Choose sets a file's encoding by any of its WHATWG labels.
func (e *Encodings) Choose(path, label string) error {
	_, name, err := lookUpEncoding(label)
	if err != nil {
		return err
	}
	e.writing.Lock()
	defer e.writing.Unlock()
	chosen := e.read()
	if chosen.Files[path] = name; name == utf8Name {
		delete(chosen.Files, path)
	}
	return jsonfile.Write(e.path, chosen)
}

// Decode gives a file's content as UTF-8, and names the encoding that its byte-order mark states or that was chosen for
// it. The mark stays in the text. With neither, the content is returned as it is, and may not be valid.
//
// A choice does not apply to content that is evidently UTF-8, since the file has then been converted. It is still
// remembered, for the file's earlier versions.
func (e *Encodings) Decode(path string, data []byte) (text []byte, name string, err error) {
	return Decode(e.read().Files[path], data)
}

// Chosen returns the encoding that has been chosen for each file of a folder, by its path from there with slashes.
// The folder has no link in its path, and the paths are those that any links lead to.
func (e *Encodings) Chosen(folder string) map[string]string {
	chosen := map[string]string{}
	for path, name := range e.read().Files {
		if at, err := workspace.Locate(filepath.Dir(path), path); err == nil {
			path = filepath.Join(at.Root, at.Target)
		}
		if rel, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rel) {
			chosen[filepath.ToSlash(rel)] = name
		}
	}
	return chosen
}

// Decode is [Encodings.Decode] for a caller that knows which encoding was chosen, if any.
func Decode(chosen string, data []byte) (text []byte, name string, err error) {
	if chosen != "" && isUTF8Despite(chosen, data) {
		return data, utf8Name, nil
	}
	for stated, mark := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(mark)) {
			name = stated
		}
	}
	charset, name, err := lookUpEncoding(cmp.Or(name, chosen, utf8Name))
	if err != nil || name == utf8Name {
		return data, name, err
	}
	text, err = charset.NewDecoder().Bytes(data)
	return text, name, err
}

// Encode gives the content that holds text, for a file that held old. Some bytes mean nothing in their encoding, and
// some characters have two spellings. Those stay as they are, or the text is refused.
func Encode(label string, text, old []byte) ([]byte, error) {
	charset, name, err := lookUpEncoding(label)
	if err != nil || name == utf8Name {
		return text, err
	}
	oldText, _ := charset.NewDecoder().Bytes(old) // what a decoder cannot read, it replaces
	var head, tail []byte
	if !spells(charset, oldText, old) {
		start, end := commonEnds(oldText, text)
		from, to := sourceLength(charset, old, start), sourceLength(charset, old, len(oldText)-end)
		if !spells(charset, oldText[start:len(oldText)-end], old[from:to]) {
			return nil, fmt.Errorf("saving would change bytes that were not edited, so the file may not be in the %w %s", ErrEncoding, name)
		}
		head, text, tail = old[:from], text[start:len(text)-end], old[to:]
	}
	unfit := ErrNeedsUTF8
	if bytes.ContainsRune(oldText, utf8.RuneError) { // as UTF-8, the file would lose the bytes that this stands for
		unfit = ErrEncoding
	}
	encoded, done, err := transform.Bytes(charset.NewEncoder(), text)
	if err != nil {
		character, _ := utf8.DecodeRune(text[done:])
		return nil, fmt.Errorf("the character %q (%U) does not exist in this file's %w, %s", character, character, unfit, name)
	}
	encoded = slices.Concat(head, encoded, tail)
	if isUTF8Despite(name, encoded) {
		return nil, fmt.Errorf("in this file's %w, %s, the text would be read back as other characters in UTF-8", unfit, name)
	}
	return encoded, nil
}

// IsASCII reports whether some content reads the same in UTF-8 as in most other encodings.
func IsASCII(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
}

// isUTF8Despite is true of UTF-8 that the named encoding would misread, and of hardly any text that is in that encoding.
func isUTF8Despite(name string, data []byte) bool {
	if !IsASCII(data) {
		return utf8.Valid(data)
	}
	// UTF-16 misreads even ASCII. Its own spaces and line breaks have a NUL in them.
	return strings.HasPrefix(name, "utf-16") && bytes.Contains(data, []byte("\n")) && !bytes.Contains(data, []byte{0})
}

func lookUpEncoding(label string) (charset encoding.Encoding, name string, err error) {
	if charset, err = htmlindex.Get(label); err != nil || charset == encoding.Replacement {
		return nil, "", fmt.Errorf("%.40q is not the label of an %w, such as windows-1252, shift_jis or utf-16le", label, ErrEncoding)
	}
	name, err = htmlindex.Name(charset)
	return charset, name, err
}

// spells reports whether encoding the text gives exactly these bytes.
func spells(charset encoding.Encoding, text, data []byte) bool {
	encoded, err := charset.NewEncoder().Bytes(text)
	return err == nil && bytes.Equal(encoded, data)
}

// sourceLength is how many bytes of data decode to the first length bytes of its text.
func sourceLength(charset encoding.Encoding, data []byte, length int) int {
	_, read, _ := charset.NewDecoder().Transform(make([]byte, length), data, true) // it stops when the buffer is full
	return read
}

// commonEnds is how many bytes two texts share at their starts and at their ends, in whole characters.
func commonEnds(a, b []byte) (start, end int) {
	shortest := min(len(a), len(b))
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start > 0 && start < len(a) && !utf8.RuneStart(a[start]) {
		start--
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(a[len(a)-end]) {
		end--
	}
	return start, end
}
