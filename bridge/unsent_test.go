package bridge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/unsent"

	"github.com/pi-easel/pi-easel/rpc"
)

// user types numbered words into one session, while everything that can go wrong does.
type user struct {
	*world
	random  *rand.Rand
	id      string
	typed   []string
	crashed time.Time
	sending sync.WaitGroup

	mu      sync.Mutex
	refused []string         // what an API client was told that it still has
	retries []session.Prompt // the sends whose answer was lost
}

func (u *user) word() string {
	u.typed = append(u.typed, fmt.Sprintf("w%d.", len(u.typed)))
	return u.typed[len(u.typed)-1]
}

// typeWord adds to the draft, and reads it again if it has changed meanwhile, as the page does. The word is a
// paragraph of its own, because a returned prompt that has been edited stays in the draft when its client retries.
func (u *user) typeWord(word string) {
	draft := u.draft(u.id)
	_, err := u.session(u.id).Composer().SetDraft(u.Context(), unsent.Draft{Text: draft.Text + "\n\n" + word, Revision: draft.Revision})
	if errors.Is(err, refusal.ErrConflict) {
		u.typeWord(word)
		return
	}
	u.must(err)
}

// post sends in the background. With hangUp it does not wait for the answer, as when the page is reloaded.
func (u *user) post(prompt session.Prompt, hangUp bool) {
	hub := u.hub
	ctx, cancel := context.WithCancel(hub.ctx)
	u.sending.Go(func() {
		defer cancel()
		s, err := hub.Sessions.Find(u.id)
		if err == nil {
			_, err = s.Composer().Send(ctx, prompt)
		}
		u.mu.Lock()
		defer u.mu.Unlock()
		if ctx.Err() != nil || hub.ctx.Err() != nil { // the hub's end may reach the session before it reaches ctx
			u.retries = append(u.retries, prompt)
		} else if err != nil && prompt.Draft == nil && !strings.Contains(err.Error(), "in the session's draft") {
			u.refused = append(u.refused, prompt.Text)
		}
	})
	if u.wait(0); hangUp {
		cancel()
	}
}

func (u *user) retry() (retried bool) {
	u.mu.Lock()
	retries := u.retries
	u.retries = nil
	u.mu.Unlock()
	for _, prompt := range retries {
		// A page that finds its text in the draft has its answer, and may have sent that again since.
		if prompt.Draft == nil {
			u.post(prompt, false)
		}
	}
	return len(retries) > 0
}

// joining reports whether a retry may still be waiting for the Pi of the sidecar that crashed.
func (u *user) joining() bool { return time.Since(u.crashed) < 7*time.Second }

func (u *user) act() {
	pi := u.all()[len(u.all())-1]
	switch u.random.IntN(14) {
	case 0, 1:
		u.typeWord(u.word())
	case 2, 3:
		// A text that has been sent again as a part of the draft is a new prompt, which no retry can join.
		for u.wait(0); u.retry() || u.joining(); {
			u.wait(time.Second)
		}
		if draft := u.draft(u.id); draft.Text != "" {
			u.post(session.Prompt{Content: prompts.Content{Text: draft.Text}, Draft: &draft.Revision, MessageID: fmt.Sprint(u.random.Int())}, u.random.IntN(3) == 0)
		}
	case 4, 5, 6:
		word := u.word()
		prompt := session.Prompt{Content: prompts.Content{Text: word, Model: []*rpc.ModelRef{nil, nil, &small, &large}[u.random.IntN(4)]}, MessageID: word}
		u.post(prompt, false)
	case 7:
		u.ignoreRefusal(u.session(u.id).Stop(u.Context()))
	case 8:
		u.ignoreRefusal(nil, u.session(u.id).Abort(u.Context()))
	case 9:
		pi.do(func() {
			pi.hookTime = []time.Duration{0, 3 * time.Second, 12 * time.Second, 20 * time.Minute}[u.random.IntN(4)]
			pi.runsAhead = u.random.IntN(2) == 0
		})
	case 10:
		if u.random.IntN(3) == 0 {
			pi.kill()
		}
	case 11:
		u.crashHub()
		u.crashed = time.Now()
		u.wait(0)
		u.retry()
	case 12:
		pi.do(func() { pi.ignoresAbort = !pi.ignoresAbort })
	case 13:
		if pi.spec == nil {
			pi.do(func() { pi.escape(rpc.AbortParams{}) })
		}
	}
	u.wait([]time.Duration{0, 0, 150 * time.Millisecond, 2 * time.Second, 17 * time.Second}[u.random.IntN(5)])
}

func (u *user) ignoreRefusal(_ []string, err error) {
	if !errors.Is(err, refusal.ErrConflict) {
		u.must(err)
	}
}

func TestEachTypedTextEndsInExactlyOnePlace(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			simulate(t, func(w *world) {
				u := &user{world: w, random: rand.New(rand.NewPCG(seed, 0)), id: w.create()}
				if seed%2 == 0 {
					u.id = w.openTerminal(w.project, rpc.ToolLimits{}).id()
				}
				w.send(u.id, "hello")
				for range 60 {
					u.act()
				}
				u.sending.Wait()
				places := slices.Clone(u.refused)
				for _, pi := range w.all() {
					pi.do(pi.kill)
					places = append(places, pi.editor...)
				}
				w.wait(time.Minute)
				places = slices.Concat(places, w.prompts(u.id), []string{w.draft(u.id).Text})
				for _, word := range u.typed {
					if count := strings.Count(strings.Join(places, "\n"), word); count != 1 {
						t.Errorf("%s is in %d places: %q", word, count, places)
					}
				}
			})
		})
	}
}
