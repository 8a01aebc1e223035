package process

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// compiledProcess is a process's condition and influences, laid out over its pairs.
type compiledProcess struct {
	conditions []formula
	influences []*influence
	cells      []*valuePointers
	// on is 1 for the pairs whose condition holds, and was the same a tick ago.
	on, was   []model.Value
	toggled   []int
	irregular []int
	ended     []pair
	spare     []pair
	reshaped  bool // Whether the pairs have changed since the cells were found.
	resumed   bool // Whether the pairs are from a save.
	env       sim.Env
}

// influence is a rate, with this tick's amount for each pair.
type influence struct {
	*model.Effect
	guard, rate, upTo formula
	amounts, most     []model.Value
	// from and to are where it takes and gives; += has only the second.
	from, to *endpoint
}

// endpoint is what an influence changes, for each pair.
type endpoint struct {
	name *model.Expr
	who  []state.Handle
	at   []*model.Value
	// listeners are the conditions that read it of their owners.
	listeners []listener
}

type listener struct {
	*sim.AutoService
	pairs []int32
}

func (r *processRun) compile() {
	r.conditions = []formula{}
	for _, e := range model.Conjuncts(r.Condition) {
		r.conditions = append(r.conditions, r.formulaOf(e))
	}
	for _, source := range r.Influences {
		in, rate := &influence{Effect: source.Effect}, source.Value
		if !source.Guard.IsConstant(1) {
			in.guard = r.formulaOf(source.Guard)
		}
		if source.Class != nil {
			if rate = source.Formula; rate == nil {
				rate = &model.Expr{Type: model.Number, Value: model.Value(source.Quantity)}
			}
		}
		if in.rate = r.formulaOf(rate); source.UpTo != nil {
			in.upTo = r.formulaOf(source.UpTo)
		}
		if source.From != nil {
			in.from = &endpoint{name: source.From}
		}
		if source.Has(model.Adds) {
			in.to = &endpoint{name: source.Who}
		} else if source.To != nil {
			in.to = &endpoint{name: source.To}
		}
		r.influences = append(r.influences, in)
	}
}

func resize[T any](list []T, n int) []T { return slices.Grow(list[:0], n)[:n] }

// prepare finds the cells, if they have moved, and judges every pair.
func (r *processRun) prepare(rebind bool) {
	if r.conditions == nil {
		r.compile()
	}
	if rebind || r.reshaped {
		r.bind()
	}
	for from := 0; from < len(r.pairs); from += block {
		to := min(from+block, len(r.pairs))
		on, was := r.on[from:to], r.was[from:to]
		for i := range on {
			on[i] = 1
		}
		for _, condition := range r.conditions {
			for i, v := range r.values(condition, from, to)[:len(on)] {
				on[i] &= v
			}
		}
		for i := range on {
			if on[i] != was[i] {
				r.toggled = append(r.toggled, from+i)
			}
		}
	}
}

func (r *processRun) bind() {
	n := len(r.pairs)
	r.system.sim.Memory.Add(max(n-cap(r.on), 0) * (16 + 8*len(r.cells) + 48*len(r.influences)))
	r.on, r.was, r.reshaped = resize(r.on, n), resize(r.was, n), false
	for i, p := range r.pairs {
		r.was[i] = model.Bool(p.activeInterval != nil)
	}
	for _, c := range r.cells {
		c.at = resize(c.at, n)
		for i, p := range r.pairs {
			c.at[i] = r.system.sim.ValuePointer(p.who[c.participant], c.attribute, c.substance)
		}
	}
	for _, in := range r.influences {
		in.amounts, in.most = resize(in.amounts, n), resize(in.most, n)
		r.bindEnds(in, true)
	}
}

// bindEnds finds what an influence changes: with fixed, where that is a participant,
// and otherwise where it is named by an expression, whose value may change any time.
func (r *processRun) bindEnds(in *influence, fixed bool) {
	for _, e := range []*endpoint{in.from, in.to} {
		if e == nil || (participantIndex(e.name) >= 0) != fixed {
			continue
		}
		e.who, e.at, e.listeners = resize(e.who, len(r.pairs)), resize(e.at, len(r.pairs)), e.listeners[:0]
		for i := range r.pairs {
			h, err := r.system.sim.Thing(e.name, r.envOf(i))
			if err != nil || h < 0 {
				h = 0
			}
			if e.who[i], e.at[i] = h, r.system.sim.ValuePointer(h, in.Attribute, in.Class); h != 0 {
				r.findListeners(e, i, in.topic())
			}
			// Only the simplest of substances are carried through their cells.
			if in.Class != nil && (!fixed || !isPlain(in.Class) || in.Where != nil || in.Random || in.Into != "") {
				e.at[i] = nil
			}
			if e == in.to && in.upTo.Expr == nil {
				in.most[i] = r.capacityOf(h, in)
			}
		}
	}
}

// capacityOf is how much of what an influence brings an instance can have, or 0 where
// that depends on what else it holds.
func (r *processRun) capacityOf(h state.Handle, in *influence) model.Value {
	if in.Attribute != nil {
		return in.Attribute.Max
	} else if h == 0 {
		return 0
	}
	switch inventory := r.system.sim.Class(h).Inventories[0]; {
	case inventory.Unit == nil || inventory.Unit.Category != in.Class.Unit.Category:
		return model.Limit
	case inventory.Unit.Same(in.Class.Unit) && r.system.sim.StackCount(h) == 1:
		return inventory.Capacity
	}
	return 0
}

