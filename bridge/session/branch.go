package session

import (
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
)

// publishMove tells clients how the transcript at leaf to differs from that at leaf from.
// It removes messages itself, and passes those that are new or different to show.
func publishMove(publisher events.Publisher, t *history.Transcript, from, to string, show func(chat.Message)) error {
	changed, extends, err := t.Since(from, to)
	if err != nil {
		return err
	}
	if !extends {
		defer publisher.Publish(&events.TranscriptReset{})
		if changed, err = leaveBranch(publisher, t, from, to); err != nil {
			return err
		}
	}
	for _, message := range changed {
		show(message)
	}
	return nil
}

// leaveBranch removes the messages that only the old branch has, and returns the new branch from
// the last message that both have. That one may differ between them in its tool results.
func leaveBranch(publisher events.Publisher, t *history.Transcript, from, to string) ([]chat.Message, error) {
	shared := ""
	if t.Has(from) { // it does not, if the file was rewritten
		old, err := tailFrom(t, from, func(id string) bool {
			_, err := t.Entry(to, id)
			if err == nil {
				shared = id
			}
			return err == nil
		})
		if err != nil {
			return nil, err
		}
		for _, message := range old {
			if message.Info.ID != shared {
				publisher.Publish(&events.MessageRemoved{MessageID: message.Info.ID})
			}
		}
	}
	return tailFrom(t, to, func(id string) bool { return id == shared })
}

// tailFrom returns a branch from the last message that matches, or all of it if none does.
func tailFrom(t *history.Transcript, leaf string, matches func(messageID string) bool) ([]chat.Message, error) {
	const pageSize = 20
	var tail []chat.Message
	for before, more := "", true; more; {
		page, older, err := t.Page(leaf, before, pageSize)
		if err != nil {
			return nil, err
		}
		more = older
		for _, message := range slices.Backward(page) {
			tail, before = append(tail, message), message.Info.ID
			if matches(before) {
				more = false
				break
			}
		}
	}
	slices.Reverse(tail)
	return tail, nil
}
