package store

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/app/store/badgerfile"
)

// Salvage reads what is intact in the files of a Badger folder, which it doesn't change, into a
// store in memory. Each world is as it was after one of its writes, without its events. The
// findings say what is damaged, and what is known to be missing or to have gone back.
func Salvage(dir string) (_ Store, findings []string, _ error) {
	lock, err := lockFolder(dir)
	if errors.Is(err, ErrInUse) { // A failing disk may have been made read-only, and then nobody has the lock.
		return nil, nil, err
	}
	defer lock.Close()
	found, err := surveyStore(dir)
	if err != nil {
		return nil, nil, err
	}
	r := &salvager{survey: found, history: map[string][]badgerfile.Entry{}, kept: map[string][]byte{}, findings: found.findings()}
	_, tablesErr := found.readTables(slices.Concat(found.tables, found.strays), r.add)
	_, logsErr := found.readLogs(r.add, r.add)
	if err := cmp.Or(tablesErr, logsErr); err != nil {
		return nil, nil, err
	}
	for _, versions := range r.history {
		slices.SortStableFunc(versions, func(a, b badgerfile.Entry) int { return cmp.Compare(b.Version, a.Version) })
	}
	worlds := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(r.history)) {
		switch kind := key[:1]; {
		case kind == documentKey:
			r.keepDocument(key)
		case (kind == headKey || kind == snapshotKey) && len(key) > hashBytes && !worlds[key[1:1+hashBytes]]:
			worlds[key[1:1+hashBytes]] = true
			r.keepWorld(&localWorld{hash: key[1 : 1+hashBytes]})
		}
	}
	s := newLocal("memory", &memoryTable{values: r.kept})
	return s, r.findings, s.index()
}

type salvager struct {
	*survey
	history  map[string][]badgerfile.Entry // Each key's versions from all the files, newest first.
	kept     map[string][]byte
	findings []string
}

func (r *salvager) add(e badgerfile.Entry) {
	if key := string(e.Key); !strings.HasPrefix(key, chunkKey) && key != commitsKey {
		e.Key, e.Value = nil, slices.Clone(e.Value)
		r.history[key] = append(r.history[key], e)
	}
}

func (r *salvager) note(format string, args ...any) {
	r.findings = append(r.findings, fmt.Sprintf(format, args...))
}

// at gives a key's last version up to a limit, or 0, and its value, which is nil if it is deleted or damaged.
func (r *salvager) at(key string, limit uint64) (version uint64, value []byte) {
	all := r.history[key]
	first, _ := slices.BinarySearchFunc(all, limit, func(e badgerfile.Entry, limit uint64) int { return cmp.Compare(limit, e.Version) })
	for _, e := range all[first:] {
		if e.Version < version || value != nil { // A version can be in several files.
			break
		}
		version, value = e.Version, r.valueOf(key, e)
	}
	return version, value
}

func (r *salvager) valueOf(key string, e badgerfile.Entry) []byte {
	value, intact := e.Value, !e.Deleted()
	if p, ok := e.Pointer(); ok {
		value, intact = badgerfile.ReadValue(r.path(valueLogName(p.File)), []byte(key), p)
	}
	if intact && e.UserMeta != 0 {
		value, intact = unseal([]byte(key), value)
	}
	if !intact {
		return nil
	}
	return value
}

func (r *salvager) keepDocument(key string) {
	shelf, name, _ := strings.Cut(key[1:], "/")
	all := r.history[key]
	for _, e := range all {
		if e.Deleted() {
			break
		} else if _, value := r.at(key, e.Version); value != nil {
			if r.kept[key] = value; e.Version < all[0].Version {
				r.note("%q of the %s is from before its last change", name, shelf)
			}
			return
		}
	}
	if !all[0].Deleted() {
		r.note("%q of the %s is lost", name, shelf)
	}
}

// keepWorld takes the latest head whose snapshot is intact. If no head is left, the world's id is lost with them.
func (r *salvager) keepWorld(w *localWorld) {
	heads, snapshots := r.history[w.key(headKey, 0)], r.history[w.key(snapshotKey, 0)]
	all := slices.Concat(heads[:min(1, len(heads))], snapshots[:min(1, len(snapshots))])
	if len(all) == 0 || slices.MaxFunc(all, func(a, b badgerfile.Entry) int { return cmp.Compare(a.Version, b.Version) }).Deleted() {
		return
	}
	var latest localHead
	for _, e := range heads {
		var head localHead
		if e.Deleted() { // Earlier heads are of another world with this id.
			break
		} else if json.Unmarshal(r.valueOf(w.key(headKey, 0), e), &head) != nil {
			continue
		}
		if latest = cmp.Or(latest, head); head == latest && r.writtenAfter(w, head, e.Version) {
			if _, ok := r.keepState(w, localHead{ID: head.ID, Head: Head{Serial: 1}, Records: math.MaxInt64}, math.MaxUint64); ok {
				r.note("the world %q may have lost its last steps", head.ID)
				return
			}
			latest.Records++ // So that this head is known not to be the last.
		}
		if records, ok := r.keepState(w, head, e.Version); ok {
			if head != latest || records < head.Records {
				r.note("the world %q has lost its last steps", head.ID)
			}
			return
		}
	}
	// A snapshot may have outlived its heads. The journal can only be the last snapshot's.
	head := localHead{ID: cmp.Or(latest.ID, "salvaged-"+hex.EncodeToString([]byte(w.hash[:4]))), Head: Head{Serial: 1}}
	for _, e := range snapshots {
		if head.Records = 0; latest.ID == "" && e.Version == snapshots[0].Version {
			head.Records, e.Version = math.MaxInt64, math.MaxUint64
		}
		if e.Deleted() {
			break
		} else if _, ok := r.keepState(w, head, e.Version); !ok {
			continue
		} else if latest.ID == "" {
			r.note("a world has lost its id, and is now %q", head.ID)
		} else {
			r.note("the world %q has lost its last steps", head.ID)
		}
		return
	}
	r.note("the world %q is lost", head.ID)
}

// writtenAfter reports whether a snapshot or a record is later than a head, whose successors are then lost.
func (r *salvager) writtenAfter(w *localWorld, head localHead, version uint64) bool {
	snapshot, _ := r.at(w.key(snapshotKey, 0), math.MaxUint64)
	record, _ := r.at(w.key(journalKey, head.Records), math.MaxUint64)
	return max(snapshot, record) > version
}

// keepState takes the snapshot of a head, and its records up to the first that is lost.
func (r *salvager) keepState(w *localWorld, head localHead, version uint64) (records int64, ok bool) {
	since, snapshot := r.at(w.key(snapshotKey, 0), version)
	if snapshot == nil || !head.fits(snapshot) {
		return 0, false
	}
	kept := &localWorld{hash: hashOf(head.ID)}
	r.kept[kept.key(snapshotKey, 0)] = snapshot
	for ; records < head.Records; records++ {
		written, record := r.at(w.key(journalKey, records), version)
		if record == nil || written < since {
			break
		}
		r.kept[kept.key(journalKey, records)], since = record, written
	}
	head.Records = records
	r.kept[kept.key(headKey, 0)], _ = json.Marshal(head) // It is plain data.
	return records, true
}
