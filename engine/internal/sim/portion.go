package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Require checks a service's condition and demands, without changing anything.
func (fx *Effects) Require(service *model.Service, env *Env) error {
	env.Rule = service
	if ok, err := fx.sim.Holds(service.When, env); err != nil {
		return err
	} else if !ok {
		return ConditionError{service}
	}
	for i := range service.Demands {
		d := &service.Demands[i]
		if _, err := fx.portion(&d.Portion, env.Roles[d.From], EffectContext{Service: service, Env: env}); err != nil {
			return err
		}
	}
	return nil
}

// ConditionError says that a service's condition doesn't hold.
type ConditionError struct{ service *model.Service }

func (r ConditionError) Error() string { return "it needs " + r.service.When.Source }

// takeDemands hands over or consumes what a service demands, oldest first.
func (fx *Effects) takeDemands(service *model.Service, env *Env) error {
	s := fx.sim
	for i := range service.Demands {
		d := &service.Demands[i]
		from, owner := env.Roles[d.From], env.Roles[service.Owner]
		lots, err := fx.portion(&d.Portion, from, EffectContext{Service: service, Env: env})
		switch {
		case err != nil || d.Fate == model.Keep:
		case d.Fate == model.Consume:
			err = s.Movement.removeLots(lots, from)
		case !s.Exists(owner):
			err = errGone
		default:
			err = s.Movement.moveLots(lots, from, owner, "", env)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// quantity is how many grains a portion is, or -1 for all.
func (fx *Effects) quantity(p *model.Portion, d EffectContext) (int64, error) {
	if p.All {
		return -1, nil
	} else if d.Given != nil {
		return int64(*d.Given), nil
	}
	n := model.Value(p.Quantity)
	if p.Formula != nil {
		v, err := fx.sim.Eval(p.Formula, d.Env)
		if n = max(v, 0) / p.Class.Grain; err != nil {
			return 0, err
		}
	}
	if d.Rate {
		n, err := share(fx.sim, n, d.Service)
		return int64(n), err
	}
	return int64(n), nil
}

// portion finds a portion among what the holder has, or says what is lacking. A
// rate makes do with what is left.
func (fx *Effects) portion(p *model.Portion, holder state.Handle, d EffectContext) ([]state.Lot, error) {
	s := fx.sim
	if !s.Exists(holder) {
		return nil, errGone
	}
	n, err := fx.quantity(p, d)
	var fits func(state.Handle) bool
	if p.Where != nil {
		env := *d.Env
		fits = func(h state.Handle) bool {
			env.Roles[model.It] = h
			ok, fault := s.Holds(p.Where, &env)
			if fault != nil {
				err = fault
			}
			return ok
		}
	}
	lots := s.Claims.preferredLots(d.Env.Roles[model.Actor], holder, p.Class, n, fits, s.Lots(holder, p.Class, n, fits))
	have := grainsOf(lots)
	if err == nil && have != n && (have == 0 || n > 0 && !d.Rate) {
		err = shortageError{s.ID(holder), p, have, max(n, 1)}
	}
	return lots, err
}

type shortageError struct {
	holder     string
	portion    *model.Portion
	have, need int64
}

func (e shortageError) Error() string {
	class, unit, fitting := e.portion.Class, "", ""
	if class.Unit != nil {
		unit = " " + class.Unit.Name
	}
	if e.portion.Where != nil {
		fitting = " that will do"
	}
	text := fmt.Sprintf("%s holds %v%s of class %s%s", e.holder, class.Amount(e.have), unit, class.Name, fitting)
	if e.portion.All {
		return text
	}
	return fmt.Sprintf("%s, and it takes %v%s", text, class.Amount(e.need), unit)
}

// Unwrap gives the shortage as a cause.
func (e shortageError) Unwrap() error {
	c := cause.Cause{Kind: cause.TooFew, Thing: e.holder, Class: e.portion.Class.Name}
	if e.have == 0 {
		c.Kind = cause.NoneLeft
	}
	return cause.RefusalError{Cause: c}
}

func (mv *Movement) moveLots(lots []state.Lot, from, to state.Handle, into string, env *Env) error {
	for _, l := range lots {
		if from == to && into == "" {
			break
		}
		if err := mv.moveLot(l, from, to, mv.sim.Effects.dropPoint(env), into); err != nil {
			return err
		}
	}
	return nil
}

func (mv *Movement) removeLots(lots []state.Lot, from state.Handle) error {
	for _, l := range lots {
		if err := mv.RemoveLot(l, from); err != nil {
			return err
		}
	}
	return nil
}

func (fx *Effects) create(e *model.Effect, holder state.Handle, d EffectContext) error {
	s := fx.sim
	n, err := fx.quantity(&e.Portion, d)
	if err != nil {
		return err
	}
	// Random things are picked one by one, and a random substance once.
	classes, each := []*model.Class{e.Class}, n
	if e.Random {
		if classes = s.Model.Subclasses(e.Class); e.Class.Unit == nil {
			each = 1
		}
		if n > model.MaxInstances && each == 1 {
			return ErrFull
		}
	}
	for ; n > 0; n -= each {
		class := classes[0]
		if len(classes) > 1 && !s.Undo.IsDryRun() {
			class = classes[s.Store.Roll(model.Value(len(classes)))]
		}
		if err := s.Lifecycle.Create(class, each, holder, fx.dropPoint(d.Env), e.Into); err != nil {
			return err
		}
	}
	return nil
}

// Create makes n grains of a class in a holder, if there is room.
func (lc *Lifecycle) Create(class *model.Class, n int64, holder state.Handle, at model.Point, into string) error {
	to, err := lc.sim.Movement.spotIn(holder, at, into, class, n, 0)
	if err == nil {
		err = lc.CheckLimits(class, n, to)
	}
	if err == nil {
		lc.Produce(class, n, to)
	}
	return err
}

// mix turns as much of a mixture's ingredients into it as their shares allow.
func (fx *Effects) mix(mixture *model.Class, holder state.Handle) error {
	s := fx.sim
	var scarcest model.Stock
	least := model.Limit
	for _, in := range mixture.Ingredients {
		have := in.Class.Unit.Convert(model.Value(s.Amount(holder, in.Class)), mixture.Unit)
		if have == 0 {
			return shortageError{holder: s.ID(holder), portion: &model.Portion{Class: in.Class, All: true}}
		}
		if batches, err := model.MulDiv(have, model.One, model.Value(in.Count)); err == nil && batches < least {
			least, scarcest = batches, in
		}
	}
	if scarcest.Class == nil {
		return model.ErrOverflow
	}
	limit := scarcest.Class.Unit.Convert(model.Value(s.Amount(holder, scarcest.Class)), mixture.Unit)
	var total model.Value
	for _, in := range mixture.Ingredients {
		used, err := model.MulDiv(limit, model.Value(in.Count), model.Value(scarcest.Count))
		if err == nil {
			err = s.Movement.removeLots(s.Lots(holder, in.Class, int64(mixture.Unit.Convert(used, in.Class.Unit)), nil), holder)
		}
		if total = min(total+used, model.Limit); err != nil {
			return err
		}
	}
	return s.Lifecycle.Create(mixture, int64(total), holder, model.Point{}, "")
}
