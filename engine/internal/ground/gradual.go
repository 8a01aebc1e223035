package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// A wait for a rate is one action that closes the gap between a number and a wish.
// Its conditions have to hold when it starts and just before it ends, and it costs
// the gap divided by the rate. What else happens meanwhile is left to the rehearsal.

// elapsedTries are the times, in seconds, at which a formula of elapsed() is tried.
var elapsedTries = []int64{1, 10, 100, 1000, 100_000}

// gain is one wait being grounded.
type gain struct {
	offer
	cost model.Value // Of the step that it follows, if any.
	step *step
}

func (g *grounder) groundGradual(d draft, o offer, cost model.Value, st *step) {
	if d.supposed == nil {
		d.supposed = &supposition{}
	}
	w, x := o.wish, gain{o, cost, st}
	if w.kind == attributeOf && w.token == nil {
		g.ripen(d, x)
		return
	}
	if o.effect.how == standing {
		g.stand(d, x)
		return
	}
	least, most := g.limits(w.variable)
	now := g.present(w.variable)
	if w.lo > least && w.lo <= most {
		g.close(d, x, w.lo, gapTo(w.lo, now, max(least, min(0, w.lo-model.One)), 1))
	}
	if w.hi < most && w.hi >= least {
		g.close(d, x, w.hi, gapTo(w.hi, now, min(most, w.hi+max(model.One, w.hi, -w.hi)), -1))
	}
}

// gapTo is the change that takes a number to a bound in the given direction: from
// its present value or, if it is there already, from another.
func gapTo(bound, now, other, direction model.Value) model.Value {
	if (bound-now)*direction > 0 {
		return bound - now
	}
	return bound - other
}

func (d draft) suppose(v variable, value, elapsed model.Value) draft {
	d.supposed = &supposition{v, value, elapsed, d.supposed.post}
	return d
}

// goesOn requires all that has to hold for the effect to go on, and casts its parties.
func (g *grounder) goesOn(d draft, x gain, subject *model.Expr, focus *token) []draft {
	drafts := g.only(d)
	if s := x.service; s.IsAutomatic() {
		drafts = g.each(g.condition(d, s.When, true), func(d draft) []draft {
			if s.Per > 0 {
				return g.someOfEachDemand(d, s)
			}
			return g.demandsMet(d, s)
		})
	} else if s.While != nil {
		drafts = g.condition(d, s.While, true)
	}
	return g.each(drafts, func(d draft) []draft { return g.descend(d, x.effect, subject, focus) })
}

func (g *grounder) someOfEachDemand(d draft, service *model.Service) []draft {
	drafts := g.only(d)
	for _, demand := range service.Demands {
		drafts = g.each(drafts, func(d draft) []draft {
			if h := g.instanceOf(d, d.roles[demand.From]); h != 0 {
				return g.need(d, variable{kind: amountOf, class: demand.Class, place: in(h)}, demand.Class.Grain, model.Limit)
			}
			return g.only(d)
		})
	}
	return drafts
}

// close makes the waits that change a wish's number by the gap, up to the bound.
func (g *grounder) close(d draft, x gain, bound, gap model.Value) {
	e, w, direction := x.effect, x.wish, 2*model.Bool(gap > 0)-1
	subject, rate, sign := e.Who, e.Value, direction
	focus := w.token
	if !e.IsAssignment() {
		if subject, sign = e.To, 1; gap < 0 {
			subject = e.From
		}
		if w.kind == amountOf {
			rate, focus = e.Formula, g.token(w.place.holder)
		}
		if rate == nil {
			rate = number(e.Class.Amount(e.Quantity))
		}
	}
	if subject == nil {
		return
	}
	// It has to go on just before the end. If it can't from where the number is now,
	// something else has to take that to where it can.
	ends := g.goesOn(d.suppose(w.variable, bound-direction, model.One), x, subject, focus)
	if len(ends) > 0 && len(g.goesOn(d.suppose(w.variable, bound-gap, model.One), x, subject, focus)) == 0 {
		ends = g.goesOn(d, x, subject, focus)
	}
	for _, d := range ends {
		g.thing(d.suppose(w.variable, bound-direction, model.One), subject, func(d draft, id partyID) []draft {
			if d.party(id).token.first == focus.first {
				g.atRate(d, x, rate, sign, gap, func(d draft) []draft { return g.gradualChange(d, x, gap) })
			}
			return nil
		})
	}
}

// gradualChange is what a wait does: it changes the wish's number, and whatever
// that is taken from or given to.
func (g *grounder) gradualChange(d draft, x gain, gap model.Value) []draft {
	e, n := x.effect, int64(max(gap, -gap))
	d = d.suppose(variable{kind: unmet}, 0, 0)
	switch e.Kind {
	case model.Create:
		return g.create(d, e.Effect, n)
	case model.Supply, model.Discard:
		return g.thing(d, e.From, func(d draft, from partyID) []draft {
			if e.To == nil {
				return g.take(d, from, &e.Portion, n, nowhere)
			}
			return g.destination(d, e.To, func(d draft, to place) []draft { return g.take(d, from, &e.Portion, n, to) })
		})
	}
	return g.only(g.add(d, x.wish.variable, gap))
}

