package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// each applies effects for the members that an effect picks, oldest first.
func (fx *Effects) each(e *model.Effect, holder state.Handle, d EffectContext) error {
	s := fx.sim
	// Outside a tick, it is the nesting of these that has to be bounded.
	if d.visits == nil {
		d.visits = new(int)
	}
	if err := s.Visits.spend(d.Service, 0); err != nil {
		return err
	}
	members, visits, err := fx.MembersFor(e, holder, d)
	if *d.visits += visits; err == nil && *d.visits > max(maxVisits, visitsPerThing*int(s.InstanceCount())) && !s.Ticking {
		err = errTooManyVisits
	} else if err == nil {
		err = s.Visits.spend(d.Service, visits)
	}
	outer := d.Env.Roles[e.Member]
	d.lenient = true
	for _, h := range members {
		fits := err == nil && s.Exists(h)
		if d.Env.Roles[e.Member] = h; fits && e.Where != nil {
			fits, err = s.Holds(e.Where, d.Env)
		}
		if fits {
			err = fx.apply(e.Do, d)
		}
	}
	d.Env.Roles[e.Member] = outer
	return err
}

// MembersFor also says how many instances it has looked at. Stock has to become
// instances, since each item may fare differently.
func (fx *Effects) MembersFor(e *model.Effect, holder state.Handle, d EffectContext) (members []state.Handle, visits int, err error) {
	s := fx.sim
	owner := d.Env.Roles[d.Service.Owner]
	var radius model.Value
	if e.Value != nil {
		if radius, err = s.Eval(e.Value, d.Env); err != nil {
			return nil, 0, err
		}
	}
	centre := d.Env.lastSeen
	if s.Exists(owner) {
		centre = s.Position(owner)
	}
	var stockists []state.Handle
	consider := func(h state.Handle) {
		if visits++; s.Class(h).Fits(e.Class) && (h != owner || e.Value == nil) {
			members = append(members, h)
		}
	}
	switch {
	case holder != 0:
		stockists = []state.Handle{holder}
		for _, h := range s.Contents(holder, nil) {
			consider(h)
		}
	case e.Value == nil:
		for _, class := range s.Model.Classes.All {
			if class.Fits(e.Class) {
				members, stockists = slices.AppendSeq(members, s.OfClass(class)), append(stockists, s.StockHolders(class)...)
			}
		}
		visits = len(members)
	case d.Service.Process != nil:
		EachInRange(s, d.Service.Process, owner, consider)
	default:
		for near := range s.Near(centre, radius) {
			if !s.Exists(owner) || s.Holder(near) == s.Space(owner) {
				s.EachWithin(near, func(h state.Handle) {
					if consider(h); s.StackCount(h) > 0 {
						stockists = append(stockists, h)
					}
				})
			}
		}
	}
	for _, h := range stockists {
		if members, err = fx.instantiateAll(h, e.Class, members, d); err != nil {
			return nil, 0, err
		}
	}
	slices.SortFunc(members, s.CompareAge)
	if holder != 0 && e.Value != nil {
		members = slices.DeleteFunc(members, func(h state.Handle) bool { return centre.Distance(s.Position(h)) > radius })
	}
	return members, visits, nil
}

// instantiateAll makes instances of a holder's stock of a class, and appends them.
func (fx *Effects) instantiateAll(holder state.Handle, class *model.Class, list []state.Handle, d EffectContext) ([]state.Handle, error) {
	s := fx.sim
	for _, st := range s.Stock(holder) {
		if st.Class.Unit != nil || !st.Class.Fits(class) || d.Service.Process != nil {
			continue
		} else if s.InstanceCount()+st.Count > model.MaxInstances {
			return nil, ErrFull
		}
		for range st.Count {
			list = append(list, s.Store.Instantiate(holder, st.Class, s.Age(s.StackOf(holder, st.Class))))
		}
	}
	return list, nil
}
