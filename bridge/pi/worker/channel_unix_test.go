//go:build unix

package worker

import (
	"strings"
	"testing"
)

func TestTheSocketFitsMacOSUnderALongTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", "/"+strings.Repeat("long/", 20))
	listener, unlisten, err := listen()
	if err != nil {
		t.Fatal(err)
	}
	defer unlisten()
	if path := listener.Addr().String(); len(path) >= 104 {
		t.Errorf("%s is too long", path)
	}
}
