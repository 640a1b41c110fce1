package httpfront

import (
	"context"
	"crypto/rand"
	"sync"
	"time"
)

const (
	// phoneCodePrefix lets the page tell a code from a token.
	phoneCodePrefix = "phone-"
	// phoneCodeLife leaves time for a proxy to get its first certificate.
	phoneCodeLife = 5 * time.Minute
)

// phoneCode can be traded for a phone's key, once, and is good for nothing else.
type phoneCode struct {
	digest digest
	origin string
	// terminal is the one that the phone starts from.
	terminal Terminal
	// valid ends when the code has been used, has expired or is replaced, and with the credential that asked for it.
	valid context.Context
	end   context.CancelFunc
	// trade lets one request have the code.
	trade sync.Once
}

// phoneCodes has the one code that is open, in memory only.
type phoneCodes struct {
	mu     sync.Mutex
	newest *phoneCode
}

// open makes a code in place of the one before.
func (s *phoneCodes) open(c caller, origin string) (secret string, code *phoneCode) {
	secret = phoneCodePrefix + rand.Text()
	code = &phoneCode{digest: digestOf(secret), origin: origin, terminal: c.terminal}
	code.valid, code.end = context.WithTimeout(c.valid, phoneCodeLife)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newest != nil {
		s.newest.end()
	}
	s.newest = code
	return secret, code
}

// current is nil unless a code is open.
func (s *phoneCodes) current() *phoneCode {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newest == nil || s.newest.valid.Err() != nil {
		return nil
	}
	return s.newest
}
