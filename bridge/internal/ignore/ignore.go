// Package ignore matches paths against the rules of .gitignore files. It runs no git, so it works in any folder, and
// no repository's configuration can make it run a program.
package ignore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// MaxFileBytes is the largest file of rules that is worth reading.
const MaxFileBytes = 1 << 20

// Rules are the patterns in force in a folder, weakest first. Paths have slashes, and all start from the same folder.
type Rules []rule

// A rule is a pattern with a quick test that rules out most paths, since matching one in full is slow.
type rule struct {
	gitignore.Pattern
	// literal is a text that every matching path contains.
	literal string
	pairs   pairSet
}

var (
	brackets    = regexp.MustCompile(`\[.*\]`)
	literalRuns = regexp.MustCompile(`[^*?/\\! ]+`)
)

// Parse reads the rules of a file that lies in dir, which is "." at the top.
func Parse(content []byte, dir string) (rules Rules) {
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, parseRule(line, domain))
		}
	}
	return rules
}

func parseRule(line string, domain []string) rule {
	parsed := rule{Pattern: gitignore.ParsePattern(line, domain)}
	for _, run := range literalRuns.FindAllString(brackets.ReplaceAllString(line, "?"), -1) {
		if len(run) > len(parsed.literal) {
			parsed.literal = run
		}
	}
	parsed.pairs = pairsIn(parsed.literal)
	return parsed
}

// With returns the rules followed by stronger ones.
func (rules Rules) With(stronger Rules) Rules { return append(slices.Clip(rules), stronger...) }

// Ignores reports whether the strongest rule that matches a path excludes it.
func (rules Rules) Ignores(path string, isDir bool) bool {
	pairs := pairsIn(path)
	for i := range slices.Backward(rules) {
		if r := &rules[i]; r.pairs&^pairs == 0 && strings.Contains(path, r.literal) {
			if result := r.Match(strings.Split(path, "/"), isDir); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}

// A pairSet has a bit for each pair of neighbouring bytes in a text. A text has all the bits of any part of it.
type pairSet uint64

func pairsIn(text string) (set pairSet) {
	for i := 1; i < len(text); i++ {
		set |= 1 << ((text[i-1]*31 + text[i]) % 64)
	}
	return set
}
