package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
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
func Find(ctx context.Context, directory string, query Query) ([]string, error) {
	var finder Finder
	defer finder.remember(nil)
	return finder.Find(ctx, directory, query)
}

// keepNames is how long a Finder remembers a project after its last search.
const keepNames = time.Minute

// Finder is [Find] for someone who is typing: it remembers the last project's names, and reads them again only if
// one of its folders or ignore files has changed. The zero value is ready.
type Finder struct {
	reading sync.Mutex // held while names are checked or read, so that quick keys share one reading

	mu     sync.Mutex // guards the rest
	last   *names
	forget *time.Timer
}

func (f *Finder) remember(last *names) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.forget != nil {
		f.forget.Stop()
	}
	if f.last = last; last != nil {
		f.forget = time.AfterFunc(keepNames, func() { f.remember(nil) })
	}
}

func (f *Finder) namesIn(ctx context.Context, directory string) (all *names, err error) {
	f.reading.Lock()
	defer f.reading.Unlock()
	f.mu.Lock()
	all = f.last
	f.mu.Unlock()
	if all == nil || all.directory != directory || !all.current() {
		// This goes on if the request is cancelled, since the next key needs the same names.
		if all, err = readNames(directory); err != nil {
			return nil, err
		}
	}
	f.remember(all)
	return all, ctx.Err()
}

type match struct {
	*name
	rank int
}

func bestFirst(a, b match) int {
	if order := cmp.Or(a.rank-b.rank, a.depth-b.depth); order != 0 {
		return order
	}
	return cmp.Compare(a.path, b.path)
}

// bestMatches is the first query.Limit matches, in order.
func bestMatches(all []name, query Query) (best []match) {
	wanted := fold(filepath.ToSlash(query.Text))
	for i := range all {
		found := match{&all[i], rankOf(all[i].folded, wanted)}
		if found.rank < 0 || query.Type != "" && query.Type != found.kind() {
			continue
		}
		if len(best) < query.Limit || len(best) > 0 && bestFirst(found, best[len(best)-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, found, bestFirst)
			best = slices.Insert(best, at, found)[:min(len(best)+1, query.Limit)]
		}
	}
	return best
}

// Find is the function of that name.
func (f *Finder) Find(ctx context.Context, directory string, query Query) ([]string, error) {
	if len(query.Text) > maxPathBytes {
		return nil, fmt.Errorf("a query of %d bytes is %w", len(query.Text), ErrBadPath)
	}
	all, err := f.namesIn(ctx, directory)
	if err != nil {
		return nil, err
	}
	paths := []string{}
	if info, err := stat(directory, query.Text); err == nil && info.Mode().IsRegular() && query.Type != Directory {
		at, _ := Locate(directory, query.Text) // it cannot fail, since stat has just located it
		paths = append(paths, filepath.ToSlash(at.Rel))
	}
	for _, match := range bestMatches(all.entries, query) {
		if len(paths) >= query.Limit {
			break
		}
		if len(paths) == 0 || paths[0] != match.path {
			paths = append(paths, match.path)
		}
	}
	return paths, nil
}

func fold(text string) string { return filename.Fold(strings.ReplaceAll(text, " ", "")) }

// rankOf is 0 for the best kind of match, and -1 for none.
func rankOf(candidate, wanted string) int {
	if !holdsInOrder(candidate, wanted) {
		return -1
	}
	name := path.Base(candidate)
	switch {
	case wanted == "" || name == wanted || strings.TrimSuffix(name, path.Ext(name)) == wanted:
		return 0
	case strings.HasPrefix(name, wanted):
		return 1
	case strings.Contains(name, wanted):
		return 2
	case strings.Contains(candidate, wanted):
		return 3
	case holdsInOrder(name, wanted):
		return 4
	}
	return 5
}

func holdsInOrder(text, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(text, letter)
		if at < 0 {
			return false
		}
		text = text[at+1:] // the rest of a character matches nothing
	}
	return true
}
