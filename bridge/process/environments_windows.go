package process

// environments yields nothing, since Windows has no documented way to read another process's variables.
func environments(func(pid int, environment []byte) bool) {}
