package browser

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"path/filepath"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// App is what a preview shows.
type App struct {
	// Directory is the folder of the session that opens it.
	Directory string
	// Path is a URL, or the absolute path of an HTML file in that folder.
	Path string
}

// URL is the app's address, or nil for a file.
func (a App) URL() *url.URL {
	u, err := url.Parse(a.Path)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}

// Whole is the same for all the pages of one server.
func (a App) Whole() App {
	if u := a.URL(); u != nil {
		a.Path = u.Scheme + "://" + u.Host
	}
	return a
}

// Preferences are what is remembered of an app.
type Preferences struct {
	Version int `json:"version"`
	// Port is where its frame was first served. What the app stores in the user's browser belongs to that port.
	Port int `json:"port,omitempty"`
	// Live means that it is shown from the host's browser, and not in a frame.
	Live bool `json:"live,omitempty"`
	// DataFiles are those that the user has allowed an HTML file to read, from the folder and with slashes.
	DataFiles []string `json:"dataFiles,omitempty"`
}

// Apps keeps a file of preferences for each app. It is read at each use, since other sidecars write it too.
type Apps struct {
	dir     string
	writing sync.Mutex
}

// Get gives no preferences if the file is missing or damaged.
func (s *Apps) Get(app App) Preferences {
	var stored Preferences
	if jsonfile.Read(s.path(app), &stored) != nil {
		return Preferences{}
	}
	return stored
}

// Has reports whether an app has been previewed.
func (s *Apps) Has(app App) bool { return s.Get(app).Version != 0 }

// Update changes an app's preferences.
func (s *Apps) Update(app App, edit func(*Preferences)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	preferences := s.Get(app)
	edit(&preferences)
	preferences.Version = 1
	return jsonfile.Write(s.path(app), preferences)
}

func (s *Apps) path(app App) string {
	name := sha256.Sum256([]byte(app.Directory + "\x00" + app.Whole().Path))
	return filepath.Join(s.dir, hex.EncodeToString(name[:16])+".json")
}
