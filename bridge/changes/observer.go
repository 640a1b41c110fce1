package changes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/snapshot"
	"github.com/pi-easel/pi-easel/bridge/changes/internal/timeline"
)

// observer looks at a project whenever it changes hands, and puts each difference down to whoever had it meanwhile.
type observer struct {
	sessionID string
	tracker   *snapshot.Tracker
	timeline  *timeline.Timeline
	// overlaps lists the other sessions that have had a command running since it was last called.
	overlaps func() []string
	// hasBackground reports whether the session has background work. sawBackground says that a change was put down to it.
	hasBackground func() bool
	sawBackground bool

	// head is the first commit that was seen checked out.
	head string
	// uncovered says why the project cannot be scanned. Only files that are named are then followed.
	uncovered error
	// commands counts the agent's running ones.
	commands int
	// writers has, by path, the sessions whose agents are writing that file. An empty id is the user.
	writers map[string][]string
}

// errSuperseded ends a baseline that a later scan is about to repeat.
var errSuperseded = errors.New("superseded")

// scan looks at the whole project. The turn's first one is its baseline.
func (o *observer) scan(ctx context.Context) {
	if o.uncovered != nil {
		return
	}
	scan, err := o.tracker.Scan(ctx)
	if errors.Is(err, errSuperseded) {
		return
	}
	o.uncovered, o.head = err, cmp.Or(o.head, o.tracker.Head())
	if o.mayWriteAnything() {
		o.timeline.AddCheckouts(scan.Checkouts)
	}
	o.attribute(scan.Differences, o.overlaps())
}

// mayWriteAnything reports whether one of the agent's commands, or its background work, is running.
func (o *observer) mayWriteAnything() bool { return o.commands > 0 || o.hasBackground() }

func (o *observer) attribute(differences []snapshot.Difference, sharedWith []string) {
	byWriter := map[string][]snapshot.Difference{}
	var byCommand []snapshot.Difference
	for _, d := range differences {
		switch writers := o.writers[d.Path]; {
		case len(writers) > 0:
			writer := writers[len(writers)-1]
			byWriter[writer] = append(byWriter[writer], d)
		case o.mayWriteAnything():
			byCommand = append(byCommand, d)
			o.sawBackground = o.sawBackground || o.commands == 0
		default:
			byWriter[""] = append(byWriter[""], d)
		}
	}
	o.timeline.AddAgents(byCommand, timeline.Cause{ByCommand: true, SharedWith: sharedWith})
	for writer, written := range byWriter {
		if writer == o.sessionID {
			o.timeline.AddAgents(written, timeline.Cause{})
		} else {
			o.timeline.AddOthers(written, writer)
		}
	}
}

// countCommands records that a command is about to begin or, with -1, has ended.
func (o *observer) countCommands(ctx context.Context, number int) {
	o.scan(ctx)
	o.commands += number
}

// claim records that some files are about to be written. It returns their paths, and those of the folders that they need.
func (o *observer) claim(ctx context.Context, writer string, files []string) (paths []string) {
	if o.mayWriteAnything() { // what the command has done to them so far is its own
		o.scan(ctx)
	}
	view, missing := disk.NewView(o.tracker.Folder), map[string]bool{}
	for _, file := range files {
		paths = append(paths, file)
		for dir := range disk.Parents(file) {
			if !missing[dir] && !view.Stat(dir).Exists {
				paths, missing[dir] = append(paths, dir), true
			}
		}
	}
	o.attribute(o.tracker.Pin(paths), nil)
	for _, path := range paths {
		o.writers[path] = append(o.writers[path], writer)
	}
	return paths
}

// release ends a claim. It also covers the spelling that a file has now, which the disk or the write may have changed.
func (o *observer) release(writer string, paths []string) {
	view := disk.NewView(o.tracker.Folder)
	for _, path := range paths {
		if name := view.Spelling(path); name != path {
			paths, o.writers[name] = append(slices.Clip(paths), name), append(o.writers[name], writer)
		}
	}
	o.attribute(o.tracker.Pin(paths), nil)
	for _, path := range paths {
		if at := slices.Index(o.writers[path], writer); at >= 0 {
			o.writers[path] = slices.Delete(o.writers[path], at, at+1)
		}
	}
}
