package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// relevance activates the services that can help what the planner wants.
type relevance struct{ g *grounder }

// offer is a service that the planner's questions have brought into play. With an
// effect, it is a wait for just that effect to reach a wanted range.
type offer struct {
	service *model.Service
	effect  *analysis.EffectRule
	wanted  *wantedRange
}

// following says which comings and goings of an instance, or of a whole class, are followed.
type following uint8

const (
	coming following = 1 + iota
	// going includes how the actor can get rid of them, which a pruned search
	// leaves out unless something asks for it.
	going
)

// want activates what can help a condition.
func (rl *relevance) want(c planner.Condition) {
	g := rl.g
	k := &g.vars.all[c.Var]
	if slices.Contains(k.asked, c) {
		return
	}
	k.asked = g.mem.conditions.push(k.asked, c)
	v, now, lo, hi := k.variable, g.vars.startOf(c.Var), model.Value(c.Min), model.Value(c.Max)
	if v.token != nil {
		v.token.first.wanted = true
	}
	if g.strategy.assumeInitial && lo <= now && now <= hi && v.kind != loadOf && v.kind != regionOf && (v.token != g.self || v.kind != countOf) {
		g.gaps.leftOut |= detours
		return
	}
	_, most := g.vars.limits(v)
	away := hi < most || v.place != in(g.actor) && lo > now
	if away && g.request.Agent && g.strategy.assumeInitial && v.token != g.self && (v.kind == amountOf || v.kind == countOf) && !g.goalAsksFor(c.Var) {
		// At first an agent doesn't think of stocking a stall in order to buy from it.
		away = false
		g.gaps.leftOut |= sources
	}
	switch v.kind {
	case attributeOf:
		rl.wantAttribute(v, lo, hi)
	case amountOf:
		rl.followFamily(v.class, away)
		rl.wantAmount(v.class, v.place, lo, hi)
		if g.self.class.Is(v.class) && g.view.IsSpace(v.place.holder) {
			g.doors.wantActorIn(v.place.holder, true)
			g.gaps.note(draft{}, "counting %s among the things in a space", g.view.ID(g.actor))
		}
	case stance:
		if hi > lo {
			rl.activateEverything() // Any step at all ends a walk.
		}
	case relationOf:
		rl.activateWhere(g.rules.Relating, nil, nil, func(e *analysis.EffectRule) bool { return e.Index == v.index && (e.Has(model.Relates)) == (lo > 0) })
	case valueOf, memoryOf:
		rl.wantKnowledge(v, lo, hi)
	case activity:
		switch o := (offer{service: g.rules.Model.Services[v.index], wanted: g.waits.wantedRange(v, lo, hi)}); {
		case o.wanted == nil:
		case o.service.Process != nil && len(o.service.Process.Participants) > 1:
			rl.activateAll(o)
		case v.token.class.Offers(o.service):
			rl.activate(o, nil, v.token)
		}
	case clock:
		g.waits.awaitHour(lo)
	case loadOf:
		g.capacities.wantRoom(v.place.holder)
	case regionOf:
		g.regions.want(lo)
	case arrival:
		g.trips.want(v.index)
	case unmet:
	default:
		if v.kind == countOf && v.token == g.self && g.view.IsSpace(v.place.holder) {
			g.doors.wantActorIn(v.place.holder, hi < most)
		} else if rl.follow(v.token, away || v.kind != countOf); v.kind == countOf && v.token.instance == 0 {
			rl.wantAmount(v.token.class, v.place, lo, hi)
		}
	}
}

func (g *grounder) goalAsksFor(v planner.Var) bool {
	return slices.ContainsFunc(g.goal, func(goal []planner.Condition) bool {
		return slices.ContainsFunc(goal, func(c planner.Condition) bool { return c.Var == v })
	})
}

func (rl *relevance) wantAttribute(v variable, lo, hi model.Value) {
	g := rl.g
	a, t := v.attribute, v.token
	g.invalidate(&t.asked)
	if t.forms != nil {
		rl.follow(t, false) // It would have other services.
	}
	helps := func(e *analysis.EffectRule) bool {
		least, most := e.Value.Range()
		if e.Has(model.Sets) {
			// A number may be set to anything and then be added to, but a pruned search wants it to come nearer.
			now := g.vars.present(v)
			return lo <= most && least <= hi || a.Type == model.Number && (!g.strategy.pruned || now < lo && most > now || now > hi && least < now)
		}
		return most > 0 && lo > a.Min || least < 0 && hi < a.Max
	}
	for _, form := range t.everyForm() {
		rl.activateWhere(g.rules.Assigning[a.ID], form.class, form, func(e *analysis.EffectRule) bool {
			if !rl.concerns(e, form.class, form) {
				return false
			}
			if s := e.Service; e.Timing == analysis.WhileActive && (e.Has(model.Sets) || !helps(e)) && rl.mayBeModified(t, e) {
				g.gaps.note(draft{}, "waiting for the service %s to stop", s.Name)
			}
			return helps(e) && !g.waits.await(e, v, lo, hi)
		})
	}
	if now := g.vars.present(v); t == g.self && (now < lo || now > hi) {
		if after, ok := g.walks.afterWalk.Get(a); ok && lo <= after && after <= hi {
			rl.activateEverything()
		}
	}
}

