package preview

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// SourceHint is where an app's framework says that an element was written. It comes from the app, so it is untrusted.
type SourceHint struct {
	// File is absolute, or a path from the dev server's root, perhaps after a base path.
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Text is that line, if the framework has it.
	Text string `json:"text,omitempty"`
}

const maxSourceBytes = 8 << 20

// FindSources gives the project's file that each hint means, from the project's folder. It is empty unless exactly one
// file fits.
func FindSources(ctx context.Context, directory string, hints []SourceHint) []string {
	all := sync.OnceValue(func() []string {
		names, _ := workspace.Find(ctx, directory, workspace.Query{Type: workspace.File, Limit: workspace.MaxEntries})
		return names // none, if the project cannot be read
	})
	found := make([]string, len(hints))
	for i, hint := range hints {
		found[i] = findSource(directory, hint, all)
	}
	return found
}

func findSource(directory string, hint SourceHint, all func() []string) string {
	fits := func(name string) bool {
		data, _, err := workspace.ReadAtMost(directory, name, maxSourceBytes)
		lines := strings.Split(string(data), "\n")
		return err == nil && hint.Line <= len(lines) &&
			(hint.Text == "" || hint.Line < 1 || strings.TrimSpace(lines[hint.Line-1]) == strings.TrimSpace(hint.Text))
	}
	if abs, err := workspace.Resolve(directory, hint.File); err == nil && filepath.IsAbs(hint.File) && fits(abs) {
		rel, _ := filepath.Rel(directory, abs)
		return filepath.ToSlash(rel)
	}
	wanted := strings.TrimPrefix(path.Clean("/"+filepath.ToSlash(hint.File)), "/")
	if fits(wanted) {
		return wanted
	}
	named := slices.DeleteFunc(slices.Clone(all()), func(name string) bool { return path.Base(name) != path.Base(wanted) })
	// With the line's text to confirm it, the start of the path may be a base path that no folder has.
	for more := true; more; {
		found := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !strings.HasSuffix("/"+name, "/"+wanted) || !fits(name) })
		if len(found) == 1 {
			return found[0]
		}
		_, wanted, more = strings.Cut(wanted, "/")
		more = more && len(found) == 0 && hint.Text != ""
	}
	return ""
}
