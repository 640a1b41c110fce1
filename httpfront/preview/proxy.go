package preview

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"html"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pi-easel/pi-easel/bridge/loopback"
)

const dialTimeout = 2 * time.Second

// proxy passes requests on to one server on loopback, as if the browser had made them there.
type proxy struct {
	preview *preview
	target  *url.URL
	port    int
	reverse *httputil.ReverseProxy

	mu      sync.Mutex
	down    bool
	returns int // how often the server has come back
}

func newProxy(p *preview, sidecarPorts []int) (*proxy, error) {
	target := p.URL()
	if !isLocal(target.Hostname()) {
		return nil, refuse(p.Path, "only a server on this machine can, at localhost, 127.0.0.1 or [::1]")
	}
	x := &proxy{preview: p, target: target, port: loopback.Port(target)}
	if slices.Contains(sidecarPorts, x.port) {
		return nil, refuse(p.Path, "that is Easel itself")
	}
	x.reverse = &httputil.ReverseProxy{
		Rewrite: x.rewriteRequest, ModifyResponse: x.rewriteResponse, ErrorHandler: x.fail, BufferPool: buffers{},
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
		Transport: &http.Transport{
			DialContext:         func(ctx context.Context, _, _ string) (net.Conn, error) { return x.dial(ctx) },
			TLSClientConfig:     &tls.Config{InsecureSkipVerify: true}, // a dev server signs its own certificate
			DisableCompression:  true,
			MaxIdleConnsPerHost: 32,
			IdleConnTimeout:     4 * time.Second, // before Node closes it, after five
		},
	}
	return x, nil
}

func isLocal(hostname string) bool { return loopback.IsName(hostname) || loopback.IsWildcard(hostname) }

// dialLocal asks no resolver, so no name can lead elsewhere.
func dialLocal(ctx context.Context, server *url.URL) (conn net.Conn, err error) {
	addresses := []string{"127.0.0.1", "::1"}
	if address, err := netip.ParseAddr(server.Hostname()); err == nil && address.IsLoopback() {
		addresses = []string{address.String()}
	}
	dialer := net.Dialer{Timeout: dialTimeout}
	for _, ip := range addresses {
		if conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(ip, strconv.Itoa(loopback.Port(server)))); err == nil {
			break
		}
	}
	return conn, err
}

// isListening reports whether an address is on loopback, and has a server.
func isListening(address string) bool {
	server, err := url.Parse(address)
	if err != nil || !loopback.IsURL(address) {
		return false
	}
	conn, err := dialLocal(context.Background(), server)
	return err == nil && conn.Close() == nil
}

func (x *proxy) dial(ctx context.Context) (net.Conn, error) {
	conn, err := dialLocal(ctx, x.target)
	if ctx.Err() == nil {
		x.setDown(err != nil)
	}
	return conn, err
}

func (x *proxy) setDown(down bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.down && !down {
		x.returns++
	}
	x.down = down
}

func (x *proxy) status() Status {
	if conn, err := x.dial(context.Background()); err == nil {
		_ = conn.Close()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	return Status{Down: x.down, Version: x.returns}
}

func (x *proxy) needsWatching() bool {
	x.mu.Lock()
	down, returns := x.down, x.returns
	x.mu.Unlock()
	return down || returns != x.preview.reportedVersion()
}

type authorityKey struct{}

func (x *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x.reverse.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), authorityKey{}, r.Host)))
}

func (x *proxy) rewriteRequest(r *httputil.ProxyRequest) {
	ours, theirs := "http://"+r.In.Host, x.target.Scheme+"://"+x.target.Host
	r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = x.target.Scheme, x.target.Host, x.target.Host
	r.Out.URL.RawQuery = r.In.URL.RawQuery // as it was, even if Go cannot parse it
	header := r.Out.Header
	header.Set(Header, "1")
	for _, name := range []string{"Origin", "Referer"} {
		if rest, isOurs := strings.CutPrefix(header.Get(name), ours); isOurs {
			header.Set(name, theirs+rest)
		}
	}
	if isPageRequest(r.In) { // we need the whole page, as text
		for _, name := range []string{"Accept-Encoding", "If-None-Match", "If-Modified-Since"} {
			header.Del(name)
		}
	}
}

