// Package trust reads and saves whether the user trusts a folder, in the files that Pi itself goes by.
package trust

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// Saved is the user's saved decision on a folder, or on the nearest one above it. It is nil if there is none.
func Saved(agentDir, dir string) *bool {
	var decisions map[string]*bool
	read(filepath.Join(agentDir, "trust.json"), &decisions)
	for _, folder := range upwards(filename.Real(dir)) {
		for path, decision := range decisions {
			if decision != nil && isSamePath(path, folder) {
				return decision
			}
		}
	}
	return nil
}

// RefusedSince reports whether a refusal holds for a folder, and may have been saved after a time.
func RefusedSince(agentDir, dir string, since time.Time) bool {
	info, err := os.Stat(filepath.Join(agentDir, "trust.json"))
	if err != nil || info.ModTime().Before(since) {
		return false
	}
	decision := Saved(agentDir, dir)
	return decision != nil && !*decision
}

func isSamePath(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// ByDefault is what Pi takes a folder for without asking, if the user has made no decision on it.
func ByDefault(agentDir, dir string) bool { return Always(agentDir) || len(Resources(dir)) == 0 }

// Always reports whether Pi's settings trust each folder on which the user has made no decision.
func Always(agentDir string) bool {
	var settings struct{ DefaultProjectTrust string }
	read(filepath.Join(agentDir, "settings.json"), &settings)
	return settings.DefaultProjectTrust == "always"
}

// protected is what Pi loads from a project's .pi folder only if that is trusted.
var protected = []string{"settings.json", "mcp.json", "extensions", "skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"}

// Resources lists what Pi loads in a folder only if that is trusted. A path inside the folder is relative.
func Resources(dir string) []string {
	found := []string{}
	for _, name := range protected {
		if exists(dir, ".pi", name) {
			found = append(found, filepath.Join(".pi", name))
		}
	}
	home, _ := os.UserHomeDir() // the skills there are the user's own
	skills := filepath.Join(".agents", "skills")
	for _, folder := range upwards(dir) {
		switch {
		case folder == home || !exists(folder, skills):
		case folder == dir:
			found = append(found, skills)
		default:
			found = append(found, filepath.Join(folder, skills))
		}
	}
	return found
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

var byteOrderMark = []byte("\uFEFF")

// read leaves value empty if the file is missing or damaged.
func read(path string, value any) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(bytes.TrimPrefix(data, byteOrderMark), value)
}
