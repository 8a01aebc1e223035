package sim

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Automatic runs the services that need no actor.
type Automatic struct {
	sim     *Sim
	byTable [][]*AutoService
	rates   []*AutoService   // Those that apply a rate in every tick.
	readers [][]*AutoService // By topic: those that read it of others than their owners.
	cohorts map[cohortKey]*cohort
	// A service whose requirements may have changed waits in one of these queues. The gates of
	// processes and the landmarks are compiled as services, but their systems look after them.
	dirty, Gates, Landmarks []*AutoService

	toggles []Toggle // Scratch.
	scratch Env
}

func newAutomatic(s *Sim) Automatic {
	return Automatic{sim: s, readers: make([][]*AutoService, state.TopicCount(s.Model)), cohorts: map[cohortKey]*cohort{}}
}

// Of lists the automatic services of an instance that exists, and gives its row in each.
func (au *Automatic) Of(h state.Handle) (services []*AutoService, row int32) {
	t, row := au.sim.Row(h)
	return au.byTable[t.ID], row
}

// AppendRow implements [RowData].
func (a *AutoService) AppendRow() { a.Rows = lists.Push(a.Rows, AutoRow{}) }

// RemoveRow implements [RowData].
func (a *AutoService) RemoveRow(row int32) { a.Rows = lists.SwapOut(a.Rows, row) }

// AutoService is one automatic service on the instances of one table. Its requirements
// are looked at again only when something that they read has changed.
type AutoService struct {
	Service *model.Service
	table   *state.Table
	Rows    []AutoRow
	// Own lists the topics that matter only where they change for the owner.
	Own []state.Topic
	// plain is true for rates on the owner with no requirement, each a constant or one of
	// the owner's stored numbers that no rate changes. They run down whole columns.
	plain bool

	// Threshold is set if the only requirement compares one of the owner's
	// attributes with a constant, which can be checked down the column.
	Threshold bool
	// infallible is true if the effects are simple and can fail only at the world's
	// limit, so that they need no undo log.
	infallible bool
	makes      int64 // How many instances it then makes at a time.

	// active has, for other rates, the owners whose requirements hold, and may
	// have some whose no longer do.
	active   []state.Handle
	unsorted bool
	Stale    []state.Handle
	allStale bool // Whether every row has to be looked at again.
	// queue is where it waits to be looked at: with the services, the gates of
	// processes, or the landmarks.
	queue  *[]*AutoService
	queued bool
}

// AutoRow is an automatic service's state for one owner.
type AutoRow struct {
	// State is 0 while the requirements fail. Otherwise it is the tick at which
	// the service fires next or, if it has no interval, 1.
	State int64
	Since model.Ticks
	stale bool
}

// addTable sets up a new table's automatic services.
func (au *Automatic) addTable(t *state.Table) {
	au.byTable = append(au.byTable, nil)
	for i, service := range slices.Concat(t.Class().Services, t.Class().Landmarks) {
		if !service.IsAutomatic() {
			continue
		}
		a := &AutoService{Service: service, table: t, queue: &au.dirty}
		if service.Process != nil {
			a.queue = &au.Gates
		} else if i >= len(t.Class().Services) {
			a.queue = &au.Landmarks
		}
		au.chooseFastPaths(a)
		au.subscribe(a, service.When)
		for _, d := range service.Demands {
			a.Own = append(a.Own, state.TopicContents)
			au.subscribe(a, d.Where)
			au.subscribe(a, d.Formula)
		}
		if au.byTable[t.ID] = append(au.byTable[t.ID], a); !a.plain {
			t.Attach(a)
		}
		if service.Per > 0 && service.Process == nil {
			// The order doesn't depend on when a table was made, which a rehearsal can do.
			i, _ := slices.BinarySearchFunc(au.rates, a, func(x, y *AutoService) int {
				return cmp.Or(x.Service.ID-y.Service.ID, x.table.Compare(y.table))
			})
			au.rates = slices.Insert(slices.Clone(au.rates), i, a)
		}
	}
}

