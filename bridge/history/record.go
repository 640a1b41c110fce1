package history

import (
	"bytes"
	"io"
	"slices"
	"sync"
)

// record is what is known of one file.
type record struct {
	Digest digest
	Mark   bookmark
	// Partial means that only the file's two ends were read: the digest has its id, directory and times.
	Partial bool
}

// fullRecord is the record of the whole file, brought up to date.
func (s *Store) fullRecord(path string) (record, error) {
	return s.refresh(path, false)
}

// partialRecord is good enough to filter and sort by, at a cost that does not grow with the file.
func (s *Store) partialRecord(path string) (record, error) {
	return s.refresh(path, true)
}

func (s *Store) refresh(path string, partial bool) (record, error) {
	now, err := statSession(path)
	if err != nil {
		return record{}, err
	}
	r, known := s.cache.get(path)
	if !known || r.Mark.Stamp != now || r.Partial && !partial {
		if r, err = reread(path, now, r, partial && (!known || r.Partial)); err != nil {
			return record{}, err
		}
		s.cache.put(path, r)
	}
	if r.Digest.ID == "" {
		return record{}, notASession(path)
	}
	return r, nil
}

func reread(path string, now stamp, r record, endsOnly bool) (record, error) {
	file, err := openPlain(path)
	if err != nil {
		return record{}, err
	}
	defer file.Close()
	if endsOnly {
		d, err := readEnds(file, now.Size)
		return record{Digest: d, Mark: bookmark{Stamp: now}, Partial: true}, err
	}
	if r.Partial || !r.Mark.validFor(file, now) {
		r = record{}
	}
	err = r.Mark.advance(file, now, r.Digest.addLine)
	return r, err
}

const tailSpan = 4 << 10

var tails = sync.Pool{New: func() any { return new([tailSpan]byte) }}

// readEnds finds the header and the last message of the user or the model.
// Each is nearly always within the first span that is tried.
func readEnds(file io.ReaderAt, size int64) (d digest, err error) {
	for span := int64(512); ; span *= 16 {
		_, err = eachLine(file, 0, min(span, size), func(l line) bool { return d.addLine(l) && d.ID == "" })
		if d.ID != "" {
			break
		}
		if err != nil || d.Foreign || span >= size {
			return d, err
		}
	}
	small := tails.Get().(*[tailSpan]byte)
	defer tails.Put(small)
	for span := int64(tailSpan); ; span *= 4 {
		length := int(min(span, size))
		tail := slices.Grow(small[:0], length)[:length]
		if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
			return d, err
		}
		// The first piece is the header, or the end of a line that started earlier.
		for _, data := range slices.Backward(bytes.Split(tail, []byte("\n"))[1:]) {
			if e, intact := parseEntry(trimLine(data, 0)); intact && e.isUserOrAssistant() {
				d.Active = e.time()
				return d, nil
			}
		}
		if span >= size {
			return d, nil
		}
	}
}
