package attachments

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// chunkBytes is how much of a file is searched at a time, since a session's file can be larger than memory allows.
const chunkBytes = 1 << 20

// IsNamedIn reports whether any of some JSON files names a file that was attached in a session. A file that cannot be
// read counts as naming one, since it proves nothing. If the session has no attached files, none is read.
func (s Store) IsNamedIn(sessionID string, files iter.Seq[string]) bool {
	if _, err := os.Lstat(s.Dir(sessionID)); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	folder := filepath.Join(filepath.Base(s.dir), sessionID)
	asInJSON := []byte(strings.ReplaceAll(folder, `\`, `\\`))
	buffer := make([]byte, len(asInJSON)+chunkBytes)
	for path := range files {
		found, err := contains(path, asInJSON, buffer)
		if found || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return false
}

func contains(path string, wanted, buffer []byte) (bool, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return false, err
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	for kept := 0; ; {
		count, err := file.Read(buffer[kept:])
		text := buffer[:kept+count]
		switch {
		case bytes.Contains(text, wanted):
			return true, nil
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, err
		}
		// The end of each chunk is searched again with the next, in case the text lies across both.
		kept = copy(buffer, text[max(len(text)-len(wanted), 0):])
	}
}
