package changes

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/internal/linediff"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// Origin is the turn that wrote a line.
type Origin struct {
	SessionID string `json:"sessionID"`
	MessageID string `json:"messageID"`
}

// Origin finds the turn, of any session, that last wrote a line of a file. Lines count from 1.
func (s Session) Origin(ctx context.Context, path string, line int) (Origin, error) {
	at, err := workspace.Locate(string(s.folder), path)
	if err != nil {
		return Origin{}, err
	}
	data, err := at.Read(workspace.MaxFileBytes)
	if err != nil {
		return Origin{}, err
	}
	name := filepath.ToSlash(at.Target)
	if data, _, err = documents.Decode(s.encodings[name], data); err != nil {
		return Origin{}, err
	}
	return s.originOf(ctx, s.folder.Abs(name), slices.Collect(strings.Lines(string(data))), line-1)
}

func (s Session) originOf(ctx context.Context, file string, lines []string, at int) (Origin, error) {
	s.store.recordings.awaitEnded(ctx, "")
	for _, turn := range s.store.turnsAround(s.folder) {
		change, diff, ok := s.store.diffIn(turn.Record, file)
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

// turnsAround lists, newest first, the turns of all sessions that work in a folder, or above or below it.
func (s *Store) turnsAround(folder disk.Folder) (turns []storedTurn) {
	for _, sessionID := range s.records.Sessions() {
		for _, name := range s.records.Names(sessionID, "") {
			record, err := s.records.Read(sessionID, name)
			if err != nil {
				continue
			}
			if !folder.Overlaps(record.Directory) {
				break
			}
			turns = append(turns, storedTurn{record, sessionID, s.records.Written(sessionID, name)})
		}
	}
	slices.SortStableFunc(turns, func(a, b storedTurn) int { return a.ended.Compare(b.ended) })
	slices.Reverse(turns)
	return turns
}

// diffIn reports false unless the turn changed the file, and its text is stored.
func (s *Store) diffIn(turn checkpoint.Record, file string) (checkpoint.Change, linediff.Diff, bool) {
	name, _ := turn.Directory.Rel(file)
	at := slices.IndexFunc(turn.Changes, func(c checkpoint.Change) bool { return c.Path == name })
	if at < 0 {
		return checkpoint.Change{}, linediff.Diff{}, false
	}
	contents := checkpoint.NewContents(s.encodings.Chosen(string(turn.Directory)))
	defer contents.Close()
	contents.Include(turn)
	diff, ok := contents.Diff(turn.Changes[at])
	return turn.Changes[at], diff, ok
}
