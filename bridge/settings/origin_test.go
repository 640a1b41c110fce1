package settings

import (
	"cmp"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func TestAPhonesAddressWorksAsUsersTypeItOrSaysWhyNot(t *testing.T) {
	for want, typed := range map[string][]string{
		"https://box.tail1.ts.net": {
			"box.tail1.ts.net", "https://box.tail1.ts.net/", "HTTPS://Box.Tail1.TS.net", " \tbox.tail1.ts.net/ \n", "\u00a0box.tail1.ts.net",
			"box.tail1.ts.net:443", "box.tail1.ts.net:", "box.tail1.ts.net.", `"https://box.tail1.ts.net"`, "box。tail1。ts。net",
			"https://box.tail1.ts.net/#token=secret&session=s", "https://box.tail1.ts.net?a",
		},
		"https://box:8443":              {"box:8443", "https://box:08443/"},
		"https://100.64.0.1":            {"100.64.0.1"},
		"https://[fd7a::1]:444":         {"[FD7A:0::1]:444"},
		"https://xn--bcher-kva.example": {"Bücher.example"},
		"address-not-https":             {"http://box.tail1.ts.net", "HTTP://192.168.1.2:4747/a"},
		"address-has-path":              {"box.tail1.ts.net/easel", "https://box/easel/"},
		"bad-address": {
			"", " ", "https://", "my box.ts.net", "tailscale serve --bg 4747", "4747", "1.2.3", "ftp://box", "me@box", "*.ts.net", "a,b",
			"box:0", "box:65536", "box:99999999999999999999", "a..b",
		},
	} {
		for _, text := range typed {
			if origin, err := ParsePhoneAddress(text); cmp.Or(origin, refusal.CodeOf(err)) != want {
				t.Errorf("%q gives %q and %v, want %s", text, origin, err, want)
			}
		}
	}
}
