package settings

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// Flags are the settings that a sidecar's command line has given. They win over the file, but Origins add to its own.
type Flags struct {
	Port, MaxWorkers *int
	UIDir, Browser   *string
	Origins          []string
}

// Over gives the values that a sidecar with these flags goes by.
func (f Flags) Over(v Values) Values {
	assign(&v.Port, f.Port)
	assign(&v.MaxWorkers, f.MaxWorkers)
	assign(&v.UIDir, f.UIDir)
	assign(&v.Browser, f.Browser)
	v.AllowOrigin = union(v.AllowOrigin, f.Origins)
	return v
}

// byName gives each setting that a flag overrides its flag.
func (f Flags) byName() map[string]string {
	flags := map[string]string{}
	add := func(given bool, name, flag string) {
		if given {
			flags[name] = flag
		}
	}
	add(f.Port != nil, "port", "--port")
	add(f.MaxWorkers != nil, "maxWorkers", "--max-workers")
	add(f.UIDir != nil, "uiDir", "--ui-dir")
	add(f.Browser != nil, "browser", "--browser")
	return flags
}

// Config describes a sidecar that has begun to listen.
type Config struct {
	Path string
	// Started are the values that it has started with, flags included. Port is the one that it has got.
	Started Values
	Port    int
	Flags   Flags
	// IsHost is false for a sidecar that stands alone. It can change the file, but no change applies to it.
	IsHost bool
	// Check, if any, refuses values with which the next host could not start. Their paths are absolute.
	Check func(before, after Values) error
	// Apply, if any, is given the values to go by from now on.
	Apply func(Values)
}

// Store has the settings that a sidecar goes by, and changes them together with the file.
type Store struct {
	config  Config
	running atomic.Pointer[Values]
	// changeMu orders the changes, each with its write. Nothing that only reads takes it.
	changeMu sync.Mutex
}

// Open reads nothing.
func Open(config Config) *Store {
	s := &Store{config: config}
	s.running.Store(&config.Started)
	return s
}

// Running gives the values that the sidecar goes by now.
func (s *Store) Running() Values { return *s.running.Load() }

// IsHost reports whether the file's settings are this sidecar's.
func (s *Store) IsHost() bool { return s.config.IsHost }

// State is the file's content, and how the running sidecar differs from it.
type State struct {
	Path string `json:"path"`
	// Values are the defaults if there is a Problem, which is why the file cannot be read.
	Values  Values `json:"values"`
	Problem string `json:"problem,omitempty"`
	// IsHost is false for a sidecar that stands alone, to which no change applies.
	IsHost bool `json:"isHost"`
	// Port is the one on which the sidecar listens.
	Port int `json:"port"`
	// NeedRestart names the settings whose value in the file is not yet in effect.
	NeedRestart []string `json:"needRestart"`
	// Flags has, for each setting that a flag overrides, that flag. FlagOrigins are allowed besides the file's.
	Flags       map[string]string `json:"flags"`
	FlagOrigins []string          `json:"flagOrigins"`
}

// State reads the file.
func (s *Store) State() State {
	c := s.config
	state := State{Path: c.Path, IsHost: c.IsHost, Port: c.Port, NeedRestart: []string{}, Flags: map[string]string{}, FlagOrigins: []string{}}
	var next Values
	var err error
	if _, state.Values, err = load(c.Path); err == nil {
		next, err = state.Values.resolved(c.Path)
	}
	if err != nil {
		state.Problem = err.Error()
	} else if c.IsHost {
		next = c.Flags.Over(next)
		if next.Port == c.Port {
			next.Port = c.Started.Port // it is in effect, however the sidecar came by it
		}
		state.NeedRestart = slices.AppendSeq(state.NeedRestart, maps.Keys(differences(s.Running(), next)))
		slices.Sort(state.NeedRestart)
		state.Flags, state.FlagOrigins = c.Flags.byName(), union(state.FlagOrigins, c.Flags.Origins)
	}
	return state
}

// Change saves a change. The host then goes by the whole file, but for the settings that it reads only as it starts.
func (s *Store) Change(change Change) error {
	s.changeMu.Lock()
	defer s.changeMu.Unlock()
	saved, err := update(s.config.Path, func(before Values) (Values, error) {
		after, err := change.applyTo(before)
		if err != nil {
			return after, err
		}
		return after, s.check(before, after)
	})
	if err != nil || !s.config.IsHost {
		return err
	}
	running, started := s.config.Flags.Over(saved), s.config.Started
	running.Port, running.UIDir, running.Record = started.Port, started.UIDir, started.Record
	s.running.Store(&running)
	if s.config.Apply != nil {
		s.config.Apply(running)
	}
	return nil
}

func (s *Store) check(before, after Values) error {
	after, err := after.resolved(s.config.Path)
	if err != nil || s.config.Check == nil {
		return err
	}
	before, _ = before.resolved(s.config.Path) // a path that has no absolute form counts as changed
	return s.config.Check(before, after)
}

// AllowProxy admits the origin of a proxy that leads to this sidecar's port. The host saves both, so that the proxy
// still finds it after a restart. A sidecar that stands alone leaves the file, which is not its own, as it is.
func (s *Store) AllowProxy(origin string) error {
	if s.config.IsHost {
		return s.Change(Change{AddOrigin: origin, Port: &s.config.Port})
	}
	s.changeMu.Lock()
	defer s.changeMu.Unlock()
	running := s.Running()
	running.AllowOrigin = union(running.AllowOrigin, []string{origin})
	s.running.Store(&running)
	return nil
}
