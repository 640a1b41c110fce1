package preview

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// maxWatchedFiles bounds the files of one preview that are watched. Further ones are served, but reload nothing.
const maxWatchedFiles = 2_000

// assetTypes are the only kinds of file that are served. The system's own table is not used, since Windows lets any
// program change it.
var assetTypes = map[string]string{
	".html": "text/html", ".htm": "text/html", ".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript",
	".json": "application/json", ".map": "application/json", ".geojson": "application/geo+json", ".csv": "text/csv",
	".webmanifest": "application/manifest+json", ".wasm": "application/wasm", ".vtt": "text/vtt",
	".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
	".webp": "image/webp", ".avif": "image/avif", ".ico": "image/x-icon", ".bmp": "image/bmp",
	".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf",
	".mp4": "video/mp4", ".webm": "video/webm", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav",
	".gltf": "model/gltf+json", ".glb": "model/gltf-binary",
}

// files serves a project's web assets under an unguessable path, since any user of the machine can reach the port.
type files struct {
	preview    *preview
	credential string
	page       string // from the project's folder, with slashes

	mu       sync.Mutex
	served   map[string]stamp // by absolute path, since the last change
	withheld []string         // the data files that were refused since then
	version  int
}

// stamp is zero for a missing file.
type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime()}
}

func newFiles(p *preview) (*files, error) {
	rel, err := filepath.Rel(p.Directory, p.Path)
	if err != nil || assetType(p.Directory, filepath.ToSlash(rel)) != "text/html" {
		return nil, refuse(p.Path, "it must be an HTML file of the project, with no hidden folder on its path")
	}
	return &files{preview: p, credential: rand.Text(), page: filepath.ToSlash(rel), served: map[string]stamp{}}, nil
}

// assetType is a file's media type, or empty if it may not be served. What a symlink leads to must pass too.
func assetType(directory, name string) string {
	typeOf := func(name string) string {
		if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || strings.Contains("/"+name, "/.") {
			return ""
		}
		return assetTypes[strings.ToLower(path.Ext(name))]
	}
	root, _ := filepath.EvalSymlinks(directory)
	if target, err := filepath.EvalSymlinks(filepath.Join(directory, name)); err == nil {
		if rel, _ := filepath.Rel(root, target); typeOf(filepath.ToSlash(rel)) == "" {
			return ""
		}
	}
	return typeOf(name)
}

func (f *files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The credential is in every URL, and must not go to other sites as a referrer.
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	name, admitted := f.nameIn(r.URL.Path)
	if !admitted {
		f.redirectFromRoot(w, r)
		return
	}
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	mediaType := assetType(f.preview.Directory, name)
	if mediaType == "" {
		f.preview.writeNotice(w, http.StatusForbidden, "A preview serves only web assets of the project, and no hidden files.")
		return
	}
	f.watch(name)
	if err := f.serve(w, r, name, mediaType); err != nil {
		f.preview.writeNotice(w, http.StatusNotFound, err.Error())
	}
}

// maxTextBytes is the largest text that is read whole, to learn its encoding and to mark its lines. All else is streamed.
const maxTextBytes = 4 << 20

func (f *files) serve(w http.ResponseWriter, r *http.Request, name, mediaType string) error {
	at, err := workspace.Locate(f.preview.Directory, name)
	if err != nil {
		return err
	}
	file, err := at.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := at.StatRegular(file, math.MaxInt64)
	if err != nil {
		return err
	}
	// A symlink's own name says nothing of what is read.
	if target := filepath.ToSlash(at.Target); isReadAsData(r, assetType(at.Root, target)) && !f.mayRead(target) {
		http.Error(w, "This page has not been allowed to read "+target+".", http.StatusForbidden)
		return nil
	}

	var content io.ReadSeeker = file
	isPage, isUTF8 := mediaType == "text/html" && isPageRequest(r), strings.HasPrefix(mediaType, "text/")
	if isUTF8 && info.Size() <= maxTextBytes {
		text, err := io.ReadAll(io.LimitReader(file, maxTextBytes))
		if err != nil {
			return err
		}
		if isPage {
			text = markLines(text, name, scanTags(text))
		}
		content, isUTF8 = bytes.NewReader(text), utf8.Valid(text)
	}
	if isUTF8 { // this spares a page that declares no encoding the browser's default, which is another
		mediaType += "; charset=utf-8"
	}
	w.Header().Set("Content-Type", mediaType)
	f.preview.restrictFraming(w.Header())
	if isPage {
		_, _ = io.Copy(w, withPicker(content, pickerTag("", ""))) // a client that has gone cannot be told
	} else {
		http.ServeContent(w, r, "", time.Time{}, content)
	}
	return nil
}

// nameIn gives the file that a URL's path names, if that path starts with the credential.
func (f *files) nameIn(urlPath string) (name string, admitted bool) {
	given, name, _ := strings.Cut(strings.TrimPrefix(urlPath, "/"), "/")
	return name, subtle.ConstantTimeCompare([]byte(given), []byte(f.credential)) == 1
}

// redirectFromRoot serves a path such as /style.css for a page that has the credential. The site's root is taken to
// be the nearest folder, from the page's upwards, that has the file.
func (f *files) redirectFromRoot(w http.ResponseWriter, r *http.Request) {
	referrer, err := url.Parse(r.Referer())
	if err == nil {
		if _, admitted := f.nameIn(referrer.Path); admitted {
			dir := path.Dir(f.page)
			for dir != "." && stampOf(filepath.Join(f.preview.Directory, dir, path.Clean("/"+r.URL.Path))) == (stamp{}) {
				dir = path.Dir(dir)
			}
			to := url.URL{Path: path.Join("/", f.credential, dir) + r.URL.Path, RawQuery: r.URL.RawQuery}
			w.Header().Set("Location", to.String())
			w.WriteHeader(http.StatusTemporaryRedirect)
			return
		}
	}
	f.preview.writeNotice(w, http.StatusNotFound, "Not found.")
}

func (f *files) watch(name string) {
	file := filepath.Join(f.preview.Directory, name)
	now := stampOf(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.served[file]; !known && len(f.served) < maxWatchedFiles {
		f.served[file] = now
	}
}

func (f *files) status() Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	for file, was := range f.served {
		if stampOf(file) != was {
			f.nextVersion()
		}
	}
	root := "/" + f.credential + "/"
	return Status{Start: (&url.URL{Path: root + f.page}).String(), Root: root, Version: f.version, Withheld: slices.Clone(f.withheld)}
}

// nextVersion forgets what the page has asked for, since it will ask again for what it still needs.
func (f *files) nextVersion() {
	f.version++
	f.withheld = nil
	clear(f.served)
}

func (f *files) needsWatching() bool { return true }
