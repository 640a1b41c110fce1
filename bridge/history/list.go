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

// Query selects sessions. Each zero value selects all, but for those of subagents.
type Query struct {
	Directory string
	Since     int64 // the earliest time of update
	Limit     int
	// ParentID makes [Store.List] return the sessions of that one's subagents, and no others.
	ParentID string
}

// listedSession is a session with what it is filtered and sorted by.
type listedSession struct {
	id, directory, path string
	updated             int64
	namesAnother        bool // in its header, as a fork and a subagent do
}

func (q Query) admits(session listedSession) bool {
	return session.updated >= q.Since && (q.Directory == "" || samePath(q.Directory, session.directory))
}

// samePath compares as the system does, which on Windows ignores case and the kind of slash.
func samePath(a, b string) bool {
	rel, err := filepath.Rel(a, b)
	return err == nil && rel == "."
}

func newestFirst(a, b listedSession) int {
	if a.updated != b.updated {
		return cmp.Compare(b.updated, a.updated)
	}
	return cmp.Compare(b.path, a.path)
}

// List is the sessions that match, newest first. With a limit it reads through only those that it returns.
func (s *Store) List(ctx context.Context, query Query) ([]Summary, error) {
	var sessions []listedSession
	switch {
	case query.Limit > 0:
		sessions = s.newest(ctx, query)
	case query == Query{}:
		sessions = s.matching(ctx, query, s.fullRecord) // every file will be needed
	default:
		sessions = s.matching(ctx, query, s.partialRecord)
	}
	summaries := collect(ctx, sessions, 0, func(session listedSession) (Summary, bool) {
		// Without a limit, it was checked against its file a moment ago.
		if r, known := s.cache.get(session.path); known && !r.Partial && query.Limit <= 0 {
			return r.Digest.summary(session.path), r.Digest.ParentID == query.ParentID
		}
		summary, err := s.Describe(session.path)
		return summary, err == nil && summary.ParentID == query.ParentID
	})
	s.cache.saveSoon()
	return summaries, ctx.Err()
}

// matching is the sessions that a query's filters admit, newest first.
func (s *Store) matching(ctx context.Context, query Query, readRecord func(path string) (record, error)) []listedSession {
	return slices.DeleteFunc(s.scan(ctx, s.folders(), readRecord), func(session listedSession) bool { return !query.admits(session) })
}

// scan is the sessions in all the folders, newest first.
func (s *Store) scan(ctx context.Context, folders []string, readRecord func(path string) (record, error)) []listedSession {
	paths := sessionPaths(folders)
	s.cache.forgetMissing(paths)
	return s.scanFiles(paths, func(path string) (record, error) {
		if ctx.Err() != nil {
			return record{}, ctx.Err()
		}
		return readRecord(path)
	})
}

// scanFiles is the sessions in some files, newest first. If several files have the same session, the newest is used.
func (s *Store) scanFiles(paths []string, readRecord func(path string) (record, error)) []listedSession {
	sessions := collect(context.Background(), paths, 0, func(path string) (listedSession, bool) {
		r, err := readRecord(path)
		d := &r.Digest
		return listedSession{id: d.ID, directory: d.Directory, path: path, updated: d.updated(), namesAnother: d.StartedFrom != ""}, err == nil
	})
	slices.SortFunc(sessions, newestFirst)
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := make(map[string]bool, len(sessions))
	return slices.DeleteFunc(sessions, func(session listedSession) bool {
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
