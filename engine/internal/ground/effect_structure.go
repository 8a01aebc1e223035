package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

func (fx *effectGrounder) transform(d draft, who partyID, class *model.Class) []draft {
	g := fx.g
	if t := d.party(who).token; t.first == g.self {
		g.gaps.note(d, "acting as a %s", class.Name)
		return g.drafts.only(g.drafts.set(d, variable{kind: formOf, token: g.self}, model.Value(class.ID)))
	}
	return g.drafts.each(g.drafts.locate(d, who), func(d draft) []draft {
		p := *d.party(who)
		old := p.token
		if i := slices.IndexFunc(old.forms, func(t *token) bool { return t.class == class }); i >= 0 {
			p.token = old.forms[i]
			d = g.drafts.set(d, variable{kind: formOf, token: old.first}, model.Value(class.ID))
		} else if old.instance == 0 {
			values := class.Attributes
			for _, v := range old.values {
				values = values.With(v.Attribute, v.Value)
			}
			p.token = g.tokens.variant(d, class, values)
		}
		if p.token == nil || p.token == old || old.class == class {
			return nil
		}
		if p.in != nowhere {
			d = g.drafts.addCount(g.drafts.addCount(d, old, p.in, -1), p.token, p.in, 1)
		}
		return g.drafts.only(g.drafts.setParty(d, who, p))
	})
}

func (fx *effectGrounder) attach(d draft, who, whole partyID) (out []draft) {
	g := fx.g
	p, h := d.party(who), g.parties.instanceOf(d, whole)
	for _, part := range d.party(whole).token.class.Parts {
		if h != 0 && p.in.kind != attached && p.token.class.Is(part.Class) {
			lacking := g.conditions.compare(d, model.OpLt, g.terms.parts(d, whole, part.Class), term{constant: model.Whole(part.Count)}, true)
			out = g.mem.drafts.join(out, g.drafts.each(lacking, func(d draft) []draft { return fx.relocate(d, who, place{kind: attached, holder: h}) }))
		}
	}
	return out
}

func (fx *effectGrounder) detach(d draft, who partyID, to *model.Expr) []draft {
	g := fx.g
	from := d.party(who).in
	switch {
	case from.kind != attached:
		return nil
	case to != nil:
		return fx.destination(d, to, func(d draft, to place) []draft { return fx.relocate(d, who, to) })
	}
	at, sure := g.parties.position(d, who)
	if !sure {
		g.gaps.note(d, "knowing where a part of %s will lie", g.view.ID(from.holder))
	}
	return fx.relocate(d, who, place{spot, g.view.Space(from.holder), at})
}

func (fx *effectGrounder) relate(d draft, source *token, e *model.Effect, target *token) draft {
	if source.instance == 0 || target.instance == 0 {
		return d
	}
	return fx.g.drafts.set(d, link(source, e.Index, target), model.Bool(e.Has(model.Relates))*model.One)
}

// flow passes on as much of an attribute as is asked now, or as is wanted at either end.
func (fx *effectGrounder) flow(d draft, from, to partyID, e *model.Effect) []draft {
	g := fx.g
	a, source, sink := e.Attribute, d.party(from).token, d.party(to).token
	if g.gaps.note(d, "knowing how much %s will flow", a.Name); source.instance == 0 || sink.instance == 0 || from == to {
		return g.drafts.only(d)
	}
	less, more := attributeVariable(source, a), attributeVariable(sink, a)
	pass := func(d draft, n model.Value) []draft {
		return g.drafts.each(g.drafts.need(d, less, a.Min+n, model.Limit), func(d draft) []draft { return g.drafts.only(g.drafts.add(g.drafts.add(d, less, -n), more, n)) })
	}
	var sizes []model.Value
	for _, c := range g.terms.wantedOf(more) {
		sizes = lists.AppendNew(sizes, model.Value(c.Min)-g.vars.present(more))
	}
	for _, c := range g.terms.wantedOf(less) {
		sizes = lists.AppendNew(sizes, g.vars.present(less)-model.Value(c.Max))
	}
	return g.terms.value(d, e.Value, func(d draft, t term) (out []draft) {
		for _, n := range sizes {
			if n > 0 && (t.f != nil || n < t.constant) {
				out = g.mem.drafts.join(out, g.drafts.each(g.conditions.compare(d, model.OpGe, t, term{constant: n}, true), func(d draft) []draft { return pass(d, n) }))
			}
		}
		if t.f == nil {
			return append(out, pass(d, t.constant)...)
		} else if len(out) == 0 {
			return pass(d, 1)
		}
		return out
	})
}
