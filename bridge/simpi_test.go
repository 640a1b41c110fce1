package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pi-easel/pi-easel/bridge/pi/peer"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/rpc"
)

// How long a simulated Pi takes.
const (
	startTime  = time.Second
	runTime    = 30 * time.Second
	resizeTime = 15 * time.Second
	exitTime   = 300 * time.Millisecond
)

var (
	small = rpc.ModelRef{ProviderID: "acme", ModelID: "small"}
	large = rpc.ModelRef{ProviderID: "acme", ModelID: "large"}
)

// simPi is a Pi with our extension, as a terminal or a worker. It writes real session files, and
// answers each prompt after runTime. A sleeping process lends it a process id for its leases.
type simPi struct {
	world   *world
	process *exec.Cmd
	cwd     string
	mode    string
	spec    *worker.Spec // nil for a terminal
	limits  rpc.ToolLimits

	failsToStart bool
	answers      chan worker.UIResponse
	ready        chan struct{}
	done         chan struct{}
	kill         func()

	// loop stands for Pi's event loop: whoever has put a value in it may touch the rest.
	loop          chan struct{}
	conn          *rpc.Conn
	pipe          net.Conn
	untold        []notification
	state         rpc.State
	run           *time.Timer
	entries       []json.RawMessage
	relaysEntries bool
	held          map[string]*time.Timer // the inputs that a hook is holding
	editor        []string
	steps         map[string]rpc.PreStepResult // by input

	// requests are what each model would be sent. They are read off the loop, which a pre-step has, and so is model.
	requests map[rpc.ModelRef]rpc.RequestSize
	model    atomic.Pointer[rpc.ModelRef]

	hookTime        time.Duration // of another extension's input hook
	ignoresAbort    bool
	ignoresWithdraw bool // as if the request came when the input had passed the hooks
	dropsSteps      bool // as the extension does when the sidecar answers too late
	diskFull        bool
	reloads         int
	// runsAhead holds notifications until the work on the loop is done. So a slow sidecar reads them
	// when the session's file has gone further.
	runsAhead bool
	simShell
}

