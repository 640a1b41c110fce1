package history

import (
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"sort"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// snapshot is an index at one moment, with the bytes that it points into.
type snapshot struct {
	nodes  []node
	source io.ReaderAt
	close  func()
	// lean allows messages to lack what [chat.Message.Lean] leaves out.
	lean bool
	kept *sync.Map
}

// slot is a message on a branch, before anything has been read for it.
type slot struct {
	id     string
	step   int // where its node is on the branch
	head   chat.PiMessage
	before chat.Position
}

// branch is a run of nodes that ends at a leaf.
type branch struct {
	*snapshot
	path []ref
}

// shownLeaf is the leaf whose branch is shown when the session is at leaf.
func (s *snapshot) shownLeaf(leaf ref) ref {
	if revert := s.nodes[leaf].revert; revert != nil {
		return revert.from
	}
	return leaf
}

// branch returns leaf and those of its ancestors that come later in the file than after.
func (s *snapshot) branch(after, leaf ref) branch {
	var path []ref
	for ; leaf > after; leaf = s.nodes[leaf].parent {
		path = append(path, leaf)
	}
	slices.Reverse(path)
	return branch{s, path}
}

func (b branch) node(step int) *node {
	return &b.nodes[b.path[step]]
}

func (b branch) slots(step int) []slot {
	var slots []slot
	position := b.nodes[b.node(step).parent].position
	for head := range b.node(step).heads {
		next := position.After(&head)
		slots = append(slots, slot{id: next.MessageID, step: step, head: head, before: position})
		position = next
	}
	return slots
}

// stepOf is where a message is, or would be.
func (b branch) stepOf(messageID string) int {
	return sort.Search(len(b.path), func(step int) bool { return b.node(step).position.MessageID >= messageID })
}

func (b branch) find(messageID string) (slot, error) {
	if step := b.stepOf(messageID); step < len(b.path) {
		for _, slot := range b.slots(step) {
			if slot.id == messageID {
				return slot, nil
			}
		}
	}
	return slot{}, fmt.Errorf("message %s: %w", messageID, ErrNotFound)
}

// page is up to limit slots before a message, or before the end.
func (b branch) page(before string, limit int) (slots []slot, more bool, err error) {
	step := len(b.path) - 1
	if before != "" {
		cursor, err := b.find(before)
		if err != nil {
			return nil, false, err
		}
		step = cursor.step
	}
	for ; step >= 0 && (limit <= 0 || len(slots) <= limit); step-- {
		for _, slot := range slices.Backward(b.slots(step)) {
			if before == "" || slot.id < before {
				slots = append(slots, slot)
			}
		}
	}
	if more = limit > 0 && len(slots) > limit; more {
		slots = slots[:limit]
	}
	slices.Reverse(slots)
	return slots, more, nil
}

// later is the id of the message that comes count after a message, or after its place. It is empty if there is none.
func (b branch) later(messageID string, count int) string {
	for step := b.stepOf(messageID); step < len(b.path); step++ {
		for _, slot := range b.slots(step) {
			if slot.id > messageID {
				if count--; count <= 0 {
					return slot.id
				}
			}
		}
	}
	return ""
}

// messages reads the messages from a step on, one at a time.
func (b branch) messages(from int) iter.Seq2[chat.Message, error] {
	return func(yield func(chat.Message, error) bool) {
		for step := from; step < len(b.path); step++ {
			for _, slot := range b.slots(step) {
				if message, err := b.convert(slot); !yield(message, err) || err != nil {
					return
				}
			}
		}
	}
}

func (b branch) convert(slot slot) (chat.Message, error) {
	if slot.head.Role == chat.RoleDamage || slot.head.Role == chat.RoleCompaction {
		return slot.before.Convert(&slot.head), nil
	}
	own, err := b.decode(b.node(slot.step))
	if err != nil {
		return chat.Message{}, err
	}
	damaged := own.Role == chat.RoleDamage
	// The id and the place of a message come from the index, whatever a full decoding makes of the line.
	own.Role, own.Timestamp, own.Display = slot.head.Role, slot.head.Timestamp, true
	var results []*chat.PiMessage
	if own.Role == chat.RoleAssistant {
		if results, err = b.results(slot.step); err != nil {
			return chat.Message{}, err
		}
	}
	message := slot.before.Convert(own, results...)
	if damaged {
		message.Info.Kind = chat.KindDamage
	}
	if slot.id != b.node(len(b.path)-1).position.MessageID {
		message.Interrupt()
	}
	return message, nil
}

// results reads the tool results that belong to the reply at a step.
func (b branch) results(reply int) ([]*chat.PiMessage, error) {
	var results []*chat.PiMessage
	for step := reply + 1; step < len(b.path) && b.node(step).reply == b.path[reply]; step++ {
		if n := b.node(step); n.role == chat.RoleToolResult {
			result, err := b.decode(n)
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
	}
	return results, nil
}

func (s *snapshot) read(n *node) ([]byte, error) {
	if s.lean && n.length > chunkBytes {
		return s.readAbridged(n)
	}
	data := make([]byte, n.length)
	return data, s.readAt(data, n.offset)
}

func (s *snapshot) readAt(data []byte, offset int64) error {
	if _, err := s.source.ReadAt(data, offset); err != nil {
		return fmt.Errorf("the session file changed while it was read: %w", err)
	}
	return nil
}

// decode reads the message that a node holds or stands for.
func (s *snapshot) decode(n *node) (*chat.PiMessage, error) {
	data, err := s.read(n)
	if err != nil {
		return nil, err
	}
	var stored struct {
		chat.PiMessage                 // a compaction, branch summary or custom message is its own entry
		Message        *chat.PiMessage `json:"message"`
		Timestamp      string          `json:"timestamp"`
	}
	if chat.Decode(data, &stored) != nil {
		return undecodable(data), nil //nolint:nilerr // damage costs only this message
	}
	message := &stored.PiMessage
	if stored.Message != nil {
		message = stored.Message
	}
	if message.CustomType == chat.ShellType && chat.Decode(message.Details, message) != nil {
		return undecodable(data), nil //nolint:nilerr // as above
	}
	message.Stored = (&entry{timestamp: stored.Timestamp}).stored()
	return message, nil
}

// undecodable stands in for an entry that looked whole to the index.
func undecodable(data []byte) *chat.PiMessage {
	return &chat.PiMessage{
		Role:       chat.RoleDamage,
		ToolCallID: gjson.GetBytes(data, "message.toolCallId").Str,
		IsError:    true,
		Content:    chat.PiContent{{Type: chat.BlockText, Text: "This entry is damaged in the session's file."}},
	}
}

// since returns the messages that turn the branch at from into the branch at to.
func (s *snapshot) since(from, to ref) (changed []chat.Message, ok bool, err error) {
	from = s.nodes[from].shown
	added := s.branch(from, to)
	forkPoint := to
	if len(added.path) > 0 {
		forkPoint = added.node(0).parent
	}
	if forkPoint != from {
		return nil, false, nil
	}
	if reply := s.nodes[from].reply; reply != root && s.nodes[to].shown != from {
		if changed, err = s.revised(reply, from, to); err != nil {
			return nil, false, err
		}
	}
	for message, err := range added.messages(0) {
		if err != nil {
			return nil, false, err
		}
		changed = append(changed, message)
	}
	return changed, true, nil
}

// resultsSince returns the tool results that lead from one leaf to another. ok is false if anything else is shown there.
func (s *snapshot) resultsSince(from, to ref) (results []*chat.PiMessage, ok bool) {
	for ; to > from; to = s.nodes[to].parent {
		n := &s.nodes[to]
		if n.isMessage() || n.gap || n.revert != nil {
			return nil, false
		}
		if n.role == chat.RoleToolResult {
			result, err := s.decode(n)
			if err != nil {
				return nil, false
			}
			results = append(results, result)
		}
	}
	slices.Reverse(results)
	return results, to == from
}

// revised returns the reply as it is at to, if it has changed since from. Only the last reply can change:
// it gains tool results, or a later message completes it.
func (s *snapshot) revised(reply, from, to ref) ([]chat.Message, error) {
	var versions [2]chat.Message
	for i, leaf := range []ref{from, to} {
		b := s.branch(reply-1, leaf)
		slots := b.slots(0)
		var err error
		if versions[i], err = b.convert(slots[len(slots)-1]); err != nil {
			return nil, err
		}
	}
	if reflect.DeepEqual(versions[0], versions[1]) {
		return nil, nil
	}
	return versions[1:], nil
}
