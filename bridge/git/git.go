// Package git reads a repository with the git command.
//
// It uses only commands that write nothing and convert nothing, so git runs no program that a repository configures:
// no filter, hook, diff driver or file monitor. For that reason it never runs git status, which filters a file to compare it.
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Repo is a folder in a repository's working tree. Paths are from that folder, with slashes.
type Repo struct {
	Dir string

	gitDir, index, exclude string
	head                   atomic.Pointer[Head] // as last read
}

// Root finds the folder, at or above dir, that has a .git. It runs nothing.
func Root(dir string) (root string, found bool) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return dir, true
	}
	if parent := filepath.Dir(dir); parent != dir {
		return Root(parent)
	}
	return "", false
}

// Open fails, with a message for the user, if git is missing or does not take dir for part of a working tree.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Dir: dir}
	output, err := r.output(ctx, nil, "rev-parse", "--is-inside-work-tree", "--git-dir", "--git-path", "index", "--git-path", "info/exclude")
	lines := strings.Split(output, "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, refusal.Coded(refusal.ErrConflict, "git-missing", "git is missing: it is not installed, or not on the PATH")
	case err != nil && strings.Contains(err.Error(), "safe.directory"):
		return nil, refusal.Coded(refusal.ErrConflict, "git-unsafe", "git refuses %s, since it belongs to another user; if you trust it, add it to safe.directory in git's global configuration", dir)
	case err != nil:
		return nil, err
	case len(lines) < 4 || lines[0] != "true":
		return nil, refusal.Coded(refusal.ErrConflict, "not-under-git", "git does not take %s for part of a working tree", dir)
	}
	r.gitDir, r.index, r.exclude = r.abs(lines[1]), r.abs(lines[2]), r.abs(lines[3])
	return r, nil
}

func (r *Repo) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// ExcludeFiles names the files of ignore rules that are in no working tree, weakest first. They need not exist.
func (r *Repo) ExcludeFiles(ctx context.Context) []string {
	home, _ := os.UserHomeDir() // without one, there is no such file
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	configured, _ := r.output(ctx, nil, "config", "--path", "--get", "core.excludesFile") // it fails if that is not set
	return []string{r.abs(cmp.Or(strings.TrimSpace(configured), usual)), r.exclude}
}

// stampOf changes whenever one of the files does.
func stampOf(paths ...string) (stamp string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		stamp += ";"
	}
	return stamp
}

func (r *Repo) fields(ctx context.Context, input []string, args ...string) ([]string, error) {
	output, err := r.output(ctx, strings.NewReader(strings.Join(input, "\x00")), args...)
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1], err
}

func (r *Repo) output(ctx context.Context, input io.Reader, args ...string) (output string, err error) {
	err = r.run(ctx, input, args, func(stdout *bufio.Reader) error {
		data, err := io.ReadAll(stdout)
		output = string(data)
		return err
	})
	return output, err
}

// run has read consume all that the command prints.
func (r *Repo) run(ctx context.Context, input io.Reader, args []string, read func(*bufio.Reader) error) error {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-replace-objects", "-c", "core.fsmonitor="}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.Dir, environment(), input, &stderr, time.Second
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	// A wrapper script's child would hold the pipe open after the script was killed.
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	err = read(bufio.NewReaderSize(stdout, 64<<10))
	_ = stdout.Close() // ends a command whose output was not understood
	switch err = errors.Join(err, cmd.Wait()); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case stderr.Len() > 0:
		return fmt.Errorf("git %s: %.1000s", args[0], bytes.TrimSpace(stderr.Bytes()))
	}
	return fmt.Errorf("git %s: %w", args[0], err)
}

// environment drops the variables that name another repository, as they are set for a hook. It also keeps a partial
// clone from fetching what it lacks.
func environment() []string {
	return append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG") && name != "GIT_CEILING_DIRECTORIES"
	}), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
}
