package store

import "golang.org/x/sys/windows"

// newFileBytes is the room that Badger's next logs take as soon as they are made. Here they aren't sparse.
const newFileBytes = 2 * (memTableBytes + valueLogBytes)

// freeBytes gives the room on a folder's disk.
func freeBytes(dir string) (int64, error) {
	path, err := windows.UTF16PtrFromString(dir + `\`)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	return int64(free), err
}
