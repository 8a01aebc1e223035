package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func testLog(t *testing.T) *slog.Logger { return slog.New(slog.NewTextHandler(t.Output(), nil)) }

// A subject is a store under test. reopen closes it and opens it again, unless it lives in memory.
type subject struct {
	*testing.T
	store.Store
	reopen func()
}

// TestConformance holds every store to the same promises.
func TestConformance(t *testing.T) {
	inRedis := func(masters int) func(*testing.T) func() store.Store {
		return func(t *testing.T) func() store.Store {
			r := redistest.For(t, masters)
			return func() store.Store { return must(store.OpenRedis(t.Context(), r.URL(), testLog(t))) }
		}
	}
	for kind, prepare := range map[string]func(*testing.T) func() store.Store{
		"memory": func(*testing.T) func() store.Store { return sync.OnceValue(store.Memory) },
		"badger": func(t *testing.T) func() store.Store {
			dir := t.TempDir()
			return func() store.Store { return must(store.OpenBadger(dir, testLog(t))) }
		},
		"redis":   inRedis(0),
		"cluster": inRedis(3),
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			open := prepare(t)
			s := &subject{Store: open()}
			s.reopen = func() { s.want(s.Close(), nil); s.Store = open() }
			defer func() { s.Close() }()
			for name, promise := range map[string]func(*subject){
				"leases": leases, "one winner": oneWinner, "room": room, "random writes": randomWrites,
				"large writes": largeWrites, "documents": documents, "nodes": nodes, "copied receipts": copiedReceipts,
			} {
				t.Run(name, func(t *testing.T) {
					s.T = t
					promise(s)
					for _, w := range must(s.Worlds(t.Context())) {
						s.want(s.Delete(t.Context(), must(s.Acquire(t.Context(), w.ID, store.Claim{Owner: a, Term: time.Hour, Seize: true}))), nil)
					}
				})
			}
		})
	}
}

func (s *subject) want(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Fatalf("got %v, want %v", err, want)
	}
}

func (s *subject) same(got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Fatalf("got\n%.2000s\nwant\n%.2000s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (s *subject) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("never:", what)
		}
	}
}

func errOf[T any](_ T, err error) error { return err }

var a, b = store.Owner{ID: "a", URL: "http://a"}, store.Owner{ID: "b", URL: "http://b"}

func claim(o store.Owner) store.Claim { return store.Claim{Owner: o, Term: time.Hour, Room: 100} }

func write(serial int64, snapshot string) store.Write {
	return store.Write{Head: store.Head{Serial: serial, Epoch: "e"}, Snapshot: []byte(snapshot)}
}

func leases(s *subject) {
	ctx, id := s.Context(), "odd {id}/é\x00*"
	s.want(errOf(s.Acquire(ctx, id, store.Claim{Owner: a, Term: time.Hour})), store.ErrNotFound)
	first := must(s.Acquire(ctx, id, claim(a)))
	s.want(errOf(s.Info(ctx, id)), store.ErrNotFound)
	s.want(s.Write(ctx, first, write(1, "one")), nil)
	s.want(s.Write(ctx, first, write(1, "again")), store.ErrFenced)
	s.want(s.Write(ctx, first, write(3, "gap")), store.ErrFenced)
	s.same(errOf(s.Acquire(ctx, id, claim(b))), &store.HeldError{Owner: a})

	lapse := func(l store.Lease) {
		s.same(must(s.Renew(ctx, []store.Lease{l}, time.Millisecond)), []bool{true})
		s.eventually("the lease runs out", func() bool { return must(s.Info(ctx, id)).Owner == store.Owner{} })
	}
	lapse(first)
	s.want(s.Write(ctx, first, write(2, "two")), nil) // Nobody has taken it.
	lapse(first)
	second := must(s.Acquire(ctx, id, claim(b)))
	s.same(second.Head, write(2, "").Head)
	s.want(s.Write(ctx, first, write(3, "thawed")), store.ErrFenced)
	s.want(s.Delete(ctx, first), store.ErrFenced)
	s.want(s.Release(ctx, first), nil)
	s.same(must(s.Renew(ctx, []store.Lease{first, second, {World: "none"}}, time.Hour)), []bool{false, true, false})
	s.same(must(s.Worlds(ctx)), []store.Info{{ID: id, Head: second.Head, Owner: b}})
	s.same(string(must(s.Read(ctx, id)).Snapshot), "two")

	third := must(s.Acquire(ctx, id, claim(b))) // An owner fences its own writes that may be under way.
	s.want(s.Write(ctx, second, write(3, "late")), store.ErrFenced)
	s.want(s.Release(ctx, third), nil)
	s.want(s.Write(ctx, third, write(3, "released")), store.ErrFenced)
	fourth := must(s.Acquire(ctx, id, claim(a)))
	fifth := must(s.Acquire(ctx, id, store.Claim{Owner: b, Term: time.Hour, Seize: true}))
	s.want(s.Write(ctx, fourth, write(3, "seized")), store.ErrFenced)
	s.want(s.Delete(ctx, fifth), nil)
	s.want(errOf(s.Read(ctx, id)), store.ErrNotFound)
	s.want(s.Write(ctx, fifth, write(1, "deleted")), store.ErrFenced)
	sixth := must(s.Acquire(ctx, id, claim(a)))
	s.want(s.Write(ctx, first, write(1, "from another life")), store.ErrFenced)
	s.want(s.Release(ctx, sixth), nil)
	tokens := []int64{first.Token, second.Token, third.Token, fourth.Token, fifth.Token, sixth.Token}
	s.same(slices.Compact(slices.Sorted(slices.Values(tokens))), tokens)
}

