package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// scope is what a search and the plan that comes of it both go by: who plans, and
// which instances a token stands for. Bar those of rehearsal.go, its methods only read the world.
type scope struct {
	rules    *analysis.Abilities
	view     *sim.Evaluator // The world as the actor takes it to be.
	sim      *sim.Sim
	request  Request
	actor    state.Handle
	youngest int64 // The age past which things were made after the request.

	named      []state.Handle // By the goal.
	goalRanges []*model.Class // What the goal's any and all range over.
	// distinct has the instances with tokens of their own that might otherwise pass
	// for counted things.
	distinct       []state.Handle
	work           int   // Of the waits that have been rehearsed.
	rehearsalError error // Why a plan's rehearsal failed or, in a grounder, the first plan's.
	// handled has the targets and tools of the rehearsal under way, which may have been stock.
	handled []state.Handle
	// draws has what a plan takes of alike things in holders, by its last rehearsal.
	draws []sim.AmountClaim
	// hasSubstituted is set if the rehearsal under way has made do with another kind of thing than was planned.
	hasSubstituted bool
	// usesPlaceholders is set once descriptions are for an explanation. See [cause.Explanation].
	usesPlaceholders bool
}

func newScope(world *sim.Sim, a *analysis.Abilities, r Request) scope {
	s := r.View
	sc := scope{rules: a, view: s, sim: world, request: r, actor: r.Env.Roles[model.Actor], youngest: s.Youngest()}
	for _, h := range r.Env.Roles {
		if h != 0 {
			sc.named = append(sc.named, h)
		}
	}
	for n := range r.Want.Nodes() {
		switch {
		case n.Op == model.OpNamed:
			sc.named = append(sc.named, s.Lookup(n.Name))
		case n.Op.Has(model.Quantifies):
			sc.goalRanges = append(sc.goalRanges, n.Class)
		}
	}
	return sc
}

// isDistinguishable reports whether some rule or the goal can tell the instance from
// others of its class by more than its attributes.
func (sc *scope) isDistinguishable(h state.Handle) bool {
	class := sc.view.Class(h)
	return sc.rules.Individual[class.ID] || slices.ContainsFunc(sc.goalRanges, class.Is) || sc.isUnique(h)
}

// isUnique reports whether an instance is named, tied to something or holds something.
func (sc *scope) isUnique(h state.Handle) bool {
	s := sc.view
	return slices.Contains(sc.named, h) || s.IsFixed(h) || s.HasRelations(h) || len(s.Model.Named) > 0 && s.Model.Named[s.ID(h)] ||
		len(s.Stock(h)) > 0 || len(s.Contents(h, nil)) > 0
}

// looksLike reports whether something has those attributes, with values that no
// rule tells from those.
func (sc *scope) looksLike(h state.Handle, values model.Settings) bool {
	return slices.EqualFunc(sc.view.Attributes(h), values, func(a, b model.Setting) bool {
		return a.Attribute == b.Attribute && (a.Value == b.Value || !sc.rules.Read[a.Attribute.ID] ||
			sc.rules.IsDrifting(a.Attribute) && sc.rules.Band(a.Attribute, a.Value) == sc.rules.Band(a.Attribute, b.Value))
	})
}

// knows reports whether the actor knows of an instance.
func (sc *scope) knows(h state.Handle) bool {
	return sc.request.Knows == nil || h < 0 || h == sc.actor || sc.view.Age(h) > sc.youngest ||
		sc.view.Holder(h) == sc.actor || slices.Contains(sc.handled, h) || sc.request.Knows(h)
}

// isFree reports whether the actor may count on something.
func (sc *scope) isFree(h state.Handle) bool {
	return (!sc.request.Agent || !sc.sim.Claims.ClaimedByOther(sc.actor, h)) && sc.knows(h)
}

func (sc *scope) forbids(service *model.Service, target, holder state.Handle) bool {
	return sc.request.Forbids != nil && sc.request.Forbids(service, target, holder)
}

