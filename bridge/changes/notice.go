package changes

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const (
	// maxNoticed is how many files the model is told of by name.
	maxNoticed = 60
	// maxTold is how many inputs are remembered to have carried a notice. After a revert past all of them, the model
	// is told again.
	maxTold = 100
)

// Notices tells a session's model of the user's undos, and remembers what it has been told.
type Notices struct {
	path   string
	branch Branch
	log    logStore
}

// told is the inputs that have carried a notice, oldest first.
type told struct {
	Version int         `json:"version"`
	Inputs  []toldInput `json:"inputs"`
}

type toldInput struct {
	ID string `json:"id"`
	// UpTo is the time of the last entry of the log that it told of.
	UpTo time.Time `json:"upTo"`
}

// For returns hidden text for an input, which tells the model what the user has undone or redone since it was last
// told. It is empty if there is nothing to tell. isHeard reports whether an earlier input is in the conversation, so an
// input that is withdrawn or reverted does not count.
func (n Notices) For(inputID string, isHeard func(inputID string) bool) string {
	log := n.log.read()
	if len(log) == 0 {
		return ""
	}
	stored := told{Version: 1}
	_ = jsonfile.Read(n.path, &stored) // without it, the model is told everything again
	var since time.Time
	for _, input := range stored.Inputs {
		if isHeard(input.ID) {
			since = input.UpTo
		}
	}
	fates := n.fatesSince(log, since)
	if len(fates) == 0 {
		return ""
	}
	stored.Inputs = append(stored.Inputs[max(0, len(stored.Inputs)+1-maxTold):], toldInput{inputID, log[len(log)-1].Time})
	if err := jsonfile.Write(n.path, stored); err != nil {
		slog.Warn("cannot record that the model was told of an undo", "session", n.log.sessionID, "error", err)
	}
	return describeFates(fates)
}

// fatesSince says, by path, what has become of the agent's changes after a moment.
func (n Notices) fatesSince(log undoLog, since time.Time) map[string]string {
	fates, isNew, reversed := map[string]string{}, map[string]bool{}, log.reversed()
	for _, entry := range log {
		if !entry.Time.After(since) {
			continue
		}
		isNew[entry.UndoID()] = true
		cancelsOut := len(entry.Undo.Reverses) > 0 && !slices.ContainsFunc(entry.Undo.Reverses, func(id string) bool { return !isNew[id] })
		// Files that have followed a move are as the model's conversation has them.
		if reversed[entry.UndoID()] || cancelsOut || entry.Undo.WithMove || entry.MessageID != "" && !n.branch.Has(entry.MessageID) {
			continue
		}
		inPart := setOf(entry.Undo.InPart)
		for _, change := range entry.Changes {
			var fate string
			switch {
			case entry.Undo.IsRedo:
				fate = "your change was undone, and has been redone"
			case change.From != "":
				fate = "your rename was undone; this is its name again, instead of " + quoteForModel(change.From)
			case change.After == nil:
				fate = "your change was undone; the file is gone"
			case change.Before == nil:
				fate = "your change was undone; the file is back"
			case entry.Undo.Parts.IDs != nil:
				fate = "part of your change was undone"
			case inPart[change.Path]:
				fate = "some hunks of your change were undone"
			case entry.EditID != "":
				fate = "one of your edits through the browser was undone"
			default:
				fate = "your change was undone"
			}
			fates[change.Path] = fate
		}
	}
	return fates
}

func describeFates(fates map[string]string) string {
	var text strings.Builder
	text.WriteString("<undone-changes>\nThe user has used Undo on your work. Read these files again before you rely on them, and do not repeat an undone change unless asked to.\n")
	for _, path := range slices.Sorted(maps.Keys(fates))[:min(len(fates), maxNoticed)] {
		fmt.Fprintf(&text, "- %s: %s\n", quoteForModel(path), fates[path])
	}
	if len(fates) > maxNoticed {
		fmt.Fprintf(&text, "- and %d more files\n", len(fates)-maxNoticed)
	}
	return text.String() + "</undone-changes>"
}

// quoteForModel keeps a file's name from ending its line or the block.
func quoteForModel(path string) string {
	quoted, _ := json.Marshal(path) // a string always encodes
	return string(quoted)
}
