package settings

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheHostAppliesWhatItCanAndNamesTheRest(t *testing.T) {
	path, flags := fileWith(t, "{}"), Flags{Browser: new("flagged"), Origins: []string{"https://flagged"}}
	var applied Values
	s := Open(Config{Path: path, Started: flags.Over(Defaults()), Port: 4748, Flags: flags, IsHost: true, Apply: func(v Values) { applied = v }})
	if state := s.State(); len(state.NeedRestart) > 0 {
		t.Errorf("before any change: %+v", state)
	}
	write(t, path, `{"maxWorkers": 2}`)
	if state := s.State(); state.Values.MaxWorkers != 2 || !slices.Equal(state.NeedRestart, []string{"maxWorkers"}) {
		t.Errorf("after a hand edit: %+v", state)
	}

	err := s.Change(Change{Port: new(5000), UIDir: new("ui"), Browser: new("other"), Checkpoints: new(false), Remember: new(true), AddOrigin: "https://a"})
	want := Values{Port: 4747, MaxWorkers: 2, Remember: true, Browser: "flagged", AllowOrigin: []string{"https://a", "https://flagged"}}
	if err != nil || !cmp.Equal(applied, want) || !cmp.Equal(s.Running(), want) {
		t.Error(err, cmp.Diff(want, applied))
	}
	if state := s.State(); !slices.Equal(state.NeedRestart, []string{"port", "uiDir"}) || !cmp.Equal(state.Flags, map[string]string{"browser": "--browser"}) {
		t.Errorf("after a save: %+v", state)
	}
}

func TestAFailedCheckSavesAndAppliesNothing(t *testing.T) {
	path, refused := fileWith(t, "{}"), errors.New("refused")
	s := Open(Config{Path: path, Started: Defaults(), IsHost: true, Check: func(_, _ Values) error { return refused }})
	if err := s.Change(Change{MaxWorkers: new(1)}); !errors.Is(err, refused) || s.Running().MaxWorkers != 8 {
		t.Error(err, s.Running())
	}
	wantContent(t, path, "{}")
}

func TestOnlyTheHostSavesAProxyAndItsPort(t *testing.T) {
	for isHost, want := range map[bool]string{true: `{"port":4321,"allowOrigin": ["https://a"]}`, false: `{"port":0}`} {
		path := fileWith(t, `{"port":0}`)
		started, _ := Read(path)
		s := Open(Config{Path: path, Started: started, Port: 4321, IsHost: isHost})
		err := errors.Join(s.AllowProxy("https://a"), s.AllowProxy("https://a"))
		if err != nil || !slices.Equal(s.Running().AllowOrigin, []string{"https://a"}) || len(s.State().NeedRestart) > 0 {
			t.Error(err, s.Running(), s.State())
		}
		wantContent(t, path, want)
	}
}
