package sealed

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

func TestReadsAcrossTables(t *testing.T) {
	const keys = 40
	key := func(i int) []byte { return fmt.Appendf(nil, "k%02d", i) }
	value := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, 1<<20) }
	dir := t.TempDir()
	w := NewWriter(dir)
	for i := range keys {
		if err := w.Put(key(i), value(i)); err != nil {
			t.Fatal(err)
		}
	}
	files, err := w.Seal()
	if err != nil || len(files) != 3 {
		t.Fatalf("got %v and %v, want two tables and a manifest", files, err)
	}
	db, err := Open(dir, files)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	next := 5
	err = db.Scan([]byte("k"), key(next), func(k, scanned []byte) error {
		return db.Get(k, func(got []byte) error {
			if !bytes.Equal(k, key(next)) || !bytes.Equal(scanned, value(next)) || !bytes.Equal(got, scanned) {
				return fmt.Errorf("%s is wrong", k)
			}
			next++
			return nil
		})
	})
	if err != nil || next != keys {
		t.Errorf("reached key %d with %v", next, err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The manifest's format is private to Badger. So the linked version has to write the same header,
// and take the folder for one of its own, with every check turned on.
func TestTheLinkedBadgerAgrees(t *testing.T) {
	open := func(dir string) *badger.DB {
		return must(badger.Open(badger.DefaultOptions(dir).WithLogger(nil).WithValueLogFileSize(1 << 20).
			WithCompression(options.None).WithChecksumVerificationMode(options.OnTableAndBlockRead)))
	}
	ours, theirs := t.TempDir(), t.TempDir()
	w := NewWriter(ours)
	if err := w.Put([]byte("key"), []byte("value")); err != nil {
		t.Fatal(err)
	}
	must(w.Seal())
	if err := open(theirs).Close(); err != nil {
		t.Fatal(err)
	}
	if manifest := must(os.ReadFile(filepath.Join(theirs, badger.ManifestFilename))); !bytes.HasPrefix(manifest, []byte(manifestHeader)) {
		t.Fatalf("Badger's manifest is now %q, so knowledge that users have imported may no longer open", manifest)
	}

	db := open(ours)
	defer db.Close()
	if tables := db.Tables(); len(tables) != 1 || tables[0].ID != 1 || tables[0].Level != level || tables[0].KeyCount != 1 {
		t.Errorf("Badger finds the tables %+v", tables)
	}
	txn := db.NewTransaction(false)
	defer txn.Discard()
	if value := must(must(txn.Get([]byte("key"))).ValueCopy(nil)); !bytes.HasPrefix(value, []byte("value")) {
		t.Errorf("Badger reads %q", value)
	}
	if err := db.VerifyChecksum(); err != nil {
		t.Error(err)
	}
}
