package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// maxLinked bounds the instances that a chain of relations is followed through.
const maxLinked = 24

func link(source *token, relation int, target *token) variable {
	return variable{kind: relationOf, token: source.first, index: relation, other: target.instance}
}

func (cg *conditionGrounder) related(d draft, source *token, relation int, target *token, want bool) []draft {
	g := cg.g
	switch steered := g.rules.IsRelated(relation); {
	case source.instance != 0 && target.instance != 0 && steered:
		return g.drafts.needFact(d, link(source, relation, target), want)
	case steered:
		g.gaps.note(d, "following the relation %s of a thing that is new, or stock", g.rules.Model.Relations.Names[relation])
		return g.drafts.only(d)
	}
	return g.drafts.keep(d, want == g.view.Related(source.instance, relation, target.instance))
}

// chain lists the instances that a relation links to one now, with that one.
func (cg *conditionGrounder) chain(from state.Handle, relation int, most int) []state.Handle {
	list := []state.Handle{from}
	for i := 0; i < len(list) && len(list) < most && cg.g.spend(); i++ {
		for _, h := range cg.g.view.Linked(list[i], relation) {
			list = lists.AppendNew(list, h)
		}
	}
	return list
}

// connected joins the chains that two instances are on, by one new link or by two
// through a third instance, or parts them by ending one link.
func (cg *conditionGrounder) connected(d draft, a *token, relation int, b *token, want bool) (out []draft) {
	g := cg.g
	if a.instance == 0 || b.instance == 0 || a.first == b.first {
		return g.drafts.keep(d, !want)
	}
	near := cg.chain(a.instance, relation, maxMembers)
	now := slices.Contains(near, b.instance)
	if !g.rules.IsRelated(relation) && len(near) < maxMembers {
		return g.drafts.keep(d, now == want)
	}
	if g.gaps.note(d, "following chains of the relation %s", g.rules.Model.Relations.Names[relation]); now == want {
		return g.drafts.only(d)
	}
	// linked is the ways for a link between two instances to be as wanted.
	linked := func(d draft, x, y state.Handle) (ways []draft) {
		for _, pair := range [][2]state.Handle{{x, y}, {y, x}} {
			if source, target := g.tokens.of(pair[0]), g.tokens.of(pair[1]); g.view.Related(pair[0], relation, pair[1]) != want && cg.mayRelate(source, relation, target) {
				ways = g.mem.drafts.join(ways, cg.related(d, source, relation, target, want))
			}
		}
		return ways
	}
	near = near[:min(len(near), maxLinked)]
	far, thirds := near, []state.Handle(nil)
	if want {
		far, thirds = cg.chain(b.instance, relation, maxLinked), cg.linkers(relation)
	}
	for _, x := range near {
		for _, y := range far {
			out = g.mem.drafts.join(out, linked(d, x, y))
			for _, third := range thirds {
				out = g.mem.drafts.join(out, g.drafts.each(linked(d, x, third), func(d draft) []draft { return linked(d, third, y) }))
			}
		}
	}
	return out
}

// mayRelate reports whether some effect may make or end a relation between two tokens.
func (cg *conditionGrounder) mayRelate(source *token, relation int, target *token) bool {
	return source.instance != 0 && target.instance != 0 && source != target && slices.ContainsFunc(cg.g.rules.Relating, func(e *analysis.EffectRule) bool {
		return e.Index == relation && slices.Contains(e.Subjects, source.class) && slices.Contains(e.Objects, target.class)
	})
}

// linkers lists the nearest instances that effects can make either end of a relation.
func (cg *conditionGrounder) linkers(relation int) (list []state.Handle) {
	g := cg.g
	var classes []*model.Class
	for _, e := range g.rules.Relating {
		for _, c := range slices.Concat(e.Subjects, e.Objects) {
			if e.Index == relation && g.rules.Individual[c.ID] && !slices.ContainsFunc(classes, c.Is) {
				classes = append(classes, c)
			}
		}
	}
	for _, c := range classes {
		members, _ := g.classes.members(c, true, nil)
		for _, h := range members {
			list = lists.AppendNew(list, h)
		}
	}
	g.classes.sortByNearness(list)
	return list[:min(len(list), maxLinked)]
}
