package sim

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// physics runs the processes. It keeps, for each, the pairs that it could go on
// among: those whose first participant passes the gate, which is the part of the
// condition that is about that one alone. The pairs are only a cache. Each tick
// judges all of them by the whole condition, so spare ones change nothing.
type physics struct {
	*State
	runs []*processRun
	// stirred has the instances whose pairs may have changed, and isStirred the same by index.
	stirred   []Handle
	isStirred []bool
	warm      int  // How many first participants there are, over all processes.
	unbound   bool // Whether values have moved in memory since the cells were found.
	running   map[runningKey]int
}

type runningKey struct {
	who     Handle
	process string
}

// processRun is one process in a running world.
type processRun struct {
	*model.Process
	*physics
	firsts map[Handle]bool // Those that passed the gate.
	pairs  []pair          // In the order of their ages.
	program
}

type pair struct {
	who    [2]Handle // The second is none for a process with one participant.
	ages   [2]int64
	*spell // Nil unless the process is going on.
}

// spell is a time for which a process goes on without a break.
type spell struct {
	ids   [2]string
	since model.Ticks
}

func (p pair) compare(q pair) int {
	return cmp.Or(cmp.Compare(p.ages[0], q.ages[0]), cmp.Compare(p.ages[1], q.ages[1]))
}

// newPhysics has the processes of a world run. It gives nil if there are none.
func newPhysics(s *State) *physics {
	if len(s.Model.Processes.All) == 0 {
		return nil
	}
	ph := &physics{State: s, running: map[runningKey]int{}}
	for _, p := range s.Model.Processes.All {
		ph.runs = append(ph.runs, &processRun{Process: p, physics: ph, firsts: map[Handle]bool{}})
	}
	s.Store.Track(ph)
	s.Hooks.BeforeRates = append(s.Hooks.BeforeRates, ph.tick)
	s.Hooks.FastForwarded = append(s.Hooks.FastForwarded, ph.fastForward)
	s.Hooks.Running = func(h Handle, name string) bool { return ph.running[runningKey{h, name}] > 0 }
	return ph
}

// Tracks implements [Tracker]: it reports whether something of the class can be in a process.
func (ph *physics) Tracks(class *model.Class) bool {
	return slices.ContainsFunc(ph.Model.Processes.All, func(p *model.Process) bool {
		return p.Participants.Takes(0, class) || p.Participants.Takes(len(p.Participants)-1, class)
	})
}

// Moved implements [Tracker].
func (ph *physics) Moved(h Handle) {
	if ph.warm > 0 {
		ph.mark(h)
	}
}

// LayoutChanged implements [Tracker].
func (ph *physics) LayoutChanged() { ph.unbound = true }

func (ph *physics) mark(h Handle) {
	if short := h.Index() + 1 - len(ph.isStirred); short > 0 {
		ph.isStirred = append(ph.isStirred, make([]bool, short)...)
	}
	ph.isStirred[h.Index()], ph.stirred = true, append(ph.stirred, h)
}

func (ph *physics) marked(h Handle) bool {
	return h.Index() < len(ph.isStirred) && ph.isStirred[h.Index()]
}

// tick works out every rate from the state as the tick finds it, and only then
// applies them: first all that add up, and then those that carry something over.
func (ph *physics) tick() {
	ph.judgeGates()
	ph.pairUp()
	if ph.warm == 0 {
		return
	}
	rebind := ph.unbound
	ph.unbound = false
	for _, phase := range []func(*processRun){
		func(r *processRun) { r.prepare(rebind) }, (*processRun).tellChanges, (*processRun).weigh,
		(*processRun).add, (*processRun).clamp, (*processRun).carry, (*processRun).notify,
	} {
		for _, r := range ph.runs {
			if len(r.pairs) > 0 {
				phase(r)
			}
		}
	}
}

// coolEvery is how often the gates of those that are in are looked at. What
// processes themselves change doesn't wake those, since that would be every tick.
const coolEvery = 64

func (ph *physics) judgeGates() {
	if ph.Now%coolEvery == 0 {
		for _, r := range ph.runs {
			for h := range r.firsts {
				if a, _ := ph.Automatic.row(h, r.Service); a != nil {
					ph.Automatic.markStale(a, h)
				}
			}
		}
	}
	for _, f := range ph.Automatic.checkQueue(&ph.Automatic.Gates) {
		// A fault is for the whole condition to report.
		_, row := ph.Automatic.row(f.owner, f.service)
		if state := int64(model.Bool(f.on || f.fault != nil)); state != row.state {
			row.state, ph.unbound = state, true
			ph.mark(f.owner)
		}
	}
}

// pairUp finds again the pairs of all that has been stirred.
func (ph *physics) pairUp() {
	if len(ph.stirred) == 0 {
		return
	}
	for i := 0; i < len(ph.stirred); i++ {
		if h := ph.stirred[i]; ph.Exists(h) {
			for held := range ph.Children(h) {
				ph.Store.trackMove(held)
			}
		}
	}
	slices.Sort(ph.stirred)
	ph.stirred = slices.Compact(ph.stirred)
	for _, r := range ph.runs {
		r.pairUp()
	}
	for _, h := range ph.stirred {
		ph.isStirred[h.Index()] = false
	}
	ph.stirred = ph.stirred[:0]
}

