package changes

import (
	"context"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/gitcmd"
)

// repository is the project's own, a submodule, or one that merely lies in the project.
type repository struct {
	*gitcmd.Repo
	prefix string // of its paths in the project: empty, or ending in a slash
}

// listed is a file that git does not ignore.
type listed struct {
	gitcmd.Entry // with the path in the project, and with no blob if it is untracked
	repo         *repository
	now          fileStat
}

// statBatch is enough files to make handing them to another goroutine worthwhile.
const statBatch = 512

// lister finds the files of a project. It looks at each while git is still listing the others.
type lister struct {
	folder  folder
	batches [][]listed
	workers sync.WaitGroup
	slots   chan struct{}
}

// listFiles returns, in batches, the files of a repository and of those in it. Some may not exist.
func listFiles(ctx context.Context, repo *gitcmd.Repo) ([][]listed, error) {
	l := lister{folder: folder(repo.Dir), slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	err := l.list(ctx, &repository{Repo: repo})
	l.workers.Wait()
	return l.batches, err
}

func (l *lister) list(ctx context.Context, repo *repository) error {
	untracked := sync.OnceValues(func() ([]string, error) { return repo.Untracked(ctx) })
	l.workers.Go(func() { _, _ = untracked() })

	var nested []string
	batch := make([]listed, 0, statBatch)
	add := func(entry gitcmd.Entry) {
		if entry.Path = repo.prefix + entry.Path; entry.Submodule {
			nested = append(nested, entry.Path)
		} else if batch = append(batch, listed{Entry: entry, repo: repo}); len(batch) == statBatch {
			l.stat(batch)
			batch = make([]listed, 0, statBatch)
		}
	}
	if err := repo.Tracked(ctx, add); err != nil {
		return err
	}
	paths, err := untracked()
	if err != nil {
		return err
	}
	for _, name := range paths {
		name, isRepository := strings.CutSuffix(name, "/")
		add(gitcmd.Entry{Path: name, Submodule: isRepository})
	}
	l.stat(batch)

	for _, dir := range nested {
		if err := l.listNested(ctx, dir); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) listNested(ctx context.Context, dir string) error {
	if _, err := os.Lstat(l.folder.abs(dir + "/.git")); err != nil || dir == "." {
		return nil //nolint:nilerr // a submodule that has not been checked out has no files
	}
	repo, err := gitcmd.Open(ctx, l.folder.abs(dir))
	if repo == nil {
		return err
	}
	return l.list(ctx, &repository{repo, dir + "/"})
}

func (l *lister) stat(batch []listed) {
	l.batches = append(l.batches, batch)
	l.workers.Go(func() {
		l.slots <- struct{}{}
		defer func() { <-l.slots }()
		for len(batch) > 0 {
			batch = l.statSiblings(batch)
		}
	})
}

// statSiblings looks at the leading files that share a folder, and returns the rest. With the folder held open, the
// system need not resolve a whole path for each file.
func (l *lister) statSiblings(files []listed) (rest []listed) {
	parent, _ := path.Split(files[0].Path)
	root, err := os.OpenRoot(l.folder.abs(parent))
	if err != nil { // a folder that cannot be read may still be entered
		files[0].now = l.folder.stat(files[0].Path)
		return files[1:]
	}
	defer root.Close()
	for i := range files {
		dir, name := path.Split(files[i].Path)
		if dir != parent {
			return files[i:]
		}
		files[i].now = statOf(root.Lstat(name))
	}
	return nil
}