// chooseFastPaths finds which of the quick ways an automatic service can take.
func (au *Automatic) chooseFastPaths(a *AutoService) {
	service, t, when := a.Service, a.table, a.Service.When
	ownNumber := func(e *model.Effect) bool {
		return e.IsAssignment() && e.Who.IsRole(model.Self) && e.Value.Op == model.OpConstant &&
			e.Attribute.Type == model.Number && t.Has(e.Attribute)
	}
	bareCreation := func(e *model.Effect) bool {
		class := e.Class
		if !e.Spawns() || e.Formula != nil || e.Random || e.Into != "" || len(class.Parts)+len(class.Inventory) > 0 || class.Unit != nil {
			return false
		}
		inSpace := e.To.Op == model.OpSpace && e.To.Args[0].IsRole(model.Self)
		return inSpace || e.To.IsRole(model.Self) && !class.Stacks && t.Class().Inventories[0].Capacity == model.Limit
	}
	if len(service.Demands) > 0 {
		return
	}
	a.Threshold = when.Op.IsComparison() && when.Args[1].Op == model.OpConstant && when.Args[0].Op == model.OpAttribute &&
		when.Args[0].Args[0].IsRole(model.Self) && t.Has(when.Args[0].Attribute)
	a.infallible = !slices.ContainsFunc(service.Do, func(e *model.Effect) bool { return !ownNumber(e) && !bareCreation(e) })
	for _, e := range service.Do {
		a.makes += e.Quantity
	}
	ownRate := func(e *model.Effect) bool {
		rate := rateAttribute(e)
		return ownNumber(e) || rate != nil && t.Has(e.Attribute) && t.Has(rate) && !isChangedByRate(au.sim.Model, rate)
	}
	a.plain = service.Per > 0 && !slices.ContainsFunc(service.Do, func(e *model.Effect) bool { return !ownRate(e) }) && service.Process == nil && when.IsConstant(1) && !service.Stands()
}

// Row finds an instance's state in an automatic service, if it has that service.
func (au *Automatic) Row(h state.Handle, service *model.Service) (*AutoService, *AutoRow) {
	if au.sim.Exists(h) {
		services, i := au.Of(h)
		for _, a := range services {
			if a.Service == service && !a.plain {
				return a, &a.Rows[i]
			}
		}
	}
	return nil, nil
}

// settle starts and stops the automatic services whose requirements may have
// changed. All are judged before any is switched, and they are switched by
// service and then by age, so the order of rows never shows.
func (au *Automatic) settle() {
	for _, f := range au.CheckQueue(&au.dirty) {
		au.toggle(f)
	}
}

// CheckQueue empties a queue. The flips are good until the next call.
func (au *Automatic) CheckQueue(queue *[]*AutoService) []Toggle {
	au.toggles = au.toggles[:0]
	for _, a := range *queue {
		au.toggles = au.check(a, au.toggles)
		a.Stale, a.allStale, a.queued = a.Stale[:0], false, false
	}
	*queue = (*queue)[:0]
	slices.SortFunc(au.toggles, func(a, b Toggle) int {
		return cmp.Or(a.Service.ID-b.Service.ID, cmp.Compare(a.age, b.age))
	})
	return au.toggles
}

// Toggle is an automatic service that has to be switched, or has met a fault.
type Toggle struct {
	Service *model.Service
	Owner   state.Handle
	age     int64
	On      bool
	Fault   error
}

func (au *Automatic) check(a *AutoService, flips []Toggle) []Toggle {
	s := au.sim
	one := func(h state.Handle, row *AutoRow) {
		row.stale = false
		err := s.Effects.Require(a.Service, au.OwnerEnv(h, row))
		if on := err == nil && h != s.Outside; IsFault(err) {
			flips = append(flips, Toggle{a.Service, h, s.Age(h), false, err})
		} else if on != (row.State != 0) {
			flips = append(flips, Toggle{a.Service, h, s.Age(h), on, nil})
		}
	}
	for _, h := range a.Stale {
		if of, row := au.Row(h, a.Service); of == a && row.stale {
			if row.stale = false; !a.allStale {
				one(h, row)
			}
		}
	}
	switch when := a.Service.When; {
	case !a.allStale:
	case a.Threshold:
		column, _ := a.table.Column(when.Args[0].Attribute)
		limit, rows := when.Args[1].Value, a.Rows[:len(column)]
		var holds [3]bool // Below, at and above the limit.
		for i := range holds {
			v, _ := when.Op.Apply(model.Value(i), 1)
			holds[i] = v != 0
		}
		for i := 0; i < len(column); i++ {
			if i += firstCrossing(column[i:], rows[i:], limit, &holds); i < len(column) {
				one(a.table.Rows()[i], &rows[i])
			}
		}
	default:
		for i, h := range a.table.Rows() {
			one(h, &a.Rows[i])
		}
	}
	return flips
}

