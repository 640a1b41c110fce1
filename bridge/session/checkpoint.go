package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/rpc"
)

// turnRecorder records what one Pi's turns change in its folder.
type turnRecorder struct {
	store     *changes.Store
	sessionID string
	directory string

	// position is the latest message, and the session's file.
	position func() (messageID, sessionFile string)

	recording     *changes.Recording // nil while the agent does nothing
	inRun         bool               // the recording is of a run, and not of the time between two
	background    bool
	lastMessageID string // the latest that is stored
}

// begin ends the turn under way, if any, and records the one that starts with a message.
func (r *turnRecorder) begin(messageID string) {
	r.record(messageID)
	r.inRun, r.lastMessageID = true, messageID
}

// end ends a run's turn. What background work changes from then on is a turn of its own.
func (r *turnRecorder) end() {
	if r.inRun {
		r.inRun = false
		r.recordBetweenRuns()
	}
}

// setBackground says whether the session has background work, which may change any file at any time.
func (r *turnRecorder) setBackground(on bool) {
	if on == r.background {
		return
	}
	if r.background = on; r.inRun {
		r.recording.SetBackground(on)
	} else {
		r.recordBetweenRuns()
	}
}

func (r *turnRecorder) recordBetweenRuns() {
	if messageID, _ := r.position(); r.background && messageID != "" {
		r.record(changes.BackgroundTurn(messageID))
		r.lastMessageID = messageID
		return
	}
	r.recording.End(r.lastMessageID)
	r.recording = nil
}

func (r *turnRecorder) record(turnID string) {
	_, sessionFile := r.position()
	subject := changes.Subject{SessionID: r.sessionID, MessageID: turnID, Directory: r.directory, SessionFile: sessionFile, Background: r.background}
	r.recording = r.store.BeginAfter(r.recording, r.lastMessageID, subject)
}

// BeforeTool returns once the project's files are recorded well enough for a tool to change them.
func (b *Binding) BeforeTool(params rpc.BeforeToolParams) {
	recording := actor.Ask(b.pi.state, func(state *bindingState) *changes.Recording {
		// Another extension may have started this run without a prompt, or the sidecar may have joined it late.
		if !state.turn.inRun && state.holds && state.pi.Busy {
			if messageID, _ := state.turn.position(); messageID != "" {
				state.turn.begin(messageID)
			}
		}
		return state.turn.recording
	})
	file := toolPath(b.pi.directory, params.Path)
	isCommand := file == "" && !params.ReadOnly && !slices.Contains(toolsWithoutCommands, params.Tool)
	recording.BeforeTool(changes.Call{ID: params.CallID, Asked: time.UnixMilli(params.Asked), File: file, IsCommand: isCommand})
}

// toolsWithoutCommands are Pi's tools that only read, and those of Easel's whose every write names its author.
var toolsWithoutCommands = []string{"read", "grep", "find", "ls", "surface_open", "surface_read", "surface_apply"}

// AfterTool returns once a tool's changes have been seen.
func (b *Binding) AfterTool(call rpc.Call) {
	recording := actor.Ask(b.pi.state, func(state *bindingState) *changes.Recording { return state.turn.recording })
	recording.AfterTool(call.CallID)
}

// toolPath reads a path as Pi's file tools do.
func toolPath(directory, path string) string {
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
	view, err := b.pi.view()
	if err != nil {
		return ""
	}
	knows, err := view.modelKnows()
	if err != nil {
		return ""
	}
	return b.session.changesOn(view, b.pi.directory, knows).Notices.For(inputID, func(earlier string) bool {
		return knows(view.transcript.MessageOfInput(earlier))
	})
}
