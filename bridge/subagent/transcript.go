package subagent

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/rpc"
)

// piFormat is the version of Pi's session files in which a transcript is written, so that it reads like any other.
const piFormat = 3

type piEntry struct {
	Type      string          `json:"type"`
	Version   int             `json:"version,omitempty"`
	ID        string          `json:"id"`
	ParentID  string          `json:"parentId,omitempty"`
	Timestamp time.Time       `json:"timestamp"`
	Cwd       string          `json:"cwd,omitempty"`
	Message   json.RawMessage `json:"message,omitempty"`
}

// transcriptID is the id of the session that is written for a subagent which saves none.
func transcriptID(sessionID, subagentID string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(sessionID+"\x00"+subagentID)).String()
}

func (s *Store) transcriptPath(sessionID, subagentID string) string {
	return filepath.Join(s.Dir(sessionID), transcriptID(sessionID, subagentID)+".jsonl")
}

// AddMessages writes further messages of a subagent that saves no session. The first ones start its transcript anew.
func (l *List) AddMessages(params rpc.SubagentMessagesParams) error {
	path, now, flags := l.store.transcriptPath(l.sessionID(), params.ID), time.Now(), os.O_APPEND
	var entries []piEntry
	if params.From == 0 {
		entries = []piEntry{{Type: "session", Version: piFormat, ID: transcriptID(l.sessionID(), params.ID), Timestamp: now, Cwd: l.parent.Directory}}
		flags = os.O_CREATE | os.O_TRUNC
	}
	for i, message := range params.Messages {
		entry := piEntry{Type: "message", ID: strconv.Itoa(params.From + i), Timestamp: now, Message: message}
		if params.From+i > 0 {
			entry.ParentID = strconv.Itoa(params.From + i - 1)
		}
		entries = append(entries, entry)
	}
	if err := writeEntries(path, flags, entries); err != nil {
		return err
	}
	at := slices.IndexFunc(l.reported, func(reported rpc.Subagent) bool { return reported.ID == params.ID })
	if at >= 0 && l.put(l.describe(l.reported[at])) {
		l.save()
	}
	return nil
}

func writeEntries(path string, flags int, entries []piEntry) error {
	var lines bytes.Buffer
	for _, entry := range entries {
		if err := json.NewEncoder(&lines).Encode(entry); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = lines.WriteTo(file)
	return errors.Join(err, file.Close())
}
