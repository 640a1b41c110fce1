package httpfront

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// isFromAnotherUser reports whether Linux lists the request's socket as that of a user other than ours or root.
// A Windows browser under WSL comes through root's relay, or from outside Linux.
func isFromAnotherUser(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil || !peer.Addr().Is4() {
		return false
	}
	for _, name := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(name) // other systems have none
		if hasForeignSocket(string(table), peer, os.Getuid()) {
			return true
		}
	}
	return false
}

// hasForeignSocket reads the table that proc(5) describes. An IPv6 socket has the IPv4 address at the end of its own.
func hasForeignSocket(table string, address netip.AddrPort, ownUID int) bool {
	const localAddress, uid = 1, 7
	wanted := fmt.Sprintf("%08X:%04X", binary.NativeEndian.Uint32(address.Addr().AsSlice()), address.Port())
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) > uid && strings.HasSuffix(fields[localAddress], wanted) && fields[uid] != "0" && fields[uid] != strconv.Itoa(ownUID) {
			return true
		}
	}
	return false
}
