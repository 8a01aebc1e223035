package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/kbd/kbd/internal/app/store"
)

const (
	// KeptAnswers is how many answers the store keeps, at least. Steps have [KeptKeys] of their own.
	KeptAnswers = 10_000
	// pruneEvery is how many answers a node stores between two clean-ups.
	pruneEvery = 1000
	// longestClaim is how long a living node's claim on a key holds others off.
	longestClaim = time.Hour
)

// An Answer is what a request with an idempotency key was told, kept for its repetitions.
type Answer struct {
	// Request is a digest that tells a repetition from another use of the key.
	Request string              `json:"request,omitempty"`
	Status  int                 `json:"status,omitempty"`
	Header  map[string][]string `json:"header,omitempty"`
	Body    []byte              `json:"body,omitempty"`
}

// keyRecord is the document for one key: a node's claim while the request runs, and then its answer.
type keyRecord struct {
	Node   string    `json:"node,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	Answer *Answer   `json:"answer,omitempty"`
}

// Answers makes requests harmless to repeat, on any node and after a restart.
type Answers struct {
	host *Host

	mu      sync.Mutex
	running map[string]chan struct{} // By key. Each is closed when its request ends.
	stored  int
}

// NewAnswers keeps answers in the host's store.
func NewAnswers(h *Host) *Answers { return &Answers{host: h, running: map[string]chan struct{}{}} }

// Once returns the answer that is kept for a key. If there is none it returns nil, after calling
// apply and keeping what that gives. apply gives nil for a request that was refused, whose key
// stays new. With urgent, apply is called even if the store can't be written, as when it is full.
func (a *Answers) Once(ctx context.Context, key []string, urgent bool, apply func() *Answer) (*Answer, error) {
	name, s := digest(key), a.host.store
	done, err := a.takeTurn(ctx, name)
	if err != nil {
		return nil, err
	}
	defer done()
	first, version, err := a.find(ctx, name)
	if first != nil || err != nil {
		return first, err
	}
	if a.host.Shared() {
		version, err = a.put(ctx, name, keyRecord{Node: a.host.Health().Self.ID, Since: time.Now()}, version)
		if errors.Is(err, store.ErrStale) {
			return nil, errKeyInUse
		} else if err != nil && !urgent {
			return nil, a.host.failure(ctx, err)
		}
	}
	var answer *Answer
	defer func() { // Also after a panic, or when the client has gone.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storePatience)
		defer cancel()
		if answer != nil {
			_, err := a.put(ctx, name, keyRecord{Answer: answer}, store.Any)
			_ = a.host.failure(ctx, cmp.Or(err, a.prune(ctx))) // The change is made, so its client has to hear that.
		} else if a.host.Shared() && version != "" {
			_ = s.DeleteDocument(ctx, store.Receipts, name, version) // Or else the claim runs out.
		}
	}()
	answer = apply()
	return nil, nil //nolint:nilnil // There was no earlier answer.
}

var errKeyInUse = refuse(ErrUnavailable, "another node is still working on a request with this Idempotency-Key; try again")

// takeTurn waits for any request with the same key on this node.
func (a *Answers) takeTurn(ctx context.Context, name string) (done func(), _ error) {
	for {
		a.mu.Lock()
		ended, busy := a.running[name]
		if !busy {
			ended = make(chan struct{})
			a.running[name] = ended
		}
		a.mu.Unlock()
		if !busy {
			return func() {
				a.mu.Lock()
				defer a.mu.Unlock()
				delete(a.running, name)
				close(ended)
			}, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// find gives a key's answer or, if it has none, the version that a claim has to replace.
func (a *Answers) find(ctx context.Context, name string) (_ *Answer, version string, _ error) {
	d, err := a.host.store.Document(ctx, store.Receipts, name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, store.Absent, nil
	}
	var record keyRecord
	if err == nil {
		err = json.Unmarshal(d.Data, &record)
	}
	if err != nil {
		return nil, "", a.host.failure(ctx, err)
	}
	health := a.host.Health()
	lives := slices.ContainsFunc(health.Nodes, func(n store.Node) bool { return n.ID == record.Node })
	if record.Answer == nil && lives && record.Node != health.Self.ID && time.Since(record.Since) < longestClaim {
		return nil, "", errKeyInUse
	}
	return record.Answer, d.Version, nil
}

func (a *Answers) put(ctx context.Context, name string, record keyRecord, ifVersion string) (version string, _ error) {
	data, err := json.Marshal(record)
	if err == nil {
		version, _, err = a.host.store.PutDocument(ctx, store.Receipts, name, data, ifVersion)
	}
	return version, err
}

// prune deletes the oldest answers now and then.
func (a *Answers) prune(ctx context.Context) error {
	a.mu.Lock()
	due := a.stored%pruneEvery == 0
	a.stored++
	a.mu.Unlock()
	if !due {
		return nil
	}
	all, err := a.host.store.Documents(ctx, store.Receipts)
	// Versions are numbers that grow with time.
	slices.SortFunc(all, func(a, b store.Document) int {
		return cmp.Or(len(a.Version)-len(b.Version), cmp.Compare(a.Version, b.Version))
	})
	for i := 0; err == nil && i < len(all)-KeptAnswers; i++ {
		if err = a.host.store.DeleteDocument(ctx, store.Receipts, all[i].Name, store.Any); errors.Is(err, store.ErrNotFound) {
			err = nil // Another node came first.
		}
	}
	return err
}
