package packages

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/internal/tail"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	// jobTimeout allows for a package that builds itself, as Easel does from git.
	jobTimeout = 30 * time.Minute
	maxOutput  = 16 << 10
	// outputInterval is how often pages are told of more output.
	outputInterval = 200 * time.Millisecond
)

// Action is what a job does.
type Action string

// The actions.
const (
	Install Action = "install"
	Update  Action = "update"
	Remove  Action = "remove"
)

// Outcome is how a job has ended.
type Outcome string

// The outcomes.
const (
	Done      Outcome = "done"
	Unchanged Outcome = "unchanged" // an update has found nothing newer
	Failed    Outcome = "failed"
	Cancelled Outcome = "cancelled"
	// Empty and Broken are installations that were taken back: Pi found nothing in the package, or did not start with it.
	Empty  Outcome = "empty"
	Broken Outcome = "broken"
	// PiFails is a change that was made, after which Pi does not start.
	PiFails Outcome = "pi-fails"
)

// Request starts a job. The source of an update or a removal is spelled as it is listed.
type Request struct {
	rpc.PackageRef
	Action Action `json:"action"`
}

// Job is one change to the packages.
type Job struct {
	Request
	ID string `json:"id"`
	// Output is the end of what Pi, npm and git have printed.
	Output string `json:"output"`
	Result
}

// Result is empty while its job runs.
type Result struct {
	Outcome Outcome `json:"outcome,omitempty"`
	// Package is as the job has left it, or as it was if it is gone.
	Package *Package `json:"package,omitempty"`
	// Error is a cause that the output does not have. Code names it, if it is one of Easel's refusals.
	Error string `json:"error,omitempty"`
	Code  string `json:"code,omitempty"`
	// Backup is the folder with the user's files that the job has replaced or deleted.
	Backup string `json:"backup,omitempty"`
}

type job struct {
	id      string
	request Request
	project string
	cancel  context.CancelFunc
	output  tail.Buffer
	result  Result // guarded by the manager's mutex
}

func (j *job) describe() Job {
	return Job{Request: j.request, ID: j.id, Output: j.output.String(), Result: j.result}
}

// Job is the latest job, or nil.
func (m *Manager) Job() *Job {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.job == nil {
		return nil
	}
	return new(m.job.describe())
}

// Busy reports whether a job is running.
func (m *Manager) Busy() bool {
	current := m.Job()
	return current != nil && current.Outcome == ""
}

// Start begins a job, and does not wait for it. Asking again for the one that is running joins it.
func (m *Manager) Start(project string, request Request) (Job, error) {
	request.Source = strings.TrimSpace(request.Source)
	if err := m.check(project, request); err != nil {
		return Job{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.job != nil && m.job.result.Outcome == "" {
		if m.job.request == request && m.job.project == project {
			return m.job.describe(), nil
		}
		return Job{}, refusal.Coded(refusal.ErrConflict, "package-job-running", "another package is being changed; wait for that, or cancel it")
	}
	ctx, cancel := context.WithTimeoutCause(m.ctx, jobTimeout, errors.New("it was stopped after 30 minutes"))
	j := &job{id: uuid.NewString(), request: request, project: project, cancel: cancel, output: tail.Buffer{Limit: maxOutput}}
	m.job = j
	m.running.Go(func() { m.run(ctx, j) })
	return j.describe(), nil
}

func (m *Manager) check(project string, request Request) error {
	if !slices.Contains([]Action{Install, Update, Remove}, request.Action) || request.Scope != rpc.UserScope && request.Scope != rpc.ProjectScope {
		return refusal.New(refusal.ErrInvalid, "the action is install, update or remove, and the scope is user or project")
	}
	if err := checkSource(request.Source); err != nil {
		return err
	}
	switch {
	case request.Scope == rpc.ProjectScope && !m.config.Trusts(project):
		return refusal.Coded(refusal.ErrConflict, "project-untrusted", "Pi loads a project's packages only once you trust the project")
	case request.Action == Install:
		return checkInstallable(request.Source)
	case request.Action == Update && !isUpdatable(request.Source):
		return refusal.New(refusal.ErrInvalid, "a folder, or an exact version, has no updates")
	case request.Action == Update && kindOf(request.Source) == NPM && m.config.IsOffline(project):
		return refusal.Coded(refusal.ErrConflict, "pi-offline", "Pi updates no npm package while PI_OFFLINE is set")
	}
	return nil
}

func (m *Manager) run(ctx context.Context, j *job) {
	defer j.cancel()
	m.config.OnJob()
	go m.announceOutput(ctx, j)

	c := change{config: m.config, project: j.project, action: j.request.Action, output: &j.output, ref: j.request.PackageRef}
	c.ref.Source = absolute(c.ref.Source, m.baseOf(j))
	err := m.config.WithBarePi(ctx, j.project, true, func(pi rpc.Caller) error {
		c.pi = pi
		return c.make(ctx)
	})
	c.conclude(ctx, err)

	if c.hasRun && j.request.Scope == rpc.ProjectScope {
		m.config.OnPackages(j.project)
	} else if c.hasRun {
		m.config.OnPackages("")
	}
	m.mu.Lock()
	j.result = c.result
	m.mu.Unlock()
	m.config.OnJob()
}

// baseOf is the folder at which a relative source starts: the project for what the user types, and else that of the settings.
func (m *Manager) baseOf(j *job) string {
	switch {
	case j.request.Action == Install:
		return j.project
	case j.request.Scope == rpc.ProjectScope:
		return filepath.Join(j.project, ".pi")
	}
	return m.config.AgentDir
}

func (m *Manager) announceOutput(ctx context.Context, j *job) {
	ticker := time.NewTicker(outputInterval)
	defer ticker.Stop()
	for announced := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if output := j.output.String(); output != announced {
			announced = output
			m.config.OnJob()
		}
	}
}

// Cancel stops a job, and does not wait for it to end.
func (m *Manager) Cancel(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.job != nil && m.job.id == id {
		m.job.cancel()
	}
}

// Dismiss forgets a job that has ended.
func (m *Manager) Dismiss(id string) {
	defer m.config.OnJob()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.job != nil && m.job.id == id && m.job.result.Outcome != "" {
		m.job = nil
	}
}
