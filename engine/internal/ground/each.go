package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// mostWays is how many ways an each is split into. Its further members, and all those
	// of an each within an each, are taken as they are now.
	mostWays     = 32
	mostLeanWays = 4
	// eachEffort is what one member of an each counts for, in conditions tried.
	eachEffort = 4
	// mostAlike is how many counted things in one place an each is followed for.
	mostAlike = 4
)

// forEach grounds an each, member by member. One that may or may not be there
// splits the draft, and it is left to the rehearsal to check that it is away.
func (g *grounder) forEach(d draft, e *model.Effect, service *model.Service) []draft {
	if e.From == nil {
		return g.overMembers(d, e, 0, service)
	}
	return g.thing(d, e.From, func(d draft, id partyID) []draft {
		if h := g.instanceOf(d, id); h != 0 {
			return g.overMembers(d, e, h, service)
		}
		return g.only(d)
	})
}

func (g *grounder) overMembers(d draft, e *model.Effect, holder state.Handle, service *model.Service) []draft {
	role, drafts := e.Member, g.only(d)
	for _, member := range g.mayBeMembers(d, e, holder, service) {
		if g.effort -= len(drafts) * (eachEffort + len(d.parties)/4); !g.spend() {
			return nil
		}
		unsure := member.token.instance == 0 || (holder != 0 || e.Value != nil) && member.token.mobile || g.mayVanish(member.token)
		crowded := len(drafts) >= mostWays || g.lean && len(drafts) >= mostLeanWays || d.lenient
		if unsure || crowded {
			g.doubt(d, "knowing which things the service %s will reach", service.Name)
		}
		drafts = g.each(drafts, func(before draft) []draft {
			d, id := g.cast(before, member.token)
			d.roles[role], d.lenient = id, true
			there := g.only(d)
			if member.located {
				there = g.settle(d, id, member.token, member.in)
			}
			var ways []draft
			for _, d := range g.each(there, func(d draft) []draft { return g.reaches(d, e, id, service) }) {
				if e.Where == nil {
					ways = g.drafts.join(ways, g.effects(d, e.Do, service))
					continue
				}
				ways = g.drafts.join(ways, g.each(g.condition(d, e.Where, true), func(d draft) []draft { return g.effects(d, e.Do, service) }))
				if !unsure {
					ways = g.drafts.join(ways, g.unless(d, e.Where))
				}
			}
			if unsure || len(ways) == 0 {
				ways = append(ways, before)
			}
			for i := range ways {
				ways[i].roles[role], ways[i].lenient = before.roles[role], before.lenient
			}
			if crowded {
				return g.asNow(before, ways)
			}
			return ways
		})
	}
	return drafts
}

