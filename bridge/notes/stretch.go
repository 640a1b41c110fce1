package notes

import (
	"hash/crc32"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// contextLines is how many lines a stretch keeps on each side of its target.
const contextLines = 8

// stretch is some lines with their neighbours, by which they are found again in another version of their file.
type stretch struct {
	// Lines are hashes. At is the first one's place in the file.
	Lines []string `json:"lines"`
	At    int      `json:"at"`
	// The target is Lines[Start:End]. An empty one is a place between two lines.
	Start int `json:"start"`
	End   int `json:"end"`
}

// textFile is one version of a file, with its lines as hashes.
type textFile struct {
	lines    []string
	revision string
}

func hashLine(line string) string {
	line = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\uFEFF")
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(line))), 36)
}

func hashLines(text string) []string { return textFileOf(slices.Collect(strings.Lines(text))).lines }

func textFileOf(lines []string) textFile {
	hashes := make([]string, len(lines))
	for i, line := range lines {
		hashes[i] = hashLine(line)
	}
	return textFile{lines: hashes}
}

func (f textFile) stretch(start, end int) stretch {
	from, to := max(start-contextLines, 0), min(end+contextLines, len(f.lines))
	return stretch{f.lines[from:to], from, start - from, end - from}
}

// find gives the lines that a stretch's target is now. Of several stretches, it takes the first that is unchanged.
func (f textFile) find(stretches ...stretch) (start, end int, found bool) {
	for _, s := range stretches {
		if at := f.nearestCopy(s); at >= 0 {
			return at + s.Start, at + s.End, true
		}
	}
	s := stretches[0]
	// The lines of a stretch may be anywhere in the file, but those around its old place are compared first.
	for _, reach := range []int{4 * contextLines, 64 * contextLines, len(f.lines)} {
		from := min(max(s.At-reach, 0), len(f.lines))
		diff := linediff.Compare(s.Lines, f.lines[from:min(s.At+len(s.Lines)+reach, len(f.lines))])
		followed, _, _ := diff.Follow(s.Start, s.End)
		_, lost := diff.Count()
		// An edit that reaches an end of the stretch has no line beyond it to stop at, unless the file ends there.
		isBounded := followed.NewEnd-followed.NewStart <= followed.OldEnd-followed.OldStart+contextLines ||
			followed.OldStart > 0 && followed.OldEnd < len(s.Lines)
		if kept := len(s.Lines) - lost; kept > 0 && 2*kept >= len(s.Lines)-(s.End-s.Start) && isBounded {
			return from + followed.NewStart, from + followed.NewEnd, true
		}
	}
	return 0, 0, false
}

// nearestCopy is where all the lines of a stretch are, or -1.
func (f textFile) nearestCopy(s stretch) int {
	isAt := func(at int) bool {
		return at >= 0 && at+len(s.Lines) <= len(f.lines) && slices.Equal(f.lines[at:at+len(s.Lines)], s.Lines)
	}
	from := min(s.At, len(f.lines))
	for distance := 0; len(s.Lines) > 0 && distance <= len(f.lines); distance++ {
		for _, at := range []int{from + distance, from - distance} {
			if isAt(at) {
				return at
			}
		}
	}
	return -1
}

// textFiles reads each of a session's files once. One that cannot be read has no lines.
type textFiles struct {
	where     surface.Session
	encodings map[string]string
	known     map[string]textFile
}

func (s *Store) textFiles(where surface.Session) textFiles {
	return textFiles{where, s.encodings.Chosen(where.Directory), map[string]textFile{}}
}

func (files textFiles) read(path string) textFile {
	file, known := files.known[path]
	if known {
		return file
	}
	name, _ := filepath.Rel(files.where.Directory, path)
	if data, revision, err := workspace.Read(files.where.RootFor(path), path); err == nil {
		text, _, _ := documents.Decode(files.encodings[filepath.ToSlash(name)], data)
		file = textFile{hashLines(string(text)), revision}
	}
	files.known[path] = file
	return file
}
