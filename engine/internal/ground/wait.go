package ground

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

const (
	// maxWantedRanges bounds the different ranges that one number is waited for to reach.
	maxWantedRanges = 4
	// defaultWait is taken for a wait whose rate isn't known until the rehearsal.
	defaultWait = 30 * time.Second
	// maxWait is the most that a plan waits for one thing.
	maxWait = 100 * 365 * 24 * time.Hour
)

// WaitService is the service of a step that only takes the actor to where it waits.
var WaitService = &model.Service{Name: "wait", Action: model.Automatic, When: &model.Expr{Op: model.OpConstant, Type: model.Boolean, Value: 1}}

// waitGrounder makes the actions that wait for something that happens by itself.
type waitGrounder struct {
	g      *grounder
	ranges []*wantedRange
}

// wantedRange is a range that the planner wants a number in, which time may bring about.
// One with a class in place of a token is for any change to its counted things.
type wantedRange struct {
	variable
	lo, hi model.Value
}

// waitMoment has a rule read as it will be at some moment of a wait.
type waitMoment struct {
	variable       variable
	value, elapsed model.Value
	standsBy       *party // What the actor stands by.
}

// waitPart is the waiting that a step ends with, or consists of.
type waitPart struct {
	service  *model.Service
	ticks    model.Ticks // An estimate.
	from     int         // The first of the action's effects that comes of it.
	standsBy *party
}

func (wg *waitGrounder) wantedRange(v variable, lo, hi model.Value) *wantedRange {
	count := 0
	for _, w := range wg.ranges {
		if *w == (wantedRange{v, lo, hi}) {
			return w
		} else if w.variable == v {
			count++
		}
	}
	if count == maxWantedRanges {
		wg.g.gaps.note(draft{}, "waiting for a number to reach so many different values", "")
		return nil
	}
	wg.ranges = append(wg.ranges, &wantedRange{v, lo, hi})
	return wg.ranges[len(wg.ranges)-1]
}

// await activates a wait for an effect to bring a variable into a range. It reports
// whether the effect is one that works that way.
func (wg *waitGrounder) await(e *analysis.EffectRule, v variable, lo, hi model.Value) bool {
	g := wg.g
	if e.Timing != analysis.Gradual && e.Timing != analysis.WhileActive {
		return false
	}
	if g.request.MaxWait < 0 || !slices.ContainsFunc(e.Service.Classes, g.classes.mayExist) {
		return true
	} else if g.strategy.assumeInitial && v.kind == attributeOf && v.token == nil {
		g.gaps.leftOut |= sources
		return true
	}
	switch o := (offer{e.Service, e, wg.wantedRange(v, lo, hi)}); {
	case o.wanted == nil:
	case e.Own && v.kind == attributeOf && v.token == nil:
		g.relevance.activate(o, v.class, nil)
	case e.Own && v.kind == attributeOf:
		for _, form := range v.token.everyForm() {
			if form.class.Offers(e.Service) {
				g.relevance.activate(o, nil, form)
			}
		}
	default:
		g.relevance.activateAll(o)
	}
	return true
}

// ground makes the actions that wait for an automatic service of one token.
func (wg *waitGrounder) ground(o offer, owner *token, p place) {
	g := wg.g
	service := o.service
	d, id := g.drafts.cast(draft{moment: &waitMoment{}}, owner)
	d.roles[model.Self] = id
	var drafts []draft
	if owner.instance == 0 {
		drafts = g.drafts.placeParty(d, id, owner, p)
	} else {
		drafts = g.drafts.each(g.parties.alive(d, id), func(d draft) []draft {
			return g.conditions.ofClass(d, id, func(c *model.Class) bool { return c == owner.class })
		})
	}
	st := &step{target: party{token: owner, in: p}}
	for _, d := range drafts {
		switch {
		case o.effect != nil:
			wg.groundGradual(d, o, 0, st)
		case o.wanted != nil:
			wg.groundActivity(d, o, st)
		case service.Per == 0:
			wg.groundFiring(d, service, st)
		}
	}
}

// emitWait finishes a draft that ends with a wait, whose effects start at from.
func (wg *waitGrounder) emitWait(d draft, service *model.Service, from int, ticks model.Ticks, cost model.Value, st *step) *step {
	g := wg.g
	waited := *st
	waited.waits = &waitPart{service: service, ticks: max(ticks, 1), from: from, standsBy: d.moment.standsBy}
	if g.isSpokenFor(d.effects[from:]) {
		return &waited
	} else if patience := g.request.MaxWait; patience == 0 || ticks <= patience {
		g.emit(d, cost+g.rules.Model.Seconds(waited.waits.ticks), &waited)
	} else {
		g.explainer.tooSlow = lists.AppendNew(g.explainer.tooSlow, service)
	}
	return &waited
}

