package analysis

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Reachability tells from the rules alone what could ever happen in a world that the
// game leaves to itself. It over-approximates: a no is certain, and whatever it
// doesn't understand counts as possible.
type Reachability struct {
	m       *model.Model
	present map[*model.Class]bool
	// starts holds, by class, each value that an attribute is known to start with.
	starts map[*model.Class]map[model.Setting]bool
	// nonEmpty is the classes of which something starts out holding things.
	nonEmpty map[*model.Class]bool
	// transformable is the classes that things turn into or out of, keeping their attributes.
	transformable map[*model.Class]bool
	// involuntary is the actions that happen as reactions or on crossing an extent.
	involuntary map[int]bool
	// valued is the relations whose values some rule changes.
	valued  map[*model.ValuedRelation]bool
	effects []reachableEffect
}

// reachableEffect is an effect, with the classes that it can be about. Nil stands for any.
type reachableEffect struct {
	*model.Effect
	service  *model.Service
	subjects []*model.Class
}

// RoleClasses gives the classes that can fill each role. Nil stands for any.
type RoleClasses [model.Roles][]*model.Class

// NewReachability looks at what a world starts with, and at what that can make.
func NewReachability(m *model.Model) *Reachability {
	rc := &Reachability{m: m, present: map[*model.Class]bool{}, starts: map[*model.Class]map[model.Setting]bool{}, nonEmpty: map[*model.Class]bool{}}
	rc.transformable, rc.valued = map[*model.Class]bool{}, map[*model.ValuedRelation]bool{}
	rc.noteInvoluntary()
	fresh := map[*model.Class]bool{}
	var add func(*model.Class, model.Settings, []model.Stock)
	makes := func(c *model.Class) {
		if !fresh[c] {
			fresh[c] = true
			add(c, c.Attributes, c.Inventory)
		}
	}
	runs := func(s *model.Service) {
		for _, e := range s.Effects() {
			if e.Spawns() && e.Random {
				for _, made := range e.Class.Family {
					makes(made)
				}
			} else if e.Has(model.Creates | model.Transforms) {
				makes(e.Class)
			}
			if e.Has(model.Transforms) {
				rc.noteTransform(s, e)
			}
		}
	}
	add = func(c *model.Class, values model.Settings, inventory []model.Stock) {
		first := !rc.present[c]
		if first {
			rc.present[c], rc.starts[c] = true, map[model.Setting]bool{}
		}
		for _, v := range values {
			rc.starts[c][v] = true
		}
		for _, stock := range slices.Concat(inventory, c.Parts) {
			if stock.Count > 0 {
				rc.nonEmpty[c] = true
				makes(stock.Class)
			}
		}
		for i := 0; first && i < len(c.Services); i++ {
			runs(c.Services[i])
		}
	}
	for _, s := range m.AllServices()[len(m.Services):] {
		runs(s)
		rc.addEffects(s)
	}
	for _, inst := range m.Instances.All {
		if add(inst.Class, inst.Attributes, inst.Inventory); inst.In != nil {
			rc.nonEmpty[inst.In.Class] = true
		}
	}
	for _, s := range m.Services {
		// Games spawn their characters, so those count even before they are there.
		if slices.ContainsFunc(s.Classes, func(c *model.Class) bool { return rc.present[c] || len(c.Can) > 0 }) {
			rc.addEffects(s)
		}
	}
	return rc
}

func (rc *Reachability) noteTransform(s *model.Service, e *model.Effect) {
	from := rc.m.Classes.All
	if roles := rc.RolesOf(s); e.Who.Op == model.OpRole && len(roles[e.Who.Value]) > 0 {
		from = roles[e.Who.Value]
	}
	for _, c := range append(slices.Clip(from), e.Class) {
		rc.transformable[c] = true
	}
}

func (rc *Reachability) addEffects(s *model.Service) {
	roles := rc.RolesOf(s)
	for _, e := range s.Effects() {
		r := reachableEffect{Effect: e, service: s}
		switch {
		case e.Subject() == model.OnNothing || e.Has(model.Relates|model.Unrelates|model.Tells):
			continue // Conditions on relations and memories always count as possible.
		case e.Has(model.Values):
			rc.valued[e.Relation] = true
			continue
		case e.Subject() == model.OnPortion:
			r.subjects = e.Class.Family
		case e.Subject() == model.OnWho && !e.Has(model.Transforms) && !e.Who.IsRole(model.Actor):
			r.subjects = rc.classesOf(e.Who, roles)
		}
		rc.effects = append(rc.effects, r)
	}
	for _, d := range s.Demands {
		switch d.Fate {
		case model.Transfer:
			rc.effects = append(rc.effects, reachableEffect{&model.Effect{Kind: model.Move}, s, d.Class.Family})
		case model.Consume:
			rc.effects = append(rc.effects, reachableEffect{&model.Effect{Kind: model.Destroy}, s, d.Class.Family})
		}
	}
}

