package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

const (
	// maxWays is how many ways an each is split into. Its further members, and all those
	// of an each within an each, are taken as they are now.
	maxWays       = 32
	maxPrunedWays = 4
	// eachEffort is what one member of an each counts for, in conditions tried.
	eachEffort = 4
	// maxAlike is how many counted things in one place an each is followed for.
	maxAlike = 4
)

// loopGrounder grounds an each over the members that it may have.
type loopGrounder struct{ g *grounder }

// forEach grounds an each, member by member. One that may or may not be there
// splits the draft, and it is left to the rehearsal to check that it is away.
func (lg *loopGrounder) forEach(d draft, e *model.Effect, service *model.Service) []draft {
	g := lg.g
	if e.From == nil {
		return lg.overMembers(d, e, 0, service)
	}
	return g.parties.existing(d, e.From, func(d draft, id partyID) []draft {
		if h := g.parties.instanceOf(d, id); h != 0 {
			return lg.overMembers(d, e, h, service)
		}
		return g.drafts.only(d)
	})
}

func (lg *loopGrounder) overMembers(d draft, e *model.Effect, holder state.Handle, service *model.Service) []draft {
	g := lg.g
	role, drafts := e.Member, g.drafts.only(d)
	for _, member := range lg.mayBeMembers(d, e, holder, service) {
		if g.effort -= len(drafts) * (eachEffort + len(d.parties)/4); !g.spend() {
			return nil
		}
		unsure := member.token.instance == 0 || (holder != 0 || e.Value != nil) && member.token.mobile || g.parties.mayVanish(member.token)
		crowded := len(drafts) >= maxWays || g.strategy.pruned && len(drafts) >= maxPrunedWays || d.lenient
		if unsure || crowded {
			g.gaps.note(d, "knowing which things the service %s will reach", service.Name)
		}
		drafts = g.drafts.each(drafts, func(before draft) []draft {
			d, id := g.drafts.cast(before, member.token)
			d.roles[role], d.lenient = id, true
			there := g.drafts.only(d)
			if member.located {
				there = g.drafts.placeParty(d, id, member.token, member.in)
			}
			var ways []draft
			for _, d := range g.drafts.each(there, func(d draft) []draft { return lg.reaches(d, e, id, service) }) {
				if e.Where == nil {
					ways = g.mem.drafts.join(ways, g.effects.groundAll(d, e.Do, service))
					continue
				}
				ways = g.mem.drafts.join(ways, g.drafts.each(g.conditions.ground(d, e.Where, true), func(d draft) []draft { return g.effects.groundAll(d, e.Do, service) }))
				if !unsure {
					ways = g.mem.drafts.join(ways, g.conditions.unless(d, e.Where))
				}
			}
			if unsure || len(ways) == 0 {
				ways = append(ways, before)
			}
			for i := range ways {
				ways[i].roles[role], ways[i].lenient = before.roles[role], before.lenient
			}
			if crowded {
				return g.drafts.asNow(before, ways)
			}
			return ways
		})
	}
	return drafts
}

