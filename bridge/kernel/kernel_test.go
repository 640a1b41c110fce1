package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
)

// fakeKernel runs "fail" as an error and "wait" until it is interrupted. Any other code succeeds.
type fakeKernel struct {
	messages chan jupyter.Message

	mu      sync.Mutex
	running string
	ran     []string
	typed   string
}

func (k *fakeKernel) Messages() <-chan jupyter.Message { return k.messages }
func (k *fakeKernel) Err() error                       { return errors.New("signal: killed") }
func (k *fakeKernel) Complete(string, string, int)     {}

func (k *fakeKernel) send(parent, messageType, content string) {
	k.messages <- jupyter.Message{Type: messageType, ParentID: parent, Content: json.RawMessage(content)}
}

func (k *fakeKernel) end(id, status string) {
	k.send(id, "execute_reply", `{"status":"`+status+`"}`)
	k.send(id, "status", `{"execution_state":"idle"}`)
}

func (k *fakeKernel) Execute(id, code string, _ bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.running, k.ran = id, append(k.ran, id)
	k.send(id, "execute_input", fmt.Sprintf(`{"execution_count":%d}`, len(k.ran)))
	switch code {
	case "wait":
	case "fail":
		k.end(id, "error")
	default:
		k.end(id, "ok")
	}
}

func (k *fakeKernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.end(k.running, "error")
}

func (k *fakeKernel) Input(value string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.typed = value
}

type fixture struct {
	*Notebook
	t       *testing.T
	at      Location
	config  Config
	kernels chan *fakeKernel
	unsaved chan Location
}

func writeProgram(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		t.Fatal(err)
	}
}

// withNotebook runs a test on a fake clock, with a Python in the active environment.
func withNotebook(t *testing.T, test func(*fixture)) {
	project, active := t.TempDir(), t.TempDir()
	writeProgram(t, filepath.Join(active, "bin", "python"), "")
	writeProgram(t, filepath.Join(project, "a.ipynb"), "")
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t, at: Location{"session", project, filepath.Join(project, "a.ipynb")}, kernels: make(chan *fakeKernel, 9), unsaved: make(chan Location, 9)}
		f.config = Config{
			AgentDir: t.TempDir(), Env: func(string) []string { return []string{"VIRTUAL_ENV=" + active} },
			ProjectOf: func(directory string) string { return directory },
			OnUpdate:  func(Location) {}, OnIdle: func() {}, OnUnsaved: func(at Location) { f.unsaved <- at },
		}
		f.startSidecar()
		test(f)
	})
}

func (f *fixture) startSidecar() {
	manager := newManager(f.config, func(ctx context.Context, _ jupyter.Launch) (client, error) {
		k := &fakeKernel{messages: make(chan jupyter.Message, 100)}
		context.AfterFunc(ctx, func() {
			if k.mu.Lock(); k.running != "dead" {
				close(k.messages)
			}
			k.mu.Unlock()
		})
		f.kernels <- k
		return k, nil
	})
	f.t.Cleanup(manager.Close)
	f.Notebook = manager.Notebook(f.at)
}

// cells are given as ID=CODE.
func cells(given ...string) (request Request) {
	for _, each := range given {
		id, code, _ := strings.Cut(each, "=")
		request.Cells = append(request.Cells, Cell{RunID: id, CellID: id[:1], Source: code})
	}
	return request
}

func (f *fixture) submit(given ...string) {
	f.t.Helper()
	if submitted, err := f.Submit(cells(given...)); err != nil || submitted.NeedsConsent != nil {
		f.t.Fatal(submitted, err)
	}
	synctest.Wait()
}

func (f *fixture) agentRuns(ctx context.Context, given ...string) <-chan Outcome {
	done := make(chan Outcome, 1)
	go func() {
		outcome, _ := f.Run(ctx, cells(given...))
		done <- outcome
	}()
	synctest.Wait()
	return done
}

// expect compares the runs that a new page would get.
func (f *fixture) expect(want string) {
	f.t.Helper()
	synctest.Wait()
	var got []string
	for _, r := range f.State("").Runs {
		got = append(got, r.RunID+":"+string(r.Status))
	}
	if strings.Join(got, " ") != want {
		f.t.Fatalf("runs are %q, want %q", got, want)
	}
}

