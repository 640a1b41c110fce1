package disk

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

func statAt(dir int, name string) (Stat, error) {
	var s unix.Statx_t
	err := unix.Statx(dir, name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s)
	switch {
	case errors.Is(err, unix.EINTR):
		return statAt(dir, name)
	case errors.Is(err, unix.ENOSYS), errors.Is(err, unix.EPERM): // an old kernel, or a container's filter
		return statWithoutBirth(dir, name)
	case err != nil:
		return Stat{}, err
	}
	stat := Stat{Exists: true, Mode: modeOf(uint32(s.Mode)), Size: int64(s.Size), Modified: nano(s.Mtime), Changed: nano(s.Ctime), Inode: s.Ino}
	if s.Mask&unix.STATX_BTIME != 0 {
		stat.Born = nano(s.Btime)
	}
	return stat, nil
}

func nano(t unix.StatxTimestamp) int64 { return t.Sec*int64(time.Second) + int64(t.Nsec) }

func statWithoutBirth(dir int, name string) (Stat, error) {
	var s unix.Stat_t
	if err := unix.Fstatat(dir, name, &s, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Stat{}, err
	}
	return Stat{Exists: true, Mode: modeOf(s.Mode), Size: s.Size, Modified: s.Mtim.Nano(), Changed: s.Ctim.Nano(), Inode: s.Ino}, nil
}
