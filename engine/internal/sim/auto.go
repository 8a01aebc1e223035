package sim

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Automatic runs the services that need no actor.
type Automatic struct {
	sim     *Sim
	byTable [][]*autoService
	rates   []*autoService   // Those that apply a rate in every tick.
	readers [][]*autoService // By topic: those that read it of others than their owners.
	cohorts map[cohortKey]*cohort
	// A service whose requirements may have changed waits in one of these queues. The gates of
	// processes and the landmarks are compiled as services, but their systems look after them.
	dirty, Gates, Landmarks []*autoService

	toggles []toggle // Scratch.
	scratch Env
}

func newAutomatic(s *Sim) Automatic {
	return Automatic{sim: s, readers: make([][]*autoService, topicCount(s.Model)), cohorts: map[cohortKey]*cohort{}}
}

// Of lists the automatic services of an instance that exists, and gives its row in each.
func (au *Automatic) Of(h Handle) (services []*autoService, row int32) {
	t, row := au.sim.Row(h)
	return au.byTable[t.ID], row
}

// AppendRow implements [RowData].
func (a *autoService) AppendRow() { a.rows = push(a.rows, autoRow{}) }

// RemoveRow implements [RowData].
func (a *autoService) RemoveRow(row int32) { a.rows = swapOut(a.rows, row) }

// autoService is one automatic service on the instances of one table. Its requirements
// are looked at again only when something that they read has changed.
type autoService struct {
	service *model.Service
	table   *table
	rows    []autoRow
	// own lists the topics that matter only where they change for the owner.
	own []Topic
	// plain is true for constant rates on the owner, with no requirement. They
	// run down whole columns.
	plain bool

	// threshold is set if the only requirement compares one of the owner's
	// attributes with a constant, which can be checked down the column.
	threshold bool
	// infallible is true if the effects are simple and can fail only at the world's
	// limit, so that they need no journal.
	infallible  bool
	makes int64 // How many instances it then makes at a time.

	// active has, for other rates, the owners whose requirements hold, and may
	// have some whose no longer do.
	active []Handle
	unsorted bool
	stale  []Handle
	allStale bool // Whether every row has to be looked at again.
	// queue is where it waits to be looked at: with the services, the gates of
	// processes, or the landmarks.
	queue  *[]*autoService
	queued bool
}

type autoRow struct {
	// state is 0 while the requirements fail. Otherwise it is the tick at which
	// the service fires next or, if it has no interval, 1.
	state int64
	since model.Ticks
	stale bool
}

// addTable sets up a new table's automatic services.
func (au *Automatic) addTable(t *table) {
	au.byTable = append(au.byTable, nil)
	for i, service := range slices.Concat(t.Class().Services, t.Class().Landmarks) {
		if !service.IsAutomatic() {
			continue
		}
		a := &autoService{service: service, table: t, queue: &au.dirty}
		if service.Process != nil {
			a.queue = &au.Gates
		} else if i >= len(t.Class().Services) {
			a.queue = &au.Landmarks
		}
		au.chooseFastPaths(a)
		au.subscribe(a, service.When)
		for _, d := range service.Demands {
			a.own = append(a.own, TopicContents)
			au.subscribe(a, d.Where)
			au.subscribe(a, d.Formula)
		}
		if au.byTable[t.ID] = append(au.byTable[t.ID], a); !a.plain {
			t.Attach(a)
		}
		if service.Per > 0 && service.Process == nil {
			// The order doesn't depend on when a table was made, which a rehearsal can do.
			i, _ := slices.BinarySearchFunc(au.rates, a, func(x, y *autoService) int {
				return cmp.Or(x.service.ID-y.service.ID, x.table.Compare(y.table))
			})
			au.rates = slices.Insert(slices.Clone(au.rates), i, a)
		}
	}
}

