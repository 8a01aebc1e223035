package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// mostLinked bounds the instances that a chain of relations is followed through.
const mostLinked = 24

// restructure grounds the effects on classes, parts and relations.
func (g *grounder) restructure(d draft, e *model.Effect, service *model.Service) []draft {
	switch e.Kind {
	case model.Transform:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft { return g.transform(d, who, e.Class) })
	case model.Detach:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft {
			return g.each(g.locate(d, who), func(d draft) []draft { return g.detach(d, who, e.To) })
		})
	case model.Attach, model.Relate, model.Unrelate:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft {
			return g.thing(d, e.To, func(d draft, to partyID) []draft {
				if e.Kind == model.Attach {
					return g.each(g.locate(d, who), func(d draft) []draft { return g.attach(d, who, to) })
				}
				return g.only(g.relate(d, d.party(who).token, e, d.party(to).token))
			})
		})
	}
	g.doubt(d, "following all that the service %s does", service.Name)
	return g.only(d)
}

// ofClass splits a draft by the classes of a party's that fit.
func (g *grounder) ofClass(d draft, id partyID, fits func(*model.Class) bool) (out []draft) {
	p := d.party(id)
	if g.unruly[p.token.class.ID] {
		g.follow(p.token, true)
	}
	if p.token.forms == nil || p.located && p.token.first != g.self {
		return g.keep(d, fits(p.token.class))
	}
	for _, form := range p.token.forms {
		if n := model.Value(form.class.ID); fits(form.class) {
			out = g.drafts.join(out, g.need(d, variable{kind: formOf, token: form.first}, n, n))
		}
	}
	return out
}

func (g *grounder) transform(d draft, who partyID, class *model.Class) []draft {
	if t := d.party(who).token; t.first == g.self {
		g.doubt(d, "acting as a %s", class.Name)
		return g.only(g.set(d, variable{kind: formOf, token: g.self}, model.Value(class.ID)))
	}
	return g.each(g.locate(d, who), func(d draft) []draft {
		p := *d.party(who)
		old := p.token
		if i := slices.IndexFunc(old.forms, func(t *token) bool { return t.class == class }); i >= 0 {
			p.token = old.forms[i]
			d = g.set(d, variable{kind: formOf, token: old.first}, model.Value(class.ID))
		} else if old.instance == 0 {
			values := class.Attributes
			for _, v := range old.values {
				values = values.With(v.Attribute, v.Value)
			}
			p.token = g.kind(d, class, values)
		}
		if p.token == nil || p.token == old || old.class == class {
			return nil
		}
		if p.in != nowhere {
			d = g.adjust(g.adjust(d, old, p.in, -1), p.token, p.in, 1)
		}
		return g.only(g.setParty(d, who, p))
	})
}

// parts is how many of a class are attached to a party.
func (g *grounder) parts(d draft, whole partyID, class *model.Class) term {
	if h := g.instanceOf(d, whole); h != 0 {
		return d.termOf(variable{kind: amountOf, class: class, place: place{kind: attached, holder: h}})
	}
	return term{constant: startingAmount(d.party(whole).token.class.Parts, class)}
}

func (g *grounder) complete(d draft, whole partyID, want bool) []draft {
	out := g.keep(d, want)
	for _, part := range d.party(whole).token.class.Parts {
		enough := func(d draft) []draft {
			return g.compare(d, model.OpGe, g.parts(d, whole, part.Class), term{constant: model.Whole(part.Count)}, want)
		}
		if want {
			out = g.each(out, enough)
		} else {
			out = g.drafts.join(out, enough(d))
		}
	}
	return out
}

func (g *grounder) attach(d draft, who, whole partyID) (out []draft) {
	p, h := d.party(who), g.instanceOf(d, whole)
	for _, part := range d.party(whole).token.class.Parts {
		if h != 0 && p.in.kind != attached && p.token.class.Is(part.Class) {
			lacking := g.compare(d, model.OpLt, g.parts(d, whole, part.Class), term{constant: model.Whole(part.Count)}, true)
			out = g.drafts.join(out, g.each(lacking, func(d draft) []draft { return g.shift(d, who, place{kind: attached, holder: h}) }))
		}
	}
	return out
}

func (g *grounder) detach(d draft, who partyID, to *model.Expr) []draft {
	from := d.party(who).in
	switch {
	case from.kind != attached:
		return nil
	case to != nil:
		return g.destination(d, to, func(d draft, to place) []draft { return g.shift(d, who, to) })
	}
	at, sure := g.position(d, who)
	if !sure {
		g.doubt(d, "knowing where a part of %s will lie", g.state.ID(from.holder))
	}
	return g.shift(d, who, place{spot, g.state.Space(from.holder), at})
}

