package history

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"os"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// Transcript pages through one session. It holds an index and reads content when asked.
//
// A leaf is the id of one of Pi's entries, or "" for the place before the first. Format 1 has no ids, so they
// are made up, and last only until Pi migrates the file. An unknown leaf or message is [ErrNotFound].
//
// While the session is reverted (see [Transcript.Reverted]), the methods that deal in messages show the
// branch that it was reverted from.
type Transcript struct {
	path string // empty if the session has no file

	mu     sync.Mutex // guards the rest
	index  *index
	mark   bookmark
	memory []byte // the entries of a session without a file
}

// NewMemory is the transcript of a session that has no file. Its entries come through [Transcript.Append].
func NewMemory(sessionID, directory string) *Transcript {
	x := newIndex(0)
	x.digest = digest{ID: sessionID, Directory: directory, Created: time.Now().UnixMilli()}
	x.nodes[root].position = chat.Position{SessionID: sessionID, Directory: directory}
	return &Transcript{index: x}
}

// Append adds an entry to a transcript that [NewMemory] made, unless it has it already.
// A header only sets the time of creation.
func (t *Transcript) Append(entryJSON []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	next := trimLine(entryJSON, int64(len(t.memory)))
	e, intact := parseEntry(next)
	if t.index.byID[e.id] != root {
		return
	}
	if intact && e.kind == typeHeader {
		t.index.digest.Created = e.stored()
	}
	t.memory = append(t.memory, entryJSON...)
	t.index.addLine(&e, intact)
}

// Summary describes the session as far as it has been read.
func (t *Transcript) Summary() Summary {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.index.digest.summary(t.path)
}

// Last is the last entry, which is where Pi resumes.
func (t *Transcript) Last() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.index.nodes[t.index.last()].id
}

// Has reports whether entryID can serve as a leaf.
func (t *Transcript) Has(entryID string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, known := t.index.byID[entryID]
	return known
}

// MessageOfInput is the id of the message, on any branch, that has an input's id in its field easelInput.
// It is empty if none has.
func (t *Transcript) MessageOfInput(inputID string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.index.nodes[t.index.byInput[inputID]].position.MessageID
}

// ReadInput is the message that [Transcript.MessageOfInput] names. It needs no leaf, so it also finds a message
// that Pi has not reported yet, or has gone back from.
func (t *Transcript) ReadInput(inputID string) (chat.Message, error) {
	t.mu.Lock()
	n := t.index.nodes[t.index.byInput[inputID]]
	t.mu.Unlock()
	return t.Message(n.id, n.position.MessageID)
}

// Resolve is the id that an entry has now. A made-up one still finds its entry after Pi has migrated the file.
func (t *Transcript) Resolve(entryID string) (current string, known bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known = t.index.byID[entryID]; known {
		return entryID, true
	}
	digits, synthetic := strings.CutPrefix(entryID, syntheticIDPrefix)
	if place, err := strconv.Atoi(digits); synthetic && err == nil && 0 < place && place < len(t.index.nodes) {
		return t.index.nodes[place].id, true
	}
	return "", false
}

// PassesOver reports whether the file has a message between two entries that is not on the later one's branch.
func (t *Transcript) PassesOver(earlier, later string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	from, known := t.index.byID[earlier]
	ancestor := t.index.byID[later]
	for at := ancestor; known && at > from; at-- {
		if n := &t.index.nodes[at]; at == ancestor {
			ancestor = n.parent
		} else if n.isMessage() {
			return true
		}
	}
	return false
}

// LeafBefore is the entry that was the last before an update.
func (t *Transcript) LeafBefore(u Update) string { return t.leafAt(u.PreviousSize) }

// LeafAfter is the entry that was the last after an update. The file may have grown since, which is the next update.
func (t *Transcript) LeafAfter(u Update) string { return t.leafAt(u.size) }

// leafAt is the last entry when the file had a size.
func (t *Transcript) leafAt(size int64) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	nodes := t.index.nodes
	later := sort.Search(len(nodes), func(i int) bool { return nodes[i].offset+int64(nodes[i].length) > size })
	return nodes[later-1].id
}

