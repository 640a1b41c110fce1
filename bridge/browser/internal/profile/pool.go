package profile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"sync"
)

var errPoolClosed = errors.New("the sidecar is ending")

// Pool has a browser for each project, for as long as somebody uses it.
type Pool struct {
	dir string

	mu       sync.Mutex
	projects map[string]*slot
	closed   bool
}

type slot struct {
	mu      sync.Mutex // held while its browser starts or closes, since the next one needs the same folder
	profile *Profile
	users   int
}

// NewPool does no I/O. The projects' profiles are in dir.
func NewPool(dir string) *Pool { return &Pool{dir: dir, projects: map[string]*slot{}} }

// Use returns a project's browser, which it starts if there is none or that has crashed. Call release afterwards.
func (p *Pool) Use(ctx context.Context, config Config, project string) (profile *Profile, release func(), err error) {
	s := p.slotOf(project)
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.isClosed() {
		return nil, nil, errPoolClosed
	}
	if s.profile == nil || s.profile.browser.Ended().Err() != nil {
		s.close()
		name := sha256.Sum256([]byte(project))
		if s.profile, err = start(ctx, config, filepath.Join(p.dir, hex.EncodeToString(name[:8]))); err != nil {
			return nil, nil, err
		}
	}
	s.users++
	return s.profile, sync.OnceFunc(s.release), nil
}

func (p *Pool) slotOf(project string) *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.projects[project] == nil {
		p.projects[project] = &slot{}
	}
	return p.projects[project]
}

func (p *Pool) isClosed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

func (s *slot) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users--
	if s.users == 0 {
		s.close()
	}
}

func (s *slot) close() {
	if s.profile != nil {
		s.profile.close()
		s.profile = nil
	}
}

// Close returns once every browser has exited.
func (p *Pool) Close() {
	var closing sync.WaitGroup
	p.mu.Lock()
	p.closed = true
	for _, s := range p.projects {
		closing.Go(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.close()
		})
	}
	p.mu.Unlock()
	closing.Wait()
}
