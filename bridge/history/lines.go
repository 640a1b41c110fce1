package history

import (
	"bytes"
	"hash/crc32"
	"io"
	"io/fs"
	"unsafe"
)

// line is one line of a session file, without the space around it.
// Its text is borrowed from a buffer: whatever outlives the callback must be cloned.
type line struct {
	text   string
	offset int64
}

// eachLine visits the lines between two offsets until visit returns false, and returns where to go on
// from. A last line that is still being written is left for the next time.
func eachLine(file io.ReaderAt, from, to int64, visit func(line) bool) (int64, error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	reader := chunkReader{file: file, offset: from, end: to}
	for {
		next, err := reader.read(buffer)
		if err != nil || len(next.data) == 0 {
			return reader.offset, err
		}
		for l := range next.lines {
			if !visit(l) {
				return l.offset + int64(len(l.text)), nil
			}
		}
	}
}

func trimLine(data []byte, offset int64) line {
	text := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if len(text) == 0 {
		return line{}
	}
	return line{borrow(text), offset + int64(cap(data)-cap(text))}
}

// borrow lets a buffer be scanned as a string without a copy.
func borrow(data []byte) string {
	return unsafe.String(unsafe.SliceData(data), len(data))
}

// stamp tells whether a file has changed.
type stamp struct {
	Size    int64
	ModTime int64
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{Size: info.Size(), ModTime: info.ModTime().UnixNano()}
}

// bookmark is how far a file has been read.
type bookmark struct {
	Stamp  stamp
	Offset int64
	Seal   uint32 // checksumEnds at Offset; the cache file stores it under this name
}

// validFor reports whether the file has only grown since the bookmark. Pi appends, but rewrites an old format in place.
func (b bookmark) validFor(file io.ReaderAt, now stamp) bool {
	return now == b.Stamp || now.Size > b.Stamp.Size && checksumEnds(file, b.Offset) == b.Seal
}

// advance visits the lines that are new since the bookmark, and moves it.
func (b *bookmark) advance(file io.ReaderAt, now stamp, visit func(line) bool) error {
	if now == b.Stamp {
		return nil
	}
	offset, err := eachLine(file, b.Offset, now.Size, visit)
	if err != nil {
		return err
	}
	*b = bookmark{Stamp: now, Offset: offset, Seal: checksumEnds(file, offset)}
	return nil
}

// checksumEnds is a checksum of both ends of the bytes before offset.
func checksumEnds(file io.ReaderAt, offset int64) uint32 {
	span := min(offset, 256)
	ends := make([]byte, 2*span)
	// A failed read leaves zeros, so the checksum differs and the file is read again.
	_, _ = file.ReadAt(ends[:span], 0)
	_, _ = file.ReadAt(ends[span:], offset-span)
	return crc32.ChecksumIEEE(ends)
}
