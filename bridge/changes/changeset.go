package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
)

// changeSet is the changes of some turns, as if one turn had made them. It never changes.
type changeSet struct {
	turns            []checkpoint.Record
	changes, folders []checkpoint.Change
	// files has each change as it is shown, without how far it is undone. A large one has no patch; see [changeSet.file].
	files []File
	// merged has the versions that no turn saw, in which the user's edits between two turns come before both.
	merged *checkpoint.Contents
}

func (s Session) newChangeSet(turns []checkpoint.Record) *changeSet {
	set := &changeSet{turns: turns, merged: s.contentsOf(turns)}
	defer set.merged.Close()
	if len(turns) == 1 {
		set.changes, set.folders = turns[0].Changes, turns[0].Folders
	} else {
		set.combine()
	}
	for _, change := range set.changes {
		if change.Additions+change.Deletions > 0 && sizeOf(change.Before)+sizeOf(change.After) > maxEagerBytes {
			file := outlineFile(change)
			file.Deferred = true
			set.files = append(set.files, file)
		} else {
			set.files = append(set.files, describeFile(set.merged, change))
		}
	}
	return set
}

// maxEagerBytes is the most that both sides of a text may have for its patch to be made before anybody asks for it.
const maxEagerBytes = 2 << 20

func sizeOf(v *checkpoint.Version) int64 {
	if v == nil {
		return 0
	}
	return v.Size
}

// file is one of the set's, with its patch.
func (set *changeSet) file(index int, contents *checkpoint.Contents) File {
	if set.files[index].Deferred {
		return describeFile(contents, set.changes[index])
	}
	return set.files[index]
}

func (set *changeSet) combine() {
	files, folders := map[string]checkpoint.Change{}, map[string]checkpoint.Change{}
	for _, turn := range set.turns {
		for _, next := range checkpoint.SplitRenames(turn.Changes) {
			if earlier, ok := files[next.Path]; ok {
				next = set.merged.Chain(earlier, next)
			}
			if files[next.Path] = next; next.Before.Equals(next.After) {
				delete(files, next.Path)
			}
		}
		for _, next := range turn.Folders {
			if earlier, ok := folders[next.Path]; ok {
				next.Before = earlier.Before
			}
			if folders[next.Path] = next; sideMode(next.Before) == sideMode(next.After) {
				delete(folders, next.Path)
			}
		}
	}
	set.changes, set.folders = set.merged.Describe(slices.Collect(maps.Values(files))), slices.Collect(maps.Values(folders))
	checkpoint.Sort(set.folders)
}

// bareFolders leaves out the folders that merely came or went with what is in them.
func bareFolders(folders, files []checkpoint.Change) []checkpoint.Change {
	if len(folders) == 0 {
		return nil
	}
	implied := map[string]bool{}
	for _, name := range pathsOf(slices.Concat(folders, files)) {
		for dir := range disk.Parents(name) {
			implied[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(folders), func(c checkpoint.Change) bool { return implied[c.Path] && (c.Before == nil || c.After == nil) })
}

// open returns the changes of a scope, and their content. Close that after use.
func (s Session) open(ctx context.Context, scope Scope) (*changeSet, *checkpoint.Contents, error) {
	ids, err := s.turnsIn(ctx, scope)
	if err != nil {
		return nil, nil, err
	}
	var key strings.Builder
	fmt.Fprintln(&key, s.id, s.encodings, len(s.store.recordings.unsavedOf(s.id)))
	for _, id := range ids {
		fmt.Fprintln(&key, s.store.records.Stamp(s.id, id))
	}
	set := s.store.reviews.get(key.String())
	if set == nil {
		set = s.newChangeSet(s.readTurns(ids))
		s.store.reviews.put(key.String(), set)
	}
	contents := s.contentsOf(set.turns)
	contents.Adopt(set.merged)
	return set, contents, nil
}

const (
	maxCachedSets    = 8
	maxCachedPatches = 64 << 20
)

// reviewCache has what is costly to work out again each time that a page asks for a review.
type reviewCache struct {
	mu    sync.Mutex
	sets  []cachedSet // the one used last is last
	repos sync.Map    // by folder
	// histories has the latest [history] of each session, by its id.
	histories sync.Map
}

type cachedSet struct {
	key   string
	set   *changeSet
	bytes int
}

func (c *reviewCache) get(key string) *changeSet {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.sets, func(cached cachedSet) bool { return cached.key == key })
	if at < 0 {
		return nil
	}
	found := c.sets[at]
	c.sets = append(slices.Delete(c.sets, at, at+1), found)
	return found.set
}

func (c *reviewCache) put(key string, set *changeSet) {
	if slices.ContainsFunc(set.turns, checkpoint.Record.LacksProof) { // what it says depends on the disk
		return
	}
	added := cachedSet{key: key, set: set}
	for _, file := range set.files {
		added.bytes += len(file.Patch)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	total := added.bytes
	for _, cached := range c.sets {
		total += cached.bytes
	}
	for len(c.sets) > 0 && (len(c.sets) >= maxCachedSets || total > maxCachedPatches) {
		total -= c.sets[0].bytes
		c.sets = slices.Delete(c.sets, 0, 1)
	}
	c.sets = append(c.sets, added)
}

// repo is nil for a folder that git does not know.
func (c *reviewCache) repo(ctx context.Context, folder disk.Folder) *git.Repo {
	if !InRepository(string(folder)) {
		return nil
	}
	repo, known := c.repos.Load(folder)
	if !known {
		opened, err := git.Open(ctx, string(folder))
		if err != nil {
			return nil
		}
		repo, _ = c.repos.LoadOrStore(folder, opened)
	}
	return repo.(*git.Repo)
}
