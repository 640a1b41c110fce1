package history

import "github.com/pi-easel/pi-easel/bridge/chat"

// MessageOf is the id of the message that an entry belongs to, or else follows. It is empty before the first.
func (t *Transcript) MessageOf(entryID string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := &t.index.nodes[t.index.byID[entryID]]
	if n.role == chat.RoleToolResult {
		n = &t.index.nodes[n.reply]
	}
	return n.position.MessageID
}

// EntriesBetween lists the entries of a branch that belong to, or follow, the messages from one id to another.
// An empty id is no bound.
func (t *Transcript) EntriesBetween(leaf, from, to string) (entryIDs []string, err error) {
	b, err := t.branch(leaf)
	if err != nil {
		return nil, err
	}
	b.close() // the index has all that is needed
	for step := b.stepOf(from); step < len(b.path) && (to == "" || b.node(step).position.MessageID <= to); step++ {
		entryIDs = append(entryIDs, b.node(step).id)
	}
	return entryIDs, nil
}

// HasAllOf reports whether it has every entry that another transcript has.
func (t *Transcript) HasAllOf(other *Transcript) bool {
	other.mu.Lock()
	nodes := other.index.nodes
	other.mu.Unlock()
	for i := range nodes {
		if !t.Has(nodes[i].id) {
			return false
		}
	}
	return true
}
