package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Objects works on a repository's trees and refs, and needs no working tree.
type Objects struct{ git runner }

// Save points a ref at a commit that has a state's files, so that git gc keeps the state and some other trees.
func (o Objects) Save(ctx context.Context, ref string, state State, trees []string) error {
	commit, err := o.commitState(ctx, state, trees)
	if err != nil {
		return err
	}
	return o.git.do(ctx, "update-ref", ref, commit)
}

// DeleteRef succeeds if there is no such ref.
func (o Objects) DeleteRef(ctx context.Context, ref string) error {
	return o.git.do(ctx, "update-ref", "-d", ref)
}

// commitState makes a commit on top of the state's HEAD. Its second parent has the index and the other trees as folders.
func (o Objects) commitState(ctx context.Context, state State, trees []string) (string, error) {
	var folders strings.Builder
	for _, tree := range slices.Compact(slices.Sorted(slices.Values(append([]string{state.Index}, trees...)))) {
		fmt.Fprintf(&folders, "040000 tree %s\t%[1]s\n", tree)
	}
	holder, err := o.git.line(ctx, folders.String(), "mktree")
	if err != nil {
		return "", err
	}
	git := o.git.with("GIT_AUTHOR_NAME", "Easel").with("GIT_AUTHOR_EMAIL", "").with("GIT_COMMITTER_NAME", "Easel").with("GIT_COMMITTER_EMAIL", "")
	holder, err = git.line(ctx, "A task's index and bases\n", "commit-tree", "--no-gpg-sign", holder)
	if err != nil {
		return "", err
	}
	return git.line(ctx, "A task's files\n", "commit-tree", "--no-gpg-sign", "-p", state.Head, "-p", holder, state.Files)
}

// Entries gives all the files and submodules of a tree, by path.
func (o Objects) Entries(ctx context.Context, tree string) (map[string]Blob, error) {
	entries, err := o.git.fields(ctx, nil, "ls-tree", "-r", "-z", "--full-tree", tree)
	blobs := make(map[string]Blob, len(entries))
	addEntries(blobs, entries)
	return blobs, err
}

// Submodules lists the paths in a tree at which another repository belongs.
func (o Objects) Submodules(ctx context.Context, tree string) (paths []string, err error) {
	entries, err := o.Entries(ctx, tree)
	for name, blob := range entries {
		if blob.Mode == Submodule {
			paths = append(paths, name)
		}
	}
	return paths, err
}

// Differences lists the files in which two trees differ.
func (o Objects) Differences(ctx context.Context, from, to string) ([]Difference, error) {
	if from == to {
		return nil, nil
	}
	return o.git.differences(ctx, nil, "diff-tree", "-r", from, to)
}

// Renames gives the new path of each file that git takes for renamed between two trees, by its old one.
func (o Objects) Renames(ctx context.Context, from, to string) (map[string]string, error) {
	fields, err := o.git.fields(ctx, nil, "diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", from, to)
	renames := map[string]string{}
	for rename := range slices.Chunk(fields, 3) { // the status, the old path and the new one
		renames[rename[1]] = rename[2]
	}
	return renames, err
}

// Count is the size of a difference. A binary file has no lines.
type Count struct {
	Files     int `json:"files"`
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
}

// Plus adds two counts.
func (c Count) Plus(other Count) Count {
	return Count{c.Files + other.Files, c.Additions + other.Additions, c.Deletions + other.Deletions}
}

// Count measures how two trees differ, without their submodules.
func (o Objects) Count(ctx context.Context, from, to string) (count Count, err error) {
	if from == to {
		return count, nil
	}
	entries, err := o.git.fields(ctx, nil, "diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=all", from, to)
	for _, entry := range entries { // "ADDED\tDELETED\tPATH", with dashes for a binary file
		columns := strings.SplitN(entry, "\t", 3)
		additions, _ := strconv.Atoi(columns[0])
		deletions, _ := strconv.Atoi(columns[1])
		count = count.Plus(Count{1, additions, deletions})
	}
	return count, err
}

// Revert returns a tree in which each file that differs between two others is as in the first of those.
func (o Objects) Revert(ctx context.Context, tree, from, to string) (reverted string, err error) {
	if tree == to {
		return from, nil
	}
	differences, err := o.Differences(ctx, from, to)
	if err != nil {
		return "", err
	}
	blobs := map[string]Blob{}
	for _, d := range differences {
		blobs[d.Path] = d.From
	}
	err = o.git.withIndex("", func(index runner) error {
		if err := errors.Join(index.do(ctx, "read-tree", tree), index.set(ctx, blobs)); err != nil {
			return err
		}
		reverted, err = index.line(ctx, "", "write-tree")
		return err
	})
	return reverted, err
}

// Labelled is a text, with the name that it has in conflict markers.
type Labelled struct {
	Label string
	Data  []byte
}

// maxConflictStatus is the highest status by which git merge-file counts conflicts. A higher one is a failure.
const maxConflictStatus = 127

// MergeWithMarkers merges two texts that come from a base. Where they conflict, it has all three between markers.
func (o Objects) MergeWithMarkers(ctx context.Context, ours, base, theirs Labelled) ([]byte, error) {
	dir, err := os.MkdirTemp("", "easel-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args, files := []string{"merge-file", "--stdout", "--quiet", "--diff3"}, []string{}
	for i, text := range []Labelled{ours, base, theirs} {
		args, files = append(args, "-L", text.Label), append(files, filepath.Join(dir, strconv.Itoa(i)))
		if err := os.WriteFile(files[i], text.Data, 0o600); err != nil {
			return nil, err
		}
	}
	merged, err := o.git.output(ctx, nil, append(args, files...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() <= maxConflictStatus {
		err = nil
	}
	return []byte(merged), err
}
