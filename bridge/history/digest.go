package history

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// Summary is a session as the list shows it. Its status is idle or failed; only a running Pi knows more.
type Summary struct {
	chat.Session
	Path string // empty for a session without a file
}

// digest accumulates a Summary from a file's lines, in order.
// Its fields are exported because the cache stores it.
type digest struct {
	ID        string // empty until the header has been read
	Directory string
	Foreign   bool // the file starts with something other than a header
	Created   int64
	Active    int64 // when the user or the model last wrote
	Name      string
	Prompt    string
	Tokens    int64
	Cost      float64
	// StartedFrom is the session that the header names. ParentID is set if this one is a subagent's.
	StartedFrom, ParentID string
	// Copied is set if the first message is older than the header, as in a fork.
	Copied bool

	// These describe the branch that ends at Leaf, the last entry.
	Leaf   string
	Failed bool
	Revert string
}

// addLine reports whether the lines after this one are worth reading.
func (d *digest) addLine(l line) bool {
	if e, intact := parseEntry(l); intact {
		d.add(&e)
	}
	return !d.Foreign
}

func (d *digest) add(e *entry) {
	if d.ID == "" {
		d.begin(e)
		return
	}
	if e.kind == typeHeader {
		return
	}
	d.follow(e)
	if e.isUserOrAssistant() {
		d.Copied = d.Copied || d.Active == 0 && e.stored() < d.Created
		d.Active = e.time()
	}
	if e.kind == typeName {
		d.Name = shorten(gjson.Get(e.text, "name").Str, maxName)
	}
	d.ParentID = cmp.Or(d.ParentID, d.parentIn(e))
	if e.role == chat.RoleUser && d.Prompt == "" {
		d.Prompt = PromptTitle(e.firstText())
	}
	if e.usage != "" && (e.role != "" || e.kind == typeUsage) {
		d.count(&scanner{rest: e.usage})
	}
}

func (d *digest) begin(header *entry) {
	if d.Foreign = d.Foreign || header.kind != typeHeader || header.id == ""; d.Foreign {
		return
	}
	d.Directory = strings.Clone(gjson.Get(header.text, "cwd").Str)
	d.ID = strings.Clone(chat.SessionID(d.Directory, header.id))
	d.Created = header.stored()
	if id := idInName(gjson.Get(header.text, "parentSession").Str); id != "" {
		d.StartedFrom = strings.Clone(chat.SessionID(d.Directory, id))
	}
}

// follow tracks the active branch without building a tree: an entry either continues that branch or starts another.
func (d *digest) follow(e *entry) {
	continues := e.parent == d.Leaf
	if !continues || e.visible() {
		d.Revert = ""
	}
	if !continues || e.isUserOrAssistant() {
		d.Failed = e.role == chat.RoleAssistant && e.stopReason == chat.StopError
	}
	if messageID, from, ok := e.move(); ok {
		d.Revert = messageID
		if continues && from != d.Leaf { // a fork copied the entry, but not the branch that it left
			d.Revert = ""
		}
	}
	d.Leaf = strings.Clone(e.id)
}

// count adds up usage as Pi's own session statistics do.
func (d *digest) count(usage *scanner) {
	const maxUsage = 1e12 // larger numbers could add up to infinity, which JSON cannot encode
	for key := range usage.members() {
		switch key {
		case "input", "output", "cacheRead", "cacheWrite":
			d.Tokens += int64(usage.number(maxUsage))
		case "cost":
			for key := range usage.members() {
				if key == "total" {
					d.Cost += usage.number(maxUsage)
				} else {
					usage.value()
				}
			}
		default:
			usage.value()
		}
	}
}

// updated ignores renames and other bookkeeping, so that the list is in the order of Pi's own.
func (d *digest) updated() int64 {
	return max(d.Created, d.Active)
}

func (d *digest) summary(path string) Summary {
	title := cmp.Or(d.Name, d.Prompt)
	session := chat.Session{
		ID:        d.ID,
		ParentID:  d.ParentID,
		Directory: d.Directory,
		Title:     title,
		Time:      chat.SessionTime{Created: d.Created, Updated: d.updated()},
		Summary:   chat.SessionSummary{Title: title, Tokens: d.Tokens, Cost: d.Cost},
		Status:    chat.Idle,
	}
	if d.Copied && d.ParentID == "" {
		session.ForkOf = d.StartedFrom
	}
	if d.Failed {
		session.Status = chat.Failed
	}
	if d.Revert != "" {
		session.Revert = &chat.Revert{MessageID: d.Revert}
	}
	return Summary{Session: session, Path: path}
}

// The longest title, in characters, that is taken from a prompt and from a session's name.
const (
	maxTitle = 120
	maxName  = 500
)

var leadingSkill = regexp.MustCompile(`^<skill name="([^"\n]+)"`)

// PromptTitle is what the user typed, without a leading skill, mentions or attached files. If nothing else is left, it shows those.
func PromptTitle(prompt string) string {
	skill := ""
	if match := leadingSkill.FindStringSubmatch(prompt); match != nil {
		if _, rest, closed := strings.Cut(prompt, "\n</skill>"); closed {
			skill, prompt = "/skill:"+match[1], rest
		}
	}
	typed := chat.TrimAttachments(chat.TrimMentions(chat.SeparateComments(prompt)))
	return cmp.Or(shorten(strings.TrimRight(typed, ";\n"), maxTitle), shorten(skill+" "+prompt, maxTitle))
}

// shorten copies text onto one line of at most limit characters.
func shorten(text string, limit int) string {
	var short []rune
	gap := false
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = len(short) > 0
			continue
		}
		if gap {
			short, gap = append(short, ' '), false
		}
		if short = append(short, r); len(short) > limit {
			return string(short[:limit-1]) + "…"
		}
	}
	return string(short)
}
