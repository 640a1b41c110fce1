package chat

import (
	"path/filepath"
	"regexp"
	"strings"
)

// attachmentLine is how a message's text names an attached file. It is stored in Pi's sessions, and the page
// writes it in state/attached-files.ts.
var attachmentLine = regexp.MustCompile(`\[Attached file, \d+ bytes: "([^"\n]+)"\]`)

// AttachedPaths lists the files that a message's text says are attached to it.
func AttachedPaths(text string) (paths []string) {
	for _, match := range attachmentLine.FindAllStringSubmatch(text, -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// TrimAttachments leaves what the user typed, or the names of the attached files if that is nothing.
func TrimAttachments(text string) string {
	names := AttachedPaths(text)
	if len(names) == 0 {
		return text
	}
	if typed := strings.TrimSpace(attachmentLine.ReplaceAllString(text, "")); typed != "" {
		return typed
	}
	for i, path := range names {
		names[i] = filepath.Base(path)
	}
	return strings.Join(names, ", ")
}
