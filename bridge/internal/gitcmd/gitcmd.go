// Package gitcmd reads a repository with the git command.
//
// It uses only commands that write nothing and convert nothing, so git runs no program that a repository configures:
// no filter, hook, diff driver or file monitor. For that reason it never runs git status, which filters a file to compare it.
package gitcmd

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Repo is a folder in a repository's working tree. Paths are from that folder, with slashes.
type Repo struct {
	Dir   string
	index string
}

// InRepository reports whether dir or a folder above it has a .git. It runs nothing.
func InRepository(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	parent := filepath.Dir(dir)
	return parent != dir && InRepository(parent)
}

// Open returns nil if git is not installed, or does not take dir for part of a working tree.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if !InRepository(dir) {
		return nil, nil
	}
	r := &Repo{Dir: dir}
	output, err := r.output(ctx, nil, "rev-parse", "--is-inside-work-tree", "--git-path", "index")
	index, inside := strings.CutPrefix(strings.TrimSuffix(output, "\n"), "true\n")
	if err != nil || !inside {
		return nil, context.Cause(ctx)
	}
	if r.index = index; !filepath.IsAbs(index) {
		r.index = filepath.Join(dir, index)
	}
	return r, nil
}

// Head is the commit that is checked out, or empty if there is none.
func (r *Repo) Head(ctx context.Context) string {
	output, _ := r.output(ctx, nil, "rev-parse", "--quiet", "--verify", "HEAD")
	return strings.TrimSpace(output)
}

// Ignores reports whether git ignores a file or folder, in whichever repository it lies.
func Ignores(ctx context.Context, path string) bool {
	beside := Repo{Dir: filepath.Dir(path)}
	_, err := beside.output(ctx, nil, "check-ignore", "--quiet", "--", "./"+filepath.Base(path))
	return err == nil
}

// Untracked lists the files that are neither tracked nor ignored. A repository among them ends in a slash.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.fields(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
}

// TrackedButIgnored lists the tracked files that match an ignore rule.
func (r *Repo) TrackedButIgnored(ctx context.Context) ([]string, error) {
	return r.fields(ctx, nil, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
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
		return fmt.Errorf("git %s: %.200s", args[0], bytes.TrimSpace(stderr.Bytes()))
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
