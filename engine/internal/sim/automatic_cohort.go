package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// cohort is the owners for which an automatic service is due at one tick. They
// share a timer. It may list some that have stopped since.
type cohort struct {
	cohortKey
	owners   []state.Handle
	unsorted bool // Whether they may not be in the order of their ages.
}

type cohortKey struct {
	service *model.Service
	due     model.Ticks
}

func (au *Automatic) cohort(service *model.Service, due model.Ticks) *cohort {
	key := cohortKey{service, due}
	if au.cohorts[key] == nil {
		au.cohorts[key] = &cohort{cohortKey: key}
		au.sim.Timers.queue.Push(Timer{Due: due, service: service.ID, age: -1, cohort: au.cohorts[key]})
	}
	return au.cohorts[key]
}

func (au *Automatic) fireCohort(c *cohort) {
	delete(au.cohorts, c.cohortKey)
	if c.unsorted {
		c.owners = slices.DeleteFunc(c.owners, func(h state.Handle) bool { return !au.sim.Exists(h) })
		slices.SortFunc(c.owners, au.sim.CompareAge)
	}
	next, staying := c.due+c.service.Every, c.owners[:0]
	for _, h := range c.owners {
		if a, row := au.Row(h, c.service); a != nil && row.State == int64(c.due) {
			row.State, staying = int64(next), append(staying, h)
			au.fire(a, h, row)
		}
	}
	if len(staying) > 0 {
		au.cohort(c.service, next).owners = staying
	}
}

// fire runs an automatic service once, if its requirements still hold.
func (au *Automatic) fire(a *AutoService, h state.Handle, row *AutoRow) {
	s := au.sim
	service, env := a.Service, au.OwnerEnv(h, row)
	var err error
	if a.infallible && s.InstanceCount()+a.makes <= model.MaxInstances {
		if service.When.IsConstant(1) || s.Effects.Require(service, env) == nil {
			err = au.fireInfallible(service, h, env)
		}
	} else {
		err = s.Effects.Repeat(service, env)
	}
	if IsFault(err) {
		s.Report(h, service.Name, err)
	}
}

// fireInfallible applies effects that can't fail, without the undo log.
func (au *Automatic) fireInfallible(service *model.Service, h state.Handle, env *Env) (err error) {
	s := au.sim
	s.Events.MuteChanges, s.Events.Flowing = true, service.Per > 0
	for _, e := range service.Do {
		if !e.Spawns() {
			err = s.Effects.ApplyOne(e, EffectContext{Service: service, Env: env, Rate: s.Events.Flowing})
			continue
		}
		if e.To.Op == model.OpSpace || s.IsSpace(h) {
			s.Lifecycle.Produce(e.Class, e.Quantity, state.Spot{Holder: s.Space(h), At: s.Position(h)})
		} else {
			s.Lifecycle.mint(e.Class, e.Quantity, h)
		}
	}
	s.Events.MuteChanges, s.Events.Flowing = false, false
	return err
}
