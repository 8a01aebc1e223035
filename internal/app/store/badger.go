package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/gofrs/flock"
)

// ErrInUse refuses a folder that another process has open.
var ErrInUse = errors.New("another kbd process is using it")

var errClosed = errors.New("the store is closed")

// A transaction may be 15% of a memtable, with values from the threshold up counting as pointers into a value log.
const (
	memTableBytes  = 16 * mib
	valueLogBytes  = 256 * mib
	valueThreshold = 2 << 10
)

// OpenBadger opens the store in a folder, which it makes if need be. It reads all the files
// first. If any is damaged it refuses with ErrDamaged, and leaves them as they are for [Salvage].
func OpenBadger(dir string, log *slog.Logger) (Store, error) {
	s, err := openBadger(dir, log)
	if err != nil {
		return nil, fmt.Errorf("the store of worlds in %s: %w", dir, err)
	}
	return s, nil
}

// lockFolder stands in for Badger's lock, which outlasts Close while a child process is being started.
func lockFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = ErrInUse
	}
	return lock, err
}

func openBadger(dir string, log *slog.Logger) (_ *local, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	t := &badgerTable{dir: dir, log: log, commits: make(chan *commit), closing: make(chan struct{})}
	if t.lock, err = lockFolder(dir); err != nil {
		return nil, err
	}
	s := newLocal("badger", t)
	if err = t.open(); err == nil {
		err = s.index()
	}
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	t.workers.Go(t.write)
	t.workers.Go(t.collect)
	return s, nil
}

type badgerTable struct {
	dir     string
	log     *slog.Logger
	lock    *flock.Flock
	commits chan *commit
	closing chan struct{}
	closed  atomic.Bool
	workers sync.WaitGroup

	// reading keeps the next three as they are. Only the goroutine that writes changes them.
	reading sync.RWMutex
	db      *badger.DB
	failed  error // Why db is nil.
	manual  bool  // Badger doesn't compact by itself.

	flawedValues atomic.Bool // A value log mustn't be collected.

	// The rest is that goroutine's.
	disk        disk
	garbage     int64 // About how much reclaim could find.
	refusing    bool  // It has logged that the disk is full.
	count       uint64
	commitsFile *os.File
	stamped     bool // The store has this release's format.
}

type commit struct {
	changes []change
	done    chan error
}

func (c *commit) onlyRemoves() bool {
	return !slices.ContainsFunc(c.changes, func(ch change) bool { return ch.value != nil })
}

func (t *badgerTable) open() error {
	found, err := surveyStore(t.dir)
	if err != nil {
		return err
	} else if len(found.faults) > 0 {
		return damaged("%s", strings.Join(found.findings(), "; "))
	}
	if found.acknowledged == 0 && found.commits > 1 {
		t.log.Warn("a file of the store is missing or damaged, so it can't be told whether the last writes are there", "file", found.path(commitsFile))
	}
	t.count, t.stamped, t.garbage = found.commits, found.format == strconv.Itoa(Format), mib
	d := &t.disk
	*d = disk{dir: t.dir, logged: found.unflushed, values: found.lastValues}
	d.measure()
	short := !d.fits(size{})
	if short && d.free()+d.reserve < d.toFlush() {
		return d.fullError(d.lacks(size{}))
	} else if short {
		d.releaseReserve()
	}
	if err := found.removeUnusable(); err != nil {
		return err
	}
	if t.commitsFile, err = os.OpenFile(found.path(commitsFile), os.O_CREATE|os.O_WRONLY, 0o600); err != nil {
		return err
	}
	if err := errors.Join(t.acknowledge(), t.reopen(short)); err != nil || !short {
		return err
	}
	defer d.restoreReserve()
	return t.reopen(true) // This waits until the logs that were found have been flushed.
}

// reopen closes Badger if it is open, which flushes its logs, and opens it.
func (t *badgerTable) reopen(manual bool) error {
	t.reading.Lock()
	defer t.reading.Unlock()
	var closeErr error
	if t.db != nil {
		closeErr, t.disk.logged = t.db.Close(), 0
	}
	o := badger.DefaultOptions(t.dir).WithBypassLockGuard(true).WithSyncWrites(true).WithDetectConflicts(false).
		WithMemTableSize(memTableBytes).WithNumMemtables(2).WithValueThreshold(valueThreshold).WithValueLogFileSize(valueLogBytes).WithValueLogMaxEntries(20_000).
		WithNumLevelZeroTables(2).WithNumCompactors(2).WithCompression(options.None).WithBlockCacheSize(0).
		WithMetricsEnabled(false).WithLogger(badgerLog{t.log})
	if manual { // With no table allowed on level 0, Flatten compacts even a single one.
		o = o.WithNumCompactors(0).WithNumLevelZeroTables(0).WithNumLevelZeroTablesStall(10_000)
	}
	if t.db, t.failed = badger.Open(o); t.failed != nil {
		t.db = nil
	}
	t.manual, t.disk.values = manual, 0
	t.disk.measure()
	return errors.Join(closeErr, t.failed)
}

// view also turns a file that has been cut or changed under Badger into an error.
func (t *badgerTable) view(f func(*badger.Txn) error) (err error) {
	t.reading.RLock()
	defer t.reading.RUnlock()
	if t.db == nil {
		return t.failed
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = damaged("a file in %s can't be read: %v", t.dir, p)
		}
	}()
	return t.db.View(f)
}