// mayBeMembers lists what an each may range over, with what is wanted first.
// Counted things come with their places.
func (g *grounder) mayBeMembers(d draft, e *model.Effect, holder state.Handle, service *model.Service) (list []party) {
	var tokens []*token
	classes := g.fits[e.Class.ID]
	if holder != 0 {
		for _, class := range classes {
			if !slices.ContainsFunc(class.Lineage[1:], func(c *model.Class) bool { return c.Fits(e.Class) }) {
				for _, t := range g.candidates(class, holder) {
					tokens = appendNew(tokens, t)
				}
			}
		}
	} else {
		for _, h := range g.membersNow(d, e, service) {
			tokens = appendNew(tokens, g.token(h))
		}
		for _, class := range classes {
			if !g.mayExist(class) {
				continue
			}
			c := g.census(class)
			g.reads(&c.feed)
			for _, t := range c.tokens {
				if t == t.first && (t.mobile || t == g.self) {
					tokens = appendNew(tokens, t)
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
		g.reads(&t.placed)
		for _, p := range t.places {
			if t.class.Unit == nil && (holder == 0 || p == in(holder)) {
				alike := min(max(g.present(variable{kind: countOf, token: t, place: p})/model.One, 1), mostAlike)
				list = append(list, slices.Repeat([]party{{token: t, in: p, located: true}}, int(alike))...)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b party) int { return int(model.Bool(b.token.first.wanted) - model.Bool(a.token.first.wanted)) })
	return list
}

// membersNow lists the instances that an each with no holder would reach now.
func (g *grounder) membersNow(d draft, e *model.Effect, service *model.Service) (list []state.Handle) {
	s := g.state
	if e.Value == nil || e.Value.Op != model.OpConstant {
		for _, class := range g.fits[e.Class.ID] {
			if !slices.ContainsFunc(class.Lineage[1:], func(c *model.Class) bool { return c.Fits(e.Class) }) {
				members, _ := g.members(class, true)
				list = append(list, members...)
			}
		}
		return list
	}
	centre, _ := g.position(d, d.roles[service.Owner])
	things, classes := slices.Collect(s.Near(centre, e.Value.Value)), g.fits[e.Class.ID]
	for i := 0; i < len(things) && g.spend(); i++ {
		if h := things[i]; !s.IsSpace(h) {
			if things = append(append(things, s.Contents(h, nil)...), s.Parts(h, nil)...); slices.Contains(classes, s.Class(h)) && g.knows(h) {
				list = append(list, h)
			}
		}
	}
	g.sortByNearness(list)
	return list
}

func (g *grounder) sortByNearness(list []state.Handle) {
	slices.SortFunc(list, func(a, b state.Handle) int {
		return cmp.Or(cmp.Compare(g.boundOf(a), g.boundOf(b)), cmp.Compare(g.state.Age(a), g.state.Age(b)))
	})
}

// reaches requires a party to be where an each looks for its members.
func (g *grounder) reaches(d draft, e *model.Effect, member partyID, service *model.Service) []draft {
	drafts := g.alive(d, member)
	if e.From != nil {
		drafts = g.each(drafts, func(d draft) []draft {
			return g.thing(d, e.From, func(d draft, holder partyID) []draft {
				p, h := d.party(member), g.instanceOf(d, holder)
				if p.located || h == 0 {
					return g.keep(d, h != 0 && p.in == in(h))
				}
				return g.settle(d, member, p.token, in(h))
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
	return g.each(drafts, func(d draft) []draft {
		return g.value(d, e.Value, func(d draft, t term) []draft {
			return g.pin(d, t, func(d draft, radius model.Value) []draft { return g.near(d, member, owner, radius) })
		})
	})
}

// near requires two parties to be within a distance. In a wait, the actor goes
// there for that, with what it holds.
func (g *grounder) near(d draft, a, b partyID, radius model.Value) []draft {
	drafts := g.only(d)
	for _, id := range []partyID{a, b} {
		if t := d.party(id).token; t.mobile && t.first != g.self {
			g.follow(t, true)
			drafts = g.each(drafts, func(d draft) []draft { return g.locate(d, id) })
		}
	}
	return g.each(drafts, func(d draft) []draft {
		carried := func(id partyID) bool { return d.party(id).token.first == g.self || d.party(id).in.holder == g.actor }
		switch p, q := d.party(a), d.party(b); {
		case carried(a) && carried(b), p.located && p.in.isHeld() && p.in.holder == q.token.instance, q.located && q.in.isHeld() && q.in.holder == p.token.instance:
			return g.only(d)
		case p.in.kind == floor && !carried(a) || q.in.kind == floor && !carried(b):
			g.doubt(d, "knowing where something that is dropped will lie", "")
			return nil
		case d.at == planner.Anywhere && d.supposed != nil && carried(a):
			return g.standBy(d, b, radius)
		case d.at == planner.Anywhere && d.supposed != nil && carried(b):
			return g.standBy(d, a, radius)
		}
		p, sure := g.position(d, a)
		q, alsoSure := g.position(d, b)
		if !sure || !alsoSure {
			g.doubt(d, "foreseeing %s", forecasts[model.OpDistance])
		}
		return g.keep(d, p.Distance(q) <= radius)
	})
}
