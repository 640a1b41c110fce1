package program

import (
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// readAlias reads the file's reparse point, whose strings are in UTF-16. os.Readlink refuses this kind.
func readAlias(path string) string {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return ""
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, 0, shared, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return ""
	}
	defer windows.CloseHandle(handle)
	var data [windows.MAXIMUM_REPARSE_DATA_BUFFER_SIZE / 2]uint16
	var size uint32
	err = windows.DeviceIoControl(handle, windows.FSCTL_GET_REPARSE_POINT, nil, 0, (*byte)(unsafe.Pointer(&data)), uint32(unsafe.Sizeof(data)), &size, nil)
	if err != nil {
		return ""
	}
	return string(utf16.Decode(data[:size/2]))
}
