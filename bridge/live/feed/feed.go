// Package feed is the one ordered log of events that every client follows.
//
// Publishing never waits. Each reader has its own place in the log and sees every event once, in
// order. A reader that falls more than [MaxBytes] behind loses its place, without affecting the others.
package feed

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

// Event is encoded once, however many read it.
type Event struct {
	ID        string
	Directory string
	Terminal  string // the terminal that the event is about, if it is about one
	Payload   []byte // {id, type, properties}
}

// Feed is the log.
type Feed struct {
	epoch string // tells this run's ids from those of an earlier one

	mu      sync.Mutex
	events  []Event
	dropped uint64 // how many events came before events[0]
	bytes   int
	readers map[*Reader]struct{}
}

// New returns an empty feed.
func New() *Feed {
	return &Feed{epoch: rand.Text()[:8], readers: map[*Reader]struct{}{}}
}

// Encode makes an event's payload.
func Encode(id, eventType string, properties any) ([]byte, error) {
	return json.Marshal(struct {
		ID         string `json:"id"`
		Type       string `json:"type"`
		Properties any    `json:"properties"`
	}{id, eventType, properties})
}

// Publish appends an event about a project folder.
func (f *Feed) Publish(directory, eventType string, properties any) {
	f.PublishFor("", directory, eventType, properties)
}

// PublishFor appends an event about one terminal, so that other terminals' clients can skip it.
func (f *Feed) PublishFor(terminal, directory, eventType string, properties any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := f.id(f.end() + 1)
	payload, err := Encode(id, eventType, properties)
	if err != nil {
		slog.Error("cannot encode an event", "type", eventType, "error", err)
		return
	}
	f.events = append(f.events, Event{ID: id, Directory: directory, Terminal: terminal, Payload: payload})
	f.bytes += len(payload)

	slowest := f.end()
	for r := range f.readers {
		if r.read >= f.dropped {
			slowest = min(slowest, r.read)
		}
		r.signal()
	}
	for len(f.events) > 1 && (f.bytes > MaxBytes || f.bytes > keepBytes && f.dropped < slowest) {
		f.bytes -= len(f.events[0].Payload)
		f.events[0] = Event{}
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
func (r *Reader) Next(batch []Event) ([]Event, bool) {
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
