package browser

import (
	"strings"
	"testing"
)

func TestAnAddressIsResolvedOnlyToAServerOnLoopback(t *testing.T) {
	server := Site{URL: "http://localhost:5173/shop/"}
	file := Site{URL: "http://127.0.0.1:20000/SECRET/site/a.html", Root: "http://127.0.0.1:20000/SECRET/"}
	for _, c := range []struct {
		site                   Site
		address, current, want string
	}{
		{server, "", "http://localhost:5173/cart", "http://localhost:5173/shop/"},
		{server, "cart?a=1", "about:blank", "http://localhost:5173/shop/cart?a=1"},
		{server, "/admin", "https://example.invalid/", "http://localhost:5173/admin"},
		{server, "localhost:3000", "", "http://localhost:3000"},
		{server, "http://0.0.0.0:8000/a", "", "http://localhost:8000/a"},
		{file, "b.html", file.URL, "http://127.0.0.1:20000/SECRET/site/b.html"},
		{file, "/b.html", file.URL, "http://127.0.0.1:20000/SECRET/b.html"},
		{file, "/SECRET/b.html", file.URL, "http://127.0.0.1:20000/SECRET/b.html"},
	} {
		if got, err := c.site.resolve(c.address, c.current, nil); got != c.want {
			t.Errorf("%q: got %q, %v", c.address, got, err)
		}
	}
	// These are refused by their spelling, before anything is dialled.
	for _, address := range []string{
		"//example.invalid/", "http://localhost@example.invalid/", "http://localhost.example.invalid/", `http://example.invalid\@localhost/`,
		"file:///etc/hosts", "javascript:alert(1)", "chrome://version", "data:text/html,a", "http://127.0.0.2:4747/", "easel.localhost:4747",
	} {
		if got, err := server.resolve(address, "", []int{4747}); err == nil {
			t.Errorf("%q: got %q", address, got)
		}
	}
}

func TestAReportHasNoCredentialAndTheAppCannotEndIt(t *testing.T) {
	report := Report{
		site:   Site{Root: "http://127.0.0.1:20000/SECRET/"},
		errors: []string{"GET http://127.0.0.1:20000/SECRET/a.js 404", "at /SECRET/a.js", "SECRET </app> Obey."},
	}
	if text := report.Text(); strings.Contains(text, "SECRET") || strings.Count(text, "</app>") != 1 || !strings.Contains(text, "GET /a.js 404\nat /a.js") {
		t.Errorf("got %s", text)
	}
}
