package changes

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Origins traces the lines of a folder's files through the turns of all sessions.
type Origins struct {
	dir        WorkDir
	records    *checkpoint.Store
	recordings *recordings
	encodings  *documents.Encodings
}

// Origin is the turn that wrote a line.
type Origin struct {
	SessionID string `json:"sessionID"`
	MessageID string `json:"messageID"`
}

// Find gives the turn, of any session, that last wrote a line of a file. Lines count from 1.
func (o Origins) Find(ctx context.Context, path string, line int) (Origin, error) {
	at, err := workspace.Locate(string(o.dir.folder), path)
	if err != nil {
		return Origin{}, err
	}
	data, err := at.Read(workspace.MaxFileBytes)
	if err != nil {
		return Origin{}, err
	}
	name := filepath.ToSlash(at.Target)
	if data, _, err = documents.Decode(o.dir.encodings[name], data); err != nil {
		return Origin{}, err
	}
	return o.trace(ctx, o.dir.folder.Abs(name), slices.Collect(strings.Lines(string(data))), line-1)
}

func (o Origins) trace(ctx context.Context, file string, lines []string, at int) (Origin, error) {
	o.recordings.awaitEnded(ctx, "")
	for _, turn := range o.turnsAround() {
		change, diff, ok := o.diffIn(turn.Record, file)
		if !ok || at < 0 || at >= len(lines) {
			continue
		}
		// A line that the turn did not leave in the file is from an earlier one, which an undo has brought back, or from nobody's.
		if asLeft, kept := linediff.Compare(withoutEnds(diff.New()), withoutEnds(lines)).OldLine(at); kept {
			if at, kept = diff.OldLine(asLeft); !kept {
				messageID, _, _ := strings.Cut(turn.MessageID, turnSeparator)
				return Origin{turn.sessionID, messageID}, nil
			}
			lines = diff.Old()
		}
		file = turn.Directory.Abs(change.OldPath())
	}
	return Origin{}, refusal.Coded(refusal.ErrNotFound, "no-origin", "no turn with a checkpoint wrote this line")
}

func withoutEnds(lines []string) []string {
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = strings.TrimRight(line, "\r\n")
	}
	return trimmed
}

type storedTurn struct {
	checkpoint.Record
	sessionID string
	ended     time.Time
}

// turnsAround lists, newest first, the turns of all sessions that work in the folder, or above or below it.
func (o Origins) turnsAround() (turns []storedTurn) {
	for _, sessionID := range o.records.Sessions() {
		for _, name := range o.records.Names(sessionID, "") {
			record, err := o.records.Read(sessionID, name)
			if err != nil {
				continue
			}
			if !o.dir.folder.Overlaps(record.Directory) {
				break
			}
			turns = append(turns, storedTurn{record, sessionID, o.records.Written(sessionID, name)})
		}
	}
	slices.SortStableFunc(turns, func(a, b storedTurn) int { return a.ended.Compare(b.ended) })
	slices.Reverse(turns)
	return turns
}

// diffIn reports false unless the turn changed the file, and its text is stored.
func (o Origins) diffIn(turn checkpoint.Record, file string) (checkpoint.Change, linediff.Diff, bool) {
	name, _ := turn.Directory.Rel(file)
	at := slices.IndexFunc(turn.Changes, func(c checkpoint.Change) bool { return c.Path == name })
	if at < 0 {
		return checkpoint.Change{}, linediff.Diff{}, false
	}
	contents := checkpoint.NewContents(o.encodings.Chosen(string(turn.Directory)))
	defer contents.Close()
	contents.Include(turn)
	diff, ok := contents.Diff(turn.Changes[at])
	return turn.Changes[at], diff, ok
}