// chooseFastPaths finds which of the quick ways an automatic service can take.
func (au *Automatic) chooseFastPaths(a *autoService) {
	service, t, when := a.service, a.table, a.service.When
	ownNumber := func(e *model.Effect) bool {
		return e.IsAssignment() && e.Who.IsRole(model.Self) && e.Value.Op == model.OpConstant &&
			e.Attribute.Type == model.Number && t.Has(e.Attribute)
	}
	bareCreation := func(e *model.Effect) bool {
		class := e.Class
		if e.Kind != model.Create || e.Formula != nil || e.Random || e.Into != "" || len(class.Parts)+len(class.Inventory) > 0 || class.Unit != nil {
			return false
		}
		inSpace := e.To.Op == model.OpSpace && e.To.Args[0].IsRole(model.Self)
		return inSpace || e.To.IsRole(model.Self) && !class.Stacks && t.Class().Inventories[0].Capacity == model.Limit
	}
	if len(service.Demands) > 0 {
		return
	}
	a.threshold = when.Op.IsComparison() && when.Args[1].Op == model.OpConstant && when.Args[0].Op == model.OpAttribute &&
		when.Args[0].Args[0].IsRole(model.Self) && t.Has(when.Args[0].Attribute)
	a.infallible = !slices.ContainsFunc(service.Do, func(e *model.Effect) bool { return !ownNumber(e) && !bareCreation(e) })
	for _, e := range service.Do {
		a.makes += e.Quantity
	}
	a.plain = a.infallible && service.Per > 0 && service.Process == nil && when.IsConstant(1) && !service.Stands()
}

// row finds an instance's state in an automatic service, if it has that service.
func (au *Automatic) row(h Handle, service *model.Service) (*autoService, *autoRow) {
	if au.sim.Exists(h) {
		services, i := au.Of(h)
		for _, a := range services {
			if a.service == service && !a.plain {
				return a, &a.rows[i]
			}
		}
	}
	return nil, nil
}

// IsRunning reports whether an instance's automatic service or process of that name is active.
func (s *Evaluator) IsRunning(h Handle, name string) bool {
	if running := s.sim.Hooks.Running; running != nil && running(h, name) {
		return true
	} else if h <= 0 {
		return false
	}
	au := &s.sim.Automatic
	t, row := s.ActualRow(h)
	return slices.ContainsFunc(au.byTable[t.ID], func(a *autoService) bool {
		return a.service.Name == name && a.queue == &au.dirty && (a.plain || row >= 0 && a.rows[row].state != 0)
	})
}

// settle starts and stops the automatic services whose requirements may have
// changed. All are judged before any is switched, and they are switched by
// service and then by age, so the order of rows never shows.
func (au *Automatic) settle() {
	for _, f := range au.checkQueue(&au.dirty) {
		au.toggle(f)
	}
}

// checkQueue empties a queue. The flips are good until the next call.
func (au *Automatic) checkQueue(queue *[]*autoService) []toggle {
	au.toggles = au.toggles[:0]
	for _, a := range *queue {
		au.toggles = au.check(a, au.toggles)
		a.stale, a.allStale, a.queued = a.stale[:0], false, false
	}
	*queue = (*queue)[:0]
	slices.SortFunc(au.toggles, func(a, b toggle) int {
		return cmp.Or(a.service.ID-b.service.ID, cmp.Compare(a.age, b.age))
	})
	return au.toggles
}

// toggle is an automatic service that has to be switched, or has met a fault.
type toggle struct {
	service *model.Service
	owner   Handle
	age     int64
	on      bool
	fault   error
}

func (au *Automatic) check(a *autoService, flips []toggle) []toggle {
	s := au.sim
	one := func(h Handle, row *autoRow) {
		row.stale = false
		err := s.Effects.require(a.service, au.ownerEnv(h, row))
		if on := err == nil && h != s.Outside; IsFault(err) {
			flips = append(flips, toggle{a.service, h, s.Age(h), false, err})
		} else if on != (row.state != 0) {
			flips = append(flips, toggle{a.service, h, s.Age(h), on, nil})
		}
	}
	for _, h := range a.stale {
		if of, row := au.row(h, a.service); of == a && row.stale {
			if row.stale = false; !a.allStale {
				one(h, row)
			}
		}
	}
	switch when := a.service.When; {
	case !a.allStale:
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
				one(a.table.Rows()[i], &rows[i])
			}
		}
	default:
		for i, h := range a.table.Rows() {
			one(h, &a.rows[i])
		}
	}
	return flips
}

