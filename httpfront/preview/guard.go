package preview

import (
	"crypto/rand"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/loopback"
)

// Header marks each request that a preview passes on. Sidecars and previews refuse one that has it, so an app cannot
// reach them even if one comes to listen on its target's port.
const Header = "X-Easel-Preview"

// The paths that a preview answers itself.
const (
	pickerPath = "/__easel/picker.js"
	// blankPath is a page with nothing but the picker, by which Easel's page tests whether it can reach the port.
	blankPath = "/__easel/blank"
)

// pickerURL differs for each sidecar, since the next one has the same port and may be of another build.
var pickerURL = pickerPath + "?" + rand.Text()

// guarded refuses other sites before any header is rewritten, since the target could no longer tell them from its own.
func guarded(p *preview, picker func() (fs.File, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch {
		case !loopback.IsName((&url.URL{Host: r.Host}).Hostname()), origin != "" && origin != "http://"+r.Host, r.Header.Get(Header) != "":
			http.Error(w, "A preview answers only its own pages, on loopback.", http.StatusForbidden)
		case r.URL.Path == pickerPath:
			servePicker(w, picker)
		case r.URL.Path == blankPath:
			p.writeNotice(w, http.StatusOK, "")
		default:
			p.content.ServeHTTP(w, r)
		}
	})
}

// servePicker serves the script as the build has stored it, compressed.
func servePicker(w http.ResponseWriter, open func() (fs.File, error)) {
	script, err := open()
	if err != nil {
		http.Error(w, "This build has no picker.", http.StatusNotFound)
		return
	}
	defer script.Close()
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Content-Encoding", "gzip")
	w.Header().Set("Cache-Control", "max-age=3600")
	_, _ = io.Copy(w, script) // a client that has gone cannot be told
}

// writeNotice answers with a page of our own.
func (p *preview) writeNotice(w http.ResponseWriter, status int, text string) {
	p.writePage(w, status, "", text)
}

// writePage puts head, which is HTML, where the picker can read it.
func (p *preview) writePage(w http.ResponseWriter, status int, head, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	p.restrictFraming(w.Header())
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `<!doctype html>%s%s<body style="font:14px system-ui;padding:16px">%s`, head, pickerTag("", ""), html.EscapeString(text))
}

// restrictFraming lets only Easel's pages, and the app itself, frame a response. So the picker can trust its parent.
func (p *preview) restrictFraming(header http.Header) {
	p.mu.Lock()
	defer p.mu.Unlock()
	header.Del("X-Frame-Options")
	header.Add(policyHeader, "frame-ancestors 'self' "+strings.Join(p.parents, " "))
	// This asks the browser for a process of its own, so that an app in an endless loop does not freeze Easel.
	header.Set("Origin-Agent-Cluster", "?1")
}

// isPageRequest reports whether a response will be shown as a page, and not read by a script.
func isPageRequest(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Dest") {
	case "document", "iframe", "frame":
		return true
	case "", "empty": // a service worker passes a navigation on as "empty"
		return strings.HasPrefix(r.Header.Get("Accept"), "text/html,")
	}
	return false
}
