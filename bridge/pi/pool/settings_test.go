package pool

import (
	"strings"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/trust"
	"github.com/pi-easel/pi-easel/rpc"
)

func TestAWorkerGetsItsTerminalsFlagsOrElseItsAskersExtensions(t *testing.T) {
	p := New(Config{})
	p.SetTerminal("a", "/a", Settings{Flags: rpc.Flags{Extensions: []string{"gate.ts"}, Model: []string{"--model", "m"}, Other: []string{"--plan"}}})
	p.SetTerminal("b", "/b", Settings{Flags: rpc.Flags{Extensions: []string{"sandbox.ts"}, Other: []string{"--offline"}}})
	want := func(project, asker string, isStored bool, want string) {
		t.Helper()
		if got := strings.Join(p.settingsFor(project, asker).args(isStored), " "); got != want {
			t.Errorf("in %s for %q: %q, want %q", project, asker, got, want)
		}
	}
	want("/a", "b", false, "--extension gate.ts --model m --plan")
	want("/a", "", true, "--extension gate.ts --plan")
	want("/elsewhere", "a", false, "--extension gate.ts")
	want("/elsewhere", "", false, "--extension sandbox.ts")
	p.RemoveTerminal("a")
	want("/a", "a", false, "--extension gate.ts")
}

func TestARefusalThatWasSavedAfterATerminalStartedOverrulesItOnAnyHost(t *testing.T) {
	agentDir := t.TempDir()
	if err := trust.Save(t.Context(), agentDir, "/project", false); err != nil {
		t.Fatal(err)
	}
	for started, want := range map[time.Duration]bool{-time.Hour: false, time.Hour: true} {
		p := New(Config{AgentDir: agentDir})
		p.SetTerminal("a", "/project", Settings{Trusted: new(true), StartedAt: time.Now().Add(started)})
		if got := p.Trusts("/project"); got != want {
			t.Errorf("a terminal that started %v after the refusal is trusted: %v, want %v", started, got, want)
		}
	}
}
