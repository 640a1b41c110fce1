package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

func TestTheQRCodeHoldsTheLinkAtTheFirstOriginThatAPhoneCanReach(t *testing.T) {
	terminal := registry.Instance{URL: "http://127.0.0.1:4747", Token: "secret", SessionID: "s1"}
	var o options
	if err := o.allowOrigin("http://localhost:5173,http://[::1]:3000,tauri://app"); err != nil {
		t.Fatal(err)
	}
	if _, err := o.phoneCode(terminal, o.AllowOrigin); err == nil || !strings.Contains(err.Error(), "Add a phone") {
		t.Errorf("with local origins only: %v", err)
	}

	if err := o.allowOrigin("https://easel.example,https://other.example"); err != nil {
		t.Fatal(err)
	}
	want, _ := drawQR("https://easel.example/#token=secret&session=s1")
	if got, err := o.phoneCode(terminal, o.AllowOrigin); err != nil || !slices.Equal(got[:len(got)-1], want) {
		t.Errorf("got %v and\n%s", err, strings.Join(got, "\n"))
	}

	o.Record = "script.jsonl"
	if got, err := o.phoneCode(terminal, o.AllowOrigin); got != nil || err == nil {
		t.Error("the code would have gone into the recording")
	}
}
