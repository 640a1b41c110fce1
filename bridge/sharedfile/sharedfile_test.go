package sharedfile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestALockIsWaitedForUntilItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "new", "lock")
		unlock, err := Lock(t.Context(), path, time.Second)
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(1500*time.Millisecond, unlock)
		if _, err := Lock(t.Context(), path, time.Second); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("while it is held: %v", err)
		}
		if unlock, err = Lock(t.Context(), path, time.Second); err != nil {
			t.Fatalf("once it is free: %v", err)
		}
		unlock()
	})
}

func TestOnlyAFileThatNoBuildCanReadIsDamaged(t *testing.T) {
	type record struct{ Name string }
	for content, want := range map[string]struct {
		name             string
		fails, isDamaged bool
	}{
		`{"version": 2, "name": "a"}`: {name: "a"},
		`{"version": 3, "name": [1]}`: {fails: true},
		`{"version": 2, "name": [1]}`: {fails: true, isDamaged: true},
		`{"version": 2, "name": "cut`: {fails: true, isDamaged: true},
		`{"name": "has no version"}`:  {fails: true, isDamaged: true},
	} {
		path := filepath.Join(t.TempDir(), "file.json")
		_ = os.WriteFile(path, []byte(content), 0o600)
		got, err := Read[record](path, 2)
		if got.Name != want.name || (err != nil) != want.fails || errors.Is(err, ErrDamaged) != want.isDamaged {
			t.Errorf("%s: %+v, %v", content, got, err)
		}
	}
}
