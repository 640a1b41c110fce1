package notes

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/surface"
)

// textSource is the surface whose elements are lines.
const textSource = "text"

// fileOf is the absolute path of the file that a selection is about. It is empty for a reply, and for a running app.
func fileOf(resource surface.Resource, directory string) string {
	switch file := resource.File; {
	case filepath.IsAbs(file):
		return filepath.Clean(file)
	case file != "":
		return filepath.Join(directory, file)
	case surface.IsAddress(resource.Path):
		return ""
	case filepath.IsAbs(resource.Path):
		return resource.Path
	}
	return filepath.Join(directory, resource.Path)
}

// isLive reports whether a note is about a page, which may change with any of the project's files.
func isLive(note surface.Note) bool {
	return note.Resource.Place != "" || surface.IsWebAddress(note.Resource.Path)
}

// isAboutLines is true of a note in the text view, on a diff, and on a change of rendered text.
func isAboutLines(note surface.Note) bool {
	row := note.Elements[0]
	return note.Source == textSource || gjson.GetBytes(row, "type").Str == "diff" || gjson.GetBytes(row, "surface").Str == textSource
}

// stretchesOf finds a note's lines in its file. It gives none unless it finds all.
func stretchesOf(note surface.Note, directory string, files textFiles) (stretches []stretch) {
	if !isAboutLines(note) {
		return nil
	}
	file := files.read(fileOf(note.Resource, directory))
	var ranges [][2]int
	for _, row := range note.Rows() {
		start, end, found := file.findRow(row, note)
		if !found {
			return nil
		}
		ranges = append(ranges, [2]int{start, end})
	}
	// Both sides of a diff lead to the same lines.
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	for len(ranges) > 0 {
		start, end := ranges[0][0], ranges[0][1]
		for ranges = ranges[1:]; len(ranges) > 0 && ranges[0][0] <= end; ranges = ranges[1:] {
			end = max(end, ranges[0][1])
		}
		stretches = append(stretches, file.stretch(start, end))
	}
	return stretches
}

func (f textFile) findRow(row json.RawMessage, note surface.Note) (start, end int, found bool) {
	fields := gjson.ParseBytes(row)
	if fields.Get("hunk").Exists() {
		first, last := parseLines(fields.Get("lines").Str)
		// A hunk that has been undone has its old side in the file.
		var sides []stretch
		for _, side := range []string{"new", "old"} {
			sides = append(sides, stretchOfHunk(fields.Get("hunk").Str, side, fields.Get("side").Str, first, last))
		}
		return f.find(sides...)
	}
	id := fields.Get("elementIds.0").Str
	if id == "" {
		id = fields.Get("id").Str
	}
	first, last := parseLines(id)
	if f.revision != note.Revision {
		text := hashLines(fields.Get("text").Str + "\n")
		if start, end, found = f.find(stretch{Lines: text, At: first - 1, End: len(text)}); found && len(text) == last-first+1 {
			return start, end, true
		}
	}
	return first - 1, min(last, len(f.lines)), !note.Changed && first >= 1 && first <= min(last, len(f.lines)+1)
}

var linesPattern = regexp.MustCompile(`^L?(\d+)(?:-L?(\d+))?$`)

// parseLines reads "3", "3-7" or "L3-L7". It gives zeros for anything else.
func parseLines(text string) (first, last int) {
	numbers := linesPattern.FindStringSubmatch(text)
	if numbers == nil {
		return 0, 0
	}
	first, _ = strconv.Atoi(numbers[1])
	last, _ = strconv.Atoi(numbers[2])
	return first, max(first, last)
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+),\d+ \+(\d+),`)

// stretchOfHunk is one side of a hunk. Its target is what that side has in place of some lines, which may be of either side.
func stretchOfHunk(hunk, side, notedSide string, first, last int) stretch {
	header, body, _ := strings.Cut(hunk, "\n")
	starts := hunkHeader.FindStringSubmatch(header)
	if starts == nil {
		return stretch{}
	}
	oldLine, _ := strconv.Atoi(starts[1])
	newLine, _ := strconv.Atoi(starts[2])
	number := map[string]int{"old": oldLine, "new": newLine}
	lacks := map[string]byte{"old": '+', "new": '-'}
	s := stretch{At: max(number[side]-1, 0), Start: -1}
	runStart, takesRun := 0, false
	for line := range strings.Lines(body) {
		sign := line[0]
		if sign == '@' { // the selection goes on in another hunk
			break
		}
		if sign == ' ' {
			runStart, takesRun = len(s.Lines), false
		}
		isNoted := sign != lacks[notedSide] && number[notedSide] >= first && number[notedSide] <= last
		// A changed line stands, on the other side, for all that replaces its run of changed lines.
		takesRun = takesRun || isNoted && sign == lacks[side]
		if isNoted && s.Start < 0 {
			if s.Start = len(s.Lines); takesRun {
				s.Start = runStart
			}
		}
		if sign != lacks[side] {
			s.Lines = append(s.Lines, hashLine(line[1:]))
		}
		if isNoted || takesRun {
			s.End = len(s.Lines)
		}
		if sign == ' ' {
			runStart = len(s.Lines)
		}
		if sign != lacks[notedSide] {
			number[notedSide]++
		}
	}
	if s.Start < 0 {
		return stretch{}
	}
	return s
}
