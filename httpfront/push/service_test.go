package push

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const ownAddress = "127.0.0.1:4747"

// device is a browser together with its push service.
type device struct {
	*testing.T
	key    *ecdh.PrivateKey
	secret []byte
	// answer, if set, answers the requests, which it gets with their number from 0.
	answer func(int, http.ResponseWriter, *http.Request)

	mu       sync.Mutex
	received []received
	arrived  chan struct{}
}

type received struct {
	message
	header http.Header
	at     time.Time
}

func newDevice(t *testing.T, answer func(int, http.ResponseWriter, *http.Request)) *device {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	must(t, err)
	return &device{T: t, key: key, secret: []byte(rand.Text()[:16]), answer: answer, arrived: make(chan struct{}, 100)}
}

func (d *device) subscription(endpoint string) Subscription {
	encode := base64.RawURLEncoding.EncodeToString
	return Subscription{Endpoint: endpoint, Keys: Keys{encode(d.key.PublicKey().Bytes()), encode(d.secret)}}
}

func (d *device) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	got := received{header: r.Header, at: time.Now()}
	if err := json.Unmarshal(d.decrypt(body), &got.message); err != nil || len(body) > 4096 {
		d.Errorf("a body of %d bytes gives %v", len(body), err)
	}
	d.mu.Lock()
	d.received = append(d.received, got)
	number := len(d.received) - 1
	d.mu.Unlock()
	d.arrived <- struct{}{}
	if d.answer != nil {
		d.answer(number, w, r)
	}
}

// decrypt follows section 3.4 of RFC 8291. It returns nil if the body is not for this device.
func (d *device) decrypt(body []byte) []byte {
	salt, sender, sealed := body[:16], body[21:86], body[86:]
	senderKey, _ := ecdh.P256().NewPublicKey(sender)
	shared, _ := d.key.ECDH(senderKey)
	material, _ := hkdf.Key(sha256.New, shared, d.secret, "WebPush: info\x00"+string(d.key.PublicKey().Bytes())+string(sender), 32)
	key, _ := hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, _ := hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12)
	block, _ := aes.NewCipher(key)
	gcm, _ := cipher.NewGCM(block)
	plain, _ := gcm.Open(nil, nonce, sealed, nil)
	return []byte(strings.TrimRight(string(plain), "\x00\x02"))
}

func (d *device) all() []received {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.received)
}

// listen subscribes the device at a push service on loopback.
func (d *device) listen(s *Service, language string, owner Owner) string {
	server := httptest.NewServer(d)
	d.Cleanup(server.Close)
	subscription := d.subscription(server.URL + "/device")
	subscription.Language = language
	must(d.T, s.Subscribe(subscription, owner))
	return subscription.Endpoint
}

// RoundTrip serves without a socket, which a fake clock needs.
func (d *device) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	d.ServeHTTP(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newService(t *testing.T, file string) *Service {
	s := New(Config{File: file, Address: ownAddress, HasKey: func(string) bool { return true }})
	t.Cleanup(s.Close)
	return s
}

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "easel", "push.json") }

func alertOf(id, body string) events.Alert {
	words := map[string]events.AlertWords{"en": {Title: "Title", Body: body}, "pt": {Title: "Título", Body: body}}
	return events.Alert{InSession: events.InSession{SessionID: id}, Reason: events.Unread, Words: words}
}

func sendAndWait(t *testing.T, s *Service, alert events.Alert) {
	s.Send(t.Context(), alert)
	s.deliveries.Wait()
}

func stored(t *testing.T, s *Service) []subscriber {
	r, err := s.file.read()
	must(t, err)
	return r.Subscriptions
}

func status(code int, header ...string) func(int, http.ResponseWriter, *http.Request) {
	return func(_ int, w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
	}
}

func TestEachSubscriberGetsItsLanguageAlsoAfterARestart(t *testing.T) {
	file, brazil, finland := newFile(t), newDevice(t, nil), newDevice(t, nil)
	before := newService(t, file)
	key, err := before.PublicKey()
	must(t, err)
	brazil.listen(before, "pt-BR,pt;q=0.9", Owner{})
	finland.listen(before, "fi", Owner{ownAddress, "key"})
	if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file's mode is %v", info.Mode())
	}

	s := newService(t, file)
	for _, id := range []string{"a", "a", "b"} {
		sendAndWait(t, s, alertOf(id, "Done"))
	}
	got := brazil.all()
	if want := (message{events.AlertWords{Title: "Título", Body: "Done"}, "a", events.Unread, "a"}); got[0].message != want || finland.all()[0].Title != "Title" {
		t.Errorf("the messages are %+v and %+v", got[0].message, finland.all()[0].message)
	}
	topic := func(at int) string { return got[at].header.Get("Topic") }
	if len(topic(0)) != 32 || topic(0) != topic(1) || topic(0) == topic(2) {
		t.Errorf("the topics are %s, %s and %s", topic(0), topic(1), topic(2))
	}
	if header := got[0].header; !strings.HasSuffix(header.Get("Authorization"), ", k="+key) || header.Get("TTL") != "86400" {
		t.Errorf("the headers are %v", header)
	}
}

