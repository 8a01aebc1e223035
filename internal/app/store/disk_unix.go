//go:build unix

package store

import "golang.org/x/sys/unix"

// newFileBytes is the room that Badger's next logs take as soon as they are made. Here they are sparse.
const newFileBytes = 0

// freeBytes gives the room on a folder's disk.
func freeBytes(dir string) (int64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return int64(stat.Bavail) * int64(stat.Bsize), err //nolint:unconvert // The types differ between systems.
}
