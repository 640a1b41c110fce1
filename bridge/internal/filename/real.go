package filename

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Spelling is [Listing.Spelling] for an absolute path. The links on it stay.
func Spelling(abs string) string {
	root := filepath.VolumeName(abs) + string(filepath.Separator)
	rest, isAbs := strings.CutPrefix(filepath.Clean(abs), root)
	if !isAbs {
		return abs
	}
	return filepath.Join(root, NewListing(root).Spelling(filepath.ToSlash(rest)))
}

// Resolve gives the real name of what an absolute path reaches: with no link on it, and spelled as its folders list it.
// The path's end may be missing, or be a link to something missing.
func Resolve(abs string) (string, error) {
	followed, err := followLinks(abs)
	if err != nil {
		return "", err
	}
	return Spelling(followed), nil
}

// Real is [Resolve] for a caller that can go on with the path as it is, if that cannot be followed.
func Real(abs string) string {
	if resolved, err := Resolve(abs); err == nil {
		return resolved
	}
	return abs
}

const maxLinks = 40

func followLinks(abs string) (string, error) {
	missing := ""
	for links := 0; links < maxLinks; {
		followed, err := filepath.EvalSymlinks(abs)
		// Neither Dir nor Join will do, since they drop a ".." together with a link before it.
		parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(abs), string(filepath.Separator)))
		if !errors.Is(err, fs.ErrNotExist) || name == "" {
			return filepath.Join(followed, missing), err
		}
		switch target, err := os.Readlink(parent + name); {
		case name == "..": // it leaves a missing folder, and may lead to a link again
			abs, missing, links = filepath.Join(abs, missing), "", links+1
		case err != nil:
			abs, missing = cmp.Or(parent, "."), filepath.Join(name, missing)
		case filepath.IsAbs(target):
			abs, links = target, links+1
		default:
			abs, links = parent+target, links+1
		}
	}
	return "", errors.New("too many links")
}
