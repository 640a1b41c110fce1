package workspace

import (
	"io/fs"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

// WriteAtomic is os.WriteFile where a reader sees the old file or the new one, never a part. It confines nothing.
func WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	return atomicfile.Write(path, data, atomicfile.Options{Perm: perm, Sync: true})
}
