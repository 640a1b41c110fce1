package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	dir := newProject(t, map[string]string{"small": "12345", "huge": ""})
	must(t, os.Truncate(filepath.Join(dir, "huge"), MaxFileBytes+1))
	if _, _, err := Read(dir, "huge"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
	if _, _, err := ReadAtMost(dir, "small", 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
	_, _, err := ReadAtMost(dir, "small", 5)
	must(t, err)
}
