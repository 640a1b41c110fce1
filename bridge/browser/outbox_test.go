package browser

import (
	"errors"
	"slices"
	"testing"
)

func TestASlowViewerSkipsPicturesAndGetsTheLast(t *testing.T) {
	var o outbox
	var sent []byte
	send := func() {
		if u, found, _ := o.take(); found {
			sent = append(sent, u.Picture...)
		}
	}
	for picture := range byte(10) {
		o.setPicture([]byte{picture})
		send()
	}
	o.acknowledge()
	send()
	if !slices.Equal(sent, []byte{0, 1, 9}) {
		t.Errorf("got %v", sent)
	}
}

func TestAViewerThatTakesNothingIsDropped(t *testing.T) {
	var o outbox
	report := make([]byte, 1<<20)
	for range 1000 {
		o.add(Update{Report: report})
	}
	if _, _, err := o.take(); !errors.Is(err, errTooSlow) || len(o.queue) > 50 {
		t.Errorf("got %v with %d updates queued", err, len(o.queue))
	}
}
