package listing

import (
	"os"
	"reflect"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/session/filing"
)

func TestOnlyAPiIsAHolder(t *testing.T) {
	sidecar, disk := os.Getpid(), Disk{Tasks: task.Open(task.Config{AgentDir: t.TempDir()}), Filing: filing.Open("")}
	worker := func(pid int) registry.Lease {
		return registry.Lease{Process: registry.Process{PID: pid}, Kind: registry.Worker, Sidecar: sidecar}
	}
	for name, test := range map[string]struct {
		lease registry.Lease
		want  *chat.Holder
	}{
		"no lease":                           {registry.Lease{}, nil},
		"a worker":                           {worker(sidecar + 1), &chat.Holder{Kind: registry.Worker, PID: sidecar + 1, Here: true}},
		"the sidecar, until a worker starts": {worker(sidecar), nil},
	} {
		if got := disk.Complete(chat.Session{}, test.lease).Holder; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: the holder is %+v, want %+v", name, got, test.want)
		}
	}
}
