package documents

import (
	"errors"
	"strings"
	"testing"
)

func TestEditedTextKeepsItsEncodingAndEveryOtherByte(t *testing.T) {
	for name, c := range map[string]struct{ chosen, file, text, old, edited, saved string }{
		"UTF-16 with its mark": {"", "\xff\xfec\x00\xe9\x00", "\ufeffcé", "c", "表", "\xff\xfe\x68\x88\xe9\x00"},
		"a mark over a choice": {"latin1", "\xef\xbb\xbf\xc3\xa9x", "\ufefféx", "x", "ü", "\xef\xbb\xbf\xc3\xa9\xc3\xbc"},
		"a chosen code page":   {"Latin1", "caf\xe9;3,50 \x80", "café;3,50 €", "caf", "Zü", "Z\xfc\xe9;3,50 \x80"},
		"a byte without sense": {"windows-1252", "\x81\xe9,a,\x8d", "\ufffdé,a,\ufffd", "a", "ä", "\x81\xe9,\xe4,\x8d"},
		"a second spelling":    {"sjis", "\x87\x90,a", "≒,a", "a", "表", "\x87\x90,\x95\x5c"},
		"half a surrogate":     {"", "\xff\xfe\x00\xd8,\x00,\x00a\x00", "\ufeff\ufffd,,a", "a", "b", "\xff\xfe\x00\xd8,\x00,\x00b\x00"},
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
