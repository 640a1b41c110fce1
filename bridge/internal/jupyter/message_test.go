package jupyter

import "testing"

func TestOnlyMessagesSignedWithTheKeyAreRead(t *testing.T) {
	ours := codec{key: "key"}
	frames := append([][]byte{[]byte("topic")}, ours.encode("id", "stream", map[string]any{"text": "a"})...)
	if message, err := ours.decode(frames); err != nil || message.Type != "stream" || string(message.Content) != `{"text":"a"}` {
		t.Errorf("got %+v, %v", message, err)
	}
	if _, err := (codec{key: "other"}).decode(frames); err == nil {
		t.Error("a message with another key's signature was read")
	}
	if _, err := ours.decode(frames[:len(frames)-1]); err == nil {
		t.Error("a message without content was read")
	}
}
