// Package shell is a session's "!commands", from when one is accepted until Pi has stored it.
//
// As in Pi, one command runs at a time, also during the model's run. Pi stores a command once it has
// ended and the model is not in mid-turn. Until then, clients see it as a message with a temporary id.
package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// liveOutputLimit is how much of the end of a running command's output is shown, in bytes.
const liveOutputLimit = 16 << 10

// ErrNotRun is the error for a command that was cancelled before it started.
var ErrNotRun = refusal.Coded(refusal.ErrConflict, "command-cancelled", "cancelled; the command was not run")

// Command is what the user types after "!" or "!!".
type Command struct {
	Command string
	// ExcludeFromContext keeps the command and its output from the model, as "!!" does.
	ExcludeFromContext bool
	// MessageID makes a repeat of the session's latest command join it, instead of running again.
	MessageID string
}

// Run lets clients wait for a command. It is safe for concurrent use.
type Run struct{ entry actor.State[entry] }

// AwaitStart waits until the command is running, or cannot be run.
func (r Run) AwaitStart(ctx context.Context) error {
	refused, err := actor.Await(ctx, r.entry, func(e *entry) (*result, bool) { return e.refused, e.started || e.refused != nil })
	if refused != nil {
		return refused.err
	}
	return err
}

// Result waits until a command that has started has ended, and returns its message.
func (r Run) Result(ctx context.Context) (chat.Message, error) {
	result, err := actor.Await(ctx, r.entry, func(e *entry) (*result, bool) { return e.result, e.result != nil })
	if err != nil {
		return chat.Message{}, err
	}
	return result.message, result.err
}

type result struct {
	message chat.Message
	err     error
}

type entry struct {
	Command
	stop     context.CancelCauseFunc
	number   uint16
	position chat.Position
	message  chat.PiMessage
	shown    chat.Message // as clients have it

	refused *result // if it could not start
	started bool
	result  *result // once it has ended
}

// State is one session's commands. It belongs to the session's loop.
type State struct {
	loop     *actor.Loop
	events   events.Publisher
	active   *entry // from when a command is accepted until it has ended
	finished *entry // the command before that, if it ran to its end
	unstored []*entry
	count    uint16
}

// NewState returns a state with no commands.
func NewState(loop *actor.Loop, publisher events.Publisher) *State {
	return &State{loop: loop, events: publisher}
}

// Accept makes a command the active one, unless it repeats the latest. If isNew, the caller must go on
// with Refuse, or with Start and End. Calling stop asks the caller to kill the command.
func (s *State) Accept(command Command, stop context.CancelCauseFunc) (run Run, isNew bool, err error) {
	for _, latest := range []*entry{s.active, s.finished} {
		if latest != nil && command.MessageID != "" && command == latest.Command {
			return Run{actor.Own(s.loop, latest)}, false, nil
		}
	}
	if s.Running() {
		return run, false, refusal.Coded(refusal.ErrConflict, "command-running", "a command is already running; wait for it, or stop it first")
	}
	s.active, s.finished = &entry{Command: command, stop: stop, number: s.count}, nil
	s.count++
	return Run{actor.Own(s.loop, s.active)}, true, nil
}

// Running reports whether there is an active command.
func (s *State) Running() bool { return s.active != nil }

// Stop kills the active command, or withdraws it if it has not started. It does not wait.
func (s *State) Stop() {
	if s.Running() {
		s.active.stop(ErrNotRun)
	}
}

// Refuse ends an active command that cannot start.
func (s *State) Refuse(err error) {
	s.active.refused = &result{err: err}
	s.active = nil
}

// Start shows the active command as running, after a position in the transcript.
func (s *State) Start(after chat.Position) {
	e := s.active
	e.position = after
	e.message = chat.PiMessage{Role: chat.RoleBash, Timestamp: time.Now().UnixMilli(), Command: e.Command.Command, ExcludeFromContext: e.ExcludeFromContext}
	s.unstored = append(s.unstored, e)
	s.show(e)
	e.started = true
}

// AddOutput takes more of the active command's output. Clients see it after the next ShowOutput.
func (s *State) AddOutput(delta string) {
	if s.Running() {
		output := s.active.message.Output + delta
		s.active.message.Output = strings.ToValidUTF8(output[max(len(output)-liveOutputLimit, 0):], "")
	}
}

// ShowOutput publishes the active command's output so far.
func (s *State) ShowOutput() { s.show(s.active) }

// End takes the active command's result. Its temporary message stays only if Pi will store the command later.
func (s *State) End(ran rpc.ShellResult, err error, storedLater bool) {
	e := s.active
	s.active = nil
	e.message.Output, e.message.ExitCode, e.message.Cancelled = ran.Output, ran.ExitCode, ran.Cancelled
	e.message.Stored = time.Now().UnixMilli()
	if err != nil {
		command := fmt.Sprintf("%.200s", e.Command.Command)
		s.events.OwnFailure(events.CommandFailed, command, err)
		err = fmt.Errorf("!%s failed: %w", command, err)
	} else {
		s.finished = e
		s.show(e)
	}
	e.result = &result{e.shown, err}
	if err != nil || !storedLater {
		s.remove(func(other *entry) bool { return other == e })
	}
}

func (s *State) show(e *entry) {
	if slices.Contains(s.unstored, e) {
		message := e.position.ConvertUnstored(&e.message, e.number, e == s.active)
		s.events.Message(message, &e.shown)
		e.shown = message
	}
}

// Unstored lists the temporary messages.
func (s *State) Unstored() (messages []chat.Message) {
	for _, e := range s.unstored {
		messages = append(messages, e.shown)
	}
	return messages
}

// SeeStored removes the temporary message of the command that Pi has just stored.
func (s *State) SeeStored(stored chat.Message) {
	i := slices.IndexFunc(s.unstored, func(e *entry) bool { return e.Command.Command == stored.ShellCommand() })
	if i >= 0 {
		e := s.unstored[i]
		s.remove(func(other *entry) bool { return other == e })
		e.shown = stored
	}
}

// DropUnstored removes the temporary messages that Pi will no longer store. The active command's stays, unless Pi has left.
func (s *State) DropUnstored(piLeft bool) {
	s.remove(func(e *entry) bool { return piLeft || e != s.active })
}

func (s *State) remove(matches func(*entry) bool) {
	s.unstored = slices.DeleteFunc(s.unstored, func(e *entry) bool {
		if !matches(e) {
			return false
		}
		s.events.Publish(&events.MessageRemoved{MessageID: e.shown.Info.ID})
		return true
	})
}
