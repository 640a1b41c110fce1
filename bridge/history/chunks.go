package history

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// maxLine is the longest string that Node can hold, so Pi writes no longer line.
// One that is longer is cut here, and then reads as damage.
const maxLine = 512 << 20

// chunkBytes is large enough that a read costs little more than its copy, and small enough to stay in cache.
const chunkBytes = 256 << 10

// buffers grow to the longest line that they have held, and are dropped by the garbage collector when idle.
var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, chunkBytes)) }}

// chunk is some whole lines of a file. Its data is borrowed from a buffer.
type chunk struct {
	data   []byte
	offset int64
}

// lines yields those that are not blank.
func (c chunk) lines(yield func(line) bool) {
	offset := c.offset
	for data := range bytes.Lines(c.data) {
		if l := trimLine(data, offset); l.text != "" && !yield(l) {
			return
		}
		offset += int64(len(data))
	}
}

// lineAt is the line that has the byte at an index, and the index at which the next begins.
func (c chunk) lineAt(at int) (l line, next int) {
	start := bytes.LastIndexByte(c.data[:at], '\n') + 1
	rest, _, _ := bytes.Cut(c.data[at:], []byte("\n"))
	end := at + len(rest)
	return trimLine(c.data[start:end], c.offset+int64(start)), min(end+1, len(c.data))
}

// chunkReader reads a stretch of a file as chunks.
type chunkReader struct {
	file        io.ReaderAt
	offset, end int64
}

// read returns the next chunk, which is empty at the end. A last line that is still being written is left unread.
func (r *chunkReader) read(buffer *[]byte) (chunk, error) {
	data := (*buffer)[:0]
	for len(data) < maxLine {
		have := len(data)
		wanted := int(min(chunkBytes, r.end-r.offset-int64(have)))
		data = withRoom(data, wanted)
		*buffer = data
		n, err := r.file.ReadAt(data[have:have+wanted], r.offset+int64(have))
		if err != nil && !errors.Is(err, io.EOF) {
			return chunk{}, err
		}
		if data = data[:have+n]; bytes.IndexByte(data[have:], '\n') >= 0 {
			data = data[:bytes.LastIndexByte(data, '\n')+1]
			break
		}
		if n == 0 {
			if !wholeObject(trimLine(data, 0).text) {
				return chunk{}, nil
			}
			break
		}
	}
	next := chunk{data, r.offset}
	r.offset += int64(len(data))
	return next, nil
}

// withRoom grows in few, large steps: the part of a new buffer that is never written takes no memory, and old ones do.
func withRoom(data []byte, room int) []byte {
	if cap(data)-len(data) >= room {
		return data
	}
	return append(make([]byte, 0, max(min(8*cap(data), maxLine+chunkBytes), len(data)+room)), data...)
}
