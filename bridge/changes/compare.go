package changes

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/pi-easel/pi-easel/bridge/internal/gitcmd"
)

const (
	// clockTick is the coarsest step of any file system's times. Within it, a file can change and keep its stat.
	clockTick = 2 * time.Second
	// clockLag is how far a file's times can be behind the system's clock.
	clockLag = 10 * time.Millisecond
)

// compare passes on each file that now differs from the baseline, with its content.
func (b *baseline) compare(ctx context.Context, yield func(change)) error {
	found := func(c change) {
		if b.mixed[c.Path] {
			c.Unrestorable = reasonMixed
		}
		yield(c)
	}
	var oldRules []gitignore.Pattern
	b.read(ctx, b.suspects(), func(name string, before *version) {
		if after := b.folder.read(name); !before.equals(after) {
			found(change{Path: name, Before: before, After: after})
			oldRules = append(oldRules, ignoreRules(name, before)...)
		}
	})

	appeared, err := b.appeared(ctx)
	if err != nil {
		return err
	}
	// A file that git has only now begun to list may be an old one, which an undo must not delete.
	wasIgnored, forced := gitignore.NewMatcher(oldRules), addedByForce(ctx, appeared)
	for _, file := range appeared {
		switch after := b.folder.read(file.Path); {
		case after == nil:
		case !forced[file.Path] && !wasIgnored.Match(strings.Split(file.Path, "/"), false):
			found(change{Path: file.Path, After: after})
		case file.now.Changed >= b.taken.Add(-clockLag).UnixNano():
			found(change{Path: file.Path, Before: &version{Mode: after.Mode}, After: after, Unrestorable: reasonIgnored})
		}
	}
	return context.Cause(ctx)
}

// suspects lists the known files whose stat does not prove them unchanged, nor their blob.
func (b *baseline) suspects() (paths []string) {
	recent := b.taken.Add(-clockTick).UnixNano()
	for name, base := range b.files {
		stat := b.folder.stat(name)
		if stat == base.stat && (base.copy == nil || stat.Changed < recent) {
			continue
		}
		if base.blob != "" && stat.mode == base.stat.mode && stat.Size == base.stat.Size {
			if now := b.folder.read(name); now != nil && gitcmd.IsBlobOf(base.blob, now.data) {
				continue
			}
		}
		paths = append(paths, name)
	}
	slices.Sort(paths)
	return paths
}

// appeared lists the files that git lists now and did not before.
func (b *baseline) appeared(ctx context.Context) ([]listed, error) {
	if b.repo == nil {
		return nil, nil
	}
	repo, err := gitcmd.Open(ctx, string(b.folder))
	if repo == nil {
		return nil, err
	}
	batches, err := listFiles(ctx, repo)
	files := map[string]listed{}
	for _, batch := range batches {
		for _, file := range batch {
			if b.files[file.Path] == nil && !b.excluded(file.Path) {
				files[file.Path] = file
			}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b listed) int { return strings.Compare(a.Path, b.Path) }), err
}

// ignoreRules returns the rules in a file, if it is a .gitignore.
func ignoreRules(name string, content *version) (rules []gitignore.Pattern) {
	if path.Base(name) != ".gitignore" {
		return nil
	}
	segments := strings.Split(name, "/")
	for line := range strings.Lines(strings.TrimPrefix(content.text(), "\uFEFF")) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
			rules = append(rules, gitignore.ParsePattern(line, segments[:len(segments)-1]))
		}
	}
	return rules
}

// addedByForce finds those of the files that are tracked although git ignores them.
func addedByForce(ctx context.Context, files []listed) map[string]bool {
	forced, asked := map[string]bool{}, map[*repository]bool{}
	for _, file := range files {
		if file.Blob == "" || asked[file.repo] {
			continue
		}
		asked[file.repo] = true
		paths, _ := file.repo.TrackedButIgnored(ctx) // the same command has just listed the files
		for _, name := range paths {
			forced[file.repo.prefix+name] = true
		}
	}
	return forced
}