func TestTheLongestAlertFits(t *testing.T) {
	s, d := newService(t, newFile(t)), newDevice(t, nil)
	d.listen(s, "", Owner{})
	// JSON spells this character in six bytes, which is the most for any.
	words := events.AlertWords{Title: strings.Repeat("<", 80), Body: strings.Repeat("界", 60) + strings.Repeat("<", 240)}
	alert := alertOf(strings.Repeat("0", 36), "")
	alert.Words["en"] = words
	if sendAndWait(t, s, alert); len(d.all()) != 1 || d.all()[0].AlertWords != words {
		t.Errorf("the device has %+v", d.all())
	}
}

func TestOnlyGoneAndNotFoundEndASubscriptionAndNoRedirectIsFollowed(t *testing.T) {
	for code, wantKept := range map[int]int{410: 0, 404: 0, 403: 1, 307: 1, 302: 1} {
		s, d := newService(t, newFile(t)), newDevice(t, status(code, "Location", "/elsewhere"))
		d.listen(s, "", Owner{})
		if sendAndWait(t, s, alertOf("a", "")); len(d.all()) != 1 || len(stored(t, s)) != wantKept {
			t.Errorf("%d: there were %d requests, and %d subscriptions are left", code, len(d.all()), len(stored(t, s)))
		}
	}
}

func TestASilentServiceDelaysNothingElse(t *testing.T) {
	silent := newDevice(t, func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s, other := newService(t, newFile(t)), newDevice(t, nil)
	silent.listen(s, "", Owner{})
	other.listen(s, "", Owner{})
	for _, id := range []string{"a", "b"} {
		s.Send(t.Context(), alertOf(id, ""))
		<-silent.arrived
		<-other.arrived
	}
}

// simulate gives a test a service with one device, on a fake clock. It checks at what seconds the device gets requests.
func simulate(t *testing.T, answer func(int, http.ResponseWriter, *http.Request), test func(*testing.T, *Service), want ...int) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s, d, start := newService(t, newFile(t)), newDevice(t, answer), time.Now()
		s.client.Transport = d
		must(t, s.Subscribe(d.subscription("http://127.0.0.1:1/in-memory"), Owner{ownAddress, "key"}))
		test(t, s)
		s.deliveries.Wait()
		var got []int
		for _, request := range d.all() {
			got = append(got, int(request.at.Sub(start).Seconds()))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the requests came at %v s, not at %v s", got, want)
		}
	})
}

func sendOne(t *testing.T, s *Service) { s.Send(t.Context(), alertOf("a", "")) }

func tooManyAtFirst(retryAfter string) func(int, http.ResponseWriter, *http.Request) {
	return func(number int, w http.ResponseWriter, r *http.Request) {
		if number == 0 {
			status(http.StatusTooManyRequests, "Retry-After", retryAfter)(number, w, r)
		}
	}
}

func TestARetryWaitsAsLongAsTheServiceAsks(t *testing.T) {
	simulate(t, tooManyAtFirst("90"), sendOne, 0, 90)
	simulate(t, tooManyAtFirst("Sat, 01 Jan 2000 00:02:00 GMT"), sendOne, 0, 120) // the fake clock starts at that midnight
	simulate(t, tooManyAtFirst("soon"), sendOne, 0, 5)
	simulate(t, tooManyAtFirst("90"), func(t *testing.T, s *Service) {
		sendOne(t, s)
		time.Sleep(time.Second)
		s.Send(t.Context(), alertOf("b", ""))
	}, 0, 90, 90)
}

func TestAFailingOrSilentServiceIsGivenUp(t *testing.T) {
	silent := func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	simulate(t, status(http.StatusServiceUnavailable), sendOne, 0, 5, 15, 35, 75)
	simulate(t, silent, sendOne, 0, 25, 55, 95, 155)
	simulate(t, silent, func(t *testing.T, s *Service) {
		sendOne(t, s)
		start := time.Now()
		if s.Close(); time.Since(start) != closeTimeout {
			t.Errorf("closing took %v", time.Since(start))
		}
	}, 0)
}

