//go:build !windows

package atomicfile

// isBusy is never true here: a file can be replaced while it is open.
func isBusy(error) bool { return false }
