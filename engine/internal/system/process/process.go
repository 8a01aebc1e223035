// Package process runs continuous processes, such as a flow of heat, among all the instances that they fit.
package process

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// System runs the processes. It keeps, for each, the pairs that it could go on
// among: those whose first participant passes the gate, which is the part of the
// condition that is about that one alone. The pairs are only a cache. Each tick
// judges all of them by the whole condition, so spare ones change nothing.
type System struct {
	sim  *sim.Sim
	runs []*processRun
	// moved has the instances whose pairs may have changed, and hasMoved the same by index.
	moved         []state.Handle
	hasMoved      []bool
	candidates    int  // How many first participants there are, over all processes.
	layoutChanged bool // Whether values have moved in memory since the cells were found.
	running       map[runningKey]int
}

type runningKey struct {
	who     state.Handle
	process string
}

// processRun is one process in a running world.
type processRun struct {
	*model.Process
	system *System
	firsts map[state.Handle]bool // Those that passed the gate.
	pairs  []pair                // In the order of their ages.
	compiledProcess
}

type pair struct {
	who             [2]state.Handle // The second is none for a process with one participant.
	ages            [2]int64
	*activeInterval // Nil unless the process is going on.
}

// activeInterval is a time for which a process goes on without a break.
type activeInterval struct {
	ids   [2]string
	since model.Ticks
}

func (p pair) compare(q pair) int {
	return cmp.Or(cmp.Compare(p.ages[0], q.ages[0]), cmp.Compare(p.ages[1], q.ages[1]))
}

// Attach has the processes of a world run. It gives nil if there are none.
func Attach(s *sim.Sim) *System {
	if len(s.Model.Processes.All) == 0 {
		return nil
	}
	ph := &System{sim: s, running: map[runningKey]int{}}
	for _, p := range s.Model.Processes.All {
		ph.runs = append(ph.runs, &processRun{Process: p, system: ph, firsts: map[state.Handle]bool{}})
	}
	s.Store.Track(ph)
	s.Hooks.BeforeRates = append(s.Hooks.BeforeRates, ph.tick)
	s.Hooks.FastForwarded = append(s.Hooks.FastForwarded, ph.fastForward)
	s.Hooks.Running = func(h state.Handle, name string) bool { return ph.running[runningKey{h, name}] > 0 }
	return ph
}

// Tracks implements [Tracker]: it reports whether something of the class can be in a process.
func (ph *System) Tracks(class *model.Class) bool {
	return slices.ContainsFunc(ph.sim.Model.Processes.All, func(p *model.Process) bool {
		return p.Participants.Takes(0, class) || p.Participants.Takes(len(p.Participants)-1, class)
	})
}

// Moved implements [Tracker].
func (ph *System) Moved(h state.Handle) {
	if ph.candidates > 0 {
		ph.mark(h)
	}
}

// LayoutChanged implements [Tracker].
func (ph *System) LayoutChanged() { ph.layoutChanged = true }

func (ph *System) mark(h state.Handle) {
	if short := h.Index() + 1 - len(ph.hasMoved); short > 0 {
		ph.hasMoved = append(ph.hasMoved, make([]bool, short)...)
	}
	ph.hasMoved[h.Index()], ph.moved = true, append(ph.moved, h)
}

func (ph *System) marked(h state.Handle) bool {
	return h.Index() < len(ph.hasMoved) && ph.hasMoved[h.Index()]
}

// tick works out every rate from the state as the tick finds it, and only then
// applies them: first all that add up, and then those that carry something over.
func (ph *System) tick() {
	ph.checkGates()
	ph.updatePairs()
	if ph.candidates == 0 {
		return
	}
	rebind := ph.layoutChanged
	ph.layoutChanged = false
	for _, phase := range []func(*processRun){
		func(r *processRun) { r.prepare(rebind) }, (*processRun).emitChanges, (*processRun).computeAmounts,
		(*processRun).add, (*processRun).clamp, (*processRun).transfer, (*processRun).notify,
	} {
		for _, r := range ph.runs {
			if len(r.pairs) > 0 {
				phase(r)
			}
		}
	}
}

// recheckGatesEvery is how often the gates of those that are in are looked at. What
// processes themselves change doesn't wake those, since that would be every tick.
const recheckGatesEvery = 64

func (ph *System) checkGates() {
	if ph.sim.Now%recheckGatesEvery == 0 {
		for _, r := range ph.runs {
			for h := range r.firsts {
				if a, _ := ph.sim.Automatic.Row(h, r.Service); a != nil {
					ph.sim.Automatic.MarkStale(a, h)
				}
			}
		}
	}
	for _, f := range ph.sim.Automatic.CheckQueue(&ph.sim.Automatic.Gates) {
		// A fault is for the whole condition to report.
		_, row := ph.sim.Automatic.Row(f.Owner, f.Service)
		if state := int64(model.Bool(f.On || f.Fault != nil)); state != row.State {
			row.State, ph.layoutChanged = state, true
			ph.mark(f.Owner)
		}
	}
}

// updatePairs finds again the pairs of all that has moved.
func (ph *System) updatePairs() {
	if len(ph.moved) == 0 {
		return
	}
	for i := 0; i < len(ph.moved); i++ {
		if h := ph.moved[i]; ph.sim.Exists(h) {
			for held := range ph.sim.Children(h) {
				ph.sim.Store.TrackMove(held)
			}
		}
	}
	slices.Sort(ph.moved)
	ph.moved = slices.Compact(ph.moved)
	for _, r := range ph.runs {
		r.updatePairs()
	}
	for _, h := range ph.moved {
		ph.hasMoved[h.Index()] = false
	}
	ph.moved = ph.moved[:0]
}

