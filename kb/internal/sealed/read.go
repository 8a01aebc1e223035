package sealed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"runtime/debug"
	"sort"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
)

// A DB is a sealed database, safe for concurrent use until it is closed.
type DB struct {
	db        *badger.DB
	txn       *badger.Txn     // nothing changes, so one serves every reader
	tables    []*blockChecker // in the order of their keys
	verifyAll func() error
}

// Open takes no lock and writes nothing.
func Open(dir string, files []File) (*DB, error) {
	d := &DB{verifyAll: sync.OnceValue(func() error { return Verify(dir, files) })}
	if err := d.open(dir, files); err != nil {
		return nil, errors.Join(err, d.closeTables())
	}
	return d, nil
}

func (d *DB) open(dir string, files []File) (err error) {
	for _, f := range files {
		tail, err := f.readEnd(dir, f.Tail, f.TailSum)
		if err != nil {
			return err
		}
		if _, isTable := table.ParseFileID(f.Name); isTable {
			checker, err := newBlockChecker(filepath.Join(dir, f.Name), tail)
			if err != nil {
				return err
			}
			d.tables = append(d.tables, checker)
		}
	}
	if len(d.tables) == 0 {
		return fmt.Errorf("%s has no tables", dir)
	}
	d.db, err = badger.Open(badger.DefaultOptions(dir).
		WithReadOnly(true).WithBypassLockGuard(true).
		WithCompression(options.None).WithBlockCacheSize(0).
		WithDetectConflicts(false).WithMetricsEnabled(false).WithLogger(nil))
	if err == nil {
		d.txn = d.db.NewTransaction(false)
	}
	return err
}

// Get passes the key's value, if it has one, to use. The value is valid only during the call.
func (d *DB) Get(key []byte, use func(value []byte) error) (err error) {
	defer catchFault(debug.SetPanicOnFault(true), &err)
	later := d.tables[1:]
	holder := sort.Search(len(later), func(i int) bool { return bytes.Compare(later[i].firstKey(0), key) > 0 })
	if err := d.tables[holder].checkAround(key); err != nil {
		return err
	}
	item, err := d.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return checked(item, use)
}

// catchFault turns a failed read of a memory map into an error. That happens when a
// table is cut short while it is open, or its disk goes away, and would end the process.
func catchFault(panickedOnFault bool, err *error) {
	debug.SetPanicOnFault(panickedOnFault)
	switch r := recover().(type) {
	case nil:
	case interface{ Addr() uintptr }:
		*err = errors.New("one of its files can no longer be read")
	default:
		panic(r)
	}
}

// Scan visits in order the keys with a prefix, starting at from, until visit fails.
// The first scan verifies the whole database.
func (d *DB) Scan(prefix, from []byte, visit func(key, value []byte) error) (err error) {
	defer catchFault(debug.SetPanicOnFault(true), &err)
	if err := d.verifyAll(); err != nil {
		return err
	}
	it := d.txn.NewIterator(badger.IteratorOptions{Prefix: prefix})
	defer it.Close()
	for it.Seek(from); it.Valid(); it.Next() {
		item := it.Item()
		if err := checked(item, func(value []byte) error { return visit(item.Key(), value) }); err != nil {
			return err
		}
	}
	return nil
}

func checked(item *badger.Item, use func(value []byte) error) error {
	return item.Value(func(summed []byte) error {
		n := len(summed) - 4
		if n < 0 || crc32.Checksum(summed[:n], castagnoli) != binary.BigEndian.Uint32(summed[n:]) {
			return fmt.Errorf("the value of %q has changed since it was written", item.Key())
		}
		return use(summed[:n])
	})
}

// Close unmaps the tables.
func (d *DB) Close() error {
	d.txn.Discard()
	return errors.Join(d.db.Close(), d.closeTables())
}

func (d *DB) closeTables() (err error) {
	for _, t := range d.tables {
		err = errors.Join(err, t.file.Close())
	}
	return err
}
