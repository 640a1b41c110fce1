package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

// settings is <agent dir>/easel/settings.json. It is the user's alone: a project's files never set these.
type settings struct {
	Port        *int    `json:"port"`
	AllowOrigin origins `json:"allowOrigin"`
	UIDir       string  `json:"uiDir"`
	Record      string  `json:"record"`
	MaxWorkers  int     `json:"maxWorkers"`
	Remember    bool    `json:"remember"`
	Checkpoints *bool   `json:"checkpoints"`
	Browser     string  `json:"browser"`
}

// origins is a list, which may be written as one string.
type origins []string

func (o *origins) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// readSettings takes a missing or empty file as no settings.
func readSettings(path string) (s settings, err error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); len(bytes.TrimSpace(data)) == 0 {
		return s, nil
	}
	err = json.Unmarshal(data, &s)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset-1], []byte("\n"))
		return s, fmt.Errorf("line %d: %w; the file must be JSON in UTF-8, without comments or trailing commas", line, err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Type.Kind() == reflect.Int {
		return s, fmt.Errorf("%s must be a whole number, without quotes", wrong.Field)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Type.Kind() == reflect.Bool {
		return s, fmt.Errorf("%s must be true or false, without quotes", wrong.Field)
	}
	return s, err
}

func (o *options) settingsPath() string { return filepath.Join(o.agentDir, "easel", "settings.json") }

// applySettings reads the settings over the options. Relative paths start at the settings' own folder.
func (o *options) applySettings() (err error) {
	path := o.settingsPath()
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	s, err := readSettings(path)
	if err != nil {
		return err
	}
	if s.Port != nil {
		o.port = *s.Port
	}
	o.remember = s.Remember
	o.noCheckpoints = s.Checkpoints != nil && !*s.Checkpoints
	o.browser = cmp.Or(s.Browser, o.browser)
	o.maxWorkers = cmp.Or(s.MaxWorkers, o.maxWorkers)
	if len(s.AllowOrigin) > 0 {
		err = o.allowOrigin(strings.Join(s.AllowOrigin, ","))
	}
	var uiErr, recordErr error
	o.uiDir, uiErr = absolute(s.UIDir, filepath.Dir(path))
	o.record, recordErr = absolute(s.Record, filepath.Dir(path))
	return errors.Join(err, uiErr, recordErr, o.check(nil))
}
