package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Player plays Pi's side of a script against a sidecar.
type Player struct {
	// Client performs a browser's request. It must not wait for what later steps will cause.
	Client func(context.Context, ClientRequest) error
	// Patience is how long an expected message may take.
	Patience time.Duration

	incoming <-chan message
	early    []message // sent by the sidecar, and not expected yet
}

type message map[string]any

// Play sends and expects each step in turn, and describes the first difference.
//
// Concurrent messages may arrive in any order, so an expected answer is matched by its id and an
// expected request by its method. Fields that the script does not mention are ignored, which
// keeps old scripts passing when the protocol gains a field.
func (p *Player) Play(ctx context.Context, steps []Step, pipe io.ReadWriter) error {
	p.incoming = readMessages(ctx, pipe)
	ids := map[string]any{} // the sidecar's request ids, from the script's to this run's
	for _, step := range steps {
		var err error
		switch {
		case step.Client != nil:
			err = p.Client(ctx, *step.Client)
		case step.Pi != nil:
			err = send(pipe, step.Pi, ids)
		default:
			err = p.expect(step.Sidecar, ids)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", step.Line, err)
		}
	}
	if len(p.early) > 0 {
		return fmt.Errorf("the sidecar sent more than the script expects:\n%s", cmp.Diff(nil, p.early))
	}
	return nil
}

func readMessages(ctx context.Context, r io.Reader) <-chan message {
	messages := make(chan message)
	go func() {
		lines := json.NewDecoder(bufio.NewReader(r))
		for {
			var m message
			if lines.Decode(&m) != nil {
				return
			}
			select {
			case messages <- m:
			case <-ctx.Done():
				return
			}
		}
	}()
	return messages
}

func send(w io.Writer, raw json.RawMessage, ids map[string]any) error {
	var m message
	if err := json.Unmarshal(raw, &m); err != nil {
		return err
	}
	if id, ok := ids[fmt.Sprint(m["id"])]; ok && m["method"] == nil {
		m["id"] = id
	}
	return json.NewEncoder(w).Encode(m)
}

func (p *Player) expect(raw json.RawMessage, ids map[string]any) error {
	var want message
	if err := json.Unmarshal(raw, &want); err != nil {
		return err
	}
	got, ok := p.take(func(m message) bool {
		return cmp.Equal(m["method"], want["method"]) && (want["method"] != nil || cmp.Equal(m["id"], want["id"]))
	})
	if !ok {
		return fmt.Errorf("the sidecar did not send this (-want +got):\n%s", cmp.Diff([]message{want}, p.early))
	}
	if want["method"] != nil {
		ids[fmt.Sprint(want["id"])] = got["id"]
		delete(want, "id")
	}
	if result, ok := want["result"].(map[string]any); ok {
		delete(result, "url") // these two describe the run that was recorded
		delete(result, "recording")
	}
	expected := map[string]any(want)
	if diff := cmp.Diff(expected, project(map[string]any(got), expected)); diff != "" {
		return fmt.Errorf("the sidecar sent something else (-want +got):\n%s", strings.ReplaceAll(diff, "\u00a0", " "))
	}
	return nil
}

func (p *Player) take(matches func(message) bool) (message, bool) {
	timeout := time.After(p.Patience)
	for {
		if i := slices.IndexFunc(p.early, matches); i >= 0 {
			m := p.early[i]
			p.early = slices.Delete(p.early, i, i+1)
			return m, true
		}
		select {
		case m := <-p.incoming:
			p.early = append(p.early, m)
		case <-timeout:
			return nil, false
		}
	}
}

// project drops from got the fields that want does not mention. An error is always kept.
func project(got, want any) any {
	gotFields, ok := got.(map[string]any)
	wantFields, alsoOK := want.(map[string]any)
	if !ok || !alsoOK {
		return got
	}
	kept := map[string]any{}
	for name, value := range gotFields {
		if wanted, mentioned := wantFields[name]; mentioned || name == "error" {
			kept[name] = project(value, wanted)
		}
	}
	return kept
}