func (in *influence) topic() state.Topic {
	if in.Attribute == nil {
		return state.TopicContents
	}
	return state.AttributeTopic(in.Attribute)
}

func (r *processRun) findListeners(e *endpoint, i int, t state.Topic) {
	services, row := r.system.sim.Automatic.Of(e.who[i])
	for _, a := range services {
		if !slices.Contains(a.Own, t) || a.Service.Process != nil && a.Rows[row].State != 0 {
			continue
		}
		at := slices.IndexFunc(e.listeners, func(l listener) bool { return l.AutoService == a })
		if at < 0 {
			at, e.listeners = len(e.listeners), append(e.listeners, listener{AutoService: a})
		}
		e.listeners[at].pairs = append(e.listeners[at].pairs, int32(i))
	}
}

// computeAmounts works out this tick's amounts.
func (r *processRun) computeAmounts() {
	period := sim.PeriodOf(r.system.sim, r.Service)
	for _, in := range r.influences {
		r.bindEnds(in, false)
		for from := 0; from < len(r.pairs); from += block {
			to := min(from+block, len(r.pairs))
			on, amounts := r.on[from:to], in.amounts[from:to]
			var saved [block]model.Value
			if in.guard.Expr != nil {
				copy(saved[:], on)
				for i, v := range r.values(in.guard, from, to)[:len(on)] {
					on[i] &= v
				}
			}
			var rate, share model.Value
			for i, v := range r.values(in.rate, from, to)[:len(on)] {
				if v != rate && on[i] != 0 {
					rate, share = v, r.shareOf(v, period, from+i)
				}
				amounts[i] = share & -on[i]
			}
			if in.upTo.Expr != nil {
				for i, v := range r.values(in.upTo, from, to) {
					in.most[from+i] = min(v, in.Attribute.Max)
				}
			}
			if in.guard.Expr != nil {
				copy(on, saved[:])
			}
		}
	}
}

func (r *processRun) shareOf(rate model.Value, p sim.Period, i int) model.Value {
	share, err := p.Share(rate)
	if err != nil {
		r.system.sim.Report(r.pairs[i].who[0], r.Name, err)
		return 0
	}
	return share
}

// add lets values leave their ranges until all rates are in, so that their order
// doesn't show.
func (r *processRun) add() {
	for _, in := range r.influences {
		if in.Has(model.Adds) {
			for i, p := range in.to.at {
				if p != nil {
					*p = min(max(*p+in.amounts[i], -4*model.Limit), 4*model.Limit)
				}
			}
		}
	}
}

func (r *processRun) clamp() {
	for _, in := range r.influences {
		if in.Has(model.Adds) {
			for _, p := range in.to.at {
				if p != nil {
					*p = in.Attribute.Clamp(*p)
				}
			}
		}
	}
}

// transfer applies flows and substances, pair by pair, as far as there is something
// to take and room for it.
func (r *processRun) transfer() {
	for _, in := range r.influences {
		switch {
		case in.Has(model.Adds):
		case in.Has(model.Flows):
			from, to, most, a := in.from.at, in.to.at, in.most, in.Attribute
			for i, n := range in.amounts {
				if source, sink := from[i], to[i]; source != nil && sink != nil {
					n = sim.FlowAmount(a, n, *source, *sink, most[i])
					*source -= n
					*sink += n
				}
			}
		case in.Subject() == model.OnPortion:
			r.transferSubstance(in)
		default:
			panic(model.Unhandled(in.Kind))
		}
	}
}

func (r *processRun) transferSubstance(in *influence) {
	for i, n := range in.amounts {
		if n <= 0 {
			continue
		}
		// A stack that would come or go, or be filled, takes the long way.
		source, sink := new(model.Limit), new(model.One)
		most := model.Limit
		if in.from != nil {
			source = in.from.at[i]
		}
		if in.to != nil {
			sink, most = in.to.at[i], in.most[i]
		}
		if source != nil && sink != nil && *source > n && *sink > 0 && *sink+n <= most && (most == model.Limit || !r.system.layoutChanged) {
			*source -= n
			*sink += n
			continue
		}
		env := r.envOf(i)
		err := r.system.sim.Effects.RunAutomatic(r.Service, func() error {
			return r.system.sim.Effects.ApplyOne(in.Effect, sim.EffectContext{Service: r.Service, Env: env, Rate: true, Given: &in.amounts[i]})
		})
		if sim.IsFault(err) {
			r.system.sim.Report(r.pairs[i].who[0], r.Name, err)
		}
	}
}

// notify wakes whatever reads the values that have changed.
func (r *processRun) notify() {
	for _, in := range r.influences {
		if !slices.ContainsFunc(in.amounts, func(n model.Value) bool { return n != 0 }) {
			continue
		}
		r.system.sim.Changes.Notify(in.topic(), 0, false)
		for _, e := range []*endpoint{in.from, in.to} {
			if e != nil {
				r.notifyEnd(in, e)
			}
		}
	}
}

func (r *processRun) notifyEnd(in *influence, e *endpoint) {
	for _, l := range e.listeners {
		if l.Threshold && 8*len(l.pairs) > len(l.Rows) {
			r.system.sim.Automatic.MarkAllStale(l.AutoService)
			continue
		}
		for _, i := range l.pairs {
			if in.amounts[i] != 0 {
				r.system.sim.Automatic.MarkStale(l.AutoService, e.who[i])
			}
		}
	}
	if r.system.sim.Changes.IsObserved() {
		for i, h := range e.who {
			if in.amounts[i] != 0 {
				r.system.sim.Changes.NotifyObservers(in.topic(), h, false)
			}
		}
	}
}
