package httpfront

import (
	"context"
	"encoding/base64"
	"net"
	"net/http"
	"strconv"

	"github.com/gorilla/mux"
	"github.com/skip2/go-qrcode"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/settings"
)

// deviceRoutes add, list and remove phones. A phone trades its code in [Credentials.issueKey].
type deviceRoutes struct {
	credentials *Credentials
	settings    *settings.Store
	feed        *events.Feed
	port        int
}

func (s deviceRoutes) register(r *mux.Router) {
	r.Handle("/api/easel/devices", answer(s.list)).Methods(http.MethodGet)
	r.Handle("/api/easel/devices/code", answer(s.openCode)).Methods(http.MethodPost)
	r.Handle("/api/easel/devices/{id}", handler(s.remove)).Methods(http.MethodDelete)
}

// Devices are the phones, and what is needed to add one.
type Devices struct {
	Phones []Phone `json:"phones"`
	// OpenCodeID names the code that a phone can use now, if there is one.
	OpenCodeID string `json:"openCodeId,omitempty"`
	// Port is the one that a proxy must lead to. Origins are those that are allowed already.
	Port    int      `json:"port"`
	Origins []string `json:"origins"`
	// IsHost is false for a sidecar that stands alone, whose phones last only as long as its token.
	IsHost bool `json:"isHost"`
}

func (s deviceRoutes) list(r *http.Request) (Devices, error) {
	devices := Devices{Port: s.port, Origins: append([]string{}, s.settings.Running().AllowOrigin...), IsHost: s.settings.IsHost()}
	// A code ends after its phone is listed. In this order, a code that is being used never looks expired.
	if code := s.credentials.phoneCodes.current(); code != nil {
		devices.OpenCodeID = code.digest.id()
	}
	devices.Phones = s.credentials.keys.phones()
	for i, phone := range devices.Phones {
		devices.Phones[i].IsCaller = phone.ID == callerOf(r).keyID
	}
	return devices, nil
}

// PhoneLink signs one phone in.
type PhoneLink struct {
	CodeID string `json:"codeId"`
	Origin string `json:"origin"`
	Link   string `json:"link"`
	// QR is the link as a PNG, in a data URL.
	QR string `json:"qr"`
}

var (
	errOwnAddress = refusal.Coded(refusal.ErrInvalid, "address-is-local",
		"That is Easel's own address, which a phone cannot reach. Enter the HTTPS address of the proxy in front of it.")
	errTooManyPhones = refusal.Coded(refusal.ErrTooMany, "too-many-phones", "%d phones are listed, which is the limit. Remove one first.", maxPhones)
)

func (s deviceRoutes) openCode(r *http.Request) (PhoneLink, error) {
	body, err := decode[struct{ Address string }](r, smallBody)
	if err != nil {
		return PhoneLink{}, err
	}
	origin, err := settings.ParsePhoneAddress(body.Address)
	name := settings.Hostname(origin)
	switch {
	case err != nil:
		return PhoneLink{}, err
	case callerOf(r).unseen: // its token ends with its browser, which a phone would outlast
		return PhoneLink{}, failWith(http.StatusForbidden, "only the user can add a phone")
	case isLoopback(name) && origin == "https://"+net.JoinHostPort(name, strconv.Itoa(s.port)):
		return PhoneLink{}, errOwnAddress
	case len(s.credentials.keys.phones()) >= maxPhones:
		return PhoneLink{}, errTooManyPhones
	}
	if err := s.settings.AllowProxy(origin); err != nil {
		return PhoneLink{}, err
	}
	secret, code := s.credentials.phoneCodes.open(callerOf(r), origin)
	context.AfterFunc(code.valid, s.publishChange)
	link := origin + "/#token=" + secret
	const onePixelPerModule = -1
	picture, err := qrcode.Encode(link, qrcode.Medium, onePixelPerModule)
	return PhoneLink{CodeID: code.digest.id(), Origin: origin, Link: link, QR: "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture)}, err
}

// remove takes a phone that is not listed as removed, so that a second click is no failure.
func (s deviceRoutes) remove(w http.ResponseWriter, r *http.Request) error {
	defer s.publishChange()
	if err := s.credentials.keys.removePhone(mux.Vars(r)["id"]); err != nil {
		return failWith(http.StatusInternalServerError, "the phone is signed out, but its key may work again after a restart: %v", err)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s deviceRoutes) publishChange() {
	s.feed.Publish("", events.DevicesUpdated{Phones: len(s.credentials.keys.phones())})
}
