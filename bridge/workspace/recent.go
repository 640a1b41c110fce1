package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Recent returns the files that were changed last, the latest first. It looks where [Find] does, and leaves out hidden
// files, which tools write more often than users do.
func (f *Finder) Recent(ctx context.Context, directory string, limit int) ([]string, error) {
	all, err := f.namesIn(ctx, directory)
	if err != nil {
		return nil, err
	}
	type file struct {
		path     string
		modified time.Time
	}
	var files []file
	for _, entry := range all.entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if entry.kind() == File && !strings.Contains("/"+entry.path, "/.") {
			files = append(files, file{entry.path, modifiedAt(filepath.Join(directory, entry.path))})
		}
	}
	slices.SortStableFunc(files, func(a, b file) int { return b.modified.Compare(a.modified) })
	paths := []string{}
	for _, recent := range files[:min(limit, len(files))] {
		paths = append(paths, recent.path)
	}
	return paths, nil
}
