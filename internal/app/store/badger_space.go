package store

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/kbd/kbd/internal/app/store/badgerfile"
)

// This file keeps Badger within the room on its disk. While that is short, Badger is opened
// again in manual mode, where it compacts only when it is told to. All but collect run on
// the goroutine that writes.

// hasRoom reports whether a write can go ahead as usual, and leaves manual mode if so.
func (t *badgerTable) hasRoom(s size) bool {
	if t.manual || t.db == nil {
		s.logged += mib / 4 // So as not to change modes at every write.
		return t.disk.fits(s) && t.reopen(false) == nil
	}
	return t.disk.fits(s)
}

// makeRoom is for a commit that hasRoom has refused. One that only removes keys may use the reserve.
func (t *badgerTable) makeRoom(c *commit) error {
	s := sizeOf(c)
	if !c.onlyRemoves() {
		if t.reclaim(); t.hasRoom(s) {
			return nil
		}
	} else if t.manual || t.disk.settles() {
		ready := t.manual && t.db != nil
		if !ready || t.disk.free() < smallFileBytes/2+2*s.total() {
			t.disk.releaseReserve()
		}
		if t.disk.free()+t.disk.reserve >= t.disk.toFlush()+2*s.total() && (ready || t.reopen(true) == nil) {
			return nil
		}
	}
	err := cmp.Or(t.failed, t.disk.fullError(t.disk.lacks(s)))
	if !t.refusing {
		t.refusing = true
		t.log.Error("writes are refused", "error", err)
	}
	return err
}

// reclaim gives the disk back what deleted and replaced values take, if there are enough of them and there is room to work.
func (t *badgerTable) reclaim() {
	d := &t.disk
	possible := func() bool { d.measure(); return d.free()+d.reserve >= d.toCompact() }
	if t.garbage < mib || !possible() || !d.settles() || !possible() {
		return
	}
	d.releaseReserve()
	t.garbage = 0
	err := t.reopen(true)
	if err == nil {
		t.awaitReadMark()
		if err = t.db.Flatten(1); err == nil {
			t.collectValues()
		}
	}
	if err != nil {
		t.log.Error("the store can't be compacted", "error", err)
	}
	d.measure()
	d.restoreReserve()
}

// awaitReadMark waits until a newly opened Badger knows that nobody reads old versions. A compaction before
// that keeps them all, for good. Badger learns it through a queue of 100 marks, which this pushes through.
func (t *badgerTable) awaitReadMark() {
	for range 100 {
		t.db.NewTransaction(false).Discard() // Two marks.
	}
}

// collect gives back the disk that replaced snapshots took.
func (t *badgerTable) collect() {
	ticker := time.NewTicker(30 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-t.closing:
			return
		case <-ticker.C:
			t.reading.RLock()
			if t.db != nil && !t.manual {
				t.collectValues()
			}
			t.reading.RUnlock()
		}
	}
}

// collectValues rewrites the value logs that are half dead. It reads each one first,
// since Badger would take a flaw for the file's end, and drop the values after it.
func (t *badgerTable) collectValues() {
	for !t.flawedValues.Load() {
		stats, _ := os.ReadFile(filepath.Join(t.dir, discardFile)) // Without it, nothing is due.
		id, dead, _ := badgerfile.ReadDiscard(stats)
		path := filepath.Join(t.dir, valueLogName(id))
		if info, err := os.Stat(path); err == nil {
			// The log in use has this size from the start, and isn't collected.
			if info.Size() == 2*valueLogBytes || 2*dead < info.Size() || t.disk.free() < info.Size()-dead+smallFileBytes {
				return
			}
			if intact, err := badgerfile.IntactValues(path); err != nil || intact < info.Size() {
				t.flawedValues.Store(true)
				t.log.Error("a file of the store is damaged, so no more room is given back; back the store up, and restore that into a new folder", "file", path)
				return
			}
		}
		if t.db.RunValueLogGC(0.5) != nil {
			return
		}
	}
}
