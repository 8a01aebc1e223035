// Package store keeps hosted worlds and shared documents: in memory, in Badger on
// one machine, or in Redis for several.
//
// A world is a snapshot, a journal of what has happened since, and its latest
// events. The store knows nothing of what their bytes mean. Only the holder of a
// world's [Lease] can write to it, and each [Write] is all or nothing.
package store

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"time"
)

// Format is the version of all that is stored, the bytes that package host hands
// over included. Every release has to open every earlier one, of which the host's
// testdata keeps a store each.
const Format = 2

// The refusals of a [Store]. Any other error leaves it open whether a change was made.
var (
	ErrNotFound = errors.New("not found")
	ErrFull     = errors.New("there is no room for another world")
	ErrFenced   = errors.New("the lease has passed to another owner")
	ErrStale    = errors.New("it is not at the version that the request names")
	// These two come wrapped, with what is damaged or full.
	ErrDamaged = errors.New("the store is damaged")
	ErrNoSpace = errors.New("nothing can be written")
)

// HeldError refuses a lease that another node holds.
type HeldError struct{ Owner Owner }

func (e *HeldError) Error() string { return "the world belongs to the node at " + e.Owner.URL }

// A Store is safe for concurrent use. Byte slices that it takes or gives mustn't be changed.
type Store interface {
	// Kind is memory, badger or redis.
	Kind() string

	// Acquire gives a node a world, with a higher token than any before, so that
	// all earlier leases are void. It refuses with ErrNotFound, ErrFull or a *HeldError.
	Acquire(ctx context.Context, world string, claim Claim) (Lease, error)
	// Renew extends leases, and says of each whether it is still good. One that
	// has run out is good until somebody else acquires the world.
	Renew(ctx context.Context, leases []Lease, term time.Duration) ([]bool, error)
	// Release ends a lease. For a void one it does nothing.
	Release(ctx context.Context, lease Lease) error
	// Write returns once the change is as durable as the store can make it. It
	// refuses with ErrFenced if the lease is void, or the world isn't at w.Serial-1.
	// It may refuse one without a snapshot with ErrDamaged, if earlier parts are lost.
	Write(ctx context.Context, lease Lease, w Write) error
	// Delete removes a world and ends its lease.
	Delete(ctx context.Context, lease Lease) error

	// Worlds lists the worlds in order of id.
	Worlds(ctx context.Context) ([]Info, error)
	// Info describes one world.
	Info(ctx context.Context, world string) (Info, error)
	// Read gives a world as it was after some write. It needs no lease.
	Read(ctx context.Context, world string) (Stored, error)
	// Events gives up to most of the chunks that end after the given count, with
	// the head that they belong to.
	Events(ctx context.Context, world string, after int64, most int) (Head, []Chunk, error)

	// Document reads one document, and Documents lists a shelf by name, without the data.
	Document(ctx context.Context, shelf Shelf, name string) (Document, error)
	Documents(ctx context.Context, shelf Shelf) ([]Document, error)
	// PutDocument stores a document if the present one has the version ifVersion,
	// which may also be Any, Absent or Present, and else refuses with ErrStale.
	// A name never has the same version twice.
	PutDocument(ctx context.Context, shelf Shelf, name string, data []byte, ifVersion string) (version string, created bool, err error)
	// DeleteDocument removes one on the same condition.
	DeleteDocument(ctx context.Context, shelf Shelf, name, ifVersion string) error

	// Announce records that a node lives for the term to come, and lists those
	// that do, in order of id. A term of 0 withdraws the node.
	Announce(ctx context.Context, node Node, term time.Duration) ([]Node, error)

	Close() error
}

// Owner is a node, and where the others reach it.
type Owner struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// Node is what a node tells the others of itself.
type Node struct {
	Owner
	// Knowledge is the same for nodes that have imported the same.
	Knowledge string `json:"knowledge"`
}

// Claim asks for a lease.
type Claim struct {
	Owner Owner
	Term  time.Duration
	// Room, unless it is 0, lets the world be a new one while there are fewer than so many.
	Room int
	// Seize takes the world even from a live owner.
	Seize bool
}

// Lease is the right to write to a world.
type Lease struct {
	World string
	Token int64
	// Head is the world's when the lease was given, and zero if it is new.
	Head Head
}

// Head is how far a world has come.
type Head struct {
	// Serial counts the writes.
	Serial int64 `json:"serial"`
	// Epoch names the history that the events belong to.
	Epoch string `json:"epoch"`
	// Events counts the epoch's events.
	Events int64 `json:"events"`
	// Writers tells which owners wrote which of them, in a form that is the host's.
	Writers string `json:"writers,omitempty"`
	// Running says that the world needs an owner even when nobody asks for it.
	Running bool `json:"running"`
}

// Write is one change to a world.
type Write struct {
	// Head is the new one. With a new Epoch, all earlier events go.
	Head
	// Snapshot, if there is one, replaces the last and empties the journal.
	Snapshot []byte
	// Journal is appended after that.
	Journal [][]byte
	// Chunks are appended to the events.
	Chunks []Chunk
	// Forget lets the chunks go that end at or before this count.
	Forget int64
}

// Chunk is a run of events.
type Chunk struct {
	// End is the count of the epoch's events after its last.
	End  int64
	Data []byte
}

// Stored is what it takes to bring a world back.
type Stored struct {
	Head
	Snapshot []byte
	Journal  [][]byte
	// Loss says why the snapshot and the journal don't lead up to the head, if they
	// don't. The journal then has only the records that follow from the snapshot.
	Loss string
}

// Info is a world's head and its owner, which is zero if its lease has run out.
type Info struct {
	ID string
	Head
	Owner Owner
}

// A Shelf is a set of documents.
type Shelf string

// The shelves.
const (
	Libraries   Shelf = "libraries"
	Corrections Shelf = "corrections"
	// Receipts remember the requests that came with an idempotency key, other than a world's own.
	Receipts Shelf = "receipts"
	// Watched has the baked file that each watched world last took, by the world's id.
	Watched Shelf = "watched"
)

// Document is named bytes with a version.
type Document struct {
	Name, Version string
	Data          []byte
}

// The conditions on a document besides a version.
const (
	Any     = ""
	Absent  = "-"
	Present = "*"
)

// holds checks a condition against a version, which is empty for no document.
func holds(condition, version string) bool {
	return condition == Any || condition == version || condition == Absent && version == "" || condition == Present && version != ""
}

// damaged gives an ErrDamaged that says what is wrong.
func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// FormatError refuses data that a later release wrote.
type FormatError struct{ Found string }

func (e *FormatError) Error() string {
	return fmt.Sprintf("its format is version %.20s, and this release of kbd reads up to %d; use a later release", e.Found, Format)
}

func checkFormat(found string) error {
	var version int
	if _, err := fmt.Sscan(found, &version); err != nil || version > Format {
		return &FormatError{found}
	}
	return nil
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }
