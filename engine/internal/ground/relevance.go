package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// relevance is what the planner's questions have brought into play.
type relevance struct {
	asked    map[planner.Condition]bool
	active   []offer
	isActive map[offer]bool
	flowing  map[flow]bool
	entered  []sim.Handle // Spaces that the actor may have to get into.
}

// offer is a service of one token, or of every token of a class.
type offer struct {
	service *model.Service
	class   *model.Class
	owner   *token
}

// flow is the comings and goings of one instance, or of a whole class.
type flow struct {
	class    *model.Class
	instance *token
	// away is set if it matters how the actor can get rid of them. A lean search
	// otherwise leaves that out.
	away bool
}

func newRelevance() relevance {
	return relevance{asked: map[planner.Condition]bool{}, isActive: map[offer]bool{}, flowing: map[flow]bool{}}
}

// want activates what can help a condition.
func (g *grounder) want(c planner.Condition) {
	if g.asked[c] {
		return
	}
	g.asked[c] = true
	v := g.variables[c.Var]
	_, most := g.limits(v)
	away := model.Value(c.Max) < most || v.place != in(g.actor) && model.Value(c.Min) > g.present(v)
	switch {
	case v.kind == attributeOf:
		g.wantAttribute(v, model.Value(c.Min), model.Value(c.Max))
	case v.kind == amountOf:
		for _, class := range v.class.Family {
			g.follow(flow{class: class, away: away})
		}
		if g.self.class.Is(v.class) && g.state.IsSpace(v.place.holder) {
			g.wantActorIn(v.place.holder)
			g.doubt("counting %s among the things in a space", g.state.ID(g.actor))
		}
	case v.kind == standing && c.Max > c.Min:
		// Any step at all ends a walk.
		g.activateEverything()
	case v.kind == countOf && v.token == g.self && g.state.IsSpace(v.place.holder):
		g.wantActorIn(v.place.holder)
	case v.token != nil:
		g.follow(flowOf(v.token, away))
	}
}

func (g *grounder) wantActorIn(space sim.Handle) {
	g.followToken(g.self)
	spaces := []sim.Handle{space}
	for _, door := range g.state.Doors(space) {
		spaces = append(spaces, g.state.Beyond(door, space)) // To leave is to enter a neighbour.
	}
	for _, space := range spaces {
		if !slices.Contains(g.entered, space) {
			g.entered, g.dirty = append(g.entered, space), true
		}
	}
}

func (g *grounder) wantAttribute(v variable, lo, hi model.Value) {
	a, t := v.attribute, v.token
	helps := func(e ruled) bool {
		if e.Kind == model.Transform {
			return g.concerns(e, t.class, t) // It would have other services.
		}
		if !e.IsAssignment() || e.Attribute != a || !g.concerns(e, t.class, t) {
			return false
		}
		if e.Value.Op != model.OpConstant || e.Kind == model.Set && a.Type == model.Number {
			return true
		}
		n := e.Value.Value
		return e.Kind == model.Set && lo <= n && n <= hi || e.Kind == model.Add && (n > 0 && lo > a.Min || n < 0 && hi < a.Max)
	}
	g.activateWhere(helps, t.class, t)
	if now := g.present(v); t == g.self && slices.Contains(g.fleeting, a) && (now < lo || now > hi) {
		if after, _ := g.state.AfterWalking(g.actor, a); lo <= after && after <= hi {
			g.activateEverything()
		}
	}
}

// concerns reports whether an effect can be about the class or, if given, that
// one instance of it.
func (g *grounder) concerns(e ruled, class *model.Class, t *token) bool {
	switch {
	case e.Kind == model.Relate || e.Kind == model.Unrelate:
		return false
	case e.Kind == model.Transform && e.Class == class:
		return true
	case e.Who != nil && e.Who.IsRole(model.Actor):
		return class == g.self.class && (t == nil || t == g.self)
	case e.Who != nil && e.Who.Op == model.OpNamed && t != nil:
		return g.state.ID(t.instance) == e.Who.Name
	case e.Kind == model.Create && t != nil:
		return false
	}
	return slices.Contains(g.subjects(e), class)
}

// activateWhere activates every service with an effect that fits. One that acts
// on its owner is activated for the given class or instance alone.
func (g *grounder) activateWhere(fits func(ruled) bool, class *model.Class, t *token) {
	for _, e := range g.steered {
		switch {
		case !fits(e):
		case e.Who == nil || !e.Who.IsRole(model.Self):
			g.activateAll(e.service)
		case t != nil:
			g.activate(offer{service: e.service, owner: t})
		default:
			g.activate(offer{service: e.service, class: class})
		}
	}
	g.doubtWhere(fits)
}

// doubtWhere notes each effect that fits and that the planner can't steer.
func (g *grounder) doubtWhere(fits func(ruled) bool) {
	for _, e := range g.automatic {
		if s := e.service; !fits(e) || !slices.ContainsFunc(s.Classes, g.mayExist) {
			continue
		} else if s.IsAutomatic() || s.Repeats() {
			g.doubt("waiting for the service %s to run its course", s.Name)
		} else {
			g.doubt("following all that the service %s does", s.Name)
		}
	}
}

// mayExist reports whether a class has instances or stock, or may get some.
func (g *grounder) mayExist(class *model.Class) bool {
	if g.made[class.ID] || len(g.state.Stockists(class)) > 0 {
		return true
	}
	for range g.state.OfClass(class) {
		return true
	}
	return false
}

func (g *grounder) followToken(t *token) { g.follow(flowOf(t, false)) }

func flowOf(t *token, away bool) flow {
	if t.instance == 0 {
		return flow{class: t.class, away: away}
	}
	return flow{t.class, t, away}
}

// takesAway reports whether an effect is only a way to part with something.
func takesAway(e ruled) bool {
	switch e.Kind {
	case model.Destroy, model.Discard:
		return true
	case model.Move:
		return e.Who.IsRole(model.Tool) || e.To.Op == model.OpSpace && e.Who.IsRole(model.Self)
	}
	return e.Kind == model.Supply && e.From.IsRole(model.Actor)
}

// follow activates all that can move, make, remove or, for things that are only
// counted, change the things of a flow.
func (g *grounder) follow(f flow) {
	if f.away = f.away || !g.lean; g.flowing[f] {
		return
	}
	g.flowing[f] = true
	if f.instance == nil {
		g.survey(f.class)
	} else if holder := g.home(f.instance.instance); holder.kind == inside {
		g.survey(f.class) // It may be spilled.
	}
	counted := f.instance == nil && g.mobile[f.class.ID]
	g.activateWhere(func(e ruled) bool {
		return (f.away || !takesAway(e)) && (!e.IsAssignment() || counted && g.read[e.Attribute.ID]) && g.concerns(e, f.class, f.instance)
	}, f.class, f.instance)
}

func (g *grounder) activateEverything() {
	for _, s := range g.services {
		g.activateAll(s)
	}
}

func (g *grounder) activateAll(s *model.Service) {
	for _, class := range s.Classes {
		g.activate(offer{service: s, class: class})
	}
}

func (g *grounder) activate(o offer) {
	if g.isActive[o] {
		return
	}
	g.isActive[o], g.active, g.dirty = true, append(g.active, o), true
	// A service that asks where its owner is may want it put there.
	away := false
	for n := range o.service.When.Nodes() {
		away = away || n.Op == model.OpHolder || n.Op == model.OpHolds && !n.Args[0].IsRole(model.Actor)
	}
	if o.owner != nil {
		g.follow(flowOf(o.owner, away))
	} else {
		g.follow(flow{class: o.class, away: away})
	}
}
