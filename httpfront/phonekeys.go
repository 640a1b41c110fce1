package httpfront

import (
	"log/slog"
	"slices"
	"time"
)

const (
	// maxPhones bounds the phones that are listed. One more is refused, since no phone is ever evicted.
	maxPhones = 20
	// lastSeenDelay is how long the time of a phone's last request may be in memory only.
	lastSeenDelay = time.Minute
)

// phoneRecord is what the server keeps of a phone besides its key. The key store's mu guards it.
type phoneRecord struct {
	Name      string `json:"name"`
	Installed bool   `json:"installed,omitempty"`
	Origin    string `json:"origin"`
	Added     int64  `json:"added"`
	LastSeen  int64  `json:"lastSeen"`

	codeID       string
	openRequests int
}

// signedOutPhone has lost its key because the server moved. It stays listed, so that its user learns why.
type signedOutPhone struct {
	ID string `json:"id"`
	phoneRecord
}

// Phone is a browser that was added with a code. Its times are in milliseconds.
type Phone struct {
	// ID is that of its key.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Installed marks an app on the home screen, as against a tab of the browser.
	Installed bool   `json:"installed,omitempty"`
	Origin    string `json:"origin"`
	Added     int64  `json:"added"`
	LastSeen  int64  `json:"lastSeen"`
	// CodeID names the code with which it was added, if this server made that code.
	CodeID string `json:"codeId,omitempty"`
	// SignedOut says that its key has ended, because Easel started on another port.
	SignedOut bool `json:"signedOut,omitempty"`
	// IsCaller marks the phone that asks.
	IsCaller bool `json:"isCaller,omitempty"`
}

func (p *phoneRecord) listed(id string) Phone {
	phone := Phone{ID: id, Name: p.Name, Installed: p.Installed, Origin: p.Origin, Added: p.Added, LastSeen: p.LastSeen, CodeID: p.codeID}
	if p.openRequests > 0 {
		phone.LastSeen = time.Now().UnixMilli()
	}
	return phone
}

// phones lists those that are signed out first, and then the others from the oldest on.
func (s *keyStore) phones() []Phone {
	s.mu.Lock()
	defer s.mu.Unlock()
	phones := mapSlice(s.signedOut, func(p signedOutPhone) Phone {
		phone := p.listed(p.ID)
		phone.SignedOut = true
		return phone
	})
	for _, key := range s.keys {
		if key.isPhone() {
			phones = append(phones, key.Phone.listed(key.ID))
		}
	}
	return phones
}

// addPhone gives a phone its key. If the phone was listed before, the new entry takes the place of that one.
func (s *keyStore) addPhone(phone phoneRecord, terminal Terminal, address, previousID string) string {
	secret, key := newKey(terminal, address)
	phone.Added = time.Now().UnixMilli()
	phone.LastSeen = phone.Added
	key.Phone = &phone
	err := s.change(func() {
		s.forgetPhone(previousID)
		s.keys = append(s.keys, key)
	})
	if err != nil {
		slog.Warn("cannot store a phone's key, so it ends with this process", "file", s.path, "error", err)
	}
	return secret
}

// removePhone ends a phone's key and its open requests, even if the file cannot be written.
func (s *keyStore) removePhone(id string) error { return s.change(func() { s.forgetPhone(id) }) }

// forgetPhone is part of a change.
func (s *keyStore) forgetPhone(id string) {
	s.keys = slices.DeleteFunc(s.keys, func(k browserKey) bool { return k.isPhone() && k.ID == id })
	s.signedOut = slices.DeleteFunc(s.signedOut, func(p signedOutPhone) bool { return p.ID == id })
}

// signOutPhonesNotAt ends the keys of the phones that were added while the server listened at another address.
func (s *keyStore) signOutPhonesNotAt(address string) error {
	isElsewhere := func(k browserKey) bool { return k.isPhone() && k.Address != address }
	return s.change(func() {
		for _, key := range s.keys {
			if isElsewhere(key) {
				s.signedOut = append(s.signedOut, signedOutPhone{key.ID, *key.Phone})
			}
		}
		s.keys = slices.DeleteFunc(s.keys, isElsewhere)
	})
}

// countRequest notes that a phone has opened a request, or with -1 that one has ended.
func (s *keyStore) countRequest(phone *phoneRecord, added int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	phone.openRequests += added
	phone.LastSeen = time.Now().UnixMilli()
	if !s.saveDue {
		s.saveDue = true
		time.AfterFunc(lastSeenDelay, s.saveLastSeen)
	}
}

func (s *keyStore) saveLastSeen() {
	err := s.change(func() {
		s.saveDue = false
		for _, key := range s.keys {
			if key.isPhone() {
				key.Phone.LastSeen = key.Phone.listed(key.ID).LastSeen
			}
		}
	})
	if err != nil {
		slog.Warn("cannot store when the phones were last seen", "file", s.path, "error", err)
	}
}
