package workspace

import (
	"bytes"
	"context"
	"regexp"
)

const (
	// maxGrepBytes leaves out data files and bundles, whose lines nobody looks for.
	maxGrepBytes = 4 << 20
	maxGrepLine  = 2000
)

// Line is a line of a file that matches a pattern.
type Line struct {
	Path string
	// Number counts from 1, and Offset is where the line begins in the file.
	Number, Offset int
	// Text has its line end, unless it was cut for its length.
	Text string
	// Matches are the start and end of each in Text.
	Matches [][]int
}

// Grep returns the first lines that match, in the text files that [Find] looks at.
func (f *Finder) Grep(ctx context.Context, directory string, pattern *regexp.Regexp, limit int) ([]Line, error) {
	all, err := f.namesIn(ctx, directory)
	if err != nil {
		return nil, err
	}
	var found []Line
	for _, file := range all.entries {
		if len(found) >= limit || ctx.Err() != nil {
			break
		}
		// A folder, or a file that cannot be read, has no lines.
		if data, _, _ := ReadAtMost(directory, file.path, maxGrepBytes); bytes.IndexByte(data, 0) < 0 {
			found = append(found, matchingLines(file.path, data, pattern, limit-len(found))...)
		}
	}
	return found, ctx.Err()
}

func matchingLines(path string, data []byte, pattern *regexp.Regexp, limit int) (found []Line) {
	number, offset := 0, 0
	for line := range bytes.Lines(data) {
		number++
		if content := bytes.TrimRight(line, "\r\n"); len(found) < limit && pattern.Match(content) {
			matches := pattern.FindAllIndex(content[:min(len(content), maxGrepLine)], -1)
			found = append(found, Line{path, number, offset, string(line[:min(len(line), maxGrepLine)]), matches})
		}
		offset += len(line)
	}
	return found
}
