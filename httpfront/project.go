package httpfront

import (
	"net/http"
	"os"
	"runtime"
	"slices"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/pi/peer"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
)

// projectRoutes describe the server and its projects.
type projectRoutes struct {
	scope
	config Config
	pis    *peer.Server
	update *Update
}

func (s projectRoutes) register(r *mux.Router) {
	r.Handle(healthPath, answer(s.health)).Methods(http.MethodGet)
	r.Handle("/api/health", answer(s.health)).Methods(http.MethodGet)
	r.Handle("/api/easel/instance", answer(s.instance)).Methods(http.MethodGet)
	r.Handle("/api/easel/runtime", answer(runtimeUse)).Methods(http.MethodGet)
	r.Handle("/path", answer(s.paths)).Methods(http.MethodGet)
	r.Handle("/project", answer(s.listProjects)).Methods(http.MethodGet)
	r.Handle("/project/current", answer(s.currentProject)).Methods(http.MethodGet)
	r.Handle("/agent", always(agents)).Methods(http.MethodGet)
}

// agents has the one that Pi is, in the union of both clients' forms.
const agents = `[{"id":"` + chat.Agent + `","name":"` + chat.Agent + `","description":"The Pi coding agent",` +
	`"mode":"primary","hidden":false,"permission":[],"options":{}}]`

func (s projectRoutes) health(*http.Request) (any, error) {
	return struct {
		Healthy bool   `json:"healthy"`
		Version string `json:"version"`
		Status  string `json:"status"`
		Pi      string `json:"pi"`
	}{true, s.config.Version, "ok", "ready"}, nil
}

// Instance is what a page needs to know of the server, and of the terminal whose link opened it.
type Instance struct {
	Version string `json:"version"`
	// BuildID tells builds of one version apart. A program from a plain "go build" has none.
	BuildID string `json:"buildId,omitempty"`
	// UpdateWaiting says that another build will take over as soon as nothing is running.
	UpdateWaiting bool   `json:"updateWaiting,omitempty"`
	Cwd           string `json:"cwd"`
	Home          string `json:"home"`
	// SessionID is the terminal's session, or empty.
	SessionID string `json:"sessionId"`
}

func (s projectRoutes) instance(r *http.Request) (Instance, error) {
	terminal := callerOf(r).terminal
	if terminal.ID == "" {
		terminal.SessionID = s.pis.LatestSession()
	}
	home, _ := os.UserHomeDir() // without one, paths are shown in full
	return Instance{
		Version: s.config.Version, BuildID: s.config.BuildID, UpdateWaiting: s.update.waiting.Load(),
		Cwd: s.defaultDirectory(r), Home: home, SessionID: terminal.SessionID,
	}, nil
}

// runtimeUse is what the sidecar holds on to, for finding leaks.
func runtimeUse(*http.Request) (map[string]uint64, error) {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return map[string]uint64{"goroutines": uint64(runtime.NumGoroutine()), "heapBytes": memory.HeapAlloc}, nil
}

func (s projectRoutes) paths(r *http.Request) (map[string]string, error) {
	home, _ := os.UserHomeDir()
	agentDir, directory := s.config.AgentDir, s.directory(r)
	return map[string]string{"home": home, "state": agentDir, "config": agentDir, "worktree": directory, "directory": directory}, nil
}

type project struct {
	ID        string           `json:"id"`
	Worktree  string           `json:"worktree"`
	Time      chat.SessionTime `json:"time"`
	Sandboxes []string         `json:"sandboxes"`
	// VCS is what makes OpenCodeUI offer its view of a session's changes.
	VCS string `json:"vcs,omitempty"`
}

func newProject(directory string, time chat.SessionTime) project {
	p := project{ID: chat.ProjectID(directory), Worktree: directory, Time: time, Sandboxes: []string{}}
	if changes.InRepository(directory) {
		p.VCS = "git"
	}
	return p
}

// projects are the folders that have sessions, most recently used first.
func (s projectRoutes) projects(r *http.Request, directory string) ([]project, error) {
	sessions, err := s.sessions.List(r.Context(), history.Query{Directory: directory})
	projects := []project{}
	for _, session := range sessions {
		if i := slices.IndexFunc(projects, func(p project) bool { return p.Worktree == session.Project }); i >= 0 {
			projects[i].Time.Created = min(projects[i].Time.Created, session.Time.Created)
		} else {
			projects = append(projects, newProject(session.Project, session.Time))
		}
	}
	return projects, err
}

func (s projectRoutes) listProjects(r *http.Request) ([]project, error) { return s.projects(r, "") }

func (s projectRoutes) currentProject(r *http.Request) (project, error) {
	s.picked.add(s.directory(r))
	projects, err := s.projects(r, s.directory(r))
	return append(projects, newProject(s.directory(r), chat.SessionTime{}))[0], err
}
