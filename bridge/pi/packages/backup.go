package packages

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/git"
)

// backup is a copy of what the user may have added to a clone, or changed in it.
type backup struct {
	clone, dir string
	// files are the copies outside .git, by their paths from dir.
	files []string
	// head is the clone's commit, if .git was copied too.
	head string
}

// backUp makes a new folder in parent. It leaves out what npm has made, and makes again.
func backUp(ctx context.Context, p Package, parent string, env []string) (b *backup, err error) {
	clone := p.Path
	work := git.LocalWork{Changed: []string{"."}} // if git cannot tell, anything may be the user's
	if isClone(clone) {
		if found, err := git.FindLocalWork(ctx, clone, env); err == nil {
			work = found
		}
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	b = &backup{clone: clone}
	if b.dir, err = os.MkdirTemp(parent, filepath.Base(clone)+time.Now().Format("-2006-01-02-")); err != nil {
		return nil, err
	}
	added := slices.DeleteFunc(slices.Concat(work.Untracked, work.Ignored), func(path string) bool {
		return isMadeByNPM(path) || p.IsEasel && isEaselsBuild(path)
	})
	for _, path := range slices.Concat(work.Changed, added) {
		err = errors.Join(err, b.copyTree(ctx, filepath.FromSlash(path)))
	}
	if work.InRepository {
		files := b.files
		err = errors.Join(err, b.copyTree(ctx, ".git"))
		b.files = files
		b.head, _ = git.HeadOf(ctx, clone) // without it, the copy of .git is kept
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.dir))
	}
	return b, nil
}

func (b *backup) copyTree(ctx context.Context, top string) error {
	return filepath.WalkDir(filepath.Join(b.clone, top), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // the user has deleted a tracked file
			return nil
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		}
		name, err := filepath.Rel(b.clone, path)
		switch {
		case err != nil:
			return err
		case name == "node_modules" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(b.dir, name), 0o700)
		}
		return b.copyFile(name, entry)
	})
}

// isMadeByNPM takes an untracked path, with slashes.
func isMadeByNPM(path string) bool {
	return path == "package-lock.json" || slices.Contains(strings.Split(path, "/"), "node_modules")
}

// isEaselsBuild is true of what Easel's installation makes in its own clone, which is large and differs each time.
func isEaselsBuild(path string) bool {
	return slices.ContainsFunc([]string{"bin/", ".tools/", "httpfront/web/dist/"}, func(folder string) bool { return strings.HasPrefix(path, folder) })
}

func (b *backup) copyFile(name string, entry fs.DirEntry) error {
	from, to := filepath.Join(b.clone, name), filepath.Join(b.dir, name)
	info, err := entry.Info()
	if _, copied := os.Lstat(to); err != nil || copied == nil { // git may list a path twice
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	switch info.Mode().Type() {
	case 0:
		b.files = append(b.files, name)
		return copyContent(from, to, info.Mode().Perm())
	case fs.ModeSymlink:
		b.files = append(b.files, name)
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	return nil // a socket or a pipe has no content
}

func copyContent(from, to string, perm fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// keepWhatIsLost deletes each copy that the clone still has, byte for byte. It returns the folder if anything is left in it.
func (b *backup) keepWhatIsLost() string {
	// A copy that cannot be deleted does no harm.
	if head, err := git.HeadOf(context.Background(), b.clone); err == nil && head == b.head && isClone(b.clone) {
		_ = os.RemoveAll(filepath.Join(b.dir, ".git"))
	}
	for _, name := range b.files {
		if saved := fingerprint(filepath.Join(b.dir, name)); saved != "" && saved == fingerprint(filepath.Join(b.clone, name)) {
			_ = os.Remove(filepath.Join(b.dir, name))
		}
	}
	if removeEmptyFolders(b.dir) {
		return ""
	}
	return b.dir
}

// fingerprint is empty for a file that cannot be read.
func fingerprint(path string) string {
	if target, err := os.Readlink(path); err == nil {
		return "link " + target
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return ""
	}
	return "file " + string(digest.Sum(nil))
}

// removeEmptyFolders reports whether dir itself is gone. It leaves a repository whole, since git needs its empty folders.
func removeEmptyFolders(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != ".git" {
			removeEmptyFolders(filepath.Join(dir, entry.Name()))
		}
	}
	return os.Remove(dir) == nil
}
