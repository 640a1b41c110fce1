package task

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull} {
		_ = os.Setenv(name, value)
	}
	if step := os.Getenv(stepVariable); step != "" {
		os.Exit(runStep(step))
	}
	m.Run()
}

// world is a project and an agent folder, side by side in a scratch folder.
type world struct {
	*testing.T
	dir, project string
	store        *Store
	changes      *changes.Store
	isUntrusted  bool
}

// newWorld runs a shell script in an empty project.
func newWorld(t *testing.T, script string) *world {
	t.Helper()
	w := &world{T: t, dir: filename.Real(t.TempDir())}
	w.project = filepath.Join(w.dir, "project")
	w.must(os.Mkdir(w.project, 0o755))
	w.sh(script)
	w.restart()
	t.Cleanup(func() { w.store.Close() })
	return w
}

// restart stands for a new sidecar.
func (w *world) restart() {
	if w.store != nil {
		w.store.Close()
	}
	agentDir := filepath.Join(w.dir, "agent")
	w.changes = changes.Open(changes.Config{AgentDir: agentDir, OnRecord: func(string, string) {}})
	w.changes.Recover(context.Background())
	w.store = Open(Config{
		AgentDir: agentDir, Changes: w.changes, Env: func(string) []string { return nil },
		Trusts: func(string) bool { return !w.isUntrusted }, OnUpdate: func(*Task) {}, OnIdle: func() {},
	})
}

const shellPrelude = `umask 022
git() { command git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always -c init.defaultBranch=main "$@"; }
commit() { git add -A && git commit -qm commit; }
repo() { git init -q && commit; }
edit() { sed "$1" "$2" >../edited && cat ../edited >"$2" && rm ../edited; }
`

func (w *world) shIn(dir, script string) string {
	w.Helper()
	cmd := exec.Command("sh", "-ec", shellPrelude+script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimRight(string(output), "\n")
}

func (w *world) sh(script string) string {
	w.Helper()
	return w.shIn(w.project, script)
}

// in runs a script as the task's agent.
func (w *world) in(t *Task, script string) string {
	w.Helper()
	return w.shIn(t.Directory(), script)
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		w.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func (w *world) refused(err error, code string) {
	w.Helper()
	if refusal.CodeOf(err) != code {
		w.Errorf("the error is %v, want the code %s", err, code)
	}
}

func (w *world) tryCreate() (*Task, error) {
	return w.store.Create(w.Context(), uuid.NewString(), w.project, Label{})
}

// create returns a task that is ready.
func (w *world) create() *Task {
	w.Helper()
	t, err := w.tryCreate()
	w.must(err)
	w.use(t)
	return t
}

func (w *world) use(t *Task) {
	w.Helper()
	release, err := t.Use(w.Context())
	w.must(err)
	release()
}

func (w *world) info(t *Task) Info {
	w.Helper()
	info, err := t.Info()
	w.must(err)
	return info
}

func (w *world) work(t *Task) Work {
	w.Helper()
	w.must(t.Meter.Measure(w.Context()))
	return w.info(t).Work
}

func (w *world) awaitSetup(t *Task, isReached func(Setup) bool) Setup {
	w.Helper()
	for {
		updated := t.record.updates.next()
		if setup := w.info(t).Setup; isReached(setup) {
			return setup
		}
		<-updated
	}
}

func (w *world) bringBack(t *Task) changes.Transferred {
	w.Helper()
	done, err := t.Transfers.BringBack(w.Context(), "")
	w.must(err)
	return done
}

func (w *world) undo(t *Task, undoID string) changes.Undone {
	w.Helper()
	undone, err := w.log(t).Undos.Undo(w.Context(), changes.UndoRequest{UndoID: undoID})
	w.must(err)
	return undone
}

func (w *world) log(t *Task) changes.Session {
	return w.changes.Session(t.ID(), t.Directory(), changes.Branch{Has: func(string) bool { return true }})
}

func nobodyThere(context.Context) error { return nil }

func (w *world) archive(t *Task) {
	w.Helper()
	w.must(t.Archive(w.Context(), nobodyThere))
}

func (w *world) trash(t *Task) {
	w.Helper()
	w.must(t.Trash(w.Context(), nobodyThere, Session{Trash: func() error { return nil }}))
}

// filesIn has the content of each file but git's own. A link reads "-> TARGET", and a program starts with "*".
func filesIn(root string) map[string]string {
	files := map[string]string{}
	eachFile(root, func(path string, info fs.FileInfo) {
		name := filepath.ToSlash(rebase(path, root, "."))
		if strings.Contains("/"+name+"/", "/.git/") {
			return
		}
		data, _ := os.ReadFile(path)
		files[name] = string(data)
		if target, err := os.Readlink(path); err == nil {
			files[name] = "-> " + target
		} else if info.Mode()&0o100 != 0 {
			files[name] = "*" + files[name]
		}
	})
	return files
}

// gitState is all that a user sees of a working tree through git.
const gitState = `git rev-parse HEAD; git branch --show-current; git ls-files --stage; GIT_OPTIONAL_LOCKS=0 git status --porcelain -uall`
