// Package commandline writes the commands that a user pastes into a terminal on the host.
package commandline

import (
	"regexp"
	"strings"
)

// Shell is a syntax for commands.
type Shell int

// The shells. What is written for PowerShell uses nothing that version 5.1, which comes with Windows, lacks.
const (
	POSIX Shell = iota
	PowerShell
)

// For is the usual shell of a system, named as in runtime.GOOS.
func For(goos string) Shell {
	if goos == "windows" {
		return PowerShell
	}
	return POSIX
}

var (
	plainInPOSIX = regexp.MustCompile(`^[\w./:-]+$`)
	// PowerShell may take a word that starts with a digit for a number, and splits one such as -a.b or -a:b in two.
	plainInPowerShell = regexp.MustCompile(`^(--?[A-Za-z][\w-]*|[A-Za-z][\w./:\\-]*)$`)
	// PowerShell ends a string at a typographic quote too.
	powerShellQuotes = regexp.MustCompile(`['‘’‚‛]`)
)

func (s Shell) quote(word string) string {
	switch {
	case s == POSIX && plainInPOSIX.MatchString(word), s == PowerShell && plainInPowerShell.MatchString(word):
		return word
	case s == PowerShell:
		return powerShellString(word)
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func powerShellString(text string) string {
	return "'" + powerShellQuotes.ReplaceAllString(text, "$0$0") + "'"
}

// Command runs a program with its arguments.
func (s Shell) Command(program string, args ...string) string {
	line := s.quote(program)
	if s == PowerShell && line != program { // without the call operator, it would only print the string
		line = "& " + line
	}
	for _, arg := range args {
		line += " " + s.quote(arg)
	}
	return line
}

// And runs the second command only if the first has succeeded.
func (s Shell) And(first, second string) string {
	if s == PowerShell { // && came with version 7
		return first + "; if ($?) { " + second + " }"
	}
	return first + " && " + second
}

// InDirectory runs a command in a folder, and not at all if that is missing.
func (s Shell) InDirectory(dir, command string) string {
	if s == PowerShell { // it would take brackets for a pattern, even between quotes
		return s.And(s.Command("cd", "-LiteralPath", dir), command)
	}
	return s.And(s.Command("cd", dir), command)
}

// WithVariable runs a command with one more variable in its environment.
func (s Shell) WithVariable(name, value, command string) string {
	if s == PowerShell {
		return "$env:" + name + " = " + powerShellString(value) + "; " + command
	}
	return name + "=" + s.quote(value) + " " + command
}
