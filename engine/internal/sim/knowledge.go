package sim

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/state"
)

// assignValue changes the value of a relation.
func (fx *Effects) assignValue(source, target state.Handle, e *model.Effect, d EffectContext) error {
	s := fx.sim
	v, err := s.Eval(e.Value, d.Env)
	if err == nil && d.Rate {
		v, err = share(s, v, d.Service)
	}
	if err != nil {
		return err
	} else if e.Kind == model.AddValue {
		v += s.ValueOf(source, e.Relation, target)
	}
	s.Store.SetValue(source, e.Relation, target, v)
	return nil
}

// Tellable yields the memories of an incident that one character would pass on to another: not those of
// that one's own doing. They run out when the teller's do, so a rumour dies.
func (s *Evaluator) Tellable(teller state.Handle, incident *model.Incident, listener state.Handle) iter.Seq[state.Memory] {
	return func(yield func(state.Memory) bool) {
		if teller == listener || !s.Class(listener).Is(incident.Witness) {
			return
		}
		for m := range s.Memories(teller) {
			if m.Seen = false; m.Incident == incident && m.Doer != listener && !yield(m) {
				return
			}
		}
	}
}

func (fx *Effects) tell(teller state.Handle, incident *model.Incident, listener state.Handle) {
	s := fx.sim
	for m := range s.Tellable(teller, incident, listener) {
		if s.Store.Remember(listener, m) && s.Hooks.Told != nil {
			s.Undo.OnCommit(func() { s.Hooks.Told(listener, teller, m) })
		}
	}
}

func (fx *Effects) ask(asker, asked state.Handle, e *model.Effect, env *Env) (err error) {
	s := fx.sim
	bound := make([]state.Handle, len(e.Bound))
	for i, name := range e.Bound {
		if bound[i], err = s.Thing(name, env); err != nil {
			return err
		}
	}
	if s.Hooks.Ask != nil {
		s.Undo.OnCommit(func() { s.Hooks.Ask(asker, asked, s.Model.Goals.All[e.Index], bound) })
	}
	return nil
}

// recalls evaluates saw or knows_of.
func (s *Evaluator) recalls(e *model.Expr, env *Env) (_ model.Value, err error) {
	var things [3]state.Handle
	for i, arg := range e.Args {
		if things[i], err = s.Thing(arg, env); err != nil {
			return 0, err
		}
	}
	return model.Bool(s.Recalls(things[0], int(e.Value), things[1], things[2], e.Op == model.OpSaw)), nil
}

// Recalls reports whether a character remembers an incident. A doer or a target of none stands for any.
func (s *Evaluator) Recalls(h state.Handle, incident int, doer, target state.Handle, seen bool) bool {
	for m := range s.Memories(h) {
		if m.Incident.Index == incident && (m.Seen || !seen) && (doer == 0 || m.Doer == doer) && (target == 0 || m.Target == target) {
			return true
		}
	}
	return false
}

// Known lists, oldest first, the instances that can have a role by some terms that [model.KnownBy] has found.
func (s *Evaluator) Known(terms []*model.Expr, r model.Role, env *Env) (list []state.Handle) {
	for _, term := range terms {
		knower, err := s.Thing(term.Args[0], env)
		if err != nil {
			continue
		} else if term.Op == model.OpValued {
			for v := range s.Values(knower) {
				if v.Relation == term.Relation {
					list = append(list, v.Target)
				}
			}
			continue
		}
		for m := range s.Memories(knower) {
			h := m.Target
			if term.Args[1].IsRole(r) {
				h = m.Doer
			}
			if m.Incident.Index == int(term.Value) && h != 0 {
				list = append(list, h)
			}
		}
	}
	slices.SortFunc(list, s.CompareAge)
	return slices.Compact(list)
}

// QuantifyKnown evaluates any or count over just the members that some terms leave. It gives
// each the role It in env, and has holds judge it.
func (s *Evaluator) QuantifyKnown(e *model.Expr, terms []*model.Expr, env *Env, holds func(state.Handle) (bool, error)) (model.Value, error) {
	var count int64
	var fault error
	for _, h := range s.Known(terms, model.It, env) {
		if !s.Class(h).Is(e.Class) {
			continue
		}
		env.Roles[model.It] = h
		ok, err := holds(h)
		if ok && e.Op == model.OpAny {
			return model.Bool(true), nil
		}
		count, fault = count+int64(model.Bool(ok)), cmp.Or(fault, err)
	}
	if fault != nil {
		return 0, fault
	}
	return model.Whole(count), nil // For an any that is 0, which is false.
}

func (l *Loader) knowledge(saved *savefile.State) {
	s := l.Sim
	for i := range saved.Things {
		for _, v := range saved.Things[i].Related {
			if r := s.Model.ValuedRelations.Find("valued relation", model.Text{Value: v.Relation}, &l.Problems); r != nil {
				s.Store.LoadValue(l.things[i], state.RelationValue{Relation: r, Target: l.Present(v.Target), Value: v.Value, Until: v.Until})
			}
		}
		for _, m := range saved.Things[i].Memories {
			if incident := s.Model.Incidents.Find("incident", model.Text{Value: m.Incident}, &l.Problems); incident != nil {
				s.Store.Remember(l.things[i], state.Memory{Incident: incident, Doer: l.Present(m.Doer), Target: l.Handle(m.Target), Seen: m.Seen, Until: max(m.Until, 1)})
			}
		}
	}
}
