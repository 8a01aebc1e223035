package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/memory"
)

// InstanceQuery picks the instances that meet all of its fields. The zero value picks all.
type InstanceQuery struct {
	// Class keeps the instances of that class and its descendants.
	Class string `json:"class,omitempty"`
	// Family keeps the present members of that family.
	Family string `json:"family,omitempty"`
	// Action keeps those with a service for it, whether or not that would work now.
	Action string `json:"action,omitempty"`
	// Supplies keeps those with a service that makes things of that class, or that
	// hands them out and has some left.
	Supplies string `json:"supplies,omitempty"`
	// Demands keeps those with a service that would take a thing of that class, as
	// a demand, an ingredient or its tool.
	Demands string `json:"demands,omitempty"`

	// In keeps what lies directly in that space or holder, or is a part of it.
	In string `json:"in,omitempty"`
	// AccessibleTo keeps what is not shut away from that actor, and lies in its
	// space or in one that it could walk to.
	AccessibleTo string `json:"accessible_to,omitempty"`

	// Near is an instance to measure from, which is itself left out, and At is a
	// point to do so. With either, the nearest come first.
	Near string    `json:"near,omitempty"`
	At   []float64 `json:"at,omitempty"`
	// Within keeps those at most so many metres away in a straight line, whatever
	// space they are in. With nil, any distance will do.
	Within *float64 `json:"within,omitempty"`

	// Stock also lists the oldest item of each stack of stock, which otherwise
	// appears only as a count in its holder's inventory.
	Stock bool `json:"stock,omitempty"`
	// Limit is how many to list at most. With nil there is no limit.
	Limit *int `json:"limit,omitempty"`
}

