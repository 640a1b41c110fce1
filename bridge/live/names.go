package live

import (
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/peer"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
)

// The kinds of refusal. An error of any of them has a message for the user.
var (
	ErrNotFound = refusal.ErrNotFound
	ErrInvalid  = refusal.ErrInvalid
	ErrConflict = refusal.ErrConflict
	ErrTooMany  = refusal.ErrTooMany
)

type (
	// Prompt is a message from a client.
	Prompt = session.Prompt
	// Receipt is a prompt that Pi has started or queued.
	Receipt = session.Receipt
	// View is a session's transcript at one moment.
	View = session.View
	// Status is what a session is doing, in the SDK's form.
	Status = event.Status
	// State is what the page shows around a transcript.
	State = event.State
	// Question is another extension's dialog, in the SDK's form.
	Question = event.Question
	// QuestionAsk is the one thing that a [Question] asks.
	QuestionAsk = event.QuestionAsk
	// QuestionOption is a possible answer.
	QuestionOption = event.QuestionOption
	// EventProperties holds the fields of most events.
	EventProperties = event.Properties
	// Hit is where a search found its text.
	Hit = listing.Hit
	// Terminal is a Pi that the user has started.
	Terminal = peer.Terminal
	// TerminalConfig says how a terminal's Pi was started, and whom to tell what it does.
	TerminalConfig = peer.TerminalConfig
)
