package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
)

// Entry is a file in the index. A file with a conflict has several.
type Entry struct {
	Path, Mode, Blob string
	// Stat is the file's when git made the blob from it. A Size of -1 takes the blob as it is.
	Stat Stat
	// Racy says that the file was written in the same tick of the clock as the index, so that it may have changed again
	// and kept its Stat.
	Racy bool
	// Unwatched says that git does not look at the file, as outside a sparse checkout.
	Unwatched bool
	// Verified is for the caller to set, if it has seen that the blob holds the file's bytes.
	Verified bool
}

// Stat is what changes whenever a file is written. Times are nanoseconds since 1970.
type Stat struct{ Size, Modified, Changed int64 }

// IndexStamp changes whenever the index does. It runs nothing.
func (r *Repo) IndexStamp() string { return stampOf(r.index) }

// TrustsModes reports whether git takes a file's executable bit from the disk.
func (r *Repo) TrustsModes(ctx context.Context) bool {
	setting, _ := r.output(ctx, nil, "config", "--type=bool", "--get", "core.fileMode") // it fails if that is not set
	return setting != "false\n"
}

// Tracked passes on each entry of the index as git prints it.
func (r *Repo) Tracked(ctx context.Context, yield func(Entry)) error {
	var written int64
	if index, err := os.Stat(r.index); err == nil {
		written = index.ModTime().UnixNano()
	}
	return r.run(ctx, nil, []string{"ls-files", "-z", "--stage", "--debug"}, func(stdout *bufio.Reader) error {
		for {
			entry, err := readEntry(stdout)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			entry.Racy = entry.Stat.Modified >= written
			yield(entry)
		}
	})
}

// Flags of an entry.
const (
	assumeUnchanged = 1 << 15
	skipWorktree    = 1 << 30
)

// readEntry reads "MODE BLOB STAGE\tPATH\0" and the indented lines that --debug adds. Git does not promise their
// format. If it changes, no Stat matches its file, which costs time but not correctness.
func readEntry(stdout *bufio.Reader) (entry Entry, err error) {
	head, err := stdout.ReadSlice(0)
	if err != nil {
		return Entry{}, err
	}
	fields, path, ok := bytes.Cut(head[:len(head)-1], []byte("\t"))
	if !ok {
		return Entry{}, fmt.Errorf("unexpected output %.80q", head)
	}
	mode, fields, _ := bytes.Cut(fields, []byte(" "))
	blob, _, _ := bytes.Cut(fields, []byte(" "))
	entry = Entry{Path: string(path), Blob: string(blob), Mode: string(mode)}
	for next, _ := stdout.Peek(1); string(next) == " "; next, _ = stdout.Peek(1) {
		line, _ := stdout.ReadSlice('\n') // the next read fails too
		switch name, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": ")); string(name) {
		case "ctime":
			entry.Stat.Changed = parseTime(value)
		case "mtime":
			entry.Stat.Modified = parseTime(value)
		case "size":
			size, hexFlags, _ := bytes.Cut(value, []byte("\tflags: "))
			flags, _ := strconv.ParseUint(string(hexFlags), 16, 64)
			entry.Stat.Size, entry.Unwatched = parseInt(size), flags&(assumeUnchanged|skipWorktree) != 0
		}
	}
	return entry, nil
}

func parseTime(value []byte) int64 {
	seconds, nanoseconds, _ := bytes.Cut(value, []byte(":"))
	return parseInt(seconds)*int64(time.Second) + parseInt(nanoseconds)
}

func parseInt(digits []byte) int64 {
	number, _ := strconv.ParseInt(string(digits), 10, 64)
	return number
}
