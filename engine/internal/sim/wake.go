package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// topic is something that conditions read. Each attribute is one.
type topic int

const (
	contents topic = iota // What holds what, and so also what exists.
	positions
	clock
	claims
	activity // Which automatic services are active.
	firstAttribute
)

func topics(m *model.Model) int { return int(firstAttribute) + len(m.Attributes.All) }

// listen has an automatic service looked at again when what e reads changes.
func (s *State) listen(a *auto, e *model.Expr) { s.listenAs(a, e, true, map[*model.Expr]bool{}) }

// listenAs is listen for an expression whose Self may be another than the owner.
func (s *State) listenAs(a *auto, e *model.Expr, ofOwner bool, heard map[*model.Expr]bool) {
	if e == nil {
		return
	}
	everywhere := func(t topic) {
		if !slices.Contains(s.watchers[t], a) {
			s.watchers[t] = append(s.watchers[t], a)
		}
	}
	for n := range e.Nodes() {
		own := ofOwner && len(n.Args) > 0 && n.Args[0].IsRole(model.Self)
		if n.Op == model.OpAttribute && own {
			s.listenAs(a, a.table.class.Formula(n.Attribute), true, heard)
		} else if n.Op == model.OpAttribute {
			for _, formula := range n.Attribute.Formulas {
				if !heard[formula] {
					heard[formula] = true
					s.listenAs(a, formula, false, heard)
				}
			}
		}
		switch {
		case n.Op == model.OpAttribute && own:
			a.own = append(a.own, firstAttribute+topic(n.Attribute.ID))
		case n.Op == model.OpAttribute:
			everywhere(firstAttribute + topic(n.Attribute.ID))
		case n.Op == model.OpAmount && own:
			a.own = append(a.own, contents)
		case n.Op == model.OpTime || n.Op >= model.OpScore:
			everywhere(clock)
		case n.Op == model.OpRunning:
			everywhere(activity)
			everywhere(contents)
		case n.Op == model.OpDistance || n.Op == model.OpNearest || n.Op == model.OpInside:
			everywhere(positions)
		case n.Op == model.OpNamed || n.Op >= model.OpAmount && (n.Op != model.OpIs && n.Op != model.OpMadeOf || !own):
			everywhere(contents)
		}
	}
}

// changed notes, once it is certain, that a topic has changed for an instance.
func (s *State) changed(t topic, h Handle) {
	discrete := !s.flowing && t != positions
	if s.depth == 0 {
		s.wake(t, h, discrete)
	} else if !s.imagining {
		s.onCommit(func() { s.wake(t, h, discrete) })
	}
}

func (s *State) wake(t topic, h Handle, discrete bool) {
	if discrete {
		s.Revision++
	}
	s.observe(t, h, discrete)
	for _, a := range s.watchers[t] {
		s.reviewAll(a)
	}
	if s.Exists(h) {
		for _, a := range s.thing(h).table.autos {
			if slices.Contains(a.own, t) {
				s.review(a, h)
			}
		}
	}
}

func (s *State) review(a *auto, h Handle) {
	if a.plain {
		return
	}
	if row := &a.rows[s.thing(h).row]; !row.stale {
		row.stale, a.stale = true, append(a.stale, h)
		s.enqueue(a)
	}
}

func (s *State) reviewAll(a *auto) {
	a.allOld = true
	s.enqueue(a)
}

func (s *State) enqueue(a *auto) {
	if !a.queued {
		a.queued, *a.queue = true, append(*a.queue, a)
	}
}
