package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// runner starts git in one folder.
type runner struct {
	dir string
	env []string
	// options come before each command.
	options []string
}

// readOnly drops the variables that name another repository, as they are set for a hook. It also keeps a partial
// clone from fetching what it lacks.
func readOnly(dir string) runner {
	env := withoutVariables(os.Environ(), func(name string) bool {
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG") && name != "GIT_CEILING_DIRECTORIES"
	})
	env = append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return runner{dir, env, []string{"--no-replace-objects", "-c", "core.fsmonitor="}}
}

func withoutVariables(env []string, isDropped func(name string) bool) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return isDropped(name)
	})
}

// with returns a runner that also sets a variable.
func (r runner) with(name, value string) runner {
	r.env = append(slices.Clip(r.env), name+"="+value)
	return r
}

func (r runner) command(ctx context.Context, input io.Reader, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(r.options, args)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = r.dir, r.env, input, time.Second
	return cmd
}

// fields runs a command whose input and output are lists that end each item with NUL.
func (r runner) fields(ctx context.Context, input []string, args ...string) ([]string, error) {
	output, err := r.output(ctx, strings.NewReader(strings.Join(input, "\x00")), args...)
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1], err
}

func (r runner) output(ctx context.Context, input io.Reader, args ...string) (output string, err error) {
	err = r.run(ctx, input, args, func(stdout *bufio.Reader) error {
		data, err := io.ReadAll(stdout)
		output = string(data)
		return err
	})
	return output, err
}

// run has read consume all that the command prints.
func (r runner) run(ctx context.Context, input io.Reader, args []string, read func(*bufio.Reader) error) error {
	cmd := r.command(ctx, input, args)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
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

// foundNothing is true of the silent status 1 by which a command says that nothing matches.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
