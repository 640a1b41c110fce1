package steps

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

func TestAStepThatCouldNeverRunIsRefusedWithTheCause(t *testing.T) {
	for step, want := range map[string]string{
		`{"action":"goto"}`:                               "",
		`{"action":"wait","value":250}`:                   "",
		`{"action":"wait","target":"a","value":"gone"}`:   "",
		`{"action":"scroll","value":"-10, 600"}`:          "",
		`{"action":"scroll","target":"a","value":null}`:   "",
		`{"action":"resize","value":"390 × 844"}`:         "",
		`{"action":"resize","value":390}`:                 "",
		`{"action":"fill","target":"input"}`:              "",
		`{"action":"evaluate","value":"alert(1)"}`:        `no action "evaluate"; the actions are click, fill,`,
		`{"action":"click"}`:                              "click needs a target",
		`{"action":"wait"}`:                               "wait needs a target",
		`{"action":"wait","value":"9223372036854775807"}`: "up to 120000 milliseconds",
		`{"action":"scroll","value":"far"}`:               "scroll needs",
		`{"action":"resize","value":"99999x10"}`:          "with sides of 100 to 4000",
		`{"action":"press"}`:                              "press needs a key",
		`{"action":"press","value":"hello"}`:              "fill types text",
	} {
		list := make([]Step, 1)
		if err := json.Unmarshal([]byte(step), &list[0]); err != nil {
			t.Fatal(err)
		}
		if err := Validate(list); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", step, err, want)
		}
	}
}

func TestKeysAreReadAsPeopleWriteThem(t *testing.T) {
	control := webpage.Key{Down: true, Key: "Control", Code: "ControlLeft", KeyCode: 162, Modifiers: webpage.Control}
	for text, want := range map[string][]webpage.Key{
		"enter":  {{Down: true, Key: "Enter", Code: "Enter", KeyCode: 13, Text: "\r"}},
		"Space":  {{Down: true, Key: " ", Code: "Space", KeyCode: 32, Text: " "}},
		"Esc":    {{Down: true, Key: "Escape", Code: "Escape", KeyCode: 27}},
		"+":      {{Down: true, Key: "+", Code: "Equal", KeyCode: 187, Text: "+"}},
		"é":      {{Down: true, Key: "é", Text: "é"}},
		"Ctrl+A": {control, {Down: true, Key: "a", Code: "KeyA", KeyCode: 65, Modifiers: webpage.Control}},
	} {
		got, err := parseKeys(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}
