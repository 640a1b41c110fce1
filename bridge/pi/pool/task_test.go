package pool

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestATaskIsTrustedAsItsProjectIs(t *testing.T) {
	for name, test := range map[string]struct {
		saved        map[string]bool
		inTerminal   *bool
		hasResources bool
		flag         string
		trusts       bool
	}{
		"nothing to ask about":             {trusts: true},
		"no decision":                      {hasResources: true},
		"a saved one":                      {saved: map[string]bool{"project": true, "agent": false}, hasResources: true, flag: "--approve", trusts: true},
		"a saved refusal":                  {saved: map[string]bool{"project": false}, flag: "--no-approve"},
		"one for a folder above the task":  {saved: map[string]bool{"agent": true}, hasResources: true, flag: "--no-approve"},
		"the terminal's, over a saved one": {saved: map[string]bool{"project": false}, inTerminal: new(true), hasResources: true, flag: "--approve", trusts: true},
	} {
		root, _ := filepath.EvalSymlinks(t.TempDir())
		agentDir, project, saved := filepath.Join(root, "agent"), filepath.Join(root, "project"), map[string]bool{}
		for folder, decision := range test.saved {
			saved[filepath.Join(root, folder)] = decision
		}
		data, _ := json.Marshal(saved)
		_ = os.MkdirAll(agentDir, 0o700)
		_ = os.WriteFile(filepath.Join(agentDir, "trust.json"), data, 0o600)
		if test.hasResources {
			_ = os.MkdirAll(filepath.Join(project, ".pi", "extensions"), 0o700)
		}
		p := New(Config{AgentDir: agentDir, TaskEnv: func(string) []string { return nil }})
		p.SetTerminal("a", project, Settings{Trusted: test.inTerminal, StartedAt: time.Now().Add(time.Second), Env: []string{}})
		flag := strings.Join(p.settingsIn(project, filepath.Join(agentDir, "task"), "").args(true), " ")
		if trusts := p.Trusts(project); flag != test.flag || trusts != test.trusts {
			t.Errorf("%s: %q and %v, want %q and %v", name, flag, trusts, test.flag, test.trusts)
		}
	}
}

func TestATerminalsCommandIsQuotedAndHasNoKey(t *testing.T) {
	p := New(Config{AgentDir: "/agent", TaskEnv: func(string) []string { return nil }})
	p.SetTerminal("a", "/project", Settings{Env: []string{}, Flags: rpc.Flags{Extensions: []string{"/my guard.ts"}, Other: []string{"--api-key", "secret"}}})
	got := p.TerminalCommand(Request{Project: "/project", Directory: "/tasks/it's $(here)", Args: []string{"--session", "/s.jsonl"}}, "PORT", "4000")
	if want := `cd '/tasks/it'\''s $(here)' && PORT=4000 pi --session /s.jsonl --extension '/my guard.ts' --agent-dir /agent`; got != want {
		t.Errorf("the command is\n%s, want\n%s", got, want)
	}
}
