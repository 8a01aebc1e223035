package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"
)

// A table is the keys and values under a store of one process.
type table interface {
	// get gives ErrNotFound for a key that isn't there.
	get(key string) ([]byte, error)
	// keys lists those with a prefix, in order.
	keys(prefix string) ([]string, error)
	// commit makes changes in order, all or none.
	commit(changes []change) error
	close() error
}

// A change with no value removes its key.
type change struct {
	key   string
	value []byte
}

// The first bytes of keys. A world's go on with a hash of its id, so that the
// removal of all its keys fits one transaction, and then with a number.
const (
	formatKey   = "format"
	headKey     = "h"
	snapshotKey = "s"
	journalKey  = "j"
	chunkKey    = "e"
	documentKey = "d"
	versionKey  = "version"
	commitsKey  = "commits"
)

// local is the store of one process, whose leases therefore needn't be written down.
type local struct {
	kind  string
	table table

	mu     sync.Mutex // Never taken before a localWorld's.
	worlds map[string]*localWorld
	token  int64
	nodes  map[string]announced

	documentsMu sync.RWMutex
	documents   map[string]indexed // By key.
	version     int64              // The last that a document was given.
}

type announced struct {
	Node
	Expires int64 `json:"expires"` // In Unix milliseconds.
}

type localWorld struct {
	// mu guards the world's keys in the table, and all below.
	mu      sync.RWMutex
	hash    string
	head    localHead
	ends    []int64 // Of its chunks.
	removed bool

	// These are guarded by the store's mu, so that a slow write holds up no other world.
	info    Info
	token   int64
	expires time.Time
}

type localHead struct {
	ID string `json:"id"`
	Head
	Records int64 `json:"records"` // In the journal.
	// Snapshot is the snapshot's checksum. Format 1 had none.
	Snapshot uint32 `json:"snapshot,omitempty"`
}

func (h localHead) fits(snapshot []byte) bool {
	return h.Snapshot == 0 || h.Snapshot == checksum(snapshot)
}

const hashBytes = 16

func hashOf(id string) string {
	sum := sha256.Sum256([]byte(id))
	return string(sum[:hashBytes])
}

func (w *localWorld) key(kind string, n int64) string {
	return string(binary.BigEndian.AppendUint64([]byte(kind+w.hash), uint64(n)))
}

// Memory returns a store that ends with the process.
func Memory() Store { return newLocal("memory", &memoryTable{values: map[string][]byte{}}) }

func newLocal(kind string, t table) *local {
	return &local{kind: kind, table: t, worlds: map[string]*localWorld{}, nodes: map[string]announced{}, documents: map[string]indexed{}}
}

// index finds the worlds and the documents that the table holds.
func (s *local) index() error {
	heads, err := s.table.keys(headKey)
	if err != nil {
		return err
	}
	for _, key := range heads {
		w := &localWorld{}
		data, err := s.table.get(key)
		if err == nil {
			err = json.Unmarshal(data, &w.head)
		}
		if err != nil {
			return damaged("a world's head can't be read")
		}
		w.hash, w.info = hashOf(w.head.ID), Info{ID: w.head.ID, Head: w.head.Head}
		chunks, err := s.table.keys(chunkKey + w.hash)
		if err != nil {
			return err
		}
		for _, key := range chunks {
			w.ends = append(w.ends, int64(binary.BigEndian.Uint64([]byte(key[len(key)-8:]))))
		}
		s.worlds[w.head.ID] = w
	}
	return s.indexDocuments()
}

func (s *local) Kind() string { return s.kind }

func (s *local) Close() error { return s.table.close() }

func (s *local) find(id string) *localWorld {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.worlds[id]
}

func (s *local) Acquire(ctx context.Context, id string, c Claim) (Lease, error) {
	s.mu.Lock()
	w := s.worlds[id]
	if w == nil && len(s.worlds) < c.Room {
		w = &localWorld{hash: hashOf(id), head: localHead{ID: id}, info: Info{ID: id}}
		s.worlds[id] = w
	}
	s.mu.Unlock()
	if w == nil && c.Room > 0 {
		return Lease{}, ErrFull
	} else if w == nil {
		return Lease{}, ErrNotFound
	}
	w.mu.Lock() // A write under the last lease has to end first.
	if w.removed {
		w.mu.Unlock()
		return s.Acquire(ctx, id, c)
	}
	defer w.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if owner := w.described().Owner; owner.ID != "" && owner.ID != c.Owner.ID && !c.Seize {
		return Lease{}, &HeldError{owner}
	}
	if w.head.Serial == 0 && c.Room == 0 {
		return Lease{}, ErrNotFound
	}
	s.token++
	w.token, w.info.Owner, w.expires = s.token, c.Owner, time.Now().Add(c.Term)
	return Lease{id, w.token, w.head.Head}, nil
}

func (w *localWorld) described() Info {
	info := w.info
	if !time.Now().Before(w.expires) {
		info.Owner = Owner{}
	}
	return info
}

func (s *local) Renew(_ context.Context, leases []Lease, term time.Duration) ([]bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	good := make([]bool, len(leases))
	for i, l := range leases {
		if w := s.worlds[l.World]; w != nil && w.token == l.Token {
			w.expires, good[i] = time.Now().Add(term), true
		}
	}
	return good, nil
}

