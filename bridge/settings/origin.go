package settings

import (
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// ParseOrigin reads an origin as a user would give it, and spells it as a browser will.
func ParseOrigin(text string) (string, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || u.Scheme == "" || u.Hostname() == "" || strings.ContainsAny(u.Host, "*,") || strings.Trim(u.Path, "/") != "" {
		return "", refusal.Coded(refusal.ErrInvalid, "bad-origin", "%q is not an origin such as https://easel.example.com or http://localhost:5173", text)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return (&url.URL{Scheme: u.Scheme, Host: strings.TrimSuffix(u.Host, defaultPort)}).String(), nil
}

// ParseOrigins reads origins with commas between them.
func ParseOrigins(list string) (origins []string, err error) {
	for text := range strings.SplitSeq(list, ",") {
		origin, err := ParseOrigin(text)
		if err != nil {
			return nil, err
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// Hostname is the name or the IP address in an origin that [ParseOrigin] has spelled.
func Hostname(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	return (&url.URL{Host: host}).Hostname()
}

// union keeps the order, and changes neither list.
func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, origin := range second {
		if !slices.Contains(all, origin) {
			all = append(all, origin)
		}
	}
	return all
}

// These do not repeat the address, since a pasted link may hold a token.
var (
	errNotAnAddress = refusal.Coded(refusal.ErrInvalid, "bad-address",
		"That is not an address. Enter the one that your proxy shows, such as https://laptop.tail1234.ts.net.")
	errPlainHTTP = refusal.Coded(refusal.ErrInvalid, "address-not-https",
		"The address must start with https://. Over plain HTTP, anyone on the network could read the phone's key and run commands as you.")
	errHasPath = refusal.Coded(refusal.ErrInvalid, "address-has-path",
		"Easel cannot run under a path. Let the proxy serve it at the root of an address, and enter that without the path.")
)

// ParsePhoneAddress reads the address of an HTTPS proxy as a user types or pastes it, and gives its origin.
func ParsePhoneAddress(text string) (string, error) {
	text = strings.Trim(strings.TrimSpace(text), `"'<>`)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	switch {
	case err != nil:
		return "", errNotAnAddress
	case u.Scheme == "http":
		return "", errPlainHTTP
	}
	host, isHost := browserHost(u.Hostname())
	port := 443
	if u.Port() != "" {
		port, _ = strconv.Atoi(u.Port()) // it has only digits, and too many give the largest int
	}
	switch {
	case u.Scheme != "https" || u.User != nil || !isHost || port < 1 || port > MaxPort:
		return "", errNotAnAddress
	case strings.Trim(u.Path, "/") != "":
		return "", errHasPath
	}
	return ParseOrigin("https://" + net.JoinHostPort(host, strconv.Itoa(port)))
}

// domainName has a letter in its last part, or else a browser would take it for an IP address.
var domainName = regexp.MustCompile(`^([a-z0-9-]+\.)*[a-z0-9-]*[a-z][a-z0-9-]*$`)

// browserHost spells a name or an IP address as a browser does in the Origin header.
func browserHost(name string) (string, bool) {
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.String(), ip.Zone() == ""
	}
	ascii, err := idna.Lookup.ToASCII(name)
	ascii = strings.TrimSuffix(ascii, ".") // as "tailscale status --json" prints it
	return ascii, err == nil && domainName.MatchString(ascii)
}
