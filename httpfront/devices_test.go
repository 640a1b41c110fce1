package httpfront

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/surface"
)

const iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"

func askForCode(s *Server, secret, address string) gjson.Result {
	return gjson.Parse(ask(s, "POST", "/api/easel/devices/code", `{"address":"`+address+`"}`, "Authorization", "Bearer "+secret).Body.String())
}

func newCode(t *testing.T, s *Server, secret string) string {
	t.Helper()
	answer := askForCode(s, secret, "Phone.example/")
	code, found := strings.CutPrefix(answer.Get("link").Str, "https://phone.example/#token=")
	if !found {
		t.Fatal(answer)
	}
	return code
}

// tradeAsPhone gives no key if the code is refused.
func tradeAsPhone(s *Server, code, body string) string {
	w := ask(s, "POST", keyPath, body, "Authorization", "Bearer "+code, "Host", "phone.example", "Origin", "https://phone.example", "User-Agent", iPhone)
	return gjson.Get(w.Body.String(), "key").Str
}

func addPhone(t *testing.T, s *Server) string {
	t.Helper()
	return tradeAsPhone(s, newCode(t, s, "token-a"), "")
}

func devicesFor(s *Server, secret string) gjson.Result {
	return gjson.Parse(askWith(s, secret, "GET", "/api/easel/devices").Body.String())
}

func withKeyFile(t *testing.T) Config {
	return Config{Port: 4747, KeyFile: filepath.Join(t.TempDir(), "keys.json")}
}

func TestACodeGivesOneKeyAndNothingElse(t *testing.T) {
	s := newHost(t, Config{})
	code := newCode(t, s, "token-a")
	codeID := devicesFor(s, "token-a").Get("openCodeId").Str
	if admits(s, code) || askForCode(s, code, "a.example").Get("code").Str != "unauthorized" {
		t.Error("the code serves as a token")
	}
	if w := askWith(s, "", "GET", challengePath+"?nonce=n&id="+codeID); w.Code != http.StatusOK {
		t.Errorf("the challenge: %d", w.Code)
	}

	var admitted atomic.Int32
	var phones sync.WaitGroup
	for range 8 {
		phones.Go(func() {
			if admits(s, tradeAsPhone(s, code, `{"installed":true}`)) {
				admitted.Add(1)
			}
		})
	}
	phones.Wait()
	got := devicesFor(s, "token-a").Get("[openCodeId,phones.#,phones.0.name,phones.0.installed,phones.0.codeId]").Raw
	if admitted.Load() != 1 || got != `[1,"iPhone · Safari",true,"`+codeID+`"]` {
		t.Errorf("%d phones got in, and the list has %s", admitted.Load(), got)
	}
}

func TestACodeExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var codes phoneCodes
		codes.open(caller{valid: context.Background()}, "https://a")
		time.Sleep(phoneCodeLife - time.Second)
		wasOpen := codes.current() != nil
		time.Sleep(2 * time.Second)
		if !wasOpen || codes.current() != nil {
			t.Error("the code does not last for just its life")
		}
	})
}

func TestACodeEndsWithTheNextOneItsMakerOrASignOut(t *testing.T) {
	s := newHost(t, Config{})
	for name, end := range map[string]func(maker string){
		"the next code": func(string) { newCode(t, s, "token-b") },
		"its maker":     func(maker string) { askWith(s, "token-a", "DELETE", "/api/easel/devices/"+digestOf(maker).id()) },
		"a sign-out":    func(string) { askWith(s, "token-a", "POST", "/api/easel/sign-out") },
	} {
		maker := addPhone(t, s)
		code := newCode(t, s, maker)
		end(maker)
		if tradeAsPhone(s, code, "") != "" {
			t.Errorf("the code outlasts %s", name)
		}
	}
}

func TestARefusedCodeAllowsNoOrigin(t *testing.T) {
	s := newHost(t, Config{Port: 4747})
	unseen, _ := s.admitUnseen()
	refuses := func(secret, address, want string) {
		t.Helper()
		if got := askForCode(s, secret, address); got.Get("code").Str != want || strings.Contains(strings.Join(s.allowedOrigins(), ""), "refused") {
			t.Errorf("%s: %s, with %v", address, got, s.allowedOrigins())
		}
	}
	refuses("token-a", "http://refused.example", "address-not-https")
	refuses("token-a", "localhost:4747", "address-is-local")
	refuses(unseen, "refused.example", "forbidden")
	for range maxPhones {
		addPhone(t, s)
	}
	refuses("token-a", "refused.example", "too-many-phones")
}

func TestAPhoneOutlastsTheBrowsersKeysTheirLimitAndTheServer(t *testing.T) {
	config := withKeyFile(t)
	s := newHost(t, config)
	phone := addPhone(t, s)
	browser := trade(t, s, "token-a", `{"replaces":"`+digestOf(phone).id()+`"}`)
	for range maxKeys {
		browser = trade(t, s, "token-a", "")
	}
	if err := s.DropBrowserKeys(); err != nil {
		t.Fatal(err)
	}
	s.Close()

	next := newHost(t, config)
	w := ask(next, "GET", "/api/easel/devices", "", "Authorization", "Bearer "+phone, "Host", "phone.example")
	if got := gjson.Get(w.Body.String(), "phones.#.[id,isCaller]").Raw; got != `[["`+digestOf(phone).id()+`",true]]` || admits(next, browser) {
		t.Errorf("the browser's key works, or the list is %s", w.Body)
	}
	askWith(next, "token-a", "POST", "/api/easel/sign-out")
	if admits(next, phone) || admits(newHost(t, config), phone) {
		t.Error("the phone outlasted a sign-out")
	}
}