// holding runs f with the world locked, if the lease is good.
func (s *local) holding(l Lease, f func(*localWorld) error) error {
	w := s.find(l.World)
	if w == nil {
		return ErrFenced
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.removed || w.token != l.Token { // The token changes only under both locks.
		return ErrFenced
	}
	return f(w)
}

func (s *local) Release(_ context.Context, l Lease) error {
	_ = s.holding(l, func(w *localWorld) error { s.release(w); return nil }) // A void lease has ended already.
	return nil
}

func (s *local) release(w *localWorld) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w.token, w.expires, w.removed = 0, (time.Time{}), w.head.Serial == 0; w.removed {
		delete(s.worlds, w.info.ID)
	}
}

// removals takes away the first so many of the journal's records and of the chunks.
func (w *localWorld) removals(records int64, chunks int) (changes []change) {
	for n := range records {
		changes = append(changes, change{key: w.key(journalKey, n)})
	}
	for _, end := range w.ends[:chunks] {
		changes = append(changes, change{key: w.key(chunkKey, end)})
	}
	return changes
}

func (s *local) Write(_ context.Context, l Lease, write Write) error {
	return s.holding(l, func(w *localWorld) error {
		if write.Serial != w.head.Serial+1 {
			return ErrFenced
		}
		head := localHead{l.World, write.Head, w.head.Records, w.head.Snapshot}
		forgotten, _ := slices.BinarySearch(w.ends, write.Forget+1)
		if write.Epoch != w.head.Epoch {
			forgotten = len(w.ends)
		}
		changes := w.removals(0, forgotten)
		if write.Snapshot != nil {
			changes = append(append(changes, w.removals(head.Records, 0)...), change{w.key(snapshotKey, 0), write.Snapshot})
			head.Records, head.Snapshot = 0, checksum(write.Snapshot)
		}
		for _, record := range write.Journal {
			changes = append(changes, change{w.key(journalKey, head.Records), record})
			head.Records++
		}
		ends := w.ends[forgotten:]
		for _, c := range write.Chunks {
			changes, ends = append(changes, change{w.key(chunkKey, c.End), c.Data}), append(ends, c.End)
		}
		encoded, err := json.Marshal(head)
		if err == nil {
			err = s.table.commit(append(changes, change{w.key(headKey, 0), encoded}))
		}
		if err != nil {
			return err
		}
		w.head, w.ends = head, ends
		s.mu.Lock()
		defer s.mu.Unlock()
		w.info.Head = head.Head
		return nil
	})
}

func (s *local) Delete(_ context.Context, l Lease) error {
	return s.holding(l, func(w *localWorld) error {
		err := s.table.commit(append(w.removals(w.head.Records, len(w.ends)), change{key: w.key(snapshotKey, 0)}, change{key: w.key(headKey, 0)}))
		if err == nil {
			w.head = localHead{}
			s.release(w)
		}
		return err
	})
}

func (s *local) Worlds(context.Context) ([]Info, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list []Info
	for _, w := range s.worlds {
		if w.info.Serial > 0 {
			list = append(list, w.described())
		}
	}
	slices.SortFunc(list, func(a, b Info) int { return cmp.Compare(a.ID, b.ID) })
	return list, nil
}

func (s *local) Info(_ context.Context, id string) (Info, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.worlds[id]; w != nil && w.info.Serial > 0 {
		return w.described(), nil
	}
	return Info{}, ErrNotFound
}

// reading runs f while nothing is written to the world.
func (s *local) reading(id string, f func(*localWorld) error) error {
	w := s.find(id)
	if w == nil {
		return ErrNotFound
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.head.Serial == 0 {
		return ErrNotFound
	}
	return f(w)
}

// isLoss takes the error from reading a key that has to be there.
func isLoss(err error) bool { return errors.Is(err, ErrNotFound) || errors.Is(err, ErrDamaged) }

var partNames = map[string]string{snapshotKey: "the snapshot", journalKey: "the journal", chunkKey: "the event log"}

// part reads a key that has to be there.
func (s *local) part(w *localWorld, kind string, n int64) ([]byte, error) {
	data, err := s.table.get(w.key(kind, n))
	if isLoss(err) || err == nil && kind == snapshotKey && !w.head.fits(data) {
		return nil, damaged("%s of the world %q has been lost or changed on the disk", partNames[kind], w.head.ID)
	}
	return data, err
}

func (s *local) Read(_ context.Context, id string) (stored Stored, err error) {
	err = s.reading(id, func(w *localWorld) (err error) {
		stored = Stored{Head: w.head.Head, Journal: make([][]byte, w.head.Records)}
		stored.Snapshot, err = s.part(w, snapshotKey, 0)
		for n := int64(0); n < w.head.Records && err == nil; n++ {
			stored.Journal[n], err = s.part(w, journalKey, n)
		}
		return err
	})
	return stored, err
}

func (s *local) Events(_ context.Context, id string, after int64, most int) (head Head, chunks []Chunk, err error) {
	err = s.reading(id, func(w *localWorld) error {
		head = w.head.Head
		first, _ := slices.BinarySearch(w.ends, after+1)
		for _, end := range w.ends[first:min(first+most, len(w.ends))] {
			data, err := s.part(w, chunkKey, end)
			if err != nil {
				return err
			}
			chunks = append(chunks, Chunk{end, data})
		}
		return nil
	})
	return head, chunks, err
}

func (s *local) Announce(_ context.Context, node Node, term time.Duration) ([]Node, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.nodes[node.ID] = announced{node, now.Add(term).UnixMilli()}
	var nodes []Node
	for id, n := range s.nodes {
		if n.Expires <= now.UnixMilli() {
			delete(s.nodes, id)
		} else {
			nodes = append(nodes, n.Node)
		}
	}
	return sortedNodes(nodes), nil
}

func sortedNodes(nodes []Node) []Node {
	slices.SortFunc(nodes, func(a, b Node) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}
