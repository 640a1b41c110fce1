package browser

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/loopback"
)

// Site is where an app is served.
type Site struct {
	// URL is that of the page which the app's path names.
	URL string
	// Root is the start of every URL of an HTML file's preview. It is a credential, which the model must not get.
	Root string
	// Version rises when the page should be loaded again: its files have changed, or its server is back.
	Version int
	// Paths are those under which a server has been opened so far, in any preview.
	Paths []string
	// Withheld are the data files that an HTML file has asked for, and that the user has yet to allow.
	Withheld []string
}

// ForModel spells the URLs in a text as the model knows them.
func (s Site) ForModel(text string) string {
	root, err := url.Parse(s.Root)
	if s.Root == "" || err != nil {
		return text
	}
	return strings.NewReplacer(s.Root, "/", root.Path, "/", strings.Trim(root.Path, "/"), "").Replace(text)
}

// withoutScheme is a server's address as people write it.
var withoutScheme = regexp.MustCompile(`^([\w.-]+|\[[\da-fA-F:]+\]):\d+([/?#]|$)`)

// resolve makes a whole URL of an address that may be relative to the current page. It refuses any that is not a web
// server's on loopback, and any that is a sidecar's.
func (s Site) resolve(address, current string, sidecarPorts []int) (string, error) {
	switch {
	case address == "":
		address = s.URL
	case withoutScheme.MatchString(address):
		address = "http://" + address
	case s.Root != "" && strings.HasPrefix(address, "/"): // the user's preview has the credential in it, and the model has not
		address = s.Root + strings.TrimLeft(s.ForModel(address), "/")
	}
	if !loopback.IsURL(current) {
		current = s.URL
	}
	base, baseErr := url.Parse(current)
	relative, err := url.Parse(address)
	if err := errors.Join(baseErr, err); err != nil {
		return "", err
	}
	u := base.ResolveReference(relative)
	if loopback.IsWildcard(u.Hostname()) {
		u.Host = net.JoinHostPort("localhost", strconv.Itoa(loopback.Port(u)))
	}
	switch {
	case !loopback.IsURL(u.String()):
		return "", fmt.Errorf("%.200s is not a web server on this machine; only one at localhost, 127.0.0.1 or [::1] can be opened", address)
	case slices.Contains(sidecarPorts, loopback.Port(u)):
		return "", fmt.Errorf("%.200s is Easel itself", address)
	}
	return u.String(), nil
}

// addressOf is a URL's path, query and fragment if it belongs to the site, and otherwise the whole URL.
func (s Site) addressOf(whole string) string {
	own, ownErr := url.Parse(s.URL)
	if rest, isOwn := strings.CutPrefix(whole, origin(own)+"/"); ownErr == nil && isOwn {
		return "/" + rest
	}
	return whole
}

func origin(u *url.URL) string {
	if u == nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}
