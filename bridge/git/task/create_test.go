package task

import (
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

const livedIn = `printf '.env*\nnode_modules/\n*.log\n.pi/\ncerts/\n' >.gitignore
seq 20 >a.txt; seq 20 >b.txt; echo gone >gone.txt; mkdir src; echo src >src/main.js; ln -s a.txt link; echo run >run.sh; chmod +x run.sh; repo
edit s/^1$/staged/ a.txt; git add a.txt; edit s/^20$/unstaged/ a.txt; rm gone.txt; echo new >'new file.txt'
echo KEY=1 >.env; chmod 600 .env; echo KEY=2 >src/.env.local; echo log >debug.log
mkdir -p node_modules/x certs .pi/extensions .pi/sessions; echo x >node_modules/x/.env.example; echo pem >certs/dev.pem
echo guard >.pi/extensions/guard.ts; echo session >.pi/sessions/old.jsonl
`

func TestATaskStartsFromWhatTheUserSeesAndChangesNothingOfTheirs(t *testing.T) {
	w := newWorld(t, livedIn+`printf '#!/bin/sh\ntouch "$(git rev-parse --git-common-dir)/hook-ran"' >.git/hooks/post-checkout
chmod +x .git/hooks/post-checkout; cp .git/hooks/post-checkout .git/hooks/reference-transaction`)
	const theirs = gitState + "; git branch; git stash list; cksum .git/index"
	files, state := filesIn(w.project), w.sh(theirs)
	task := w.create()

	w.equal("the project's files", filesIn(w.project), files)
	w.equal("the project's state", w.sh(theirs), state)
	for _, name := range []string{"debug.log", "node_modules/x/.env.example", "certs/dev.pem", ".pi/sessions/old.jsonl"} {
		delete(files, name)
	}
	w.equal("the task's files", filesIn(task.Directory()), files)
	w.equal("the task's status", w.in(task, "git status --porcelain"), w.sh("git status --porcelain"))
	w.equal("the mode of .env", w.in(task, "ls -l .env | cut -c1-10"), "-rw-------")
	w.equal("a hook has run", exists(filepath.Join(w.project, ".git/hook-ran")), false)
	w.equal("its work", w.work(task), Work{})
	w.equal("its project", w.store.ProjectOf(filepath.Join(task.Directory(), "src")), w.project)
}

func TestWorktreeIncludeReplacesTheDefault(t *testing.T) {
	w := newWorld(t, livedIn+`printf '\357\273\277# keys\r\n*.pem\r\n\r\ndebug.log\r\n' >.worktreeinclude; echo other >node_modules/x/test.pem`)
	task := w.create()
	w.equal("the ignored files", w.in(task, "git ls-files --others --ignored --exclude-standard"), ".pi/extensions/guard.ts\ncerts/dev.pem\ndebug.log")
}

func TestACopiedLinkNeverLeadsIntoTheProject(t *testing.T) {
	w := newWorld(t, `echo '.env*' >.gitignore; echo own >settings; repo; echo secret >../secret
ln -s ../secret .env; ln -s "$PWD/settings" .env.absolute; ln -s settings .env.relative; mkdir .envs; touch .envs/pyvenv.cfg`)
	task := w.create()
	w.equal("what they lead to", w.in(task, "echo changed >settings; cat .env .env.absolute .env.relative"), "secret\nchanged\nchanged")
	w.equal("a Python environment is copied", exists(filepath.Join(task.Directory(), ".envs")), false)
}

func TestAFolderThatCanHaveNoTaskSaysWhyAndIsLeftAsItWas(t *testing.T) {
	for code, script := range map[string]string{
		"task-needs-git":      "echo a >a",
		"no-commit":           "git init -q; echo a >a",
		"task-inside-project": "echo a >a; cd ..; repo",
		"task-ignored-folder": "echo a >a; mkdir ../outer; cd ../outer; echo /scratch >.gitignore; repo; mv ../project scratch; ln -s outer/scratch ../project",
	} {
		w := newWorld(t, script)
		w.project = filename.Real(w.project)
		_, err := w.tryCreate()
		w.refused(err, code)
		w.equal("the tasks", len(w.store.All()), 0)
	}
}

func TestAFilterThatFailsLeavesNothingBehind(t *testing.T) {
	w := newWorld(t, `echo 'a filter=locked' >.gitattributes; echo a >a; repo
git config filter.locked.clean cat; git config filter.locked.smudge 'echo the key is missing >&2; exit 1'; git config filter.locked.required true`)
	if _, err := w.tryCreate(); err == nil || !strings.Contains(err.Error(), "the key is missing") {
		t.Errorf("the error is %v, want the filter's", err)
	}
	w.equal("what is left", w.sh("git for-each-ref refs/easel; git worktree list | wc -l | tr -d ' '; ls ../agent/easel/tasks"), "1")
}

func TestATaskOfASubfolderWorksThereAndNamesFilesFromIt(t *testing.T) {
	w := newWorld(t, "mkdir -p app/web; echo a >app/web/a; echo top >top; touch package-lock.json; repo")
	root := w.project
	w.project = filepath.Join(root, "app/web")
	task := w.create()
	w.equal("its place", w.in(task, "git rev-parse --show-prefix"), "app/web/")
	w.equal("its project", task.Project(), w.project)
	command, err := w.store.SetupCommand(t.Context(), w.project)
	w.must(err)
	w.equal("the suggestion", command, SetupCommand{Command: "cd ../.. && npm ci", Trusted: true})

	w.in(task, "echo b >a; echo changed >../../top")
	done := w.bringBack(task)
	w.equal("the files", done.Files, []string{"a", "../../top"})
	w.equal("the project", w.sh("cat a ../../top"), "b\nchanged")
	w.equal("the log", w.log(task).Undos.List()[0].Files, done.Files)
	w.equal("the undo", w.undo(task, done.UndoID).Restored, done.Files)
}

func TestAProjectThatIsAWorktreeGetsTheWorkAndMayBeRemoved(t *testing.T) {
	w := newWorld(t, "echo a >a; repo; git worktree add -q -b feature ../feature; git worktree add -q --detach ../away; rm -r ../away; echo mine >../feature/a")
	main := w.project
	w.project = filepath.Join(w.dir, "feature")
	task := w.create()
	w.in(task, "echo task >>a")
	w.bringBack(task)
	w.equal("both", w.sh("cat a ../project/a"), "mine\ntask\na")

	w.in(task, "echo more >>a")
	w.archive(task)
	w.shIn(main, "git worktree remove --force ../feature")
	w.use(task)
	w.equal("the task", w.in(task, "cat a"), "mine\ntask\nmore")
	_, err := task.Transfers.BringBack(t.Context(), "")
	w.refused(err, "project-missing")
	w.trash(task)
	w.must(task.Purge(t.Context()))
	w.equal("another program's stale worktree", w.shIn(main, "ls .git/worktrees"), "away")
}

func TestATaskGetsTheInstructionsAboveItsRepository(t *testing.T) {
	w := newWorld(t, "echo shared >../AGENTS.md; echo outer >CLAUDE.md; mkdir -p team/repo; echo team >team/AGENTS.md; cd team/repo; echo a >a; repo")
	w.project = filepath.Join(w.project, "team/repo")
	w.equal("those that Pi would not find by itself", w.in(w.create(), "grep -v '<!--' ../AGENTS.md | grep ."), "outer\nteam")
}

func TestASparseCheckoutStaysSparse(t *testing.T) {
	w := newWorld(t, "mkdir in out; echo a >in/a; echo b >out/b; repo; git sparse-checkout set in; echo mine >in/a")
	task := w.create()
	w.equal("its files", slices.Collect(maps.Keys(filesIn(task.Directory()))), []string{"in/a"})
	w.in(task, "echo task >>in/a")
	w.equal("what comes back", w.bringBack(task).Files, []string{"in/a"})
}

func TestEachTaskHasAFreePortAndNoneOfTheProjectsPython(t *testing.T) {
	w := newWorld(t, "echo a >a; repo")
	t.Setenv("PORT", "1")
	t.Setenv("VIRTUAL_ENV", filepath.Join(w.project, ".venv"))
	t.Setenv("PATH", filepath.Join(w.project, "bin")+":"+os.Getenv("PATH"))
	first, second := w.create(), w.create()
	port := w.info(first).Port
	variables := slices.DeleteFunc(first.Env(), func(v string) bool { return !strings.HasPrefix(v, "PORT=") && !strings.HasPrefix(v, "VIRTUAL_ENV=") })
	w.equal("its variables", variables, []string{"PORT=" + strconv.Itoa(port)})
	w.equal("its own programs come first", slices.Contains(first.Env(), "PATH="+filepath.Join(first.Directory(), "bin")+":"+os.Getenv("PATH")), true)
	w.equal("the two share a port", w.info(second).Port == port, false)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	defer listener.Close()
	taken := listener.Addr().(*net.TCPAddr).Port
	chosen, err := first.maker.choosePort(taken)
	w.must(err)
	w.equal("a restored task keeps a port that is in use", chosen == taken, false)
}

func TestARecordOfVersion1Opens(t *testing.T) {
	w := newWorld(t, "")
	const id = "01900000-0000-7000-8000-000000000000"
	w.must(os.CopyFS(filepath.Join(w.dir, "agent/easel"), os.DirFS("testdata/version1")))
	task, err := w.store.Find(id)
	w.must(err)
	info := w.info(task)
	w.equal("it", []any{info.Title, info.Project, info.Folder, info.Port, info.Change.Additions, info.BroughtBack.UndoID}, []any{"Add a footer", "/projects/site/web", "archived", 40123, 7, "first"})
	w.equal("its set-up's files", setupList{task.folder}.read(), map[string]stamp{"node_modules/x.js": {3, 1700000000000000000}})
	w.equal("its project's command", w.store.readChoice("/projects/site/web").Command, "npm ci")
}
