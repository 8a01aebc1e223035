// Package badgerfile reads the files of a Badger database, without opening it and
// without changing them. Badger itself can't be asked whether they are whole: it
// cuts off or deletes what it doesn't understand, or ends the process.
//
// It knows Badger 4's formats, without compression or encryption.
package badgerfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/dgraph-io/badger/v4/fb"
)

// An Entry is one version of a key. Its slices are good only during the call that is given it.
type Entry struct {
	Key []byte
	// Version is the same for all the entries of a transaction, and higher for a later one.
	Version  uint64
	UserMeta byte
	// Value is the value, unless the entry has a Pointer to it.
	Value []byte
	meta  byte
}

// The bits of Entry.meta.
const (
	metaDeleted = 1 << 0
	metaPointer = 1 << 1
	metaInTxn   = 1 << 6
	metaEndsTxn = 1 << 7
)

// Deleted reports whether the entry removes its key.
func (e Entry) Deleted() bool { return e.meta&metaDeleted != 0 }

// A Pointer is the place of an entry in a value log.
type Pointer struct{ File, Length, Offset uint32 }

// Pointer gives the place of the value, if that is in a value log.
func (e Entry) Pointer() (Pointer, bool) {
	if e.meta&metaPointer == 0 || len(e.Value) < 12 {
		return Pointer{}, false
	}
	order := binary.NativeEndian
	return Pointer{order.Uint32(e.Value), order.Uint32(e.Value[4:]), order.Uint32(e.Value[8:])}, true
}

// versionBytes end every stored key.
const versionBytes = 8

func newEntry(key, value []byte, meta, userMeta byte) Entry {
	cut := len(key) - versionBytes
	return Entry{key[:cut], math.MaxUint64 - binary.BigEndian.Uint64(key[cut:]), userMeta, value, meta}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ReadTable calls each for the entries in the intact blocks of an .sst file, and reports whether it is whole.
//
// A table is a run of blocks, an index of them, the index's length and the index's checksum.
func ReadTable(data []byte, each func(Entry)) (whole bool) {
	rest, sum, ok := cutChecksum(data)
	index, length := cutLength(rest)
	if !ok || length == 0 || length > len(index) || crc32.Checksum(index[len(index)-length:], castagnoli) != sum {
		searchBlocks(data, each)
		return false
	}
	blocks, whole := fb.GetRootAsTableIndex(index[len(index)-length:], 0), true
	var place fb.BlockOffset
	for i := range blocks.OffsetsLength() {
		blocks.Offsets(&place, i)
		start, end := int(place.Offset()), int(place.Offset())+int(place.Len())
		whole = end <= len(data) && readBlock(data[start:end], each) && whole
	}
	return whole
}

// cutLength takes a big-endian number off the end.
func cutLength(data []byte) (rest []byte, length int) {
	if len(data) < 4 {
		return nil, 0
	}
	return data[:len(data)-4], int(binary.BigEndian.Uint32(data[len(data)-4:]) & math.MaxInt32)
}

// cutChecksum takes a checksum and its length off the end. It is a protobuf message with one varint, which is left out if 0.
func cutChecksum(data []byte) (rest []byte, sum uint32, ok bool) {
	const sumField = 0x10
	rest, length := cutLength(data)
	if len(data) < 4 || length > len(rest) || data[len(data)-4] != 0 {
		return nil, 0, false
	} else if length == 0 {
		return rest, 0, true
	}
	rest, message := rest[:len(rest)-length], rest[len(rest)-length:]
	value, n := binary.Uvarint(message[1:])
	return rest, uint32(value), message[0] == sumField && n > 0 && n == length-1 && value <= math.MaxUint32
}

// readBlock reads entries, their offsets, their count and a checksum. Each key shares a prefix with the block's first.
func readBlock(block []byte, each func(Entry)) bool {
	body, sum, ok := cutChecksum(block)
	entries, count := cutLength(body)
	if !ok || count == 0 || count > len(entries)/4 || crc32.Checksum(body, castagnoli) != sum {
		return false
	}
	order := binary.NativeEndian
	entries, offsets := entries[:len(entries)-4*count], entries[len(entries)-4*count:]
	var first, key []byte
	for i := range count {
		end := len(entries)
		if i+1 < count {
			end = int(order.Uint32(offsets[4*i+4:]))
		}
		e := entries[order.Uint32(offsets[4*i:]):end]
		shared, own := int(order.Uint16(e)), int(order.Uint16(e[2:]))
		if key = append(append(key[:0], first[:shared]...), e[4:4+own]...); i == 0 {
			first = slices.Clone(key)
		}
		value := e[4+own:]
		_, expiry := binary.Uvarint(value[2:])
		each(newEntry(key, value[2+expiry:], value[0], value[1]))
	}
	return true
}

// searchBlocks finds blocks without the index: each ends with something that looks like a checksum, and starts after another.
func searchBlocks(data []byte, each func(Entry)) {
	const maxStarts = 64
	starts := []int{0}
	for at := 0; ; at++ {
		found := bytes.Index(data[at:], []byte{0, 0, 0})
		if at += found; found < 0 || at+4 > len(data) {
			return
		}
		end := at + 4
		if _, _, ok := cutChecksum(data[:end]); !ok || data[end-1] == 0 {
			continue
		}
		if slices.ContainsFunc(starts, func(start int) bool { return readBlock(data[start:end], each) }) {
			starts = starts[:0]
		}
		starts = append(starts[max(0, len(starts)-maxStarts):], end)
	}
}
