package task

import (
	"fmt"
	"os"
	"path/filepath"
)

// instructionNames are the files of which Pi reads the first that a folder has, in its own folder and in each above that.
var instructionNames = []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"}

// copyOuterInstructions gives the task those of the folders above the project's repository, in one file above its worktree.
func (f folder) copyOuterInstructions() error {
	var all []byte
	for dir := filepath.Dir(f.origin.Root); !isWithin(f.worktree(), dir); dir = filepath.Dir(dir) {
		for _, name := range instructionNames {
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				all = fmt.Appendf(nil, "<!-- From %s -->\n%s\n%s", filepath.Join(dir, name), text, all)
				break
			}
		}
		if dir == filepath.Dir(dir) { // the task is on another drive
			break
		}
	}
	path := filepath.Join(filepath.Dir(f.worktree()), "AGENTS.md")
	if all == nil {
		return os.RemoveAll(path)
	}
	return os.WriteFile(path, all, 0o600)
}
