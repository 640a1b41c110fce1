package registry

import "golang.org/x/sys/unix"

func startOf(pid int) (start uint64, running bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 {
		return 0, false
	}
	return uint64(info.Proc.P_starttime.Nano() / 1e6), info.Proc.P_stat != zombie
}
