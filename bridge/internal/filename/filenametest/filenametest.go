// Package filenametest lets a test work on either kind of disk, wherever it runs.
package filenametest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/internal/filename"
)

// The two Unicode forms of one name.
const (
	Composed   = "caf\u00e9"
	Decomposed = "cafe\u0301"
)

// simulated has the folders that were given to [IgnoreSpelling].
var simulated sync.Map

func init() { filename.Lstat = lstat }

// IgnoreSpelling has package filename find each file in a folder under any case and form, as on a Mac. All other code,
// and git, still need the real name. To test on a disk that really ignores both, point TMPDIR at one.
func IgnoreSpelling(t *testing.T, dir string) {
	simulated.Store(dir, true)
	t.Cleanup(func() { simulated.Delete(dir) })
}

// NeedExactDisk skips a test of files that cannot exist side by side where it runs.
func NeedExactDisk(t *testing.T) {
	if !filename.MatchingIn(t.TempDir()).IsExact() {
		t.Skip("the temporary folder's disk takes several spellings for one name")
	}
}

func lstat(abs string) (fs.FileInfo, error) {
	for dir := range simulated.Range {
		if rest, isInside := strings.CutPrefix(abs, dir.(string)+string(filepath.Separator)); isInside {
			return os.Lstat(find(dir.(string), rest))
		}
	}
	return os.Lstat(abs)
}

func find(dir, rest string) string {
	for part := range strings.SplitSeq(rest, string(filepath.Separator)) {
		entries, _ := os.ReadDir(dir) // then the path is missing
		for _, entry := range entries {
			if filename.Fold(entry.Name()) == filename.Fold(part) {
				part = entry.Name()
			}
		}
		dir = filepath.Join(dir, part)
	}
	return dir
}
