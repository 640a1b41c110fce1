package changes

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 60, "how many random projects to try")

// A generator makes random scripts for a project. Every line that it has a file hold is different.
type generator struct {
	*project
	*rand.Rand
	lines int
	// script is all that has been run, for the report.
	script strings.Builder
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// line gives a new line. Those that start with "mine" are the user's.
func (g *generator) line(author string) string {
	g.lines++
	return fmt.Sprintf("%s-%d-%s", author, g.lines, strings.Repeat("x", g.IntN(9)))
}

func (g *generator) name() string {
	return path.Join(g.pick(".", ".", "src", "src/in", "data", "nested", "new"), g.pick("a", "b", "c", "A", "d.log", ".env", "src", "data"))
}

// existing names a regular file, or a folder.
func (g *generator) existing(folder bool) string {
	names := []string{}
	_ = filepath.WalkDir(g.dir, func(abs string, entry fs.DirEntry, _ error) error {
		switch name, _ := filepath.Rel(g.dir, abs); {
		case entry.Name() == ".git":
			return fs.SkipDir
		case name != "." && entry.Name() != ".gitignore" && (folder && entry.IsDir() || !folder && entry.Type().IsRegular()):
			names = append(names, name)
		}
		return nil
	})
	if len(names) == 0 {
		return "missing"
	}
	return g.pick(names...)
}

// lenient lets a command fail, since not every random one makes sense.
func (g *generator) lenient(who, script string) string {
	fmt.Fprintf(&g.script, "%s: %s\n", who, script)
	return "(" + script + ") 2>/dev/null >/dev/null || :"
}

func (g *generator) create(author, name string) string {
	return fmt.Sprintf("mkdir -p %s && ! test -L %s && { echo %s; seq 12; echo %s; } >>%[2]s", path.Dir(name), name, g.line(author), g.line(author))
}

func (g *generator) setUp() {
	scripts := []string{`printf '*.log\n.env\n/data/\n' >.gitignore`}
	add := func(count int) {
		for range count {
			scripts = append(scripts, g.create("mine", g.name()))
		}
	}
	add(8)
	if g.IntN(4) == 0 {
		scripts = append(scripts, "cd nested && repo")
	}
	if g.IntN(6) > 0 {
		scripts = append(scripts, "repo", "git checkout -qb other")
		add(2)
		scripts = append(scripts, "commit", "git checkout -q main")
	}
	add(4)
	scripts = append(scripts, "git add "+g.name(), "ln -s src link", "ln -s a "+g.name(), "mkdir -m 700 empty", "ln "+g.name()+" hard", g.create("mine", "../outside"))
	for i, script := range scripts {
		scripts[i] = g.lenient("setup", script)
	}
	g.sh(strings.Join(scripts, "\n"))
	g.age()
}

func (g *generator) agentsCommand() string {
	file, folder, name := g.existing(false), g.existing(true), g.name()
	return g.pick(
		g.create("agent", name), "echo "+g.line("agent")+" >>"+file, "echo "+g.line("agent")+" >"+file, "sed -i 1d "+file,
		"mv "+file+" "+name, "mv "+file+" "+g.existing(false), "mv "+folder+" "+name, "mv "+folder+" moved && ln -s $PWD/moved "+folder,
		"rm "+file, "rm -r "+folder, "rm "+file+" && mkdir "+file, "mkdir -p "+name, "chmod 750 "+file, "chmod 711 "+folder,
		"cp "+file+" "+name, "cp "+file+" "+file+".copy && rm "+file, "mv ../outside "+name, "ln -sfn "+file+" "+name,
		": >.gitignore", "echo '!*.log' >"+folder+"/.gitignore", "echo src >>.gitignore",
		"git add -A", "git add -f "+file, "commit", "git checkout -q "+file, "git mv "+file+" "+name, "git checkout -q other", "git reset -q --hard", "git clean -qfdx",
	)
}

// usersEdit makes no file through a link, which would leave it unclear whose folder that is.
func (g *generator) usersEdit() {
	g.sh(g.lenient("user", g.pick("echo "+g.line("mine")+" >>"+g.existing(false), "echo "+g.line("mine")+" >"+g.line("notes"))))
}

// usersLines are those that any file in the project holds.
func (g *generator) usersLines() map[string]bool {
	lines := map[string]bool{}
	for _, description := range g.tree(false) {
		for word := range strings.FieldsSeq(description) {
			if strings.HasPrefix(word, "mine-") {
				lines[word] = true
			}
		}
	}
	return lines
}

func (g *generator) turn() Scope {
	r, scope := g.begin()
	for range 1 + g.IntN(4) {
		switch name := g.name(); g.IntN(8) {
		case 0:
			g.usersEdit()
		case 1:
			g.write(r, name, g.lenient("write", g.create("agent", name)))
		case 2:
			g.command(r, g.lenient("command", g.agentsCommand()+"; "+g.agentsCommand()))
		default:
			g.command(r, g.lenient("command", g.agentsCommand()))
		}
	}
	g.end(r)
	g.age()
	g.script.WriteString("the turn ends\n")
	return scope
}

func TestNoUndoLosesTheUsersContentAndARedoRestoresAll(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			g := &generator{project: newProject(t, ""), Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
			defer func() {
				if t.Failed() {
					t.Log("\n" + g.script.String())
				}
			}()
			g.setUp()
			visible := g.visibleFiles()
			request := UndoRequest{Scope: g.turn()}
			if request.Onward = g.IntN(3) == 0; request.Onward {
				g.turn()
			}
			if g.IntN(3) == 0 {
				g.usersEdit()
			}
			g.checkUndo(request, visible)
		})
	}
}

