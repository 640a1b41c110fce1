package history

import (
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// ref is a node's place in an index. A parent always comes before its children, so no file makes a cycle.
type ref = int32

// root is the node before the first entry.
const root ref = 0

// syntheticIDPrefix starts the id of an entry that has none. Its place in the file follows.
const syntheticIDPrefix = "entry-"

// node is what is remembered of an entry: where it is, never what it says.
type node struct {
	id     string
	offset int64
	length int32
	parent ref
	role   string // empty unless it is a visible message or a tool result
	sent   int64
	gap    bool // something unreadable came between it and its parent

	// The rest describe the branch that ends here.
	position chat.Position
	shown    ref // the last node that adds to what the branch shows
	reply    ref // the model's last message, to which tool results belong
	thinking ref // the last choice of a thinking level
	chosen   ref // the last choice of a model, until that model has answered under its own name
	revert   *revert
}

// revert is a move back in the tree that no message has followed yet.
type revert struct {
	messageID string
	from      ref
}

// heads yields the messages that a node shows, in order and without their content. A damage notice or a
// compaction mark comes first, if there is one, and then the entry's own message.
func (n *node) heads(yield func(chat.PiMessage) bool) {
	if n.gap && !yield(chat.PiMessage{Role: chat.RoleDamage, Timestamp: n.sent - 1}) {
		return
	}
	if n.role == chat.RoleCompactionSummary && !yield(chat.PiMessage{Role: chat.RoleCompaction, Timestamp: n.sent}) {
		return
	}
	if n.isMessage() {
		model := n.position.Model
		yield(chat.PiMessage{Role: n.role, Timestamp: n.sent, Display: true, Provider: model.ProviderID, Model: model.ModelID})
	}
}

// isMessage reports whether the entry is a message of its own.
func (n *node) isMessage() bool {
	return n.role != "" && n.role != chat.RoleToolResult
}

// index is the tree of a session's entries. Nodes never change once added, so a copy of the slice is a snapshot.
type index struct {
	digest  digest
	nodes   []node
	byID    map[string]ref
	byInput map[string]ref
	kept    sync.Map // by the offset of a long line, the spans of it that a lean message needs
	linear  bool     // format 1: entries have no ids, and each follows the one before

	lost      map[string]ref // where the children of an unreadable entry go
	damaged   bool           // an unreadable line has been seen
	damagedAt ref            // the last node before the latest unreadable line
}

// newIndex allocates for the entries that a file of this size typically has, which saves a fifth of the time to open it.
func newIndex(fileSize int64) *index {
	entries := 1 + min(fileSize/2500, 50_000)
	x := &index{nodes: make([]node, 1, entries), byID: make(map[string]ref, entries), byInput: map[string]ref{}, lost: map[string]ref{}}
	x.byID[""] = root
	return x
}

func (x *index) last() ref {
	return ref(len(x.nodes) - 1)
}

// addLine reports whether the lines after this one are worth reading.
func (x *index) addLine(e *entry, intact bool) bool {
	switch {
	case !intact:
		x.skip(e)
	case x.digest.ID == "":
		x.digest.add(e)
		x.linear = gjson.Get(e.text, "version").Num < 2
		x.nodes[root].position = chat.Position{SessionID: x.digest.ID, Directory: x.digest.Directory, Model: cloneModel(e.model)}
	case e.kind != typeHeader:
		x.digest.add(e)
		x.add(e)
	}
	return !x.digest.Foreign
}

func (x *index) skip(e *entry) {
	x.damaged, x.damagedAt = true, x.last()
	if parent, known := x.byID[e.parent]; known && e.parent != "" {
		x.lost[strings.Clone(e.id)] = parent
	}
}

func (x *index) add(e *entry) {
	self := x.last() + 1
	n := node{id: strings.Clone(e.id), offset: e.offset, length: int32(len(e.text))}
	if x.linear || e.id == "" {
		n.id = syntheticIDPrefix + strconv.Itoa(int(self))
	}
	n.parent, n.gap = x.parentOf(e)
	parent := &x.nodes[n.parent]
	n.position, n.revert = parent.position, parent.revert
	n.shown, n.reply, n.thinking, n.chosen = parent.shown, parent.reply, parent.thinking, parent.chosen

	if e.visible() || e.role == chat.RoleToolResult {
		n.role = strings.Clone(e.role)
	}
	if n.role != "" || n.gap {
		n.shown, n.sent = self, e.time()
	}
	if n.role == chat.RoleAssistant {
		n.reply = self
	}
	if e.kind == typeThinking {
		n.thinking = self
	}
	if e.kind == typeModelChange {
		n.chosen = self
	} else if e.answered() && e.model == x.nodes[n.chosen].position.Model {
		n.chosen = root
	}
	if (n.role == chat.RoleAssistant || e.kind == typeModelChange) && e.model != n.position.Model {
		n.position.Model = cloneModel(e.model)
	}
	for head := range n.heads {
		n.position, n.revert = n.position.After(&head), nil
	}
	if messageID, from, ok := e.move(); ok {
		n.revert = x.revertOf(messageID, from)
	}
	x.nodes = append(x.nodes, n)
	x.byID[n.id] = self
	if e.inputID != "" {
		x.byInput[strings.Clone(e.inputID)] = self
	}
}

// parentOf finds an entry's parent. If that is missing, it picks the nearest earlier node and reports a gap;
// Pi would drop everything before the entry.
func (x *index) parentOf(e *entry) (parent ref, gap bool) {
	if x.linear || e.id == "" {
		return x.last(), x.damaged && x.damagedAt == x.last()
	}
	if e.parent == x.nodes[x.last()].id {
		return x.last(), false
	}
	if parent, known := x.byID[e.parent]; known {
		return parent, false
	}
	parent, known := x.lost[e.parent]
	if !known {
		if parent = x.last(); x.damaged {
			parent = x.damagedAt
		}
		x.lost[strings.Clone(e.parent)] = parent
	}
	return parent, x.damaged || parent != root
}

func (x *index) revertOf(messageID, fromID string) *revert {
	from, known := x.byID[fromID]
	if messageID == "" || !known {
		return nil
	}
	if earlier := x.nodes[from].revert; earlier != nil {
		from = earlier.from
	}
	return &revert{messageID: messageID, from: from}
}

func cloneModel(model chat.ModelRef) chat.ModelRef {
	return chat.ModelRef{ProviderID: strings.Clone(model.ProviderID), ModelID: strings.Clone(model.ModelID)}
}
