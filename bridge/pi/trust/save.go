package trust

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const (
	// staleLock is the age at which Pi takes a lock for one that a crashed process has left.
	staleLock = 10 * time.Second
	lockRetry = 20 * time.Millisecond
)

// Save stores a decision on a folder, which is named by its real path, as Pi's /trust does. It leaves a damaged file as it is.
func Save(ctx context.Context, agentDir, folder string, trusted bool) error {
	path := filepath.Join(agentDir, "trust.json")
	unlock, err := lock(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()

	decisions, err := readForUpdate(path)
	if err != nil {
		return err
	}
	maps.DeleteFunc(decisions, func(saved string, _ *bool) bool { return isSamePath(saved, folder) })
	decisions[folder] = &trusted
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(decisions); err != nil {
		return err
	}

	options := atomicfile.Options{Perm: 0o666, Umask: true, Sync: true}
	if info, err := os.Stat(path); err == nil {
		options.Perm, options.Umask = info.Mode().Perm(), false
	}
	target, _ := filepath.EvalSymlinks(path) // it is empty if there is no file yet
	return atomicfile.Write(cmp.Or(target, path), text.Bytes(), options)
}

func readForUpdate(path string) (decisions map[string]*bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]*bool{}, nil
	}
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(bytes.TrimPrefix(data, byteOrderMark), &decisions) != nil || decisions == nil {
		return nil, refusal.Coded(refusal.ErrConflict, "trust-file-damaged", "%s is damaged, and was left as it is; mend or delete it", path)
	}
	return decisions, nil
}

// lock takes the lock that Pi does, which is a folder that exists for as long as it is held.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	for {
		err := os.Mkdir(path, 0o700)
		if !errors.Is(err, fs.ErrExist) {
			return func() { _ = os.Remove(path) }, err // a lock that stays goes stale
		}
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > staleLock {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			continue
		}
		select {
		case <-time.After(lockRetry):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
