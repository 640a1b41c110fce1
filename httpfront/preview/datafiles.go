package preview

import (
	"net/http"
	"slices"
	"strings"
)

// maxWithheld bounds the files that the user is asked about at once.
const maxWithheld = 100

// isReadAsData reports whether a request would give a page's scripts the content of a file, where a page that is
// opened from disk could at most show or run it. The browser says what a request is for, and no script can change that.
func isReadAsData(r *http.Request, mediaType string) bool {
	purpose := r.Header.Get("Sec-Fetch-Dest")
	switch kind, _, _ := strings.Cut(mediaType, "/"); {
	case slices.Contains([]string{"image", "font", "audio", "video"}, kind), mediaType == "text/html", mediaType == "text/css":
		return false // a page of the same origin can read these through the elements that show them
	case mediaType == "text/javascript":
		return !slices.Contains([]string{"", "script", "worker", "sharedworker", "serviceworker", "audioworklet", "paintworklet"}, purpose)
	case mediaType == "application/manifest+json":
		return purpose != "manifest"
	case mediaType == "text/vtt":
		return purpose != "track"
	}
	return true
}

// mayRead reports whether the user has allowed the page to read a data file. If not, they are asked.
func (f *files) mayRead(name string) bool {
	if slices.Contains(f.preview.apps.Get(f.preview.App).DataFiles, name) {
		return true
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.withheld, name) && len(f.withheld) < maxWithheld {
		f.withheld = append(f.withheld, name)
	}
	return false
}

// loadAgain has the page loaded anew, which then asks for what it still may not read.
func (f *files) loadAgain() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.nextVersion()
}
