package session

import (
	"io"
	"iter"

	"github.com/pi-easel/pi-easel/bridge/attachments"
)

// Attach stores a file for a message to name.
func (c Composer) Attach(name string, content io.Reader) (attachments.File, error) {
	return c.session.services.Attachments.Add(c.session.id, name, content)
}

// AttachmentsPart is the name in the trash of a session's attached files.
const AttachmentsPart = "attachments"

// sharedParts names what a session that is being deleted must leave in place: its attached files, if a fork, a task
// or another draft names one. ownFile is the session's file, if it still has one.
func (services *Services) sharedParts(id, ownFile string) []string {
	if services.Attachments.IsNamedIn(id, services.otherConversations(id, ownFile)) {
		return []string{AttachmentsPart}
	}
	return nil
}

// otherConversations lists the files that hold what other sessions have sent or have yet to send, those in the trash too.
// Text leaves a record of unsent text only once a session's file has it, so searching in this order misses none.
func (services *Services) otherConversations(id, ownFile string) iter.Seq[string] {
	ownRecord, _, _ := services.Unsent.Paths(id)
	return func(yield func(string) bool) {
		for _, list := range []func() []string{services.Unsent.Files, services.Trash.Conversations, services.History.Files} {
			for _, path := range list() {
				if path != ownRecord && path != ownFile && !yield(path) {
					return
				}
			}
		}
	}
}