// WithActors gives what is reachable if only these classes act.
func (rc *Reachability) WithActors(acts func(*model.Class) bool) *Reachability {
	out := *rc
	out.effects = nil
	for _, r := range rc.effects {
		if r.service.IsAutomatic() || rc.IsInvoluntary(r.service) {
			out.effects = append(out.effects, r)
			continue
		}
		actors := slices.DeleteFunc(rc.Performers(r.service), func(c *model.Class) bool { return !acts(c) })
		if r.Who != nil && r.Who.IsRole(model.Actor) {
			r.subjects = actors
		}
		if len(actors) > 0 {
			out.effects = append(out.effects, r)
		}
	}
	return &out
}

// Present reports whether something of exactly that class is there, or can come to be.
func (rc *Reachability) Present(c *model.Class) bool { return rc.present[c] }

// Obtainable is Present for a class and its descendants. It also counts what a
// character that the game spawns would bring along.
func (rc *Reachability) Obtainable(class *model.Class) bool {
	return slices.ContainsFunc(class.Family, rc.Present) || slices.ContainsFunc(rc.m.Classes.All, func(c *model.Class) bool {
		return len(c.Can) > 0 && (c.Is(class) || slices.ContainsFunc(c.Inventory, func(s model.Stock) bool { return s.Class.Is(class) }))
	})
}

// Performers lists the classes that can set the service off, present or not.
func (rc *Reachability) Performers(s *model.Service) []*model.Class {
	return slices.DeleteFunc(slices.Clone(rc.m.Classes.All), func(c *model.Class) bool { return s.IsAutomatic() || !c.Performs(s) })
}

// IsInvoluntary reports whether the service can be set off by a reaction or by crossing an
// extent, which anything may do.
func (rc *Reachability) IsInvoluntary(s *model.Service) bool { return rc.involuntary[s.Action] }

func (rc *Reachability) noteInvoluntary() {
	rc.involuntary = map[int]bool{}
	note := func(action int) {
		for _, general := range rc.m.Actions.All[action].CountsAs {
			rc.involuntary[general] = true
		}
	}
	for _, name := range []string{"enter", "leave"} {
		if action, ok := rc.m.Actions.Index(name); ok && slices.ContainsFunc(rc.m.Classes.All, func(c *model.Class) bool { return c.Extent != nil }) {
			note(action)
		}
	}
	for _, s := range rc.m.AllServices() {
		for _, e := range s.Effects() {
			if e.Has(model.Performs) {
				note(e.Index)
			}
		}
	}
}

// RolesOf gives the classes that can take part in a service.
func (rc *Reachability) RolesOf(s *model.Service) (roles RoleClasses) {
	if roles[model.Self] = s.Classes; !rc.IsInvoluntary(s) {
		roles[model.Actor] = rc.Performers(s)
	}
	if s.With != nil {
		roles[model.Tool] = s.With.Family
	}
	return roles
}

// RolesOfGoal gives the classes that pursue a goal, and those that its `for` names range over.
func (rc *Reachability) RolesOfGoal(g *model.Goal) (roles RoleClasses) {
	for _, c := range rc.m.Classes.All {
		if slices.Contains(c.Goals, g) || g.Asked && len(c.Goals) > 0 {
			roles[model.Actor] = append(roles[model.Actor], c)
		}
	}
	for i, b := range g.For {
		roles[int(model.FirstBound)+i] = b.Class.Family
	}
	return roles
}

func (rc *Reachability) classesOf(who *model.Expr, roles RoleClasses) []*model.Class {
	switch who.Op {
	case model.OpRole:
		return rc.orAny(roles[who.Value])
	case model.OpNamed:
		if inst := rc.m.Instances.Get(who.Name); inst != nil {
			return rc.orAny([]*model.Class{inst.Class})
		}
	}
	return nil
}

// orAny returns nil, for any class, if an instance of one of the classes can be transformed.
func (rc *Reachability) orAny(classes []*model.Class) []*model.Class {
	if slices.ContainsFunc(classes, func(c *model.Class) bool { return rc.transformable[c] }) {
		return nil
	}
	return classes
}

func overlap(a, b []*model.Class) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(c *model.Class) bool { return slices.Contains(b, c) })
}
