// Package filename knows that a file can have several spellings, and which of them is its real name.
//
// Windows and macOS usually ignore letter case. macOS also ignores the Unicode form: "é" may be one character, or an "e"
// with an accent after it. Both keep the spelling that a file was given, so its real name is the one that its folder
// lists. Easel records every file under that name, however a tool, a page or git has spelled it.
//
// Each answer comes from the disk that holds the file. On one that tells two spellings apart, they are two files.
package filename

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Lstat is how this package asks whether a spelling reaches a file. Only package filenametest replaces it.
var Lstat = os.Lstat

// Matching says which spellings a disk takes for the same name. The zero value tells all apart.
type Matching struct{ IgnoresCase, IgnoresForm bool }

// MatchingIn tries another spelling of a name in a folder, or else in the nearest one above it. It writes nothing.
func MatchingIn(dir string) Matching {
	ignoresCase := ignoresCaseIn(dir)
	// Most folders have no name that could show whether the form counts. Linux's casefold ignores it along with case.
	return Matching{ignoresCase, runtime.GOOS == "darwin" || ignoresCase && runtime.GOOS != "windows"}
}

func ignoresCaseIn(dir string) bool {
	names := list(dir)
	for name := range names {
		if other := swapCase(name); other != name {
			return !names[other] && exists(filepath.Join(dir, other))
		}
	}
	parent := filepath.Dir(dir)
	return parent != dir && ignoresCaseIn(parent)
}

// IsExact reports whether every spelling is a name of its own.
func (m Matching) IsExact() bool { return m == Matching{} }

// Key is the same for all spellings of a path.
func (m Matching) Key(name string) string {
	switch {
	case m.IsExact(), !utf8.ValidString(name):
		return name
	case m.IgnoresCase && m.IgnoresForm:
		return Fold(name)
	case m.IgnoresCase: // Windows compares single characters, so "ß" is not "ss" there
		return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, name)
	}
	return norm.NFC.String(name)
}

// Fold is the same for all spellings that any disk takes for one name.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(name)))
}

// swapCase changes only ASCII letters, on whose case all disks agree.
func swapCase(name string) string {
	swapped := []byte(name)
	for i, c := range swapped {
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
			swapped[i] ^= 0x20
		}
	}
	return string(swapped)
}

func exists(abs string) bool {
	_, err := Lstat(abs)
	return err == nil
}
