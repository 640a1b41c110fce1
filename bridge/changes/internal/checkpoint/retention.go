package checkpoint

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// usage is an estimate of the store's size, which spares most turns a walk through it.
type usage struct {
	measured atomic.Bool
	bytes    atomic.Int64
}

func (u *usage) add(bytes int64) { u.bytes.Add(bytes) }

// Trim drops the oldest content if the store has outgrown its limit.
func (s *Store) Trim() {
	if s.usage.measured.Swap(true) && s.usage.bytes.Load() <= s.MaxBytes {
		return
	}
	files, total := s.storedFiles(), int64(0)
	for _, file := range files {
		total += file.Size()
	}
	if total > s.MaxBytes {
		// Making some room keeps the next turns from walking the store again.
		for _, file := range files {
			if total > s.MaxBytes/10*9 && os.Remove(file.path) == nil {
				total -= file.Size()
			}
		}
	}
	s.usage.bytes.Store(total)
}

type storedFile struct {
	fs.FileInfo
	path string
}

// storedFiles lists the files in the order in which they are dropped, each kind oldest first.
func (s *Store) storedFiles() (files []storedFile) {
	_ = filepath.Walk(s.Dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files = append(files, storedFile{info, path})
		}
		return nil // another sidecar may be removing files too
	})
	slices.SortFunc(files, func(a, b storedFile) int {
		return cmp.Or(worth(a.Name())-worth(b.Name()), a.ModTime().Compare(b.ModTime()))
	})
	return files
}

// worth puts records last, and before them what undos removed from projects, since that may exist nowhere else.
func worth(name string) int {
	switch {
	case filepath.Ext(name) == ".json", filepath.Ext(name) == "":
		return 2
	case strings.HasPrefix(name, UndoPrefix):
		return 1
	}
	return 0
}
