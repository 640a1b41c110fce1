package rpc

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Player plays Pi's side of a script against a sidecar.
type Player struct {
	// Pipe leads to the sidecar. It must take concurrent writes.
	Pipe io.ReadWriter
	// Client performs a browser's request. It must not wait for what later steps will cause.
	Client func(context.Context, ClientRequest) error
	// Timeout is how long an expected message may take.
	Timeout time.Duration

	incoming  chan message
	unmatched []message      // sent by the sidecar, and not yet matched with a step
	ids       map[string]any // maps the sidecar's request ids in the script to those of this run
	inputs    []string       // pairs of input ids: the script's, then this run's
}

type message map[string]any

func (m message) id() string { return fmt.Sprint(m["id"]) }

// Play sends and expects each step in turn, and describes the first difference.
//
// Concurrent messages may arrive in any order, so an expected answer is matched by its id and an
// expected request by its method. Fields that the script does not mention are ignored, which
// keeps old scripts passing when the protocol gains a field.
func (p *Player) Play(ctx context.Context, steps []Step) error {
	steps, catalog := withoutCatalog(steps)
	p.incoming, p.ids = make(chan message, len(steps)), map[string]any{}
	go p.receive(catalog)
	for _, step := range steps {
		var err error
		switch {
		case step.Client != nil:
			err = p.Client(ctx, *step.Client)
		case step.Pi != nil:
			err = p.send(step.Pi)
		default:
			err = p.expect(step.Sidecar)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", step.Line, err)
		}
	}
	if len(p.unmatched) > 0 {
		return fmt.Errorf("the sidecar sent more than the script expects:\n%s", diffLines("+", "", p.unmatched...))
	}
	return nil
}

// Linger refuses whatever the sidecar asks after the script, until ctx ends.
func (p *Player) Linger(ctx context.Context) {
	for {
		select {
		case m := <-p.incoming:
			_ = p.write(message{"id": m["id"], "error": message{"code": codeFailed, "message": "this session is a replay, and has no Pi"}})
		case <-ctx.Done():
			return
		}
	}
}

// withoutCatalog takes the catalog out of a script. Clients read it whenever they like, so it is
// answered on demand and not expected.
func withoutCatalog(steps []Step) (rest []Step, catalog any) {
	catalog, asked := Catalog{}, map[string]bool{}
	for _, step := range steps {
		var fromSidecar, fromPi message
		_, _ = json.Unmarshal(step.Sidecar, &fromSidecar), json.Unmarshal(step.Pi, &fromPi) // a step has at most one
		switch {
		case fromSidecar["method"] == ListCatalog:
			asked[fromSidecar.id()] = true
		case fromPi["method"] == nil && asked[fromPi.id()]:
			catalog = fromPi["result"]
		default:
			rest = append(rest, step)
		}
	}
	return rest, catalog
}

func (p *Player) receive(catalog any) {
	for lines := json.NewDecoder(p.Pipe); ; {
		var m message
		if lines.Decode(&m) != nil {
			return
		}
		if m["method"] == ListCatalog {
			_ = p.write(message{"id": m["id"], "result": catalog}) // the next read fails too
		} else {
			p.incoming <- m
		}
	}
}

func (p *Player) write(m message) error {
	m["jsonrpc"] = "2.0"
	return json.NewEncoder(p.Pipe).Encode(m)
}

func (p *Player) send(raw json.RawMessage) error {
	m := message{}
	if err := json.Unmarshal([]byte(strings.NewReplacer(p.inputs...).Replace(string(raw))), &m); err != nil || m == nil {
		return fmt.Errorf("a message must be an object: %s", raw)
	}
	if id, ok := p.ids[m.id()]; ok && m["method"] == nil {
		m["id"] = id
	}
	return p.write(m)
}

