package httpfront

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"

	"github.com/gorilla/mux"
)

const (
	challengePath = "/api/easel/challenge"
	keyPath       = "/api/easel/key"
)

func (s *Credentials) register(r *mux.Router) {
	r.Handle(challengePath, answer(s.challenge)).Methods(http.MethodGet)
	r.Handle(oneTimePath, handler(s.oneTimeLinks.redeem)).Methods(http.MethodGet)
	r.Handle(keyPath, answer(s.issueKey)).Methods(http.MethodPost)
	r.Handle("/api/easel/sign-out", handler(s.signOut)).Methods(http.MethodPost)
}

var errUnauthorized = failWith(http.StatusUnauthorized,
	"the secret is missing or wrong; type /easel in Pi, or open the link that pi-easel printed")

// Proof answers a challenge.
type Proof struct {
	// Address is where the server listens.
	Address string `json:"address"`
	Proof   string `json:"proof"`
}

// challenge proves that this server knows a credential, before a page sends it. The proof covers the
// listening address, so that a program on a port that we once had cannot pass our answer off as its own.
func (s *Credentials) challenge(r *http.Request) (Proof, error) {
	address, id, nonce := listeningAddress(r), r.URL.Query().Get("id"), r.URL.Query().Get("nonce")
	var known digest
	if key, _, ok := s.keys.find(address, func(k browserKey) bool { return k.ID == id }); ok {
		known = key.Digest
	} else if t, ok := s.tokens.newest(func(t token) bool { return t.id == id }); ok {
		known = t.digest
	} else if t, ok := s.unseenTokens.newest(func(t token) bool { return t.id == id }); ok {
		known = t.digest
	} else if code := s.phoneCodes.current(); code != nil && code.digest.id() == id {
		known = code.digest
	} else {
		return Proof{}, errUnauthorized
	}
	proof := hmac.New(sha256.New, []byte(known))
	proof.Write([]byte(address + "\n" + nonce))
	return Proof{Address: address, Proof: hex.EncodeToString(proof.Sum(nil))}, nil
}

// IssuedKey is what a browser gets for a link's token, or a phone for its code.
type IssuedKey struct {
	Key string `json:"key"`
}

type keyRequest struct {
	// Replaces is the id of the browser's previous key.
	Replaces string
	// Installed says that the page is an app on a home screen.
	Installed bool
}

func (s *Credentials) issueKey(r *http.Request) (IssuedKey, error) {
	body, err := decode[keyRequest](r, smallBody)
	if err != nil {
		return IssuedKey{}, err
	}
	c := callerOf(r)
	if c.unseen { // its token ends with its browser, which a key would outlast
		return IssuedKey{Key: c.terminal.Token}, nil
	}
	if c.browser {
		return IssuedKey{}, failWith(http.StatusForbidden, "only a link's token can be traded for a key")
	}
	s.signOutMu.RLock()
	defer s.signOutMu.RUnlock()
	if c.valid.Err() != nil {
		return IssuedKey{}, errUnauthorized
	}
	if c.code != nil {
		return s.tradeCode(r, c.code, body)
	}
	return IssuedKey{Key: s.keys.issue(c.terminal, listeningAddress(r), body.Replaces)}, nil
}

func (s *Credentials) tradeCode(r *http.Request, code *phoneCode, body keyRequest) (issued IssuedKey, err error) {
	err = errUnauthorized
	code.trade.Do(func() {
		defer code.end()
		phone := phoneRecord{Name: phoneName(r.UserAgent()), Installed: body.Installed, Origin: code.origin, codeID: code.digest.id()}
		issued.Key, err = s.keys.addPhone(phone, code.terminal, listeningAddress(r), body.Replaces), nil
	})
	return issued, err
}

func (s *Credentials) signOut(w http.ResponseWriter, r *http.Request) error {
	s.signOutMu.Lock()
	defer s.signOutMu.Unlock()
	if code := s.phoneCodes.current(); code != nil {
		code.end()
	}
	var renewErr error
	if s.renewTokens != nil {
		// The request's own credential is among those that end.
		renewErr = s.renewTokens(context.WithoutCancel(r.Context()))
	}
	if err := errors.Join(renewErr, s.DropKeys()); err != nil {
		return failWith(http.StatusInternalServerError, "the browsers are signed out, but old links or keys may work again: %v", err)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