// mayBeModified reports whether what holds during an automatic service may hold
// for an instance now.
func (rl *relevance) mayBeModified(t *token, e *analysis.EffectRule) bool {
	g := rl.g
	if e.Own {
		return g.view.IsRunning(t.instance, e.Service.Name)
	}
	return slices.ContainsFunc(e.Service.Classes, func(c *model.Class) bool {
		if instances, _ := g.view.Population(c); instances > maxCounted {
			return true
		}
		for h := range g.view.OfClass(c) {
			if g.view.IsRunning(h, e.Service.Name) {
				return true
			}
		}
		return false
	})
}

// wantAmount activates the flows of a substance, and notes how much is asked for.
func (rl *relevance) wantAmount(class *model.Class, p place, lo, hi model.Value) {
	g := rl.g
	if p.kind != inside || len(g.rules.Moving[class.ID]) == 0 && len(class.Family) == 1 {
		return
	}
	v := variable{kind: amountOf, class: class, place: p}
	if lo > 0 {
		g.portions.noteSize(class, int64(lo/class.Grain))
		g.portions.noteSize(class, int64((lo-g.vars.present(v))/class.Grain))
	}
	if class.Unit == nil {
		return
	}
	for _, c := range class.Family {
		for _, e := range g.rules.Moving[c.ID] {
			g.waits.await(e, v, lo, hi)
		}
	}
}

// concerns reports whether an effect can be about the class or, if given, that
// one instance of it.
func (rl *relevance) concerns(e *analysis.EffectRule, class *model.Class, t *token) bool {
	g := rl.g
	switch {
	case e.Has(model.Transforms) && e.Class == class:
		return true
	case e.OnActor:
		return t == nil && class == g.self.class || t != nil && t.first == g.self
	case e.Who != nil && e.Who.Op == model.OpNamed && t != nil:
		return g.view.ID(t.instance) == e.Who.Name
	case e.Spawns() && t != nil:
		return false
	}
	return slices.Contains(e.Subjects, class)
}

// activateWhere activates the service of each effect that fits. One that acts on
// its owner is activated for the given class or instance alone.
func (rl *relevance) activateWhere(effects []*analysis.EffectRule, class *model.Class, t *token, fits func(*analysis.EffectRule) bool) {
	for _, e := range effects {
		switch s := e.Service; {
		case !fits(e), rl.isIdleHope(e, class, t):
		case e.Timing == analysis.Unplannable:
			if rl.g.classes.mayRun(s) {
				rl.g.gaps.note(draft{}, "following all that the %s does", ruleName(s))
			}
		case e.Timing != analysis.Instant: // That takes a wanted range.
		case e.Own && class != nil && (!e.Has(model.Transforms) || e.Class != class):
			rl.activate(offer{service: s}, class, t)
		default:
			rl.activateAll(offer{service: s})
		}
	}
}

// isIdleHope reports whether an effect only does away with something by itself, as fire does with a table, where the goal
// doesn't ask about that thing. An agent doesn't wait for that, since it would have to weigh all that could cause it.
func (rl *relevance) isIdleHope(e *analysis.EffectRule, class *model.Class, t *token) bool {
	g := rl.g
	if !g.request.Agent || class == nil || !e.Service.IsAutomatic() || !e.Has(model.Removes) || e.Has(model.Creates) {
		return false
	}
	isNamed := t != nil && slices.Contains(g.named, t.instance) && analysis.Mentions(g.request.Want, model.OpExists)
	return !isNamed && !slices.ContainsFunc(g.goalRanges, class.Is) && !slices.ContainsFunc(g.goalTallies, class.Is)
}

// takesAway reports whether an effect is only a way to part with something.
func takesAway(e *analysis.EffectRule) bool {
	switch {
	case e.Has(model.Removes):
		return !e.Has(model.Creates)
	case !e.Has(model.Moves) || e.Has(model.Detaches):
		return false
	case e.Subject() == model.OnWho:
		return e.Who.IsRole(model.Tool) || e.To != nil && e.To.Op == model.OpSpace && e.Who.IsRole(model.Self)
	}
	return e.From.IsRole(model.Actor)
}

