package changes

import (
	"os"
	"syscall"
	"testing"
)

// leaveRoot runs the rest of a test as an ordinary user, since root can write anywhere. That holds for the whole
// process, so the test must not be parallel.
func leaveRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	if err := syscall.Setresuid(nobody, nobody, 0); err != nil {
		t.Skipf("root can write anywhere, and cannot become another user here: %v", err)
	}
	t.Cleanup(func() {
		if err := syscall.Setresuid(0, 0, 0); err != nil {
			t.Fatal(err)
		}
	})
}