func (w *world) newPi(cwd, mode string) *simPi {
	pi := &simPi{
		world: w, process: exec.Command("sleep", "600"), cwd: cwd, mode: mode,
		answers: make(chan worker.UIResponse, 10), ready: make(chan struct{}), done: make(chan struct{}), loop: make(chan struct{}, 1),
		held: map[string]*time.Timer{}, steps: map[string]rpc.PreStepResult{},
	}
	w.must(pi.process.Start())
	pi.kill = sync.OnceFunc(func() {
		_ = pi.process.Process.Kill()
		_ = pi.process.Wait()
		close(pi.done)
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pis = append(w.pis, pi)
	return pi
}

// openTerminal starts a Pi in a new session, as the user would.
func (w *world) openTerminal(cwd string, limits rpc.ToolLimits) *simPi {
	pi := w.newPi(cwd, "tui")
	pi.limits = limits
	pi.load(uuid.NewString(), "")
	pi.connectTerminal()
	return pi
}

func (pi *simPi) connectTerminal() {
	terminal := pi.world.hub.Pis.NewTerminal(peer.TerminalConfig{Env: []string{"FROM=" + pi.cwd}})
	go terminal.Serve(pi.world.Context(), pi.newConn())
	pi.do(pi.introduce)
}

// newConn returns the sidecar's end of a new connection.
func (pi *simPi) newConn() net.Conn {
	ours, theirs := net.Pipe()
	conn := rpc.NewConn(map[string]rpc.Handler{
		rpc.SendUserMessage: rpc.Request(pi.receive),
		rpc.SessionAbort:    serve(pi, pi.escape),
		rpc.SessionWithdraw: serve(pi, pi.withdraw),
		rpc.SessionEntries:  serve(pi, pi.relayEntries),
		rpc.MeasureRequest:  rpc.Request(pi.measure),
		rpc.ResizeImages:    rpc.Request(pi.resize),
		rpc.SessionSync:     serve(pi, func(rpc.Target) any { return nil }),
		rpc.SessionWarn:     serve(pi, func(rpc.WarnParams) any { return nil }),
		rpc.SessionLeave:    serve(pi, func(rpc.LeaveParams) any { pi.switchTo(uuid.NewString(), ""); return nil }),
		rpc.SessionRename:   serve(pi, pi.rename),
		rpc.SessionModel:    serve(pi, pi.configure),
		rpc.UIAnswer:        serve(pi, pi.closeDialog),
		rpc.ShellRun:        rpc.Request(pi.serveShell),
		rpc.ShellAbort:      serve(pi, func(rpc.Target) any { return pi.AbortShell() }),
		rpc.OtherExtensions: serve(pi, func(rpc.Target) any { return pi.otherExtensions }),
		rpc.SessionReload:   serve(pi, func(rpc.Target) any { pi.reloads++; return nil }),
		rpc.ListCatalog:     serve(pi, func(struct{}) any { return pi.world.catalog() }),
	})
	pi.do(func() { pi.conn, pi.pipe = conn, ours })
	go conn.Serve(pi.world.Context(), ours, nil)
	go func() {
		<-pi.done
		_ = ours.Close()
	}()
	return theirs
}

func serve[P any](pi *simPi, handle func(P) any) rpc.Handler {
	return rpc.Request(func(_ context.Context, params P) (result any, _ error) {
		pi.do(func() { result = handle(params) })
		return result, nil
	})
}

// do runs work on the event loop, unless Pi has ended.
func (pi *simPi) do(work func()) {
	select {
	case pi.loop <- struct{}{}:
		defer func() { <-pi.loop }()
		if pi.alive() {
			work()
			pi.flush()
		}
	case <-pi.done:
	}
}

func (pi *simPi) alive() bool {
	select {
	case <-pi.done:
		return false
	default:
		return true
	}
}

// tell returns once the sidecar has handled the message, unless Pi runs ahead.
func (pi *simPi) tell(method string, params any) {
	encoded, err := json.Marshal(params)
	pi.world.must(err)
	if pi.untold = append(pi.untold, notification{method, encoded}); !pi.runsAhead {
		pi.flush()
	}
}

type notification struct {
	method string
	params json.RawMessage
}

// flush returns once the sidecar has handled the held notifications. Like Pi, it goes on if there is no sidecar.
func (pi *simPi) flush() {
	for _, each := range pi.untold {
		if pi.conn != nil {
			_ = pi.conn.Call(context.Background(), each.method, each.params, nil)
		}
	}
	pi.untold = nil
}

func (pi *simPi) sync() { pi.tell(rpc.SessionChanged, pi.state) }

// resize takes resizeTime. It fails for a GIF, which stands for a damaged file.
func (pi *simPi) resize(_ context.Context, params rpc.ResizeParams) (rpc.Resized, error) {
	time.Sleep(resizeTime)
	return rpc.Resized{Content: params.Images, Failed: params.Images[0].MimeType == "image/gif"}, nil
}

func (pi *simPi) measure(context.Context, rpc.Target) (rpc.RequestSize, error) {
	return pi.requests[*cmp.Or(pi.model.Load(), &small)], nil
}

func (pi *simPi) introduce() {
	pi.tell(rpc.Initialize, rpc.InitializeParams{
		PID: pi.PID(), Mode: pi.mode, Command: []string{"pi"}, Extension: "easel", ToolLimits: pi.limits,
	})
	pi.announce()
}

func (pi *simPi) announce() { pi.tell(rpc.SessionStarted, rpc.Started{State: pi.state, Cwd: pi.cwd}) }

func (pi *simPi) id() (id string) {
	pi.do(func() { id = pi.state.SessionID })
	return id
}

// load opens a session's file, or with none a new session.
func (pi *simPi) load(id, file string) {
	pi.state = rpc.State{Target: rpc.Target{SessionID: id}, File: file, Model: &small}
	if file == "" {
		return
	}
	pi.state.File = filepath.Join(pi.sessionDir(), filepath.Base(file))
	content, err := os.ReadFile(pi.state.File)
	pi.world.must(err)
	ids := gjson.GetBytes(content, "..#.id").Array()
	pi.state.SessionID, pi.state.LeafID, pi.state.LastID = ids[0].Str, ids[len(ids)-1].Str, ids[len(ids)-1].Str
	transcript, err := pi.world.hub.disk.History.Transcript(pi.state.File)
	pi.world.must(err)
	recorded, catalog := transcript.Models(transcript.Last()), pi.world.catalog()
	if chosen, _ := catalog.Model(rpc.ModelRef(recorded.Chosen)); chosen.Virtual {
		pi.state.Model = new(chosen.Ref())
	} else if last, offered := catalog.Model(rpc.ModelRef(recorded.Last)); offered {
		pi.state.Model = new(last.Ref())
	}
}

func (pi *simPi) switchTo(id, file string) {
	pi.tell(rpc.SessionEnded, pi.state.Target)
	pi.load(id, file)
	pi.announce()
}

// resume is /resume.
func (pi *simPi) resume(file string) (err error) {
	var conn *rpc.Conn
	pi.do(func() { conn = pi.conn })
	if err = conn.Call(context.Background(), rpc.Claim, rpc.ClaimParams{File: file}, nil); err == nil {
		pi.do(func() { pi.switchTo("", file) })
	}
	return err
}

func (pi *simPi) sessionDir() string { return filepath.Join(pi.world.agentDir, "sessions", "project") }

// store appends an entry to the session's file, and reports it.
func (pi *simPi) store(entry map[string]any) {
	if pi.diskFull {
		return
	}
	var lines []byte
	if pi.state.File == "" {
		pi.state.File = filepath.Join(pi.sessionDir(), "2026_"+pi.state.SessionID+".jsonl")
		pi.world.must(os.MkdirAll(filepath.Dir(pi.state.File), 0o700))
		lines = fmt.Appendf(nil, `{"type":"session","version":3,"id":%q,"cwd":%q}`+"\n", pi.state.SessionID, pi.cwd)
	}
	id := fmt.Sprintf("%d-%d", pi.PID(), len(pi.entries))
	entry["id"], entry["parentId"], entry["timestamp"] = id, pi.state.LeafID, time.Now()
	line, err := json.Marshal(entry)
	pi.world.must(err)
	file, err := os.OpenFile(pi.state.File, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	pi.world.must(err)
	_, err = file.Write(append(append(lines, line...), '\n'))
	pi.world.must(errors.Join(err, file.Close()))
	if pi.entries = append(pi.entries, line); pi.relaysEntries {
		pi.tell(rpc.SessionEntry, rpc.Entry{Target: pi.state.Target, Entry: line})
	}
	pi.state.LeafID, pi.state.LastID = id, id
	pi.sync()
}

func (pi *simPi) storeMessage(message map[string]any) {
	message["timestamp"] = time.Now().UnixMilli()
	pi.store(map[string]any{"type": "message", "message": message})
}

func (pi *simPi) relayEntries(rpc.Target) any {
	pi.relaysEntries = true
	for _, entry := range pi.entries {
		pi.tell(rpc.SessionEntry, rpc.Entry{Target: pi.state.Target, Entry: entry})
	}
	return nil
}

func (pi *simPi) receive(_ context.Context, send rpc.Send) (rpc.Sent, error) {
	disposition := make(chan string, 1)
	input := rpc.Queued{ID: send.InputID, Text: send.Text, Delivery: send.Delivery}
	pi.do(func() {
		if pi.preStep(input); strings.HasPrefix(send.Text, "/") {
			disposition <- rpc.SentHandled
			return
		}
		var hook *time.Timer
		hook = time.AfterFunc(pi.hookTime, func() {
			pi.do(func() {
				if pi.held[input.ID] == hook {
					delete(pi.held, input.ID)
					taken := pi.take(input)
					pi.flush()
					disposition <- taken
				}
			})
		})
		pi.held[input.ID] = hook
	})
	select {
	case taken := <-disposition:
		return rpc.Sent{Disposition: taken}, nil
	case <-time.After(10 * time.Second):
		return rpc.Sent{Disposition: rpc.SentUnconfirmed}, nil
	}
}

func (pi *simPi) preStep(input rpc.Queued, images ...rpc.Content) {
	var step rpc.PreStepResult
	pi.flush()
	_ = pi.conn.Call(context.Background(), rpc.PreStep, rpc.PreStepParams{Target: pi.state.Target, InputID: input.ID, Text: input.Text, Images: images}, &step)
	if !pi.dropsSteps {
		pi.steps[input.ID] = step
	}
}

// take starts or queues an input that has passed the hooks.
func (pi *simPi) take(input rpc.Queued) (disposition string) {
	if !pi.state.Busy {
		pi.startTurn(input)
		return rpc.SentStarted
	}
	pi.state.Queue = append(pi.state.Queue, input)
	pi.sync()
	return rpc.SentQueued
}

// enter is the user's Enter in the terminal.
func (pi *simPi) enter(text string, images ...rpc.Content) {
	input := rpc.Queued{ID: uuid.NewString(), Text: text, Delivery: rpc.FollowUp}
	pi.do(func() {
		pi.preStep(input, images...)
		pi.take(input)
	})
}

func (pi *simPi) withdraw(params rpc.WithdrawParams) any {
	for _, id := range params.InputIDs {
		if !pi.ignoresWithdraw {
			delete(pi.held, id)
		}
	}
	return nil
}

func (pi *simPi) startTurn(input rpc.Queued) {
	pi.state.Busy = true
	pi.sync()
	pi.tell(rpc.SessionEvent, rpc.Event{Target: pi.state.Target, Type: rpc.Delivered, InputID: input.ID})
	pi.storeMessage(map[string]any{
		"role": "user", "content": input.Text,
		"easelInput": map[string]string{"id": input.ID}, "easelSelection": pi.steps[input.ID].Detail,
	})
	var run *time.Timer
	run = time.AfterFunc(runTime, func() {
		pi.do(func() {
			if pi.run == run {
				pi.endTurn("stop", "Re: "+input.Text)
			}
		})
	})
	pi.run = run
}

func (pi *simPi) endTurn(stopReason, text string) {
	pi.run = nil
	start := fmt.Appendf(nil, `{"timestamp":%d}`, time.Now().UnixMilli())
	pi.tell(rpc.SessionEvent, rpc.Event{Target: pi.state.Target, Type: rpc.ReplyStart, Message: start})
	pi.storeMessage(map[string]any{
		"role": "assistant", "stopReason": stopReason, "content": []rpc.Content{{Type: "text", Text: text}},
		"provider": pi.state.Model.ProviderID, "model": pi.state.Model.ModelID, "usage": map[string]int{"input": 100},
	})
	if len(pi.state.Queue) > 0 {
		next := pi.state.Queue[0]
		pi.state.Queue = pi.state.Queue[1:]
		pi.startTurn(next)
		return
	}
	pi.storeCommands()
	pi.state.Busy = false
	pi.sync()
}

func (pi *simPi) abort() {
	pi.state.Queue = nil
	if pi.sync(); pi.run != nil && !pi.ignoresAbort {
		pi.endTurn("aborted", "")
	}
}

// escape aborts a terminal's run, which moves its queue to its editor.
func (pi *simPi) escape(params rpc.AbortParams) any {
	for _, input := range pi.state.Queue {
		if !params.KeepEditor {
			pi.editor = append(pi.editor, input.Text)
			pi.tell(rpc.SessionEvent, rpc.Event{Target: pi.state.Target, Type: rpc.Dequeued, InputID: input.ID})
		}
	}
	pi.abort()
	return nil
}

func (pi *simPi) rename(params rpc.RenameParams) any {
	pi.store(map[string]any{"type": "session_info", "name": params.Name})
	return nil
}

func (pi *simPi) configure(params rpc.ConfigureParams) any {
	if params.Model != nil {
		pi.state.Model = params.Model
		pi.model.Store(params.Model)
	}
	pi.sync()
	return nil
}

// openDialog is another extension's confirm in a terminal.
func (pi *simPi) openDialog(id, title string) {
	pi.do(func() {
		pi.state.Questions = append(pi.state.Questions, rpc.Question{ID: id, Kind: worker.Confirm, Title: title})
		pi.sync()
	})
}

func (pi *simPi) closeDialog(params rpc.AnswerParams) (wasOpen any) {
	before := len(pi.state.Questions)
	pi.state.Questions = slices.DeleteFunc(pi.state.Questions, func(q rpc.Question) bool { return q.ID == params.ID })
	pi.sync()
	pi.answers <- worker.UIResponse{ID: params.ID, Value: params.Value, Confirmed: params.Confirmed}
	return len(pi.state.Questions) < before
}

// flag is the value that follows a flag on a worker's command line.
func (pi *simPi) flag(name string) string {
	if i := slices.Index(pi.spec.Args, name); i >= 0 {
		return pi.spec.Args[i+1]
	}
	return ""
}

// The rest is a worker's process, as the pool sees it.

func (pi *simPi) PID() int               { return pi.process.Process.Pid }
func (pi *simPi) Ready() <-chan struct{} { return pi.ready }
func (pi *simPi) Done() <-chan struct{}  { return pi.done }
func (pi *simPi) Exit() string           { return "exit status 1" }

func (pi *simPi) Accept() (net.Conn, error) {
	if time.Sleep(startTime); pi.failsToStart || !pi.alive() {
		pi.kill()
		return nil, net.ErrClosed
	}
	conn := pi.newConn()
	go pi.do(func() {
		id := pi.flag("--session-id")
		if id == "" {
			id = uuid.NewString()
		}
		pi.load(id, pi.flag("--session"))
		pi.introduce()
		close(pi.ready)
	})
	return conn, nil
}

func (pi *simPi) Abort() error {
	go pi.do(pi.abort)
	return nil
}

func (pi *simPi) Answer(response worker.UIResponse) error {
	pi.answers <- response
	return nil
}

func (pi *simPi) Kill() { pi.kill() }

func (pi *simPi) Stop() {
	go pi.do(pi.abort)
	time.AfterFunc(exitTime, pi.kill)
}