// mayBeMembers lists what an each may range over, with what is wanted first.
// Counted things come with their places.
func (lg *loopGrounder) mayBeMembers(d draft, e *model.Effect, holder state.Handle, service *model.Service) (list []party) {
	g := lg.g
	var tokens []*token
	classes := g.rules.Fits[e.Class.ID]
	if holder != 0 {
		for _, class := range classes {
			if !slices.ContainsFunc(class.Lineage[1:], func(c *model.Class) bool { return c.Fits(e.Class) }) {
				for _, t := range g.tokens.candidates(class, holder) {
					tokens = lists.AppendNew(tokens, t)
				}
			}
		}
	} else {
		for _, h := range lg.membersNow(d, e, service) {
			tokens = lists.AppendNew(tokens, g.tokens.of(h))
		}
		for _, class := range classes {
			if !g.classes.mayExist(class) {
				continue
			}
			c := g.classes.of(class)
			g.dependOn(&c.dependency)
			for _, t := range c.tokens {
				if t == t.first && (t.mobile || t == g.self) {
					tokens = lists.AppendNew(tokens, t)
				}
			}
		}
	}
	g.effort -= len(tokens)
	for _, t := range tokens {
		if t.instance != 0 {
			list = append(list, party{token: t})
			continue
		}
		g.dependOn(&t.placed)
		for _, p := range t.places {
			if t.class.Unit == nil && (holder == 0 || p == in(holder)) {
				alike := min(max(g.vars.present(variable{kind: countOf, token: t, place: p})/model.One, 1), maxAlike)
				list = append(list, slices.Repeat([]party{{token: t, in: p, located: true}}, int(alike))...)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b party) int { return int(model.Bool(b.token.first.wanted) - model.Bool(a.token.first.wanted)) })
	return list
}

// membersNow lists the instances that an each with no holder would reach now.
func (lg *loopGrounder) membersNow(d draft, e *model.Effect, service *model.Service) (list []state.Handle) {
	g := lg.g
	s := g.view
	if e.Value == nil || e.Value.Op != model.OpConstant {
		for _, class := range g.rules.Fits[e.Class.ID] {
			if !slices.ContainsFunc(class.Lineage[1:], func(c *model.Class) bool { return c.Fits(e.Class) }) {
				members, _ := g.classes.members(class, true, nil)
				list = append(list, members...)
			}
		}
		return list
	}
	centre, _ := g.parties.position(d, d.roles[service.Owner])
	things, classes := slices.Collect(s.Near(centre, e.Value.Value)), g.rules.Fits[e.Class.ID]
	for i := 0; i < len(things) && g.spend(); i++ {
		if h := things[i]; !s.IsSpace(h) {
			if things = append(append(things, s.Contents(h, nil)...), s.Parts(h, nil)...); slices.Contains(classes, s.Class(h)) && g.knows(h) {
				list = append(list, h)
			}
		}
	}
	g.classes.sortByNearness(list)
	return list
}

// reaches requires a party to be where an each looks for its members.
func (lg *loopGrounder) reaches(d draft, e *model.Effect, member partyID, service *model.Service) []draft {
	g := lg.g
	drafts := g.parties.alive(d, member)
	if e.From != nil {
		drafts = g.drafts.each(drafts, func(d draft) []draft {
			return g.parties.existing(d, e.From, func(d draft, holder partyID) []draft {
				p, h := d.party(member), g.parties.instanceOf(d, holder)
				if p.located || h == 0 {
					return g.drafts.keep(d, h != 0 && p.in == in(h))
				}
				return g.drafts.placeParty(d, member, p.token, in(h))
			})
		})
	}
	if e.Value == nil {
		return drafts
	}
	owner := d.roles[service.Owner]
	if member == owner {
		return nil
	}
	return g.drafts.each(drafts, func(d draft) []draft {
		return g.terms.value(d, e.Value, func(d draft, t term) []draft {
			return g.terms.pin(d, t, func(d draft, radius model.Value) []draft { return lg.near(d, member, owner, radius) })
		})
	})
}

// near requires two parties to be within a distance. In a wait, the actor goes
// there for that, with what it holds.
func (lg *loopGrounder) near(d draft, a, b partyID, radius model.Value) []draft {
	g := lg.g
	drafts := g.drafts.only(d)
	for _, id := range []partyID{a, b} {
		if t := d.party(id).token; t.mobile && t.first != g.self {
			g.relevance.follow(t, true)
			drafts = g.drafts.each(drafts, func(d draft) []draft { return g.drafts.locate(d, id) })
		}
	}
	return g.drafts.each(drafts, func(d draft) []draft {
		carried := func(id partyID) bool { return d.party(id).token.first == g.self || d.party(id).in.holder == g.actor }
		switch p, q := d.party(a), d.party(b); {
		case carried(a) && carried(b), p.located && p.in.isHeld() && p.in.holder == q.token.instance, q.located && q.in.isHeld() && q.in.holder == p.token.instance:
			return g.drafts.only(d)
		case p.in.kind == floor && !carried(a) || q.in.kind == floor && !carried(b):
			g.gaps.note(d, "knowing where something that is dropped will lie", "")
			return nil
		case d.at == planner.Anywhere && d.moment != nil && carried(a):
			return g.waits.standBy(d, b, radius)
		case d.at == planner.Anywhere && d.moment != nil && carried(b):
			return g.waits.standBy(d, a, radius)
		}
		p, sure := g.parties.position(d, a)
		q, alsoSure := g.parties.position(d, b)
		if !sure || !alsoSure {
			g.gaps.note(d, "foreseeing %s", model.OpDistance.Info().Guess)
		}
		return g.drafts.keep(d, p.Distance(q) <= radius)
	})
}

// descend carries a draft through the conditions on the way to an effect. Where an
// each ranges over whom the effect is about, that is the focus.
func (lg *loopGrounder) descend(d draft, e *analysis.EffectRule, subject *model.Expr, focus *token) []draft {
	g := lg.g
	drafts := g.drafts.only(d)
	for _, turn := range e.Path {
		drafts = g.drafts.each(drafts, func(d draft) []draft {
			switch {
			case turn.Has(model.Tests) && turn.Otherwise:
				return g.conditions.unless(d, turn.Value)
			case turn.Has(model.Tests):
				return g.conditions.ground(d, turn.Value, true)
			case !turn.Has(model.Loops):
				return g.drafts.only(d)
			case focus != nil && subject.IsRole(turn.Member):
				return lg.asMember(d, turn.Effect, party{token: focus}, e.Service)
			}
			g.gaps.note(d, "knowing which things the service %s will reach", e.Service.Name)
			var out []draft
			for _, member := range lg.possibleMembers(d, turn.Effect, e.Service) {
				out = g.mem.drafts.join(out, lg.asMember(d, turn.Effect, member, e.Service))
			}
			return out
		})
	}
	return drafts
}

func (lg *loopGrounder) possibleMembers(d draft, e *model.Effect, service *model.Service) (list []party) {
	if e.From == nil {
		return lg.mayBeMembers(d, e, 0, service)
	}
	lg.g.parties.existing(d, e.From, func(d draft, id partyID) []draft {
		if h := lg.g.parties.instanceOf(d, id); h != 0 {
			list = append(list, lg.mayBeMembers(d, e, h, service)...)
		}
		return nil
	})
	return list
}

func (lg *loopGrounder) asMember(d draft, e *model.Effect, member party, service *model.Service) []draft {
	g := lg.g
	if !member.token.class.Fits(e.Class) || !g.spend() {
		return nil
	}
	d, id := g.drafts.cast(d, member.token)
	d.roles[e.Member] = id
	drafts := g.drafts.only(d)
	if member.located {
		drafts = g.drafts.placeParty(d, id, member.token, member.in)
	}
	drafts = g.drafts.each(drafts, func(d draft) []draft { return lg.reaches(d, e, id, service) })
	if e.Where == nil {
		return drafts
	}
	return g.drafts.each(drafts, func(d draft) []draft { return g.conditions.ground(d, e.Where, true) })
}
