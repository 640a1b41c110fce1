package events

import (
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"strconv"
	"strings"
	"sync"
)

const (
	// keepBytes is how much of the log is kept after every reader has read it, for clients that reconnect.
	keepBytes = 4 << 20
	// MaxBytes bounds the log, whatever its slowest reader does.
	MaxBytes = 48 << 20
)

// Encoded is an event in the feed. It is encoded once, however many clients read it.
type Encoded struct {
	ID         string
	Type       string
	Properties []byte // a JSON object
	Directory  string // the folder that the event is about, if it is about one
	Terminal   string // the terminal that the event is about, if it is about one
}

// Encode gives an event without an id.
func Encode(event Event) (Encoded, error) {
	properties, err := json.Marshal(event)
	encoded := Encoded{Type: TypeOf(event), Properties: properties}
	if moved, ok := event.(*TerminalMoved); ok {
		encoded.Terminal = moved.Terminal
	}
	return encoded, err
}

// Feed is the ordered log of events.
type Feed struct {
	epoch string // tells this run's ids from those of an earlier one

	mu      sync.Mutex
	events  []Encoded
	dropped uint64 // how many events came before events[0]
	bytes   int
	readers map[*Reader]struct{}
}

// NewFeed returns an empty feed.
func NewFeed() *Feed {
	return &Feed{epoch: rand.Text()[:8], readers: map[*Reader]struct{}{}}
}

// Publish appends an event about a folder. With an empty directory, it is for the clients of every folder.
func (f *Feed) Publish(directory string, event Event) {
	encoded, err := Encode(event)
	if err != nil {
		slog.Error("cannot encode an event", "type", encoded.Type, "error", err)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	encoded.ID, encoded.Directory = f.id(f.end()+1), directory
	f.events = append(f.events, encoded)
	f.bytes += len(encoded.Properties)

	slowest := f.end()
	for r := range f.readers {
		if r.read >= f.dropped {
			slowest = min(slowest, r.read)
		}
		r.signal()
	}
	for len(f.events) > 1 && (f.bytes > MaxBytes || f.bytes > keepBytes && f.dropped < slowest) {
		f.bytes -= len(f.events[0].Properties)
		f.events[0] = Encoded{}
		f.events = f.events[1:]
		f.dropped++
	}
}

// LastID is the id of the newest event.
func (f *Feed) LastID() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.id(f.end())
}

// Readers counts the open readers.
func (f *Feed) Readers() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.readers)
}

func (f *Feed) end() uint64 { return f.dropped + uint64(len(f.events)) }

func (f *Feed) id(number uint64) string { return f.epoch + "-" + strconv.FormatUint(number, 10) }

// Reader is one client's place in the log.
type Reader struct {
	// Resumed is set if the reader starts right after the event that it asked for.
	Resumed bool
	// StartID is the id of the event just before the reader's first.
	StartID string

	feed  *Feed
	read  uint64
	ready chan struct{}
}

// Follow starts after the event lastID if the log still holds all that came since, else at the end.
func (f *Feed) Follow(lastID string) *Reader {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := &Reader{feed: f, read: f.end(), ready: make(chan struct{}, 1)}
	if digits, ours := strings.CutPrefix(lastID, f.epoch+"-"); ours {
		if number, err := strconv.ParseUint(digits, 10, 64); err == nil && f.dropped <= number && number <= f.end() {
			r.read, r.Resumed = number, true
			r.signal()
		}
	}
	r.StartID = f.id(r.read)
	f.readers[r] = struct{}{}
	return r
}

// Ready receives when Next has events.
func (r *Reader) Ready() <-chan struct{} { return r.ready }

// batchSize limits how many dropped events a stalled reader can keep in memory.
const batchSize = 256

// Next appends the next events to batch. It reports false once the reader has lost its place.
func (r *Reader) Next(batch []Encoded) ([]Encoded, bool) {
	f := r.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.read < f.dropped {
		return nil, false
	}
	unread := f.events[r.read-f.dropped:]
	if len(unread) > batchSize {
		unread = unread[:batchSize]
		r.signal()
	}
	r.read += uint64(len(unread))
	return append(batch, unread...), true
}

// Close gives up the reader's place.
func (r *Reader) Close() {
	r.feed.mu.Lock()
	defer r.feed.mu.Unlock()
	delete(r.feed.readers, r)
}

func (r *Reader) signal() {
	select {
	case r.ready <- struct{}{}:
	default:
	}
}
