package browser

import (
	"context"
	"slices"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

// maxPages bounds the tabs that an app can open.
const maxPages = 8

// defaultSize holds until a viewer or the agent asks for another.
var defaultSize = webpage.Size{Width: 1280, Height: 800, Density: 1}

// pageStack is a tab's first page, and above it those that the app has opened. All have one size.
type pageStack struct {
	mu    sync.Mutex
	pages []*webpage.Page
	size  webpage.Size
}

// push puts a page in front, and reports whether there was room. It is the first page if none is open.
func (s *pageStack) push(p *webpage.Page) (isFirst, fits bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages = slices.DeleteFunc(s.pages, hasEnded)
	if len(s.pages) == maxPages {
		return false, false
	}
	if len(s.pages) > 0 {
		context.AfterFunc(s.pages[0].Life(), p.Close)
	}
	s.pages = append(s.pages, p)
	p.Resize(s.size)
	return len(s.pages) == 1, true
}

func hasEnded(p *webpage.Page) bool { return p.Life().Err() != nil }

// front is the page that is shown. It fails once the first page has ended, with the cause.
func (s *pageStack) front() (*webpage.Page, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pages) == 0 {
		return nil, webpage.ErrClosed
	}
	if hasEnded(s.pages[0]) {
		return nil, context.Cause(s.pages[0].Life())
	}
	s.pages = slices.DeleteFunc(s.pages, func(p *webpage.Page) bool { return p != s.pages[0] && hasEnded(p) })
	return s.pages[len(s.pages)-1], nil
}

func (s *pageStack) isFront(p *webpage.Page) bool {
	front, _ := s.front() // nil if there is none
	return p == front
}

func (s *pageStack) isPopup(p *webpage.Page) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Index(s.pages, p) > 0
}

// closeFrom closes all pages with 0, and all but the first with 1.
func (s *pageStack) closeFrom(index int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pages[min(index, len(s.pages)):] {
		p.Close()
	}
}

// resize reports whether the size is another than before.
func (s *pageStack) resize(edit func(*webpage.Size)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.size
	edit(&s.size)
	for _, p := range s.pages {
		p.Resize(s.size)
	}
	return s.size != before
}
