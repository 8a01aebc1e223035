package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// auto is one automatic service on the instances of one table. Its requirements
// are looked at again only when something that they read has changed.
type auto struct {
	service *model.Service
	table   *table
	rows    []autoRow
	// own lists the topics that matter only where they change for the owner.
	own []topic
	// plain is true for constant rates on the owner, with no requirement. They
	// run down whole columns.
	plain bool

	active []Handle // For other rates: the owners whose requirements hold.
	stale  []Handle
	allOld bool // Whether every row has to be looked at again.
	queued bool // Whether it is in schedule.toSettle.
}

type autoRow struct {
	// state is 0 while the requirements fail. Otherwise it is the tick at which
	// the service fires next or, for a rate, the index in active plus one.
	state int64
	stale bool
}

// topic is something that conditions read. Each attribute is one.
type topic int

const (
	contents topic = iota // What holds what, and so also what exists.
	positions
	clock
	claims
	firstAttribute
)

func topics(m *model.Model) int { return int(firstAttribute) + len(m.Attributes.All) }

// automate sets up a new table's automatic services.
func (s *State) automate(t *table) {
	for _, service := range t.class.Services {
		if !service.IsAutomatic() {
			continue
		}
		a := &auto{service: service, table: t}
		a.plain = service.Per > 0 && service.When.IsConstant(1) && len(service.Demands) == 0 &&
			!slices.ContainsFunc(service.Do, func(e *model.Effect) bool {
				return !e.Who.IsRole(model.Self) || e.Value.Op != model.OpConstant || t.columnOf[e.Attribute.ID] == 0
			})
		if len(service.Demands) > 0 {
			a.own = append(a.own, contents)
		}
		s.watch(a, service.When)
		t.autos = append(t.autos, a)
		if service.Per > 0 {
			// The order doesn't depend on when a table was made, which a rehearsal can do.
			i, _ := slices.BinarySearchFunc(s.rates, a, func(x, y *auto) int {
				if x.service != y.service {
					return x.service.ID - y.service.ID
				}
				if x.table.class != y.table.class {
					return x.table.class.ID - y.table.class.ID
				}
				return slices.Compare(x.table.columnOf, y.table.columnOf)
			})
			s.rates = slices.Insert(slices.Clone(s.rates), i, a)
		}
	}
}

func (s *State) watch(a *auto, e *model.Expr) {
	everywhere := func(t topic) {
		if !slices.Contains(s.watchers[t], a) {
			s.watchers[t] = append(s.watchers[t], a)
		}
	}
	for n := range e.Nodes() {
		own := len(n.Args) > 0 && n.Args[0].IsRole(model.Self)
		switch {
		case n.Op == model.OpAttribute && own:
			a.own = append(a.own, firstAttribute+topic(n.Attribute.ID))
		case n.Op == model.OpAttribute:
			everywhere(firstAttribute + topic(n.Attribute.ID))
		case n.Op == model.OpAmount && own:
			a.own = append(a.own, contents)
		case n.Op == model.OpTime:
			everywhere(clock)
		case n.Op == model.OpDistance || n.Op == model.OpNearest:
			everywhere(positions)
		case n.Op == model.OpNamed || n.Op >= model.OpAmount && n.Op != model.OpIs:
			everywhere(contents)
		}
	}
}

// changed notes, once it is certain, that a topic has changed for an instance.
func (s *State) changed(t topic, h Handle) {
	discrete := !s.flowing && t != positions
	if s.depth == 0 {
		s.wake(t, h, discrete)
	} else {
		s.onCommit(func() { s.wake(t, h, discrete) })
	}
}

func (s *State) wake(t topic, h Handle, discrete bool) {
	if discrete {
		s.Revision++
	}
	for _, a := range s.watchers[t] {
		s.reviewAll(a)
	}
	if s.Exists(h) {
		for _, a := range s.thing(h).table.autos {
			if slices.Contains(a.own, t) {
				s.review(a, h)
			}
		}
	}
}

func (s *State) review(a *auto, h Handle) {
	if row := &a.rows[s.thing(h).row]; !row.stale && !a.plain {
		row.stale, a.stale = true, append(a.stale, h)
		s.enqueue(a)
	}
}

func (s *State) reviewAll(a *auto) {
	a.allOld = true
	s.enqueue(a)
}

func (s *State) enqueue(a *auto) {
	if !a.queued {
		a.queued, s.toSettle = true, append(s.toSettle, a)
	}
}

// settle starts and stops the automatic services whose requirements may have
// changed.
func (s *State) settle() {
	slices.SortStableFunc(s.toSettle, func(a, b *auto) int { return a.service.ID - b.service.ID })
	for _, a := range s.toSettle {
		owners := a.stale
		if a.allOld {
			owners = a.table.rows
		}
		for _, h := range owners {
			if s.Exists(h) && h != s.Outside {
				s.judge(a, h)
			}
		}
		a.stale, a.allOld, a.queued = a.stale[:0], false, false
	}
	s.toSettle = s.toSettle[:0]
}

func (s *State) judge(a *auto, h Handle) {
	i := s.thing(h).row
	row := &a.rows[i]
	row.stale = false
	err := s.require(a.service, ownerEnv(h))
	switch {
	case err != nil:
		if s.deactivate(a, i); IsFault(err) {
			s.Report(h, a.service.Name, err)
		}
	case row.state != 0:
	case a.service.Per > 0:
		a.active = append(a.active, h)
		row.state = int64(len(a.active))
	default:
		s.arm(a, h)
	}
}

func ownerEnv(h Handle) *Env { return &Env{Roles: [model.Roles]Handle{model.Self: h}} }

func (s *State) deactivate(a *auto, row int32) {
	state := a.rows[row].state
	if state != 0 && a.service.Per > 0 {
		a.rows[s.thing(a.active[len(a.active)-1]).row].state = state
		a.active = swapOut(a.active, int32(state-1))
	}
	a.rows[row].state = 0
}

// arm sets the timer for a service's next firing.
func (s *State) arm(a *auto, h Handle) {
	due := s.Now + a.service.Every
	a.rows[s.thing(h).row].state = int64(due)
	s.at(due, a.service, h, func() {
		if s.Exists(h) && a.rows[s.thing(h).row].state == int64(due) {
			s.arm(a, h)
			s.fire(a.service, h)
		}
	})
}

// fire runs an automatic service once, if its requirements still hold.
func (s *State) fire(service *model.Service, h Handle) {
	env := ownerEnv(h)
	err := s.quietly(service, func() error {
		err := s.require(service, env)
		if err == nil {
			err = s.takeDemands(service, env)
		}
		if err == nil {
			err = s.do(service, env)
		}
		return err
	})
	if IsFault(err) {
		s.Report(h, service.Name, err)
	}
}

// flow applies a rate to all its active owners.
func (s *State) flow(a *auto) {
	if !a.plain {
		for _, h := range a.active {
			s.fire(a.service, h)
		}
		return
	}
	for _, e := range a.service.Do {
		delta, err := s.share(e.Value.Value, a.service)
		if err != nil && len(a.table.rows) > 0 {
			s.Report(a.table.rows[0], a.service.Name, err)
			return
		}
		column, _ := a.table.column(e.Attribute)
		lo, hi := e.Attribute.Min, e.Attribute.Max
		for i, v := range column {
			column[i] = min(max(v+delta, lo), hi)
		}
		t := firstAttribute + topic(e.Attribute.ID)
		s.wake(t, 0, false)
		for _, other := range a.table.autos {
			if slices.Contains(other.own, t) {
				s.reviewAll(other)
			}
		}
	}
}
