package httpfront

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAMentionNamesItsFileEscapedOrNot(t *testing.T) {
	dir := t.TempDir()
	for url, name := range map[string]string{
		"100%.txt": "100%.txt", "c#.md": "c#.md", "why?.md": "why?.md", "a%20b.txt": "a b.txt", "x%20y": "x%20y", "a.go?start=1": "a.go",
	} {
		want := filepath.Join(dir, name)
		if err := os.WriteFile(want, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := mentionedPath("file://" + dir + "/" + url); got != want {
			t.Errorf("%s: got %s", url, got)
		}
	}
	if got := mentionedPath("file:///C:/app/a.go"); got != "C:/app/a.go" {
		t.Errorf("got %s", got)
	}
}
