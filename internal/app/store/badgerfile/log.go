package badgerfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
)

// A write-ahead log (.mem) and a value log (.vlog) have the same form: a header, and then
// entries. Each has two bytes of meta, the lengths of its key and value, an expiry, the
// key, the value and a checksum. Zeros fill the rest of a file that is in use.
const (
	logHeader = 20
	// keyIDBytes start the header, and are zero without encryption. The rest of it is random.
	keyIDBytes     = 8
	maxEntryHeader = 2 + 3*binary.MaxVarintLen64
	maxKey         = 1 << 16
)

// entrySize reads an entry's header. It gives 0 if that can't be one.
func entrySize(data []byte) (header, key, size int) {
	var lengths [3]uint64
	header = 2
	for i := range lengths {
		n := 0
		if header < len(data) {
			lengths[i], n = binary.Uvarint(data[header:])
		}
		if header += n; n <= 0 {
			return 0, 0, 0
		}
	}
	if lengths[0] <= versionBytes || lengths[0] > maxKey || lengths[1] > 1<<30 || lengths[2] != 0 {
		return 0, 0, 0
	}
	return header, int(lengths[0]), header + int(lengths[0]+lengths[1]) + crc32.Size
}

// readEntry gives the entry that data starts with and its size, which is 0 unless it is intact.
func readEntry(data []byte) (Entry, int) {
	header, key, size := entrySize(data)
	end := size - crc32.Size
	if size == 0 || size > len(data) || crc32.Checksum(data[:end], castagnoli) != binary.BigEndian.Uint32(data[end:]) {
		return Entry{}, 0
	}
	return newEntry(data[header:header+key], data[header+key:end], data[0], data[1]), size
}

func hasBadHeader(data []byte) bool {
	return len(bytes.Trim(data[:min(len(data), keyIDBytes)], "\x00")) > 0
}

// A Log describes a write-ahead log.
type Log struct {
	// Used counts the bytes that Badger would replay.
	Used int64
	// First and Last are the versions of the transactions in them, or 0.
	First, Last uint64
	// Damaged says that the header is wrong, or that more follows them than the one transaction that a crash can tear.
	Damaged bool
}

// ReadLog calls replayed for the entries that Badger would replay from a .mem file, which are
// those of the complete transactions before its first flaw, and dropped for all other intact ones.
func ReadLog(data []byte, replayed, dropped func(Entry)) (log Log) {
	log.Damaged = hasBadHeader(data)
	var open []Entry
	at := logHeader
	for at < len(data) {
		e, size := readEntry(data[at:])
		if size == 0 || len(open) > 0 && open[0].Version != e.Version {
			break
		}
		if at += size; e.meta&metaEndsTxn == 0 {
			open = append(open, e)
		} else if log.Last = e.Version; log.First == 0 {
			log.First = e.Version
		}
		if e.meta&metaInTxn == 0 { // Garbage collection writes outside transactions.
			for _, e := range open {
				replayed(e)
			}
			open, log.Used = open[:0], int64(at)
		}
	}
	var torn uint64
	for _, e := range open {
		torn = e.Version
		dropped(e)
	}
	for end := usedLength(data); at < end; {
		e, size := readEntry(data[at:])
		if at += max(size, 1); size == 0 {
			continue
		}
		if e.meta&(metaInTxn|metaEndsTxn) != 0 {
			log.Damaged, torn = log.Damaged || torn != 0 && torn != e.Version, e.Version
		}
		if e.meta&metaEndsTxn == 0 {
			dropped(e)
		}
	}
	return log
}

// usedLength is the length without the zeros at the end, to within a page.
func usedLength(data []byte) int {
	var zeros [4096]byte
	for bytes.HasSuffix(data, zeros[:]) {
		data = data[:len(data)-len(zeros)]
	}
	return len(data)
}

// ErrBadHeader is for a value log that Badger would take for an encrypted one.
var ErrBadHeader = errors.New("its header is damaged")

// IntactValues gives the length of a .vlog file up to its first flaw, beyond which Badger doesn't keep it.
func IntactValues(path string) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	in := bufio.NewReaderSize(file, 1<<16)
	if start, _ := in.Peek(logHeader); hasBadHeader(start) { // The file may be shorter.
		return 0, ErrBadHeader
	}
	skipped, err := in.Discard(logHeader)
	length := int64(skipped)
	for err == nil {
		var start []byte
		start, err = in.Peek(maxEntryHeader)
		_, _, size := entrySize(start)
		if size == 0 {
			break
		}
		hash, sum := crc32.New(castagnoli), uint32(0)
		if _, err = io.CopyN(hash, in, int64(size-crc32.Size)); err == nil {
			err = binary.Read(in, binary.BigEndian, &sum)
		}
		if err != nil || sum != hash.Sum32() {
			break
		}
		length += int64(size)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return length, err
}

// ReadValue gives the value that an entry points to in a .vlog file, if it is intact.
func ReadValue(path string, key []byte, p Pointer) ([]byte, bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	data := make([]byte, p.Length)
	n, _ := file.ReadAt(data, int64(p.Offset)) // The checksum tells whether it is all there.
	e, size := readEntry(data[:n])
	return e.Value, size > 0 && bytes.Equal(e.Key, key)
}

// ReadDiscard reads the file DISCARD, which counts each value log's dead bytes. It gives the log
// with the most, which is the next that Badger collects, and says whether Badger can use the file.
func ReadDiscard(data []byte) (file uint32, dead int64, usable bool) {
	const size, slot = 1 << 20, 16
	usable = len(data) >= size
	for last := uint64(0); usable && len(data) >= slot && binary.BigEndian.Uint64(data) != 0; data = data[slot:] {
		id, count := binary.BigEndian.Uint64(data), int64(binary.BigEndian.Uint64(data[8:]))
		if usable, last = id > last && id < 1<<32 && count >= 0, id; count > dead {
			file, dead = uint32(id), count
		}
	}
	return file, dead, usable
}
