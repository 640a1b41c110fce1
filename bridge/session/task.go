package session

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Task is a session's task. It adds to [task.Task] the steps that concern the Pis in its folder.
type Task struct {
	*task.Task
	session *Session
}

// task is nil unless the session works in one.
func (s *Session) task() *task.Task {
	directory, _ := s.Directory() // a session that has gone works nowhere
	return s.services.Tasks.At(directory)
}

// Task refuses a session that works in its project's own folder.
func (s *Session) Task() (Task, error) {
	if t := s.task(); t != nil {
		return Task{t, s}, nil
	}
	return Task{}, refusal.Coded(refusal.ErrConflict, "not-a-task", "this session works in its project's own folder, and not in a task")
}

// leases has those of the sessions that work in the task.
func (t Task) leases() (leases []registry.Lease) {
	for _, lease := range t.session.services.Registry.Leases() {
		if t.session.services.Tasks.At(lease.Directory) == t.Task {
			leases = append(leases, lease)
		}
	}
	return leases
}

// mustBeIdle refuses while an agent may be halfway through a change.
func (t Task) mustBeIdle() error {
	for _, lease := range t.leases() {
		if lease.Busy {
			return task.ErrInUse
		}
	}
	return nil
}

// vacate ends the task's workers and kernels. It refuses if a worker is in use, or a terminal is there.
func (t Task) vacate(ctx context.Context) error {
	for _, lease := range t.leases() {
		if lease.Kind == registry.Terminal {
			return refusal.Coded(refusal.ErrConflict, "task-in-terminal", "this task is open in a terminal; quit Pi there first")
		}
		t.session.sessions.Open(lease.SessionID, lease.Directory).Lease.EndAnySidecarsWorker(ctx)
	}
	if len(t.leases()) > 0 {
		return task.ErrInUse
	}
	t.session.services.Checkpoints.Settle(t.session.id)
	t.session.services.EndKernels(t.Directory())
	return nil
}

// Archive is [task.Task.Archive]. The next prompt restores the task.
func (t Task) Archive(ctx context.Context) error { return t.Task.Archive(ctx, t.vacate) }

// BringBack is [task.Transfers.BringBack], and refuses while the agent is at work.
func (t Task) BringBack(ctx context.Context, expect string) (changes.Transferred, error) {
	if err := t.mustBeIdle(); err != nil {
		return changes.Transferred{}, err
	}
	return t.Transfers.BringBack(ctx, expect)
}

const (
	resolveRequest = "I have merged the project's current state into this task. Resolve the conflicts in these files:"
	// maxNamedConflicts is how many files the request names.
	maxNamedConflicts = 100
)

// MergeProject is [task.Transfers.MergeProject], and then asks the agent to resolve the conflicts, if there are any.
// The request, which may be empty, is the user's words for that.
func (t Task) MergeProject(ctx context.Context, request string) (changes.Transferred, error) {
	if err := t.mustBeIdle(); err != nil {
		return changes.Transferred{}, err
	}
	if t.session.jobs.len() > 0 { // an earlier request has yet to reach the agent
		return changes.Transferred{}, task.ErrInUse
	}
	merged, err := t.Transfers.MergeProject(ctx)
	if err != nil || len(merged.Conflicts) == 0 {
		return merged, err
	}
	if request == "" {
		request = resolveRequest
	}
	lines := []string{request}
	for _, name := range merged.Conflicts[:min(len(merged.Conflicts), maxNamedConflicts)] {
		lines = append(lines, "- "+strconv.Quote(name))
	}
	if more := len(merged.Conflicts) - maxNamedConflicts; more > 0 {
		lines = append(lines, fmt.Sprint("- … +", more))
	}
	prompt := Prompt{Content: prompts.Content{Text: strings.Join(lines, "\n")}, Sender: surface.Sender{Selections: []surface.Selection{}}}
	return merged, t.session.Composer().post(ctx, prompt)
}

// TerminalCommand restores the task if need be, and gives a line for the user's shell that continues the session there.
func (t Task) TerminalCommand(ctx context.Context) (string, error) {
	if err := t.Restore(ctx); err != nil {
		return "", err
	}
	info, err := t.Info()
	if err != nil {
		return "", err
	}
	return t.session.Lease.TerminalCommand("PORT", strconv.Itoa(info.Port))
}
