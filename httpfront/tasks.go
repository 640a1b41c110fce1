package httpfront

import (
	"errors"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/session"
)

// taskRoutes serve the list of tasks, and what a session does with its own.
type taskRoutes struct {
	scope
	tasks session.Tasks
}

func (s taskRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/setup", answer(s.getSetupCommand)).Methods(http.MethodGet)
	r.Handle("/api/easel/setup", answer(s.confirmSetupCommand)).Methods(http.MethodPut)

	r.Handle("/api/easel/tasks", answer(s.list)).Methods(http.MethodGet)
	r.Handle("/api/easel/tasks/{id}", withTask(s.tasks, purge)).Methods(http.MethodDelete)
	r.Handle("/api/easel/tasks/{id}/measure", withTask(s.tasks, s.measure)).Methods(http.MethodPost)
	r.Handle("/api/easel/tasks/{id}/untrash", withTask(s.tasks, s.untrash)).Methods(http.MethodPost)

	r.Handle("/api/easel/session/{id}/tasks", inSession(s.scope, sendToTasks)).Methods(http.MethodPost)
	r.Handle("/api/easel/session/{id}/ways", inTask(s.scope, listWays)).Methods(http.MethodGet)
	for path, serve := range map[string]handler{
		"setup":              inTask(s.scope, decideSetup),
		"bring-back":         inTask(s.scope, bringBack),
		"bring-back/preview": inTask(s.scope, previewBringBack),
		"merge-project":      inTask(s.scope, mergeProject),
		"archive":            inTask(s.scope, archive),
		"restore":            inTask(s.scope, restore),
		"terminal":           inTask(s.scope, terminalCommand),
	} {
		r.Handle("/api/easel/session/{id}/"+path, serve).Methods(http.MethodPost)
	}
}

// withTask answers a request about the task that its path names. That may be in the trash, and so have no session.
func withTask[T any](tasks session.Tasks, serve func(*task.Task, *http.Request) (T, error)) handler {
	return answer(func(r *http.Request) (result T, err error) {
		t, err := tasks.Find(mux.Vars(r)["id"])
		if err != nil {
			return result, err
		}
		return serve(t, r)
	})
}

// inTask answers a request about the task of the session that its path names.
func inTask[T any](sc scope, serve func(session.Task, *http.Request) (T, error)) handler {
	return inSession(sc, func(s *session.Session, r *http.Request) (result T, err error) {
		t, err := s.Task()
		if err != nil {
			return result, err
		}
		return serve(t, r)
	})
}

func (s taskRoutes) getSetupCommand(r *http.Request) (task.SetupCommand, error) {
	project, err := s.tasks.ProjectAt(s.directory(r))
	if err != nil {
		return task.SetupCommand{}, err
	}
	return s.tasks.SetupCommand(r.Context(), project)
}

func (s taskRoutes) confirmSetupCommand(r *http.Request) (task.SetupCommand, error) {
	body, bodyErr := decode[struct{ Command *string }](r, smallBody)
	project, projectErr := s.tasks.ProjectAt(s.directory(r))
	if err := errors.Join(bodyErr, projectErr); err != nil {
		return task.SetupCommand{}, err
	}
	if body.Command == nil {
		return task.SetupCommand{}, failWith(http.StatusBadRequest, "give the command, or an empty one for none")
	}
	if err := s.tasks.ConfirmSetupCommand(project, *body.Command); err != nil {
		return task.SetupCommand{}, err
	}
	return s.getSetupCommand(r)
}

func (s taskRoutes) list(*http.Request) ([]session.TaskInfo, error) { return s.tasks.List(), nil }

// MeasuredTask is a task as it is now, with the size of its files.
type MeasuredTask struct {
	session.TaskInfo
	Bytes int64 `json:"bytes"`
	// Failure says why its work is only as it was last measured.
	Failure string `json:"failure,omitempty"`
}

func (s taskRoutes) measure(t *task.Task, r *http.Request) (measured MeasuredTask, err error) {
	if !t.IsDeleted() {
		if err := t.Meter.Measure(r.Context()); err != nil {
			measured.Failure = err.Error()
		}
	}
	measured.TaskInfo, err = s.tasks.Describe(t)
	measured.Bytes = t.DiskUse()
	return measured, err
}

func (s taskRoutes) untrash(t *task.Task, r *http.Request) (chat.Session, error) {
	return s.tasks.Untrash(r.Context(), t)
}

func purge(t *task.Task, r *http.Request) (bool, error) { return true, t.Purge(r.Context()) }

// TasksBody is a prompt, and the model of each task that is to get it.
type TasksBody struct {
	PromptBody
	Ways []events.ModelChoice `json:"ways"`
}

func sendToTasks(s *session.Session, r *http.Request) ([]chat.Session, error) {
	body, err := decode[TasksBody](r, largeBody)
	if err != nil {
		return nil, err
	}
	prompt, err := body.prompt()
	if err != nil {
		return nil, err
	}
	return s.Composer().SendToTasks(r.Context(), prompt, body.Ways)
}

func listWays(t session.Task, _ *http.Request) ([]session.Way, error) { return t.Ways() }

func decideSetup(t session.Task, r *http.Request) (bool, error) {
	body, err := decode[struct{ Action task.SetupAction }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, t.Setup.Decide(r.Context(), body.Action)
}

func previewBringBack(t session.Task, r *http.Request) (task.Preview, error) {
	return t.Transfers.PreviewBringBack(r.Context())
}

func bringBack(t session.Task, r *http.Request) (changes.Transferred, error) {
	body, err := decode[struct{ Expect string }](r, smallBody)
	if err != nil {
		return changes.Transferred{}, err
	}
	return t.BringBack(r.Context(), body.Expect)
}

func mergeProject(t session.Task, r *http.Request) (changes.Transferred, error) {
	body, err := decode[struct{ Request string }](r, smallBody)
	if err != nil {
		return changes.Transferred{}, err
	}
	return t.MergeProject(r.Context(), body.Request)
}

func archive(t session.Task, r *http.Request) (bool, error) { return true, t.Archive(r.Context()) }

func restore(t session.Task, r *http.Request) (bool, error) { return true, t.Restore(r.Context()) }

// TerminalCommand is a line for the user's shell.
type TerminalCommand struct {
	Command string `json:"command"`
}

func terminalCommand(t session.Task, r *http.Request) (TerminalCommand, error) {
	command, err := t.TerminalCommand(r.Context())
	return TerminalCommand{command}, err
}
