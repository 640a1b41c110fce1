package kernel

import (
	"encoding/json"
	"time"
)

// Cell is a cell's code, as it was when its run was asked for.
type Cell struct {
	// RunID is chosen by the page. Asking again with the same one runs nothing more.
	RunID string `json:"runId"`
	// CellID tells the cells of a notebook apart. A run replaces the earlier runs of its cell.
	CellID string `json:"cellId"`
	Source string `json:"source"`
	// Anchor is what a page needs to find the cell again. It is passed on as it is.
	Anchor json.RawMessage `json:"anchor,omitempty"`
	// MayFail lets the cells after it run even if it fails.
	MayFail bool `json:"mayFail,omitempty"`
	// Author is set if the agent asked for the run. The save of its outputs names it.
	Author string `json:"author,omitempty"`
}

// RunStatus is how far a run has come.
type RunStatus string

// The statuses of a run.
const (
	Queued    RunStatus = "queued"
	Running   RunStatus = "running"
	Succeeded RunStatus = "ok"
	Failed    RunStatus = "error"
	// Dropped means that it never began, or that a later run has replaced it. It leaves its cell as it is.
	Dropped RunStatus = "dropped"
)

// Run is one execution of a cell, as a page reads it.
type Run struct {
	Cell
	Status RunStatus `json:"status"`
	Count  int       `json:"count,omitempty"` // the execution count, once the kernel has given it
	// Outputs are in nbformat's form, but a long stream is several. They follow the first Kept, which the reader has.
	Kept    int               `json:"kept"`
	Outputs []json.RawMessage `json:"outputs" ts:"JsonObject[]"`
	// NextInput is set until it has been saved with the outputs.
	NextInput *NextInput `json:"nextInput,omitempty"`
	// Saved means that the notebook's file has these outputs.
	Saved bool `json:"saved,omitempty"`
	// FileIsNewer means that the file was written after the run ended, so its cell may have run elsewhere since.
	FileIsNewer bool `json:"fileIsNewer,omitempty"`
}

// run is one execution of a cell. Its notebook's lock guards it.
type run struct {
	Cell
	call      *call // nil if the user asked for it
	status    RunStatus
	count     int
	outputs   outputs
	nextInput *NextInput
	saved     bool

	revision int // the notebook's, when this was last edited
	editedAt time.Time

	// A run is over when the kernel has both replied and become idle.
	reply RunStatus
	idle  bool
	// The kernel ignores an interrupt until it has begun, so an early one waits for that.
	begun, interruptWanted bool
}

func (r *run) pending() bool { return r.status == Queued || r.status == Running }

func (r *run) unsaved() bool { return !r.saved && (r.status == Succeeded || r.status == Failed) }

func (r *run) since(revision int) Run {
	kept, outputs := r.outputs.since(revision)
	return Run{Cell: r.Cell, Status: r.status, Count: r.count, Kept: kept, Outputs: outputs, NextInput: r.nextInput, Saved: r.saved}
}
