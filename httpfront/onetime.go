package httpfront

import (
	"crypto/rand"
	"net/http"
	"sync"
	"time"
)

const (
	oneTimePath = "/api/easel/open"
	// oneTimeLife lets a sandboxed browser start for the first time.
	oneTimeLife = time.Minute
)

// OneTimePath returns a path that redirects to a link once, within a minute. Unlike the link, it may stand in a command line.
func (s *Credentials) OneTimePath(link string) string {
	code := rand.Text()
	s.oneTimeLinks.Store(digestOf(code), link)
	time.AfterFunc(oneTimeLife, func() { s.oneTimeLinks.Delete(digestOf(code)) })
	return oneTimePath + "?code=" + code
}

// oneTimeLinks are the links that wait to be opened, by the digest of their code.
type oneTimeLinks struct{ sync.Map }

// redeem sends a spent code to the page, which either has a key by now or says how to get a link.
func (l *oneTimeLinks) redeem(w http.ResponseWriter, r *http.Request) error {
	if isFromAnotherUser(r) { // anyone can read a command line, and could be quicker than the browser
		return failWith(http.StatusForbidden, "this code is for another user of this machine")
	}
	target := "/"
	if link, ok := l.LoadAndDelete(digestOf(r.URL.Query().Get("code"))); ok {
		target = link.(string)
	}
	w.Header().Set("Location", target)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}
