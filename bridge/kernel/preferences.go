package kernel

import (
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// preferences is the file of the user's decisions. It is read at each use, since other sidecars write it too.
type preferences struct {
	path    string
	writing sync.Mutex
}

type decisions struct {
	Version int `json:"version"`
	// Kernels has the id of the chosen kernel, by the notebook's path.
	Kernels map[string]string `json:"kernels"`
	// Allowed has the projects whose own kernels may be started.
	Allowed map[string]bool `json:"allowed"`
}

// read gives no decisions if the file is missing or damaged, and the user is then asked again.
func (p *preferences) read() decisions {
	var stored decisions
	if jsonfile.Read(p.path, &stored) == nil && stored.Kernels != nil && stored.Allowed != nil {
		return stored
	}
	return decisions{Version: 1, Kernels: map[string]string{}, Allowed: map[string]bool{}}
}

func (p *preferences) update(edit func(decisions)) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	d := p.read()
	edit(d)
	return jsonfile.Write(p.path, d)
}
