package workspace

import (
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/internal/ignore"
)

// rulesAbove gathers the ignore rules from the project's folder down to the parent of dir.
func rulesAbove(projectDir, dir string) ignore.Rules {
	if dir == "." {
		return ignore.Parse([]byte("node_modules/"), ".").With(readRules(projectDir, ".git/info/exclude", "."))
	}
	parent := filepath.Dir(dir)
	return rulesAbove(projectDir, parent).With(ownRules(projectDir, parent))
}

// ownRules are those of dir's own .gitignore.
func ownRules(projectDir, dir string) ignore.Rules {
	return readRules(projectDir, filepath.Join(dir, ".gitignore"), dir)
}

func readRules(projectDir, file, dir string) ignore.Rules {
	data, _, _ := ReadAtMost(projectDir, file, ignore.MaxFileBytes) // most folders have none
	return ignore.Parse(data, filepath.ToSlash(dir))
}
