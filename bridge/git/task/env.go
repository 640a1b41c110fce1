package task

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func (s *Store) userEnv(project string) []string {
	if env := s.config.Env(project); env != nil {
		return slices.Clone(env)
	}
	return os.Environ()
}

// Env is the user's environment as the task's programs get it. It has the task's port, and its programs come before the
// project's. A Python environment of the project's is not active, since a set-up would install into it.
func (t *Task) Env() []string {
	r, _ := t.record.read() // without a record, nothing is started in the task
	return t.folder.env(r.Port)
}

func (f folder) env(port int) []string {
	var env []string
	for _, variable := range f.userEnv() {
		switch name, value, _ := strings.Cut(variable, "="); {
		case strings.EqualFold(name, "PATH"):
			env = append(env, name+"="+f.searchPath(value))
		case name == "VIRTUAL_ENV" && f.FromProject(value) != value, name == "PORT", name == "PI_EASEL_TASK", name == "PI_EASEL_PREPARING":
		default:
			env = append(env, variable)
		}
	}
	return append(env, f.taskVariable(), "PORT="+strconv.Itoa(port))
}

func (f folder) searchPath(users string) string {
	var dirs []string
	for _, dir := range filepath.SplitList(users) {
		if own := f.FromProject(dir); own != dir {
			dirs = append(dirs, own)
		}
		dirs = append(dirs, dir)
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// choosePort keeps the task's port if that is free. Otherwise it takes one from the system that no other task has.
func (s *Store) choosePort(t *Task, wanted int) (int, error) {
	taken := map[int]bool{}
	for _, other := range s.All() {
		if r, err := other.record.read(); err == nil && other != t {
			taken[r.Port] = true
		}
	}
	for ; ; wanted = 0 {
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(wanted)))
		if err != nil && wanted == 0 {
			return 0, fmt.Errorf("no port is free for the task: %w", err)
		}
		if err != nil {
			continue
		}
		defer listener.Close() // until then the system offers another
		if port := listener.Addr().(*net.TCPAddr).Port; !taken[port] {
			return port, nil
		}
	}
}
