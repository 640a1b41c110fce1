package workspace

import (
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/internal/ignore"
)

// rulesAbove gathers the ignore rules from the project's folder down to the parent of dir.
func rulesAbove(directory, dir string) ignore.Rules {
	if dir == "." {
		return ignore.Parse([]byte("node_modules/"), ".").With(readRules(directory, ".git/info/exclude", "."))
	}
	parent := filepath.Dir(dir)
	return rulesAbove(directory, parent).With(ownRules(directory, parent))
}

// ownRules are those of dir's own .gitignore.
func ownRules(directory, dir string) ignore.Rules {
	return readRules(directory, filepath.Join(dir, ".gitignore"), dir)
}

func readRules(directory, file, dir string) ignore.Rules {
	data, _, _ := ReadAtMost(directory, file, ignore.MaxFileBytes) // most folders have none
	return ignore.Parse(data, filepath.ToSlash(dir))
}