func (r *processRun) updatePairs() {
	r.system.candidates -= len(r.firsts)
	for _, h := range r.system.moved {
		if _, row := r.system.sim.Automatic.Row(h, r.Service); row != nil && row.State != 0 {
			r.firsts[h] = true
		} else {
			delete(r.firsts, h)
		}
	}
	r.system.candidates += len(r.firsts)
	var found []pair
	for _, h := range r.system.moved {
		if r.firsts[h] {
			r.partners(h, true, func(other state.Handle) { found = append(found, r.pairOf(h, other)) })
		}
		if len(r.Participants) == 2 && len(r.firsts) > 0 && r.system.sim.Exists(h) && r.Participants.Takes(1, r.system.sim.Class(h)) {
			r.partners(h, false, func(other state.Handle) { found = append(found, r.pairOf(other, h)) })
		}
	}
	if len(found) > 0 || r.resumed || slices.ContainsFunc(r.pairs, r.isStale) {
		r.replace(found)
	}
}

func (r *processRun) isStale(p pair) bool {
	return r.system.marked(p.who[0]) || r.system.marked(p.who[1])
}

func (r *processRun) pairOf(first, second state.Handle) pair {
	r.system.sim.Memory.Add(200)
	p := pair{who: [2]state.Handle{first, second}, ages: [2]int64{r.system.sim.Age(first)}}
	if second != 0 {
		p.ages[1] = r.system.sim.Age(second)
	}
	return p
}

// partners visits those that an instance is linked to, as the first participant or
// as the second. It leaves out a first that has moved, which finds its own.
func (r *processRun) partners(h state.Handle, first bool, visit func(state.Handle)) {
	offer := func(other state.Handle) {
		if first && other != h && other != r.system.sim.Outside && r.Participants.Takes(1, r.system.sim.Class(other)) || !first && r.firsts[other] && !r.system.marked(other) {
			visit(other)
		}
	}
	switch {
	case !r.system.sim.Exists(h):
	case len(r.Participants) == 1:
		visit(0)
	case r.Held && first:
		for _, held := range slices.Concat(r.system.sim.Contents(h, nil), r.system.sim.Parts(h, nil)) {
			offer(held)
		}
	case r.Held:
		offer(r.system.sim.Holder(h))
	case r.Relation >= 0:
		for _, f := range r.system.sim.Facts(h) {
			if f.Relation == r.Relation && first && f.Source == h {
				offer(f.Target)
			} else if f.Relation == r.Relation && !first && f.Target == h {
				offer(f.Source)
			}
		}
	default:
		sim.EachInRange(r.system.sim, r.Process, h, offer)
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
		case old.activeInterval != nil:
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
		r.emitChanges()
	}
}

// resume takes up a pair that was going on when the world was saved.
func (r *processRun) resume(p pair) {
	if n := len(r.pairs); n == 0 || r.pairs[n-1].compare(p) < 0 {
		r.pairs, r.resumed = append(r.pairs, p), true
		r.count(p, 1)
		r.system.mark(r.system.sim.Outside)
	}
}

func (r *processRun) count(p pair, n int) {
	for _, h := range p.who {
		key := runningKey{h, r.Name}
		if r.system.running[key] += n; r.system.running[key] == 0 || h == 0 {
			delete(r.system.running, key)
		}
	}
}

// emitChanges stops and starts the pairs whose conditions have changed.
func (r *processRun) emitChanges() {
	tell := func(kind state.EventKind, p pair, n int) {
		r.count(p, n)
		r.system.sim.Changes.Notify(state.TopicActivity, 0, true)
		for _, h := range p.who {
			if r.system.sim.Exists(h) {
				r.system.sim.Changes.NoteShift(h)
			}
		}
		if !r.system.sim.Events.IsMuted(kind) {
			r.system.sim.Emit(state.Event{Kind: kind, ActionRef: state.ActionRef{Service: r.Service}, For: state.ParticipantIDs(r.Participants, p.ids), Detail: &state.Detail{Name: r.Name}})
		}
	}
	for _, i := range r.toggled {
		if p := &r.pairs[i]; p.activeInterval != nil {
			r.ended, p.activeInterval = append(r.ended, *p), nil
		}
	}
	slices.SortFunc(r.ended, pair.compare)
	for _, p := range r.ended {
		tell(state.ProcessStopped, p, -1)
	}
	for _, i := range r.toggled {
		if p := &r.pairs[i]; r.on[i] != 0 {
			p.activeInterval = &activeInterval{[2]string{r.system.sim.ID(p.who[0]), r.system.sim.ID(p.who[1])}, r.system.sim.Now - 1}
			tell(state.ProcessStarted, *p, 1)
		}
		r.was[i] = r.on[i]
	}
	r.ended, r.toggled = r.ended[:0], r.toggled[:0]
}

// ActiveProcess is a process that is going on.
type ActiveProcess struct {
	Process *model.Process
	For     map[string]string
	Since   model.Ticks
}

// Active lists the processes that were going on in the last tick: all, or
// those that the instance takes part in.
func (ph *System) Active(of state.Handle) (list []ActiveProcess) {
	if ph == nil {
		return nil
	}
	for _, r := range ph.runs {
		for _, p := range r.pairs {
			if p.activeInterval != nil && (of == 0 || slices.Contains(p.who[:], of)) {
				list = append(list, ActiveProcess{r.Process, state.ParticipantIDs(r.Participants, p.ids), p.since})
			}
		}
	}
	return list
}
