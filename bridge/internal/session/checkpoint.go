package session

import (
	"os"
	"path/filepath"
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
	turn.BeforeTool(time.UnixMilli(params.Asked), toolPath(b.events.Directory, params.Path))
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