func textOf(r Run) (text string) {
	for _, o := range r.Outputs {
		text += gjson.GetBytes(o, "text").Str + gjson.GetBytes(o, `data.text/plain`).Str + gjson.GetBytes(o, "ename").Str
	}
	return text
}

func (k *fakeKernel) print(id, text string) {
	content, _ := json.Marshal(map[string]string{"name": "stdout", "text": text})
	k.send(id, "stream", string(content))
	synctest.Wait()
}

func TestAFailureDropsOnlyTheQueueOfWhoeverAsked(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait")
		agent := f.agentRuns(f.t.Context(), "b=fail", "c=1")
		f.submit("d=1", "a=again")
		f.expect("a:running b:queued c:queued d:queued")
		(<-f.kernels).end("a", "ok")
		f.expect("a:ok b:error d:ok")
		if diff := cmp.Diff(Outcome{Statuses: map[string]RunStatus{"b": Failed}, Kernel: f.State("").Kernel}, <-agent, cmp.AllowUnexported(Choice{})); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheAgentsStopLeavesTheUsersCellRunning(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait")
		ctx, stop := context.WithCancel(f.t.Context())
		agent := f.agentRuns(ctx, "b=1")
		stop()
		if outcome := <-agent; len(outcome.Statuses) > 0 || !errors.Is(outcome.Err, context.Canceled) {
			t.Errorf("got %+v", outcome)
		}
		f.expect("a:running")
		agent = f.agentRuns(f.t.Context(), "c=1")
		f.Interrupt()
		f.expect("a:error")
		if err := (<-agent).Err; !errors.Is(err, errInterrupted) || f.manager.Busy() {
			t.Errorf("got %v, and busy is %v", err, f.manager.Busy())
		}
	})
}

func TestADeadKernelKeepsTheOutputsAndTheNextRunStartsAnother(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait", "b=1")
		k := <-f.kernels
		k.print("a", "so far")
		k.mu.Lock()
		k.running = "dead"
		k.mu.Unlock()
		close(k.messages)
		f.expect("a:error")
		if state := f.State(""); state.Status != Off || !strings.Contains(state.Problem.Message, "died (signal: killed)") || textOf(state.Runs[0]) != "so far" {
			t.Errorf("got %+v", state)
		}
		f.submit("b2=1")
		if state := f.State(""); state.Status != Idle || state.Problem != nil || state.Runs[1].Count != 1 {
			t.Errorf("got %+v", state)
		}
	})
}

func TestARunEndsEvenIfItsIdleMessageIsLost(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait", "b=1")
		(<-f.kernels).send("a", "execute_reply", `{"status":"ok"}`)
		f.expect("a:running b:queued")
		time.Sleep(idleTimeout)
		f.expect("a:ok b:ok")
	})
}

func TestInputGoesOnlyToItsOwnPromptAndAPasswordIsNotKept(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait")
		k := <-f.kernels
		k.send("a", "input_request", `{"prompt":"Key: ","password":true}`)
		synctest.Wait()
		prompt := f.State("").Prompt
		if f.Answer(prompt.ID, "secret") != nil || f.Answer(prompt.ID, "twice") == nil || k.typed != "secret" {
			t.Errorf("the kernel got %q", k.typed)
		}
		if text := textOf(f.State("").Runs[0]); text != "Key: ········\n" {
			t.Errorf("the output is %q", text)
		}
	})
}

func TestAPageFetchesOnlyWhatHasChanged(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait")
		k := <-f.kernels
		k.send("a", "display_data", `{"data":{"text/plain":"old"},"transient":{"display_id":"d"}}`)
		k.print("a", strings.Repeat("x\n", pieceBytes))
		cursor := f.State("").Cursor
		k.print("a", "more")
		if r := f.State(cursor).Runs[0]; r.Kept != 2 || textOf(r) != "more" {
			t.Errorf("kept %d, and got %.40q", r.Kept, textOf(r))
		}

		k.end("a", "ok")
		f.submit("b=wait")
		f.MarkSaved(f.State("").Cursor)
		f.expect("b:running")
		cursor = f.State("").Cursor
		k.send("b", "update_display_data", `{"data":{"text/plain":"new"},"transient":{"display_id":"d"}}`)
		f.expect("a:ok b:running")
		if r := f.State(cursor).Runs[0]; r.Kept != 0 || r.Saved || !strings.HasPrefix(textOf(r), "newx") {
			t.Errorf("kept %d, and got %.40q", r.Kept, textOf(r))
		}
	})
}

