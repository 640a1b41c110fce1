package task

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// Config is what a store needs from the program around it. All of it must be set.
type Config struct {
	AgentDir string
	// Changes has the undo log.
	Changes *changes.Store
	// Env is the environment that the user has in a project, or nil for this process's own.
	Env func(project string) []string
	// Trusts reports whether the user trusts a project.
	Trusts func(project string) bool
	// OnUpdate is told when a task's [Info] may differ.
	OnUpdate func(*Task)
	// OnArchive, which may be nil, is told when a task has been archived or restored. It must not block.
	OnArchive func(*Task)
	// OnIdle is told when [Store.Busy] may have become false. It must not block.
	OnIdle func()
}

// Store is all the user's tasks.
type Store struct {
	config Config
	// dir has no links in it, since Pi knows a folder by its real name.
	dir func() string

	life     *lifetime
	caughtUp sync.Once

	mu    sync.Mutex
	tasks map[string]*Task
}

// Open does no I/O.
func Open(config Config) *Store {
	s := &Store{config: config, life: newLifetime(), tasks: map[string]*Task{}}
	s.dir = sync.OnceValue(func() string { return filename.Real(filepath.Join(config.AgentDir, "easel", "tasks")) })
	return s
}

// Close stops the set-up commands. Each runs again when its task is next used.
func (s *Store) Close() { s.life.end() }

// Busy reports whether ending the store would interrupt a step, a set-up, or a prompt that is about to start.
func (s *Store) Busy() bool {
	s.mu.Lock()
	tasks := slices.Collect(maps.Values(s.tasks))
	s.mu.Unlock()
	return slices.ContainsFunc(tasks, (*Task).isBusy)
}

// Find returns the task that has an id, which is that of its first session.
func (s *Store) Find(id string) (*Task, error) {
	s.mu.Lock()
	t := s.tasks[id]
	s.mu.Unlock()
	if t != nil {
		return t, nil
	}
	if uuid.Validate(id) != nil {
		return nil, ErrNotFound
	}
	r, err := readRecord(filepath.Join(s.dir(), id))
	if err != nil {
		return nil, err
	}
	return s.add(id, r.origin), nil
}

func (s *Store) add(id string, from origin) *Task {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tasks[id] == nil {
		s.tasks[id] = s.newTask(place{id, filepath.Join(s.dir(), id), from})
	}
	return s.tasks[id]
}

func (s *Store) forget(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tasks, id)
}

// At returns the task whose worktree has a folder, or nil.
func (s *Store) At(directory string) *Task {
	rest, inStore := strings.CutPrefix(directory, s.dir()+string(filepath.Separator))
	if !inStore {
		return nil
	}
	id, _, _ := strings.Cut(rest, string(filepath.Separator))
	t, _ := s.Find(id) // without its record, the folder is like any other
	return t
}

// ProjectOf is the project of a session that works in a folder. Trust, Pi's flags, surface modules and the sidebar go by
// the project. Files, commands and kernels go by the folder. Any folder but a task's is its own project.
func (s *Store) ProjectOf(directory string) string {
	if t := s.At(directory); t != nil {
		return t.Project()
	}
	return directory
}

// All lists the tasks, those in the trash too.
func (s *Store) All() (tasks []*Task) {
	entries, _ := os.ReadDir(s.dir()) // there may never have been one
	for _, entry := range entries {
		if t, err := s.Find(entry.Name()); err == nil {
			tasks = append(tasks, t)
		}
	}
	return tasks
}
