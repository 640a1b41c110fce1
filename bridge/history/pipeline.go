package history

import (
	"io"
	"sync/atomic"
)

// batchBytes is large enough that handing a batch over costs nothing, and small enough to stay in cache.
const batchBytes = 256 << 10

// batch is parsed lines, with the text that they borrow.
type batch struct {
	text    []byte
	entries []parsed
}

type parsed struct {
	entry
	intact bool
}

// advanceParsed is advance for a visitor of entries. On a long stretch it parses on one core while
// visit runs on another, which takes a third off the time to open a large session.
func (b *bookmark) advanceParsed(file io.ReaderAt, now stamp, visit func(e *entry, intact bool) bool) (err error) {
	if now.Size-b.Offset < 4*batchBytes {
		return b.advance(file, now, func(l line) bool {
			e, intact := parseEntry(l)
			return visit(&e, intact)
		})
	}
	const batches = 3
	full, spare := make(chan batch, batches), make(chan batch, batches)
	for range batches {
		spare <- batch{text: make([]byte, 0, 2*batchBytes)}
	}
	var stopped atomic.Bool
	go func() {
		defer close(full)
		next := <-spare
		err = b.advance(file, now, func(l line) bool {
			start := len(next.text)
			next.text = append(next.text, l.text...)
			e, intact := parseEntry(line{borrow(next.text[start:]), l.offset})
			if next.entries = append(next.entries, parsed{e, intact}); len(next.text) >= batchBytes {
				full <- next
				next = <-spare
			}
			return !stopped.Load()
		})
		full <- next
	}()
	for done := range full {
		for i := 0; i < len(done.entries) && !stopped.Load(); i++ {
			if !visit(&done.entries[i].entry, done.entries[i].intact) {
				stopped.Store(true)
			}
		}
		spare <- batch{done.text[:0], done.entries[:0]}
	}
	return err
}
