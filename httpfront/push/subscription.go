package push

import (
	"crypto/ecdh"
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/loopback"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

const (
	maxEndpointLength = 4096
	authSecretLength  = 16
)

// Subscription is a browser's PushSubscription.
type Subscription struct {
	Endpoint string `json:"endpoint"`
	Keys     Keys   `json:"keys"`
	// Language is a tag such as pt-BR. One that the page does not speak means English.
	Language string `json:"language,omitempty"`
}

// Keys are those for which a message is encrypted, in base64.
type Keys struct {
	P256dh string `json:"p256dh"`
	Auth   string `json:"auth"`
}

// Owner is the browser's key with which a subscription was made. It is zero for a script's.
type Owner struct {
	// Address is where the key is good.
	Address string `json:"address,omitempty"`
	KeyID   string `json:"keyID,omitempty"`
}

// subscriber is a subscription as it is stored.
type subscriber struct {
	Subscription
	Owner
}

// checked refuses a subscription to which nothing could be sent, and spells its keys in one way.
func (s Subscription) checked() (Subscription, error) {
	u, err := url.Parse(s.Endpoint)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "https" && !loopback.IsURL(s.Endpoint) {
		return s, refusal.New(refusal.ErrInvalid, "the endpoint must be an HTTPS or loopback URL, without a user or a password")
	}
	if len(s.Endpoint) > maxEndpointLength {
		return s, refusal.New(refusal.ErrInvalid, "the endpoint may have at most %d bytes", maxEndpointLength)
	}
	point, secret := decodeKey(s.Keys.P256dh), decodeKey(s.Keys.Auth)
	if _, err := ecdh.P256().NewPublicKey(point); err != nil {
		return s, refusal.New(refusal.ErrInvalid, "keys.p256dh must be an uncompressed P-256 point, in base64url")
	}
	if len(secret) != authSecretLength {
		return s, refusal.New(refusal.ErrInvalid, "keys.auth must be %d bytes, in base64url", authSecretLength)
	}
	s.Keys = Keys{base64.RawURLEncoding.EncodeToString(point), base64.RawURLEncoding.EncodeToString(secret)}
	s.Language = primaryLanguage(s.Language)
	return s, nil
}

// decodeKey takes both of base64's alphabets, with or without padding. It returns nil for anything else.
func decodeKey(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(text))
	if err != nil {
		return nil
	}
	return key
}

// primaryLanguage is the letters that a tag or an Accept-Language header starts with. No language has more than three.
func primaryLanguage(tag string) string {
	tag = strings.ToLower(tag)
	letters := len(tag) - len(strings.TrimLeft(tag, "abcdefghijklmnopqrstuvwxyz"))
	return tag[:min(letters, 3)]
}
