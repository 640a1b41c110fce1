package chat

import (
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/google/uuid"
)

// Position is the state of a branch after some entry: everything about the earlier messages that
// is needed to project the next one. A branch starts at a Position with only SessionID and Directory set.
type Position struct {
	SessionID string
	Directory string
	Ordinal   uint32 // counts the user's and the model's messages
	Sub       uint16 // counts the messages of other kinds since the last of those
	Created   int64  // of the last message
	MessageID string // of the last message
	PromptID  string // of the last user message
	Model     ModelRef
}

// After is the position once m has followed p. It reads only m's role, timestamp, display and model.
func (p Position) After(m *PiMessage) Position {
	if !m.Visible() {
		return p
	}
	if m.Role == RoleUser || m.Role == RoleAssistant || p.Sub == math.MaxUint16 {
		p.Ordinal, p.Sub = p.Ordinal+1, 0
	} else {
		p.Sub++
	}
	// Pi's timestamps are neither unique nor in order, and clients sort by this.
	p.Created = max(m.Timestamp, p.Created+1)
	p.MessageID = p.messageID(m.Timestamp)
	switch m.Role {
	case RoleUser, RoleCompaction:
		p.PromptID = p.MessageID
	case RoleAssistant:
		p.Model = ModelRef{ProviderID: m.Provider, ModelID: m.Model}
	}
	return p
}

// messageID starts with the place on the branch, so that ids ascend; the hash tells branches apart.
// Entry ids play no part: a streaming reply has none, and Pi's migrations replace them.
func (p Position) messageID(timestamp int64) string {
	hash := sha1.Sum(strconv.AppendInt(append(make([]byte, 0, 64), p.SessionID...), timestamp, 10))
	id := uuid.UUID(hash[:])
	id[6], id[8] = id[6]&0x0f|0x50, id[8]&0x3f|0x80 // the version and variant of a UUID made with SHA-1
	binary.BigEndian.PutUint32(id[0:], p.Ordinal)
	binary.BigEndian.PutUint16(id[4:], p.Sub)
	return id.String()
}

// The content indexes of the two parts that enclose a reply's blocks.
const (
	stepStartIndex  = -1
	stepFinishIndex = 999_998
)

// PartID is the id of the part that a message's content block becomes, while it streams and ever after.
func PartID(messageID string, contentIndex int) string {
	return fmt.Sprintf("%s-%06d", messageID, contentIndex+1)
}

// MessageIDOfPart is the id of the message that holds a part.
func MessageIDOfPart(partID string) string {
	return partID[:min(len(partID), len(uuid.Nil.String()))]
}
