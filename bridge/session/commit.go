package session

import (
	"context"
	"errors"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// WriteCommitMessage asks the session's model for one. Neither the question nor the answer enters the conversation.
func (s *Session) WriteCommitMessage(ctx context.Context, chosen changes.CommitFiles) (string, error) {
	recorded, changesErr := s.Changes()
	summary, summaryErr := s.Summary()
	if err := errors.Join(changesErr, summaryErr); err != nil {
		return "", err
	}
	prompt, err := recorded.Commits.MessagePrompt(ctx, summary.Title, chosen)
	if err != nil {
		return "", err
	}
	// The job only finds the Pi, so that a slow model holds up no prompt.
	pi, err := withPi(ctx, s, func(pi *piClient) (*piClient, error) { return pi, pi.requireModel(ctx, nil) })
	if err != nil {
		return "", err
	}
	var answer rpc.Completion
	err = pi.call(ctx, rpc.SessionComplete, rpc.CompleteParams{Target: pi.target, System: changes.MessageInstructions, Prompt: prompt}, &answer)
	message := withoutFence(answer.Text)
	if err == nil && message == "" {
		err = refusal.Coded(refusal.ErrConflict, "commit-unwritten", "the model answered with no message")
	}
	return message, err
}

// withoutFence takes a text out of the code block that a model may have put around it.
func withoutFence(text string) string {
	text = strings.TrimSpace(text)
	if opening, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(opening, "```") && strings.HasSuffix(rest, "```") {
		return strings.TrimSpace(strings.TrimSuffix(rest, "```"))
	}
	return text
}
