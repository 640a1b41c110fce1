package httpfront

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/browser"
	"github.com/pi-easel/pi-easel/bridge/loopback"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/httpfront/preview"
)

// pickerFile is where the page's build has the script that an app's documents get.
const pickerFile = "preview-picker.js.gz"

// browserServer is this server as the host's own browser sees it.
type browserServer struct {
	port         int
	previews     *preview.Manager
	credentials  *Credentials
	picker       func() (string, error)
	sidecarPorts func() []int
}

func (s browserServer) Picker() (string, error) { return s.picker() }

func (s browserServer) Site(app browser.App) (browser.Site, error) { return s.previews.Site(app) }

func (s browserServer) SidecarPorts() []int { return s.sidecarPorts() }

func (s browserServer) UnseenLink() (link string, revoke func()) {
	secret, revoke := s.credentials.admitUnseen()
	return fmt.Sprintf("http://127.0.0.1:%d/#token=%s&unseen", s.port, secret), revoke
}

// pickerIn reads the script when it is first needed.
func pickerIn(app fs.FS) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		file, err := app.Open(pickerFile)
		if err != nil {
			return "", errors.New("this sidecar does not serve Easel's own page")
		}
		defer file.Close()
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return "", err
		}
		script, err := io.ReadAll(unzipped)
		return string(script), err
	})
}

// sidecarPorts gives this sidecar's port, and those that the user's others have now.
func sidecarPorts(own int, others registry.Registry) func() []int {
	return func() []int {
		ports := []int{own}
		instances := others.Instances()
		if host, running := others.Host(); running {
			instances = append(instances, host.Instance)
		}
		for _, instance := range instances {
			if address, err := url.Parse(instance.URL); err == nil && instance.URL != "" {
				ports = append(ports, loopback.Port(address))
			}
		}
		return ports
	}
}