func (g *grounder) stowed(d draft, id partyID, name string, want bool) []draft {
	t, n := d.party(id).token, model.Value(slices.Index(g.inventories, name))
	if t.instance == 0 || n < 0 {
		g.doubt(d, "knowing what is in the inventory %s", name)
		return g.only(d)
	}
	v := variable{kind: stowage, token: t.first}
	if g.estimate(d); want {
		return g.need(d, v, n, n)
	}
	return append(g.need(d, v, -1, n-1), g.need(d, v, n+1, model.Limit)...)
}

func link(source *token, relation int, target *token) variable {
	return variable{kind: linkOf, token: source.first, index: relation, other: target.instance}
}

func (g *grounder) relate(d draft, source *token, e *model.Effect, target *token) draft {
	if source.instance == 0 || target.instance == 0 {
		return d
	}
	return g.set(d, link(source, e.Index, target), model.Bool(e.Kind == model.Relate)*model.One)
}

func (g *grounder) related(d draft, source *token, relation int, target *token, want bool) []draft {
	switch steered := g.isRelated(relation); {
	case source.instance != 0 && target.instance != 0 && steered:
		return g.needFact(d, link(source, relation, target), want)
	case steered:
		g.doubt(d, "following the relation %s of a thing that is new, or stock", g.model.Relations.Names[relation])
		return g.only(d)
	}
	return g.keep(d, want == g.state.Related(source.instance, relation, target.instance))
}

// chain lists the instances that a relation links to one now, with that one.
func (g *grounder) chain(from state.Handle, relation int, most int) []state.Handle {
	list := []state.Handle{from}
	for i := 0; i < len(list) && len(list) < most && g.spend(); i++ {
		for _, h := range g.state.Linked(list[i], relation) {
			list = appendNew(list, h)
		}
	}
	return list
}

// connected joins the chains that two instances are on, by one new link or by two
// through a third instance, or parts them by ending one link.
func (g *grounder) connected(d draft, a *token, relation int, b *token, want bool) (out []draft) {
	if a.instance == 0 || b.instance == 0 || a.first == b.first {
		return g.keep(d, !want)
	}
	near := g.chain(a.instance, relation, mostMembers)
	now := slices.Contains(near, b.instance)
	if !g.isRelated(relation) && len(near) < mostMembers {
		return g.keep(d, now == want)
	}
	if g.doubt(d, "following chains of the relation %s", g.model.Relations.Names[relation]); now == want {
		return g.only(d)
	}
	// linked is the ways for a link between two instances to be as wanted.
	linked := func(d draft, x, y state.Handle) (ways []draft) {
		for _, pair := range [][2]state.Handle{{x, y}, {y, x}} {
			if source, target := g.token(pair[0]), g.token(pair[1]); g.state.Related(pair[0], relation, pair[1]) != want && g.mayRelate(source, relation, target) {
				ways = g.drafts.join(ways, g.related(d, source, relation, target, want))
			}
		}
		return ways
	}
	near = near[:min(len(near), mostLinked)]
	far, thirds := near, []state.Handle(nil)
	if want {
		far, thirds = g.chain(b.instance, relation, mostLinked), g.linkers(relation)
	}
	for _, x := range near {
		for _, y := range far {
			out = g.drafts.join(out, linked(d, x, y))
			for _, third := range thirds {
				out = g.drafts.join(out, g.each(linked(d, x, third), func(d draft) []draft { return linked(d, third, y) }))
			}
		}
	}
	return out
}

// mayRelate reports whether some effect may make or end a relation between two tokens.
func (g *grounder) mayRelate(source *token, relation int, target *token) bool {
	return source.instance != 0 && target.instance != 0 && source != target && slices.ContainsFunc(g.relating, func(e *ruled) bool {
		return e.Index == relation && slices.Contains(e.subjects, source.class) && slices.Contains(e.objects, target.class)
	})
}

// linkers lists the nearest instances that effects can make either end of a relation.
func (g *grounder) linkers(relation int) (list []state.Handle) {
	var classes []*model.Class
	for _, e := range g.relating {
		for _, c := range slices.Concat(e.subjects, e.objects) {
			if e.Index == relation && g.singular[c.ID] && !slices.ContainsFunc(classes, c.Is) {
				classes = append(classes, c)
			}
		}
	}
	for _, c := range classes {
		members, _ := g.members(c, true)
		for _, h := range members {
			list = appendNew(list, h)
		}
	}
	g.sortByNearness(list)
	return list[:min(len(list), mostLinked)]
}
