package push

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/pi-easel/pi-easel/bridge/events"
)

const (
	// maxSubscriptions bounds the file. One more replaces the oldest.
	maxSubscriptions = 100
	// closeTimeout is how long the requests that are under way may take once the sidecar ends.
	closeTimeout = 2 * time.Second
)

// Config is what a service needs.
type Config struct {
	// File keeps the VAPID keys and the subscriptions.
	File string
	// Address is where this sidecar listens. A browser that is signed in elsewhere is another sidecar's to notify.
	Address string
	// HasKey reports whether a browser's key is still good here.
	HasKey func(keyID string) bool
	// OnSend, if any, is called for each alert that has a subscriber.
	OnSend func()
}

// Service is the application server of Web Push.
type Service struct {
	config Config
	file   file
	client *http.Client
	// waits ends the pauses between attempts, and requests the attempts themselves.
	waits, requests       context.Context
	endWaits, endRequests context.CancelFunc
	deliveries            sync.WaitGroup

	mu sync.Mutex
	// pausedUntil has the endpoints whose service has asked for a pause.
	pausedUntil map[string]time.Time
}

// New reads nothing.
func New(config Config) *Service {
	s := &Service{config: config, file: file(config.File), pausedUntil: map[string]time.Time{}}
	s.client = &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	s.waits, s.endWaits = context.WithCancel(context.Background())
	s.requests, s.endRequests = context.WithCancel(context.Background())
	return s
}

// PublicKey is the applicationServerKey for a browser to subscribe with, in base64url. The first call makes it.
func (s *Service) PublicKey() (key string, err error) {
	err = s.file.update(func(r *record) error {
		err := r.makeKeys()
		key = r.PublicKey
		return err
	})
	return key, err
}

func (r *record) makeKeys() (err error) {
	if r.PrivateKey == "" || r.PublicKey == "" {
		r.PrivateKey, r.PublicKey, err = webpush.GenerateVAPIDKeys()
	}
	return err
}

// Subscribe adds a subscription. It replaces any with the same endpoint, and that of the same browser's key.
func (s *Service) Subscribe(subscription Subscription, owner Owner) error {
	subscription, err := subscription.checked()
	if err != nil {
		return err
	}
	return s.file.update(func(r *record) error {
		kept := slices.DeleteFunc(r.Subscriptions, func(other subscriber) bool {
			return other.Endpoint == subscription.Endpoint || owner.KeyID != "" && other.Owner == owner || s.hasLostKey(other)
		})
		kept = append(kept, subscriber{subscription, owner})
		r.Subscriptions = kept[max(0, len(kept)-maxSubscriptions):]
		return r.makeKeys()
	})
}

// Unsubscribe removes the subscription with an endpoint, if there is one.
func (s *Service) Unsubscribe(endpoint string) error {
	return s.remove(func(other subscriber) bool { return other.Endpoint == endpoint })
}

// UnsubscribeAll removes every subscription that this sidecar would send to.
func (s *Service) UnsubscribeAll() error { return s.remove(s.isOurs) }

func (s *Service) remove(matches func(subscriber) bool) error {
	r, err := s.file.read()
	if err != nil || !slices.ContainsFunc(r.Subscriptions, matches) {
		return err
	}
	return s.file.update(func(r *record) error {
		r.Subscriptions = slices.DeleteFunc(r.Subscriptions, matches)
		return nil
	})
}

func (s *Service) isOurs(to subscriber) bool { return to.KeyID == "" || to.Address == s.config.Address }

func (s *Service) hasLostKey(to subscriber) bool {
	return to.KeyID != "" && s.isOurs(to) && !s.config.HasKey(to.KeyID)
}

// Send starts to deliver an alert to every subscriber. It gives up once current ends.
func (s *Service) Send(current context.Context, alert events.Alert) {
	r, err := s.file.read()
	if err == nil {
		err = s.remove(s.hasLostKey)
	}
	if err != nil {
		slog.Warn("cannot use the push subscriptions", "error", err)
	}
	recipients := slices.DeleteFunc(r.Subscriptions, func(to subscriber) bool { return !s.isOurs(to) || s.hasLostKey(to) })
	if len(recipients) > 0 && s.config.OnSend != nil {
		s.config.OnSend()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waits.Err() == nil {
		for _, to := range recipients {
			s.deliveries.Go(func() { s.deliver(current, to.Endpoint, alert) })
		}
	}
}

// Close lets the requests that are under way finish, if they do so soon, and repeats none.
func (s *Service) Close() {
	s.mu.Lock()
	s.endWaits()
	s.mu.Unlock()
	defer time.AfterFunc(closeTimeout, s.endRequests).Stop()
	s.deliveries.Wait()
}
