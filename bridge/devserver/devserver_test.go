package devserver

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFindsOnlyTheProjectsServers(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	project := filepath.Join(top, "shop-web")
	if err := os.Mkdir(project, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(project)
	app, other := listen(t), listen(t)
	appURL := fmt.Sprintf("http://localhost:%d", app)

	for name, test := range map[string]struct {
		directory string
		previewed string
		sidecars  []int
		want      bool
	}{
		"it runs in the folder":          {directory: project, want: true},
		"it runs below the folder":       {directory: top, want: true},
		"it runs beside the folder":      {directory: filepath.Join(top, "shop")},
		"it was previewed from there":    {directory: filepath.Join(top, "shop"), previewed: appURL, want: true},
		"it is a sidecar":                {directory: project, sidecars: []int{app}},
		"it is a preview of a sidecar's": {directory: project, sidecars: []int{other}},
	} {
		wasPreviewed := func(url string) bool { return url == test.previewed }
		servers, err := Find(t.Context(), Query{test.directory, wasPreviewed, test.sidecars})
		if err != nil {
			t.Fatal(err)
		}
		found := slices.ContainsFunc(servers, func(s Server) bool { return s.URL == appURL && s.Program != "" })
		if found != test.want {
			t.Errorf("%s: found is %t, among %v", name, found, servers)
		}
	}
}

func listen(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().(*net.TCPAddr).Port
}
