package sealed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// A DB is a sealed database, safe for concurrent use until it is closed.
type DB struct {
	db  *badger.DB
	txn *badger.Txn // nothing changes, so one serves every reader
}

// Open takes no lock and writes nothing.
func Open(dir string, files []File) (*DB, error) {
	// Badger panics on a table whose index is damaged, in a goroutine of its own.
	for _, f := range files {
		if err := f.check(dir, f.Tail, f.TailSum); err != nil {
			return nil, err
		}
	}
	db, err := badger.Open(badger.DefaultOptions(dir).
		WithReadOnly(true).WithBypassLockGuard(true).
		WithCompression(options.None).WithBlockCacheSize(0).
		WithDetectConflicts(false).WithMetricsEnabled(false).WithLogger(nil))
	if err != nil {
		return nil, err
	}
	return &DB{db, db.NewTransaction(false)}, nil
}

// Verify reads every file whole.
func Verify(dir string, files []File) error {
	for _, f := range files {
		if err := f.check(dir, f.Size, f.Sum); err != nil {
			return err
		}
	}
	return nil
}

func (f File) check(dir string, tail int64, want uint32) error {
	file, err := os.Open(filepath.Join(dir, f.Name))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	if _, err := io.Copy(sum, io.NewSectionReader(file, f.Size-tail, tail)); err != nil {
		return err
	}
	if info.Size() != f.Size || sum.Sum32() != want {
		return fmt.Errorf("%s has changed since it was written", file.Name())
	}
	return nil
}

// Get passes the key's value, if it has one, to use. The value is valid only during the call.
func (d *DB) Get(key []byte, use func(value []byte) error) error {
	item, err := d.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return checked(item, use)
}

// Scan visits in order the keys with a prefix, starting at from, until visit fails.
func (d *DB) Scan(prefix, from []byte, visit func(key, value []byte) error) error {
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
	return d.db.Close()
}
