package session

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/history"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/session/reply"
	"github.com/pi-easel/pi-easel/bridge/subagent"
	"github.com/pi-easel/pi-easel/rpc"
)

// bindingState is what a Pi has reported of its session. While that Pi is the holder, it passes each report on to the session's parts.
type bindingState struct {
	parts
	services *Services
	client   *piClient

	pi        rpc.Started // with Pi's latest state
	file      sessionFile
	reply     *reply.Stream
	turn      turnRecorder
	subagents *subagent.List
	fallback  *fallback    // nil unless Pi may be using a model that nobody chose
	stop      *stopRequest // nil unless Pi has yet to obey one
	// nextModel is a copy of the unsent record's, since the state is described after every event.
	nextModel *events.ModelChoice

	holds        bool
	ended        bool
	used         bool // a job has run through it
	compactAsked bool // a client waits for a compaction, and is told if it fails
	offering     bool // the running job waits for Pi to take a prompt
	draining     bool // a job to deliver from the outbox is queued
}

func newBindingState(shared parts, services *Services, client *piClient, started rpc.Started) *bindingState {
	id := shared.events.SessionID
	b := &bindingState{
		parts: shared, services: services, client: client, pi: started, reply: reply.NewStream(shared.events),
		file: sessionFile{store: services.History, memory: history.NewMemory(id, started.Cwd)},
		turn: turnRecorder{store: services.Checkpoints, sessionID: id, directory: started.Cwd},
	}
	b.file.setPath(started.File)
	b.turn.position = func() (messageID, sessionFile string) { return b.file.messageOf(b.pi.LeafID), b.file.path }
	b.subagents = services.Subagents.Follow(subagent.Parent{
		Directory: started.Cwd, Events: shared.events, History: services.History, MessageOf: b.file.messageOf,
	})
	return b
}

func (b *bindingState) beginHolding() {
	b.holds, b.nextModel = true, b.unsent.NextModel()
	b.followPrompts()
	b.followDialogs(false)
	b.followBackground()
	b.checkFallback()
}

func (b *bindingState) markUsed() (firstUse bool) {
	firstUse, b.used = !b.used, true
	return firstUse
}

// ownLease is the lease as this Pi should have it. Once Pi has left, it names no process.
func (b *bindingState) ownLease() registry.Lease {
	lease := b.client.Lease(b.events.SessionID, b.client.directory, b.client.created)
	if lease.Busy = b.running() || len(b.background()) > 0; b.ended {
		lease.Process = registry.Process{}
	}
	return lease
}

// running reports whether the model or a "!command" is at work.
func (b *bindingState) running() bool { return b.pi.Busy || b.shell.Running() }

// answering reports whether the model is at work, or a prompt is waiting for it.
func (b *bindingState) answering() bool {
	return b.pi.Busy || b.draining || len(b.prompts.In(prompts.InOutbox)) > 0
}

// working reports whether anything runs, or is about to.
func (b *bindingState) working() bool { return b.answering() || b.shell.Running() }

// queue is the prompts that wait for their turn, with Pi or in the outbox.
func (b *bindingState) queue() []rpc.Queued {
	return append(append([]rpc.Queued{}, b.pi.Queue...), b.prompts.In(prompts.InOutbox)...)
}

// describe is the session's state, as clients see it. The widgets are those from a worker's own RPC.
func (b *bindingState) describe(widgets dialogs.Widgets) events.State {
	pi, id := b.pi, b.events.SessionID
	state := idleState(id, b.lease.Slept(), b.services.Unsent.Failure(id))
	state.Model, state.MissingModel, state.NextModel = pi.Model, b.fallback.missingModel(), b.nextModel
	state.Thinking, state.ThinkingLevels = pi.Thinking, append(state.ThinkingLevels, pi.ThinkingLevels...)
	state.Compacting, state.Context = pi.Compacting, pi.Context
	if b.ended {
		return state
	}
	state.Untrusted = pi.Trusted != nil && !*pi.Trusted
	state.Queue, state.Unconfirmed = b.prompts.WithImages(b.queue()), b.prompts.WithImages(b.prompts.In(prompts.Unconfirmed))
	if problem := b.file.problem(); problem != "" {
		state.UnsavedCode, state.Unsaved, state.UnsavedDetail = problem, problem.English(), ""
	}
	if b.stop != nil && b.stop.stuck {
		state.Stuck = b.ownLease().Kind
	}
	state.Background = b.background()
	if retry, waiting := b.reply.Retry(); waiting {
		state.Status = retry
	} else if b.working() || len(state.Background) > 0 {
		state.Status, state.OnlyBackground = events.Busy, !b.working()
	}
	state.Widgets, state.Statuses = dialogs.ForUser(slices.Concat(pi.Widgets, widgets.Widgets)), slices.Concat(pi.Statuses, widgets.Statuses)
	if b.client.Worker == nil { // a worker's dialogs can all be answered, so it is never only waiting
		state.Waiting = pi.Waiting
	}
	return state
}

