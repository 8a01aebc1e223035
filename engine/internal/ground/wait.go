package ground

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

const (
	// mostWishes bounds the different ranges that one number is waited for to reach.
	mostWishes = 4
	// usualWait is taken for a wait whose rate isn't known until the rehearsal.
	usualWait = 30 * time.Second
	// longestWait is the most that a plan waits for one thing.
	longestWait = 100 * 365 * 24 * time.Hour
)

// Standing is the service of a step that only takes the actor to where it waits.
var Standing = &model.Service{Name: "wait", Action: model.Automatic, When: &model.Expr{Op: model.OpConstant, Type: model.Boolean, Value: 1}}

// wish is a range that the planner wants a number in, which time may bring about.
// One with a class in place of a token is for any change to its counted things.
type wish struct {
	variable
	lo, hi model.Value
}

// supposition has a rule read as it will be at some moment of a wait.
type supposition struct {
	variable       variable
	value, elapsed model.Value
	post           *party // What the actor stands by.
}

// pause is the waiting that a step ends with, or consists of.
type pause struct {
	service *model.Service
	ticks   model.Ticks // An estimate.
	from    int         // The first of the action's effects that comes of it.
	post    *party
}

func (g *grounder) wish(v variable, lo, hi model.Value) *wish {
	count := 0
	for _, w := range g.wishes {
		if *w == (wish{v, lo, hi}) {
			return w
		} else if w.variable == v {
			count++
		}
	}
	if count == mostWishes {
		g.doubt(draft{}, "waiting for a number to reach so many different values", "")
		return nil
	}
	g.wishes = append(g.wishes, &wish{v, lo, hi})
	return g.wishes[len(g.wishes)-1]
}

// await activates a wait for an effect to bring a variable into a range. It reports
// whether the effect is one that works that way.
func (g *grounder) await(e *ruled, v variable, lo, hi model.Value) bool {
	if e.how != gradually && e.how != standing {
		return false
	}
	if g.request.Patience < 0 || !slices.ContainsFunc(e.service.Classes, g.mayExist) {
		return true
	} else if g.trusting && v.kind == attributeOf && v.token == nil {
		g.leftOut |= sources
		return true
	}
	switch o := (offer{e.service, e, g.wish(v, lo, hi)}); {
	case o.wish == nil:
	case e.own && v.kind == attributeOf && v.token == nil:
		g.activate(o, v.class, nil)
	case e.own && v.kind == attributeOf:
		for _, form := range v.token.everyForm() {
			if form.class.Offers(e.service) {
				g.activate(o, nil, form)
			}
		}
	default:
		g.activateAll(o)
	}
	return true
}

// groundWait makes the actions that wait for an automatic service of one token.
func (g *grounder) groundWait(o offer, owner *token, p place) {
	service := o.service
	d, id := g.cast(draft{supposed: &supposition{}}, owner)
	d.roles[model.Self] = id
	var drafts []draft
	if owner.instance == 0 {
		drafts = g.settle(d, id, owner, p)
	} else {
		drafts = g.each(g.alive(d, id), func(d draft) []draft { return g.ofClass(d, id, func(c *model.Class) bool { return c == owner.class }) })
	}
	st := &step{target: party{token: owner, in: p}}
	for _, d := range drafts {
		switch {
		case o.effect != nil:
			g.groundGradual(d, o, 0, st)
		case o.wish != nil:
			g.groundActivity(d, o, st)
		case service.Per == 0:
			g.groundFiring(d, service, st)
		}
	}
}

// emitWait finishes a draft that ends with a wait, whose effects start at from.
func (g *grounder) emitWait(d draft, service *model.Service, from int, ticks model.Ticks, cost model.Value, st *step) *step {
	waited := *st
	waited.waits = &pause{service: service, ticks: max(ticks, 1), from: from, post: d.supposed.post}
	if patience := g.request.Patience; patience == 0 || ticks <= patience {
		g.emit(d, cost+g.model.Seconds(waited.waits.ticks), &waited)
	}
	return &waited
}

// groundFiring waits for a service with an interval to fire once.
func (g *grounder) groundFiring(d draft, service *model.Service, st *step) {
	drafts := g.each(g.condition(d, service.When, true), func(d draft) []draft { return g.demands(d, service) })
	for _, d := range g.each(drafts, func(d draft) []draft { return g.effects(d, service.Do, service) }) {
		g.groundSequel(d, g.model.Seconds(service.Every), g.emitWait(d, service, 0, service.Every, 0, st))
	}
}

// running is whether an automatic service of a party's is active.
func (g *grounder) running(d draft, id partyID, name string, want bool) []draft {
	t := d.party(id).token
	i := slices.IndexFunc(t.class.Services, func(s *model.Service) bool { return s.IsAutomatic() && s.Name == name })
	var service *model.Service
	if p := g.model.Processes.Get(name); p != nil {
		service = p.Service
	} else if i >= 0 {
		service = t.class.Services[i]
	} else {
		return g.keep(d, !want)
	}
	if t.instance == 0 {
		g.doubt(d, "knowing whether the service %s of a new thing runs", name)
		return g.only(d)
	}
	return g.needFact(d, variable{kind: activity, token: t.first, index: service.ID}, want)
}

