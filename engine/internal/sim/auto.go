package sim

import (
	"cmp"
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

	// threshold is set if the only requirement compares one of the owner's
	// attributes with a constant, which can be checked down the column.
	threshold bool
	// sure is true if the effects are simple and can fail only at the world's
	// limit, so that they need no journal.
	sure  bool
	makes int64 // How many instances it then makes at a time.

	// active has, for other rates, the owners whose requirements hold, and may
	// have some whose no longer do.
	active []Handle
	untidy bool
	stale  []Handle
	allOld bool // Whether every row has to be looked at again.
	// queue is where it waits to be looked at: with the services, the gates of
	// processes, or the landmarks.
	queue  *[]*auto
	queued bool
}

type autoRow struct {
	// state is 0 while the requirements fail. Otherwise it is the tick at which
	// the service fires next or, if it has no interval, 1.
	state int64
	since model.Ticks
	stale bool
}

// automate sets up a new table's automatic services.
func (s *State) automate(t *table) {
	for i, service := range slices.Concat(t.class.Services, t.class.Landmarks) {
		if !service.IsAutomatic() {
			continue
		}
		a := &auto{service: service, table: t, queue: &s.toSettle}
		if service.Process != nil {
			a.queue = &s.physics.gates
		} else if i >= len(t.class.Services) {
			a.queue = &s.landmarks
		}
		s.shape(a)
		s.listen(a, service.When)
		for _, d := range service.Demands {
			a.own = append(a.own, contents)
			s.listen(a, d.Where)
			s.listen(a, d.Formula)
		}
		t.autos = append(t.autos, a)
		if service.Per > 0 && service.Process == nil {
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

// shape finds which of the quick ways an automatic service can take.
func (s *State) shape(a *auto) {
	service, t, when := a.service, a.table, a.service.When
	ownNumber := func(e *model.Effect) bool {
		return e.IsAssignment() && e.Who.IsRole(model.Self) && e.Value.Op == model.OpConstant &&
			e.Attribute.Type == model.Number && t.columnOf[e.Attribute.ID] != 0
	}
	bareCreation := func(e *model.Effect) bool {
		class := e.Class
		if e.Kind != model.Create || e.Formula != nil || e.Random || e.Into != "" || len(class.Parts)+len(class.Inventory) > 0 || class.Unit != nil {
			return false
		}
		inSpace := e.To.Op == model.OpSpace && e.To.Args[0].IsRole(model.Self)
		return inSpace || e.To.IsRole(model.Self) && !class.Stacks && t.class.Inventories[0].Capacity == model.Limit
	}
	if len(service.Demands) > 0 {
		return
	}
	a.threshold = when.Op.IsComparison() && when.Args[1].Op == model.OpConstant && when.Args[0].Op == model.OpAttribute &&
		when.Args[0].Args[0].IsRole(model.Self) && t.columnOf[when.Args[0].Attribute.ID] != 0
	a.sure = !slices.ContainsFunc(service.Do, func(e *model.Effect) bool { return !ownNumber(e) && !bareCreation(e) })
	for _, e := range service.Do {
		a.makes += e.Quantity
	}
	a.plain = a.sure && service.Per > 0 && service.Process == nil && when.IsConstant(1) && !service.Stands()
}

// row finds an instance's state in an automatic service, if it has that service.
func (s *State) row(h Handle, service *model.Service) (*auto, *autoRow) {
	if s.Exists(h) {
		t := s.thing(h)
		for _, a := range t.table.autos {
			if a.service == service && !a.plain {
				return a, &a.rows[t.row]
			}
		}
	}
	return nil, nil
}

func (s *State) isRunning(h Handle, name string) bool {
	if s.physics != nil && s.physics.running[runningKey{h, name}] > 0 {
		return true
	}
	return h > 0 && slices.ContainsFunc(s.thing(h).table.autos, func(a *auto) bool {
		return a.service.Name == name && a.queue == &s.toSettle && (a.plain || a.rows[s.thing(h).row].state != 0)
	})
}

// settle starts and stops the automatic services whose requirements may have
// changed. All are judged before any is switched, and they are switched by
// service and then by age, so the order of rows never shows.
func (s *State) settle() {
	for _, f := range s.judgeAll(&s.toSettle) {
		s.flip(f)
	}
}

// judgeAll empties a queue. The flips are good until the next call.
func (s *State) judgeAll(queue *[]*auto) []flip {
	s.flips = s.flips[:0]
	for _, a := range *queue {
		s.flips = s.judge(a, s.flips)
		a.stale, a.allOld, a.queued = a.stale[:0], false, false
	}
	*queue = (*queue)[:0]
	slices.SortFunc(s.flips, func(a, b flip) int {
		return cmp.Or(a.service.ID-b.service.ID, cmp.Compare(a.age, b.age))
	})
	return s.flips
}

// flip is an automatic service that has to be switched, or has met a fault.
type flip struct {
	service *model.Service
	owner   Handle
	age     int64
	on      bool
	fault   error
}

func (s *State) judge(a *auto, flips []flip) []flip {
	one := func(h Handle, row *autoRow) {
		row.stale = false
		err := s.require(a.service, s.ownerEnv(h, row))
		if on := err == nil && h != s.Outside; IsFault(err) {
			flips = append(flips, flip{a.service, h, s.Age(h), false, err})
		} else if on != (row.state != 0) {
			flips = append(flips, flip{a.service, h, s.Age(h), on, nil})
		}
	}
	for _, h := range a.stale {
		if of, row := s.row(h, a.service); of == a && row.stale {
			if row.stale = false; !a.allOld {
				one(h, row)
			}
		}
	}
	switch when := a.service.When; {
	case !a.allOld:
	case a.threshold:
		column, _ := a.table.column(when.Args[0].Attribute)
		limit, rows := when.Args[1].Value, a.rows[:len(column)]
		var holds [3]bool // Below, at and above the limit.
		for i := range holds {
			v, _ := when.Op.Apply(model.Value(i), 1)
			holds[i] = v != 0
		}
		for i, v := range column {
			if holds[model.Bool(v >= limit)+model.Bool(v > limit)] != (rows[i].state != 0) {
				one(a.table.rows[i], &rows[i])
			}
		}
	default:
		for i, h := range a.table.rows {
			one(h, &a.rows[i])
		}
	}
	return flips
}

// ownerEnv gives the roles for an automatic service. It is good until the next call.
func (s *State) ownerEnv(h Handle, row *autoRow) *Env {
	s.scratch.Roles[model.Self], s.scratch.since = h, row.since
	return &s.scratch
}

func (s *State) flip(f flip) {
	a, row := s.row(f.owner, f.service)
	if f.fault != nil {
		s.Report(f.owner, f.service.Name, f.fault)
	}
	if f.on == (row.state != 0) {
		return
	}
	s.wake(activity, f.owner, false)
	if a.untidy = true; !f.on {
		row.state = 0
		s.endUses(f.owner, func(u *use) bool { return u.actor == 0 && u.act.Service == f.service })
		return
	}
	row.state, row.since = 1, s.Now
	s.enlist(a, f.owner, row, s.Now+f.service.Every)
	if f.service.Stands() {
		act := Act{Target: f.owner, Service: f.service}
		if err := s.quietly(f.service, func() error { return s.beginUse(act, s.Deed(act)) }); IsFault(err) {
			s.Report(f.owner, f.service.Name, err)
		}
	}
}

// enlist has an active service's owner visited: every tick for a rate, and
// otherwise when it is due.
func (s *State) enlist(a *auto, h Handle, row *autoRow, due model.Ticks) {
	if a.service.Per > 0 {
		a.active, a.untidy = append(a.active, h), true
	} else if len(a.service.Do)+len(a.service.Demands) > 0 {
		c := s.cohort(a.service, due)
		row.state, c.owners, c.untidy = int64(due), append(c.owners, h), true
	}
}

// flow applies a rate to all its active owners.
func (s *State) flow(a *auto) {
	if !a.plain {
		if a.untidy {
			a.active = slices.DeleteFunc(a.active, func(h Handle) bool {
				of, row := s.row(h, a.service)
				return of != a || row.state == 0
			})
			slices.SortFunc(a.active, s.older)
			a.active, a.untidy = slices.Compact(a.active), false
		}
		for _, h := range a.active {
			if of, row := s.row(h, a.service); of == a && row.state != 0 {
				s.fire(a, h, row)
			} else {
				a.untidy = true
			}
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
