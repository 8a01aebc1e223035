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
	untidy bool // Whether they may not be in the order of their ages.
}

type cohortKey struct {
	service *model.Service
	due     model.Ticks
}

func (s *State) cohort(service *model.Service, due model.Ticks) *cohort {
	key := cohortKey{service, due}
	if s.cohorts[key] == nil {
		s.cohorts[key] = &cohort{cohortKey: key}
		s.timers.push(timer{due: due, service: service.ID, age: -1, cohort: s.cohorts[key]})
	}
	return s.cohorts[key]
}

func (s *State) fireCohort(c *cohort) {
	delete(s.cohorts, c.cohortKey)
	if c.untidy {
		c.owners = slices.DeleteFunc(c.owners, func(h Handle) bool { return !s.Exists(h) })
		slices.SortFunc(c.owners, s.older)
	}
	next, staying := c.due+c.service.Every, c.owners[:0]
	for _, h := range c.owners {
		if a, row := s.row(h, c.service); a != nil && row.state == int64(c.due) {
			row.state, staying = int64(next), append(staying, h)
			s.fire(a, h, row)
		}
	}
	if len(staying) > 0 {
		s.cohort(c.service, next).owners = staying
	}
}

// fire runs an automatic service once, if its requirements still hold.
func (s *State) fire(a *auto, h Handle, row *autoRow) {
	service, env := a.service, s.ownerEnv(h, row)
	var err error
	if a.sure && s.count+a.makes <= model.MostInstances {
		if service.When.IsConstant(1) || s.require(service, env) == nil {
			err = s.fireSure(service, h, env)
		}
	} else {
		err = s.quietly(service, func() error {
			err := s.require(service, env)
			if err == nil {
				err = s.takeDemands(service, env)
			}
			if err == nil {
				err = s.do(service, env)
			}
			return err
		})
	}
	if IsFault(err) {
		s.Report(h, service.Name, err)
	}
}

// fireSure applies effects that can't fail, without the journal.
func (s *State) fireSure(service *model.Service, h Handle, env *Env) (err error) {
	s.quiet, s.flowing = true, service.Per > 0
	for _, e := range service.Do {
		if e.Kind != model.Create {
			err = s.effect(e, doing{service: service, env: env, rate: s.flowing})
			continue
		}
		if e.To.Op == model.OpSpace || s.IsSpace(h) {
			s.produce(e.Class, e.Quantity, spot{holder: s.Space(h), at: s.Position(h)})
		} else {
			s.mint(e.Class, e.Quantity, h)
		}
	}
	s.quiet, s.flowing = false, false
	return err
}

// mint is produce for new instances that hold nothing, in a holder that is no
// space, outside any transaction.
func (s *State) mint(class *model.Class, n int64, holder Handle) {
	if s.minted == nil || s.minted.class != class {
		s.minted = s.tableFor(class, class.Attributes)
	}
	for range n {
		s.serial++
		h := s.allocate("", s.minted, class.Attributes, s.serial)
		t := s.thing(h)
		t.holder = holder
		s.link(t)
		s.Atlas.touch(h)
		s.announce(Created, h, 0)
	}
	s.wake(contents, holder, true)
	s.wake(positions, 0, false)
}