func TestEndlessOutputIsCutButAProgressBarIsNot(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait")
		k := <-f.kernels
		for step := range 600 {
			k.print("a", fmt.Sprintf("\r%010000d", step))
		}
		if text := textOf(f.State("").Runs[0]); len(text) > 2*pieceBytes || !strings.HasSuffix(text, "0599") {
			t.Fatalf("the bar takes %d bytes", len(text))
		}
		for range 3 {
			k.print("a", strings.Repeat("é\n", 1<<20))
		}
		k.send("a", "error", `{"ename":"KeyboardInterrupt"}`)
		synctest.Wait()
		if text := textOf(f.State("").Runs[0]); len(text) > maxTextBytes+500 || !strings.HasSuffix(text, cutNotice+"KeyboardInterrupt") {
			t.Fatalf("%d bytes end in %q", len(text), text[len(text)-200:])
		}
		k.send("a", "clear_output", `{"wait":true}`)
		k.print("a", "fresh")
		if text := textOf(f.State("").Runs[0]); text != "fresh" {
			t.Errorf("after clearing: %.40q", text)
		}
	})
}

func TestUnsavedOutputsOutlastTheSidecarUntilAPageSavesThem(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=1", "a2=1", "b=wait")
		(<-f.kernels).print("b", "partial")
		time.Sleep(storeDelay)
		<-f.unsaved
		f.manager.Close()

		f.startSidecar()
		f.manager.PageOpened()
		if at := <-f.unsaved; at != f.at {
			t.Errorf("got %+v", at)
		}
		f.expect("a2:ok b:error")
		state := f.State("")
		if textOf(state.Runs[1]) != "partial" || state.Runs[1].Count != 3 {
			t.Errorf("got %+v", state.Runs[1])
		}
		if f.MarkSaved(state.Cursor); f.manager.store.has(f.at) {
			t.Error("saved outputs are still stored")
		}
	})
}

func TestAnOversizedOutputLeavesANoticeAndTheLinesAroundIt(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		f.submit("a=wait")
		k := <-f.kernels
		for _, ends := range [][3]string{
			{"stream", `{"name": "stdout", "text": "one \"é\"\ntwo\nxx\u00`, `e9xx\nthree\nfour"}`},
			{"stream", `{"name": "stdout", "text": "xx`, `xx"}`},
			{"display_data", `{"data": {"text/plain": "a\nb`, `c\nd"}}`},
		} {
			k.messages <- jupyter.Message{Type: ends[0], ParentID: "a", Content: []byte(ends[1]), Skipped: 300 << 20, Tail: []byte(ends[2])}
		}
		k.print("a", "later")
		const notice = "[An output of 300 MB was too large, and Easel left it out. The limit for one output is 20 MB.]\n"
		if diff := cmp.Diff("one \"é\"\ntwo\n"+notice+"three\nfour"+notice+notice+"later", textOf(f.State("").Runs[0])); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAnUnusedNotebookLeavesMemoryButKeepsItsUnsavedOutputs(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		expectInMemory := func(want int) {
			t.Helper()
			time.Sleep(2*forgetAfter + time.Second)
			if got := len(f.manager.all()); got != want {
				t.Fatalf("%d notebooks are in memory, want %d", got, want)
			}
		}
		f.manager.Notebook(Location{Path: f.at.Path + ".only-viewed"}).State("")
		f.submit("a=wait")
		(<-f.kernels).print("a", "kept")
		expectInMemory(1)
		f.Shutdown()
		cursor := f.State("").Cursor
		expectInMemory(0)
		if state := f.manager.Notebook(f.at).State(cursor); !state.Reset || textOf(state.Runs[0]) != "kept" {
			t.Errorf("got %+v", state)
		}
	})
}

