package httpfront

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

func TestAOneTimePathLeadsToItsLinkOnceAndNotLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Credentials
		expect := func(path, want string) {
			t.Helper()
			w := httptest.NewRecorder()
			handler(s.oneTimeLinks.redeem).ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
			if got := w.Header().Get("Location"); got != want {
				t.Errorf("%s leads to %q, want %q", path, got, want)
			}
		}
		first, second := s.OneTimePath("/#token=a"), s.OneTimePath("/#token=b")
		expect(oneTimePath, "/")
		expect(first, "/#token=a")
		expect(first, "/")
		time.Sleep(oneTimeLife + time.Second)
		expect(second, "/")
	})
}

func TestOnlyAnotherUsersSocketIsForeign(t *testing.T) {
	table := `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:0001 0100007F:1F90 01 00000000:00000000 00:00000000 00000000  1000        0 1
   1: 0100007F:0002 0100007F:1F90 01 00000000:00000000 00:00000000 00000000     0        0 2
   2: 0100007F:0003 0100007F:1F90 01 00000000:00000000 00:00000000 00000000  1001        0 3
   3: 0000000000000000FFFF00000100007F:0004 0:1F90 01 00000000:00000000 00:00000000 00000000  1001        0 4
`
	for port, want := range map[uint16]bool{1: false, 2: false, 3: true, 4: true, 5: false} {
		if got := hasForeignSocket(table, netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), port), 1000); got != want {
			t.Errorf("port %d: got %v", port, got)
		}
	}
}
