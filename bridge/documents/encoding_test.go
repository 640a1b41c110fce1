package documents

import (
	"errors"
	"strings"
	"testing"
)

func TestEditedTextKeepsItsEncodingAndEveryOtherByte(t *testing.T) {
	for name, c := range map[string]struct{ chosen, file, text, old, edited, saved string }{
		"UTF-16 with its mark":  {"", "\xff\xfec\x00\xe9\x00", "\ufeffcé", "c", "表", "\xff\xfe\x68\x88\xe9\x00"},
		"a mark over a choice":  {"latin1", "\xef\xbb\xbf\xc3\xa9x", "\ufefféx", "x", "ü", "\xef\xbb\xbf\xc3\xa9\xc3\xbc"},
		"a chosen code page":    {"Latin1", "caf\xe9;3,50 \x80", "café;3,50 €", "caf", "Zü", "Z\xfc\xe9;3,50 \x80"},
		"a converted file":      {"windows-1252", "café;x", "café;x", "x", "Málaga", "café;Málaga"},
		"converted from UTF-16": {"utf-16le", "café;x", "café;x", "x", "表", "café;表"},
		"UTF-16, now ASCII":     {"utf-16le", "cafe\nx", "cafe\nx", "x", "é", "cafe\né"},
		"UTF-16 of low bytes":   {"utf-16le", "\x14\x04\n\x00", "Д\n", "Д", "a", "a\x00\n\x00"},
		"ASCII under a choice":  {"windows-1252", "cafe;x", "cafe;x", "x", "Málaga", "cafe;M\xe1laga"},
		"a byte without sense":  {"windows-1252", "\x81\xe9,a,\x8d", "\ufffdé,a,\ufffd", "a", "ä", "\x81\xe9,\xe4,\x8d"},
		"a second spelling":     {"sjis", "\x87\x90,a", "≒,a", "a", "表", "\x87\x90,\x95\x5c"},
		"half a surrogate":      {"", "\xff\xfe\x00\xd8,\x00,\x00a\x00", "\ufeff\ufffd,,a", "a", "b", "\xff\xfe\x00\xd8,\x00,\x00b\x00"},
	} {
		t.Run(name, func(t *testing.T) {
			agentDir := t.TempDir()
			if c.chosen != "" {
				if err := NewEncodings(agentDir).Choose("/a.csv", c.chosen); err != nil {
					t.Fatal(err)
				}
			}
			text, encoding, err := NewEncodings(agentDir).Decode("/a.csv", []byte(c.file))
			if err != nil || string(text) != c.text {
				t.Fatalf("read %q, %v; want %q", text, err, c.text)
			}
			saved, err := Encode(encoding, []byte(strings.Replace(c.text, c.old, c.edited, 1)), []byte(c.file))
			if err != nil || string(saved) != c.saved {
				t.Errorf("saved %q, %v; want %q", saved, err, c.saved)
			}
		})
	}
}

func TestWhatAnEncodingCannotHoldIsRefused(t *testing.T) {
	for _, c := range []struct{ label, text, old, message string }{
		{"windows-1252", "é表", "\xe9", `'表' (U+8868) does not exist in this file's encoding, windows-1252`},
		{"windows-1252", "x\ufffdy", "a\x81b", "would change bytes that were not edited"},
		{"ansi", "a", "", `"ansi" is not the label of an encoding`},
	} {
		if _, err := Encode(c.label, []byte(c.text), []byte(c.old)); !errors.Is(err, ErrEncoding) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q in %s: got %v, want %s", c.text, c.label, err, c.message)
		}
	}
}

func TestUTF8IsOfferedOnlyWhereItLosesNothing(t *testing.T) {
	for _, c := range []struct {
		text, old string
		isOffered bool
	}{
		{"é表", "\xe9", true},
		{"Ã©", "\xe9", true}, // in windows-1252, these are the bytes of é in UTF-8
		{"\ufffd,表", "\x81,a", false},
	} {
		_, err := Encode("windows-1252", []byte(c.text), []byte(c.old))
		if !errors.Is(err, ErrEncoding) || errors.Is(err, ErrNeedsUTF8) != c.isOffered {
			t.Errorf("%q over %q: got %v, want an offer: %v", c.text, c.old, err, c.isOffered)
		}
	}
}
