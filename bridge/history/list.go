package history

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Query selects sessions. Each zero value selects all.
type Query struct {
	Directory string
	Since     int64 // the earliest time of update
	Limit     int
}

// sighting is a session with what it is filtered and sorted by.
type sighting struct {
	id, directory, path string
	updated             int64
}

// List is the sessions that match, newest first. With a limit it reads through only those that it returns.
func (s *Store) List(ctx context.Context, query Query) ([]Summary, error) {
	look := s.glance
	if query == (Query{}) {
		look = s.whole // every file will be needed
	}
	sessions := s.matching(ctx, query, look)
	summaries := collect(ctx, sessions, query.Limit, func(session sighting) (Summary, bool) {
		r, known := s.cache.get(session.path) // checked against the file a moment ago
		if known && !r.Partial {
			return r.Digest.summary(session.path), true
		}
		summary, err := s.Describe(session.path)
		return summary, err == nil
	})
	s.cache.saveSoon()
	return summaries, ctx.Err()
}

// matching is the sessions that a query's filters admit, newest first.
func (s *Store) matching(ctx context.Context, query Query, look func(path string) (record, error)) []sighting {
	paths := sessionPaths(s.folders())
	s.cache.forgetMissing(paths)
	sessions := s.survey(paths, func(path string) (record, error) {
		if ctx.Err() != nil {
			return record{}, ctx.Err()
		}
		return look(path)
	})
	return slices.DeleteFunc(sessions, func(session sighting) bool {
		return session.updated < query.Since ||
			query.Directory != "" && filepath.Clean(query.Directory) != filepath.Clean(session.directory)
	})
}

// survey is the sessions in some files, newest first. Of several copies of one, the newest stands for it.
func (s *Store) survey(paths []string, look func(path string) (record, error)) []sighting {
	sessions := collect(context.Background(), paths, 0, func(path string) (sighting, bool) {
		r, err := look(path)
		return sighting{id: r.Digest.ID, directory: r.Digest.Directory, path: path, updated: r.Digest.updated()}, err == nil
	})
	slices.SortFunc(sessions, func(a, b sighting) int {
		if a.updated != b.updated {
			return cmp.Compare(b.updated, a.updated)
		}
		return cmp.Compare(b.path, a.path)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := make(map[string]bool, len(sessions))
	return slices.DeleteFunc(sessions, func(session sighting) bool {
		if seen[session.id] {
			return true
		}
		seen[session.id], s.paths[session.id] = true, session.path
		return false
	})
}

// collect tries items on every core and keeps, in their order, the first limit results, or all if limit is zero.
func collect[Item, Result any](ctx context.Context, items []Item, limit int, try func(Item) (Result, bool)) []Result {
	if limit <= 0 {
		limit = len(items)
	}
	found := make([]*Result, len(items))
	var next, count atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for count.Load() < int64(limit) && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(items) {
					return
				}
				if result, ok := try(items[i]); ok {
					found[i] = &result
					count.Add(1)
				}
			}
		})
	}
	workers.Wait()
	results := make([]Result, 0, min(int(count.Load()), limit))
	for _, result := range found {
		if result != nil && len(results) < limit {
			results = append(results, *result)
		}
	}
	return results
}
