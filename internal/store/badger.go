package store

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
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

// OpenBadger opens the store in a folder, which it makes if need be.
func OpenBadger(dir string, log *slog.Logger) (Store, error) {
	s, err := openBadger(dir, log)
	if err != nil {
		return nil, fmt.Errorf("the store of worlds in %s: %w", dir, err)
	}
	return s, nil
}

func openBadger(dir string, log *slog.Logger) (_ *local, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	t := &badgerTable{lock: flock.New(filepath.Join(dir, "kbd.lock")), commits: make(chan *commit), closing: make(chan struct{})}
	if locked, err := t.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrInUse
	}
	if err = removeEmptyLogs(dir); err == nil {
		// A transaction may be 15% of a memtable, with values past the threshold counting as pointers.
		// Our lock stands in for Badger's, which outlasts Close while a child process is being started.
		t.db, err = badger.Open(badger.DefaultOptions(dir).WithBypassLockGuard(true).WithSyncWrites(true).WithDetectConflicts(false).
			WithMemTableSize(16 << 20).WithNumMemtables(2).WithValueThreshold(2 << 10).WithValueLogFileSize(256 << 20).WithValueLogMaxEntries(20_000).
			WithNumLevelZeroTables(2).WithNumCompactors(2).WithCompression(options.None).WithBlockCacheSize(0).
			WithMetricsEnabled(false).WithLogger(badgerLog{log}))
	}
	if err != nil {
		return nil, errors.Join(err, t.lock.Close())
	}
	t.workers.Go(t.write)
	t.workers.Go(t.collect)
	s := newLocal("badger", t)
	if err = t.stamp(); err == nil {
		err = s.index()
	}
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	return s, nil
}

// removeEmptyLogs clears up after a process that was killed while Badger made or
// removed a file. Such a file holds nothing, and Badger would refuse to start.
func removeEmptyLogs(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !slices.Contains([]string{".mem", ".vlog"}, filepath.Ext(entry.Name())) {
			continue
		}
		if info, statErr := entry.Info(); statErr == nil && info.Size() == 0 {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

type badgerTable struct {
	db      *badger.DB
	lock    *flock.Flock
	commits chan *commit
	closing chan struct{}
	closed  atomic.Bool
	workers sync.WaitGroup
	reading sync.RWMutex // Keeps the database open.
}

type commit struct {
	changes []change
	done    chan error
}

// stamp checks the format's version, and gives a new store this release's.
func (t *badgerTable) stamp() error {
	found, err := t.get(formatKey)
	if errors.Is(err, ErrNotFound) {
		return t.commit([]change{{formatKey, []byte(strconv.Itoa(Format))}})
	} else if err != nil {
		return err
	}
	return checkFormat(string(found))
}

func (t *badgerTable) view(f func(*badger.Txn) error) error {
	t.reading.RLock()
	defer t.reading.RUnlock()
	return t.db.View(f)
}

func (t *badgerTable) get(key string) (value []byte, err error) {
	err = t.view(func(txn *badger.Txn) error {
		item, err := txn.Get([]byte(key))
		if errors.Is(err, badger.ErrKeyNotFound) {
			return ErrNotFound
		} else if err == nil {
			value, err = item.ValueCopy(nil)
		}
		return err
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
	for {
		select {
		case <-t.closing:
			return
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
	err := t.db.Update(func(txn *badger.Txn) (err error) {
		for _, c := range group {
			for _, ch := range c.changes {
				if ch.value == nil {
					err = txn.Delete([]byte(ch.key))
				} else {
					err = txn.Set([]byte(ch.key), ch.value)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil && len(group) > 1 { // Too much at once, or the fault of one.
		t.transact(group[:len(group)/2])
		t.transact(group[len(group)/2:])
		return
	}
	for _, c := range group {
		c.done <- err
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
			for again := true; again; {
				again = t.db.RunValueLogGC(0.5) == nil
			}
		}
	}
}

func (t *badgerTable) close() error {
	if t.closed.Swap(true) {
		return errClosed
	}
	close(t.closing)
	t.workers.Wait()
	t.reading.Lock()
	defer t.reading.Unlock()
	return errors.Join(t.db.Close(), t.lock.Close())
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
