package jupyter

import (
	"bufio"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

// Message is what a kernel sends, on any channel.
type Message struct {
	Type string
	// ParentID is the id of the request that caused it.
	ParentID string
	Content  json.RawMessage
	// Skipped is how many bytes were left out of a content of over [MaxFrameBytes]. Content is then only its start,
	// and Tail its end.
	Skipped int64
	Tail    []byte
}

const (
	// MaxFrameBytes is the largest part of a message that is held in memory.
	MaxFrameBytes = 20 << 20
	// endBytes is how much is kept of each end of a larger one.
	endBytes = 16 << 10
)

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

// errBadMessage means that one message is of no use. The next can still be read.
var errBadMessage = errors.New("not a valid message")

// read takes the next message. It checks the signature as the bytes pass, so that covers the skipped ones too.
func (c codec) read(r *bufio.Reader) (message Message, err error) {
	mac := hmac.New(sha256.New, []byte(c.key))
	var frames [][]byte // the delimiter, the signature and the signed frames
	err = readFrames(r, func(frame io.Reader, size int64) (err error) {
		if len(frames) == 2+signedFrames {
			return nil // nothing here uses the binary buffers that may follow
		}
		if len(frames) >= 2 {
			frame = io.TeeReader(frame, mac)
		}
		message, err = readContent(frame, size) // the content comes last, so it is what remains in message
		if len(frames) > 0 || string(message.Content) == delimiter {
			frames = append(frames, message.Content)
		}
		return err
	})
	if err != nil {
		return Message{}, err
	}
	if len(frames) < 2+signedFrames || !hmac.Equal(frames[1], hex.AppendEncode(nil, mac.Sum(nil))) {
		return Message{}, fmt.Errorf("%w: frames are missing, or the signature is wrong", errBadMessage)
	}
	var own, parent header
	if err := errors.Join(json.Unmarshal(frames[2], &own), json.Unmarshal(frames[3], &parent)); err != nil {
		return Message{}, fmt.Errorf("%w: %w", errBadMessage, err)
	}
	message.Type, message.ParentID = own.Type, parent.ID
	return message, nil
}

// readContent reads a frame whole, or only its two ends if it is too large.
func readContent(frame io.Reader, size int64) (m Message, err error) {
	if size > MaxFrameBytes {
		m.Skipped, m.Tail = size-2*endBytes, make([]byte, endBytes)
		size = endBytes
	}
	m.Content = make([]byte, size)
	_, headErr := io.ReadFull(frame, m.Content)
	_, skipErr := io.CopyN(io.Discard, frame, m.Skipped)
	_, tailErr := io.ReadFull(frame, m.Tail)
	return m, cmp.Or(headErr, skipErr, tailErr)
}

func (c codec) sign(frames [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(c.key))
	for _, frame := range frames {
		mac.Write(frame)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}
