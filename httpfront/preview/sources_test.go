package preview

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASourceIsNamedOnlyIfExactlyOneFileFits(t *testing.T) {
	project := t.TempDir()
	for name, content := range map[string]string{
		"a/src/App.tsx": "\none", "b/src/App.tsx": "\ntwo", "b/src/Buy.svelte": "x", "node_modules/ui/Card.astro": "<div>",
		"Buy.astro": "<div><button\n  id=\"buy\"\n>\n  Buy\n</button>\n<p>\n  Today\n</p></div>",
	} {
		name = filepath.Join(project, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		hint SourceHint
		file string
		line int
	}{
		{SourceHint{File: "/base/src/App.tsx", Line: 2, Text: " two"}, "b/src/App.tsx", 2},
		{SourceHint{File: "src/Buy.svelte", Line: 1}, "b/src/Buy.svelte", 1},
		{SourceHint{File: filepath.Join(project, "a/src/App.tsx")}, "a/src/App.tsx", 0},
		{SourceHint{File: "Buy.astro", Line: 1, Tag: "div"}, "Buy.astro", 1},
		{SourceHint{File: "Buy.astro", Line: 3, Tag: "button"}, "Buy.astro", 1},
		{hint: SourceHint{File: "Buy.astro", Line: 3, Tag: "div"}},
		{hint: SourceHint{File: "Buy.astro", Line: 6, Tag: "button"}},
		{hint: SourceHint{File: "Buy.astro", Line: 7, Tag: "p"}},
		{hint: SourceHint{File: "Buy.astro", Line: 9, Tag: "p"}},
		{hint: SourceHint{File: filepath.Join(project, "node_modules/ui/Card.astro"), Line: 1, Tag: "div"}},
		{hint: SourceHint{File: "/src/App.tsx", Line: 2}},
		{hint: SourceHint{File: "/src/App.tsx", Line: 2, Text: "edited since"}},
		{hint: SourceHint{File: "/another/project/src/Buy.svelte"}},
		{hint: SourceHint{File: "../outside.js", Line: 1, Text: "secret"}},
	} {
		if got := FindSources(t.Context(), project, []SourceHint{c.hint})[0]; got.File != c.file || got.Line != c.line {
			t.Errorf("%+v: got %s:%d, want %s:%d", c.hint, got.File, got.Line, c.file, c.line)
		}
	}
}
