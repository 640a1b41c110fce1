package kernel

import (
	"encoding/json"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
)

const (
	// maxNotebookBytes bounds the outputs that are kept for a notebook. Saved ones make room for others.
	maxNotebookBytes = 48 << 20
	// maxRuns bounds a notebook's queue, and the runs that are kept for late output once they are saved.
	maxRuns = 5_000
)

// runLog is a notebook's runs with their outputs, and the revisions by which pages follow them. The notebook's lock
// guards it.
type runLog struct {
	epoch     string // tells this log's cursors from those of an earlier one
	onUpdate  func()
	onUnsaved func()

	runs  []*run // in the order asked
	byID  map[string]*run
	bytes int // of all outputs

	revision  int
	forgotten int  // the latest revision of a run that is no longer kept
	unread    bool // the latest revision has been announced, and nobody has read it
}

// nextRevision announces an update of the notebook's state.
func (l *runLog) nextRevision() int {
	l.revision++
	if !l.unread {
		l.unread = true
		l.onUpdate()
	}
	return l.revision
}

// parseCursor gives zero for a cursor that is not this log's.
func (l *runLog) parseCursor(cursor string) (revision int, known bool) {
	digits, ours := strings.CutPrefix(cursor, l.epoch+"-")
	revision, err := strconv.Atoi(digits)
	if !ours || err != nil {
		return 0, false
	}
	return revision, true
}

// read gives the runs' part of the state. The notebook's file was last written at the given time.
func (l *runLog) read(cursor string, written time.Time) State {
	l.unread = false
	since, known := l.parseCursor(cursor)
	state := State{Cursor: l.epoch + "-" + strconv.Itoa(l.revision), Reset: !known || since < l.forgotten, Runs: []Run{}}
	if state.Reset {
		since = 0
	}
	for _, r := range l.runs {
		if r.revision > since && (!state.Reset || r.pending() || r.unsaved()) {
			described := r.since(since)
			described.FileIsNewer = r.unsaved() && written.After(r.editedAt)
			state.Runs = append(state.Runs, described)
		}
	}
	return state
}

func (l *runLog) markSaved(cursor string) {
	revision, _ := l.parseCursor(cursor)
	for _, r := range l.runs {
		if r.unsaved() && r.revision <= revision {
			r.saved, r.revision = true, l.nextRevision()
			r.nextInput = nil // late output must not bring back code that the user has removed since
		}
	}
}

// setAnchors announces nothing, since a page that follows a run knows its cell already.
func (l *runLog) setAnchors(anchors map[string]json.RawMessage) {
	for id, anchor := range anchors {
		r := l.byID[id]
		if r == nil {
			continue
		}
		r.Anchor = anchor
		if r.unsaved() {
			l.onUnsaved()
		}
	}
}

func (l *runLog) add(r *run) {
	r.revision = l.nextRevision()
	l.runs, l.byID[r.RunID] = append(l.runs, r), r
	l.bytes += r.outputs.bytes
}

// edit updates a run. If that was saved, pages have let go of it, so all its outputs count as new.
func (l *runLog) edit(r *run, update func()) {
	r.revision, r.editedAt = l.nextRevision(), time.Now()
	before := r.outputs.bytes
	update()
	l.bytes += r.outputs.bytes - before
	if r.saved {
		r.saved = false
		for i := range r.outputs.list {
			r.outputs.list[i].revision = r.revision
		}
	}
	if r.unsaved() {
		l.onUnsaved()
	}
}

// makeRoom forgets the oldest runs that nobody needs, until there is room for one more run's outputs.
func (l *runLog) makeRoom() {
	excess := len(l.runs) - maxRuns
	l.runs = slices.DeleteFunc(l.runs, func(r *run) bool {
		if excess <= 0 && l.bytes <= maxNotebookBytes-maxOutputBytes || r.pending() || r.unsaved() {
			return false
		}
		excess--
		l.bytes -= r.outputs.bytes
		l.forgotten = max(l.forgotten, r.revision)
		delete(l.byID, r.RunID)
		return true
	})
}

// takeOutput handles a message that is about a run's outputs, and ignores any other.
func (l *runLog) takeOutput(r *run, message jupyter.Message) {
	switch message.Type {
	case "clear_output":
		r.outputs.clearPending = gjson.GetBytes(message.Content, "wait").Bool()
		if !r.outputs.clearPending {
			l.edit(r, r.outputs.clear)
		}
		return
	case "execute_reply":
		l.takePayloads(r, message)
		return
	case "stream", "display_data", "execute_result", "error", "update_display_data":
	default:
		return
	}
	isUpdate := message.Type == "update_display_data"
	// A traceback is kept after a cut, since it says why the run ended. No other new output is worth decoding then.
	isFirstError := message.Type == "error" && !r.outputs.hasError
	if r.outputs.cut && !r.outputs.clearPending && !isFirstError && !isUpdate {
		return
	}
	if message.Skipped > 0 {
		l.addOversized(r, message)
		return
	}
	o, err := parseOutput(strings.TrimPrefix(message.Type, "update_"), message.Content)
	if err != nil {
		slog.Debug("dropped a kernel's output", "type", message.Type, "error", err)
		return
	}
	l.updateDisplays(o)
	if !isUpdate {
		l.addOutput(r, o, isFirstError)
	}
}

func (l *runLog) addOutput(r *run, o output, isFirstError bool) {
	l.edit(r, func() {
		o.revision = r.revision
		r.outputs.add(o, maxNotebookBytes-l.bytes)
		if isFirstError && r.outputs.cut && o.size() <= pieceBytes {
			r.outputs.push(o)
		}
		r.outputs.hasError = r.outputs.hasError || isFirstError
	})
}

func (l *runLog) addOversized(r *run, message jupyter.Message) {
	for _, o := range oversizedOutputs(message) {
		l.addOutput(r, o, false)
	}
}

// updateDisplays gives o's content to every output that has its display id, in any cell.
func (l *runLog) updateDisplays(o output) {
	for _, r := range l.runs {
		if o.displayID != "" && r.outputs.displays(o.displayID) {
			l.edit(r, func() {
				o.revision = r.revision
				r.outputs.update(o, maxNotebookBytes-l.bytes)
			})
		}
	}
}
