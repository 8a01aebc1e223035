package sealed

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sort"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"
)

// Badger must never be shown damaged bytes. It panics on a damaged index, parses
// a block before it looks at the block's checksum, and answers "not found" when
// that checksum is wrong. So this file checks each part before Badger reads it.

func changed(path string) error { return fmt.Errorf("%s has changed since it was written", path) }

// Verify reads every file whole, and compares it with its checksum.
func Verify(dir string, files []File) error {
	for _, f := range files {
		if err := f.copyTo(io.Discard, dir, f.Size, f.Sum); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the contents of a file that [Attach] saved, if they match its checksum.
func (f File) Read(dir string) ([]byte, error) { return f.readEnd(dir, f.Size, f.Sum) }

func (f File) readEnd(dir string, length int64, sum uint32) ([]byte, error) {
	var data bytes.Buffer
	err := f.copyTo(&data, dir, length, sum)
	return data.Bytes(), err
}

// copyTo copies the last length bytes of the file, and fails unless they have the checksum want.
func (f File) copyTo(w io.Writer, dir string, length int64, want uint32) error {
	file, err := os.Open(filepath.Join(dir, f.Name))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() != f.Size {
		return changed(file.Name())
	}
	sum := crc32.New(castagnoli)
	if _, err := io.Copy(io.MultiWriter(sum, w), io.NewSectionReader(file, f.Size-length, length)); err != nil {
		return err
	}
	if sum.Sum32() != want {
		return changed(file.Name())
	}
	return nil
}

// A blockChecker verifies each 4 KiB block of one table the first time that a lookup
// needs it. Reading whole tables instead would slow down every short command.
type blockChecker struct {
	file    *os.File
	index   *fb.TableIndex
	checked []atomic.Bool // by block
}

// newBlockChecker takes a table's verified tail, which starts with its index.
func newBlockChecker(path string, tail []byte) (*blockChecker, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c := &blockChecker{file: file, index: fb.GetRootAsTableIndex(tail, 0)}
	c.checked = make([]atomic.Bool, c.index.OffsetsLength())
	// Badger reads the last block on opening, and the first for a key that lies between two tables.
	if err := cmp.Or(c.check(0), c.check(len(c.checked)-1)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return c, nil
}

func (c *blockChecker) firstKey(block int) []byte {
	var b fb.BlockOffset
	c.index.Offsets(&b, block)
	return y.ParseKey(b.KeyBytes())
}

// checkAround verifies the two blocks that Badger may read to look up key.
func (c *blockChecker) checkAround(key []byte) error {
	next := sort.Search(len(c.checked)-1, func(block int) bool { return bytes.Compare(c.firstKey(block), key) >= 0 })
	if err := c.check(max(next-1, 0)); err != nil {
		return err
	}
	return c.check(next)
}

func (c *blockChecker) check(block int) error {
	if c.checked[block].Load() {
		return nil
	}
	var b fb.BlockOffset
	c.index.Offsets(&b, block)
	data := make([]byte, b.Len())
	if _, err := c.file.ReadAt(data, int64(b.Offset())); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// A block ends with its checksum and then that checksum's length.
	end := int64(len(data) - 4)
	start := end - int64(binary.BigEndian.Uint32(data[end:]))
	var sum pb.Checksum
	if start <= 0 || proto.Unmarshal(data[start:end], &sum) != nil || sum.Sum != uint64(crc32.Checksum(data[:start], castagnoli)) {
		return changed(c.file.Name())
	}
	c.checked[block].Store(true)
	return nil
}
