package httpfront

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/settings"
	"github.com/pi-easel/pi-easel/httpfront/preview"
)

// maxRequests bounds the authenticated requests being served at once, event streams and polls included.
const maxRequests = 1024

// Time limits on a request without the secret, after which its connection is closed.
const (
	// publicBodyTimeout is for a body that nothing reads, but that net/http waits for before it answers.
	publicBodyTimeout = time.Second
	// publicResponseTimeout lets a slow phone load the largest static file.
	publicResponseTimeout = 2 * time.Minute
)

const healthPath = "/global/health"

// dataPolicy is for everything but the page: nothing in it may run or load, even if opened directly.
const dataPolicy = "default-src 'none'; frame-ancestors 'none'; sandbox"

// guard admits a request or refuses it. Whoever gets past it can run commands as the user.
func (s *Server) guard(w http.ResponseWriter, r *http.Request) error {
	setDeadlines(w, r, time.Now().Add(publicBodyTimeout), time.Now().Add(publicResponseTimeout))
	header := w.Header()
	header.Set("Content-Security-Policy", dataPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if r.Header.Get(preview.Header) != "" {
		return failWith(http.StatusForbidden, "a preview cannot reach Easel")
	}
	if err := s.checkHost(r); err != nil {
		return err
	}
	if err := s.checkOrigin(w, r); err != nil {
		// Behind a proxy that is not allowed yet, the page must still load to show this refusal.
		if r.Header.Get("Sec-Fetch-Site") == "same-origin" && s.static.serve(w, r) {
			return nil
		}
		return err
	}
	if r.Method == http.MethodOptions { // a preflight carries no credentials
		header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
		header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		header.Set("Access-Control-Max-Age", "600")
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if s.static.serve(w, r) {
		return nil
	}
	if isPublic(r.URL.Path) {
		s.router.ServeHTTP(w, r)
		return nil
	}
	c, ok := s.authenticate(r)
	if !ok {
		return errUnauthorized
	}
	setDeadlines(w, r, time.Time{}, time.Time{})
	return s.serveCaller(w, r, c)
}

// isPublic reports whether a route needs no secret. Such a route reads no body and waits for nothing.
func isPublic(path string) bool {
	return path == healthPath || path == challengePath || path == oneTimePath
}

func setDeadlines(w http.ResponseWriter, r *http.Request, body, response time.Time) {
	// Only a test's writer has no deadlines.
	connection := http.NewResponseController(w)
	if r.ContentLength != 0 {
		_ = connection.SetReadDeadline(body)
	}
	_ = connection.SetWriteDeadline(response)
}

// serveCaller serves an authenticated request, and cancels it if its credential is withdrawn.
func (s *Server) serveCaller(w http.ResponseWriter, r *http.Request, c caller) error {
	ctx, cancel := context.WithCancel(context.WithValue(r.Context(), callerKey{}, c))
	defer cancel()
	defer context.AfterFunc(c.valid, cancel)()
	r = r.WithContext(ctx)
	select {
	case s.requests <- struct{}{}:
		defer func() { <-s.requests }()
	default:
		return failWith(http.StatusTooManyRequests, "%d requests are open already, which is the limit", maxRequests)
	}
	if c.phone != nil {
		s.keys.countRequest(c.phone, 1)
		defer s.keys.countRequest(c.phone, -1)
	}
	if err := s.record(r); err != nil {
		return err
	}
	return s.Update.serveUnlessRefused(s.router, w, r)
}

// checkHost stops a site whose name resolves to loopback. Any port passes, for ssh -L.
func (s *Server) checkHost(r *http.Request) error {
	name := hostname(r)
	if isLoopback(name) || slices.ContainsFunc(s.allowedOrigins(), func(origin string) bool { return settings.Hostname(origin) == name }) {
		return nil
	}
	return notAllowed("host", r.Host, "https://"+r.Host)
}

func (s *Server) allowedOrigins() []string { return s.config.Settings.Running().AllowOrigin }

func hostname(r *http.Request) string { return strings.ToLower((&url.URL{Host: r.Host}).Hostname()) }

func isLoopback(name string) bool { return name == "127.0.0.1" || name == "localhost" || name == "::1" }

// checkOrigin stops other pages, those on other local ports included. Under a name that is not
// loopback's, only an allowed origin passes: plain HTTP there may be anyone on the network.
func (s *Server) checkOrigin(w http.ResponseWriter, r *http.Request) error {
	origin := r.Header.Get("Origin")
	if origin == "" || isOwnLocalOrigin(r) {
		return nil
	}
	if !slices.Contains(s.allowedOrigins(), origin) {
		return notAllowed("origin", origin, origin)
	}
	w.Header().Set("Access-Control-Allow-Origin", origin)
	w.Header().Set("Access-Control-Expose-Headers", "X-Next-Cursor, X-Event-Id, X-Revision, X-Media-Type, X-Encoding, ETag")
	w.Header().Add("Vary", "Origin")
	return nil
}

func isOwnLocalOrigin(r *http.Request) bool {
	return isLoopback(hostname(r)) && r.Header.Get("Origin") == "http://"+r.Host
}

func notAllowed(what, value, origin string) error {
	return failWith(http.StatusForbidden,
		"the %s %.200s is not allowed; if it is yours, pass --allow-origin %.200s or add it to allowOrigin in easel/settings.json in Pi's agent folder",
		what, value, origin)
}
