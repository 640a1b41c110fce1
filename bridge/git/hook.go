package git

import (
	"context"
	"math"
	"os"

	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
)

// hookGuard keeps other work out of a commit. A pre-commit hook that formats files adds them as they are on disk, and
// some hooks add every file that has changed.
type hookGuard struct {
	git   runner
	files map[string]File
	// uncommitted has the paths that differed from HEAD before the hook ran. It is nil if no hook was found.
	uncommitted map[string]bool
}

func (c Committer) guardAgainstHook(ctx context.Context, commit Commit) (hookGuard, error) {
	guard := hookGuard{git: c.git, files: map[string]File{}}
	for _, file := range commit.Files {
		guard.files[file.Path] = file
	}
	if !c.hasPreCommitHook() {
		return guard, nil
	}
	entries, err := c.git.with("GIT_OPTIONAL_LOCKS", "0").fields(ctx, nil, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	guard.uncommitted = map[string]bool{}
	for _, entry := range entries {
		guard.uncommitted[entry[len("XY "):]] = true
	}
	return guard, err
}

func (c Committer) hasPreCommitHook() bool {
	_, err := os.Stat(c.repo.preCommit)
	return err == nil
}

// repairs gives the blobs that take other work out of a commit again. What the hook itself wrote stays in it.
func (g hookGuard) repairs(ctx context.Context, committed []Difference) (map[string]Blob, error) {
	repairs := map[string]Blob{}
	for _, d := range committed {
		file, isPlanned := g.files[d.Path]
		switch {
		case !isPlanned && (g.uncommitted == nil || g.uncommitted[d.Path]):
			repairs[d.Path] = d.From
		case file.Part != nil && !IsBlobOf(d.To.ID, file.Part.Data):
			own := *file.Part
			own.Data = g.git.mergeBlob(ctx, file.Working, own.Data, d.To)
			blob, err := g.git.store(ctx, &own)
			if err != nil {
				return nil, err
			}
			if blob != d.To {
				repairs[d.Path] = blob
			}
		}
	}
	return repairs, nil
}

// withHookEdits is what stays staged of a file, with what a hook has changed in the part that was committed.
func (c Committer) withHookEdits(ctx context.Context, file File, committed Blob) *Content {
	if file.Part == nil || IsBlobOf(committed.ID, file.Part.Data) {
		return file.Staged
	}
	return &Content{file.Staged.Mode, c.git.mergeBlob(ctx, file.Part.Data, file.Staged.Data, committed)}
}

// mergeBlob returns ours with the edits that lead from base to a blob, or without them if they touch the same lines.
func (r runner) mergeBlob(ctx context.Context, base, ours []byte, theirs Blob) []byte {
	_ = r.ReadBlobs(ctx, []string{theirs.ID}, math.MaxInt32, func(_ int, data []byte) { // ours is right if this fails
		if merged, ok := linediff.Merge(string(base), string(ours), string(data)); ok {
			ours = []byte(merged)
		}
	})
	return ours
}
