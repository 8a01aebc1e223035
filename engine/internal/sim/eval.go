package sim

import (
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// An Evaluator works out expressions in a view of the world. Outside a tick it only reads.
type Evaluator struct {
	state.View
	sim *Sim
}

// Under gives an evaluator for another view of the same world.
func (s *Evaluator) Under(view state.View) Evaluator { return Evaluator{view, s.sim} }

// Env says what an expression's roles stand for.
type Env struct {
	Roles [model.Roles]state.Handle
	// Past holds the values of was(…), once [Evaluator.Remember] has taken them.
	Past []PastValue
	// lastSeen is where the owner was, should it remove itself.
	lastSeen model.Point
	Since    model.Ticks // What elapsed() counts from.
	Strength model.Value
	Rule     *model.Service // The rule that is being worked out, which pays for its visits.
}

// PastValue is what an expression gave.
type PastValue struct {
	Value model.Value
	Err   error
}

// An expression that meets one of these has no value, and a condition is false.
var (
	errGone  = errors.New("an instance that it needs is not there")
	errLacks = errors.New("an instance lacks an attribute that it needs")
)

// Holds evaluates a condition. The error is a fault, and then it doesn't hold.
func (s *Evaluator) Holds(e *model.Expr, env *Env) (bool, error) {
	v, err := s.Eval(e, env)
	if err != nil && !IsFault(err) {
		return false, nil
	}
	return v != 0, err
}

// Remember fills env.Past for the expression from the present state.
func (s *Evaluator) Remember(e *model.Expr, env *Env) {
	env.Past = nil
	for n := range e.Nodes() {
		if n.Op == model.OpWas {
			for int(n.Value) >= len(env.Past) {
				env.Past = append(env.Past, PastValue{})
			}
			env.Past[n.Value].Value, env.Past[n.Value].Err = s.Eval(n.Args[0], env)
		}
	}
}

// Thing evaluates an expression that has to name something that exists.
func (s *Evaluator) Thing(e *model.Expr, env *Env) (state.Handle, error) {
	v, err := s.Eval(e, env)
	if err == nil && !s.Exists(state.Handle(v)) {
		err = errGone
	}
	return state.Handle(v), err
}

// Eval evaluates an expression. With an error the value is 0.
func (s *Evaluator) Eval(e *model.Expr, env *Env) (model.Value, error) {
	//exhaustive:enforce
	switch e.Op {
	case model.OpConstant:
		return e.Value, nil
	case model.OpRole:
		return model.Value(env.Roles[e.Value]), nil
	case model.OpNamed:
		return model.Value(s.Lookup(e.Name)), nil
	case model.OpTime:
		return s.Model.Seconds(s.Now), nil
	case model.OpHour, model.OpDay:
		return s.Model.Day.Read(e.Op, s.Model.Seconds(s.Now)), nil
	case model.OpElapsed:
		return s.Model.Seconds(s.Now - env.Since), nil
	case model.OpStrength:
		return env.Strength, nil
	case model.OpScore, model.OpMet, model.OpDifficulty:
		return s.sim.Hooks.Scenario(e), nil
	case model.OpWas:
		if env.Past == nil {
			return s.Eval(e.Args[0], env)
		}
		return env.Past[e.Value].Value, env.Past[e.Value].Err
	case model.OpNot, model.OpAnd, model.OpOr:
		return s.logic(e, env)
	case model.OpAny, model.OpAll, model.OpCount:
		return s.quantify(e, *env)
	case model.OpSaw, model.OpKnowsOf:
		return s.recalls(e, env)
	case model.OpExists, model.OpElse:
		return s.presence(e, env)
	case model.OpEq, model.OpNe, model.OpLt, model.OpLe, model.OpGt, model.OpGe, model.OpAdd, model.OpSub, model.OpMul, model.OpDiv,
		model.OpMin, model.OpMax, model.OpPow, model.OpLog10, model.OpExp, model.OpSqrt, model.OpAbs, model.OpFloor, model.OpNoise:
		// Op.Apply works these out, below.
	case model.OpAttribute, model.OpAmount, model.OpMadeOf, model.OpComplete, model.OpParts, model.OpStowed, model.OpConnected, model.OpInside,
		model.OpRunning, model.OpHolds, model.OpRelated, model.OpLinked, model.OpIs, model.OpHolder, model.OpSpace, model.OpDistance, model.OpNearest,
		model.OpLinkedFrom, model.OpUrgency, model.OpValued, model.OpSees, model.OpHears:
		// These ask about their first argument, below.
	}
	var args [2]model.Value
	for i, arg := range e.Args {
		v, err := s.Eval(arg, env)
		if err != nil {
			return 0, err
		}
		if args[i] = v; arg.Type == model.Thing && !s.Exists(state.Handle(v)) {
			return 0, errGone
		}
	}
	if e.Op.IsPure() {
		return e.Op.Apply(args[0], args[1])
	}
	if e.Op == model.OpAttribute {
		return s.read(state.Handle(args[0]), e.Attribute, env.Rule)
	}
	return s.query(e, state.Handle(args[0]), args[1], env.Rule)
}

func (s *Evaluator) logic(e *model.Expr, env *Env) (model.Value, error) {
	v, err := s.Eval(e.Args[0], env)
	switch {
	case err != nil:
		return 0, err
	case e.Op == model.OpNot:
		return 1 - v, nil
	case (v != 0) == (e.Op == model.OpOr):
		return v, nil
	}
	return s.Eval(e.Args[1], env)
}

func (s *Evaluator) presence(e *model.Expr, env *Env) (model.Value, error) {
	h, err := s.Thing(e.Args[0], env)
	switch {
	case IsFault(err):
		return 0, err
	case e.Op == model.OpExists:
		return model.Bool(err == nil), nil
	case err == nil:
		return model.Value(h), nil
	}
	return s.Eval(e.Args[1], env)
}

// query answers a question about a thing that exists.
func (s *Evaluator) query(e *model.Expr, h state.Handle, second model.Value, rule *model.Service) (model.Value, error) {
	other := state.Handle(second)
	switch e.Op {
	case model.OpAmount:
		return e.Class.Amount(s.Amount(h, e.Class)), nil
	case model.OpMadeOf:
		return model.Bool(slices.Contains(s.Class(h).Materials, e.Class)), nil
	case model.OpComplete:
		return model.Bool(s.IsComplete(h)), nil
	case model.OpParts:
		return model.Whole(int64(len(s.Parts(h, e.Class)))), nil
	case model.OpStowed:
		return model.Bool(s.Inventory(h) == e.Name), nil
	case model.OpConnected:
		return model.Bool(s.Connected(h, int(e.Value), other)), nil
	case model.OpInside:
		return model.Bool(s.sim.Zones.covers(other, s.Spot(s.Outermost(h)))), nil
	case model.OpRunning:
		return model.Bool(s.IsRunning(h, e.Name)), nil
	case model.OpHolds:
		return model.Bool(s.Holder(other) == h), nil
	case model.OpRelated:
		return model.Bool(s.Related(h, int(e.Value), other)), nil
	case model.OpLinked, model.OpLinkedFrom:
		return model.Value(s.OldestRelated(h, int(e.Value), e.Class, e.Op == model.OpLinkedFrom)), nil
	case model.OpIs:
		return model.Bool(s.Class(h).Is(e.Class)), nil
	case model.OpHolder:
		return model.Value(s.Holder(h)), nil
	case model.OpSpace:
		return model.Value(s.Space(h)), nil
	case model.OpDistance:
		return s.Position(h).Distance(s.Position(other)), nil
	case model.OpValued:
		return s.ValueOf(h, e.Relation, other), nil
	case model.OpSees, model.OpHears:
		return model.Bool(s.Perceives(h, e.Op.Sense(), other)), nil
	case model.OpUrgency:
		return s.sim.Meetings.Urgency(h), nil
	case model.OpNearest:
		return s.nearestOf(e, h, second, rule)
	}
	panic(model.Unhandled(e.Op))
}

// nearEnoughToScan is the radius within which going through all things costs less than a look in the index of a class.
const nearEnoughToScan = 4 * model.One

// nearestOf finds the nearest other instance of e's class in h's space, within a distance.
func (s *Evaluator) nearestOf(e *model.Expr, h state.Handle, within model.Value, rule *model.Service) (model.Value, error) {
	if err := s.sim.Visits.spend(rule, 0); err != nil {
		return 0, err
	}
	space := s.Space(h)
	fits := func(c state.Handle) bool {
		return c > 0 && c != h && s.Holder(c) == space && s.Class(c).Is(e.Class) && !s.Class(c).Abstract
	}
	var nearest state.Handle
	var visits int
	if within <= nearEnoughToScan {
		nearest, visits = s.Nearest(s.Position(h), within, fits)
	} else {
		for n := range s.ByDistance(e.Class.Family, s.Position(h), within) {
			if visits++; fits(n.Handle) {
				nearest = n.Handle
				break
			}
		}
	}
	return model.Value(nearest), s.sim.Visits.spend(rule, visits)
}

// quantify evaluates any, all or count. Members come in no fixed order, so a fault
// counts only when no member settles the answer, and the same one is chosen.
func (s *Evaluator) quantify(e *model.Expr, env Env) (model.Value, error) {
	if terms := e.KnownMembers(); terms != nil {
		return s.QuantifyKnown(e, terms, &env, func(state.Handle) (bool, error) { return s.Holds(e.Args[0], &env) })
	}
	centre, radius, bounded := s.Bound(e.Args[0], model.It, e.Op != model.OpAll, &env)
	if !bounded && e.Op != model.OpAll {
		if b := model.BoundOf(e.Args[0], model.It, true); b.Centre != nil && b.Centre.Op == model.OpRole && !s.Exists(env.Roles[b.Centre.Value]) {
			return 0, nil // Nothing is near what isn't there.
		}
	}
	// It pays for all members, since how soon one settles it depends on their order.
	visits := 0
	if !bounded {
		visits = s.countMembers(e.Class)
	}
	if err := s.sim.Visits.spend(env.Rule, visits); err != nil {
		return 0, err
	}
	decisive := e.Op == model.OpAny
	var fault error
	var count int64
	settles := func(h state.Handle, n int64) bool {
		env.Roles[model.It] = h
		holds, err := s.Holds(e.Args[0], &env)
		if err != nil && (fault == nil || err.Error() < fault.Error()) {
			fault = err
		}
		if holds {
			count = min(count+n, int64(model.Limit/model.One))
		}
		return err == nil && holds == decisive && e.Op != model.OpCount
	}
	if bounded {
		settled := false
		for n := range s.ByDistance(e.Kinds(), s.Position(centre), radius) {
			if visits, settled = visits+1, settles(n.Handle, s.Count(n.Handle)); settled {
				break
			}
		}
		if err := s.sim.Visits.spend(env.Rule, visits); err != nil {
			return 0, err
		} else if settled {
			return model.Bool(decisive), nil
		}
	}
	for i := 0; !bounded && i < len(e.Kinds()); i++ {
		class := e.Kinds()[i]
		for h := range s.OfClass(class) {
			if settles(h, 1) {
				return model.Bool(decisive), nil
			}
		}
		for stock := range s.StacksOf(class) {
			if settles(stock, s.Count(stock)) {
				return model.Bool(decisive), nil
			}
		}
	}
	switch {
	case fault != nil:
		return 0, fault
	case e.Op == model.OpCount:
		return model.Whole(count), nil
	}
	return model.Bool(!decisive), nil
}

// Bound gives the sphere that a role's instance has to lie in for a condition to have that truth, if there is one.
func (s *Evaluator) Bound(e *model.Expr, r model.Role, truth bool, env *Env) (centre state.Handle, radius model.Value, ok bool) {
	b := model.BoundOf(e, r, truth)
	if b.Centre == nil {
		return 0, 0, false
	}
	centre, err := s.Thing(b.Centre, env)
	if err == nil && b.IsHolder {
		if holder := s.Holder(centre); holder != 0 && holder != s.Outside && s.IsSpace(holder) {
			centre = holder
		}
		return centre, 0, true
	} else if err != nil || b.Radius == nil {
		return centre, 0, err == nil && !s.IsSpace(centre)
	}
	radius, err = s.Eval(b.Radius, env)
	return centre, max(radius, 0), err == nil
}
