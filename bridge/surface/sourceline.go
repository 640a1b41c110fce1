package surface

import (
	"encoding/json"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// SourceLine is where an element of a page was written, with what finds that line again after its file has been edited.
type SourceLine struct {
	// File is a path from the project's folder. It is empty if the place is not known.
	File string `json:"file"`
	// Line counts from 1. It is 0 if only the file is known.
	Line     int    `json:"line,omitempty"`
	Revision string `json:"revision,omitempty"`
	// Exact is the hashes of the fewest lines around the line that no other place in the file has.
	Exact []uint32 `json:"exact,omitempty"`
	// Edited is the same for the line's start alone, up to its tag's name. It finds the line after its text has changed.
	Edited []uint32 `json:"edited,omitempty"`
}

// maxReach is how many lines on each side may be needed to tell a line from its copies.
const maxReach = 20

// NewSourceLine describes a line of a file, whose content is given as its lines.
func NewSourceLine(file, revision string, lines []string, line int) SourceLine {
	if line < 1 || line > len(lines) {
		return SourceLine{File: file}
	}
	// A tag's name alone says too little, so an edited line needs its neighbours.
	exact, edited := newLineHashes(lines, wholeLine).unique(line-1, 0), newLineHashes(lines, upToTagName).unique(line-1, 1)
	return SourceLine{File: file, Line: line, Revision: revision, Exact: exact, Edited: edited}
}

// place is how a row names the line.
func (s SourceLine) place() string {
	if s.Line == 0 {
		return s.File
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}

// follow gives the place in the file as it is now. A line that has gone, or cannot be told from a copy, leaves only the file.
func (s SourceLine) follow(file noteFile) SourceLine {
	switch {
	case file.err != nil:
		return SourceLine{}
	case file.revision == s.Revision:
		return s
	}
	lines := strings.Split(string(file.data), "\n")
	found := newLineHashes(lines, wholeLine).matches(s.Exact)
	if len(found) != 1 {
		found = newLineHashes(lines, upToTagName).matches(s.Edited)
	}
	if len(found) != 1 {
		return SourceLine{File: s.File}
	}
	return SourceLine{File: s.File, Line: found[0] + 1}
}

func wholeLine(line string) string { return line }

var tagName = regexp.MustCompile(`<[\w.:-]+`)

func upToTagName(line string) string {
	if at := tagName.FindStringIndex(line); at != nil {
		return line[:at[1]]
	}
	return line
}

// lineHashes has two hashes for each line of a file: one as the line that is looked for, and one as a neighbour of it.
// Indentation counts in neither.
type lineHashes struct{ target, neighbour []uint32 }

func newLineHashes(lines []string, targetPart func(string) string) (h lineHashes) {
	for _, line := range lines {
		line = strings.TrimSpace(line)
		h.target = append(h.target, crc32.ChecksumIEEE([]byte(targetPart(line))))
		h.neighbour = append(h.neighbour, crc32.ChecksumIEEE([]byte(line)))
	}
	return h
}

// around has a line in its middle. What is beyond the file's ends counts as empty lines.
func (h lineHashes) around(at, reach int) []uint32 {
	window := make([]uint32, 2*reach+1)
	from := max(at-reach, 0)
	copy(window[from-(at-reach):], h.neighbour[from:])
	window[reach] = h.target[at]
	return window
}

func (h lineHashes) matches(window []uint32) (found []int) {
	reach := len(window) / 2
	if len(window) == 0 || reach > maxReach {
		return nil
	}
	for at, hash := range h.target {
		if hash == window[reach] && slices.Equal(h.around(at, reach), window) {
			found = append(found, at)
		}
	}
	return found
}

func (h lineHashes) unique(at, minReach int) []uint32 {
	for reach := minReach; reach <= maxReach; reach++ {
		if window := h.around(at, reach); len(h.matches(window)) == 1 {
			return window
		}
	}
	return nil
}

// rowsWithCurrentSources gives a note's rows with each source at the line that it has now. The sidecar does this, since
// the page that was noted may no longer be open.
func (f noteFiles) rowsWithCurrentSources(note Note) []json.RawMessage {
	moved := map[string]string{}
	for _, source := range note.SourceLines {
		if now := source.follow(f.read(source.File)).place(); now != source.place() {
			moved[source.place()] = now
		}
	}
	if len(moved) == 0 {
		return note.Rows()
	}
	var rows []json.RawMessage
	for _, row := range note.Rows() {
		rows = append(rows, withMovedSources(row, moved))
	}
	return rows
}

// withMovedSources rewrites a row's source and its components, and keeps its fields in their order.
func withMovedSources(row json.RawMessage, moved map[string]string) json.RawMessage {
	var fields []string
	for key, value := range gjson.ParseBytes(row).ForEach {
		now, hasMoved := moved[value.Str]
		switch {
		case key.Str == "source" && hasMoved && now == "":
			continue
		case key.Str == "source" && hasMoved:
			value.Raw = jsonString(now)
		case key.Str == "components" && value.IsArray():
			var chain []string
			for _, component := range value.Array() {
				chain = append(chain, jsonString(withMovedUse(component.Str, moved)))
			}
			value.Raw = "[" + strings.Join(chain, ",") + "]"
		}
		fields = append(fields, key.Raw+":"+value.Raw)
	}
	return json.RawMessage("{" + strings.Join(fields, ",") + "}")
}

// withMovedUse rewrites a component such as "Cart (used at src/main.tsx:5)".
func withMovedUse(component string, moved map[string]string) string {
	const usedAt = " (used at "
	name, place, _ := strings.Cut(component, usedAt)
	switch now, hasMoved := moved[strings.TrimSuffix(place, ")")]; {
	case !hasMoved:
		return component
	case now == "":
		return name
	default:
		return name + usedAt + now + ")"
	}
}

func jsonString(text string) string { return string(gjson.AppendJSONString(nil, text)) }
