package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
)

const (
	extension          = ".jsonl"
	sessionDirVariable = "PI_CODING_AGENT_SESSION_DIR"
)

// AddDir adds a folder that a running Pi keeps its sessions in.
func (s *Store) AddDir(dir string) {
	if dir == "" {
		return
	}
	dir = s.resolve(dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	if filepath.Dir(dir) != s.projectsRoot() && !slices.Contains(s.added, dir) {
		s.added = append(s.added, dir)
		close(s.dirAdded)
		s.dirAdded = make(chan struct{})
	}
}

// projectsRoot is where Pi keeps a folder for each project, unless it is told otherwise.
func (s *Store) projectsRoot() string {
	return filepath.Join(s.config.AgentDir, "sessions")
}

// folders is every folder that may hold sessions. Pi writes only to the override with the highest
// precedence, but the others may hold earlier sessions.
func (s *Store) folders() []string {
	s.mu.Lock()
	folders := slices.Clone(s.added)
	s.mu.Unlock()
	folders = append(folders, s.remembered()...)
	for _, override := range []string{
		s.config.SessionDir,
		os.Getenv(sessionDirVariable),
		sessionDirSetting(filepath.Join(s.config.Cwd, ".pi")),
		sessionDirSetting(s.config.AgentDir),
	} {
		if override != "" {
			folders = append(folders, s.resolve(override))
		}
	}
	projects, _ := os.ReadDir(s.projectsRoot()) // it is missing until Pi's first session
	for _, project := range projects {
		if !project.Type().IsRegular() {
			folders = append(folders, filepath.Join(s.projectsRoot(), project.Name()))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// SessionDirSetting is where a Pi in a project keeps its sessions if no flag says so. It is empty for Pi's usual place.
func SessionDirSetting(agentDir, project string, getenv func(string) string) string {
	return cmp.Or(getenv(sessionDirVariable), sessionDirSetting(filepath.Join(project, ".pi")), sessionDirSetting(agentDir))
}

func sessionDirSetting(dir string) string {
	settings, _ := os.ReadFile(filepath.Join(dir, "settings.json")) // most folders have none
	return gjson.GetBytes(settings, "sessionDir").Str
}

// resolve reads a path as Pi does.
func (s *Store) resolve(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(s.config.Cwd, path)
	}
	return filepath.Clean(path)
}

// Files lists every file that may be a session's.
func (s *Store) Files() []string { return sessionPaths(s.folders()) }

// sessionPaths lists the files that may be sessions. A folder that cannot be read is skipped.
func sessionPaths(folders []string) []string {
	var paths []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), extension) {
				paths = append(paths, folder+string(filepath.Separator)+entry.Name())
			}
		}
	}
	return paths
}

// statSession refuses anything but a plain file, since opening a pipe would block.
func statSession(path string) (stamp, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return stamp{}, fmt.Errorf("session file %s: %w", path, ErrNotFound)
	case err != nil:
		return stamp{}, err
	case !info.Mode().IsRegular():
		return stamp{}, notASession(path)
	}
	return stampOf(info), nil
}

func openSession(path string) (*os.File, stamp, error) {
	now, err := statSession(path)
	if err != nil {
		return nil, now, err
	}
	file, err := openPlain(path)
	return file, now, err
}

// openPlain spares the four system calls in which os.Open finds out that a plain file cannot be polled.
func openPlain(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func notASession(path string) error {
	return fmt.Errorf("%s does not start with a session's header: %w", path, ErrNotFound)
}
