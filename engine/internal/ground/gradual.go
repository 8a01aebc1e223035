package ground

import (
	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
)

// A wait for a rate is one action that closes the gap between a number and a wanted range.
// Its conditions have to hold when it starts and just before it ends, and it costs
// the gap divided by the rate. What else happens meanwhile is left to the rehearsal.

// elapsedTries are the times, in seconds, at which a formula of elapsed() is tried.
var elapsedTries = []int64{1, 10, 100, 1000, 100_000}

// gradualWait is one wait being grounded.
type gradualWait struct {
	offer
	cost model.Value // Of the step that it follows, if any.
	step *step
}

func (wg *waitGrounder) groundGradual(d draft, o offer, cost model.Value, st *step) {
	if d.moment == nil {
		d.moment = &waitMoment{}
	}
	w, x := o.wanted, gradualWait{o, cost, st}
	if w.kind == attributeOf && w.token == nil {
		wg.toNextThreshold(d, x)
		return
	}
	if o.effect.Timing == analysis.WhileActive {
		wg.whileActive(d, x)
		return
	}
	least, most := wg.g.vars.limits(w.variable)
	now := wg.g.vars.present(w.variable)
	if w.lo > least && w.lo <= most {
		wg.closeGap(d, x, w.lo, gapTo(w.lo, now, max(least, min(0, w.lo-model.One)), 1))
	}
	if w.hi < most && w.hi >= least {
		wg.closeGap(d, x, w.hi, gapTo(w.hi, now, min(most, w.hi+max(model.One, w.hi, -w.hi)), -1))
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

func (d draft) atMoment(v variable, value, elapsed model.Value) draft {
	d.moment = &waitMoment{v, value, elapsed, d.moment.standsBy}
	return d
}

// goesOn requires all that has to hold for the effect to go on, and casts its parties.
func (wg *waitGrounder) goesOn(d draft, x gradualWait, subject *model.Expr, focus *token) []draft {
	g := wg.g
	drafts := g.drafts.only(d)
	if s := x.service; s.IsAutomatic() {
		drafts = g.drafts.each(g.conditions.ground(d, s.When, true), func(d draft) []draft {
			if s.Per > 0 {
				return g.portions.someOfEachDemand(d, s)
			}
			return g.portions.demandsMet(d, s)
		})
	} else if s.While != nil {
		drafts = g.conditions.ground(d, s.While, true)
	}
	return g.drafts.each(drafts, func(d draft) []draft { return g.loops.descend(d, x.effect, subject, focus) })
}

// closeGap makes the waits that change a wanted range's number by the gap, up to the bound.
func (wg *waitGrounder) closeGap(d draft, x gradualWait, bound, gap model.Value) {
	e, w, direction := x.effect, x.wanted, 2*model.Bool(gap > 0)-1
	subject, rate, sign := e.Who, e.Value, direction
	focus := w.token
	if !e.IsAssignment() {
		if subject, sign = e.To, 1; gap < 0 {
			subject = e.From
		}
		if w.kind == amountOf {
			rate, focus = e.Formula, wg.g.tokens.of(w.place.holder)
		}
		if rate == nil {
			rate = analysis.Number(e.Class.Amount(e.Quantity))
		}
	}
	if subject == nil {
		return
	}
	// It has to go on just before the end. If it can't from where the number is now,
	// something else has to take that to where it can.
	ends := wg.goesOn(d.atMoment(w.variable, bound-direction, model.One), x, subject, focus)
	if len(ends) > 0 && len(wg.goesOn(d.atMoment(w.variable, bound-gap, model.One), x, subject, focus)) == 0 {
		ends = wg.goesOn(d, x, subject, focus)
	}
	for _, d := range ends {
		wg.g.parties.existing(d.atMoment(w.variable, bound-direction, model.One), subject, func(d draft, id partyID) []draft {
			if d.party(id).token.first == focus.first {
				wg.atRate(d, x, rate, sign, gap, func(d draft) []draft { return wg.gradualChange(d, x, gap) })
			}
			return nil
		})
	}
}

// gradualChange is what a wait does: it changes the wanted range's number, and whatever
// that is taken from or given to.
func (wg *waitGrounder) gradualChange(d draft, x gradualWait, gap model.Value) []draft {
	g := wg.g
	e, n := x.effect, int64(max(gap, -gap))
	d = d.atMoment(variable{kind: unmet}, 0, 0)
	switch {
	case e.Spawns():
		return g.effects.create(d, e.Effect, n)
	case e.Subject() == model.OnPortion:
		return g.parties.existing(d, e.From, func(d draft, from partyID) []draft {
			if e.To == nil {
				return g.portions.take(d, from, &e.Portion, n, nowhere)
			}
			return g.effects.destination(d, e.To, func(d draft, to place) []draft { return g.portions.take(d, from, &e.Portion, n, to) })
		})
	}
	return g.drafts.only(g.drafts.add(d, x.wanted.variable, gap))
}

// atRate requires a rate to have a sign, and emits the waits that it takes for a gap.
func (wg *waitGrounder) atRate(d draft, x gradualWait, rate *model.Expr, sign, gap model.Value, change func(draft) []draft) {
	g := wg.g
	period := x.service.Every
	if x.service.Per > 0 {
		period = g.rules.Model.Ticks(x.service.Per)
	}
	emit := func(d draft, ticks model.Ticks) {
		for _, after := range change(d) {
			wg.emitWait(after, x.service, len(d.effects), ticks, x.cost, x.step)
		}
	}
	usual, guesses, found := g.rules.Model.Ticks(defaultWait), g.gaps.guesses, false
	if patience := g.request.MaxWait; patience > 0 {
		usual = min(usual, patience)
	}
	g.terms.value(d, rate, func(d draft, t term) []draft {
		for _, d := range g.conditions.compare(d, model.OpGt, t.times(sign), term{}, true) {
			ticks := usual
			if found = true; rate.Op == model.OpConstant || t.f == nil && g.gaps.guesses == guesses && !analysis.Reads(rate, x.wanted.attribute) {
				exact, err := model.MulDiv(max(gap, -gap), model.Value(period), t.constant*sign)
				if ticks = model.Ticks(exact); err != nil || ticks > g.rules.Model.Ticks(maxWait) {
					continue
				}
			}
			emit(d, ticks)
		}
		return nil
	})
	// A formula that was only guessed at may well come out otherwise by then.
	if !found && (g.gaps.guesses > guesses || analysis.Mentions(rate, model.OpElapsed)) {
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

// whileActive makes the waits for what holds while an automatic service is active.
func (wg *waitGrounder) whileActive(d draft, x gradualWait) {
	g := wg.g
	e, tries := x.effect, []int64{0}
	if analysis.Mentions(e.Value, model.OpElapsed) {
		tries = elapsedTries
	}
	for _, seconds := range tries {
		for _, d := range wg.goesOn(d.atMoment(variable{kind: unmet}, 0, model.Whole(seconds)), x, e.Who, x.wanted.token) {
			from := len(d.effects)
			drafts := g.parties.existing(d, e.Who, func(d draft, who partyID) []draft {
				if t := d.party(who).token; x.wanted.token != nil && t.first != x.wanted.token {
					return nil
				}
				return g.effects.assign(d, who, e.Effect)
			})
			for _, d := range drafts {
				if last := len(d.effects) - 1; last >= from && (!d.effects[last].Add || d.effects[last].Value != 0) {
					wg.emitWait(d, x.service, from, model.Ticks(model.Whole(seconds)/g.rules.Model.Seconds(1)), 0, x.step)
				}
			}
		}
	}
}

// toNextThreshold makes the waits that take an attribute of a counted thing to its next threshold.
func (wg *waitGrounder) toNextThreshold(d draft, x gradualWait) {
	g := wg.g
	e, a := x.effect, x.wanted.attribute
	if e.Timing == analysis.WhileActive {
		wg.whileActive(d, x)
		return
	}
	if !e.IsAssignment() {
		g.gaps.note(d, "waiting for the %s of a new thing to change", a.Name)
		return
	}
	if e.Who.Op == model.OpRole && model.Role(e.Who.Value) >= model.It {
		g.relevance.followClass(x.wanted.class, true)
	}
	for _, d := range wg.goesOn(d.atMoment(variable{kind: unmet}, 0, model.One), x, e.Who, nil) {
		g.parties.existing(d, e.Who, func(d draft, who partyID) []draft {
			t := d.party(who).token
			now, has := t.values.Get(a)
			if t.instance != 0 || t.class != x.wanted.class || !has {
				return nil
			}
			g.gaps.note(d, "waiting for the %s of a new thing to change", a.Name)
			marks, band := g.rules.Thresholds[a.ID], g.rules.Band(a, now)
			if band < len(marks) && marks[band] <= a.Max {
				wg.atRate(d, x, e.Value, 1, marks[band]-now, func(d draft) []draft { return g.effects.become(d, who, a, marks[band]) })
			}
			if band > 0 && marks[band-1] > a.Min {
				wg.atRate(d, x, e.Value, -1, marks[band-1]-1-now, func(d draft) []draft { return g.effects.become(d, who, a, marks[band-1]-1) })
			}
			return nil
		})
	}
}