// widen raises what is followed, and reports whether that is more than before.
func (rl *relevance) widen(f *following, away bool) bool {
	level := coming
	if away || !rl.g.strategy.pruned {
		level = going
	}
	grew := *f < level
	*f = max(*f, level)
	return grew
}

// follow activates all that can move, make or remove what a token stands for.
func (rl *relevance) follow(t *token, away bool) {
	g := rl.g
	if t.instance == 0 {
		rl.followClass(t.class, away)
		return
	}
	if !rl.widen(&t.first.following, away) {
		return
	}
	if holder := g.placeOf(t.instance); holder.kind == inside && g.canVanish(holder.holder) {
		g.classes.open(t.first.class) // It may be spilled.
	}
	for _, form := range t.everyForm() {
		rl.activateWhere(g.rules.Moving[form.class.ID], form.class, form, func(e *analysis.EffectRule) bool {
			return (t.first.following == going || !takesAway(e)) && rl.concerns(e, form.class, form)
		})
	}
}

// followClass is follow for a whole class. For things that are only counted, it
// also activates what can change them.
func (rl *relevance) followClass(class *model.Class, away bool) {
	g := rl.g
	if !g.classes.mayExist(class) {
		return
	}
	c := g.classes.of(class)
	if !rl.widen(&c.following, away) {
		return
	}
	g.classes.open(class)
	rl.activateWhere(g.rules.Moving[class.ID], class, nil, func(e *analysis.EffectRule) bool {
		return (c.following == going || !takesAway(e)) && rl.concerns(e, class, nil)
	})
	if !g.rules.Mobile[class.ID] && !g.rules.Made[class.ID] {
		return
	}
	for _, v := range class.Attributes {
		if a := v.Attribute; g.rules.Read[a.ID] && g.classes.mayBeCounted(class) {
			rl.activateWhere(g.rules.Assigning[a.ID], class, nil, func(e *analysis.EffectRule) bool {
				return rl.concerns(e, class, nil) && !g.waits.await(e, variable{class: class, attribute: a}, 0, 0)
			})
		}
	}
}

func (rl *relevance) followFamily(class *model.Class, away bool) {
	if rl.widen(&rl.g.classes.of(class).family, away) {
		for _, c := range class.Family {
			rl.followClass(c, away)
		}
	}
}

func (rl *relevance) activateEverything() {
	for _, s := range rl.g.rules.Services {
		rl.activateAll(offer{service: s})
	}
}

func (rl *relevance) activateAll(o offer) {
	for _, class := range o.service.Classes {
		rl.activate(o, class, nil)
	}
}

// activate makes an offer active for an instance or, with none, for a class.
func (rl *relevance) activate(o offer, class *model.Class, t *token) {
	g := rl.g
	if t != nil {
		class = t.class
	} else if !g.classes.mayExist(class) {
		if n := len(g.classes.unoffered); n == 0 || g.classes.unoffered[n-1] != o.service {
			g.classes.unoffered = append(g.classes.unoffered, o.service)
		}
		return
	}
	automatic, c := o.service.IsAutomatic(), g.classes.of(class)
	if automatic && g.request.MaxWait < 0 || slices.Contains(c.offers, o) || t != nil && slices.Contains(t.offers, o) {
		return
	}
	owners := c.tokens
	if t != nil {
		owners, t.offers = g.mem.tokenLists.with(nil, t), g.mem.offers.push(t.offers, o)
	} else {
		c.offers = g.mem.offers.push(c.offers, o)
	}
	for _, owner := range owners {
		if t != nil || !slices.Contains(owner.offers, o) {
			for _, p := range owner.places {
				rl.queueOffer(o, owner, p)
			}
		}
	}
	switch placed := g.rules.Traits[o.service.ID].ReadsPlace; {
	case automatic && t == nil:
		g.gaps.mayWaitBeyondHorizon = true
		rl.followClass(class, placed)
	case automatic && !placed:
	case t != nil:
		rl.follow(t, placed)
	default:
		rl.followClass(class, placed)
	}
}

func (rl *relevance) queueOffer(o offer, owner *token, p place) {
	// Where the actor is, or an instance that acts by itself, is asked only if it matters.
	if anywhere := owner.first == rl.g.self || owner.instance != 0 && o.service.IsAutomatic(); !anywhere || p == owner.places[0] {
		rl.g.enqueue(attempt{offer: o, owner: owner, place: p})
	}
}

func (rl *relevance) queueSpill(t *token, p place) {
	g := rl.g
	if p.kind != inside || p.holder == g.actor || !g.canVanish(p.holder) {
		return
	}
	if g.strategy.assumeInitial {
		g.gaps.leftOut |= sources
	} else {
		g.enqueue(attempt{owner: t, place: p})
	}
}
