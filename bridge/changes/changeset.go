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

func (t turnStore) newChangeSet(turns []checkpoint.Record) *changeSet {
	set := &changeSet{turns: turns, merged: t.dir.contentsOf(turns)}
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
func (t turnStore) open(ctx context.Context, scope Scope) (*changeSet, *checkpoint.Contents, error) {
	ids, err := t.in(ctx, scope)
	if err != nil {
		return nil, nil, err
	}
	var key strings.Builder
	fmt.Fprintln(&key, t.sessionID, t.dir.encodings, len(t.recordings.unsavedOf(t.sessionID)))
	for _, id := range ids {
		fmt.Fprintln(&key, t.records.Stamp(t.sessionID, id))
	}
	set := t.sets.get(key.String())
	if set == nil {
		set = t.newChangeSet(t.read(ids))
		t.sets.put(key.String(), set)
	}
	contents := t.dir.contentsOf(set.turns)
	contents.Adopt(set.merged)
	return set, contents, nil
}

const (
	maxCachedSets    = 8
	maxCachedPatches = 64 << 20
)

// setCache has the latest change sets, which are costly to work out again each time that a page asks for a review.
type setCache struct {
	mu   sync.Mutex
	sets []cachedSet // the one used last is last
}

type cachedSet struct {
	key   string
	set   *changeSet
	bytes int
}

func (c *setCache) get(key string) *changeSet {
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

func (c *setCache) put(key string, set *changeSet) {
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

// pathsOf lists both names of a renamed file.
func pathsOf(changes []checkpoint.Change) []string {
	paths := []string{}
	for _, change := range changes {
		paths = append(paths, change.Path, change.OldPath())
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
