package workspace

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

const maxIgnoreBytes = 1 << 20

// ignoreRules are the patterns in force in a folder, weakest first. They are read here, and not asked of git, because
// a repository's configuration can make git run a program.
type ignoreRules []ignoreRule

// An ignoreRule is a pattern with a quick test that rules out most paths, since matching one in full is slow.
type ignoreRule struct {
	gitignore.Pattern
	// literal is a text that every matching path contains.
	literal string
	pairs   pairSet
}

var (
	brackets    = regexp.MustCompile(`\[.*\]`)
	literalRuns = regexp.MustCompile(`[^*?/\\! ]+`)
)

func parseRule(line string, domain []string) ignoreRule {
	rule := ignoreRule{Pattern: gitignore.ParsePattern(line, domain)}
	for _, run := range literalRuns.FindAllString(brackets.ReplaceAllString(line, "?"), -1) {
		if len(run) > len(rule.literal) {
			rule.literal = run
		}
	}
	rule.pairs = pairsIn(rule.literal)
	return rule
}

// A pairSet has a bit for each pair of neighbouring bytes in a text. A text has all the bits of any part of it.
type pairSet uint64

func pairsIn(text string) (set pairSet) {
	for i := 1; i < len(text); i++ {
		set |= 1 << ((text[i-1]*31 + text[i]) % 64)
	}
	return set
}

// rulesAbove gathers the rules from the project's folder down to the parent of dir.
func rulesAbove(projectDir, dir string) ignoreRules {
	if dir == "." {
		return ignoreRules{parseRule("node_modules/", nil)}.read(projectDir, ".git/info/exclude", nil)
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
			rules = append(rules, parseRule(line, domain))
		}
	}
	return rules
}

func (rules ignoreRules) ignores(rel string, isDir bool) bool {
	pairs := pairsIn(rel)
	for i := range slices.Backward(rules) {
		if rule := &rules[i]; rule.pairs&^pairs == 0 && strings.Contains(rel, rule.literal) {
			if result := rule.Match(segments(rel), isDir); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}

func segments(rel string) []string {
	if rel == "." {
		return nil
	}
	return strings.Split(rel, string(filepath.Separator))
}
