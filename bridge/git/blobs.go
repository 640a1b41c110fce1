package git

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
)

// IsBlobOf reports whether a blob holds exactly these bytes.
func IsBlobOf(blob string, data []byte) bool {
	hash := sha1.New()
	if len(blob) == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00%s", len(data), data) // a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil)) == blob
}

// ReadFiles passes on the bytes that each file had when its blob was made, with the entry's index. It leaves out those
// that cannot be had exactly, and blobs of more than limit bytes.
func (r *Repo) ReadFiles(ctx context.Context, entries []Entry, limit int64, yield func(index int, data []byte)) error {
	paths, blobs := make([]string, len(entries)), make([]string, len(entries))
	for i, entry := range entries {
		paths[i], blobs[i] = entry.Path, entry.Blob
	}
	conversions, err := r.attributes(ctx, paths, false)
	if err != nil {
		return err
	}
	return r.ReadBlobs(ctx, blobs, limit, func(index int, blob []byte) {
		entry := entries[index]
		if data, exact := checkOut(blob, entry.Stat.Size); exact && (entry.Verified || conversions[entry.Path] != Filtered) {
			yield(index, data)
		}
	})
}

// ReadBlobs passes on the content of each blob, with its index. It leaves out those that are missing or over the limit.
func (r runner) ReadBlobs(ctx context.Context, ids []string, limit int64, yield func(index int, data []byte)) error {
	if len(ids) == 0 {
		return nil
	}
	return r.run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), []string{"cat-file", "--batch"}, func(stdout *bufio.Reader) error {
		for index := range ids {
			header, err := stdout.ReadBytes('\n')
			if err != nil {
				return err
			}
			_, size, found := bytes.Cut(bytes.TrimSpace(header), []byte(" blob "))
			if !found {
				continue
			}
			length := parseInt(size) + 1 // a newline follows
			if length > limit+1 {
				if _, err := io.CopyN(io.Discard, stdout, length); err != nil {
					return err
				}
				continue
			}
			blob := make([]byte, length)
			if _, err := io.ReadFull(stdout, blob); err != nil {
				return err
			}
			yield(index, blob[:len(blob)-1])
		}
		return nil
	})
}

// checkOut undoes git's own conversions, autocrlf, eol and ident. These only ever remove bytes, so the file's size
// tells whether it had none, or a CR before every LF. For anything between there is no telling where the bytes were.
func checkOut(blob []byte, size int64) (data []byte, exact bool) {
	if int64(len(blob)) == size || size < 0 {
		return blob, true
	}
	data = bytes.ReplaceAll(blob, []byte("\n"), []byte("\r\n"))
	return data, int64(len(data)) == size && !bytes.Contains(blob, []byte("$Id$")) && !bytes.Contains(blob, []byte("\r"))
}