func oneWinner(s *subject) {
	var all sync.WaitGroup
	var leased, edited atomic.Int32
	version, _, err := s.PutDocument(s.Context(), store.Corrections, "raced", []byte("0"), store.Any)
	s.want(err, nil)
	for i := range 16 {
		all.Go(func() {
			if l, err := s.Acquire(s.Context(), "raced", claim(store.Owner{ID: strconv.Itoa(i)})); err == nil && s.Write(s.Context(), l, write(1, "mine")) == nil {
				leased.Add(1)
			}
			if _, _, err := s.PutDocument(s.Context(), store.Corrections, "raced", []byte("mine"), version); err == nil {
				edited.Add(1)
			}
		})
	}
	all.Wait()
	s.same([]int32{leased.Load(), edited.Load()}, []int32{1, 1})
}

func room(s *subject) {
	ctx, two := s.Context(), store.Claim{Owner: a, Term: time.Hour, Room: 2}
	made, promised := must(s.Acquire(ctx, "made", two)), must(s.Acquire(ctx, "promised", two))
	s.want(s.Write(ctx, made, write(1, "x")), nil)
	s.want(errOf(s.Acquire(ctx, "third", two)), store.ErrFull)
	s.same(len(must(s.Worlds(ctx))), 1)
	made = must(s.Acquire(ctx, "made", two))
	s.want(s.Release(ctx, promised), nil)
	s.want(s.Write(ctx, must(s.Acquire(ctx, "third", two)), write(1, "x")), nil)
	s.want(s.Delete(ctx, made), nil)
	s.want(s.Write(ctx, must(s.Acquire(ctx, "fourth", two)), write(1, "x")), nil)
}

// randomWrites compares several worlds, written at once, with plain slices.
func randomWrites(s *subject) {
	type model struct {
		store.Stored
		chunks []store.Chunk
	}
	models, ctx := make([]model, 4), s.Context()
	for round := range uint64(2) {
		var all sync.WaitGroup
		for i := range models {
			all.Go(func() {
				m, random := &models[i], rand.New(rand.NewPCG(round, uint64(i)))
				data := func() []byte { return bytes.Repeat([]byte{byte(random.Uint32())}, 1+random.IntN(5000)) }
				lease := must(s.Acquire(ctx, strconv.Itoa(i), claim(a)))
				for range 40 {
					var w store.Write
					if m.Serial++; m.Serial == 1 || random.IntN(25) == 0 {
						m.Epoch, m.Events, m.chunks = strconv.Itoa(random.Int()), 0, nil
					}
					if m.Running = random.IntN(2) == 0; m.Serial == 1 || random.IntN(10) == 0 {
						w.Snapshot = data()
						m.Snapshot, m.Journal = w.Snapshot, nil
					}
					w.Forget = max(0, m.Events-30)
					for range random.IntN(4) {
						m.Events += 1 + random.Int64N(5)
						w.Journal, w.Chunks = append(w.Journal, data()), append(w.Chunks, store.Chunk{End: m.Events, Data: data()})
					}
					w.Head, m.Journal = m.Head, append(m.Journal, w.Journal...)
					m.chunks = append(slices.DeleteFunc(m.chunks, func(c store.Chunk) bool { return c.End <= w.Forget }), w.Chunks...)
					if err := s.Write(ctx, lease, w); err != nil {
						s.Error(err)
					}
				}
			})
		}
		all.Wait()
		s.reopen()
		for i, m := range models {
			s.same(fmt.Sprint(must(s.Read(ctx, strconv.Itoa(i)))), fmt.Sprint(m.Stored))
			for _, after := range []int64{0, m.Events - 7, m.Events} {
				head, chunks, err := s.Events(ctx, strconv.Itoa(i), max(after, 0), 5)
				want := slices.DeleteFunc(slices.Clone(m.chunks), func(c store.Chunk) bool { return c.End <= after })
				s.same(fmt.Sprint(head, chunks, err), fmt.Sprint(m.Head, want[:min(5, len(want))], nil))
			}
		}
	}
}

