package prompts

import "testing"

var allEvents = []Event{
	Defer, Offer, SeeInQueue, SeeDialog, SeeNothing, TimeOut, Deliver, Store, StoreNoFile, Handle, Dequeue, Withdraw,
	Stop, Escape, ObeyStop, IgnoreStop, Fail, Refuse, LosePi,
}

type moves = map[Event]State

// everyOpenState has the moves that a prompt can make wherever it is.
var everyOpenState = moves{Store: Stored, StoreNoFile: InLostFile, Fail: Returned, Refuse: Refused}

// transitions has every other move. An event that a state does not list must leave it as it is.
var transitions = map[State]moves{
	Sending:  {Defer: InOutbox, Offer: Missing},
	InOutbox: {Offer: Missing, Stop: Stopping, Escape: Stopping, LosePi: Abandoned},
	Missing: {
		Defer: InOutbox, SeeInQueue: Queued, SeeDialog: Held, TimeOut: Unconfirmed, Deliver: Delivering, Handle: Handled,
		Dequeue: InEditor, Stop: Stopping, Escape: Stopping, LosePi: Abandoned,
	},
	Unconfirmed: {
		Defer: InOutbox, SeeInQueue: Queued, SeeDialog: Held, Withdraw: Returned, Deliver: Delivering, Handle: Handled,
		Dequeue: InEditor, Stop: Stopping, Escape: Stopping, LosePi: Abandoned,
	},
	Held: {
		Defer: InOutbox, SeeInQueue: Queued, SeeNothing: Missing, Deliver: Delivering, Handle: Handled,
		Dequeue: InEditor, Stop: Stopping, Escape: Stopping, LosePi: Abandoned,
	},
	Queued: {
		Defer: InOutbox, SeeDialog: Held, SeeNothing: Missing, Deliver: Delivering, Handle: Handled,
		Dequeue: InEditor, Stop: Stopping, Escape: StoppingToEditor, LosePi: Abandoned,
	},
	Delivering:       {LosePi: Abandoned},
	InLostFile:       {LosePi: Abandoned},
	Stopping:         {ObeyStop: Returned, IgnoreStop: Queued, Deliver: Delivering, Handle: Handled, LosePi: Abandoned},
	StoppingToEditor: {ObeyStop: InEditor, IgnoreStop: Queued, Deliver: Delivering, Handle: Handled, LosePi: Abandoned},
}

func TestEachOpenStateMakesItsMovesAndNoOthers(t *testing.T) {
	for state, own := range transitions {
		if !state.Open() {
			t.Errorf("%s is not open", state)
		}
		for _, event := range allEvents {
			want := state
			for _, table := range []moves{everyOpenState, own} {
				if next, listed := table[event]; listed {
					want = next
				}
			}
			if got := state.Next(event); got != want {
				t.Errorf("%s, after %q, is %s and not %s", state, event, got, want)
			}
		}
	}
}

func TestNoEventReopensAPrompt(t *testing.T) {
	for _, state := range []State{Stored, Handled, InEditor, Returned, Refused, Abandoned} {
		for _, event := range allEvents {
			if got := state.Next(event); got != state || got.Open() {
				t.Errorf("%s, after %q, is %s", state, event, got)
			}
		}
	}
}
