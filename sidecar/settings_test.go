package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadSettingsNameTheirCause(t *testing.T) {
	for content, want := range map[string]string{
		"\ufeff{\"port\": 1}\r\n": "<nil>",
		"\n\n{\"port\": 1,}":      "line 3: ",
		`{"port": "4747"}`:        "port must be a whole number",
	} {
		path := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readSettings(path); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: %v, want %s", content, err, want)
		}
	}
}
