package surface

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// Applied is what an edit did.
type Applied struct {
	Resource Resource `json:"resource"`
	Created  []string `json:"created"`
	Changed  []string `json:"changed"`
	Facts    []string `json:"notes,omitempty"`
}

// Apply edits a document that has a tab in the session on screen. It is named by its source, its path, both, or
// neither for the one used last.
func (q *Queue) Apply(ctx context.Context, s Session, source, document string, ops json.RawMessage) (Applied, error) {
	payload, err := newApplyPayload(ops)
	if err != nil {
		return Applied{}, err
	}
	result, err := q.do(ctx, Operation{SessionID: s.ID, Op: opApply, Source: source, Document: document, Payload: payload}, settleWindow)
	return parseApplied(result.Value), err
}

type applyPayload struct {
	Ops json.RawMessage `json:"ops"`
}

func newApplyPayload(ops json.RawMessage) (applyPayload, error) {
	list := gjson.ParseBytes(ops)
	if count := len(list.Array()); !list.IsArray() || count == 0 || count > maxOps {
		return applyPayload{}, fail(Refused, "ops must be a list of 1 to %d {op, payload}", maxOps)
	}
	return applyPayload{ops}, nil
}

// parseApplied cannot fail, since the edit has been made whatever its report looks like.
func parseApplied(value json.RawMessage) (applied Applied) {
	_ = json.Unmarshal(value, &applied)
	return applied
}