// sealed is the user meta of a value that ends with a checksum of its key and itself. Those of format 1 have none.
const sealed = 1

func sealOf(key, value []byte) uint32 { return crc32.Update(checksum(key), castagnoli, value) }

func seal(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(slices.Clip(value), sealOf(key, value))
}

func unseal(key, stored []byte) (value []byte, intact bool) {
	end := len(stored) - crc32.Size
	if end < 0 || sealOf(key, stored[:end]) != binary.BigEndian.Uint32(stored[end:]) {
		return nil, false
	}
	return stored[:end], true
}

func (t *badgerTable) get(key string) (value []byte, err error) {
	err = t.view(func(txn *badger.Txn) error {
		item, err := txn.Get([]byte(key))
		if errors.Is(err, badger.ErrKeyNotFound) {
			return ErrNotFound
		} else if err == nil {
			value, err = item.ValueCopy(nil)
		}
		if err != nil {
			return err
		}
		intact := len(value) > 0 // Badger gives nothing for a value that it can't read.
		if item.UserMeta() != 0 {
			value, intact = unseal([]byte(key), value)
		}
		if !intact {
			return ErrDamaged
		}
		return nil
	})
	return value, err
}

func (t *badgerTable) keys(prefix string) (keys []string, err error) {
	err = t.view(func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(prefix)})
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			keys = append(keys, string(it.Item().Key()))
		}
		return nil
	})
	return keys, err
}

func (t *badgerTable) commit(changes []change) error {
	c := &commit{changes, make(chan error, 1)}
	select {
	case t.commits <- c:
		return <-c.done
	case <-t.closing:
		return errClosed
	}
}

// write puts all the commits that are waiting into one transaction, since Badger
// syncs the disk once for each.
func (t *badgerTable) write() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-t.closing:
			return
		case <-ticker.C:
			if t.manual { // Deletions may have left room to give back.
				t.reclaim()
				t.disk.restoreReserve()
			}
		case first := <-t.commits:
			group := []*commit{first}
			for more := true; more; {
				select {
				case c := <-t.commits:
					group = append(group, c)
				default:
					more = false
				}
			}
			t.transact(group)
		}
	}
}

func (t *badgerTable) transact(group []*commit) {
	s, err := sizeOf(group...), ErrNoSpace
	if t.hasRoom(s) {
		if err = t.update(group, s); err == nil && t.refusing {
			t.refusing = false
			t.log.Info("the disk has room again")
		}
	} else if len(group) == 1 {
		if err = t.makeRoom(group[0]); err == nil {
			err = t.update(group, s)
		}
		if t.manual {
			t.disk.restoreReserve()
		}
	}
	if err != nil && len(group) > 1 { // Too much at once, or the fault of one.
		t.transact(group[:len(group)/2])
		t.transact(group[len(group)/2:])
		return
	}
	for _, c := range group {
		c.done <- err
	}
}

// update numbers each transaction, so that a survey can tell whether one is missing.
func (t *badgerTable) update(group []*commit, s size) error {
	err := t.db.Update(func(txn *badger.Txn) error {
		err := txn.Set([]byte(commitsKey), binary.BigEndian.AppendUint64(nil, t.count+1))
		if !t.stamped {
			err = cmp.Or(err, txn.Set([]byte(formatKey), []byte(strconv.Itoa(Format))))
		}
		for _, c := range group {
			for _, ch := range c.changes {
				if key := []byte(ch.key); err != nil {
					return err
				} else if ch.value == nil {
					err = txn.Delete(key)
				} else {
					err = txn.SetEntry(badger.NewEntry(key, seal(key, ch.value)).WithMeta(sealed))
				}
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	t.count, t.stamped, t.garbage = t.count+1, true, t.garbage+s.total()
	if slices.ContainsFunc(group, (*commit).onlyRemoves) {
		t.garbage += mib // What it removes may be of any size.
	}
	t.disk.wrote(s)
	if err := t.acknowledge(); err != nil {
		t.log.Warn("a commit is stored, but can't be noted", "error", err)
	}
	return nil
}

// acknowledge needn't sync: after a loss of power the file may be behind the store, which is no fault, but never ahead.
func (t *badgerTable) acknowledge() error {
	_, err := t.commitsFile.WriteAt(seal([]byte(commitsFile), binary.BigEndian.AppendUint64(nil, t.count)), 0)
	return err
}

func (t *badgerTable) close() (err error) {
	if t.closed.Swap(true) {
		return errClosed
	}
	close(t.closing)
	t.workers.Wait()
	t.reading.Lock()
	defer t.reading.Unlock()
	if d := &t.disk; t.db != nil {
		if d.free() < d.toCompact() {
			d.releaseReserve()
		}
		if d.logged == 0 || d.free() >= d.toFlush() { // Or else the logs stay, as after a crash.
			err = t.db.Close()
		}
		d.restoreReserve()
	}
	if t.db, t.failed = nil, errClosed; t.commitsFile != nil {
		err = errors.Join(err, t.commitsFile.Sync(), t.commitsFile.Close())
	}
	return errors.Join(err, t.lock.Close())
}

// badgerLog passes on what an operator should hear of.
type badgerLog struct{ log *slog.Logger }

func (l badgerLog) Errorf(format string, args ...any) {
	l.log.Error("badger reports an error", "message", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (l badgerLog) Warningf(format string, args ...any) {
	l.log.Warn("badger warns", "message", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (badgerLog) Infof(string, ...any)  {}
func (badgerLog) Debugf(string, ...any) {}
