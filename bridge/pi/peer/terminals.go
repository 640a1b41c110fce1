package peer

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
)

// introductionTimeout is how long a terminal may take from initialize to naming its session.
const introductionTimeout = time.Second

// Terminals is those that are connected. The zero value is ready to use.
type Terminals struct {
	mu       sync.Mutex
	latest   []*Terminal // those with a session; the one that moved last is last
	expected map[*Terminal]introduction
}

type introduction struct {
	done <-chan struct{}
	end  context.CancelFunc
}

// New returns a terminal that is not being served yet.
func (l *Terminals) New(server *Server, config TerminalConfig) *Terminal {
	t := &Terminal{peer: peer{server: server}, id: uuid.NewString(), config: config, list: l}
	t.peer.pi.OnHold = t.moved
	t.peer.route(t)
	return t
}

// LatestSession is the session of the terminal that moved last, or empty.
func (l *Terminals) LatestSession() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.latest) == 0 {
		return ""
	}
	return l.latest[len(l.latest)-1].SessionID()
}

// AwaitIntroductions waits until the terminals that have just connected have named their sessions.
func (l *Terminals) AwaitIntroductions() {
	l.mu.Lock()
	waiting := slices.Collect(maps.Values(l.expected))
	l.mu.Unlock()
	for _, introduction := range waiting {
		<-introduction.done
	}
}

func (l *Terminals) expect(t *Terminal) {
	ctx, end := context.WithTimeout(context.Background(), introductionTimeout)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.expected == nil {
		l.expected = map[*Terminal]introduction{}
	}
	l.expected[t] = introduction{ctx.Done(), end}
}

func (l *Terminals) moveToEnd(t *Terminal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop(t)
	l.latest = append(l.latest, t)
}

func (l *Terminals) remove(t *Terminal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop(t)
}

func (l *Terminals) drop(t *Terminal) {
	if introduction, ok := l.expected[t]; ok {
		introduction.end()
		delete(l.expected, t)
	}
	l.latest = slices.DeleteFunc(l.latest, func(other *Terminal) bool { return other == t })
}
