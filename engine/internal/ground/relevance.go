package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// offer is a service that the planner's questions have brought into play. With an
// effect, it is a wait for just that effect to fulfil a wish.
type offer struct {
	service *model.Service
	effect  *ruled
	wish    *wish
}

// flows says which comings and goings of an instance, or of a whole class, are followed.
type flows uint8

const (
	coming flows = 1 + iota
	// going includes how the actor can get rid of them, which a lean search
	// leaves out unless something asks for it.
	going
)

// want activates what can help a condition.
func (g *grounder) want(c planner.Condition) {
	k := &g.variables[c.Var]
	if slices.Contains(k.asked, c) {
		return
	}
	k.asked = g.conditions.push(k.asked, c)
	v, now, lo, hi := k.variable, g.startOf(c.Var), model.Value(c.Min), model.Value(c.Max)
	if v.token != nil {
		v.token.first.wanted = true
	}
	if g.trusting && lo <= now && now <= hi && v.kind != loadOf && (v.token != g.self || v.kind != countOf) {
		g.leftOut |= detours
		return
	}
	_, most := g.limits(v)
	away := hi < most || v.place != in(g.actor) && lo > now
	switch v.kind {
	case attributeOf:
		g.wantAttribute(v, lo, hi)
	case amountOf:
		g.followFamily(v.class, away)
		g.wantAmount(v.class, v.place, lo, hi)
		if g.self.class.Is(v.class) && g.state.IsSpace(v.place.holder) {
			g.wantActorIn(v.place.holder, true)
			g.doubt(draft{}, "counting %s among the things in a space", g.state.ID(g.actor))
		}
	case stance:
		if hi > lo {
			g.activateEverything() // Any step at all ends a walk.
		}
	case linkOf:
		g.activateWhere(g.relating, nil, nil, func(e *ruled) bool { return e.Index == v.index && (e.Kind == model.Relate) == (lo > 0) })
	case activity:
		switch o := (offer{service: g.model.Services[v.index], wish: g.wish(v, lo, hi)}); {
		case o.wish == nil:
		case o.service.Process != nil && len(o.service.Process.Participants) > 1:
			g.activateAll(o)
		case v.token.class.Offers(o.service):
			g.activate(o, nil, v.token)
		}
	case loadOf:
		g.wantRoom(v.place.holder)
	case unmet:
	default:
		if v.kind == countOf && v.token == g.self && g.state.IsSpace(v.place.holder) {
			g.wantActorIn(v.place.holder, hi < most)
		} else if g.follow(v.token, away || v.kind != countOf); v.kind == countOf && v.token.instance == 0 {
			g.wantAmount(v.token.class, v.place, lo, hi)
		}
	}
}

func (g *grounder) wantAttribute(v variable, lo, hi model.Value) {
	a, t := v.attribute, v.token
	g.renew(&t.asked)
	if t.forms != nil {
		g.follow(t, false) // It would have other services.
	}
	helps := func(e *ruled) bool {
		if e.Value.Op != model.OpConstant || e.Kind == model.Set && a.Type == model.Number {
			return true
		}
		n := e.Value.Value
		return e.Kind == model.Set && lo <= n && n <= hi || e.Kind == model.Add && (n > 0 && lo > a.Min || n < 0 && hi < a.Max)
	}
	for _, form := range t.everyForm() {
		g.activateWhere(g.assigning[a.ID], form.class, form, func(e *ruled) bool {
			if !g.concerns(e, form.class, form) {
				return false
			}
			if s := e.service; e.how == standing && (e.Kind == model.Set || !helps(e)) && g.mayBeOverlaid(t, e) {
				g.doubt(draft{}, "waiting for the service %s to stop", s.Name)
			}
			return helps(e) && !g.await(e, v, lo, hi)
		})
	}
	if now := g.present(v); t == g.self && (now < lo || now > hi) {
		if after, ok := g.rested.Get(a); ok && lo <= after && after <= hi {
			g.activateEverything()
		}
	}
}

// mayBeOverlaid reports whether what holds during an automatic service may hold
// for an instance now.
func (g *grounder) mayBeOverlaid(t *token, e *ruled) bool {
	if e.own {
		return g.state.IsRunning(t.instance, e.service.Name)
	}
	return slices.ContainsFunc(e.service.Classes, func(c *model.Class) bool {
		if instances, _ := g.state.Population(c); instances > mostCounted {
			return true
		}
		for h := range g.state.OfClass(c) {
			if g.state.IsRunning(h, e.service.Name) {
				return true
			}
		}
		return false
	})
}

// wantAmount activates the flows of a substance, and notes how much is asked for.
func (g *grounder) wantAmount(class *model.Class, p place, lo, hi model.Value) {
	if p.kind != inside || len(g.moving[class.ID]) == 0 && len(class.Family) == 1 {
		return
	}
	v := variable{kind: amountOf, class: class, place: p}
	if lo > 0 {
		g.noteSize(class, int64(lo/class.Grain))
		g.noteSize(class, int64((lo-g.present(v))/class.Grain))
	}
	if class.Unit == nil {
		return
	}
	for _, c := range class.Family {
		for _, e := range g.moving[c.ID] {
			g.await(e, v, lo, hi)
		}
	}
}

// concerns reports whether an effect can be about the class or, if given, that
// one instance of it.
func (g *grounder) concerns(e *ruled, class *model.Class, t *token) bool {
	switch {
	case e.Kind == model.Transform && e.Class == class:
		return true
	case e.onActor:
		return t == nil && class == g.self.class || t != nil && t.first == g.self
	case e.Who != nil && e.Who.Op == model.OpNamed && t != nil:
		return g.state.ID(t.instance) == e.Who.Name
	case e.Kind == model.Create && t != nil:
		return false
	}
	return slices.Contains(e.subjects, class)
}