// groundActivity waits a tick for an automatic service to start or stop.
func (g *grounder) groundActivity(d draft, o offer, st *step) {
	drafts := g.unless(d, o.service.When)
	if o.service.Process != nil {
		drafts = g.processActivity(d, o)
	} else if o.wish.lo > 0 {
		drafts = g.each(g.condition(d, o.service.When, true), func(d draft) []draft { return g.demandsMet(d, o.service) })
	} else if len(o.service.Demands) > 0 {
		g.doubt(d, "waiting for the service %s to run out", o.service.Name)
	}
	for _, d := range drafts {
		g.emitWait(g.set(d, o.wish.variable, o.wish.lo), o.service, 0, 1, 0, st)
	}
}

// processActivity is the ways for a process to go on for a wish's instance, or for
// its condition to fail.
func (g *grounder) processActivity(d draft, o offer) []draft {
	p, who := o.service.Process, o.wish.token
	if o.wish.lo == 0 {
		g.doubt(d, "waiting for the process %s to stop", p.Name)
		return g.unless(d, p.When)
	}
	if len(p.Participants) == 1 {
		return g.condition(d, p.Condition, true)
	}
	subject := &model.Expr{Op: model.OpRole, Type: model.Thing, Value: model.Value(p.Do[0].Member)}
	if d.party(d.roles[model.Self]).token.first == who {
		who = nil
	}
	way := &ruled{service: p.Service, path: []turn{{Effect: p.Do[0]}}}
	return g.each(g.condition(d, p.When, true), func(d draft) []draft { return g.descend(d, way, subject, who) })
}

// demandsMet requires what a service demands to be there, and takes none of it.
func (g *grounder) demandsMet(d draft, service *model.Service) []draft {
	drafts := g.demands(d, service)
	for i := range drafts {
		drafts[i].effects, drafts[i].arrivals, drafts[i].parties = d.effects, d.arrivals, d.parties
	}
	return drafts
}

// standBy takes the actor to a party, to wait there.
func (g *grounder) standBy(d draft, id partyID, radius model.Value) []draft {
	return g.each(g.locate(d, id), func(d draft) []draft {
		p := *d.party(id)
		if !g.walks {
			at, _ := g.position(d, id)
			return g.keep(d, at.Distance(g.points[0]) <= radius)
		}
		supposed := *d.supposed
		supposed.post, d.supposed = &p, &supposed
		return g.approach(d, id, Standing, 0)
	})
}

// descend carries a draft through the conditions on the way to an effect. Where an
// each ranges over whom the effect is about, that is the focus.
func (g *grounder) descend(d draft, e *ruled, subject *model.Expr, focus *token) []draft {
	drafts := g.only(d)
	for _, turn := range e.path {
		drafts = g.each(drafts, func(d draft) []draft {
			switch {
			case turn.Kind == model.If && turn.otherwise:
				return g.unless(d, turn.Value)
			case turn.Kind == model.If:
				return g.condition(d, turn.Value, true)
			case turn.Kind != model.Each:
				return g.only(d)
			case focus != nil && subject.IsRole(turn.Member):
				return g.asMember(d, turn.Effect, party{token: focus}, e.service)
			}
			g.doubt(d, "knowing which things the service %s will reach", e.service.Name)
			var out []draft
			for _, member := range g.possibleMembers(d, turn.Effect, e.service) {
				out = g.drafts.join(out, g.asMember(d, turn.Effect, member, e.service))
			}
			return out
		})
	}
	return drafts
}

func (g *grounder) possibleMembers(d draft, e *model.Effect, service *model.Service) (list []party) {
	if e.From == nil {
		return g.mayBeMembers(d, e, 0, service)
	}
	g.thing(d, e.From, func(d draft, id partyID) []draft {
		if h := g.instanceOf(d, id); h != 0 {
			list = append(list, g.mayBeMembers(d, e, h, service)...)
		}
		return nil
	})
	return list
}

func (g *grounder) asMember(d draft, e *model.Effect, member party, service *model.Service) []draft {
	if !member.token.class.Fits(e.Class) || !g.spend() {
		return nil
	}
	d, id := g.cast(d, member.token)
	d.roles[e.Member] = id
	drafts := g.only(d)
	if member.located {
		drafts = g.settle(d, id, member.token, member.in)
	}
	drafts = g.each(drafts, func(d draft) []draft { return g.reaches(d, e, id, service) })
	if e.Where == nil {
		return drafts
	}
	return g.each(drafts, func(d draft) []draft { return g.condition(d, e.Where, true) })
}

// awaited is what a step's wait is for: what the rest of the plan needs of the
// variables that the wait changes.
func (g *grounder) awaited(actions []*planner.Action, from int, goal []planner.Condition) (signs []sign) {
	for i, e := range actions[0].Effects[from:] {
		v := g.variables[e.Var].variable
		if v.kind == stance || v.kind == remainsOf || v.kind == loadOf || slices.ContainsFunc(actions[0].Effects[from:from+i], func(f planner.Effect) bool { return f.Var == e.Var }) {
			continue
		}
		least, most := g.limits(v)
		lo, hi := regress(e.Var, actions[1:], goal, int64(least), int64(most))
		if e.Add && e.Value > 0 {
			hi = int64(most)
		} else if e.Add {
			lo = int64(least)
		}
		if lo > int64(least) || hi < int64(most) {
			signs = append(signs, newSign(v, model.Value(lo), model.Value(hi), least, most))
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
