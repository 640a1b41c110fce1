package surface

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// moduleFolders is the modules of an agent folder and the projects a and b, all under root.
type moduleFolders struct {
	Modules
	t    *testing.T
	root string
}

func newModuleFolders(t *testing.T) *moduleFolders {
	t.Helper()
	f := &moduleFolders{t: t, root: t.TempDir()}
	for _, file := range []string{"agent/user.js", "agent-other/near.js", "a/own.js", "b/own.js"} {
		f.must(os.MkdirAll(filepath.Dir(f.path(file)), 0o700))
		f.must(os.WriteFile(f.path(file), nil, 0o600))
	}
	return f
}

func (f *moduleFolders) path(name string) string { return filepath.Join(f.root, name) }

func (f *moduleFolders) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *moduleFolders) add(project, id, file string) bool {
	f.t.Helper()
	added, err := f.RegisterFor(f.path(project), f.path("agent"), id, f.path(file))
	f.must(err)
	return added
}

func (f *moduleFolders) expect(project string, files ...string) {
	f.t.Helper()
	if !slices.EqualFunc(f.For(f.path(project)), files, func(m Module, file string) bool { return m.Path == f.path(file) }) {
		f.t.Errorf("project %s loads %v, want %v", project, f.For(f.path(project)), files)
	}
}

func TestModuleLoadsOnlyForItsProjectUnlessItIsInTheAgentFolder(t *testing.T) {
	f := newModuleFolders(t)
	f.add("a", "near", "agent-other/near.js")
	f.add("a", "own", "a/own.js")
	f.add("a", "user", "agent/user.js")
	f.add("b", "own", "b/own.js")
	f.expect("a", "agent-other/near.js", "a/own.js", "agent/user.js")
	f.expect("b", "b/own.js", "agent/user.js")
	f.expect("a/inner", "agent/user.js")
	if f.add("b", "user", "agent/user.js") || f.add("b", "own", "b/own.js") {
		t.Error("a module that was registered again counts as new")
	}
}

func TestProjectsModuleReplacesAUserWideOneThereAlone(t *testing.T) {
	f := newModuleFolders(t)
	f.add("a", "list", "a/own.js")
	f.add("b", "list", "agent/user.js")
	f.expect("a", "a/own.js")
	f.expect("b", "agent/user.js")
}

func TestModuleOfTwoProjectsHasOneURL(t *testing.T) {
	f := newModuleFolders(t)
	if !f.add("a", "near", "agent-other/near.js") || !f.add("b", "near", "agent-other/near.js") {
		t.Error("the module is new to each project")
	}
	if all := f.All(); len(all) != 1 || !slices.Equal(all, f.For(f.path("b"))) {
		t.Errorf("modules: %v", all)
	}
}

func TestModulesAreFoundThroughSymbolicLinks(t *testing.T) {
	f := newModuleFolders(t)
	f.must(os.Symlink(f.path("a"), f.path("link-to-a")))
	f.must(os.Symlink(f.path("agent"), f.path("link-to-agent")))
	f.must(os.Symlink(f.path("agent-other/near.js"), f.path("agent/linked.js")))
	f.add("link-to-a", "own", "a/own.js")
	f.add("a", "user", "link-to-agent/user.js")
	f.add("a", "linked", "agent/linked.js")
	f.expect("a", "agent/linked.js", "a/own.js", "link-to-agent/user.js")
	f.expect("link-to-a", "agent/linked.js", "a/own.js", "link-to-agent/user.js")
	f.expect("b", "agent/linked.js", "link-to-agent/user.js")
}
