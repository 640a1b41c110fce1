package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// Message is what a kernel sends, on any channel.
type Message struct {
	Type string
	// ParentID is the id of the request that caused it.
	ParentID string
	Content  json.RawMessage
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

const (
	protocolVersion = "5.3"
	// delimiter follows a message's routing frames. After it come the signature and the frames that are signed.
	delimiter = "<IDS|MSG>"
	// signedFrames are the header, the parent's header, the metadata and the content.
	signedFrames = 4
)

// codec turns messages into the frames of one connection, and back.
type codec struct {
	key     string
	session string
}

func (c codec) encode(id, messageType string, content map[string]any) [][]byte {
	// The callers pass only strings, numbers and booleans, which always encode.
	head, _ := json.Marshal(header{id, messageType, c.session, "easel", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), protocolVersion})
	body, _ := json.Marshal(content)
	signed := [][]byte{head, []byte("{}"), []byte("{}"), body}
	return append([][]byte{[]byte(delimiter), c.sign(signed)}, signed...)
}

func (c codec) decode(frames [][]byte) (Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, []byte(delimiter)) })
	if at < 0 || len(frames) < at+2+signedFrames {
		return Message{}, errors.New("frames are missing")
	}
	signature, signed := frames[at+1], frames[at+2:][:signedFrames]
	if !hmac.Equal(signature, c.sign(signed)) {
		return Message{}, errors.New("the signature is wrong")
	}
	var own, parent header
	err := errors.Join(json.Unmarshal(signed[0], &own), json.Unmarshal(signed[1], &parent))
	return Message{Type: own.Type, ParentID: parent.ID, Content: signed[3]}, err
}

func (c codec) sign(frames [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(c.key))
	for _, frame := range frames {
		mac.Write(frame)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}