func TestNothingIsRetriedThatIsOutOfDateOrWhoseKeyHasGone(t *testing.T) {
	simulate(t, tooManyAtFirst("90"), func(t *testing.T, s *Service) {
		current, outdate := context.WithTimeout(t.Context(), time.Minute)
		defer outdate()
		s.Send(current, alertOf("a", ""))
		s.deliveries.Wait()
	}, 0)
	simulate(t, tooManyAtFirst("90"), func(t *testing.T, s *Service) {
		var removed atomic.Bool
		s.config.HasKey = func(string) bool { return !removed.Load() }
		sendOne(t, s)
		synctest.Wait()
		removed.Store(true)
	}, 0)
}

func TestAnotherSidecarsBrowserIsNeitherNotifiedNorDropped(t *testing.T) {
	s, removed, elsewhere := newService(t, newFile(t)), newDevice(t, nil), newDevice(t, nil)
	removed.listen(s, "", Owner{ownAddress, "removed"})
	endpoint := elsewhere.listen(s, "", Owner{"127.0.0.1:4748", "unknown here"})
	s.config.HasKey = func(string) bool { return false }
	s.config.OnSend = func() { t.Error("an alert without a subscriber keeps the host running") }
	sendAndWait(t, s, alertOf("a", ""))
	if left := stored(t, s); len(removed.all())+len(elsewhere.all()) > 0 || len(left) != 1 || left[0].Endpoint != endpoint {
		t.Errorf("the devices have %v and %v, and the file %+v", removed.all(), elsewhere.all(), left)
	}
}

func TestABrowserHasOneSubscription(t *testing.T) {
	s, d := newService(t, newFile(t)), newDevice(t, nil)
	d.listen(s, "", Owner{ownAddress, "key"})
	endpoint := d.listen(s, "", Owner{ownAddress, "key"})
	must(t, s.Subscribe(d.subscription(endpoint), Owner{ownAddress, "its next key"}))
	if left := stored(t, s); len(left) != 1 || left[0].Endpoint != endpoint || left[0].KeyID != "its next key" {
		t.Errorf("the file has %+v", left)
	}
}

// Nothing is sent in this test: it only checks what would be stored.
func TestASubscriptionMustBeUsable(t *testing.T) {
	d := newDevice(t, nil)
	for endpoint, isGood := range map[string]bool{
		"https://push.invalid/a": true, "http://localhost:1/a": true, "http://[::1]:1": true,
		"": false, "https:///a": false, "http://push.invalid/a": false, "http://127.0.0.1.invalid/": false, "ftp://127.0.0.1/": false,
		"https://me:secret@push.invalid/": false, "https://push.invalid/" + strings.Repeat("a", maxEndpointLength): false,
	} {
		if _, err := d.subscription(endpoint).checked(); errors.Is(err, refusal.ErrInvalid) == isGood {
			t.Errorf("%.60q gives %v", endpoint, err)
		}
	}
	good := d.subscription("http://localhost:1/")
	for _, keys := range []Keys{{}, {good.Keys.P256dh, "AAAA"}, {"B" + strings.Repeat("A", 86), good.Keys.Auth}, {"?", good.Keys.Auth}} {
		if _, err := (Subscription{Endpoint: good.Endpoint, Keys: keys}).checked(); !errors.Is(err, refusal.ErrInvalid) {
			t.Errorf("%v gives %v", keys, err)
		}
	}
	padded := good
	padded.Keys = Keys{base64.StdEncoding.EncodeToString(d.key.PublicKey().Bytes()), base64.StdEncoding.EncodeToString(d.secret)}
	if got, err := padded.checked(); err != nil || got != good {
		t.Errorf("standard base64 gives %+v, %v", got, err)
	}
}

func TestVersion1OfTheFileOpensAndANewerOneIsLeftAlone(t *testing.T) {
	r, err := file("testdata/push-1.json").read()
	want := subscriber{Subscription{"http://127.0.0.1:1/a", Keys{"point", "secret"}, "pt"}, Owner{ownAddress, "key"}}
	if err != nil || r.PublicKey != "public" || r.PrivateKey != "private" || !slices.Equal(r.Subscriptions, []subscriber{want}) {
		t.Errorf("the file gives %+v, %v", r, err)
	}
	const newer = `{"version":2}`
	path := filepath.Join(t.TempDir(), "push.json")
	must(t, os.WriteFile(path, []byte(newer), 0o600))
	_, err = newService(t, path).PublicKey()
	if content, _ := os.ReadFile(path); err == nil || string(content) != newer {
		t.Errorf("a newer file gives %v, and has become %s", err, content)
	}
}
