package checkpoint

import "github.com/pi-easel/pi-easel/bridge/refusal"

// Gaps say why a turn's changes are not all known. Each cause has a message in English and, unless it is the system's
// own error, a code.
type Gaps struct {
	// Failure says why none of the changes are known.
	Failure     string `json:"failure,omitempty"`
	FailureCode string `json:"failureCode,omitempty"`
	// Uncovered says why only the files that a tool named are known, and not what commands changed.
	Uncovered     string `json:"uncovered,omitempty"`
	UncoveredCode string `json:"uncoveredCode,omitempty"`
	// GitFailure says why git could not be asked, so that its checkouts count as the agent's changes.
	GitFailure     string `json:"gitFailure,omitempty"`
	GitFailureCode string `json:"gitFailureCode,omitempty"`
}

// Add takes from other the kinds of gap that g does not have yet.
func (g *Gaps) Add(other Gaps) {
	if g.Failure == "" {
		g.Failure, g.FailureCode = other.Failure, other.FailureCode
	}
	if g.Uncovered == "" {
		g.Uncovered, g.UncoveredCode = other.Uncovered, other.UncoveredCode
	}
	if g.GitFailure == "" {
		g.GitFailure, g.GitFailureCode = other.GitFailure, other.GitFailureCode
	}
}

// FailedTurn is the record of a turn whose changes are not known.
func FailedTurn(messageID string, cause error) Record {
	record := Record{Name: messageID, MessageID: messageID}
	record.Failure, record.FailureCode = cause.Error(), refusal.CodeOf(cause)
	return record
}