func (r *processRun) pairUp() {
	r.warm -= len(r.firsts)
	for _, h := range r.stirred {
		if _, row := r.Automatic.row(h, r.Service); row != nil && row.state != 0 {
			r.firsts[h] = true
		} else {
			delete(r.firsts, h)
		}
	}
	r.warm += len(r.firsts)
	var found []pair
	for _, h := range r.stirred {
		if r.firsts[h] {
			r.partners(h, true, func(other Handle) { found = append(found, r.pairOf(h, other)) })
		}
		if len(r.Participants) == 2 && len(r.firsts) > 0 && r.Exists(h) && r.Participants.Takes(1, r.Class(h)) {
			r.partners(h, false, func(other Handle) { found = append(found, r.pairOf(other, h)) })
		}
	}
	if len(found) > 0 || r.resumed || slices.ContainsFunc(r.pairs, r.isStale) {
		r.replace(found)
	}
}

func (r *processRun) isStale(p pair) bool { return r.marked(p.who[0]) || r.marked(p.who[1]) }

func (r *processRun) pairOf(first, second Handle) pair {
	r.Memory.Add(200)
	p := pair{who: [2]Handle{first, second}, ages: [2]int64{r.Age(first)}}
	if second != 0 {
		p.ages[1] = r.Age(second)
	}
	return p
}

// partners visits those that an instance is linked to, as the first participant or
// as the second. It leaves out a first that has been stirred, which finds its own.
func (r *processRun) partners(h Handle, first bool, visit func(Handle)) {
	offer := func(other Handle) {
		if first && other != h && other != r.Outside && r.Participants.Takes(1, r.Class(other)) || !first && r.firsts[other] && !r.marked(other) {
			visit(other)
		}
	}
	switch {
	case !r.Exists(h):
	case len(r.Participants) == 1:
		visit(0)
	case r.Held && first:
		for _, held := range slices.Concat(r.Contents(h, nil), r.Parts(h, nil)) {
			offer(held)
		}
	case r.Held:
		offer(r.Holder(h))
	case r.Relation >= 0:
		for _, f := range r.Facts(h) {
			if f.relation == r.Relation && first && f.source == h {
				offer(f.target)
			} else if f.relation == r.Relation && !first && f.target == h {
				offer(f.source)
			}
		}
	default:
		eachInRange(r.State, r.Process, h, offer)
	}
}

// replace puts the found pairs in place of the stale ones. One that is going on
// and is found no more has ended.
func (r *processRun) replace(found []pair) {
	slices.SortFunc(found, pair.compare)
	next, same := r.spare[:0], !r.resumed
	for _, old := range r.pairs {
		for ; len(found) > 0 && found[0].compare(old) < 0; found = found[1:] {
			next, same = append(next, found[0]), false
		}
		switch {
		case len(found) > 0 && found[0].compare(old) == 0:
			found = found[1:]
		case !r.isStale(old) && !r.resumed:
		case old.spell != nil:
			r.ended, same = append(r.ended, old), false
			continue
		default:
			same = false
			continue
		}
		next = append(next, old)
	}
	r.spare, r.pairs, r.resumed = r.pairs, append(next, found...), false
	if r.reshaped = r.reshaped || !same || len(found) > 0; len(r.pairs) == 0 {
		r.tellChanges()
	}
}

// resume takes up a pair that was going on when the world was saved.
func (r *processRun) resume(p pair) {
	if n := len(r.pairs); n == 0 || r.pairs[n-1].compare(p) < 0 {
		r.pairs, r.resumed = append(r.pairs, p), true
		r.count(p, 1)
		r.mark(r.Outside)
	}
}

func (r *processRun) count(p pair, n int) {
	for _, h := range p.who {
		key := runningKey{h, r.Name}
		if r.running[key] += n; r.running[key] == 0 || h == 0 {
			delete(r.running, key)
		}
	}
}

// tellChanges stops and starts the pairs whose conditions have changed.
func (r *processRun) tellChanges() {
	tell := func(kind EventKind, p pair, n int) {
		r.count(p, n)
		r.Changes.Notify(activity, 0, true)
		for _, h := range p.who {
			if r.Exists(h) {
				r.Changes.NoteShift(h)
			}
		}
		if !r.Events.isMuted(kind) {
			r.Emit(Event{Kind: kind, Deed: Deed{Service: r.Service}, For: cast(r.Participants, p.ids), Detail: &Detail{Name: r.Name}})
		}
	}
	for _, i := range r.switched {
		if p := &r.pairs[i]; p.spell != nil {
			r.ended, p.spell = append(r.ended, *p), nil
		}
	}
	slices.SortFunc(r.ended, pair.compare)
	for _, p := range r.ended {
		tell(ProcessStopped, p, -1)
	}
	for _, i := range r.switched {
		if p := &r.pairs[i]; r.on[i] != 0 {
			p.spell = &spell{[2]string{r.State.ID(p.who[0]), r.State.ID(p.who[1])}, r.Now - 1}
			tell(ProcessStarted, *p, 1)
		}
		r.was[i] = r.on[i]
	}
	r.ended, r.switched = r.ended[:0], r.switched[:0]
}

// cast gives the participants' ids by their names.
func cast(p model.Participants, ids [2]string) map[string]string {
	names := map[string]string{}
	for i, b := range p {
		if ids[i] != "" {
			names[b.Name] = ids[i]
		}
	}
	return names
}

// Activity is a process that is going on.
type Activity struct {
	Process *model.Process
	For     map[string]string
	Since   model.Ticks
}

// Active lists the processes that were going on in the last tick: all, or
// those that the instance takes part in.
func (ph *physics) Active(of Handle) (list []Activity) {
	if ph == nil {
		return nil
	}
	for _, r := range ph.runs {
		for _, p := range r.pairs {
			if p.spell != nil && (of == 0 || slices.Contains(p.who[:], of)) {
				list = append(list, Activity{r.Process, cast(r.Participants, p.ids), p.since})
			}
		}
	}
	return list
}
