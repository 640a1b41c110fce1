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

	"github.com/pi-easel/pi-easel/bridge/process"
)

// runner starts git in one folder.
type runner struct {
	dir string
	env []string
	// options come before each command.
	options []string
	// isDetached is set if git may run the repository's programs, which must not reach Pi's terminal.
	isDetached bool
}

// readOnly drops the variables that name another repository, as they are set for a hook. It also keeps a partial
// clone from fetching what it lacks.
func readOnly(dir string) runner {
	env := withoutVariables(os.Environ(), func(name string) bool {
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG") && name != "GIT_CEILING_DIRECTORIES"
	})
	env = append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return runner{dir: dir, env: env, options: []string{"--no-replace-objects", "-c", "core.fsmonitor="}}
}

// repositoryVariables would lead git to another repository or index, or change how it reads a path.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// asUser runs git in the user's environment, or with none in the sidecar's own.
func asUser(dir string, env []string) runner {
	if env == nil {
		env = os.Environ()
	}
	// With GPG_TTY, gpg's agent would ask for a passphrase on the terminal where Pi is running.
	env = withoutVariables(env, func(name string) bool { return name == "GPG_TTY" || slices.Contains(repositoryVariables, name) })
	return runner{dir: dir, env: env, isDetached: true}.with("GIT_TERMINAL_PROMPT", "0")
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

// command looks for git each time, so that one which has just been installed is used.
func (r runner) command(ctx context.Context, input io.Reader, args []string) *exec.Cmd {
	program, err := find()
	cmd := process.Command(ctx, program, slices.Concat(r.options, args)...)
	if err != nil {
		cmd.Err = err // which Start returns
	}
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = r.dir, r.env, input, time.Second
	if r.isDetached {
		process.Detach(cmd)
	}
	return cmd
}

// do runs a command for its effect.
func (r runner) do(ctx context.Context, args ...string) error {
	_, err := r.output(ctx, nil, args...)
	return err
}

// line runs a command that prints one line, such as an object's id.
func (r runner) line(ctx context.Context, input string, args ...string) (string, error) {
	output, err := r.output(ctx, strings.NewReader(input), args...)
	return strings.TrimSpace(output), err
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
		return fmt.Errorf("git %s: %.1000s", commandName(args), bytes.TrimSpace(stderr.Bytes()))
	}
	return fmt.Errorf("git %s: %w", commandName(args), err)
}

// commandName passes over the settings that come before a command.
func commandName(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// foundNothing is true of the silent status 1 by which a command says that nothing matches.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
