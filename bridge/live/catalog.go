package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/rpc"
)

// probeLife is how long a probe's answer is used. Clients ask for several lists at once, and often.
const probeLife = time.Minute

// probes remembers what Pis that were started only to be asked have answered.
type probes struct {
	running sync.Mutex             // one probe at a time; guards answers
	answers map[string]probeAnswer // by folder

	mu      sync.Mutex
	windows map[rpc.ModelRef]int64 // of every model ever listed
}

type probeAnswer struct {
	rpc.Catalog
	at time.Time
}

// Catalog lists the models, tools and commands that Pi has in a folder. If no Pi is running
// there, one is started for a moment, without a session.
func (h *Hub) Catalog(ctx context.Context, directory string) (catalog rpc.Catalog, err error) {
	for _, s := range h.heldSessions() {
		if s.directory == directory && s.call(ctx, rpc.ListCatalog, struct{}{}, &catalog) == nil {
			h.probes.learn(catalog)
			return catalog, nil
		}
	}
	h.probes.running.Lock()
	defer h.probes.running.Unlock()
	if answer := h.probes.answers[directory]; time.Since(answer.at) < probeLife {
		return answer.Catalog, nil
	}
	if catalog, err = h.probe(ctx, directory); err != nil {
		return catalog, err
	}
	h.probes.learn(catalog)
	if h.probes.answers == nil {
		h.probes.answers = map[string]probeAnswer{}
	}
	h.probes.answers[directory] = probeAnswer{catalog, time.Now()}
	return catalog, nil
}

func (h *Hub) probe(ctx context.Context, directory string) (catalog rpc.Catalog, err error) {
	h.mu.Lock()
	w, err := h.launch("", directory, []string{"--no-session"})
	h.mu.Unlock()
	if err != nil {
		return catalog, err
	}
	defer w.process.Stop()
	if err = w.awaitStart(ctx); err == nil {
		err = w.peer.conn.Call(ctx, rpc.ListCatalog, struct{}{}, &catalog)
	}
	return catalog, err
}

func (p *probes) learn(catalog rpc.Catalog) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.windows == nil {
		p.windows = map[rpc.ModelRef]int64{}
	}
	for _, model := range catalog.Models {
		p.windows[rpc.ModelRef{ProviderID: model.Provider, ModelID: model.ID}] = model.ContextWindow
	}
}

// contextWindow is zero if no Pi has listed the model and none is running to ask.
func (h *Hub) contextWindow(model rpc.ModelRef) int64 {
	lookUp := func() (window int64, asked bool) {
		h.probes.mu.Lock()
		defer h.probes.mu.Unlock()
		return h.probes.windows[model], h.probes.windows != nil
	}
	window, asked := lookUp()
	if running := h.heldSessions(); !asked && len(running) > 0 {
		ctx, cancel := context.WithTimeout(h.ctx, time.Second)
		defer cancel()
		var catalog rpc.Catalog
		if running[0].call(ctx, rpc.ListCatalog, struct{}{}, &catalog) == nil {
			h.probes.learn(catalog)
			window, _ = lookUp()
		}
	}
	return window
}

// CheckCommand refuses a name that the session's Pi would send to the model as plain text.
func (h *Hub) CheckCommand(ctx context.Context, id, name string) error {
	s, release, err := h.hold(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	var catalog rpc.Catalog
	if err := s.call(ctx, rpc.ListCatalog, struct{}{}, &catalog); err != nil {
		return err
	}
	if !slices.ContainsFunc(catalog.Commands, func(command rpc.Command) bool { return command.Name == name }) {
		return refuse(ErrNotFound, "command %.80q not found", name)
	}
	return nil
}