// ownerEnv gives the roles for an automatic service. It is good until the next call.
func (au *Automatic) ownerEnv(h Handle, row *autoRow) *Env {
	au.scratch.Roles[model.Self], au.scratch.since = h, row.since
	return &au.scratch
}

func (au *Automatic) toggle(f toggle) {
	s := au.sim
	a, row := au.row(f.owner, f.service)
	if f.fault != nil {
		s.Report(f.owner, f.service.Name, f.fault)
	}
	if f.on == (row.state != 0) {
		return
	}
	s.Changes.Notify(TopicActivity, f.owner, false)
	if a.unsorted = true; !f.on {
		row.state = 0
		s.Uses.endWhere(f.owner, func(u *use) bool { return u.actor == 0 && u.act.Service == f.service })
		return
	}
	row.state, row.since = 1, s.Now
	au.schedule(a, f.owner, row, s.Now+f.service.Every)
	if f.service.Stands() {
		act := Act{Target: f.owner, Service: f.service}
		if err := s.Effects.quietly(f.service, func() error { return s.Uses.begin(act, s.Actions.Ref(act)) }); IsFault(err) {
			s.Report(f.owner, f.service.Name, err)
		}
	}
}

// ToggleInDryRun starts or stops a service for an owner, undoably and without any timer.
func (au *Automatic) ToggleInDryRun(owner Handle, service *model.Service, on bool) {
	s := au.sim
	if _, row := au.row(owner, service); row != nil {
		old := row.state
		row.state = int64(model.Bool(on))
		s.Undo.onUndo(func() {
			_, row := au.row(owner, service)
			row.state = old
		})
	}
	if act := (Act{Target: owner, Service: service}); on && service.Stands() {
		_ = s.Atomically(func() error { return s.Uses.begin(act, s.Actions.Ref(act)) }) // It then holds nothing.
	} else {
		s.Uses.endWhere(owner, func(u *use) bool { return u.actor == 0 && u.act.Service == service })
	}
}

// schedule has an active service's owner visited: every tick for a rate, and
// otherwise when it is due.
func (au *Automatic) schedule(a *autoService, h Handle, row *autoRow, due model.Ticks) {
	if a.service.Per > 0 {
		a.active, a.unsorted = append(a.active, h), true
	} else if len(a.service.Do)+len(a.service.Demands) > 0 {
		c := au.cohort(a.service, due)
		row.state, c.owners, c.unsorted = int64(due), append(c.owners, h), true
	}
}

func (au *Automatic) applyRates() {
	for _, a := range au.rates {
		au.applyRate(a)
	}
}

// applyRate applies a rate to all its active owners.
func (au *Automatic) applyRate(a *autoService) {
	s := au.sim
	if !a.plain {
		if a.unsorted {
			a.active = slices.DeleteFunc(a.active, func(h Handle) bool {
				of, row := au.row(h, a.service)
				return of != a || row.state == 0
			})
			slices.SortFunc(a.active, s.CompareAge)
			a.active, a.unsorted = slices.Compact(a.active), false
		}
		for _, h := range a.active {
			if of, row := au.row(h, a.service); of == a && row.state != 0 {
				au.fire(a, h, row)
			} else {
				a.unsorted = true
			}
		}
		return
	}
	for _, e := range a.service.Do {
		delta, err := share(s, e.Value.Value, a.service)
		if err != nil && len(a.table.Rows()) > 0 {
			s.Report(a.table.Rows()[0], a.service.Name, err)
			return
		}
		column, _ := a.table.column(e.Attribute)
		lo, hi := e.Attribute.Min, e.Attribute.Max
		for i, v := range column {
			column[i] = min(max(v+delta, lo), hi)
		}
		t := AttributeTopic(e.Attribute)
		s.Changes.Notify(t, 0, false)
		for _, other := range au.byTable[a.table.ID] {
			if slices.Contains(other.own, t) {
				au.markAllStale(other)
			}
		}
	}
}

// IsPlain reports whether a service is a constant rate on the instances of a table, which keeps no state for them.
func (au *Automatic) IsPlain(service *model.Service, t *table) bool {
	return slices.ContainsFunc(au.byTable[t.ID], func(a *autoService) bool { return a.service == service && a.plain })
}
