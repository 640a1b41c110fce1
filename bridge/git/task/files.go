package task

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// rebase moves a path from one folder to another. A path that is not in the first, in any spelling, stays as it is.
func rebase(path, from, to string) string {
	inside := path
	if !isWithin(inside, from) {
		inside = filename.Spelling(path)
	}
	if relative, err := filepath.Rel(from, inside); err == nil && filepath.IsLocal(relative) {
		return filepath.Join(to, relative)
	}
	return path
}

func copyRegular(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// moveInto moves all that a folder has into another, where it replaces files of the same names. The folder need not
// exist. Some paths in it can be left where they are.
func moveInto(from, to string, except ...string) error {
	var move func(name string) error
	move = func(name string) error {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		info, err := os.Lstat(source)
		if errors.Is(err, fs.ErrNotExist) || slices.Contains(except, name) {
			return nil
		}
		if err != nil {
			return err
		}
		there, _ := os.Lstat(target) // usually nothing is
		if !info.IsDir() || there == nil || !there.IsDir() {
			if there != nil && (there.IsDir() || info.IsDir()) { // a rename replaces only a file with a file
				err = removeAll(target)
			}
			return errors.Join(err, os.Rename(source, target))
		}
		entries, err := os.ReadDir(source)
		for _, entry := range entries {
			err = errors.Join(err, move(path.Join(name, entry.Name())))
		}
		_ = os.Remove(source) // it stays if anything in it did
		return err
	}
	return move(".")
}

// removeAll also removes read-only folders, as Go's module cache has.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // the second try tells what is wrong
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// eachFile visits what is at a path or below it, but for folders. It follows no link, and passes over what it cannot read.
func eachFile(root string, visit func(path string, info fs.FileInfo)) {
	_ = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			visit(path, info)
		}
		return nil
	})
}

// cacheSignature starts the file by which a program says that it can make a folder's content again; see bford.info/cachedir.
const cacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

func isCache(dir string) bool {
	tag, _ := os.ReadFile(filepath.Join(dir, "CACHEDIR.TAG")) // most folders have none
	return bytes.HasPrefix(tag, []byte(cacheSignature))
}

// explainFullDisk also recognises git's report, which has the system's words.
func explainFullDisk(err error) error {
	if err != nil && refusal.CodeOf(err) != "disk-full" && strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error()) {
		return refusal.Coded(refusal.ErrConflict, "disk-full", "the disk is full; make room, and try again (%w)", err)
	}
	return err
}

// maxCompared is the size above which two files of one size pass for the same.
const maxCompared = 1 << 20

// haveSameContent follows links, and is true of two folders.
func haveSameContent(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr != nil || secondErr != nil || !first.Mode().IsRegular() || !second.Mode().IsRegular() {
		return true
	}
	if first.Size() != second.Size() || first.Size() > maxCompared {
		return first.Size() == second.Size()
	}
	firstData, _ := os.ReadFile(a) // one that cannot be read differs
	secondData, _ := os.ReadFile(b)
	return bytes.Equal(firstData, secondData)
}
