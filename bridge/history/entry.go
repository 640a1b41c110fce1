package history

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// Types of entry whose content is read. Of any other, only its place in the tree is used.
const (
	typeHeader        = "session"
	typeMessage       = "message"
	typeCustomMessage = "custom_message"
	typeCompaction    = "compaction"
	typeBranchSummary = "branch_summary"
	typeModelChange   = "model_change"
	typeThinking      = "thinking_level_change"
	typeName          = "session_info"
	typeUsage         = "usage"
	typeCustom        = "custom"
)

// moveType is the custom type of the entry that Easel appends after it moves in the tree.
const moveType = "easel-move"

// entry is the outline of a line: all that the list and the index need, found without decoding any content.
// Its strings are borrowed from the line.
type entry struct {
	line
	kind, id, parent string
	timestamp        string

	role       string // of the message that it holds or stands for, if any
	sent       int64  // that message's own timestamp
	display    bool
	model      chat.ModelRef
	stopReason string
	customType string
	inputID    string // of the prompt that Easel knew the message as
	usage      string // JSON
}

// parseEntry outlines a line. If the line is damaged, the outline has whatever could still be read.
func parseEntry(l line) (e entry, intact bool) {
	e.line = l
	if head, ok := plainResultHead(l.text); ok {
		e.read(&scanner{rest: head})
		e.role = chat.RoleToolResult
		return e, true
	}
	s := scanner{rest: l.text}
	e.read(&s)
	switch e.kind {
	case typeMessage:
		if e.role == "hookMessage" { // formats 1 and 2
			e.role = chat.RoleCustom
		}
	case typeCustomMessage:
		if e.role = chat.RoleCustom; e.customType == chat.ShellType {
			e.role = chat.RoleBash
		}
	case typeCompaction:
		e.role = chat.RoleCompactionSummary
	case typeBranchSummary:
		e.role = chat.RoleBranchSummary
	default:
		e.role = ""
	}
	return e, strings.HasPrefix(l.text, "{") && s.finished()
}

func (e *entry) read(s *scanner) {
	for key := range s.members() {
		switch key {
		case "type":
			e.kind = s.text()
		case "id":
			e.id = s.text()
		case "parentId":
			e.parent = s.text()
		case "timestamp":
			e.timestamp = s.text()
		case "customType":
			e.customType = s.text()
		case "modelId":
			e.model.ModelID = s.text()
		case "message":
			for key := range s.members() {
				e.readMessageField(s, key)
			}
		default: // some entries have a message's fields themselves
			e.readMessageField(s, key)
		}
	}
}

func (e *entry) readMessageField(s *scanner, key string) {
	const latestTime = 8.64e15 // of a JavaScript date
	switch key {
	case "role":
		e.role = s.text()
	case "timestamp":
		e.sent = int64(s.number(latestTime))
	case "display":
		e.display = s.value() == "true"
	case "provider":
		e.model.ProviderID = s.text()
	case "model":
		e.model.ModelID = s.text()
	case "stopReason":
		e.stopReason = s.text()
	case "easelInput":
		e.inputID = gjson.Get(s.value(), "id").Str
	case "usage":
		e.usage = s.value()
	default:
		s.value()
	}
}

// resultHead returns what comes before the message, if a line starts as Pi writes a tool result.
func resultHead(text string) (string, bool) {
	const longestHead = 200
	head, _, found := strings.Cut(text[:min(len(text), longestHead)], `,"message":{"role":"toolResult",`)
	return head, found
}

// plainResultHead recognises a tool result exactly as Pi lays it out, whole and without usage, and returns
// what comes before its message. These lines are most of any history and nothing else in them is needed.
func plainResultHead(text string) (string, bool) {
	head, found := resultHead(text)
	if !found || !strings.HasPrefix(head, `{"type":"message","id":`) || !strings.Contains(head, `,"parentId":`) {
		return "", false
	}
	body, closed := strings.CutSuffix(text, "}}")
	if !closed || !strings.HasSuffix(strings.TrimRight(body, "0123456789"), `,"timestamp":`) {
		return "", false
	}
	// Colons are far rarer in text than the letters of the key.
	for before := range strings.SplitSeq(body[len(head):], ":") {
		if strings.HasSuffix(before, `"usage"`) || strings.HasSuffix(before, `"parentId"`) {
			return "", false
		}
	}
	return head, true
}

// stored is when the entry was written.
func (e *entry) stored() int64 {
	at, err := time.Parse(time.RFC3339, e.timestamp)
	if err != nil {
		return 0
	}
	return at.UnixMilli()
}

// time is when the entry's message was made.
func (e *entry) time() int64 {
	if e.sent > 0 {
		return e.sent
	}
	return e.stored()
}

func (e *entry) visible() bool {
	return (&chat.PiMessage{Role: e.role, Display: e.display}).Visible()
}

// answered reports whether the entry is a reply that a model completed. Any other may name a virtual model.
func (e *entry) answered() bool {
	return e.role == chat.RoleAssistant && e.stopReason != "error" && e.stopReason != "aborted"
}

// isUserOrAssistant reports whether the user or the model wrote the entry.
func (e *entry) isUserOrAssistant() bool {
	return e.role == chat.RoleUser || e.role == chat.RoleAssistant
}

// move reads an entry that records a move in the tree. Its message id is empty unless it is a revert.
func (e *entry) move() (messageID, from string, ok bool) {
	if e.kind != typeCustom || e.customType != moveType {
		return "", "", false
	}
	return strings.Clone(gjson.Get(e.text, "data.revert").Str), gjson.Get(e.text, "data.from").Str, true
}

// message is the object that holds the fields of the entry's message.
func (e *entry) message() gjson.Result {
	if e.kind == typeMessage {
		return gjson.Get(e.text, "message")
	}
	if e.role == chat.RoleBash { // a custom message of Easel's
		return gjson.Get(e.text, "details")
	}
	return gjson.Parse(e.text)
}

// firstText is the first text in the entry's message that is not blank.
func (e *entry) firstText() string {
	message := e.message()
	if command := message.Get("command"); e.role == chat.RoleBash {
		return "!" + command.Str
	}
	content := message.Get("content")
	if !content.IsArray() {
		return content.Str + message.Get("summary").Str
	}
	for _, block := range content.Array() {
		if text := block.Get("text").Str; strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}
