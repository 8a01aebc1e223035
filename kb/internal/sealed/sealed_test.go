package sealed

import (
	"bytes"
	"fmt"
	"testing"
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
