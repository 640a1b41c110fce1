package browser

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
)

const (
	// maxUnshown is how many pictures may be on their way to a viewer. Over a slow link it skips some, and never lags.
	maxUnshown = 2
	// maxQueuedBytes is of the picker's events and answers that a viewer has yet to take.
	maxQueuedBytes = 48 << 20
)

var errTooSlow = errors.New("the viewer has fallen behind")

// Update is one message to a viewer. It has one of its fields.
type Update struct {
	State *TabState `json:"state,omitempty"`
	// Report is an event of the picker's, and untrusted.
	Report json.RawMessage `json:"report,omitempty"`
	Reply  *Reply          `json:"reply,omitempty"`
	// Picture is a JPEG of the viewport. The viewer acknowledges each.
	Picture []byte `json:"-"`
}

// Reply answers the request with the same id.
type Reply struct {
	ID     int             `json:"id"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
	// Code is "left" if the document was replaced before it answered, and "no-browser" if the user has none.
	Code string `json:"code,omitempty"`
}

func (u Update) size() int {
	const overhead = 200
	if u.Reply != nil {
		return overhead + len(u.Reply.Result)
	}
	return overhead + len(u.Report)
}

// outbox has what a viewer has yet to be sent: every update in order, and only the latest picture.
type outbox struct {
	wake chan struct{}

	mu      sync.Mutex
	queue   []Update
	bytes   int
	state   *TabState // the last one that was queued
	picture []byte
	unshown int
}

func (o *outbox) change(edit func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	edit()
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) add(u Update) { o.change(func() { o.enqueue(u) }) }

func (o *outbox) enqueue(u Update) {
	if o.bytes <= maxQueuedBytes {
		o.queue, o.bytes = append(o.queue, u), o.bytes+u.size()
	}
}

func (o *outbox) addState(state TabState) {
	o.change(func() {
		if o.state == nil || *o.state != state {
			o.state = &state
			o.enqueue(Update{State: &state})
		}
	})
}

func (o *outbox) setPicture(picture []byte) { o.change(func() { o.picture = picture }) }

func (o *outbox) acknowledge() { o.change(func() { o.unshown = max(o.unshown-1, 0) }) }

func (o *outbox) next(ctx context.Context) (Update, error) {
	for {
		if u, found, err := o.take(); found || err != nil {
			return u, err
		}
		select {
		case <-o.wake:
		case <-ctx.Done():
			return Update{}, ctx.Err()
		}
	}
}

func (o *outbox) take() (u Update, found bool, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.bytes > maxQueuedBytes:
		return u, false, errTooSlow
	case len(o.queue) > 0:
		u, o.queue[0] = o.queue[0], Update{}
		o.queue, o.bytes = o.queue[1:], o.bytes-u.size()
		return u, true, nil
	case o.picture != nil && o.unshown < maxUnshown:
		u.Picture, o.picture = o.picture, nil
		o.unshown++
		return u, true, nil
	}
	return u, false, nil
}