// largeWrites makes a world with as many parts as a host ever keeps, and replaces it in one write.
func largeWrites(s *subject) {
	ctx, head := s.Context(), store.Head{Epoch: "long"}
	lease := must(s.Acquire(ctx, "large", claim(a)))
	snapshot := bytes.Repeat([]byte("large"), 1<<20)
	for i := range 5 {
		w := store.Write{Journal: slices.Repeat([][]byte{[]byte("j")}, 860)}
		for range 4060 {
			head.Events++
			w.Chunks = append(w.Chunks, store.Chunk{End: head.Events, Data: []byte("e")})
		}
		if head.Serial++; i == 0 {
			w.Snapshot = snapshot
		}
		w.Head = head
		s.want(s.Write(ctx, lease, w), nil)
	}
	stored := must(s.Read(ctx, "large"))
	s.same([]any{bytes.Equal(stored.Snapshot, snapshot), len(stored.Journal)}, []any{true, 4300})
	s.want(s.Write(ctx, lease, write(6, "small")), nil)
	_, chunks, err := s.Events(ctx, "large", 0, 10)
	s.same([]any{len(chunks), len(must(s.Read(ctx, "large")).Journal), err}, []any{0, 0, nil})
}

func documents(s *subject) {
	ctx, shelf := s.Context(), store.Libraries
	put := func(name, data, ifVersion string, want error, wantCreated bool) string {
		s.Helper()
		version, created, err := s.PutDocument(ctx, shelf, name, []byte(data), ifVersion)
		s.want(err, want)
		s.same(created, wantCreated)
		return version
	}
	s.want(errOf(s.Document(ctx, shelf, "b")), store.ErrNotFound)
	put("b", "x", store.Present, store.ErrStale, false)
	one := put("b", "one", store.Absent, nil, true)
	put("b", "x", store.Absent, store.ErrStale, false)
	two := put("b", "two \xff\r\n", one, nil, false)
	put("b", "x", one, store.ErrStale, false)
	other := put("a/é", "", store.Any, nil, true)
	s.reopen()
	s.same(must(s.Document(ctx, shelf, "b")), store.Document{Name: "b", Version: two, Data: []byte("two \xff\r\n")})
	s.same(must(s.Documents(ctx, shelf)), []store.Document{{Name: "a/é", Version: other}, {Name: "b", Version: two}})
	s.want(errOf(s.Document(ctx, store.Corrections, "b")), store.ErrNotFound)
	s.want(s.DeleteDocument(ctx, shelf, "b", one), store.ErrStale)
	s.want(s.DeleteDocument(ctx, shelf, "b", two), nil)
	s.want(s.DeleteDocument(ctx, shelf, "b", store.Any), store.ErrNotFound)
	if again := put("b", "one", store.Any, nil, true); again == one || again == two {
		s.Errorf("the version %s came twice", again)
	}
}

func nodes(s *subject) {
	ctx, first, second := s.Context(), store.Node{Owner: a, Knowledge: "k"}, store.Node{Owner: b}
	must(s.Announce(ctx, second, time.Hour))
	s.same(must(s.Announce(ctx, first, time.Hour)), []store.Node{first, second})
	must(s.Announce(ctx, second, time.Millisecond))
	s.eventually("the silent node goes", func() bool { return len(must(s.Announce(ctx, first, time.Hour))) == 1 })
	s.same(len(must(s.Announce(ctx, first, 0))), 0)
}

func copiedReceipts(s *subject) {
	ctx, from := s.Context(), store.Memory()
	_, _, err := from.PutDocument(ctx, store.Receipts, "key", []byte("answer"), store.Absent)
	s.want(err, nil)
	for range 2 {
		s.same(must(store.Copy(ctx, s.Store, from)), store.Copied{})
	}
	s.reopen()
	s.same(string(must(s.Document(ctx, store.Receipts, "key")).Data), "answer")
}