func (p *Player) expect(raw json.RawMessage) error {
	var want message
	if err := json.Unmarshal(raw, &want); err != nil {
		return err
	}
	got, ok := p.take(func(m message) bool {
		return reflect.DeepEqual(m["method"], want["method"]) && (want["method"] != nil || m.id() == want.id())
	})
	if !ok {
		return fmt.Errorf("the sidecar did not send this (-want +got):\n%s%s", diffLines("-", "", want), diffLines("+", "", p.unmatched...))
	}
	p.dropVolatile(want, got)
	if d := diff("", map[string]any(want), keepMentioned(map[string]any(got), map[string]any(want))); d != "" {
		return fmt.Errorf("the sidecar sent something else (-want +got):\n%s", d)
	}
	return nil
}

// dropVolatile removes from want the fields that differ from run to run, and records this run's ids.
func (p *Player) dropVolatile(want, got message) {
	if want["method"] != nil {
		p.ids[want.id()] = got["id"]
		delete(want, "id")
	}
	wantParams, _ := want["params"].(map[string]any)
	gotParams, _ := got["params"].(map[string]any)
	if recorded, ok := wantParams["inputId"].(string); ok {
		p.inputs = append(p.inputs, `"`+recorded+`"`, fmt.Sprintf("%q", gotParams["inputId"]))
		delete(wantParams, "inputId")
	}
	result, _ := want["result"].(map[string]any)
	delete(result, "url")
	delete(result, "recording")
	delete(result, "opened")
}

func (p *Player) take(matches func(message) bool) (message, bool) {
	timeout := time.After(p.Timeout)
	for {
		if i := slices.IndexFunc(p.unmatched, matches); i >= 0 {
			m := p.unmatched[i]
			p.unmatched = slices.Delete(p.unmatched, i, i+1)
			return m, true
		}
		select {
		case m := <-p.incoming:
			p.unmatched = append(p.unmatched, m)
		case <-timeout:
			return nil, false
		}
	}
}

// keepMentioned drops from got the fields that want does not mention. An error is always kept.
func keepMentioned(got, want any) any {
	gotFields, ok := got.(map[string]any)
	wantFields, alsoOK := want.(map[string]any)
	if !ok || !alsoOK {
		return got
	}
	kept := map[string]any{}
	for name, value := range gotFields {
		if wanted, mentioned := wantFields[name]; mentioned || name == "error" {
			kept[name] = keepMentioned(value, wanted)
		}
	}
	return kept
}

// diff lists each place below path at which two decoded JSON values differ. It is not go-cmp's, whose use of
// reflection makes the linker keep every unused method in the program.
func diff(path string, want, got any) (lines string) {
	wantFields, wantsObject := want.(map[string]any)
	gotFields, isObject := got.(map[string]any)
	wantItems, _ := want.([]any)
	gotItems, _ := got.([]any)
	switch {
	case reflect.DeepEqual(want, got):
	case wantsObject && isObject:
		names := slices.AppendSeq(slices.Collect(maps.Keys(wantFields)), maps.Keys(gotFields))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			wanted, isWanted := wantFields[name]
			sent, isSent := gotFields[name]
			switch field := path + "." + name; {
			case !isSent:
				lines += diffLines("-", field+": ", wanted)
			case !isWanted:
				lines += diffLines("+", field+": ", sent)
			default:
				lines += diff(field, wanted, sent)
			}
		}
	case len(wantItems) > 0 && len(wantItems) == len(gotItems):
		for i := range wantItems {
			lines += diff(fmt.Sprintf("%s[%d]", path, i), wantItems[i], gotItems[i])
		}
	default:
		lines = diffLines("-", path+": ", want) + diffLines("+", path+": ", got)
	}
	return lines
}

// diffLines has a line for each value: the sign, the label, and the value as JSON.
func diffLines[T any](sign, label string, values ...T) string {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		lines.WriteString(sign + " " + label)
		_ = encoder.Encode(value) // it was decoded from JSON
	}
	return lines.String()
}
