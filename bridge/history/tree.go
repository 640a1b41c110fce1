package history

import "github.com/pi-easel/pi-easel/bridge/chat"

// Node is a message in the tree of a session's branches.
type Node struct {
	// ID is the entry to move to. For a reply it is the last of its tool results, which belong with it.
	ID        string `json:"id"`
	ParentID  string `json:"parentID"` // empty at a root
	MessageID string `json:"messageID"`
	Role      string `json:"role"`
	Text      string `json:"text"`
	Time      int64  `json:"time"`
	Active    bool   `json:"active"`
}

// Tree outlines every branch, parents first: the user's messages, the replies that have text, and whatever
// ends a branch. Those on the way to leaf are active. It is empty if the session or the leaf is gone.
func (t *Transcript) Tree(leaf string) []Node {
	tree := []Node{}
	s, leaves, err := t.open(leaf)
	if err != nil {
		return tree
	}
	defer s.close()

	active := make([]bool, len(s.nodes))
	for _, at := range s.branch(root, leaves[0]).path {
		active[at] = true
	}
	target, followed := s.messageEnds()
	above := make([]string, len(s.nodes)) // the closest Node at or above each entry
	for at := range s.nodes {
		n := &s.nodes[at]
		above[at] = above[n.parent]
		if !n.isMessage() {
			continue
		}
		text := s.outline(n)
		if n.role != chat.RoleUser && followed[at] && (n.role != chat.RoleAssistant || text == "") {
			continue
		}
		role := chat.RoleAssistant
		if n.role == chat.RoleUser {
			role = chat.RoleUser
		}
		above[at] = s.nodes[target[at]].id
		tree = append(tree, Node{
			ID: above[at], ParentID: above[n.parent], MessageID: n.position.MessageID,
			Role: role, Text: text, Time: n.position.Created, Active: active[at],
		})
	}
	return tree
}

// messageEnds finds, for each message's node, its last entry and whether another message follows it.
func (s *snapshot) messageEnds() (last []ref, followed []bool) {
	last, followed = make([]ref, len(s.nodes)), make([]bool, len(s.nodes))
	message := make([]ref, len(s.nodes)) // the closest message at or above each entry
	for i := range s.nodes {
		at, n := ref(i), &s.nodes[i]
		above := message[n.parent]
		message[at] = above
		if n.isMessage() {
			message[at], last[at], followed[above] = at, at, true
		} else if n.role == chat.RoleToolResult && above == n.reply {
			last[above] = at
		}
	}
	return last, followed
}

// newestEnd is the ID of the Node that ends the newest branch through a message.
func (s *snapshot) newestEnd(message ref) string {
	below, newest := make([]bool, len(s.nodes)), message
	below[message] = true
	for at := message + 1; int(at) < len(s.nodes); at++ {
		n := &s.nodes[at]
		if below[at] = below[n.parent]; below[at] && n.isMessage() {
			newest = at
		}
	}
	last, _ := s.messageEnds()
	return s.nodes[last[newest]].id
}

func (s *snapshot) outline(n *node) string {
	data, err := s.read(n)
	if err != nil {
		return ""
	}
	e, _ := parseEntry(line{text: borrow(data)})
	if n.role == chat.RoleUser {
		return PromptTitle(e.firstText())
	}
	return shorten(e.firstText(), maxTitle)
}
