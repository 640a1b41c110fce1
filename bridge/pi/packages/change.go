package packages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/process"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// exitTimeout is how long a cancelled command may take to end, and what an install script has left running may hold its output.
const exitTimeout = 3 * time.Second

// change is the steps of one job.
type change struct {
	config  Config
	project string
	action  Action
	ref     rpc.PackageRef // its source is no relative path
	pi      rpc.Caller
	output  io.Writer

	hasRun bool // Pi's command has, so anything may have changed
	result Result
}

func (c *change) make(ctx context.Context) error {
	before, err := c.locate(ctx)
	if err != nil {
		return err
	}
	if before.Path != "" {
		c.result.Package = &before
	} else if c.action == Install && before.Kind == Local {
		return refusal.Coded(refusal.ErrNotFound, "package-not-found",
			"there is no such folder. A package from npm is written npm:NAME, and one from git is written git:ADDRESS")
	}
	wasListed, err := c.isListed(ctx, before)
	if err != nil {
		return err
	}
	if err := c.runWithBackup(ctx, before); err != nil {
		return err
	}
	c.result.Outcome = Done
	if c.action == Remove {
		return nil
	}
	// The change is made, so it is too late to cancel it.
	return c.verify(context.WithoutCancel(ctx), before, wasListed)
}

func (c *change) locate(ctx context.Context) (Package, error) {
	var found rpc.InstalledPackage
	err := c.pi.Call(ctx, rpc.LocatePackage, c.ref, &found)
	return describe(ctx, found), err
}

// isListed reports whether Pi's settings have the package, under any spelling.
func (c *change) isListed(ctx context.Context, p Package) (bool, error) {
	var list []rpc.InstalledPackage
	err := c.pi.Call(ctx, rpc.ListPackages, rpc.ListPackagesParams{Trusted: c.ref.Scope == rpc.ProjectScope}, &list)
	return slices.ContainsFunc(list, func(other rpc.InstalledPackage) bool {
		return other.Scope == p.Scope && (other.Source == p.Source || p.Path != "" && other.Path == p.Path)
	}), err
}

// runWithBackup first copies the user's work out of a clone, since Pi resets, cleans or deletes that without asking.
func (c *change) runWithBackup(ctx context.Context, before Package) error {
	if before.Kind != Git || before.Path == "" {
		return c.run(ctx, c.action)
	}
	if c.action != Remove && !isClone(before.Path) { // Pi would reset the repository above it, such as the project's
		return refusal.Coded(refusal.ErrConflict, "package-not-clone", "the package's folder is no git clone any more; remove it, and install it again")
	}
	saved, err := backUp(ctx, before, c.config.BackupDir, c.config.Env(c.project))
	if err != nil {
		return fmt.Errorf("nothing was changed, because your files in %s could not be copied: %w", before.Path, err)
	}
	err = c.run(ctx, c.action)
	c.result.Backup = saved.keepWhatIsLost()
	return err
}

// run has no terminal, so that git and ssh fail where they would ask for a password.
func (c *change) run(ctx context.Context, action Action) error {
	c.hasRun = true
	pi := c.config.Command(ctx, c.project, c.args(action)...)
	pi.Env = append(pi.Environ(), "GIT_TERMINAL_PROMPT=0")
	pi.Stdout, pi.Stderr, pi.WaitDelay = c.output, c.output, exitTimeout
	process.Detach(pi)
	if err := pi.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

func (c *change) args(action Action) []string {
	trust, scope := "--no-approve", []string{}
	if c.ref.Scope == rpc.ProjectScope {
		trust, scope = "--approve", []string{"--local"}
	}
	if action == Update && kindOf(c.ref.Source) == NPM {
		return []string{"update", "--extension", c.ref.Source, trust}
	}
	if action == Update {
		// For a clone, Pi's install does what its update does, but leaves the other scope's clone alone.
		action = Install
	}
	return append([]string{string(action), c.ref.Source, trust}, scope...)
}

// verify takes back a new package that is of no use, and reports any other change after which Pi does not start.
func (c *change) verify(ctx context.Context, before Package, wasListed bool) error {
	after, err := c.locate(ctx)
	if err != nil {
		return err
	}
	c.result.Package = &after
	isNew := c.action == Install && !wasListed
	if isNew && after.Resources == 0 {
		return c.takeBack(ctx, Empty, before)
	}
	if err := c.config.TryPi(ctx, c.project); err != nil {
		c.result.Outcome, c.result.Error = PiFails, err.Error()
		if isNew && strings.Contains(err.Error(), after.Path) {
			return c.takeBack(ctx, Broken, before)
		}
	} else if c.action == Update && after.Version == before.Version {
		c.result.Outcome = Unchanged
	}
	return nil
}

// takeBack leaves a clone alone that was there before, since removing it would delete more than this job has made.
func (c *change) takeBack(ctx context.Context, outcome Outcome, before Package) error {
	if before.Kind == Git && before.Path != "" {
		return nil
	}
	c.result.Outcome = outcome
	return c.run(ctx, Remove)
}

// conclude records why the change has failed, if it has.
func (c *change) conclude(ctx context.Context, err error) {
	_, isInOutput := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.Canceled):
		c.result.Outcome = Cancelled
	case ctx.Err() != nil:
		c.result.Outcome, c.result.Error = Failed, context.Cause(ctx).Error()
	case isInOutput:
		c.result.Outcome = Failed
	default:
		c.result.Outcome, c.result.Error, c.result.Code = Failed, err.Error(), refusal.CodeOf(err)
	}
}
