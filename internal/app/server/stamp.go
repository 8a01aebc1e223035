package server

import (
	"os"
	"time"
)

// A fileStamp changes when its file is saved, made or removed.
type fileStamp struct {
	modified, size int64
	// settled is false while another save could still leave the same time.
	settled bool
}

// coarsestClock is that of the file system which keeps times least exactly, FAT.
const coarsestClock = 2 * time.Second

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{size: -1, settled: os.IsNotExist(err)}
	}
	return fileStamp{info.ModTime().UnixNano(), info.Size(), time.Since(info.ModTime()).Abs() > coarsestClock}
}
