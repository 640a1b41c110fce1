package httpfront

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/attention"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/httpfront/push"
)

const pushPath = "/api/easel/push"

// pushRoutes subscribe to notifications.
type pushRoutes struct {
	service     *push.Service
	credentials *Credentials
}

func (s pushRoutes) register(r *mux.Router) {
	r.Handle(pushPath, answer(s.publicKey)).Methods(http.MethodGet)
	r.Handle(pushPath, fromUser(s.subscribe)).Methods(http.MethodPost)
	r.Handle(pushPath, fromUser(s.unsubscribe)).Methods(http.MethodDelete)
}

// newPush sends a tracker's alerts for as long as each subscriber is signed in.
func newPush(config Config, credentials *Credentials, tracker *attention.Tracker) *push.Service {
	address := fmt.Sprint("127.0.0.1:", config.Port)
	service := push.New(push.Config{
		File: registry.Open(config.AgentDir).Path("push.json"), Address: address, OnSend: config.OnPush,
		HasKey: func(keyID string) bool {
			_, _, ok := credentials.keys.find(address, func(key browserKey) bool { return key.ID == keyID })
			return ok
		},
	})
	tracker.OnAlert(service.Send)
	// A script's subscription has no key that could be dropped, so it ends when the tokens are renewed.
	renewTokens := credentials.renewTokens
	credentials.renewTokens = func(ctx context.Context) (err error) {
		if renewTokens != nil {
			err = renewTokens(ctx)
		}
		return errors.Join(err, service.UnsubscribeAll())
	}
	return service
}

// PushKey is what a browser subscribes with.
type PushKey struct {
	PublicKey string `json:"publicKey"`
}

func (s pushRoutes) publicKey(*http.Request) (PushKey, error) {
	key, err := s.service.PublicKey()
	return PushKey{key}, err
}

func (s pushRoutes) subscribe(r *http.Request, subscription push.Subscription) error {
	subscription.Language = cmp.Or(subscription.Language, r.Header.Get("Accept-Language"))
	var owner push.Owner
	c := callerOf(r)
	if c.browser {
		owner = push.Owner{Address: listeningAddress(r), KeyID: digestOf(secretOf(r)).id()}
	}
	s.credentials.signOutMu.RLock()
	defer s.credentials.signOutMu.RUnlock()
	if c.valid.Err() != nil {
		return errUnauthorized
	}
	return s.service.Subscribe(subscription, owner)
}

func (s pushRoutes) unsubscribe(_ *http.Request, subscription push.Subscription) error {
	if subscription.Endpoint == "" {
		return failWith(http.StatusBadRequest, "the body must name the endpoint of the subscription")
	}
	return s.service.Unsubscribe(subscription.Endpoint)
}
