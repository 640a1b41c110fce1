package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

const maxIgnoreBytes = 1 << 20

// ignoreRules are the patterns in force in a folder, weakest first. They are read here, and not asked of git, because
// a repository's configuration can make git run a program.
type ignoreRules []gitignore.Pattern

// rulesAbove gathers the rules from the project's folder down to the parent of dir.
func rulesAbove(projectDir, dir string) ignoreRules {
	if dir == "." {
		return ignoreRules{gitignore.ParsePattern("node_modules/", nil)}.read(projectDir, ".git/info/exclude", nil)
	}
	parent := filepath.Dir(dir)
	return rulesAbove(projectDir, parent).enter(projectDir, parent)
}

// enter adds the rules of dir's own .gitignore.
func (rules ignoreRules) enter(projectDir, dir string) ignoreRules {
	return rules.read(projectDir, filepath.Join(dir, ".gitignore"), segments(dir))
}

func (rules ignoreRules) read(projectDir, file string, domain []string) ignoreRules {
	data, _, _ := ReadAtMost(projectDir, file, maxIgnoreBytes) // most folders have none
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, gitignore.ParsePattern(line, domain))
		}
	}
	return rules
}

func (rules ignoreRules) ignores(rel string, isDir bool) bool {
	return gitignore.NewMatcher(rules).Match(segments(rel), isDir)
}

func segments(rel string) []string {
	if rel == "." {
		return nil
	}
	return strings.Split(rel, string(filepath.Separator))
}