// firstCrossing finds the first row whose state doesn't fit its value's side of a limit, or gives their number.
// As a function of its own, its loop stays in registers.
//
//go:noinline
func firstCrossing(column []model.Value, rows []AutoRow, limit model.Value, holds *[3]bool) int {
	rows = rows[:len(column)]
	for i, v := range column {
		if holds[model.Bool(v >= limit)+model.Bool(v > limit)] != (rows[i].State != 0) {
			return i
		}
	}
	return len(column)
}

// OwnerEnv gives the roles for an automatic service. It is good until the next call.
func (au *Automatic) OwnerEnv(h state.Handle, row *AutoRow) *Env {
	au.scratch.Roles[model.Self], au.scratch.Since = h, row.Since
	return &au.scratch
}

func (au *Automatic) toggle(f Toggle) {
	s := au.sim
	a, row := au.Row(f.Owner, f.Service)
	if f.Fault != nil {
		s.Report(f.Owner, f.Service.Name, f.Fault)
	}
	if f.On == (row.State != 0) {
		return
	}
	s.Changes.Notify(state.TopicActivity, f.Owner, false)
	if a.unsorted = true; !f.On {
		row.State = 0
		s.Uses.EndWhere(f.Owner, func(u *Use) bool { return u.Actor == 0 && u.Act.Service == f.Service })
		return
	}
	row.State, row.Since = 1, s.Now
	au.schedule(a, f.Owner, row, s.Now+f.Service.Every)
	if f.Service.Stands() {
		act := Act{Target: f.Owner, Service: f.Service}
		if err := s.Effects.RunAutomatic(f.Service, func() error { return s.Uses.begin(act, s.Actions.Ref(act)) }); IsFault(err) {
			s.Report(f.Owner, f.Service.Name, err)
		}
	}
}

// ToggleInDryRun starts or stops a service for an owner, undoably and without any timer.
func (au *Automatic) ToggleInDryRun(owner state.Handle, service *model.Service, on bool) {
	s := au.sim
	if _, row := au.Row(owner, service); row != nil {
		old := row.State
		row.State = int64(model.Bool(on))
		s.Undo.OnUndo(func() {
			_, row := au.Row(owner, service)
			row.State = old
		})
	}
	if act := (Act{Target: owner, Service: service}); on && service.Stands() {
		_ = s.Atomically(func() error { return s.Uses.begin(act, s.Actions.Ref(act)) }) // It then holds nothing.
	} else {
		s.Uses.EndWhere(owner, func(u *Use) bool { return u.Actor == 0 && u.Act.Service == service })
	}
}

// schedule has an active service's owner visited: every tick for a rate, and
// otherwise when it is due.
func (au *Automatic) schedule(a *AutoService, h state.Handle, row *AutoRow, due model.Ticks) {
	if a.Service.Per > 0 {
		a.active, a.unsorted = append(a.active, h), true
	} else if len(a.Service.Do)+len(a.Service.Demands) > 0 {
		c := au.cohort(a.Service, due)
		row.State, c.owners, c.unsorted = int64(due), append(c.owners, h), true
	}
}

func (au *Automatic) applyRates() {
	for _, a := range au.rates {
		au.applyRate(a)
	}
}

// applyRate applies a rate to all its active owners.
func (au *Automatic) applyRate(a *AutoService) {
	s := au.sim
	if !a.plain {
		if a.unsorted {
			a.active = slices.DeleteFunc(a.active, func(h state.Handle) bool {
				of, row := au.Row(h, a.Service)
				return of != a || row.State == 0
			})
			slices.SortFunc(a.active, s.CompareAge)
			a.active, a.unsorted = slices.Compact(a.active), false
		}
		for _, h := range a.active {
			if of, row := au.Row(h, a.Service); of == a && row.State != 0 {
				au.fire(a, h, row)
			} else {
				a.unsorted = true
			}
		}
		return
	}
	for _, e := range a.Service.Do {
		if err := addToColumn(a.table, e, PeriodOf(s, a.Service)); err != nil && len(a.table.Rows()) > 0 {
			s.Report(a.table.Rows()[0], a.Service.Name, err)
			return
		}
		t := state.AttributeTopic(e.Attribute)
		s.Changes.Notify(t, 0, false)
		for _, other := range au.byTable[a.table.ID] {
			if slices.Contains(other.Own, t) {
				au.MarkAllStale(other)
			}
		}
	}
}

// IsPlain reports whether a service is a plain rate on the instances of a table, which keeps no state for them.
func (au *Automatic) IsPlain(service *model.Service, t *state.Table) bool {
	return slices.ContainsFunc(au.byTable[t.ID], func(a *AutoService) bool { return a.Service == service && a.plain })
}
