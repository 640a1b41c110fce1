//go:build !linux

package changes

import (
	"os"
	"testing"
)

func leaveRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() == 0 {
		t.Skip("root can write anywhere")
	}
}