func TestTheProjectsOwnPythonNeedsConsentOrSavedTrust(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		writeProgram(t, filepath.Join(f.at.Directory, ".venv", "bin", "python"), "")
		asks := func(request Request) bool {
			f.Shutdown()
			submitted, _ := f.Submit(request)
			return submitted.NeedsConsent != nil
		}
		trust := func(decisions map[string]any) {
			data, _ := json.Marshal(decisions)
			writeProgram(t, filepath.Join(f.config.AgentDir, "trust.json"), string(data))
		}
		project, _ := filepath.EvalSymlinks(f.at.Directory)
		got := []bool{asks(Request{})}
		trust(map[string]any{filepath.Dir(project): true, project: nil})
		got = append(got, asks(Request{}))
		trust(map[string]any{filepath.Dir(project): true, project: false})
		got = append(got, asks(Request{}), asks(Request{Allow: true}), asks(Request{}))
		if want := []bool{true, false, true, false, false}; !slices.Equal(got, want) {
			t.Errorf("asked %v, want %v", got, want)
		}
	})
}

func TestKernelsAreOfferedInTheDocumentedOrder(t *testing.T) {
	root := t.TempDir()
	for _, program := range []string{"project/venv/bin/python", "project/sub/.venv/bin/python", "conda/bin/python", "conda/bin/R", "usr/bin/python3"} {
		writeProgram(t, filepath.Join(root, program), "")
	}
	for dir, spec := range map[string]string{
		"data/kernels/another":           `{"argv":["/opt/another"],"language":"python"}`,
		"data/kernels/named":             `{"argv":["/opt/named"],"language":"Python"}`,
		"data/kernels/broken":            `{"argv":[]}`,
		"conda/share/jupyter/kernels/ir": `{"argv":["R"],"language":"R"}`,
	} {
		writeProgram(t, filepath.Join(root, dir, "kernel.json"), spec)
	}
	at := Location{Directory: filepath.Join(root, "project"), Path: filepath.Join(root, "project/sub/a.ipynb")}
	env := jupyter.Environment{"CONDA_PREFIX=" + root + "/conda", "JUPYTER_DATA_DIR=" + root + "/data", "PATH=.:" + root + "/usr/bin"}
	programs := func(declared Declared, chosen string) (found []string) {
		for _, choice := range findChoices(at, declared, env, chosen) {
			if !strings.HasPrefix(choice.ID, "spec:/usr/") { // this machine's own
				found = append(found, strings.TrimPrefix(choice.Program, root+"/"))
			}
		}
		return found
	}
	for _, c := range []struct {
		declared     Declared
		chosen, want string
	}{
		{Declared{"python", "named"}, "", "project/sub/.venv/bin/python project/venv/bin/python conda/bin/python /opt/named /opt/another usr/bin/python3"},
		{Declared{"python", ""}, "spec:" + root + "/data/kernels/named", "/opt/named project/sub/.venv/bin/python project/venv/bin/python conda/bin/python /opt/another usr/bin/python3"},
		{Declared{"", "ir"}, "", "conda/bin/R"},
		{Declared{"julia", "julia-1.10"}, "", ""},
	} {
		if got := strings.Join(programs(c.declared, c.chosen), " "); got != c.want {
			t.Errorf("%+v: got %s\nwant %s", c.declared, got, c.want)
		}
	}
}