// Position is what the next message at leaf follows, reverted or not. An unknown leaf has the first position.
func (t *Transcript) Position(leaf string) chat.Position {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.index.nodes[t.index.byID[leaf]].position
}

// Models is what a branch records about its model.
type Models struct {
	// Last is named by the latest reply or change of model.
	Last chat.ModelRef
	// Chosen is named by the latest change of model, unless a reply has named it since. It may be a
	// virtual model, whose replies name the models that it routes to.
	Chosen chat.ModelRef
}

// Models describes the branch that ends at leaf.
func (t *Transcript) Models(leaf string) Models {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := &t.index.nodes[t.index.byID[leaf]]
	models := Models{Last: n.position.Model}
	if n.chosen != root {
		models.Chosen = t.index.nodes[n.chosen].position.Model
	}
	return models
}

// Thinking is the thinking level at leaf, or empty if none was ever chosen.
func (t *Transcript) Thinking(leaf string) (string, error) {
	s, leaves, err := t.open(leaf)
	if err != nil {
		return "", err
	}
	defer s.close()
	choice := s.nodes[leaves[0]].thinking
	if choice == root {
		return "", nil
	}
	line, err := s.read(&s.nodes[choice])
	return gjson.GetBytes(line, "thinkingLevel").Str, err
}

// Reverted reports whether the session at leaf has gone back to before a message, and none has followed yet.
// from is the leaf that undoes it, however many reverts came in a row.
func (t *Transcript) Reverted(leaf string) (messageID, from string, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	revert := t.index.nodes[t.index.byID[leaf]].revert
	if revert == nil {
		return "", "", false
	}
	return revert.messageID, t.index.nodes[revert.from].id, true
}

// Page is the last limit messages before a message, or before the end if before is empty, oldest first.
// A limit of zero or less means all. more reports that there are older ones.
func (t *Transcript) Page(leaf, before string, limit int) (msgs []chat.Message, more bool, err error) {
	return t.page(leaf, before, limit, false)
}

// LeanPage is Page for a caller that takes [chat.Message.Lean] of each message. It does not decode most of what
// that leaves out, so long texts lack their middle.
func (t *Transcript) LeanPage(leaf, before string, limit int) (msgs []chat.Message, more bool, err error) {
	return t.page(leaf, before, limit, true)
}

func (t *Transcript) page(leaf, before string, limit int, lean bool) (msgs []chat.Message, more bool, err error) {
	b, err := t.branch(leaf)
	if err != nil {
		return nil, false, err
	}
	defer b.close()
	b.lean = lean
	slots, more, err := b.page(before, limit)
	if err != nil {
		return nil, false, err
	}
	var failure atomic.Pointer[error]
	msgs = collect(context.Background(), slots, 0, func(s slot) (chat.Message, bool) {
		message, err := b.convert(s)
		if err != nil {
			failure.Store(&err)
		}
		return message, true
	})
	if err := failure.Load(); err != nil {
		return nil, false, *err
	}
	return msgs, more, nil
}

// Later is the id of the message that comes count after a message, which need not exist. It is empty past the end.
func (t *Transcript) Later(leaf, messageID string, count int) (string, error) {
	b, err := t.branch(leaf)
	if err != nil {
		return "", err
	}
	defer b.close()
	return b.later(messageID, count), nil
}

// All is every message, oldest first, with only one in memory at a time. It ends at the first error.
func (t *Transcript) All(leaf string) iter.Seq2[chat.Message, error] {
	return func(yield func(chat.Message, error) bool) {
		b, err := t.branch(leaf)
		if err != nil {
			yield(chat.Message{}, err)
			return
		}
		defer b.close()
		b.messages(0)(yield)
	}
}

// Message is one message of the branch.
func (t *Transcript) Message(leaf, messageID string) (chat.Message, error) {
	return withSlot(t, leaf, messageID, branch.convert)
}

