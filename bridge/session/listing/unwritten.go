package listing

import (
	"cmp"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// WithDraft is for a complete session that has no messages. It adds how the draft begins, or else that there is
// nothing in the session which the user could miss.
func (d Disk) WithDraft(info chat.Session) chat.Session {
	record, err := d.Unsent.Read(info.ID)
	info.Draft = history.PromptTitle(record.Draft.Text)
	for _, note := range record.Draft.Notes {
		info.Draft = cmp.Or(info.Draft, history.PromptTitle(note.Comment))
	}
	mayHaveText := err != nil || record.Draft.Revision != 0 || len(record.Prompts) > 0
	inTerminal := info.Holder != nil && info.Holder.Kind == registry.Terminal
	info.Empty = !mayHaveText && !inTerminal && info.Title == Untitled && info.Task == "" && info.Status == chat.Idle && info.Time.Pinned == 0
	return info
}
