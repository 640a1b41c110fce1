package httpfront

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var codeInSource = regexp.MustCompile(`(?:refusal\.Coded\([^,()]+,|\sCode =)\s*"([^"]+)"`)

// wordedInEveryLanguage are the notices whose message the page does not show even in English.
var wordedInEveryLanguage = []string{"not-sent", "selection-dropped"}

func TestThePageHasWordsForEveryCode(t *testing.T) {
	codes := slices.Collect(maps.Values(codesByStatus))
	for _, known := range statuses {
		codes = append(codes, known.code)
	}
	bridge := os.DirFS("../bridge")
	err := fs.WalkDir(bridge, ".", func(path string, _ fs.DirEntry, err error) error {
		source, _ := fs.ReadFile(bridge, path) // a folder has none
		for _, match := range codeInSource.FindAllSubmatch(source, -1) {
			codes = append(codes, string(match[1]))
		}
		return err
	})
	words, _ := os.ReadFile("web/src/ui/words/pt/errors.ts")
	if err != nil || !slices.Contains(codes, "session-running") || !slices.Contains(codes, "pi-crashed") {
		t.Fatalf("the codes were not found: %v", err)
	}
	for _, code := range codes {
		if code != "" && !slices.Contains(wordedInEveryLanguage, code) && !strings.Contains(strings.ReplaceAll(string(words), `"`, ""), "\n    "+code+":") {
			t.Errorf("the catalogue lacks %q", code)
		}
	}
}
