package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// cohort is the owners for which an automatic service is due at one tick. They
// share a timer. It may list some that have stopped since.
type cohort struct {
	cohortKey
	owners []Handle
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
		au.sim.Timers.queue.push(timer{due: due, service: service.ID, age: -1, cohort: au.cohorts[key]})
	}
	return au.cohorts[key]
}

func (au *Automatic) fireCohort(c *cohort) {
	delete(au.cohorts, c.cohortKey)
	if c.unsorted {
		c.owners = slices.DeleteFunc(c.owners, func(h Handle) bool { return !au.sim.Exists(h) })
		slices.SortFunc(c.owners, au.sim.CompareAge)
	}
	next, staying := c.due+c.service.Every, c.owners[:0]
	for _, h := range c.owners {
		if a, row := au.row(h, c.service); a != nil && row.state == int64(c.due) {
			row.state, staying = int64(next), append(staying, h)
			au.fire(a, h, row)
		}
	}
	if len(staying) > 0 {
		au.cohort(c.service, next).owners = staying
	}
}

// fire runs an automatic service once, if its requirements still hold.
func (au *Automatic) fire(a *autoService, h Handle, row *autoRow) {
	s := au.sim
	service, env := a.service, au.ownerEnv(h, row)
	var err error
	if a.infallible && s.InstanceCount()+a.makes <= model.MostInstances {
		if service.When.IsConstant(1) || s.Effects.require(service, env) == nil {
			err = au.fireInfallible(service, h, env)
		}
	} else {
		err = s.Effects.Repeat(service, env)
	}
	if IsFault(err) {
		s.Report(h, service.Name, err)
	}
}

// fireInfallible applies effects that can't fail, without the journal.
func (au *Automatic) fireInfallible(service *model.Service, h Handle, env *Env) (err error) {
	s := au.sim
	s.Events.MuteChanges, s.Events.Flowing = true, service.Per > 0
	for _, e := range service.Do {
		if e.Kind != model.Create {
			err = s.Effects.applyOne(e, effectContext{service: service, env: env, rate: s.Events.Flowing})
			continue
		}
		if e.To.Op == model.OpSpace || s.IsSpace(h) {
			s.Lifecycle.produce(e.Class, e.Quantity, Spot{holder: s.Space(h), at: s.Position(h)})
		} else {
			s.Lifecycle.mint(e.Class, e.Quantity, h)
		}
	}
	s.Events.MuteChanges, s.Events.Flowing = false, false
	return err
}

// mint is produce for new instances that hold nothing, in a holder that is no
// space, outside any transaction.
func (lc *Lifecycle) mint(class *model.Class, n int64, holder Handle) {
	s := lc.sim
	if lc.minted == nil || lc.minted.Class() != class {
		lc.minted = s.Store.tableFor(class, class.Attributes)
	}
	for range n {
		s.Store.announce(Created, s.Store.Mint(lc.minted, holder), 0)
	}
	s.Changes.Notify(TopicContents, holder, true)
	s.Changes.Notify(TopicPositions, 0, false)
}