var cookieDomain = regexp.MustCompile(`(?i);\s*domain=[^;]*`)

// errLeaves is a page's redirect to another server.
type errLeaves struct{ location string }

func (e errLeaves) Error() string {
	return "This page redirects to " + e.location + ", which a frame cannot follow. Show the app live, or open it in a new tab."
}

func (x *proxy) rewriteResponse(response *http.Response) error {
	header, isPage := response.Header, isPageRequest(response.Request)
	authority, _ := response.Request.Context().Value(authorityKey{}).(string)
	for i, cookie := range header["Set-Cookie"] {
		header["Set-Cookie"][i] = cookieDomain.ReplaceAllString(cookie, "")
	}
	if location, err := response.Location(); err == nil {
		if isLocal(location.Hostname()) && loopback.Port(location) == x.port {
			location.Scheme, location.Host, location.User = "http", authority, nil
			header.Set("Location", location.String())
		} else if isPage && response.StatusCode/100 == 3 {
			return errLeaves{location.Redacted()}
		}
	}
	if !isPage {
		return nil
	}
	nonce := rand.Text()
	admitPicker(header, "http://"+authority+pickerPath, nonce)
	x.preview.restrictFraming(header)
	if !strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "text/html") {
		return nil
	}
	return x.addPicker(response, nonce)
}

// maxComparedBytes is the largest page that is looked for among the project's files.
const maxComparedBytes = 2 << 20

func (x *proxy) addPicker(response *http.Response, nonce string) (err error) {
	header := response.Header
	var page io.Reader = response.Body
	switch header.Get("Content-Encoding") {
	case "":
	case "gzip": // some servers compress without being asked
		if page, err = gzip.NewReader(page); err != nil {
			return err
		}
	default:
		return nil
	}
	// A page of unknown length may be streamed, and is no file.
	if length := response.ContentLength; 0 < length && length <= maxComparedBytes && header.Get("Content-Encoding") == "" {
		whole, err := io.ReadAll(page)
		if err != nil {
			return err
		}
		page = bytes.NewReader(markIfServedFromFile(whole, x.preview.Directory, response.Request.URL.Path))
	}
	for _, name := range []string{"Content-Encoding", "Content-Length", "Etag", "Last-Modified"} {
		header.Del(name)
	}
	response.ContentLength = -1
	response.Body = struct {
		io.Reader
		io.Closer
	}{withPicker(page, pickerTag(nonce, x.preview.Path)), response.Body}
	return nil
}

func (x *proxy) fail(w http.ResponseWriter, r *http.Request, err error) {
	leaves, isRedirect := errors.AsType[errLeaves](err)
	if !isRedirect {
		x.preview.writeNotice(w, http.StatusBadGateway, x.target.Host+" does not answer: "+err.Error())
		return
	}
	// A live preview has to follow the redirect from its start. A form cannot be sent again, so that is the form's page.
	start := r.URL
	if form, err := url.Parse(r.Referer()); err == nil && r.Method != http.MethodGet {
		start = form
	}
	x.preview.writePage(w, http.StatusBadGateway, fmt.Sprintf(`<meta name="easel-redirect" content="%s">`, html.EscapeString(start.RequestURI())), leaves.Error())
}

// buffers saves 32 KB of garbage for each of a page's modules.
type buffers struct{}

var bufferPool = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (buffers) Get() []byte { return bufferPool.Get().(*[32 << 10]byte)[:] }

func (buffers) Put(buffer []byte) { bufferPool.Put((*[32 << 10]byte)(buffer)) }
