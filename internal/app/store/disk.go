package store

import (
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"
)

const (
	mib = 1 << 20
	// smallFileBytes is room for a manifest and the first pages of new logs.
	smallFileBytes = mib / 2
	maxReserve     = 64 * mib
)

// A disk accounts for the room that a Badger folder needs. Badger writes through mapped
// files, where a full disk is a signal that ends the process, so it is only given a write
// when there is room for that and for all the flushing and compacting that may follow.
//
// Other programs can fill the disk too. So the folder also has a reserve, a file that
// is given up when the store has to start, stop or delete on a full disk.
type disk struct {
	dir string
	// logged and values are the bytes in the write-ahead logs and in the newest value log, or more.
	logged, values int64
	// tables and oldValues are the bytes in the other files, when they were last measured.
	tables, oldValues int64
	unmeasured        int64
	reserve           int64
}

// A size is what a commit adds to the write-ahead log and to the value log.
type size struct{ logged, values int64 }

func sizeOf(group ...*commit) size {
	const entryBytes, commitBytes = 48, 128 // Beside keys and values.
	s := size{logged: commitBytes}
	for _, c := range group {
		for _, ch := range c.changes {
			if s.logged += entryBytes + int64(len(ch.key)); len(ch.value) < valueThreshold {
				s.logged += int64(len(ch.value))
			} else {
				s.values += entryBytes + int64(len(ch.key)+len(ch.value))
			}
		}
	}
	return s
}

func (s size) total() int64 { return s.logged + s.values }

// free takes a disk that won't tell for one with room.
func (d *disk) free() int64 {
	free, err := freeBytes(d.dir)
	if err != nil {
		return math.MaxInt64 / 2
	}
	return free
}

func (d *disk) measure() {
	files, _ := os.ReadDir(d.dir) // Badger reports a folder that can't be read.
	d.tables, d.oldValues, d.reserve, d.unmeasured = 0, 0, 0, 0
	newest := int64(0)
	for _, file := range files {
		switch info, err := os.Stat(filepath.Join(d.dir, file.Name())); {
		case err != nil: // It has just been removed.
		case filepath.Ext(file.Name()) == ".sst":
			d.tables += info.Size()
		case filepath.Ext(file.Name()) == ".vlog":
			d.oldValues, newest = d.oldValues+newest, info.Size()
		case file.Name() == reserveFile:
			d.reserve = info.Size()
		}
	}
}

func (d *disk) wrote(s size) {
	d.logged, d.values = d.logged+s.logged, d.values+s.values
	if d.unmeasured += s.total(); d.unmeasured > mib {
		d.measure()
	}
}

// toFlush is the room that it takes to close or open Badger.
func (d *disk) toFlush() int64 { return smallFileBytes + min(d.logged, 3*memTableBytes) }

// toCompact is the room for a flush, a compaction and the collection of a value log, all at once.
func (d *disk) toCompact() int64 {
	const maxCompacted = 256 * mib
	return mib + d.toFlush() + min(d.tables, maxCompacted) + min(d.oldValues+d.values, valueLogBytes)/2
}

// wantedReserve is in whole MiB, so that the file seldom has to grow.
func (d *disk) wantedReserve() int64 { return min((d.toCompact()/mib+1)*mib, maxReserve) }

// lacks gives how much more room a write needs, if that is above 0. A write counts again for its compaction.
func (d *disk) lacks(s size) int64 {
	return 2*s.total() + d.toCompact() + newFileBytes + max(0, d.wantedReserve()-d.reserve) - d.free()
}

// fits reports whether there is room for a write, in which case the reserve has its full size.
func (d *disk) fits(s size) bool {
	if d.lacks(s) > 0 {
		return false
	}
	d.growReserve(d.wantedReserve())
	return d.reserve >= d.wantedReserve()
}

func (d *disk) growReserve(size int64) {
	if d.reserve >= size {
		return
	}
	file, err := os.OpenFile(filepath.Join(d.dir, reserveFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	filler := make([]byte, mib)
	_, _ = rand.Read(filler) // It never fails. Zeros would take no room on a disk that compresses.
	for n := 0; err == nil && d.reserve < size; d.reserve += int64(n) {
		n, err = file.WriteAt(filler[:min(mib, size-d.reserve)], d.reserve)
	}
}

func (d *disk) releaseReserve() {
	if os.Truncate(filepath.Join(d.dir, reserveFile), 0) == nil {
		d.reserve = 0
	}
}

// restoreReserve takes back as much as there is room for. Badger must have nothing to write meanwhile.
func (d *disk) restoreReserve() {
	d.growReserve(min(d.wantedReserve(), d.reserve+d.free()-smallFileBytes))
}

// settles waits a moment for the disk to stop filling up. Until then, another program would take a released reserve at once.
func (d *disk) settles() bool {
	for range 10 {
		before := d.free()
		if time.Sleep(100 * time.Millisecond); d.free() > before-smallFileBytes/2 {
			return true
		}
	}
	return false
}

func (d *disk) fullError(lacking int64) error {
	return fmt.Errorf("%w, since the disk that holds %s is full; free at least %d MiB on it", ErrNoSpace, d.dir, max(lacking, 0)/mib+2)
}
