package registry

import "golang.org/x/sys/windows"

func startOf(pid int) (start uint64, running bool) {
	const stillActive = 259 // STILL_ACTIVE in minwinbase.h
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0, false
	}
	defer windows.CloseHandle(process)
	var created, exited, kernel, user windows.Filetime
	var code uint32
	if windows.GetProcessTimes(process, &created, &exited, &kernel, &user) != nil || windows.GetExitCodeProcess(process, &code) != nil {
		return 0, false
	}
	return uint64(created.Nanoseconds() / 1e6), code == stillActive
}