// Shows returns a test of whether the branch has a message, for a caller with many ids.
func (t *Transcript) Shows(leaf string) (func(messageID string) bool, error) {
	b, err := t.branch(leaf)
	if err != nil {
		return nil, err
	}
	b.close() // finding a message takes only the index
	return func(messageID string) bool {
		_, err := b.find(messageID)
		return err == nil
	}, nil
}

// Before is the leaf at which the branch ends just before a message.
func (t *Transcript) Before(leaf, messageID string) (entryID string, err error) {
	return withSlot(t, leaf, messageID, func(b branch, s slot) (string, error) {
		return b.nodes[b.node(s.step).parent].id, nil
	})
}

// Entry is the entry that holds a message.
func (t *Transcript) Entry(leaf, messageID string) (entryID string, err error) {
	return withSlot(t, leaf, messageID, func(b branch, s slot) (string, error) { return b.node(s.step).id, nil })
}

// Since is the messages that are new or different at leaf to against leaf from, in order, at a cost
// proportional to the change. ok is false if what to shows does not extend what from showed,
// or if from is gone because the file was rewritten.
func (t *Transcript) Since(from, to string) (changed []chat.Message, ok bool, err error) {
	s, leaves, err := t.open(from, to)
	if err != nil {
		if !t.Has(from) && t.Has(to) {
			err = nil
		}
		return nil, false, err
	}
	defer s.close()
	return s.since(s.shownLeaf(leaves[0]), s.shownLeaf(leaves[1]))
}

// ResultsSince is [Transcript.Since] for the case that only tool results are new, which ok reports. It reads only those,
// and not the reply with all its other results.
func (t *Transcript) ResultsSince(from, to string) (results []*chat.PiMessage, ok bool) {
	s, leaves, err := t.open(from, to)
	if err != nil {
		return nil, false
	}
	defer s.close()
	return s.resultsSince(leaves[0], leaves[1])
}

func withSlot[T any](t *Transcript, leaf, messageID string, use func(branch, slot) (T, error)) (none T, err error) {
	b, err := t.branch(leaf)
	if err != nil {
		return none, err
	}
	defer b.close()
	slot, err := b.find(messageID)
	if err != nil {
		return none, err
	}
	return use(b, slot)
}

// branch is all that is shown at leaf. The caller closes it.
func (t *Transcript) branch(leaf string) (branch, error) {
	s, leaves, err := t.open(leaf)
	if err != nil {
		return branch{}, err
	}
	return s.branch(root, s.shownLeaf(leaves[0])), nil
}

// open catches up with the file, so that offsets are never used on one that has been rewritten,
// and finds some leaves. The caller closes the snapshot.
func (t *Transcript) open(leafIDs ...string) (*snapshot, []ref, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &snapshot{source: bytes.NewReader(t.memory), close: func() {}}
	if t.path != "" {
		file, now, err := openSession(t.path)
		if err != nil {
			return nil, nil, err
		}
		s.source, s.close = file, func() { _ = file.Close() }
		if err := t.catchUp(file, now); err != nil {
			s.close()
			return nil, nil, err
		}
	}
	s.nodes, s.kept = t.index.nodes, &t.index.kept
	leaves := make([]ref, len(leafIDs))
	for i, id := range leafIDs {
		var known bool
		if leaves[i], known = t.index.byID[id]; !known {
			s.close()
			return nil, nil, fmt.Errorf("entry %s: %w", id, ErrNotFound)
		}
	}
	return s, leaves, nil
}

func (t *Transcript) catchUp(file *os.File, now stamp) error {
	if t.mark == (bookmark{}) || !t.mark.validFor(file, now) {
		t.index, t.mark = newIndex(now.Size), bookmark{}
	}
	if err := t.mark.advanceParsed(file, now, t.index.addLine); err != nil {
		t.mark = bookmark{} // start over next time
		return err
	}
	if t.index.digest.ID == "" {
		return notASession(t.path)
	}
	return nil
}

// record is what the transcript knows that the list needs too.
func (t *Transcript) record() record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return record{Digest: t.index.digest, Mark: t.mark}
}
