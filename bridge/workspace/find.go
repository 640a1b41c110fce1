package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Query is a search by name.
type Query struct {
	// Text matches a path that holds its letters in order, in any case. Spaces do not count.
	Text string
	// Type is File or Directory; empty for both.
	Type  string
	Limit int
}

// Find returns the best matches first, as paths from the project's folder; a folder's ends in a slash. It skips .git,
// node_modules and what .gitignore names, but finds any file by its exact path. It looks at the MaxEntries nearest
// entries, and does not follow links to folders.
func Find(ctx context.Context, projectDir string, query Query) ([]string, error) {
	if len(query.Text) > maxPathBytes {
		return nil, fmt.Errorf("a query of %d bytes is %w", len(query.Text), ErrBadPath)
	}
	type match struct {
		path string
		rank int
	}
	var matches []match
	wanted := fold(filepath.ToSlash(query.Text))
	err := walk(ctx, projectDir, func(path, kind string) {
		if query.Type != "" && query.Type != kind {
			return
		}
		if rank := rankOf(fold(path), wanted); rank >= 0 {
			matches = append(matches, match{path, rank})
		}
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(matches, func(a, b match) int {
		depth := strings.Count(a.path, "/") - strings.Count(b.path, "/")
		return cmp.Or(a.rank-b.rank, depth, cmp.Compare(a.path, b.path))
	})

	paths := []string{}
	if info, err := stat(projectDir, query.Text); err == nil && info.Mode().IsRegular() && query.Type != Directory {
		at, _ := locate(projectDir, query.Text) // stat just did
		paths = append(paths, filepath.ToSlash(at.rel))
	}
	for _, match := range matches {
		if len(paths) >= query.Limit {
			break
		}
		if len(paths) == 0 || paths[0] != match.path {
			paths = append(paths, match.path)
		}
	}
	return paths, nil
}

func fold(text string) string { return strings.ToLower(strings.ReplaceAll(text, " ", "")) }

// rankOf is 0 for the best kind of match, and -1 for none.
func rankOf(candidate, wanted string) int {
	if !holdsInOrder(candidate, wanted) {
		return -1
	}
	name := path.Base(candidate)
	return slices.Index([]bool{
		wanted == "" || name == wanted || strings.TrimSuffix(name, path.Ext(name)) == wanted,
		strings.HasPrefix(name, wanted),
		strings.Contains(name, wanted),
		strings.Contains(candidate, wanted),
		holdsInOrder(name, wanted),
		true,
	}, true)
}

func holdsInOrder(text, letters string) bool {
	for _, letter := range letters {
		var found bool
		if _, text, found = strings.Cut(text, string(letter)); !found {
			return false
		}
	}
	return true
}

// walk goes breadth first, so that its limit costs only the deepest files.
func walk(ctx context.Context, projectDir string, visit func(path, kind string)) error {
	type folder struct {
		rel   string
		rules ignoreRules
	}
	top, err := locate(projectDir, ".")
	if err != nil {
		return err
	}
	queue := []folder{{".", rulesAbove(projectDir, ".")}}
	for seen := 0; len(queue) > 0 && seen < MaxEntries && ctx.Err() == nil; queue = queue[1:] {
		dir, rules := queue[0].rel, queue[0].rules
		children, _ := location{rel: dir, root: top.root, target: dir}.readDir() // an unreadable folder has no matches
		seen += len(children)
		if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == ".gitignore" }) {
			rules = rules.enter(projectDir, dir)
		}
		for _, child := range children {
			rel := filepath.Join(dir, child.Name())
			switch {
			case child.Name() == ".git" || rules.ignores(rel, child.IsDir()):
			case child.IsDir():
				visit(filepath.ToSlash(rel)+"/", Directory)
				queue = append(queue, folder{rel, rules})
			case child.Type().IsRegular() || isLinkToFile(projectDir, rel):
				visit(filepath.ToSlash(rel), File)
			}
		}
	}
	return ctx.Err()
}

func isLinkToFile(projectDir, rel string) bool {
	info, err := stat(projectDir, rel)
	return err == nil && info.Mode().IsRegular()
}
