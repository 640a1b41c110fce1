package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/rpc"
)

// beginTurn ends the turn under way, if any, and records the one that starts with a message.
func (b *Binding) beginTurn(messageID string) {
	b.endTurn()
	b.turn = b.session.services.Checkpoints.Begin(changes.Subject{
		SessionID: b.session.id, MessageID: messageID, Directory: b.events.Directory, SessionFile: b.started.File,
	})
}

func (b *Binding) endTurn() {
	b.turn.End(b.lastMessageID)
	b.turn = nil
}

// BeforeTool returns once the project's files are recorded well enough for a tool to change them.
func (b *Binding) BeforeTool(params rpc.BeforeToolParams) {
	turn := ask(b.session, func() *changes.Recording {
		// Another extension may have started this run without a prompt, or the sidecar may have joined it late.
		if b.turn == nil && b.holds() && b.started.Busy {
			if t, err := b.transcript(); err == nil {
				b.lastMessageID = t.Position(b.started.LeafID).MessageID
				b.beginTurn(b.lastMessageID)
			}
		}
		return b.turn
	})
	file := toolPath(b.events.Directory, params.Path)
	isCommand := file == "" && !params.ReadOnly && !slices.Contains(toolsWithoutCommands, params.Tool)
	turn.BeforeTool(changes.Call{ID: params.CallID, Asked: time.UnixMilli(params.Asked), File: file, IsCommand: isCommand})
}

// toolsWithoutCommands are Pi's tools that only read, and those of Easel's whose every write names its author.
var toolsWithoutCommands = []string{"read", "grep", "find", "ls", "surface_open", "surface_read", "surface_apply"}

// AfterTool returns once a tool's changes have been seen.
func (b *Binding) AfterTool(call rpc.Call) {
	ask(b.session, func() *changes.Recording { return b.turn }).AfterTool(call.CallID)
}

// toolPath reads a path as Pi's file tools do.
func toolPath(directory, path string) string {
	path = strings.TrimPrefix(path, "@")
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		directory, _ = os.UserHomeDir() // without one the path is relative, and so in no project
		path = rest
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(directory, path)
}

// Changes opens what the session's turns did to its project's files. It starts no Pi.
func (s *Session) Changes() (changes.Session, error) {
	directory, err := s.Directory()
	if err != nil {
		return changes.Session{}, err
	}
	view, err := s.View()
	if err != nil {
		return changes.Session{}, err
	}
	shows, err := view.transcript.Shows(view.leaf)
	return s.changesOn(view, directory, shows), err
}

func (s *Session) changesOn(view View, directory string, has func(messageID string) bool) changes.Session {
	sentAt := func(messageID string) time.Time {
		message, err := view.Message(messageID)
		if err != nil { // it is on another branch, and no file is provably younger than now
			return time.Now()
		}
		return time.UnixMilli(message.Info.Time.Created)
	}
	return s.services.Checkpoints.Session(s.id, directory, changes.Branch{Has: has, SentAt: sentAt})
}

// undoNotice tells the model, with an input, which of its changes the user has taken back.
func (b *Binding) undoNotice(inputID string) string {
	view, err := b.View()
	if err != nil {
		return ""
	}
	knows, err := view.modelKnows()
	if err != nil {
		return ""
	}
	return b.session.changesOn(view, b.events.Directory, knows).Notice(inputID, func(earlier string) bool {
		return knows(view.transcript.MessageOfInput(earlier))
	})
}
