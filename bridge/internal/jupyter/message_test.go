package jupyter

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// wire is what a kernel writes for these messages, each with a topic in front.
func wire(messages ...[][]byte) (written []byte) {
	for _, frames := range messages {
		written = append(written, moreFlag, 1, 't')
		for i, frame := range frames {
			flags := byte(longFlag)
			if i < len(frames)-1 {
				flags |= moreFlag
			}
			written = append(binary.BigEndian.AppendUint64(append(written, flags), uint64(len(frame))), frame...)
		}
	}
	return written
}

func reader(written []byte) *bufio.Reader { return bufio.NewReader(bytes.NewReader(written)) }

var ours = codec{key: "key"}

func printed(c codec, text string) [][]byte {
	return c.encode("id", "stream", map[string]any{"text": text})
}

func TestOnlyMessagesSignedWithTheKeyAreRead(t *testing.T) {
	good := printed(ours, "a")
	r := reader(wire(printed(codec{key: "other"}, "a"), good[:len(good)-1], good))
	for _, flaw := range []string{"another key's signature", "no content"} {
		if _, err := ours.read(r); !errors.Is(err, errBadMessage) {
			t.Errorf("a message with %s: got %v", flaw, err)
		}
	}
	if message, err := ours.read(r); err != nil || message.Type != "stream" || string(message.Content) != `{"text":"a"}` {
		t.Errorf("got %+v, %v", message, err)
	}
}

func TestAMessageThatBreaksOffEndsTheConnection(t *testing.T) {
	written := wire(append(printed(ours, "a"), []byte("buffer")))
	for length := range written {
		if _, err := ours.read(reader(written[:length])); err == nil || errors.Is(err, errBadMessage) {
			t.Errorf("after %d bytes: got %v", length, err)
		}
	}
}

func TestAHugeFrameIsSkippedWithoutBeingHeld(t *testing.T) {
	huge := strings.Repeat("x", MaxFrameBytes)
	r := reader(wire(slices.Concat(printed(ours, "first"+huge+"last"), [][]byte{[]byte(huge)}), printed(ours, "next")))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	message, err := ours.read(r)
	runtime.ReadMemStats(&after)
	if err != nil || message.Skipped == 0 || !bytes.HasPrefix(message.Content, []byte(`{"text":"firstx`)) || !bytes.HasSuffix(message.Tail, []byte(`xlast"}`)) {
		t.Errorf("skipped %d bytes after %.20s: %v", message.Skipped, message.Content, err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
		t.Errorf("%d bytes were allocated", allocated)
	}
	if message, err := ours.read(r); err != nil || message.Skipped != 0 || string(message.Content) != `{"text":"next"}` {
		t.Errorf("got %+v, %v", message, err)
	}
}
