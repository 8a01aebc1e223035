// Package sealed writes a Badger database once, from sorted keys, and opens it
// for reading in any number of processes.
//
// It builds the tables with Badger's own builder, but writes the files itself, and so
// has to write Badger's manifest too. The reason is not speed. Badger's bulk loader,
// StreamWriter, copies tables into memory maps on goroutines of its own, so a full disk
// ends the process with a SIGBUS that no caller can recover from. Here it is an error
// like any other. Badger has no call that adds a finished table to a manifest.
//
// TestTheLinkedBadgerAgrees fails if an upgrade of Badger changes what is assumed here.
package sealed

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"
)

const (
	tableSize = 32 << 20
	// manifestHeader is Badger's magic, no application version, and its format 8.
	manifestHeader = "Bdgr\x00\x00\x00\x08"
	// level is any below the first, where tables don't overlap.
	level = 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A File describes one file of the folder, so that damage can be found.
type File struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Sum is the checksum of the whole file, and TailSum that of its last Tail
	// bytes: the part that is read on opening.
	Sum     uint32 `json:"sum"`
	Tail    int64  `json:"tail"`
	TailSum uint32 `json:"tail_sum"`
}

// A Writer fills an empty folder. The same calls give the same bytes.
type Writer struct {
	dir     string
	builder *table.Builder
	tables  pb.ManifestChangeSet
	files   []File
}

// NewWriter starts a database in dir, which must exist.
func NewWriter(dir string) *Writer { return &Writer{dir: dir} }

// Put adds a key, which must sort after the one before.
func (w *Writer) Put(key, value []byte) error {
	if w.builder == nil {
		w.builder = table.NewTableBuilder(table.Options{TableSize: tableSize, BlockSize: 4 << 10, BloomFalsePositive: 0.01})
	}
	summed := binary.BigEndian.AppendUint32(value[:len(value):len(value)], crc32.Checksum(value, castagnoli))
	w.builder.Add(y.KeyWithTs(key, 1), y.ValueStruct{Value: summed}, 0)
	if w.builder.ReachedCapacity() {
		return w.flush()
	}
	return nil
}

func (w *Writer) flush() error {
	if w.builder == nil {
		return nil
	}
	data := w.builder.Finish()
	w.builder.Close()
	w.builder = nil
	id := uint64(len(w.tables.Changes) + 1)
	w.tables.Changes = append(w.tables.Changes, &pb.ManifestChange{Id: id, Op: pb.ManifestChange_CREATE, Level: level})
	// A table ends with its index and a checksum, each followed by its length.
	tail := 0
	for range 2 {
		tail += 4 + int(binary.BigEndian.Uint32(data[len(data)-tail-4:]))
	}
	return w.write(table.IDToFilename(id), data, tail)
}

func (w *Writer) write(name string, data []byte, tail int) error {
	w.files = append(w.files, describe(name, data, tail))
	return WriteFile(filepath.Join(w.dir, name), data)
}

func describe(name string, data []byte, tail int) File {
	return File{
		Name: name, Size: int64(len(data)), Sum: crc32.Checksum(data, castagnoli),
		Tail: int64(tail), TailSum: crc32.Checksum(data[len(data)-tail:], castagnoli),
	}
}

// Attach saves a file of the caller's beside the tables in dir.
func Attach(dir, name string, data []byte) (File, error) {
	if err := WriteFile(filepath.Join(dir, name), data); err != nil {
		return File{}, err
	}
	return describe(name, data, 0), SyncDir(dir)
}

// Seal finishes the database and lists its files, which are then on the disk.
func (w *Writer) Seal() ([]File, error) {
	if err := w.flush(); err != nil {
		return nil, err
	}
	changes, err := proto.Marshal(&w.tables)
	if err != nil {
		return nil, err
	}
	manifest := binary.BigEndian.AppendUint32([]byte(manifestHeader), uint32(len(changes)))
	manifest = append(binary.BigEndian.AppendUint32(manifest, crc32.Checksum(changes, castagnoli)), changes...)
	if err := w.write(badger.ManifestFilename, manifest, len(manifest)); err != nil {
		return nil, err
	}
	return w.files, SyncDir(w.dir)
}

// WriteFile is os.WriteFile, and waits until the data is on the disk.
func WriteFile(path string, data []byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// SyncDir waits until a folder's entries are on the disk, where the system can.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