// visibleFiles describes the files that the first rules do not ignore.
func (g *generator) visibleFiles() map[string]string {
	ignored := regexp.MustCompile(`\.log$|\.env$|/project/data(/|$)`)
	files := g.tree(false)
	maps.DeleteFunc(files, func(path, _ string) bool { return ignored.MatchString(path) })
	return files
}

func (g *generator) checkUndo(request UndoRequest, visible map[string]string) {
	review := g.review(request.Scope)
	// A rule that one turn adds holds in the next.
	hidesFiles := request.Onward && strings.Contains(g.script.String(), "echo src >>.gitignore")
	isComplete := !hidesFiles && len(review.Checkouts) == 0 && !strings.Contains(g.script.String(), "user: ") &&
		!slices.ContainsFunc(review.Files, func(file File) bool { return file.Blocked != "" && !file.Undone })
	tree, lines := g.tree(false), g.usersLines()
	wantLines := func(when string) {
		now := g.usersLines()
		for line := range lines {
			// Git has the other branch's lines, and only a redo could bring them here.
			if !now[line] && !strings.Contains(g.sh(`git grep -h `+line+` other -- 2>/dev/null || :`), line) {
				g.Fatalf("%s, %s is in no file", when, line)
			}
		}
	}
	killAt := g.IntN(8)
	if killed, err := g.interrupt(request, killAt, nil); err != nil {
		g.Fatal(err)
	} else if killed {
		fmt.Fprintln(&g.script, "killed at step", killAt)
		g.restart()
		g.store.Recover(g.Context())
	}
	wantLines("after the undo")
	for path, now := range g.tree(false) {
		if visible[path] == now {
			delete(visible, path)
		}
	}
	if isComplete && len(visible) > 0 {
		g.Fatalf("nothing was skipped, yet these are not as before: %q", visible)
	}
	if leftovers := g.sh(`find . -name '.easel-*'`); leftovers != "" {
		g.Fatalf("left behind: %s", leftovers)
	}
	for _, undo := range g.session().Undos.List() {
		g.wantSkipped(g.undo(UndoRequest{UndoID: undo.UndoID}))
	}
	g.wantTree(tree)
	if pending, _ := filepath.Glob(filepath.Join(g.store.journal.Dir, "*.json")); len(pending) > 0 {
		data, _ := os.ReadFile(pending[0])
		g.Fatalf("still pending: %s", data)
	}
}
