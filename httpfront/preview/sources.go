package preview

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// SourceHint is where an app's framework says that an element was written. It comes from the app, so it is untrusted.
type SourceHint struct {
	// File is absolute, or a path from the dev server's root, perhaps after a base path.
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Text is that line, if the framework has it.
	Text string `json:"text,omitempty"`
	// Checksum is that line's, in place of Text, for an HTML file that the preview has marked.
	Checksum string `json:"checksum,omitempty"`
	// Tag is the name of the element, in place of Text. Line may then be any line of its opening tag, as Astro gives the last.
	Tag string `json:"tag,omitempty"`
}

const maxSourceBytes = 8 << 20

// FindSources gives the line of the project that each hint means. Its file is empty unless exactly one fits.
func FindSources(ctx context.Context, directory string, hints []SourceHint) []surface.SourceLine {
	all := sync.OnceValue(func() []string {
		names, _ := workspace.Find(ctx, directory, workspace.Query{Type: workspace.File, Limit: workspace.MaxEntries})
		return names // none, if the project cannot be read
	})
	found := make([]surface.SourceLine, len(hints))
	for i, hint := range hints {
		found[i] = findSource(directory, hint, all)
	}
	return found
}

func findSource(directory string, hint SourceHint, all func() []string) surface.SourceLine {
	wanted := strings.TrimPrefix(path.Clean("/"+filepath.ToSlash(hint.File)), "/")
	if strings.Contains("/"+wanted, "/node_modules/") {
		return surface.SourceLine{}
	}
	direct := []string{wanted}
	if abs, err := workspace.Resolve(directory, hint.File); err == nil && filepath.IsAbs(hint.File) {
		rel, _ := filepath.Rel(directory, abs)
		direct = []string{filepath.ToSlash(rel), wanted}
	}
	if found := hint.linesIn(directory, direct); len(found) > 0 {
		return found[0]
	}
	named := slices.DeleteFunc(slices.Clone(all()), func(name string) bool { return path.Base(name) != path.Base(wanted) })
	// With the line's text to confirm it, the start of the path may be a base path that no folder has.
	for more := true; more; {
		found := hint.linesIn(directory, slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !strings.HasSuffix("/"+name, "/"+wanted) }))
		if len(found) == 1 {
			return found[0]
		}
		_, wanted, more = strings.Cut(wanted, "/")
		more = more && len(found) == 0 && hint.Text != ""
	}
	return surface.SourceLine{}
}

// linesIn gives the hint's line in each of some files that it fits.
func (hint SourceHint) linesIn(directory string, names []string) (found []surface.SourceLine) {
	for _, name := range names {
		data, revision, err := workspace.ReadAtMost(directory, name, maxSourceBytes)
		lines := strings.Split(string(data), "\n")
		if line, fits := hint.lineIn(lines); err == nil && fits {
			found = append(found, surface.NewSourceLine(name, revision, lines, line))
		}
	}
	return found
}

func (hint SourceHint) lineIn(lines []string) (line int, fits bool) {
	switch {
	case hint.Line < 1:
		return 0, true
	case hint.Line > len(lines):
		return 0, false
	case hint.Checksum != "":
		return hint.Line, checksumOf([]byte(lines[hint.Line-1])) == hint.Checksum
	case hint.Tag != "":
		return startOfTag(lines[:hint.Line], hint.Tag)
	}
	return hint.Line, hint.Text == "" || strings.TrimSpace(lines[hint.Line-1]) == strings.TrimSpace(hint.Text)
}

var openingTag = regexp.MustCompile(`<([A-Za-z][^\s/<>]*)`)

// startOfTag finds the line on which an opening tag starts, given the lines up to one that it reaches.
func startOfTag(lines []string, tag string) (line int, found bool) {
	for at, text := range slices.Backward(lines) {
		tags := openingTag.FindAllStringSubmatch(text, -1)
		if len(tags) == 0 {
			continue
		}
		if at < len(lines)-1 {
			// Only the last tag of an earlier line can reach further, and not if it ends with that line.
			if strings.HasSuffix(strings.TrimSpace(text), ">") {
				return 0, false
			}
			tags = tags[len(tags)-1:]
		}
		return at + 1, slices.ContainsFunc(tags, func(match []string) bool { return strings.EqualFold(match[1], tag) })
	}
	return 0, false
}