// activateWhere activates the service of each effect that fits. One that acts on
// its owner is activated for the given class or instance alone.
func (g *grounder) activateWhere(effects []*ruled, class *model.Class, t *token, fits func(*ruled) bool) {
	for _, e := range effects {
		switch s := e.service; {
		case !fits(e):
		case e.how == unsteered:
			if g.mayRun(s) {
				g.doubt(draft{}, "following all that the %s does", ruleName(s))
			}
		case e.how != atOnce: // That takes a wish.
		case e.own && class != nil && (e.Kind != model.Transform || e.Class != class):
			g.activate(offer{service: s}, class, t)
		default:
			g.activateAll(offer{service: s})
		}
	}
}

// takesAway reports whether an effect is only a way to part with something.
func takesAway(e *ruled) bool {
	switch e.Kind {
	case model.Destroy, model.Discard:
		return true
	case model.Move, model.Attach:
		return e.Who.IsRole(model.Tool) || e.To.Op == model.OpSpace && e.Who.IsRole(model.Self)
	}
	return e.Kind == model.Supply && e.From.IsRole(model.Actor)
}

// widen raises what is followed, and reports whether that is more than before.
func (g *grounder) widen(f *flows, away bool) bool {
	level := coming
	if away || !g.lean {
		level = going
	}
	grew := *f < level
	*f = max(*f, level)
	return grew
}

// follow activates all that can move, make or remove what a token stands for.
func (g *grounder) follow(t *token, away bool) {
	if t.instance == 0 {
		g.followClass(t.class, away)
		return
	}
	if !g.widen(&t.first.flows, away) {
		return
	}
	if holder := g.home(t.instance); holder.kind == inside && g.canVanish(holder.holder) {
		g.survey(t.first.class) // It may be spilled.
	}
	for _, form := range t.everyForm() {
		g.activateWhere(g.moving[form.class.ID], form.class, form, func(e *ruled) bool {
			return (t.first.flows == going || !takesAway(e)) && g.concerns(e, form.class, form)
		})
	}
}

// followClass is follow for a whole class. For things that are only counted, it
// also activates what can change them.
func (g *grounder) followClass(class *model.Class, away bool) {
	if !g.mayExist(class) {
		return
	}
	c := g.census(class)
	if !g.widen(&c.flows, away) {
		return
	}
	g.survey(class)
	g.activateWhere(g.moving[class.ID], class, nil, func(e *ruled) bool {
		return (c.flows == going || !takesAway(e)) && g.concerns(e, class, nil)
	})
	if !g.mobile[class.ID] && !g.made[class.ID] {
		return
	}
	for _, v := range class.Attributes {
		if a := v.Attribute; g.read[a.ID] && g.mayBeCounted(class) {
			g.activateWhere(g.assigning[a.ID], class, nil, func(e *ruled) bool {
				return g.concerns(e, class, nil) && !g.await(e, variable{class: class, attribute: a}, 0, 0)
			})
		}
	}
}

// mayBeCounted reports whether some things of a class may be only counted.
func (g *grounder) mayBeCounted(class *model.Class) bool {
	_, stockists := g.state.Population(class)
	return g.made[class.ID] || stockists > 0 || class.Stacks && !g.singular[class.ID]
}

func (g *grounder) followFamily(class *model.Class, away bool) {
	if g.widen(&g.census(class).family, away) {
		for _, c := range class.Family {
			g.followClass(c, away)
		}
	}
}

func (g *grounder) activateEverything() {
	for _, s := range g.services {
		g.activateAll(offer{service: s})
	}
}

func (g *grounder) activateAll(o offer) {
	for _, class := range o.service.Classes {
		g.activate(o, class, nil)
	}
}

// activate makes an offer active for an instance or, with none, for a class.
func (g *grounder) activate(o offer, class *model.Class, t *token) {
	if t != nil {
		class = t.class
	} else if !g.mayExist(class) {
		return
	}
	automatic, c := o.service.IsAutomatic(), g.census(class)
	if automatic && g.request.Patience < 0 || slices.Contains(c.offers, o) || t != nil && slices.Contains(t.offers, o) {
		return
	}
	owners := c.tokens
	if t != nil {
		owners, t.offers = g.tokenLists.with(nil, t), g.offers.push(t.offers, o)
	} else {
		c.offers = g.offers.push(c.offers, o)
	}
	for _, owner := range owners {
		if t != nil || !slices.Contains(owner.offers, o) {
			for _, p := range owner.places {
				g.queueOffer(o, owner, p)
			}
		}
	}
	switch placed := g.manners[o.service.ID].placed; {
	case automatic && t == nil:
		g.awaitsAfar = true
		g.followClass(class, placed)
	case automatic && !placed:
	case t != nil:
		g.follow(t, placed)
	default:
		g.followClass(class, placed)
	}
}

func (g *grounder) queueOffer(o offer, owner *token, p place) {
	// Where the actor is, or an instance that acts by itself, is asked only if it matters.
	if anywhere := owner.first == g.self || owner.instance != 0 && o.service.IsAutomatic(); !anywhere || p == owner.places[0] {
		g.enqueue(attempt{offer: o, owner: owner, place: p})
	}
}

func (g *grounder) queueSpill(t *token, p place) {
	if p.kind != inside || p.holder == g.actor || !g.canVanish(p.holder) {
		return
	}
	if g.trusting {
		g.leftOut |= sources
	} else {
		g.enqueue(attempt{owner: t, place: p})
	}
}