// Instances lists those that pass the filter: the oldest first, unless it has a
// place to measure from. It changes nothing.
func (w *World) Instances(f InstanceQuery) ([]Instance, error) {
	list := []Instance{}
	var gauge memory.Gauge
	err := w.EachInstance(f, func(inst Instance) bool {
		gauge.Add(1000 + 100*len(inst.Attributes))
		list = append(list, inst)
		return true
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

// EachInstance is [World.Instances] for lists that are too long to hold. It passes them to yield
// one by one, until that returns false. yield mustn't use the world.
func (w *World) EachInstance(f InstanceQuery, yield func(Instance) bool) (err error) {
	w.state.DryRun(func() {
		var found []state.Handle
		found, err = w.pick(f)
		for i, more := 0, err == nil; more && i < len(found); i++ {
			w.state.DryRun(func() { more = yield(w.describe(w.singleOut(found[i]))) })
		}
	})
	return err
}

// singleOut makes an instance of h if it is stock.
func (w *World) singleOut(h state.Handle) state.Handle {
	if h < 0 {
		return w.state.Store.SingleOut(w.state.ID(h))
	}
	return h
}

// instanceSearch is a filter with its names looked up.
type instanceSearch struct {
	state  *sim.Sim
	class  *model.Class
	holder state.Handle
	origin *model.Point
	radius model.Value // Or anyDistance.
	tests  []func(state.Handle) bool
	err    error // The first.
}

// pick applies a filter. It may single stock out, so it is for use inside a dry run.
func (w *World) pick(f InstanceQuery) ([]state.Handle, error) {
	if f.Limit != nil && *f.Limit < 0 {
		return nil, fmt.Errorf("limit can't be negative, as %d is", *f.Limit)
	}
	q := &instanceSearch{state: w.state}
	w.byRules(q, f)
	if w.byPlace(q, f); q.err != nil {
		return nil, q.err
	}
	s := w.state
	type ranked struct {
		state.Handle
		distance model.Value
	}
	var all []ranked
	for _, h := range q.candidates(f.Stock) {
		r := ranked{Handle: h}
		if q.origin != nil {
			r.distance = q.origin.Distance(s.Position(h))
		}
		fails := func(test func(state.Handle) bool) bool { return !test(h) }
		if (q.radius == anyDistance || r.distance <= q.radius) && !slices.ContainsFunc(q.tests, fails) {
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(s.Age(a.Handle), s.Age(b.Handle)))
	})
	if f.Limit != nil {
		all = all[:min(len(all), *f.Limit)]
	}
	found := make([]state.Handle, len(all))
	for i := range found {
		found[i] = all[i].Handle
	}
	return found, q.err
}

func (q *instanceSearch) keep(test func(state.Handle) bool) { q.tests = append(q.tests, test) }

func (q *instanceSearch) fail(err error) { q.err = cmp.Or(q.err, err) }

// byRules reads the fields that are about classes and their services.
func (w *World) byRules(q *instanceSearch, f InstanceQuery) {
	s := w.state
	class := func(name string) *model.Class {
		c := w.model.Classes.Get(name)
		if c == nil && name != "" {
			q.fail(unknown("class", name, w.model.Classes.Names))
		}
		return c
	}
	if q.class = class(f.Class); q.class != nil {
		q.keep(func(h state.Handle) bool { return s.Class(h).Is(q.class) })
	}
	if f.Family != "" {
		w.byFamily(q, f.Family)
	}
	if f.Action != "" {
		action, err := w.actionNamed(f.Action)
		q.fail(err)
		q.keep(func(h state.Handle) bool {
			return slices.ContainsFunc(s.Class(h).Services, func(service *model.Service) bool { return w.setsOff(action, service) })
		})
	}
	if c := class(f.Supplies); c != nil {
		w.byService(q, func(h state.Handle, service *model.Service) bool { return w.supplies(h, service, c) })
	}
	if c := class(f.Demands); c != nil {
		w.byService(q, func(_ state.Handle, service *model.Service) bool { return demands(service, c) })
	}
}

func (w *World) byFamily(q *instanceSearch, name string) {
	family := w.model.Families.Get(name)
	if family == nil {
		q.fail(unknown("family", name, w.model.Families.Names))
		return
	}
	q.class = cmp.Or(q.class, family.Class)
	q.keep(func(h state.Handle) bool {
		if !w.state.Class(h).Is(family.Class) {
			return false
		}
		var env sim.Env
		env.Roles[model.It] = h
		belongs, fault := w.state.Holds(family.When, &env)
		if fault != nil {
			q.fail(fmt.Errorf("the family %s, for %s: %w", name, w.state.ID(h), fault))
		}
		return belongs
	})
}

// byService keeps the owners of a service that fits. One with a target is among its
// targets' services, though it belongs to the tool.
func (w *World) byService(q *instanceSearch, fits func(owner state.Handle, service *model.Service) bool) {
	ofTools := slices.DeleteFunc(slices.Clone(w.model.Services), func(s *model.Service) bool { return s.Owner != model.Tool })
	q.keep(func(h state.Handle) bool {
		class := w.state.Class(h)
		return slices.ContainsFunc(class.Services, func(s *model.Service) bool { return s.Owner == model.Self && fits(h, s) }) ||
			slices.ContainsFunc(ofTools, func(s *model.Service) bool { return class.Is(s.With) && fits(h, s) })
	})
}

func (w *World) supplies(owner state.Handle, service *model.Service, class *model.Class) bool {
	return slices.ContainsFunc(service.Effects(), func(e *model.Effect) bool {
		switch {
		case e.Has(model.Moves) && e.Subject() == model.OnPortion:
			narrower := class
			if e.Class.Is(class) {
				narrower = e.Class
			}
			return e.From.IsRole(service.Owner) && overlaps(e.Class, class) && w.state.Amount(owner, narrower) > 0
		case e.Has(model.Creates):
			return e.Class.Is(class) || e.Random && class.Is(e.Class)
		}
		return false
	})
}

// overlaps reports whether one class is or descends from the other.
func overlaps(a, b *model.Class) bool { return a.Is(b) || b.Is(a) }

// demands reports whether the service would take some things of the class.
func demands(service *model.Service, class *model.Class) bool {
	takes := func(e *model.Effect) bool {
		switch {
		case e.Has(model.Removes) && e.Subject() == model.OnPortion:
			return overlaps(e.Class, class)
		case e.Has(model.Moves) && e.Subject() == model.OnPortion:
			return !e.From.IsRole(service.Owner) && overlaps(e.Class, class)
		case e.Subject() == model.OnMixture:
			return slices.ContainsFunc(e.Class.Ingredients, func(in model.Stock) bool { return overlaps(in.Class, class) })
		}
		return false
	}
	return service.Owner == model.Self && service.With != nil && overlaps(service.With, class) ||
		slices.ContainsFunc(service.Demands, func(d model.Demand) bool { return overlaps(d.Class, class) }) ||
		slices.ContainsFunc(service.Effects(), takes)
}

// byPlace reads the fields that are about where things are.
func (w *World) byPlace(q *instanceSearch, f InstanceQuery) {
	s := w.state
	instance := func(id string) (h state.Handle) {
		if id != "" {
			var err error
			h, err = w.find(id)
			q.fail(err)
		}
		return h
	}
	if q.holder = instance(f.In); q.holder != 0 {
		q.keep(func(h state.Handle) bool { return s.Holder(h) == q.holder })
	}
	if actor := instance(f.AccessibleTo); actor != 0 {
		q.keep(func(h state.Handle) bool { return s.Routes.Accessible(actor, h) })
	}
	switch near := instance(f.Near); {
	case f.Near != "" && len(f.At) > 0:
		q.fail(errors.New("give near or at, not both"))
	case near != 0:
		q.origin = new(s.Position(near))
		q.keep(func(h state.Handle) bool { return h != near })
	case len(f.At) > 0:
		at, err := model.PointFromFloats(f.At)
		q.fail(err)
		q.origin = &at
	case f.Within != nil:
		q.fail(errors.New("within needs near or at to measure from"))
	}
	var err error
	q.radius, err = radius(f.Within)
	q.fail(err)
}

const anyDistance model.Value = -1

// radius reads a caller's distance.
func radius(metres *float64) (model.Value, error) {
	const farthest = 1e10 // No two things are further apart.
	if metres == nil || *metres > farthest {
		return anyDistance, nil
	}
	v, err := model.FromFloat(*metres)
	if err != nil || *metres < 0 {
		return 0, fmt.Errorf("within is a distance in metres, not %v", *metres)
	}
	return v, nil
}

// candidates lists at least all that passes, by the narrowest index that applies.
func (q *instanceSearch) candidates(stock bool) (list []state.Handle) {
	s := q.state
	switch {
	case q.holder != 0 && stock:
		return append(s.Held(q.holder, q.class), s.Parts(q.holder, q.class)...)
	case q.holder != 0:
		return append(s.Contents(q.holder, q.class), s.Parts(q.holder, q.class)...)
	case q.radius != anyDistance:
		list = slices.Collect(s.Near(*q.origin, max(q.radius, 1)))
		for i := 0; i < len(list); i++ {
			if !s.IsSpace(list[i]) {
				list = append(append(list, s.Contents(list[i], nil)...), s.Parts(list[i], nil)...)
			}
		}
	case stock:
		list = s.Members(nil)
	default:
		return s.Members(q.class)
	}
	if stock {
		for _, h := range list {
			list = append(list, s.Stacks(h, q.class)...)
		}
	}
	return list
}
