package history

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"sync"
	"unsafe"
)

// maxLine is the longest string that Node can hold, so Pi writes no longer line.
// One that is longer is cut here, and then reads as damage.
const maxLine = 512 << 20

// line is one line of a session file, without the space around it.
// Its text is borrowed from a buffer: whatever outlives the callback must be cloned.
type line struct {
	text   string
	offset int64
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// eachLine visits the lines between two offsets until visit returns false, and returns where to go on
// from. A last line that is still being written is left for the next time.
func eachLine(file io.ReaderAt, from, to int64, visit func(line) bool) (int64, error) {
	reader := readers.Get().(*bufio.Reader)
	defer readers.Put(reader)
	reader.Reset(io.NewSectionReader(file, from, to-from))
	for {
		data, length, err := readLine(reader)
		if err != nil && !errors.Is(err, io.EOF) {
			return from, err
		}
		next := trimLine(data, from)
		if err != nil && !wholeObject(next.text) {
			return from, nil
		}
		from += length
		if next.text != "" && !visit(next) {
			return from, nil
		}
	}
}

func readLine(reader *bufio.Reader) (data []byte, length int64, err error) {
	for {
		chunk, err := reader.ReadSlice('\n')
		length += int64(len(chunk))
		whole := !errors.Is(err, bufio.ErrBufferFull)
		if whole && data == nil {
			return chunk, length, err
		}
		if len(data) < maxLine {
			data = append(data, chunk...)
		}
		if whole {
			return data, length, err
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
	Seal   uint32
}

// holds reports whether the file has only grown since. Pi appends, but rewrites an old format in place.
func (b bookmark) holds(file io.ReaderAt, now stamp) bool {
	return now == b.Stamp || now.Size > b.Stamp.Size && seal(file, b.Offset) == b.Seal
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
	*b = bookmark{Stamp: now, Offset: offset, Seal: seal(file, offset)}
	return nil
}

// seal is a checksum of both ends of the bytes before offset.
func seal(file io.ReaderAt, offset int64) uint32 {
	span := min(offset, 256)
	ends := make([]byte, 2*span)
	// A failed read leaves zeros, which break the seal as they should.
	_, _ = file.ReadAt(ends[:span], 0)
	_, _ = file.ReadAt(ends[span:], offset-span)
	return crc32.ChecksumIEEE(ends)
}