func TestCondasBaseYieldsToTheKernelThatTheNotebookNames(t *testing.T) {
	root := t.TempDir()
	writeProgram(t, filepath.Join(root, "conda/bin/python"), "")
	writeProgram(t, filepath.Join(root, "conda/share/jupyter/kernels/python3/kernel.json"), `{"argv":["python"],"language":"python"}`)
	writeProgram(t, filepath.Join(root, "data/kernels/ml/kernel.json"), `{"argv":["/envs/ml/python"],"language":"python"}`)
	at := Location{Directory: filepath.Join(root, "project"), Path: filepath.Join(root, "project/a.ipynb")}
	for _, c := range []struct{ active, named, want string }{
		{"base", "ml", "ml at /envs/ml/python"},
		{"base", "python3", "python3 at /conda/bin/python"},
		{"base", "", "python3 at /conda/bin/python"},
		{"base", "gone", `Python (conda) at /conda/bin/python, although the notebook names "gone"`},
		{"work", "ml", `Python (conda) at /conda/bin/python, although the notebook names "ml"`},
		{"work", "python3", "Python (conda) at /conda/bin/python"},
	} {
		env := jupyter.Environment{"CONDA_PREFIX=" + root + "/conda", "CONDA_DEFAULT_ENV=" + c.active, "JUPYTER_DATA_DIR=" + root + "/data"}
		declared := Declared{KernelName: c.named}
		if got := strings.ReplaceAll(findChoices(at, declared, env, "")[0].Describe(declared), root, ""); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAKernelWithoutIPCIsExplainedInPlaceOfItsDump(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("kernels use TCP there")
	}
	for script, want := range map[string]string{
		`echo "thread panicked at mod.rs:87:13:"; echo "IPC transport is not available on this platform"`: "no-ipc",
		`echo "cannot bind tcp://${1%/*}/socket:1"`:                                                       "no-ipc",
		`echo "ImportError: cannot import pyarrow.ipc"`:                                                   "kernel-failed",
	} {
		choice := specChoice(jupyter.Spec{Name: "other", Argv: []string{"/bin/sh", "-c", script + "; exit 1", "sh", "{connection_file}"}})
		_, err := jupyter.Start(t.Context(), jupyter.Launch{Spec: choice.spec, Dir: t.TempDir()})
		if problem := choice.startProblem("linux", Location{}, err); problem.Code != want || strings.Contains(problem.Message, "panicked") {
			t.Errorf("%s: got %+v", script, problem)
		}
	}
}

func TestPayloadsAndNewAnchorsAreKeptUntilAPageSavesThem(t *testing.T) {
	withNotebook(t, func(f *fixture) {
		agent := f.agentRuns(f.t.Context(), "a=wait")
		k := <-f.kernels
		k.send("a", "execute_reply", `{"status":"ok","payload":[{"source":"page","data":{"text/plain":"help"},"start":0},
			{"source":"ask_exit"},{"source":"set_next_input","text":"x = 1","replace":true}]}`)
		k.send("a", "status", `{"execution_state":"idle"}`)
		if outcome := <-agent; !outcome.AddedCode {
			t.Errorf("got %+v", outcome)
		}
		f.SetAnchors(map[string]json.RawMessage{"a": json.RawMessage(`"moved"`), "unknown": nil})
		f.manager.Close()

		f.startSidecar()
		state := f.State("")
		r := state.Runs[0]
		if want := `{"data":{"text/plain":"help"},"metadata":{},"output_type":"display_data"}`; len(r.Outputs) != 1 || string(r.Outputs[0]) != want {
			t.Errorf("the outputs are %s", r.Outputs)
		}
		if string(r.Anchor) != `"moved"` || !cmp.Equal(r.NextInput, &NextInput{"x = 1", true}) {
			t.Errorf("got %+v", r)
		}
		f.MarkSaved(state.Cursor)
		if input := f.State(state.Cursor).Runs[0].NextInput; input != nil {
			t.Errorf("a saved run still has %+v", input)
		}
	})
}

func TestAMissingIpykernelIsExplainedWithItsCommand(t *testing.T) {
	venv := filepath.Join(t.TempDir(), "it's")
	writeProgram(t, filepath.Join(venv, "pyvenv.cfg"), "home = /usr/bin\nuv = 0.9.0\n")
	missing := errors.New("exit status 1: python: No module named ipykernel_launcher")
	for want, choice := range map[string]Choice{
		"/env/bin/python -m pip install ipykernel":                                          pythonChoice("/env/bin/python", "/env"),
		`uv pip install ipykernel --python '/it'\''s/python'`:                               pythonChoice("/it's/python", venv),
		"/usr/bin/python3 -m venv /p/.venv && /p/.venv/bin/python -m pip install ipykernel": pythonChoice("/usr/bin/python3", ""),
	} {
		if problem := choice.startProblem("linux", Location{Directory: "/p"}, missing); problem.Command != want || !strings.Contains(problem.Message, choice.Program) {
			t.Errorf("got %+v, want %s", problem, want)
		}
	}
}

func TestOnWindowsTheCommandsAreForPowerShell(t *testing.T) {
	at := Location{Directory: "C:/my work"}
	want := `py -m venv 'C:/my work/.venv'; if ($?) { & 'C:/my work/.venv/Scripts/python' -m pip install ipykernel }`
	if got := noKernel("windows", at, Declared{}).Command; got != want {
		t.Errorf("without Python: got %s", got)
	}
	choice := pythonChoice(`C:\Ann’s env\python.exe`, `C:\Ann’s env`)
	want = `& 'C:\Ann’’s env\python.exe' -m pip install ipykernel`
	if got := choice.startProblem("windows", at, errors.New("No module named ipykernel_launcher")).Command; got != want {
		t.Errorf("without ipykernel: got %s", got)
	}
}
