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
)

// project is a scratch folder with a store and one session.
type project struct {
	*testing.T
	dir   string
	store *Store
	turns int
}

// newProject runs a shell script in an empty folder.
func newProject(t *testing.T, script string) *project {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	p := &project{T: t, dir: filepath.Join(realPath(t.TempDir()), "project")}
	p.store = Open(Config{AgentDir: t.TempDir(), OnChange: func(string, string) {}})
	if err := os.Mkdir(p.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	p.sh(script)
	return p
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

func (p *project) session() Session {
	return p.store.Session("s", p.dir, func(string) bool { return true })
}

// begin starts a turn whose first tool is about to run.
func (p *project) begin() (*Recording, Scope) {
	p.turns++
	scope := Scope{MessageID: fmt.Sprintf("m%03d", p.turns)}
	r := p.store.Begin(Subject{SessionID: "s", MessageID: scope.MessageID, Directory: p.dir})
	r.BeforeTool(time.Now(), "")
	return r, scope
}

func (p *project) end(r *Recording) {
	r.End("last")
	p.store.awaitEnded(p.Context(), "")
}

// turn runs a command as the agent. Its tools have named the given files first.
func (p *project) turn(script string, named ...string) Scope {
	p.Helper()
	r, scope := p.begin()
	for _, name := range named {
		r.BeforeTool(time.Now(), filepath.Join(p.dir, name))
	}
	p.sh(script)
	p.end(r)
	return scope
}

// save runs a command as a page's save of a file.
func (p *project) save(name, script string) {
	p.Helper()
	if err := p.store.TrackSave(filepath.Join(p.dir, name), func() error { p.sh(script); return nil }); err != nil {
		p.Fatal(err)
	}
}

func (p *project) review(scope Scope) Review {
	p.Helper()
	review, err := p.session().Review(p.Context(), scope)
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
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s +%d -%d %s", file.Status, name, file.Additions, file.Deletions, file.Blocked)))
	}
	if diff := cmp.Diff(want, got); diff != "" || review.Failure != "" {
		p.Fatalf("files (-want +got):\n%s%s", diff, review.Failure)
	}
}

func (p *project) undo(request UndoRequest) Undone {
	p.Helper()
	result, err := p.session().Undo(p.Context(), request)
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
	for _, file := range p.store.storedFiles() {
		total += file.Size()
	}
	return total
}
