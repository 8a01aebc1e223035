package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Period is where the present tick lies in a rate's time, in microseconds.
type Period struct{ from, to, length model.Value }

// PeriodOf gives the present tick's place in the period of a service's rates.
func PeriodOf(s *Sim, service *model.Service) Period {
	tick, per := model.Value(s.Model.Tick.Microseconds()), model.Value(service.Per.Microseconds())
	before := model.Value(s.Now-1) * tick % per
	return Period{before, before + tick, per}
}

// Share is the tick's part of a rate. The parts of one period add up to the rate
// exactly, however it divides.
func (p Period) Share(rate model.Value) (model.Value, error) {
	if p.length == model.One {
		from, _ := model.Mul(rate, p.from)
		to, err := model.Mul(rate, p.to)
		return to - from, err
	}
	from, _ := model.MulDiv(rate, p.from, p.length) // Less than the rate.
	to, err := model.MulDiv(rate, p.to, p.length)
	return to - from, err
}

func share(s *Sim, rate model.Value, service *model.Service) (model.Value, error) {
	return PeriodOf(s, service).Share(rate)
}

// rateAttribute gives appetite for `self.hunger += self.appetite`, and nil for an effect of any other form.
func rateAttribute(e *model.Effect) *model.Attribute {
	if e.IsAssignment() && e.Who.IsRole(model.Self) && e.Value.Op == model.OpAttribute && e.Value.Args[0].IsRole(model.Self) {
		return e.Value.Attribute
	}
	return nil
}

func isChangedByRate(m *model.Model, a *model.Attribute) bool {
	return slices.ContainsFunc(m.Services, func(s *model.Service) bool {
		return s.Per > 0 && slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool { return e.Attribute == a })
	})
}

// addToColumn applies a tick of a plain rate to all the instances of a table.
func addToColumn(t *state.Table, e *model.Effect, p Period) error {
	column, _ := t.Column(e.Attribute)
	lo, hi := e.Attribute.Min, e.Attribute.Max
	if a := rateAttribute(e); a != nil {
		rates, _ := t.Column(a)
		for i, v := range column {
			delta, err := p.Share(rates[i])
			if err != nil {
				return err
			}
			column[i] = min(max(v+delta, lo), hi)
		}
		return nil
	}
	delta, err := p.Share(e.Value.Value)
	for i := 0; i < len(column) && err == nil; i++ {
		column[i] = min(max(column[i]+delta, lo), hi)
	}
	return err
}

// FlowAmount is as much of n as can go from one value to another that takes at most
// so much. Less than 0 goes the other way.
func FlowAmount(a *model.Attribute, n, source, sink, most model.Value) model.Value {
	if n < 0 {
		return max(n, a.Min-sink, source-a.Max)
	}
	return max(min(n, source-a.Min, most-sink), 0)
}

var errNoFlow = errors.New("there is nothing to flow, or no room for it")

// transfer applies a flow. It is impossible if nothing can.
func (fx *Effects) transfer(from, to state.Handle, e *model.Effect, d EffectContext) error {
	s := fx.sim
	n, err := s.Eval(e.Value, d.Env)
	if err == nil && d.Rate {
		n, err = share(s, n, d.Service)
	}
	a, most := e.Attribute, e.Attribute.Max
	if err == nil && e.UpTo != nil {
		most, err = s.Eval(e.UpTo, d.Env)
	}
	source, sink := s.ValuePointer(from, a, nil), s.ValuePointer(to, a, nil)
	switch {
	case err != nil:
		return err
	case source == nil || sink == nil:
		return fmt.Errorf("%s and %s don't both store the attribute %s", s.ID(from), s.ID(to), a.Name)
	case n == 0 || from == to:
		return nil
	}
	if n = FlowAmount(a, n, *source, *sink, min(most, a.Max)); n == 0 {
		return errNoFlow
	}
	s.Store.Set(from, a, *source-n)
	s.Store.Set(to, a, *sink+n)
	return nil
}

// fitRate cuts a tick's amount of a substance down to the room that there is for it.
func (fx *Effects) fitRate(e *model.Effect, to state.Handle, d *EffectContext) error {
	s := fx.sim
	n, err := fx.quantity(&e.Portion, *d)
	if err != nil || n == 0 || s.Movement.fits(to, 0, e.Class, n, 0) {
		return err
	}
	inventory := s.Class(to).Inventories[0]
	if room := inventory.Unit.Convert(s.Movement.freeCapacity(to, 0, 0), e.Class.Unit); room > 0 {
		d.Given = new(min(room, model.Value(n)))
	}
	return nil
}