// atRate requires a rate to have a sign, and emits the waits that it takes for a gap.
func (g *grounder) atRate(d draft, x gain, rate *model.Expr, sign, gap model.Value, change func(draft) []draft) {
	period := x.service.Every
	if x.service.Per > 0 {
		period = g.model.Ticks(x.service.Per)
	}
	emit := func(d draft, ticks model.Ticks) {
		for _, after := range change(d) {
			g.emitWait(after, x.service, len(d.effects), ticks, x.cost, x.step)
		}
	}
	usual, guesses, found := g.model.Ticks(usualWait), g.guesses, false
	if patience := g.request.Patience; patience > 0 {
		usual = min(usual, patience)
	}
	g.value(d, rate, func(d draft, t term) []draft {
		for _, d := range g.compare(d, model.OpGt, t.times(sign), term{}, true) {
			ticks := usual
			if found = true; rate.Op == model.OpConstant || t.f == nil && g.guesses == guesses && !reads(rate, x.wish.attribute) {
				exact, err := model.MulDiv(max(gap, -gap), model.Value(period), t.constant*sign)
				if ticks = model.Ticks(exact); err != nil || ticks > g.model.Ticks(longestWait) {
					continue
				}
			}
			emit(d, ticks)
		}
		return nil
	})
	// A formula that was only guessed at may well come out otherwise by then.
	if !found && (g.guesses > guesses || mentions(rate, model.OpElapsed)) {
		emit(d, usual)
	}
}

// times is a term multiplied by 1 or -1.
func (t term) times(sign model.Value) term {
	if inner := t.f; sign < 0 && inner != nil {
		t.f, t.falls, t.shift = func(x model.Value) model.Value { return -inner(x) }, !t.falls, false
	}
	t.constant *= sign
	return t
}

func reads(e *model.Expr, a *model.Attribute) bool {
	return e.Op == model.OpAttribute && e.Attribute == a || slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return reads(arg, a) })
}

func mentions(e *model.Expr, op model.Op) bool {
	return e.Op == op || slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return mentions(arg, op) })
}

// stand makes the waits for what holds while an automatic service is active.
func (g *grounder) stand(d draft, x gain) {
	e, tries := x.effect, []int64{0}
	if mentions(e.Value, model.OpElapsed) {
		tries = elapsedTries
	}
	for _, seconds := range tries {
		for _, d := range g.goesOn(d.suppose(variable{kind: unmet}, 0, model.Whole(seconds)), x, e.Who, x.wish.token) {
			from := len(d.effects)
			drafts := g.thing(d, e.Who, func(d draft, who partyID) []draft {
				if t := d.party(who).token; x.wish.token != nil && t.first != x.wish.token {
					return nil
				}
				return g.assign(d, who, e.Effect)
			})
			for _, d := range drafts {
				if last := len(d.effects) - 1; last >= from && (!d.effects[last].Add || d.effects[last].Value != 0) {
					g.emitWait(d, x.service, from, model.Ticks(model.Whole(seconds)/g.model.Seconds(1)), 0, x.step)
				}
			}
		}
	}
}

// ripen makes the waits that take an attribute of a counted thing to its next landmark.
func (g *grounder) ripen(d draft, x gain) {
	e, a := x.effect, x.wish.attribute
	if e.how == standing {
		g.stand(d, x)
		return
	}
	if !e.IsAssignment() {
		g.doubt(d, "waiting for the %s of a new thing to change", a.Name)
		return
	}
	if e.Who.Op == model.OpRole && model.Role(e.Who.Value) >= model.It {
		g.followClass(x.wish.class, true)
	}
	for _, d := range g.goesOn(d.suppose(variable{kind: unmet}, 0, model.One), x, e.Who, nil) {
		g.thing(d, e.Who, func(d draft, who partyID) []draft {
			t := d.party(who).token
			now, has := t.values.Get(a)
			if t.instance != 0 || t.class != x.wish.class || !has {
				return nil
			}
			g.doubt(d, "waiting for the %s of a new thing to change", a.Name)
			marks, band := g.landmarks[a.ID], g.band(a, now)
			if band < len(marks) && marks[band] <= a.Max {
				g.atRate(d, x, e.Value, 1, marks[band]-now, func(d draft) []draft { return g.become(d, who, a, marks[band]) })
			}
			if band > 0 && marks[band-1] > a.Min {
				g.atRate(d, x, e.Value, -1, marks[band-1]-1-now, func(d draft) []draft { return g.become(d, who, a, marks[band-1]-1) })
			}
			return nil
		})
	}
}
