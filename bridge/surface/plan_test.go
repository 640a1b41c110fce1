package surface

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestAPlanNamesEveryFileThatACallWrites(t *testing.T) {
	directory, _ := filepath.EvalSymlinks(t.TempDir())
	s, tools := Session{ID: "s", Directory: directory}, newTestBroker().Tools
	if err := os.WriteFile(filepath.Join(directory, "old.csv"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ tool, arguments, want string }{
		{"surface_open", `{"path":"old.csv"}`, ""},
		{"surface_open", `{"path":"@new.csv"}`, "/@new.csv"},
		{"surface_open", `{"path":"http://localhost:5173"}`, ""},
		{"surface_apply", `{"path":"a.excalidraw","ops":[{"op":"export","payload":{"path":".env"}}]}`, "/a.excalidraw /.env"},
	} {
		plan, err := tools.Plan(t.Context(), s, rpc.ToolParams{Name: test.tool, Arguments: []byte(test.arguments)})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, test.arguments, strings.ReplaceAll(strings.Join(plan.Writes, " "), directory, ""), test.want)
	}
}

func TestACallDoesNoMoreThanWasApproved(t *testing.T) {
	approved := rpc.Plan{Writes: []string{"/a"}, Run: rpc.Run{Program: "python", Code: "1"}}
	for name, test := range map[string]struct {
		now       rpc.Plan
		isRefused bool
	}{
		"the same":        {approved, false},
		"fewer files":     {rpc.Plan{Run: approved.Run}, false},
		"another file":    {rpc.Plan{Writes: []string{"/b"}, Run: approved.Run}, true},
		"other code":      {rpc.Plan{Run: rpc.Run{Program: "python", Code: "2"}}, true},
		"another program": {rpc.Plan{Run: rpc.Run{Program: ".venv/python", Code: "1"}}, true},
	} {
		expect(t, name, toolCall{approved: &approved}.mustKeepTo(test.now) != nil, test.isRefused)
	}
}
