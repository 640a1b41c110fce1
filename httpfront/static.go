package httpfront

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/surface"
)

const (
	basePolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
		"frame-src 'self' http://127.0.0.1:* http://localhost:*; " + // for previews
		"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	// foreignPolicy adds what other front ends' builds need. They still reach no other host.
	foreignPolicy = basePolicy + "; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; font-src 'self' data:"
	// fontWorkerPolicy is for the worker that cuts fonts down for an SVG export. It needs eval, and can reach nothing.
	fontWorkerPolicy = "default-src 'none'; script-src 'unsafe-eval'"
	// serviceWorkerPolicy is for the worker that shows notifications. It can load their icons, and fetch nothing.
	serviceWorkerPolicy = "default-src 'none'; img-src 'self'"
)

const unbuiltPage = `<!doctype html><meta charset="utf-8"><title>Easel</title>
<p>This pi-easel was compiled without its page. Run <code>scripts/build</code>, then start it again.</p>`

const bootPath = "/easel-boot.js"

//go:embed boot.js
var bootScript []byte

// staticFiles are the page and the surface modules.
type staticFiles struct {
	app      fs.FS
	foreign  bool // it is another front end's build
	buildID  string
	surfaces *surface.Broker
}

// serve serves the request if it is for a file that needs no secret, and reports whether it was.
func (s staticFiles) serve(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	switch name := r.URL.Path; {
	case name == "/" || name == "/index.html":
		s.writeStatic(w, "index.html", bytes.NewReader(s.indexPage()))
	case name == bootPath && s.foreign:
		s.writeStatic(w, name, bytes.NewReader(bootScript))
	case strings.HasPrefix(name, surface.ModulePrefix):
		return s.serveModule(w, name)
	default:
		return path.Ext(name) != "" && !strings.Contains(name, "/.") && s.serveAsset(w, r, name[1:])
	}
	return true
}

var headTag = regexp.MustCompile(`(?i)<head(\s[^>]*)?>|<!doctype[^>]*>`)

func (s staticFiles) indexPage() []byte {
	page, err := fs.ReadFile(s.app, "index.html")
	if err != nil {
		return []byte(unbuiltPage)
	}
	if s.foreign {
		page = insertInHead(page, `<script src="`+bootPath+`"></script>`)
	}
	if s.buildID != "" { // with this, the page can tell when another build has taken over
		page = insertInHead(page, `<meta name="easel-build" content="`+s.buildID+`">`)
	}
	return page
}

func insertInHead(page []byte, tag string) []byte {
	at := 0
	if tags := headTag.FindAllIndex(page, 2); tags != nil {
		at = tags[len(tags)-1][1]
	}
	return slices.Insert(page, at, []byte(tag)...)
}

func (s staticFiles) serveAsset(w http.ResponseWriter, r *http.Request, name string) bool {
	file, err := s.app.Open(name)
	zipped := err != nil
	if zipped {
		if file, err = s.app.Open(name + ".gz"); err != nil {
			return false
		}
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return false
	}
	var content io.Reader = file
	if zipped && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
	} else if zipped {
		if content, err = gzip.NewReader(file); err != nil {
			return false
		}
	}
	if !s.foreign && (strings.HasPrefix(name, "assets/") || path.Ext(name) == ".woff2") { // their names hold a hash
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Add("Vary", "Accept-Encoding")
	s.writeStatic(w, name, content)
	return true
}

func (s staticFiles) serveModule(w http.ResponseWriter, url string) bool {
	for _, module := range s.surfaces.Modules.All() {
		if module.URL == url {
			code, err := os.ReadFile(module.Path)
			if err == nil {
				s.writeStatic(w, url, bytes.NewReader(code))
			}
			return err == nil
		}
	}
	return false
}

func (s staticFiles) writeStatic(w http.ResponseWriter, name string, content io.Reader) {
	policy := basePolicy
	switch {
	case s.foreign:
		policy = foreignPolicy
	case strings.HasPrefix(name, "assets/subset-worker."):
		policy = fontWorkerPolicy
	case name == "service-worker.js":
		policy = serviceWorkerPolicy
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Content-Type", mediaTypeOf(name))
	_, _ = io.Copy(w, content) // a client that has gone cannot be told
}

func mediaTypeOf(name string) string {
	if path.Ext(name) == ".webmanifest" { // few systems' tables have it
		return "application/manifest+json"
	}
	return cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
}
