package httpfront

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Terminal is a token, and what that token stands for.
type Terminal struct {
	// ID is the terminal's id in the feed's events. A token with an empty ID belongs to no terminal,
	// and follows whichever terminal moved to a session last.
	ID    string
	Token string
	// Cwd is the default folder of the requests that carry Token.
	Cwd string
	// SessionID is the session that the terminal shows now.
	SessionID string
}

// Credentials are the tokens, keys and one-time links that the server admits.
type Credentials struct {
	tokens tokenSet
	// unseenTokens are those of the page in the host's own browser. They are never stored, and belong to no terminal.
	unseenTokens tokenSet
	keys         *keyStore
	oneTimeLinks oneTimeLinks
	phoneCodes   phoneCodes
	renewTokens  func(context.Context) error
	// signOutMu keeps a token that is being renewed from being traded for a key that outlasts it.
	signOutMu sync.RWMutex
}

// SetTerminal admits a terminal's token, or updates the terminal with that ID: call it again when the
// session or the token changes. A token that is replaced stops working, and its open requests end.
func (s *Credentials) SetTerminal(terminal Terminal) { s.tokens.set(terminal) }

// RemoveTerminal withdraws a terminal's token and ends its open requests. The keys that browsers got for it stay good.
func (s *Credentials) RemoveTerminal(id string) { s.tokens.remove(id) }

// DropKeys withdraws every browser's and phone's key, ends their open requests, and removes [Config.KeyFile].
// The keys stop working even if the file cannot be removed.
func (s *Credentials) DropKeys() error { return s.keys.drop() }

// DropBrowserKeys is [Credentials.DropKeys] for all but the phones.
func (s *Credentials) DropBrowserKeys() error { return s.keys.dropAllButPhones() }

// SignOutPhonesNotAt ends the keys of the phones that were added at another listening address. Their proxy still leads
// there, where any program can now serve them a page that reads the key.
func (s *Credentials) SignOutPhonesNotAt(address string) error {
	return s.keys.signOutPhonesNotAt(address)
}

// admitUnseen makes a secret for the page in the host's own browser, which is good until revoke is called.
func (s *Credentials) admitUnseen() (secret string, revoke func()) {
	id, secret := rand.Text(), rand.Text()
	s.unseenTokens.set(Terminal{ID: id, Token: secret})
	return secret, func() { s.unseenTokens.remove(id) }
}

// digest is the SHA-256 of a token or a key, in hexadecimal. It does not serve as a credential.
type digest string

func digestOf(secret string) digest {
	sum := sha256.Sum256([]byte(secret))
	return digest(hex.EncodeToString(sum[:]))
}

// id names a credential in public. It reveals neither the credential nor its digest.
func (d digest) id() string { return string(digestOf(string(d))[:32]) }

func (d digest) equal(other digest) bool {
	return subtle.ConstantTimeCompare([]byte(d), []byte(other)) == 1
}

// caller is whoever made an authenticated request.
type caller struct {
	// terminal is the one that the token belongs to, or that the browser starts from.
	terminal Terminal
	// browser marks a page of the user's, and unseen the one in the host's own browser.
	browser, unseen bool
	// keyID is the id of a browser's key, and phone is set if that browser is a phone.
	keyID string
	phone *phoneRecord
	// code is set for a phone that is about to trade it.
	code *phoneCode
	// valid ends when the credential is withdrawn.
	valid context.Context
}

type callerKey struct{}

func callerOf(r *http.Request) caller {
	c, _ := r.Context().Value(callerKey{}).(caller)
	return c
}

// follows reports whether the caller is told about a terminal. A script hears only of its own.
func (c caller) follows(terminalID string) bool {
	return c.browser || c.terminal.ID == "" || c.terminal.ID == terminalID
}

// authenticate finds the token or key that a request carries.
func (s *Credentials) authenticate(r *http.Request) (caller, bool) {
	secret := secretOf(r)
	if secret == "" {
		return caller{}, false
	}
	given := digestOf(secret)
	if t, ok := s.tokens.newest(func(t token) bool { return t.digest.equal(given) }); ok {
		return caller{terminal: t.Terminal, valid: t.valid}, true
	}
	if key, valid, ok := s.keys.find(listeningAddress(r), func(k browserKey) bool { return k.Digest.equal(given) }); ok {
		return caller{terminal: s.startingTerminal(key), browser: true, keyID: key.ID, phone: key.Phone, valid: valid}, true
	}
	if t, ok := s.unseenTokens.newest(func(t token) bool { return t.digest.equal(given) }); ok {
		return caller{terminal: t.Terminal, unseen: true, valid: t.valid}, true
	}
	if code := s.phoneCodes.current(); code != nil && code.digest.equal(given) && r.Method == http.MethodPost && r.URL.Path == keyPath {
		return caller{terminal: code.terminal, code: code, valid: code.valid}, true
	}
	return caller{}, false
}

func secretOf(r *http.Request) string {
	if _, password, isBasic := r.BasicAuth(); isBasic {
		return password
	}
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return bearer
	}
	// This is the only header of a WebSocket that a page can set.
	for protocol := range strings.SplitSeq(r.Header.Get("Sec-WebSocket-Protocol"), ",") {
		if bearer, found := strings.CutPrefix(strings.TrimSpace(protocol), "bearer."); found {
			return bearer
		}
	}
	return ""
}

// listeningAddress is the server's own end of the connection. Unlike the Host header, no client can choose it.
func listeningAddress(r *http.Request) string {
	return fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))
}

// startingTerminal is the terminal whose token was traded for the key. Once that has gone it is the
// newest one in the same folder, then the newest of all, and at last the folder alone.
func (s *Credentials) startingTerminal(key browserKey) Terminal {
	for _, fits := range []func(token) bool{
		func(t token) bool { return t.id == key.TokenID },
		func(t token) bool { return t.Cwd == key.Cwd },
		func(token) bool { return true },
	} {
		if t, ok := s.tokens.newest(fits); ok {
			return t.Terminal
		}
	}
	return Terminal{Cwd: key.Cwd}
}

type token struct {
	Terminal
	digest   digest
	id       string
	valid    context.Context
	withdraw context.CancelFunc
}

// tokenSet holds the terminals' tokens, in memory only.
type tokenSet struct {
	mu     sync.Mutex
	tokens []token // oldest first
}

func (s *tokenSet) set(terminal Terminal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.tokens, func(t token) bool { return t.ID == terminal.ID })
	switch {
	case i < 0:
		s.tokens = append(s.tokens, newToken(terminal))
	case s.tokens[i].Token == terminal.Token:
		s.tokens[i].Terminal = terminal
	default:
		s.tokens[i].withdraw()
		s.tokens[i] = newToken(terminal)
	}
}

func newToken(terminal Terminal) token {
	t := token{Terminal: terminal, digest: digestOf(terminal.Token)}
	t.id = t.digest.id()
	t.valid, t.withdraw = context.WithCancel(context.Background())
	return t
}

func (s *tokenSet) remove(terminalID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.tokens, func(t token) bool { return t.ID == terminalID }); i >= 0 {
		s.tokens[i].withdraw()
		s.tokens = slices.Delete(s.tokens, i, i+1)
	}
}

func (s *tokenSet) newest(fits func(token) bool) (token, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range slices.Backward(s.tokens) {
		if fits(t) {
			return t, true
		}
	}
	return token{}, false
}