func (b *bindingState) reload(started rpc.Started) error {
	b.pi.Trusted = started.Trusted
	reopened := started.LastID != b.pi.LastID
	err := b.update(started.State)
	if reopened {
		b.checkFallback()
	}
	return err
}

func (b *bindingState) update(now rpc.State) (err error) {
	if b.ended {
		return nil
	}
	old := b.pi.State
	b.pi.State = now
	b.file.setPath(now.File)
	if !b.holds {
		return nil
	}
	b.followBackground()
	if now.LeafID != old.LeafID {
		b.file.expectsEntry, b.file.writeFailed = false, false
		b.checkFile()
		if err = b.showEntriesSince(old.LeafID); err != nil { // the file may be in the middle of a rewrite
			b.events.Publish(&events.TranscriptReset{})
		}
	}
	if now.LastID != old.LastID {
		if t, err := b.file.transcript(); err == nil && t.PassesOver(old.LastID, now.LastID) { // another Pi has written too
			client := b.client
			actor.Go(func() { client.warn(events.SessionBranched) })
		}
	}
	b.followPrompts()
	if old.Busy && !now.Busy {
		b.returnStrandedPrompts()
		b.endRun()
	}
	if now.Busy && !now.Compacting || !sameModel(now.Model, old.Model) { // whoever is at the terminal has accepted or chosen the model
		b.fallback = nil
	}
	b.followDialogs(old.Waiting != nil)
	return err
}

// checkFile notices that the session's file no longer has Pi's entries. Pi would go on appending to a file without a
// header, which nothing can open. So the entries come from Pi itself, until the file has them all again.
func (b *bindingState) checkFile() {
	switch {
	case !b.holds:
	case b.file.lacks(b.pi.LeafID):
		b.file.lose(history.NewMemory(b.events.SessionID, b.client.directory))
		actor.Go(b.client.fetchEntries)
	case b.file.recover():
		b.events.Publish(&events.TranscriptReset{})
	}
}

func (b *bindingState) followPrompts() {
	b.prompts.Follow(prompts.Observation{
		State: b.pi.State, FileLost: b.file.problem() == events.FileLost, Transcript: b.file.transcript,
		Describe: func() chat.Session {
			info := b.file.describe()
			info.Directory = b.client.directory
			return b.services.Complete(info, b.ownLease())
		},
	})
}

// returnStrandedPrompts returns to the draft the prompts that the end of a run leaves with no way forward.
func (b *bindingState) returnStrandedPrompts() {
	if b.file.expectsEntry { // Pi drops a message that it cannot write, and tells no extension
		b.file.writeFailed = true
		b.events.NotSent(b.prompts.ApplyIn(prompts.Delivering, prompts.Fail))
	}
	if b.client.hasEditor() && b.stop == nil && b.reply.Aborted() { // the user has pressed Escape, and wants nothing more to run
		b.events.NotSent(b.prompts.ApplyIn(prompts.InOutbox, prompts.Fail))
	}
}

// channelSkew allows for a worker's dialog and its state travelling on different pipes.
const channelSkew = 200 * time.Millisecond

// answerTimeout bounds the wait for a terminal that is suspended.
const answerTimeout = 5 * time.Second

// followDialogs makes the questions match Pi's state.
func (b *bindingState) followDialogs(wasWaiting bool) {
	pi := b.client
	b.dialogs.Mirror(b.pi.Questions, func(answer rpc.AnswerParams) (wasOpen bool, err error) {
		ctx, cancel := context.WithTimeout(pi.ctx, answerTimeout)
		defer cancel()
		answer.Target = pi.target
		err = pi.call(ctx, rpc.UIAnswer, answer, &wasOpen)
		return wasOpen, err
	})
	if pi.Worker != nil && wasWaiting && b.pi.Waiting == nil {
		b.loop.After(2*channelSkew, func() { // Pi's RPC does not say which dialog was aborted
			if b.holds && b.pi.Waiting == nil {
				b.dialogs.WithdrawOlderThan(channelSkew)
			}
		})
	}
}

// end closes all that Pi has left open. If Pi has crashed, exit says how.
func (b *bindingState) end(exit string) {
	defer b.file.close()
	held := b.holds
	b.holds, b.ended = false, true
	if !held {
		return
	}
	if t, err := b.file.transcript(); err == nil && b.pi.Busy && b.file.onDisk() { // a dying Pi writes entries that it no longer reports
		from := b.pi.LeafID
		b.pi.LeafID = t.Last()
		if err := b.showEntriesSince(from); err != nil {
			slog.Warn("cannot read a session's end", "session", b.events.SessionID, "error", err)
		}
	}
	b.pi.Subagents = nil
	b.followBackground()
	b.endRun()
	b.dialogs.WithdrawOlderThan(0)
	if exit != "" {
		b.events.OwnFailure(events.PiCrashed, exit)
	}
	b.followPrompts()
	if b.client.Worker != nil { // its queue has gone with it, so a Stop has been obeyed
		b.pi.Queue = nil
		b.endStop()
	}
	b.prompts.ApplyToAll(prompts.LosePi, nil)
	b.endStop()
	b.pi.Busy, b.pi.Compacting, b.pi.Waiting = false, false, nil
}
