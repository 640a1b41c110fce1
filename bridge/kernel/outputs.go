package kernel

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Limits on the outputs of one run.
const (
	maxTextBytes   = 4 << 20
	maxOutputBytes = 16 << 20 // text, plots and all else
	maxOutputs     = 10_000
)

// pieceBytes is the size at which a stream goes on in a new output, so that a page need not fetch it all again.
const pieceBytes = 64 << 10

// output is one output of a cell.
type output struct {
	stream string // "stdout" or "stderr", with text
	text   string
	fields map[string]json.RawMessage // of any other kind

	displayID string
	revision  int // the notebook's, when this was last edited
}

// outputFields has the fields that nbformat demands of each kind of output, with the value for a missing one.
var outputFields = map[string]map[string]string{
	"display_data":   {"data": "{}", "metadata": "{}"},
	"execute_result": {"data": "{}", "metadata": "{}", "execution_count": "null"},
	"error":          {"ename": `""`, "evalue": `""`, "traceback": "[]"},
}

// parseOutput makes an output of a message's content. Kind is "stream", or a key of outputFields.
func parseOutput(kind string, content json.RawMessage) (o output, err error) {
	if kind == "stream" {
		var stream struct{ Name, Text string }
		err = json.Unmarshal(content, &stream)
		return output{stream: stream.Name, text: stream.Text}, err
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(content, &given); err != nil {
		return o, err
	}
	o.fields = map[string]json.RawMessage{"output_type": json.RawMessage(`"` + kind + `"`)}
	for name, missing := range outputFields[kind] {
		if o.fields[name] = given[name]; given[name] == nil || string(given[name]) == "null" {
			o.fields[name] = json.RawMessage(missing)
		}
	}
	var transient struct {
		DisplayID string `json:"display_id"`
	}
	_ = json.Unmarshal(given["transient"], &transient) // most outputs have none
	o.displayID = transient.DisplayID
	return o, nil
}

// encode gives the output as nbformat has it.
func (o output) encode() (encoded json.RawMessage) {
	// The fields were decoded before, so they encode.
	if o.fields != nil {
		encoded, _ = json.Marshal(o.fields)
	} else {
		encoded, _ = json.Marshal(map[string]string{"output_type": "stream", "name": o.stream, "text": o.text})
	}
	return encoded
}

func (o output) size() int {
	size := len(o.text)
	for _, value := range o.fields {
		size += len(value)
	}
	return size
}

// outputs are those of one run.
type outputs struct {
	list             []output
	bytes, textBytes int
	// clearPending is set by a clear_output that waits for the next output, so that an animation does not flicker.
	clearPending bool
	cut          bool
	hasError     bool
}

// add appends an output, unless that passes a limit or takes more than room bytes. The first that does is replaced
// by a notice, and nothing follows it until the outputs are cleared.
func (l *outputs) add(o output, room int) {
	if l.clearPending {
		room += l.bytes
		l.clear()
	}
	room = min(room, maxOutputBytes-l.bytes)
	if o.fields == nil {
		room = min(room, maxTextBytes-l.textBytes)
	}
	switch {
	case l.cut:
	case o.size() <= room && len(l.list) < maxOutputs:
		l.push(o)
	default:
		if o.fields == nil && room > 0 && len(o.text) > room {
			o.text = strings.Clone(strings.ToValidUTF8(o.text[:room], "")) // a slice would keep all of it in memory
			l.push(o)
		}
		l.push(output{stream: "stderr", text: cutNotice, revision: o.revision})
		l.cut = true
	}
}

var cutNotice = fmt.Sprintf("\n[Easel cut the output here. A cell keeps %d MB of text, %d MB in all and %d outputs, and a notebook %d MB that is not saved yet.]\n",
	maxTextBytes>>20, maxOutputBytes>>20, maxOutputs, maxNotebookBytes>>20)

// push appends an output whatever the limits are. Text joins the stream that it continues.
func (l *outputs) push(o output) {
	if o.fields == nil && o.text == "" {
		return
	}
	if last := len(l.list) - 1; last >= 0 && o.fields == nil && l.list[last].stream == o.stream && len(l.list[last].text) < pieceBytes {
		l.count(l.list[last], -1)
		o.text = l.list[last].text + o.text
		l.list = l.list[:last]
	}
	if len(o.text) >= pieceBytes {
		o.text = dropOverwritten(o.text)
	}
	l.count(o, 1)
	l.list = append(l.list, o)
}

func (l *outputs) count(o output, sign int) {
	l.bytes += sign * o.size()
	l.textBytes += sign * len(o.text)
}

func (l *outputs) clear() { *l = outputs{} }

func (l *outputs) displays(id string) bool {
	return slices.ContainsFunc(l.list, func(o output) bool { return o.displayID == id })
}

// update gives o's content to the displays that have its id, as long as they grow by no more than room bytes.
func (l *outputs) update(o output, room int) {
	limit := min(l.bytes+room, maxOutputBytes)
	for i, old := range l.list {
		if old.displayID != o.displayID || l.bytes-old.size()+o.size() > limit {
			continue
		}
		l.count(old, -1)
		old.fields["data"], old.fields["metadata"], l.list[i].revision = o.fields["data"], o.fields["metadata"], o.revision
		l.count(old, 1)
	}
}

// since encodes the outputs from the first that was edited after a revision, and counts those before it.
func (l *outputs) since(revision int) (kept int, changed []json.RawMessage) {
	if kept = slices.IndexFunc(l.list, func(o output) bool { return o.revision > revision }); kept < 0 {
		kept = len(l.list)
	}
	changed = make([]json.RawMessage, 0, len(l.list)-kept)
	for _, o := range l.list[kept:] {
		changed = append(changed, o.encode())
	}
	return kept, changed
}

// dropOverwritten leaves of each line what follows its last carriage return, so that a progress bar which runs for
// hours stays small. The return stays, since the line may have begun in an earlier output.
func dropOverwritten(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		kept.WriteString(line[max(strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r'), 0):])
	}
	return kept.String()
}
