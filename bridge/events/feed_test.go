package events

import (
	"strings"
	"testing"
)

func drain(t *testing.T, r *Reader) (ids []string) {
	t.Helper()
	for len(r.Ready()) > 0 {
		<-r.Ready()
		events, following := r.Next(nil)
		if !following {
			t.Fatal("the reader lost its place")
		}
		for _, event := range events {
			ids = append(ids, event.ID)
		}
	}
	return ids
}

func TestAReaderResumesRightAfterItsLastEvent(t *testing.T) {
	f := NewFeed()
	first := f.Follow("")
	for range 1000 {
		f.Publish("", SurfaceRegistered{})
	}
	all := drain(t, first)
	resumed := f.Follow(all[99])
	if rest := drain(t, resumed); !resumed.Resumed || len(rest) != 900 || rest[0] != all[100] {
		t.Errorf("resumed %v with %d events", resumed.Resumed, len(rest))
	}
	for _, id := range []string{"", "OTHERRUN-5", f.id(1001), f.epoch + "--1"} {
		if r := f.Follow(id); r.Resumed || r.StartID != f.LastID() {
			t.Errorf("%q resumed", id)
		}
	}
}

func TestAReaderThatStopsIsDroppedAtTheBoundAndOthersGoOn(t *testing.T) {
	f := NewFeed()
	stalled, quick := f.Follow(""), f.Follow("")
	megabyte := strings.Repeat("x", 1<<20)
	for range MaxBytes>>20 + 2 {
		f.Publish("", EditorTextSet{Text: megabyte})
		if len(drain(t, quick)) != 1 || f.bytes > MaxBytes {
			t.Fatalf("the log holds %d bytes", f.bytes)
		}
	}
	if _, following := stalled.Next(nil); following {
		t.Error("the stalled reader kept its place")
	}
	if f.bytes > keepBytes {
		t.Errorf("the log still holds %d bytes for a reader that is lost", f.bytes)
	}
}
