// Package settings reads and changes Easel's own settings, <agent dir>/easel/settings.json.
//
// The file is the user's alone: a project's files never set these. The user may edit it by hand at any time, so a change
// reads it afresh, and rewrites only the values that it names.
package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

// MaxPort is the highest port that there is.
const MaxPort = 65535

// Values are the settings, with the default for each that the file leaves out.
type Values struct {
	Port int `json:"port"`
	// AllowOrigin is spelled as by [ParseOrigin].
	AllowOrigin []string `json:"allowOrigin"`
	UIDir       string   `json:"uiDir"`
	Record      string   `json:"record"`
	MaxWorkers  int      `json:"maxWorkers"`
	// Remember lets the browsers' keys outlast the host's orderly exit.
	Remember    bool `json:"remember"`
	Checkpoints bool `json:"checkpoints"`
	// Browser is the program that is the host's own browser.
	Browser string `json:"browser"`
}

// Defaults are the values of an empty file.
func Defaults() Values {
	return Values{Port: 4747, AllowOrigin: []string{}, MaxWorkers: 8, Checkpoints: true}
}

// byteOrderMark is what some editors on Windows start a file with.
const byteOrderMark = "\ufeff"

// originList may be written as one string.
type originList []string

func (o *originList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// parse takes an empty file as no settings.
func parse(data []byte) (Values, error) {
	if data = bytes.TrimPrefix(data, []byte(byteOrderMark)); len(bytes.TrimSpace(data)) == 0 {
		return Defaults(), nil
	}
	file := struct {
		Values
		AllowOrigin originList `json:"allowOrigin"`
	}{Values: Defaults()}
	if err := json.Unmarshal(data, &file); err != nil {
		return Values{}, explainJSON(data, err)
	}
	values := file.Values
	values.MaxWorkers = cmp.Or(values.MaxWorkers, Defaults().MaxWorkers)
	for _, list := range file.AllowOrigin {
		origins, err := ParseOrigins(list)
		if err != nil {
			return Values{}, err
		}
		values.AllowOrigin = union(values.AllowOrigin, origins)
	}
	return values, values.check()
}

func explainJSON(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset-1], []byte("\n"))
		return fmt.Errorf("line %d: %w; the file must be JSON in UTF-8, without comments or trailing commas", line, err)
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	name := strings.TrimPrefix(wrong.Field, "Values.")
	switch wrong.Type.Kind() {
	case reflect.Int:
		return fmt.Errorf("%s must be a whole number, without quotes", name)
	case reflect.Bool:
		return fmt.Errorf("%s must be true or false, without quotes", name)
	case reflect.Struct:
		return errors.New(`the file must hold one object, such as {"port": 4747}`)
	default:
		return fmt.Errorf("%s must be text, in quotes", name)
	}
}

func (v Values) check() error {
	switch {
	case v.Port < 0 || v.Port > MaxPort:
		return errPort
	case v.MaxWorkers < 1:
		return errMaxWorkers
	}
	return nil
}

// resolved makes the paths absolute. Relative ones start at the folder of the settings file.
func (v Values) resolved(file string) (Values, error) {
	var uiErr, recordErr error
	v.UIDir, uiErr = Absolute(v.UIDir, filepath.Dir(file))
	v.Record, recordErr = Absolute(v.Record, filepath.Dir(file))
	return v, errors.Join(uiErr, recordErr)
}

// Absolute resolves a path that may be empty, start with ~, or be relative to base.
func Absolute(path, base string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	if path == "" || filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Abs(filepath.Join(base, path))
}
