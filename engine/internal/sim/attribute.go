package sim

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// IsRunning reports whether an instance's automatic service or process of that name is active.
func (s *Evaluator) IsRunning(h state.Handle, name string) bool {
	if running := s.sim.Hooks.Running; running != nil && running(h, name) {
		return true
	} else if h <= 0 {
		return false
	}
	au := &s.sim.Automatic
	t, row := s.ActualRow(h)
	return slices.ContainsFunc(au.byTable[t.ID], func(a *AutoService) bool {
		return a.Service.Name == name && a.queue == &au.dirty && (a.plain || row >= 0 && a.Rows[row].State != 0)
	})
}

// Drift bounds how far plain rates can raise and lower an attribute of something
// that exists, in one tick.
func (s *Evaluator) Drift(h state.Handle, attribute *model.Attribute) (up, down model.Value) {
	for service, e := range s.plainRates(h, attribute) {
		rate := e.Value.Value
		if a := rateAttribute(e); a != nil {
			rate, _ = s.Stored(h, a)
		}
		step, err := model.MulDiv(max(rate, -rate), model.Value(s.Model.Tick.Microseconds()), model.Value(service.Per.Microseconds()))
		if err != nil {
			step = model.Limit
		}
		if rate > 0 {
			up = min(up+step+1, model.Limit)
		} else if rate < 0 {
			down = min(down+step+1, model.Limit)
		}
	}
	return up, down
}

// RatesOf yields the attributes that an attribute's [Evaluator.Drift] depends on.
func (s *Evaluator) RatesOf(h state.Handle, attribute *model.Attribute) iter.Seq[*model.Attribute] {
	return func(yield func(*model.Attribute) bool) {
		for _, e := range s.plainRates(h, attribute) {
			if a := rateAttribute(e); a != nil && !yield(a) {
				return
			}
		}
	}
}

func (s *Evaluator) plainRates(h state.Handle, attribute *model.Attribute) iter.Seq2[*model.Service, *model.Effect] {
	return func(yield func(*model.Service, *model.Effect) bool) {
		if h < 0 {
			return
		}
		t, _ := s.Row(h)
		for _, a := range s.sim.Automatic.byTable[t.ID] {
			for i := 0; a.plain && i < len(a.Service.Do); i++ {
				if e := a.Service.Do[i]; e.Attribute == attribute && !yield(a.Service, e) {
					return
				}
			}
		}
	}
}

// AtRest is the value that one of the actor's attributes would have once it had
// walked away from what it is using. It changes nothing.
func (s *Evaluator) AtRest(actor state.Handle, a *model.Attribute) (model.Value, bool) {
	v, ok := s.Get(actor, a)
	for _, u := range slices.Backward(s.sim.Uses.byParty.Get(actor)) {
		if !u.CanBeLeft() || s.Within(u.Target, u.Actor) || s.Within(u.Actor, u.Target) || s.Class(u.Target).Abstract {
			continue
		}
		for _, o := range slices.Backward(u.Modifiers) {
			switch {
			case o.Who != actor || o.Attribute != a:
			case o.added:
				v = a.Clamp(v - o.undo)
			default:
				v = o.undo
			}
		}
	}
	return v, ok
}

// Get reads an attribute of something that exists, if it has it.
func (s *Evaluator) Get(h state.Handle, a *model.Attribute) (model.Value, bool) {
	v, err := s.read(h, a, nil)
	return v, err == nil
}

// read is Get that says why there is no value. The rule, if any, pays for the work.
func (s *Evaluator) read(h state.Handle, a *model.Attribute, rule *model.Service) (model.Value, error) {
	if v, ok := s.Stored(h, a); ok {
		return v, nil
	}
	return s.derive(h, a, rule)
}

func (s *Evaluator) derive(h state.Handle, a *model.Attribute, rule *model.Service) (model.Value, error) {
	formula := s.Class(h).Formula(a)
	if formula == nil {
		return 0, errLacks
	}
	v, err := s.Eval(formula, &Env{Roles: [model.Roles]state.Handle{model.Self: h}, Rule: rule})
	if err != nil {
		return 0, err
	}
	return a.Clamp(v), nil
}
