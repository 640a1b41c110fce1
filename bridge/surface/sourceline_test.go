package surface

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func TestANotesSourceFollowsItsFileOrIsLeftOut(t *testing.T) {
	const buy, tea, milk = "<button>Buy</button>\n", "<h2>Tea</h2>\n", "<h2>Milk</h2>\n"
	const noted = "<ul>\n" + tea + buy + milk + buy + "</ul>\n"
	for _, c := range []struct{ name, now, want string }{
		{"unchanged", noted, `"components":["List (used at a.tsx:1)","App"],"source":"a.tsx:5"}`},
		{"lines above", "a\nb\n" + noted, `"components":["List (used at a.tsx:3)","App"],"source":"a.tsx:7"}`},
		{"indented", "<div>\n  " + strings.ReplaceAll(noted, "\n", "\r\n  "), `"source":"a.tsx:6"}`},
		{"its text edited", "a\n<ul>\n" + tea + buy + milk + "<button id=\"b\">Get</button>\n</ul>\n", `"source":"a.tsx:6"}`},
		{"its copy removed", "<ul>\n" + milk + buy + "</ul>\n", `"source":"a.tsx:3"}`},
		{"only its copy left", "<ul>\n" + tea + buy + "</ul>\n", `"source":"a.tsx"}`},
		{"another tag in its place", "<ul>\n" + tea + buy + milk + "<a>Buy</a>\n</ul>\n", `"source":"a.tsx"}`},
		{"doubled", noted + noted, `"source":"a.tsx"}`},
		{"file deleted", "", `{"id":"b","type":"element","text":"a.tsx:5","components":["List","App"]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := Session{Directory: t.TempDir()}
			if c.now != "" {
				if err := os.WriteFile(filepath.Join(s.Directory, "a.tsx"), []byte(c.now), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			note := noteOf(t, "n", 1)
			note.Resource.Path = "http://localhost:5173/"
			note.Prepared = []json.RawMessage{[]byte(`{"id":"b","type":"element","text":"a.tsx:5","components":["List (used at a.tsx:1)","App"],"source":"a.tsx:5"}`)}
			for _, line := range []int{1, 5} {
				note.SourceLines = append(note.SourceLines, NewSourceLine("a.tsx", workspace.Revision([]byte(noted)), strings.Split(noted, "\n"), line))
			}
			if got := noteBlocks(s, note)[0]; !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
