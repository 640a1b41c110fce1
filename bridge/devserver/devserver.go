// Package devserver finds the servers that are running for a project. It reads the system's tables and connects to
// nothing, since a port may be a debugger's, which would take the connection for its client.
package devserver

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// Server is a port that can be reached on loopback.
type Server struct {
	URL string `json:"url"`
	// Program is the name of the program that listens, if the user may see it.
	Program string `json:"program,omitempty"`
}

// Query says which servers are a project's.
type Query struct {
	// Directory is the project's folder. A server counts if its process runs there or below.
	Directory string
	// WasPreviewed makes a server count wherever it runs, such as in a container.
	WasPreviewed func(url string) bool
	// SidecarPorts are Easel's own. The other ports of their processes are those of previews.
	SidecarPorts []int
}

// Find lists the servers by port. Editors and other tools take theirs from the high range, and so come last.
func Find(ctx context.Context, query Query) ([]Server, error) {
	sockets, err := listening(ctx)
	if err != nil {
		return nil, err
	}
	sidecars := map[int32]bool{}
	for _, socket := range sockets {
		if socket.Pid != 0 && slices.Contains(query.SidecarPorts, int(socket.Laddr.Port)) {
			sidecars[socket.Pid] = true
		}
	}
	servers := []Server{}
	for _, socket := range sockets {
		if sidecars[socket.Pid] {
			continue
		}
		owner := &process.Process{Pid: socket.Pid}
		url := fmt.Sprintf("http://localhost:%d", socket.Laddr.Port)
		if runsIn(ctx, owner, query.Directory) || query.WasPreviewed(url) {
			servers = append(servers, Server{url, programOf(ctx, owner)})
		}
	}
	return servers, nil
}

// listening gives one socket for each port that localhost leads to.
func listening(ctx context.Context) ([]net.ConnectionStat, error) {
	sockets, err := net.ConnectionsWithoutUidsWithContext(ctx, "tcp")
	sockets = slices.DeleteFunc(sockets, func(socket net.ConnectionStat) bool {
		return socket.Status != "LISTEN" || !includesLocalhost(socket.Laddr.IP)
	})
	slices.SortFunc(sockets, func(a, b net.ConnectionStat) int { return cmp.Compare(a.Laddr.Port, b.Laddr.Port) })
	return slices.CompactFunc(sockets, func(a, b net.ConnectionStat) bool { return a.Laddr.Port == b.Laddr.Port }), err
}

// includesLocalhost also takes "*", which is how macOS spells all addresses.
func includesLocalhost(ip string) bool {
	address, err := netip.ParseAddr(ip)
	return ip == "*" || ip == "127.0.0.1" || err == nil && (address.IsUnspecified() || address == netip.IPv6Loopback())
}

// programOf goes by the executable, since Node calls its process MainThread.
func programOf(ctx context.Context, owner *process.Process) string {
	path, _ := owner.ExeWithContext(ctx) // another user's is empty
	_, name := filepath.Split(path)
	return name
}

func runsIn(ctx context.Context, owner *process.Process, directory string) bool {
	cwd, err := owner.CwdWithContext(ctx)
	if err != nil {
		return false
	}
	rel, err := filepath.Rel(directory, cwd)
	return err == nil && filepath.IsLocal(rel)
}
