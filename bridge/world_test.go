package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/unsent"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/pi/pool"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	maxWorkers = 2
	workerIdle = 5 * time.Minute
)

// world is a hub among simulated Pis, on a fake clock.
type world struct {
	*testing.T
	hub      *Hub
	agentDir string
	project  string
	reader   *events.Reader
	// onLaunch, if set, prepares each worker before it starts.
	onLaunch func(*simPi)

	mu         sync.Mutex
	pis        []*simPi
	moreModels []rpc.Model // that every Pi offers beside acme's
}

// simulate runs a test in a new world.
func simulate(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, agentDir: t.TempDir(), project: t.TempDir()}
		w.startHub()
		defer w.end()
		test(w)
	})
}

// startHub gives the hub a link to the agent folder, so that crashHub can cut it off.
func (w *world) startHub() {
	link := filepath.Join(w.TempDir(), "agent")
	w.must(os.Symlink(w.agentDir, link))
	w.hub = newHub(Config{
		AgentDir: link, Cwd: w.project, Pi: []string{"pi"}, Extension: "easel", MaxWorkers: maxWorkers, WorkerIdle: workerIdle,
	}, w.launch)
	w.reader = w.hub.Feed.Follow("")
}

// crashHub replaces the hub with one that knows only what the disk does. The workers end, and the terminals connect again.
func (w *world) crashHub() {
	synctest.Wait()
	old, pis := w.hub, w.all()
	w.must(errors.Join(os.Remove(old.Pis.AgentDir), os.Symlink(w.TempDir(), old.Pis.AgentDir)))
	old.cancel() // before it can tell a client that the pipes have closed
	go old.Close()
	for _, pi := range pis {
		pi.do(func() {
			if pi.pipe != nil {
				_ = pi.pipe.Close()
			}
		})
	}
	w.wait(200 * time.Millisecond)
	w.startHub()
	for _, pi := range pis {
		if pi.spec == nil && pi.alive() {
			pi.connectTerminal()
		}
	}
}

func (w *world) end() {
	w.hub.Close()
	for _, pi := range w.all() {
		pi.kill()
	}
	time.Sleep(time.Hour) // for what waits on a timer
}

func (w *world) launch(spec worker.Spec) (pool.Process, error) {
	pi := w.newPi(spec.Dir, "rpc")
	if pi.spec = &spec; w.onLaunch != nil {
		w.onLaunch(pi)
	}
	return pi, nil
}

func (w *world) all() []*simPi {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pis
}

func (w *world) catalog() rpc.Catalog {
	w.mu.Lock()
	defer w.mu.Unlock()
	return rpc.Catalog{Current: &small, Models: append([]rpc.Model{
		{Provider: "acme", ID: "small", ContextWindow: 1000}, {Provider: "acme", ID: "large", ContextWindow: 9000},
	}, w.moreModels...)}
}

// workers lists every worker that has been launched, oldest first.
func (w *world) workers() (workers []*simPi) {
	for _, pi := range w.all() {
		if pi.spec != nil {
			workers = append(workers, pi)
		}
	}
	return workers
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// wait lets time pass, and everything that it sets off come to rest.
func (w *world) wait(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func (w *world) session(id string) *session.Session { return find(w.T, w.hub, id) }

func find(t *testing.T, hub *Hub, id string) *session.Session {
	t.Helper()
	s, err := hub.Sessions.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (w *world) create() string {
	w.Helper()
	info, err := w.hub.Sessions.Create(w.project, "")
	w.must(err)
	return info.ID
}

func (w *world) send(id, text string) session.SentPrompt {
	w.Helper()
	sent, err := w.session(id).Composer().Send(w.Context(), session.Prompt{Content: prompts.Content{Text: text}})
	w.must(err)
	return sent
}

// converse returns a new session whose worker has answered one prompt.
func (w *world) converse() (id string, worker *simPi) {
	w.Helper()
	id = w.create()
	w.send(id, "hello")
	w.wait(runTime)
	workers := w.workers()
	return id, workers[len(workers)-1]
}

func (w *world) state(id string) events.State {
	w.Helper()
	state, err := w.session(id).State()
	w.must(err)
	return state
}

// prompts lists the texts of a session's user messages.
func (w *world) prompts(id string) (texts []string) {
	w.Helper()
	view, err := w.session(id).View()
	w.must(err)
	for message, err := range view.All() {
		if w.must(err); message.Info.Role == chat.RoleUser && message.Info.Kind == "" {
			texts = append(texts, textOf(message))
		}
	}
	return texts
}

func textOf(message chat.Message) (text string) {
	for _, part := range message.Parts {
		if part.Type == chat.PartText {
			text += *part.Text
		}
	}
	return text
}

func (w *world) draft(id string) unsent.Draft {
	w.Helper()
	draft, err := w.session(id).Composer().Draft(w.Context(), 0)
	w.must(err)
	return draft
}

// write replaces the draft's text.
func (w *world) write(id, text string) unsent.Draft {
	w.Helper()
	draft, err := w.session(id).Composer().SetDraft(w.Context(), unsent.Draft{Text: text, Revision: w.draft(id).Revision})
	w.must(err)
	return draft
}

func (w *world) stop(id string) []string {
	w.Helper()
	queued, err := w.session(id).Stop(w.Context())
	w.must(err)
	return queued
}

func (w *world) leases() map[string]registry.Lease { return w.hub.disk.Registry.Leases() }

// events takes all events since its last call, and returns the properties of those of one type.
func (w *world) events(eventType string) []gjson.Result { return readEvents(w.reader, eventType) }

func readEvents(reader *events.Reader, eventType string) (properties []gjson.Result) {
	synctest.Wait()
	for {
		batch, _ := reader.Next(nil)
		if len(batch) == 0 {
			return properties
		}
		for _, event := range batch {
			if event.Type == eventType {
				properties = append(properties, gjson.ParseBytes(event.Properties))
			}
		}
	}
}

// async starts work, lets it get as far as it can, and returns a function that waits for its result.
func async[T any](work func() T) (result func() T) {
	done := make(chan T, 1)
	go func() { done <- work() }()
	synctest.Wait()
	return func() T { return <-done }
}
