// Package trust tells whether the user trusts a folder, from the files that Pi itself goes by.
package trust

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Saved is the user's saved decision on a folder, or on the nearest one above it. It is nil if there is none.
func Saved(agentDir, dir string) *bool {
	var decisions map[string]*bool
	read(filepath.Join(agentDir, "trust.json"), &decisions)
	resolved, _ := filepath.EvalSymlinks(dir) // an archived task's folder is not there, and has its real name already
	for _, folder := range upwards(cmp.Or(resolved, dir)) {
		for path, decision := range decisions {
			if decision != nil && (path == folder || runtime.GOOS == "windows" && strings.EqualFold(path, folder)) {
				return decision
			}
		}
	}
	return nil
}

// ByDefault is what Pi takes a folder for without asking, if the user has made no decision on it.
func ByDefault(agentDir, dir string) bool {
	var settings struct{ DefaultProjectTrust string }
	read(filepath.Join(agentDir, "settings.json"), &settings)
	return settings.DefaultProjectTrust == "always" || !hasResources(dir)
}

// protected is what Pi loads from a project's .pi folder only if that is trusted.
var protected = []string{"settings.json", "mcp.json", "extensions", "skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"}

func hasResources(dir string) bool {
	home, _ := os.UserHomeDir() // the skills there are the user's own
	return slices.ContainsFunc(protected, func(name string) bool { return exists(dir, ".pi", name) }) ||
		slices.ContainsFunc(upwards(dir), func(folder string) bool { return folder != home && exists(folder, ".agents", "skills") })
}

// upwards lists a folder and those above it.
func upwards(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append([]string{dir}, upwards(parent)...)
	}
	return []string{dir}
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// read leaves value empty if the file is missing or damaged.
func read(path string, value any) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), value)
}
