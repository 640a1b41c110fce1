package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
	"github.com/pi-easel/pi-easel/bridge/loopback"
)

// pageOwner is a tab as its pages and their browser see it.
type pageOwner struct{ *Tab }

func (t pageOwner) Adopt(p *webpage.Page) {
	isFirst, fits := t.pages.push(p)
	if !fits {
		p.Close()
		return
	}
	if !isFirst {
		t.happenings.add("The app opened a new tab. Steps go on there until it closes, or until goto.")
	}
	context.AfterFunc(p.Life(), func() {
		t.control.returned()
		t.showFront()
	})
	t.showFront()
}

func (t pageOwner) MayLeave(p *webpage.Page, address string) bool {
	if t.control.askToLeave(address) {
		return true
	}
	t.happenings.add("The app was kept from going to %.200s, which is not on this machine. The user can go on there in the preview, as to log in.", address)
	if cmp.Or(p.State().URL, webpage.Blank) == webpage.Blank && t.pages.isPopup(p) {
		p.Close()
	}
	t.publish()
	return false
}

func (t pageOwner) Changed(p *webpage.Page) {
	state := p.State()
	if state.Document != "" && t.pages.isFront(p) {
		t.control.returned()
	}
	if !t.pages.isPopup(p) && t.follow(state) {
		// What an earlier document reported before the run, as during an edit that was half done, would mislead.
		t.errors.dropBefore(slices.MinFunc([]time.Time{state.Requested, t.control.firstStepAt()}, time.Time.Compare))
	}
	t.publish()
}

// follow notes where the first page is, and reports whether it has a new document.
func (t *Tab) follow(state webpage.State) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if loopback.IsURL(state.URL) {
		t.lastURL = state.URL
	}
	isNew := state.Document != "" && state.Document != t.lastDocument
	t.lastDocument = state.Document
	return isNew
}

func (t pageOwner) Asked(p *webpage.Page, dialog webpage.Dialog) {
	step, isAgents := t.control.agentStep()
	switch {
	case isAgents:
		accept, text := step.DialogAnswer()
		t.answerForAgent(p, dialog, webpage.Answer{Accept: accept, Text: cmp.Or(text, dialog.Text)})
	case !t.audience.isWatching() || !t.pages.isFront(p):
		t.answerForAgent(p, dialog, webpage.Answer{Accept: dialog.Kind == "beforeunload"})
	}
}

func (t *Tab) answerForAgent(p *webpage.Page, dialog webpage.Dialog, answer webpage.Answer) {
	if p.State().Document != "" {
		outcome := map[bool]string{true: "accepted", false: "dismissed"}[answer.Accept]
		t.happenings.add("A dialog (%s) was %s: %.300q", dialog.Kind, outcome, dialog.Message)
	}
	p.Answer(answer)
}

func (t pageOwner) Reported(p *webpage.Page, report []byte) {
	if t.pages.isFront(p) {
		t.audience.each(func(v *Viewer) { v.outbox.add(Update{Report: report}) })
	}
}

func (t pageOwner) Painted(p *webpage.Page, picture []byte) {
	if t.pages.isFront(p) {
		t.audience.show(picture)
	}
}

// Failed leaves out the errors of another site, which may tell of the user's login there.
func (t pageOwner) Failed(p *webpage.Page, text string) {
	if address := p.State().URL; loopback.IsURL(address) {
		t.errors.add("%s", text)
	}
}
