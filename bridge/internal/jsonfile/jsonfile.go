// Package jsonfile reads and writes the small files that Easel keeps for itself.
package jsonfile

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

// Read decodes a file into value.
func Read(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// Write replaces a file in one step, and makes its folder. Only the user can read either. It does not sync, so a
// power cut may lose the write.
func Write(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, data, atomicfile.Options{Perm: 0o600})
}
