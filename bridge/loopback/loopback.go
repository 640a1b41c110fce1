// Package loopback tells this machine's addresses from all others, by their spelling. It asks no resolver, so no name
// can lead elsewhere.
package loopback

import (
	"cmp"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// IsName reports whether a host is localhost, a name under it, or a loopback address.
func IsName(hostname string) bool {
	name := strings.ToLower(hostname)
	address, err := netip.ParseAddr(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || err == nil && address.IsLoopback()
}

// IsWildcard reports whether a host is 0.0.0.0 or ::, which a server prints when it listens everywhere.
func IsWildcard(hostname string) bool {
	address, err := netip.ParseAddr(hostname)
	return err == nil && address.IsUnspecified()
}

// IsURL reports whether an address is that of a web server on loopback.
func IsURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && IsName(u.Hostname())
}

// Port is a web address's port, also if it is left out.
func Port(u *url.URL) int {
	port, _ := strconv.Atoi(u.Port()) // parsing has left only digits
	return cmp.Or(port, map[string]int{"http": 80, "https": 443}[u.Scheme])
}
