package attachments

import (
	"path/filepath"
	"strings"
	"unicode"
)

// maxNameBytes is under the 255 that common file systems allow.
const maxNameBytes = 200

// safeName is the nearest name that every system takes, and that fits in one line of a message between quotes.
func safeName(name string) string {
	name = strings.Map(safeCharacter, strings.ToValidUTF8(name, "_"))
	name = strings.TrimRight(strings.TrimSpace(shortenName(name)), ". ")
	if name == "" {
		return "file"
	}
	if !filepath.IsLocal(name) { // Windows reserves names such as NUL
		return "_" + name
	}
	return name
}

func safeCharacter(r rune) rune {
	switch {
	case unicode.IsSpace(r): // Pi's file tools take every kind of space for a plain one
		return ' '
	case strings.ContainsRune(`/\:*?"<>|`, r), unicode.In(r, unicode.Cc, unicode.Bidi_Control):
		return '_'
	}
	return r
}

// shortenName keeps the extension, by which a viewer is chosen.
func shortenName(name string) string {
	if len(name) <= maxNameBytes {
		return name
	}
	extension := filepath.Ext(name)
	if len(extension) > maxNameBytes/2 {
		extension = ""
	}
	return strings.ToValidUTF8(name[:maxNameBytes-len(extension)], "") + extension
}
