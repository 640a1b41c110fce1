package task

import (
	"context"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const (
	setupFilesName    = "setup-files.json"
	setupFilesVersion = 1
)

// setupFiles lists the ignored files that a set-up has made. An archive drops those that are still as it left them.
type setupFiles struct {
	Version int              `json:"version"`
	Files   map[string]stamp `json:"files"`
}

// stamp is a file's size and the time of its last write.
type stamp [2]int64

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// setupList keeps a task's [setupFiles].
type setupList struct{ folder }

// read is empty if the list is missing or damaged, so that every file is kept.
func (l setupList) read() map[string]stamp {
	var list setupFiles
	if jsonfile.Read(l.file(setupFilesName), &list) != nil || list.Version != setupFilesVersion {
		return nil
	}
	return list.Files
}

// watch looks at the ignored files before a set-up. Call listMade after it, which stores the new ones.
func (l setupList) watch(ctx context.Context) (listMade func() []string, err error) {
	worktree, err := l.added().Open(ctx, l.userEnv())
	if err != nil {
		return nil, err
	}
	rootsBefore, before, err := l.ignoredFiles(ctx, worktree)
	if err != nil {
		return nil, err
	}
	return func() []string {
		earlier := l.read()
		roots, files, err := l.ignoredFiles(context.WithoutCancel(ctx), worktree)
		maps.DeleteFunc(files, func(name string, _ stamp) bool {
			old, existed := before[name]
			return existed && earlier[name] != old
		})
		if err == nil {
			err = jsonfile.Write(l.file(setupFilesName), setupFiles{setupFilesVersion, files})
		}
		if err != nil {
			slog.Warn("an archive will keep what a task's set-up has made", "task", l.id, "error", err)
		}
		return slices.DeleteFunc(roots, func(root string) bool { return slices.Contains(rootsBefore, root) })
	}, nil
}

// ignoredFiles lists the files and folders that a rule ignores, and then every file among and in those.
func (l setupList) ignoredFiles(ctx context.Context, worktree git.Worktree) (roots []string, files map[string]stamp, err error) {
	roots, err = worktree.Ignored(ctx)
	files = map[string]stamp{}
	for i := range roots {
		roots[i] = strings.TrimSuffix(roots[i], "/")
		eachFile(filepath.Join(l.worktree(), roots[i]), func(path string, info fs.FileInfo) {
			files[filepath.ToSlash(rebase(path, l.worktree(), "."))] = stampOf(info)
		})
	}
	return roots, files, err
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