// isOneOf reports whether an instance or an item of stock is among the things that
// a token counts in a place.
func (sc *scope) isOneOf(h state.Handle, t *token, p place) bool {
	s := sc.view
	if s.Class(h) != t.class || s.Holder(h) != p.holder || s.IsPart(h) != (p.kind == attached) || p.kind == spot && s.Position(h) != p.at ||
		!sc.isFree(h) || !sc.looksLike(h, t.values) {
		return false
	}
	return h < 0 || !slices.Contains(sc.distinct, h) && (s.Age(h) > sc.youngest || sc.rules.Made[t.class.ID] || !sc.isUnique(h))
}

// placeOf is where an instance is now.
func (sc *scope) placeOf(h state.Handle) place {
	s := sc.view
	switch holder := s.Holder(h); {
	case h == sc.actor:
		return place{kind: floor, holder: s.Space(h)}
	case s.IsSpace(h):
		return place{spot, h, s.Position(h)}
	case s.IsSpace(holder):
		return place{spot, holder, s.Position(h)}
	case s.IsPart(h):
		return place{kind: attached, holder: holder}
	default:
		return in(holder)
	}
}

// measure is a variable's value in the world as it is, or as a dry run has left it.
func (sc *scope) measure(v variable) model.Value {
	s := sc.view
	if v.place.holder != 0 && !s.Exists(v.place.holder) {
		return 0
	}
	if v.kind == amountOf && v.place.kind == attached {
		return model.Whole(int64(len(s.Parts(v.place.holder, v.class))))
	} else if v.kind == amountOf {
		return v.class.Amount(s.Amount(v.place.holder, v.class))
	}
	if v.kind == clock {
		return s.Model.Seconds(s.Now)
	} else if v.kind == loadOf {
		return sc.load(v.place.holder)
	} else if v.token == nil {
		return 0
	}
	h := v.token.instance
	if h == 0 && v.kind == countOf {
		return v.token.class.Amount(sc.count(v.token, v.place))
	} else if !s.Exists(h) {
		return 0
	}
	switch v.kind {
	case attributeOf:
		return sc.reading(h, v.attribute)
	case countOf:
		there := sc.placeOf(h) == v.place || v.place == in(s.Holder(h)) && !s.IsPart(h)
		return model.Bool(there && s.Class(h) == v.token.class) * model.One
	case existence:
		return model.One
	case formOf:
		return model.Value(s.Class(h).ID)
	case relationOf:
		return model.Bool(s.Related(h, v.index, v.other)) * model.One
	case valueOf:
		return s.ValueOf(h, s.Model.ValuedRelations.All[v.index], v.other)
	case memoryOf:
		return model.Bool(s.Recalls(h, v.index, v.other, 0, false)) * model.One
	case inventoryOf:
		return model.Value(slices.Index(sc.rules.Inventories, s.Inventory(h)))
	case activity:
		return model.Bool(s.IsRunning(h, s.Model.Services[v.index].Name)) * model.One
	}
	return 0
}

// reading is an instance's attribute or, if it lacks that, what it would start
// with in another form.
func (sc *scope) reading(h state.Handle, a *model.Attribute) model.Value {
	v, ok := sc.view.Get(h, a)
	for _, form := range sc.rules.Forms[sc.view.Class(h).ID] {
		if !ok {
			v, ok = form.Attributes.Get(a)
		}
	}
	return v
}

// count is how many things a token counts in a place.
func (sc *scope) count(t *token, p place) (n int64) {
	s := sc.view
	tally := func(h state.Handle) bool {
		n += int64(model.Bool(sc.isOneOf(h, t, p)))
		return true
	}
	switch p.kind {
	case spot:
		s.Near(p.at, 0)(tally)
	case attached:
		slices.Values(s.Parts(p.holder, t.class))(tally)
	case inside:
		if slices.Values(s.Contents(p.holder, t.class))(tally); slices.Equal(t.values, t.class.Attributes) {
			n += s.StockOf(p.holder, t.class)
		}
	}
	return n
}
