package disk

import (
	"errors"

	"golang.org/x/sys/unix"
)

func statAt(dir int, name string) (Stat, error) {
	var s unix.Stat_t
	err := unix.Fstatat(dir, name, &s, unix.AT_SYMLINK_NOFOLLOW)
	switch {
	case errors.Is(err, unix.EINTR):
		return statAt(dir, name)
	case err != nil:
		return Stat{}, err
	}
	return Stat{
		Exists: true, Mode: modeOf(uint32(s.Mode)), Size: s.Size,
		Modified: s.Mtim.Nano(), Changed: s.Ctim.Nano(), Born: max(s.Btim.Nano(), 0), Inode: s.Ino,
	}, nil
}
