package changes

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// project is a scratch folder with a store and one session.
type project struct {
	*testing.T
	dir   string
	store *Store
	turns int
	// began is when every message was sent.
	began time.Time
}

// newProject runs a shell script in an empty folder.
func newProject(t *testing.T, script string) *project {
	t.Helper()
	p := &project{T: t, dir: filepath.Join(filename.Real(t.TempDir()), "project")}
	p.store = Open(Config{AgentDir: t.TempDir(), OnRecord: func(string, string) {}, TitleOf: strings.ToUpper})
	if err := os.Mkdir(p.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.store.Close)
	p.sh(script)
	p.age()
	p.began = time.Now()
	return p
}

// age waits until the disk's clock tells all files so far from later ones.
func (p *project) age() {
	for made := time.Now().UnixNano(); !(disk.Stat{Modified: made}).MayBeModifiedBefore(time.Now()); {
		time.Sleep(time.Millisecond)
	}
}

const shellPrelude = `umask 022
git() { command git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always -c init.defaultBranch=main "$@"; }
commit() { git add -A && git commit -qm commit; }
repo() { git init -q && commit; }
`

func (p *project) sh(script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", shellPrelude+script)
	cmd.Dir = p.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// restart stands for a new sidecar.
func (p *project) restart() {
	p.store.edits.wait()
	store := Open(p.store.config)
	p.Cleanup(store.Close)
	p.store = store
}

func (p *project) session() Session {
	return p.store.Session("s", p.dir, Branch{Has: func(string) bool { return true }, SentAt: func(string) time.Time { return p.began }})
}

// begin starts a turn, and returns once it has its baseline.
func (p *project) begin() (*Recording, Scope) {
	p.turns++
	scope := Scope{MessageID: fmt.Sprintf("m%03d", p.turns)}
	return p.beginAs("s", scope.MessageID, p.dir), scope
}

func (p *project) beginAs(sessionID, messageID, dir string) *Recording {
	r := p.store.Begin(Subject{SessionID: sessionID, MessageID: messageID, Directory: dir})
	r.observer <- <-r.observer
	return r
}

func (p *project) end(r *Recording) {
	r.End("last")
	<-r.done
}

// patient keeps a slow machine from failing a checkpoint.
func patient() time.Time { return time.Now().Add(time.Minute) }

// command runs a script as the agent's command.
func (p *project) command(r *Recording, script string) {
	p.Helper()
	r.BeforeTool(Call{ID: "c", Asked: patient(), IsCommand: true})
	p.sh(script)
	r.AfterTool("c")
}

// write runs a script as a tool that names its file.
func (p *project) write(r *Recording, name, script string) {
	p.Helper()
	r.BeforeTool(Call{ID: "w", Asked: patient(), File: filepath.Join(p.dir, name)})
	p.sh(script)
	r.AfterTool("w")
}

// turn runs each script as a command of its own, or if it starts with "NAME: " as a tool that names that file.
func (p *project) turn(scripts ...string) Scope {
	p.Helper()
	r, scope := p.begin()
	for _, script := range scripts {
		if name, rest, named := strings.Cut(script, ": "); named && !strings.Contains(name, " ") {
			p.write(r, name, rest)
		} else {
			p.command(r, script)
		}
	}
	p.end(r)
	return scope
}

// save writes a file as a page does.
func (p *project) save(write documents.Write, content string) {
	p.Helper()
	write.Directory, write.Data = p.dir, []byte(content)
	_, write.Base, _ = workspace.Read(p.dir, write.Path)
	if _, err := documents.Open(documents.Config{AgentDir: p.store.config.AgentDir, Track: p.store.Track}).Save(write); err != nil {
		p.Fatal(err)
	}
}

func (p *project) review(scope Scope) Review {
	p.Helper()
	review, err := p.session().Reviews.Review(p.Context(), scope)
	if err != nil {
		p.Fatal(err)
	}
	return review
}

// wantFiles takes lines such as "modified a +1 -1", with the reason why an undo would skip the file after them.
func (p *project) wantFiles(scope Scope, want ...string) {
	p.Helper()
	review := p.review(scope)
	var got []string
	for _, file := range review.Files {
		name := strings.TrimPrefix(file.From+">"+file.File, ">")
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s +%d -%d %s", file.Status, name, file.Additions, file.Deletions, file.BlockedCode)))
	}
	if diff := cmp.Diff(want, got); diff != "" || review.Failure != "" {
		p.Fatalf("files (-want +got):\n%s%s", diff, review.Failure)
	}
}

func (p *project) undo(request UndoRequest) Undone {
	p.Helper()
	result, err := p.session().Undos.Undo(p.Context(), request)
	if err != nil {
		p.Fatal(err)
	}
	return result
}

// tree describes everything in the folder, or only what is in a .git, or only what is not.
func (p *project) tree(ofGit bool) map[string]string {
	p.Helper()
	tree := map[string]string{}
	err := filepath.Walk(p.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || strings.Contains(path+"/", "/.git/") != ofGit {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		if tree[path] = fmt.Sprint(info.Mode(), " ", content); ofGit {
			tree[path] += info.ModTime().String()
		}
		return nil
	})
	if err != nil {
		p.Fatal(err)
	}
	return tree
}

func (p *project) wantTree(want map[string]string) {
	p.Helper()
	if diff := cmp.Diff(want, p.tree(false)); diff != "" {
		p.Fatalf("the folder (-want +got):\n%s", diff)
	}
}

func (p *project) wantOutput(script, want string) {
	p.Helper()
	if got := p.sh(script); got != want {
		p.Fatalf("%s gives %q, want %q", script, got, want)
	}
}

func (p *project) storedBytes() (total int64) {
	_ = filepath.Walk(p.store.records.Dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}

// wantSkipped takes lines such as "a changed".
func (p *project) wantSkipped(undone Undone, want ...string) {
	p.Helper()
	var got []string
	for _, skipped := range undone.Skipped {
		got = append(got, skipped.File+" "+skipped.Code)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Fatalf("skipped (-want +got):\n%s", diff)
	}
}

func (p *project) wantOthers(scope Scope, want ...Other) {
	p.Helper()
	if diff := cmp.Diff(append([]Other{}, want...), p.review(scope).Others); diff != "" {
		p.Fatalf("others (-want +got):\n%s", diff)
	}
}
