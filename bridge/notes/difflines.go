package notes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/surface"
)

const renumberedFact = `The file has changed since this diff. "lines" says where these lines are in it now; "id" and "hunk" keep the diff's numbers.`

// WithCurrentLines gives lines that were selected in a diff the numbers that they have in their file now. An undo, or
// any later edit above them, moves them in the file but not in the diff. Any other selection is returned as it is.
func (s *Store) WithCurrentLines(directory string, selection surface.Selection) surface.Selection {
	var files textFiles
	rows, isRenumbered := slices.Clone(selection.Elements), false
	for i, row := range rows {
		if !gjson.GetBytes(row, "hunk").Exists() || gjson.GetBytes(row, "side").Str != "new" {
			continue
		}
		if files.known == nil {
			files = s.textFiles(surface.Session{Directory: directory})
		}
		was := gjson.GetBytes(row, "lines")
		now := files.read(fileOf(selection.Resource, directory)).currentLines(row)
		if now == "" || now == was.Str {
			continue
		}
		rows[i], isRenumbered = slices.Concat(row[:was.Index], []byte(strconv.Quote(now)), row[was.Index+len(was.Raw):]), true
		if name, isNamed := strings.CutSuffix(selection.Resource.Display, ":"+was.Str); isNamed {
			selection.Resource.Display = name + ":" + now
		}
	}
	if isRenumbered {
		selection.Elements, selection.Facts = rows, append(slices.Clone(selection.Facts), renumberedFact)
	}
	return selection
}

// currentLines gives "3" or "3-7" for a row of a diff's new side. It is empty unless the file has those lines unchanged.
func (f textFile) currentLines(row json.RawMessage) string {
	first, last := parseLines(gjson.GetBytes(row, "lines").Str)
	noted := stretchOfHunk(gjson.GetBytes(row, "hunk").Str, "new", "new", first, last)
	start, _, found := f.find(noted)
	target := noted.Lines[noted.Start:noted.End]
	if !found || len(target) == 0 || !slices.Equal(target, f.lines[start:min(start+len(target), len(f.lines))]) {
		return ""
	}
	if first == last {
		return strconv.Itoa(start + 1)
	}
	return fmt.Sprintf("%d-%d", start+1, start+1+last-first)
}
