//go:build unix

package unsent

import (
	"syscall"
	"testing"
)

func TestAMomentWithoutFileDescriptorsLosesNothing(t *testing.T) {
	store := openFixture(t)
	defer store.Close()
	mustRead(t, store)

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	addErr := store.UpdateOrKeep(id, addPrompt("b"))
	meanwhile, readErr := store.Read(id)
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))

	if addErr != nil || readErr != nil || meanwhile.Draft.Text != "typed" || !meanwhile.ReadsFail {
		t.Errorf("meanwhile: %v, %v, %+v", addErr, readErr, meanwhile)
	}
	must(t, store.UpdateOrKeep(id, addPrompt("c")))
	expectOnDisk(t, store.dir, "typed", 0, "a", "b", "c")
}