// groundFiring waits for a service with an interval to fire once.
func (wg *waitGrounder) groundFiring(d draft, service *model.Service, st *step) {
	g := wg.g
	drafts := g.drafts.each(g.conditions.ground(d, service.When, true), func(d draft) []draft { return g.portions.demands(d, service) })
	for _, d := range g.drafts.each(drafts, func(d draft) []draft { return g.effects.groundAll(d, service.Do, service) }) {
		g.services.groundDeferred(d, g.rules.Model.Seconds(service.Every), wg.emitWait(d, service, 0, service.Every, 0, st))
	}
}

// groundActivity waits a tick for an automatic service to start or stop.
func (wg *waitGrounder) groundActivity(d draft, o offer, st *step) {
	g := wg.g
	drafts := g.conditions.unless(d, o.service.When)
	if o.service.Process != nil {
		drafts = wg.processActivity(d, o)
	} else if o.wanted.lo > 0 {
		drafts = g.drafts.each(g.conditions.ground(d, o.service.When, true), func(d draft) []draft { return g.portions.demandsMet(d, o.service) })
	} else if len(o.service.Demands) > 0 {
		g.gaps.note(d, "waiting for the service %s to run out", o.service.Name)
	}
	for _, d := range drafts {
		wg.emitWait(g.drafts.set(d, o.wanted.variable, o.wanted.lo), o.service, 0, 1, 0, st)
	}
}

// processActivity is the ways for a process to go on for a wanted range's instance, or for
// its condition to fail.
func (wg *waitGrounder) processActivity(d draft, o offer) []draft {
	g := wg.g
	p, who := o.service.Process, o.wanted.token
	if o.wanted.lo == 0 {
		g.gaps.note(d, "waiting for the process %s to stop", p.Name)
		return g.conditions.unless(d, p.When)
	}
	if len(p.Participants) == 1 {
		return g.conditions.ground(d, p.Condition, true)
	}
	subject := &model.Expr{Op: model.OpRole, Type: model.Thing, Value: model.Value(p.Do[0].Member)}
	if d.party(d.roles[model.Self]).token.first == who {
		who = nil
	}
	way := &analysis.EffectRule{Service: p.Service, Path: []analysis.Branch{{Effect: p.Do[0]}}}
	return g.drafts.each(g.conditions.ground(d, p.When, true), func(d draft) []draft { return g.loops.descend(d, way, subject, who) })
}

// standBy takes the actor to a party, to wait there.
func (wg *waitGrounder) standBy(d draft, id partyID, radius model.Value) []draft {
	g := wg.g
	return g.drafts.each(g.drafts.locate(d, id), func(d draft) []draft {
		p := *d.party(id)
		if !g.walks.canWalk {
			at, _ := g.parties.position(d, id)
			return g.drafts.keep(d, at.Distance(g.walks.points[0]) <= radius)
		}
		supposed := *d.moment
		supposed.standsBy, d.moment = &p, &supposed
		return g.walks.approach(d, id, WaitService, 0)
	})
}

// awaited is what a step's wait is for: what the rest of the plan needs of the
// variables that the wait changes.
func (wg *waitGrounder) awaited(actions []*planner.Action, from int, goal []planner.Condition) (signs []awaitedRange) {
	for i, e := range actions[0].Effects[from:] {
		v := wg.g.vars.all[e.Var].variable
		if v.kind == stance || v.kind == regionOf || v.kind == remainsOf || v.kind == loadOf || slices.ContainsFunc(actions[0].Effects[from:from+i], func(f planner.Effect) bool { return f.Var == e.Var }) {
			continue
		}
		least, most := wg.g.vars.limits(v)
		lo, hi := regress(e.Var, actions[1:], goal, int64(least), int64(most))
		if e.Add && e.Value > 0 {
			hi = int64(most)
		} else if e.Add {
			lo = int64(least)
		}
		if lo > int64(least) || hi < int64(most) {
			signs = append(signs, newAwaitedRange(v, model.Value(lo), model.Value(hi), least, most))
		}
	}
	return signs
}

// regress is the range that a variable has to be in for some actions to reach a goal.
func regress(v planner.Var, actions []*planner.Action, goal []planner.Condition, least, most int64) (lo, hi int64) {
	lo, hi = least, most
	require := func(conditions []planner.Condition) {
		for _, c := range conditions {
			if c.Var == v {
				lo, hi = max(lo, c.Min), min(hi, c.Max)
			}
		}
	}
	require(goal)
	for _, a := range slices.Backward(actions) {
		for _, e := range slices.Backward(a.Effects) {
			if e.Var == v && !e.Add {
				lo, hi = least, most
			}
			if e.Var == v && lo > least {
				lo = max(lo-e.Value, least)
			}
			if e.Var == v && hi < most {
				hi = min(hi-e.Value, most)
			}
		}
		require(a.Needs)
	}
	return lo, hi
}
