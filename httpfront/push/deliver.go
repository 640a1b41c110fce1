package push

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/pi-easel/pi-easel/bridge/events"
)

const (
	// contact is the VAPID subject. Apple refuses one at localhost, and the user's own address is not ours to give.
	contact = "https://github.com/pi-easel/pi-easel"
	// recordSize is what every message is padded to. It is under the 4,096 bytes that a service must take, which
	// leaves room for one that encodes the message again.
	recordSize = 2900
	// lifetime is how long a push service keeps a message for a device that is offline.
	lifetime = 24 * time.Hour

	requestTimeout = 20 * time.Second
	maxAttempts    = 5
	// firstRetryDelay doubles with each attempt. It is for a failure that names no delay.
	firstRetryDelay = 5 * time.Second
)

// message is what the service worker gets.
type message struct {
	events.AlertWords
	SessionID string        `json:"sessionID"`
	Reason    events.Reason `json:"reason"`
	// Tag makes a notification replace the session's previous one.
	Tag string `json:"tag"`
}

func (s *Service) deliver(current context.Context, endpoint string, alert events.Alert) {
	for attempt, delay := 0, time.Duration(0); attempt < maxAttempts && s.wait(current, endpoint, delay); attempt++ {
		status, header, err := s.post(current, endpoint, alert)
		delay = firstRetryDelay << attempt
		switch {
		case errors.Is(err, errUnsubscribed), errors.Is(err, context.Canceled), status >= 200 && status < 300:
			return
		case status == http.StatusNotFound, status == http.StatusGone:
			if err := s.Unsubscribe(endpoint); err != nil {
				slog.Warn("cannot remove a push subscription that has ended", "error", err)
			}
			return
		}
		logFailure(endpoint, status, err)
		if err == nil && status != http.StatusTooManyRequests && status < 500 {
			return
		}
		if asked, ok := retryAfter(header); ok {
			s.pause(endpoint, asked)
			delay = 0
		}
	}
}

// logFailure names only the service, since whoever knows an endpoint can tell its subscriber from others.
func logFailure(endpoint string, status int, err error) {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if u, parseErr := url.Parse(endpoint); parseErr == nil {
		slog.Warn("a push service has not taken a notification", "service", u.Host, "status", status, "error", err)
	}
}

var errUnsubscribed = errors.New("the subscription has ended")

// post makes one attempt, for the subscription as it is now.
func (s *Service) post(current context.Context, endpoint string, alert events.Alert) (status int, header http.Header, err error) {
	r, err := s.file.read()
	if err != nil {
		return 0, nil, err
	}
	at := slices.IndexFunc(r.Subscriptions, func(to subscriber) bool { return to.Endpoint == endpoint })
	if at < 0 || s.hasLostKey(r.Subscriptions[at]) {
		return 0, nil, errUnsubscribed
	}
	to := r.Subscriptions[at]
	words, isSpoken := alert.Words[to.Language]
	if !isSpoken {
		words = alert.Words["en"]
	}
	payload, _ := json.Marshal(message{words, alert.SessionID, alert.Reason, alert.SessionID}) // strings always encode

	ctx, cancel := context.WithCancel(current)
	defer cancel()
	defer context.AfterFunc(s.requests, cancel)()
	response, err := webpush.SendNotificationWithContext(ctx, payload,
		&webpush.Subscription{Endpoint: endpoint, Keys: webpush.Keys{Auth: to.Keys.Auth, P256dh: to.Keys.P256dh}},
		&webpush.Options{
			HTTPClient: s.client, RecordSize: recordSize, Subscriber: contact, VAPIDPublicKey: r.PublicKey, VAPIDPrivateKey: r.PrivateKey,
			Topic: topicOf(alert.SessionID, to), TTL: int(lifetime.Seconds()), Urgency: webpush.UrgencyHigh,
		})
	if err != nil {
		return 0, nil, err
	}
	_ = response.Body.Close()
	return response.StatusCode, response.Header, nil
}

// topicOf makes a message replace the session's previous one while that waits at the push service. The service can
// read it, so it does not give the session's id away. It has the 32 characters that RFC 8030 allows.
func topicOf(sessionID string, to subscriber) string {
	mac := hmac.New(sha256.New, []byte(to.Keys.Auth))
	mac.Write([]byte(sessionID))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:24])
}

// retryAfter reads the header in both its forms, seconds and a date.
func retryAfter(header http.Header) (delay time.Duration, ok bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, lifetime), true
	}
	date, err := http.ParseTime(value)
	return min(time.Until(date), lifetime), err == nil
}

// pause holds back every message for an endpoint, also those of other sessions.
func (s *Service) pause(endpoint string, delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pausedUntil[endpoint] = time.Now().Add(delay)
}

func (s *Service) remainingPause(endpoint string) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	remaining := time.Until(s.pausedUntil[endpoint])
	if remaining <= 0 {
		delete(s.pausedUntil, endpoint)
	}
	return remaining
}

// wait lets a delay pass, and the endpoint's pause. It reports false if the message is not to be sent any more.
func (s *Service) wait(current context.Context, endpoint string, delay time.Duration) bool {
	for delay = max(delay, s.remainingPause(endpoint)); delay > 0; delay = s.remainingPause(endpoint) {
		select {
		case <-time.After(delay):
		case <-current.Done():
			return false
		case <-s.waits.Done():
			return false
		}
	}
	return current.Err() == nil
}