func TestRemovingAPhoneEndsItsOpenRequestsAndNoOthers(t *testing.T) {
	config := withKeyFile(t)
	s := newHost(t, config)
	removed, kept, url := addPhone(t, s), addPhone(t, s), listen(t, s).URL+"/global/event"
	ended, open := openStream(t, url, removed), openStream(t, url, kept)
	polled := make(chan int)
	go func() { polled <- askWith(s, removed, "GET", "/api/data-canvas/ops?sessionId=s").Code }()
	for len(s.requests) < 3 {
		runtime.Gosched()
	}

	for range 2 {
		if w := askWith(s, kept, "DELETE", "/api/easel/devices/"+digestOf(removed).id()); w.Code != http.StatusNoContent {
			t.Fatal(w.Code, w.Body)
		}
	}
	_, _ = io.Copy(io.Discard, ended)
	select {
	case <-polled:
	case <-time.After(surface.MaxHold / 2):
		t.Error("the poll is still open")
	}
	for heard, chunk := "", make([]byte, 4096); !strings.Contains(heard, "easel.devices"); {
		n, err := open.Read(chunk)
		if heard += string(chunk[:n]); err != nil {
			t.Fatalf("the other phone's stream has ended: %v", err)
		}
	}
	if next := newHost(t, config); admits(s, removed) || admits(next, removed) || !admits(next, kept) {
		t.Error("the wrong phone is signed in")
	}
}

func TestAPhoneIsSignedOutForGoodOnceTheServerHasMovedAndIsListedUntilAddedAgain(t *testing.T) {
	config := withKeyFile(t)
	s := newHost(t, config)
	phone := addPhone(t, s)
	if err := s.SignOutPhonesNotAt("127.0.0.1:4747"); err != nil || !admits(s, phone) {
		t.Fatalf("it is signed out at its own address: %v", err)
	}
	if err := s.SignOutPhonesNotAt("127.0.0.1:4748"); err != nil {
		t.Fatal(err)
	}

	back := newHost(t, config)
	if got := devicesFor(back, "token-a").Get("phones.#.signedOut").Raw; admits(back, phone) || got != "[true]" {
		t.Errorf("its key works, or the list has %s", got)
	}
	again := tradeAsPhone(back, newCode(t, back, "token-a"), `{"replaces":"`+digestOf(phone).id()+`"}`)
	if got := devicesFor(back, again).Get("phones.#.id").Raw; got != `["`+digestOf(again).id()+`"]` {
		t.Errorf("the list has %s", got)
	}
}

func TestWhenAPhoneWasLastSeenIsStoredSoonAndAtTheEnd(t *testing.T) {
	path := withKeyFile(t).KeyFile
	synctest.Test(t, func(t *testing.T) {
		s := openKeyStore(path)
		s.addPhone(phoneRecord{}, Terminal{}, "address", "")
		wantStored := func(want time.Time) {
			t.Helper()
			if got := openKeyStore(path).phones()[0].LastSeen; got != want.UnixMilli() {
				t.Errorf("stored %v, want %v", time.UnixMilli(got), want)
			}
		}
		time.Sleep(time.Hour)
		seen := time.Now()
		s.countRequest(s.keys[0].Phone, 1)
		s.countRequest(s.keys[0].Phone, -1)
		time.Sleep(2 * lastSeenDelay)
		wantStored(seen)

		s.countRequest(s.keys[0].Phone, 1)
		time.Sleep(time.Hour)
		s.close()
		closed := time.Now()
		time.Sleep(time.Hour)
		s.countRequest(s.keys[0].Phone, -1)
		time.Sleep(2 * lastSeenDelay)
		wantStored(closed)
	})
}

func TestAKeyFileOfVersion1KeepsItsKeysAndTheirIDs(t *testing.T) {
	config := withKeyFile(t)
	fixture, err := os.ReadFile("testdata/keys-version-1.json")
	if err = errors.Join(err, os.WriteFile(config.KeyFile, fixture, 0o600)); err != nil {
		t.Fatal(err)
	}
	addPhone(t, newHost(t, config))
	stored, _ := os.ReadFile(config.KeyFile)
	if !admits(newHost(t, config), "key") || gjson.GetBytes(stored, "[version,keys.0]").Raw != "[2,"+gjson.GetBytes(fixture, "keys.0").Raw+"]" {
		t.Errorf("the file became %s", stored)
	}
}

func TestAPhoneIsNamedAfterItsBrowser(t *testing.T) {
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/130.0.0.0 Mobile Safari/537.36":            "Android · Chrome",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/130.0.0.0 Mobile Safari/537.36 EdgA/130.0": "Android · Edge",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) CriOS/130.0 Mobile/15E148 Safari/604.1":          "iPhone · Chrome",
		"<b>unknown</b>": "",
	} {
		if got := phoneName(userAgent); got != want {
			t.Errorf("%s is named %q, want %q", userAgent, got, want)
		}
	}
}
