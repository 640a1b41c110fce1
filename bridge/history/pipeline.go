package history

import (
	"io"
	"sync"
)

// parsers is how many chunks are in hand at once. More would only wait for the visitor, which takes them in order.
const parsers = 2

type parsed struct {
	entry
	intact bool
}

// advanceParsed is advance for a visitor of entries. On a long stretch, one chunk is parsed while another is read or
// visited.
func (b *bookmark) advanceParsed(file io.ReaderAt, now stamp, visit func(e *entry, intact bool) bool) error {
	if now.Size-b.Offset < 4*chunkBytes {
		return b.advance(file, now, func(l line) bool {
			e, intact := parseEntry(l)
			return visit(&e, intact)
		})
	}
	p := pipeline{reader: chunkReader{file: file, offset: b.Offset, end: now.Size}, visit: visit, visited: b.Offset}
	p.turn.L = &p.visiting
	var workers sync.WaitGroup
	for range parsers {
		workers.Go(p.work)
	}
	workers.Wait()
	if p.err == nil {
		*b = bookmark{Stamp: now, Offset: p.visited, Seal: checksumEnds(file, p.visited)}
	}
	return p.err
}

type pipeline struct {
	reading sync.Mutex // guards reader and err
	reader  chunkReader
	err     error

	visiting sync.Mutex // guards the rest
	turn     sync.Cond
	visit    func(e *entry, intact bool) bool
	visited  int64 // the offset of the chunk whose turn it is
	stopped  bool
}

func (p *pipeline) work() {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	var entries []parsed
	for next := p.read(buffer); len(next.data) > 0; next = p.read(buffer) {
		entries = entries[:0]
		for l := range next.lines {
			e, intact := parseEntry(l)
			entries = append(entries, parsed{e, intact})
		}
		if !p.visitInTurn(next, entries) {
			return
		}
	}
}

func (p *pipeline) read(buffer *[]byte) (next chunk) {
	p.reading.Lock()
	defer p.reading.Unlock()
	if p.err == nil {
		next, p.err = p.reader.read(buffer)
	}
	return next
}

func (p *pipeline) visitInTurn(from chunk, entries []parsed) (goOn bool) {
	p.visiting.Lock()
	defer p.visiting.Unlock()
	for p.visited != from.offset {
		p.turn.Wait()
	}
	for i := 0; i < len(entries) && !p.stopped; i++ {
		p.stopped = !p.visit(&entries[i].entry, entries[i].intact)
	}
	p.visited += int64(len(from.data))
	p.turn.Broadcast()
	return !p.stopped
}
