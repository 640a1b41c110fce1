// Package prompts follows each prompt from the moment that it is sent until it is in the transcript,
// or back where the user can send it again.
//
// A prompt's life is a [State], and [State.Next] is the only way from one state to another. A [List]
// turns what it sees of Pi into events, and keeps the unsent store in step with the states.
package prompts

// State is where a prompt is.
type State string

// The open states. While a prompt is in one, the unsent store has it.
const (
	// Sending is a new prompt, which has no Pi yet.
	Sending State = "sending"
	// InOutbox waits in the sidecar, because its Pi cannot take it yet.
	InOutbox State = "in outbox"
	// Missing has been given to Pi, and is neither in Pi's queue nor a message.
	Missing State = "missing"
	// Unconfirmed has been missing for too long. Another extension may be holding it, or may have taken it.
	Unconfirmed State = "unconfirmed"
	// Held is missing while Pi shows a dialog, which may be about this prompt.
	Held State = "held"
	// Queued is in Pi's queue.
	Queued State = "queued"
	// Delivering is becoming a message.
	Delivering State = "delivering"
	// InLostFile is a message in a session whose file has gone, so it will be lost when Pi leaves.
	InLostFile State = "in lost file"
	// Stopping returns to the draft once Pi has dropped it.
	Stopping State = "stopping"
	// StoppingToEditor is Stopping for a prompt that Pi will move to the terminal's editor.
	StoppingToEditor State = "stopping to editor"
)

// The final states.
const (
	// Stored is a message in the session's file.
	Stored State = "stored"
	// Handled was an extension's command.
	Handled State = "handled"
	// InEditor has its text in the terminal's editor.
	InEditor State = "in editor"
	// Returned is in the draft again.
	Returned State = "returned"
	// Refused has been given back to a client that keeps the text itself.
	Refused State = "refused"
	// Abandoned is still in the unsent store, but its Pi has gone; see [List.Recover].
	Abandoned State = "abandoned"
)

// Event is something that happens to a prompt.
type Event string

// The events.
const (
	Defer       Event = "defer"         // its Pi cannot take it yet
	Offer       Event = "offer"         // it is being given to Pi
	SeeInQueue  Event = "see in queue"  // Pi's state lists it
	SeeDialog   Event = "see dialog"    // Pi's state does not list it, and has a dialog
	SeeNothing  Event = "see nothing"   // Pi's state does not list it
	TimeOut     Event = "time out"      // it has been missing for too long
	Deliver     Event = "deliver"       // Pi says that it is the next message
	Store       Event = "store"         // the session's file has it
	StoreNoFile Event = "store no file" // Pi has it as a message, but the session's file has gone
	Handle      Event = "handle"        // Pi has run it as an extension's command
	Dequeue     Event = "dequeue"       // Pi has moved it to the terminal's editor
	Withdraw    Event = "withdraw"      // the user takes it back
	Stop        Event = "stop"          // the user stops the run
	Escape      Event = "escape"        // the same, but Pi moves its queue to the terminal's editor
	ObeyStop    Event = "obey stop"     // Pi no longer has it
	IgnoreStop  Event = "ignore stop"   // the run has ended, and it is still in Pi's queue
	Fail        Event = "fail"          // it will not run, and its text has no other copy
	Refuse      Event = "refuse"        // it will not run, and its client has the text
	LosePi      Event = "lose Pi"       // its Pi has left the session, or is disconnected
)

// Next is the state after an event. An event that does not apply to a state leaves it as it is.
func (s State) Next(event Event) State {
	waiting := s == Sending || s == InOutbox
	withPi := s == Missing || s == Unconfirmed || s == Held || s == Queued
	switch {
	case !s.Open():
		return s
	case event == Store:
		return Stored
	case event == StoreNoFile:
		return InLostFile
	case event == Fail:
		return Returned
	case event == Refuse:
		return Refused
	case event == LosePi && s != Sending:
		return Abandoned
	case event == Defer && (waiting || withPi):
		return InOutbox
	case event == Offer && waiting, event == SeeNothing && (s == Held || s == Queued):
		return Missing
	case event == SeeInQueue && withPi, event == IgnoreStop && s.stopping():
		return Queued
	case event == SeeDialog && withPi:
		return Held
	case event == TimeOut && s == Missing:
		return Unconfirmed
	case event == Deliver && (withPi || s.stopping()):
		return Delivering
	case event == Handle && (withPi || s.stopping()):
		return Handled
	case event == Escape && s == Queued:
		return StoppingToEditor
	case (event == Stop || event == Escape) && (withPi || s == InOutbox):
		return Stopping
	case event == Dequeue && withPi, event == ObeyStop && s == StoppingToEditor:
		return InEditor
	case event == Withdraw && s == Unconfirmed, event == ObeyStop && s == Stopping:
		return Returned
	}
	return s
}

// Open reports whether the prompt is still on its way.
func (s State) Open() bool { return s != Stored && s != Handled && s != InEditor && !s.resendable() }

// resendable reports whether sending the prompt again under its id counts as a new attempt, and not as a repeat.
func (s State) resendable() bool { return s == Returned || s == Refused || s == Abandoned }

func (s State) stopping() bool { return s == Stopping || s == StoppingToEditor }
