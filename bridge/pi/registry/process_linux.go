package registry

import (
	"bytes"
	"os"
	"strconv"
)

func startOf(pid int) (start uint64, running bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return 0, false
	}
	// The name before these fields may hold spaces and parentheses. See proc_pid_stat(5).
	const state, startTime = 0, 19
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTime {
		return 0, false
	}
	start, _ = strconv.ParseUint(string(fields[startTime]), 10, 64)
	return start, !bytes.ContainsAny(fields[state], "ZX")
}
