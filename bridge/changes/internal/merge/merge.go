// Package merge works out what one folder's files become when they take on the changes that were made in another.
//
// Git says which files have changed since a base. Both folders' files are read from the disk, and not from git, so
// that a file which git converts or filters arrives with the bytes that its author saw.
package merge

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Source is what one repository's files have become since a base.
type Source struct {
	// Path is the repository's place in both folders. It is "." unless it lies within another.
	Path string
	// Git has both trees.
	Git         git.Worktree
	Base, Files string
}

// Cause says why a file cannot be merged.
type Cause string

// The causes. "Ours" is the folder that takes the changes on, and "theirs" the one that has made them.
const (
	SameLines       Cause = "same-lines"
	BothAdded       Cause = "both-added"
	NotText         Cause = "not-text"
	DeletedInOurs   Cause = "deleted-in-ours"
	DeletedInTheirs Cause = "deleted-in-theirs"
	// HasMarkers says that an earlier merge's conflict has not been resolved.
	HasMarkers Cause = "has-markers"
	// Unwritable covers all that is wrong with a file's name or place, and a file that cannot be read.
	Unwritable Cause = "unwritable"
)

// Plan is a merge that has not been written.
type Plan struct {
	// Changes lead from our files as they are to the merged ones.
	Changes   []checkpoint.Change
	Conflicts map[string]Cause
}

// Merger plans one merge.
type Merger struct {
	Ours, Theirs *disk.View
	Contents     *checkpoint.Contents
	// MarkConflicts also plans a change for a file that has a conflict, after which it holds what both sides wrote.
	MarkConflicts bool
}

// maxBytes bounds the files of one merge, since the undo log holds them all in memory as it copies them.
const maxBytes = 512 << 20

var errTooLarge = refusal.Coded(refusal.ErrConflict, "merge-too-large", "the changed files have more than %d MB together; ignore the large ones in git, or commit the task", maxBytes>>20)

// Plan reads files, and writes none.
func (m Merger) Plan(ctx context.Context, sources []Source) (Plan, error) {
	plan, room := Plan{Conflicts: map[string]Cause{}}, int64(maxBytes)
	for _, source := range sources {
		files, err := m.readFiles(ctx, source, &room)
		if err != nil {
			return Plan{}, err
		}
		if err := followRenames(ctx, source, files); err != nil {
			return Plan{}, err
		}
		for _, f := range files {
			merged, conflict := f.merge()
			if conflict != "" {
				plan.Conflicts[f.at.ours], f.at.merged = conflict, f.at.ours
				if merged, err = m.withConflict(ctx, source, f, conflict); err != nil {
					return Plan{}, err
				}
			}
			plan.Changes = append(plan.Changes, m.changes(f, merged)...)
		}
	}
	checkpoint.Sort(plan.Changes)
	return plan, nil
}

// changes lead from our file to the merged one. There are two if that gets another spelling.
func (m Merger) changes(f *file, merged *content) []checkpoint.Change {
	changes := []checkpoint.Change{{Path: f.at.ours, Before: m.version(f.onDisk), After: m.version(merged)}}
	if f.at.merged != f.at.ours {
		changes = []checkpoint.Change{{Path: f.at.ours, Before: changes[0].Before}, {Path: f.at.merged, After: changes[0].After}}
	}
	return slices.DeleteFunc(changes, func(c checkpoint.Change) bool { return c.Before.Equals(c.After) })
}

func (m Merger) version(c *content) *checkpoint.Version {
	if c == nil {
		return nil
	}
	return m.Contents.Add(c.mode, c.data)
}

// readFiles reads each changed file's three sides, by its path in the repository.
func (m Merger) readFiles(ctx context.Context, source Source, room *int64) (map[string]*file, error) {
	differences, err := source.Git.Differences(ctx, source.Base, source.Files)
	if err != nil {
		return nil, err
	}
	files := map[string]*file{}
	var names, blobs []string
	var withBase []*file
	differences = slices.DeleteFunc(differences, func(d git.Difference) bool { return d.From.Mode == git.Submodule || d.To.Mode == git.Submodule })
	for _, d := range m.place(source.Path, differences) {
		if *room -= m.Ours.Stat(d.at.ours).Size + m.Theirs.Stat(d.at.theirs).Size; *room < 0 {
			return nil, errTooLarge
		}
		ours, isOursRead := read(m.Ours, d.at.ours)
		theirs, isTheirsRead := read(m.Theirs, d.at.theirs)
		f := &file{placed: d, onDisk: ours, ours: ours, theirs: theirs, isUnwritable: d.at.isContested || !isOursRead || !isTheirsRead || !utf8.ValidString(d.Path)}
		f.cleans = func(data []byte) bool { return source.Git.Cleans(ctx, d.Path, data, d.From.ID) }
		files[d.Path], names = f, append(names, d.Path)
		if d.From.ID != "" {
			withBase, blobs = append(withBase, f), append(blobs, d.From.ID)
		}
	}
	conversions, err := source.Git.Repo.Conversions(ctx, names)
	if err != nil {
		return nil, err
	}
	for name, f := range files {
		f.conversion = conversions[name]
	}
	err = source.Git.Repo.ReadBlobs(ctx, blobs, maxBytes, func(index int, data []byte) { withBase[index].base = data })
	return files, err
}

// read takes a folder for no file. It reports false for a file that is there and cannot be read.
func read(folder *disk.View, name string) (*content, bool) {
	stat := folder.Stat(name)
	if !stat.Exists || stat.IsDir() {
		return nil, true
	}
	data, ok := folder.Read(name, stat, maxBytes)
	if !ok {
		return nil, false
	}
	return &content{stat.Mode, data}, true
}

// followRenames gives a file that they have renamed the edits that we have made under its old name.
func followRenames(ctx context.Context, source Source, files map[string]*file) error {
	edited := map[string]*file{}
	for name, f := range files {
		if f.theirs == nil && f.ours != nil && !f.isBase(f.ours) {
			edited[name] = f
		}
	}
	if len(edited) == 0 {
		return nil
	}
	renames, err := source.Git.Renames(ctx, source.Base, source.Files)
	for name, old := range edited {
		if renamed := files[renames[name]]; renamed != nil && renamed.ours == nil {
			moved := *renamed
			moved.From, moved.base, moved.ours, moved.cleans = old.From, old.base, old.ours, old.cleans
			if _, conflict := moved.merge(); conflict == "" {
				*renamed, old.ours = moved, nil
			}
		}
	}
	return err
}

// The labels of conflict markers. Markers are only ever written into a task.
const (
	oursLabel   = "this task"
	baseLabel   = "before both"
	theirsLabel = "the project"
)

// withConflict is what a file that has a conflict becomes. Nothing that we have is lost by it.
func (m Merger) withConflict(ctx context.Context, source Source, f *file, conflict Cause) (*content, error) {
	switch {
	case !m.MarkConflicts:
		return f.onDisk, nil
	case conflict == DeletedInOurs:
		return f.theirs, nil
	case conflict != SameLines && conflict != BothAdded:
		return f.onDisk, nil
	}
	marked, err := source.Git.MergeWithMarkers(ctx,
		git.Labelled{Label: oursLabel, Data: f.clean(f.ours.data)}, git.Labelled{Label: baseLabel, Data: f.base}, git.Labelled{Label: theirsLabel, Data: f.clean(f.theirs.data)})
	return &content{f.mergeMode(), f.withOurLineEnds(marked)}, err
}

// countMarkers counts the conflicts that an earlier merge has marked in a text.
func countMarkers(data []byte) int { return strings.Count("\n"+string(data), "\n<<<<<<< "+oursLabel) }
