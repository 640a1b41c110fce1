package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Path is the settings file of an agent folder.
func Path(agentDir string) string { return filepath.Join(agentDir, "easel", "settings.json") }

// Read gives the settings with their paths made absolute. It takes a missing file as no settings.
func Read(path string) (Values, error) {
	_, values, err := load(path)
	if err != nil {
		return values, err
	}
	return values.resolved(path)
}

func load(path string) (data []byte, values Values, err error) {
	if data, err = readIfPresent(path); err == nil {
		values, err = parse(data)
	}
	if err != nil {
		return nil, Defaults(), refusal.Coded(refusal.ErrConflict, "settings-unreadable", "%s: %v", path, err)
	}
	return data, values, nil
}

func readIfPresent(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

var errEditedMeanwhile = refusal.New(refusal.ErrConflict, "another program keeps changing the settings file; try again")

// update writes what edit changes of the file's values. If another program saves the file meanwhile, it starts again.
func update(path string, edit func(Values) (Values, error)) (after Values, err error) {
	for range 3 {
		if after, err = updateOnce(path, edit); !errors.Is(err, errEditedMeanwhile) {
			break
		}
	}
	return after, err
}

func updateOnce(path string, edit func(Values) (Values, error)) (Values, error) {
	old, before, err := load(path)
	if err != nil {
		return before, err
	}
	after, err := edit(before)
	changed := differences(before, after)
	if err != nil || len(changed) == 0 {
		return after, err
	}
	text := string(old)
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		text = setMember(text, name, changed[name])
	}
	err = replace(path, old, []byte(text))
	if err != nil && !errors.Is(err, errEditedMeanwhile) {
		err = refusal.Coded(refusal.ErrConflict, "settings-unwritable", "cannot write %s: %v", path, err)
	}
	return after, err
}

var firstIndent = regexp.MustCompile(`\{(\s*)"`)

// setMember gives a member of the file's object a value, and leaves every other byte as it is. The text has been parsed.
func setMember(text, name string, value json.RawMessage) string {
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if start < 0 {
		return fmt.Sprintf("{\n  %q: %s\n}\n", name, value)
	}
	// Reading ignores a name's case, and takes the last of several.
	var old gjson.Result
	members := 0
	gjson.Parse(text[start:]).ForEach(func(key, member gjson.Result) bool {
		if members++; strings.EqualFold(key.Str, name) {
			old = member
		}
		return true
	})
	if old.Exists() {
		at := start + old.Index
		return text[:at] + string(value) + text[at+len(old.Raw):]
	}
	if members == 0 {
		return fmt.Sprintf("%s{\n  %q: %s\n%s", text[:start], name, value, text[end:])
	}
	at := len(strings.TrimRight(text[:end], " \t\r\n"))
	return fmt.Sprintf("%s,%s%q: %s%s", text[:at], firstIndent.FindStringSubmatch(text)[1], name, value, text[at:])
}

// replace writes the file that path leads to, if it still holds old. A link stays a link, and the file keeps its mode.
func replace(path string, old, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, err := workspace.RealPath(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return atomicfile.Write(target, data, atomicfile.Options{Perm: mode, Sync: true, BeforeRename: func() error {
		now, err := readIfPresent(path)
		if err == nil && !bytes.Equal(now, old) {
			return errEditedMeanwhile
		}
		return err
	}})
}
