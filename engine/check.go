package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Check returns every error and warning of a baked file, in the file's order.
// Once there are no errors, it warns of services that nobody can set off, of goals that nothing
// achieves or that can't be planned for, of idle characters, of stimuli that never come and of locks
// that bar nothing. It leaves the generic library's rules alone, and a file
// with no instances too, since that is meant to be completed by others.
func Check(f *world.File) world.Problems {
	m, problems := model.Compile(f)
	if m == nil || len(m.Instances.All) == 0 {
		return problems
	}
	ck := newChecker(f, m)
	ck.eachService(ck.checkService)
	ck.eachGoal(ck.checkGoal)
	ck.checkReplaced()
	ck.checkIdleCharacters()
	ck.checkLocks()
	ck.checkStimuli()
	ck.checkPlans()
	return append(problems, ck.warnings...).Sorted()
}

// checker collects warnings about the rules that the user wrote, as opposed to std's.
type checker struct {
	file     *world.File
	model    *model.Model
	reach    *analysis.Reachability
	warnings world.Problems
	// Of the user's goals: those that nothing achieves, and the first that no class has.
	unachievable map[*model.Goal]bool
	unassigned   *model.Goal
}

func newChecker(f *world.File, m *model.Model) *checker {
	return &checker{file: f, model: m, reach: analysis.NewReachability(m), unachievable: map[*model.Goal]bool{}}
}

func (ck *checker) warn(pos world.Pos, format string, args ...any) {
	ck.warnings = append(ck.warnings, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// matters reports whether a rule is in the file itself, or in an included one and in use.
func (ck *checker) matters(pos world.Pos, users []*model.Class) bool {
	return !pos.InStd() && (pos.File == ck.file.Pos.File || slices.ContainsFunc(users, ck.reach.Present))
}

// isCopyOfStd reports whether a definition is one of std's, as a baked file holds them.
func isCopyOfStd[T any](decl *T, library []*T, name func(*T) string, alone func(*T) *world.File) bool {
	i := slices.IndexFunc(library, func(d *T) bool { return name(d) == name(decl) })
	if i < 0 {
		return false
	}
	ours, err := alone(decl).MarshalJSON()
	theirs, _ := alone(library[i]).MarshalJSON()
	return err == nil && bytes.Equal(ours, theirs)
}

func (ck *checker) eachService(visit func(*world.Service, *model.Service)) {
	of := func(class *model.Class, decls []*world.Service) {
		for _, s := range ck.model.Services {
			i := slices.IndexFunc(decls, func(d *world.Service) bool { return d.Name.Value == s.Name })
			owns := i >= 0 && (s.Owner == model.Self && class.Offers(s) || s.Owner == model.Tool && s.With == class)
			if owns && ck.matters(decls[i].Name.Pos, s.Owners()) {
				visit(decls[i], s)
			}
		}
	}
	classes := func(f *world.File) []*world.Class { return slices.Concat(f.Materials, f.Categories, f.Classes) }
	library := classes(world.Std())
	for _, decl := range classes(ck.file) {
		if len(decl.Services) > 0 && !decl.Name.Pos.InStd() && !isCopyOfStd(decl, library,
			func(c *world.Class) string { return c.Name.Value },
			func(c *world.Class) *world.File { return &world.File{Classes: []*world.Class{c}} }) {
			of(ck.model.Classes.Get(decl.Name.Value), decl.Services)
		}
	}
	for _, decl := range ck.file.Instances {
		if inst := ck.model.Instances.Get(decl.ID.Value); len(decl.Services) > 0 && inst != nil {
			of(inst.Class, decl.Services)
		}
	}
}

// keyPos is the position of one of a service's keys, or of the service's name if the key is absent.
func keyPos(decl *world.Service, key world.Text) world.Pos { return cmp.Or(key.Pos, decl.Name.Pos) }

func (ck *checker) eachGoal(visit func(*world.Goal, *model.Goal, analysis.RoleClasses)) {
	for _, decl := range ck.file.Goals {
		if decl.Name.Pos.InStd() || isCopyOfStd(decl, world.Std().Goals,
			func(g *world.Goal) string { return g.Name.Value },
			func(g *world.Goal) *world.File { return &world.File{Goals: []*world.Goal{g}} }) {
			continue
		}
		g := ck.model.Goals.Get(decl.Name.Value)
		roles := ck.reach.RolesOfGoal(g)
		if ck.matters(decl.Name.Pos, roles[model.Actor]) {
			visit(decl, g, roles)
		}
	}
}

// roleNames gives what a rule calls its roles, where those aren't their usual words.
type roleNames map[model.Role]string

func serviceRoles(s *model.Service) roleNames {
	if s.Owner == model.Tool {
		return roleNames{model.Self: "target", model.Tool: "self"}
	}
	return nil
}

func goalRoles(g *model.Goal) roleNames {
	names := roleNames{}
	for i, b := range g.For {
		names[model.FirstBound+model.Role(i)] = b.Name
	}
	return names
}

// format gives a part of a rule's expression as text.
func (ck *checker) format(e *model.Expr, names roleNames) string {
	return ck.model.Format(e, func(role model.Role) string { return names[role] })
}

func (ck *checker) checkService(decl *world.Service, s *model.Service) {
	dead := "nobody can set off the service " + s.Name
	if s.IsAutomatic() {
		dead = "the service " + s.Name + " never runs"
	} else if action := ck.model.Actions.Names[s.Action]; len(ck.reach.Performers(s)) == 0 && !ck.reach.IsInvoluntary(s) {
		ck.warn(keyPos(decl, decl.Action), "%s: no class lists %s under can%s", dead, action, ck.similarAction(action))
		return
	}
	// What an unused class would need may well come along with it.
	if !slices.ContainsFunc(s.Owners(), ck.reach.Present) {
		return
	}
	needs := func(class *model.Class, key world.Text) {
		if class != nil && !ck.reach.Obtainable(class) {
			ck.warn(keyPos(decl, key), "%s: it needs something of class %s, and nothing in this world is or makes one", dead, class.Name)
		}
	}
	needs(s.With, decl.With)
	needs(ck.model.Classes.Get(decl.Target.Value), decl.Target)
	for _, d := range s.Demands {
		needs(d.Class, world.Text{Pos: d.Pos})
	}
	if part := ck.reach.Blocker(s.When, ck.reach.RolesOf(s)); part != nil {
		ck.warn(keyPos(decl, decl.When), "%s: no rule makes %s true, and it doesn't start so", dead, ck.format(part, serviceRoles(s)))
	}
}

// similarAction names an action that somebody can do, if one of the two looks like a misspelling of the other.
func (ck *checker) similarAction(name string) string {
	var known []string
	for _, class := range ck.file.Classes {
		for _, action := range class.Can {
			known = append(known, action.Value)
		}
	}
	if _, hint, ok := strings.Cut(unknown("action", name, known).Error(), "; did you mean "); ok {
		return ", though one lists " + strings.TrimSuffix(hint, "?")
	}
	return ""
}

func (ck *checker) checkGoal(decl *world.Goal, g *model.Goal, roles analysis.RoleClasses) {
	if g.Want.IsConstant(1) || g.Wander != nil {
		return
	}
	pursuers := roles[model.Actor]
	if len(pursuers) == 0 {
		ck.unassigned = cmp.Or(ck.unassigned, g)
	}
	p := ck.reach.WithActors(func(c *model.Class) bool {
		return len(pursuers) == 0 || ck.reach.Present(c) || slices.Contains(pursuers, c)
	})
	part := p.Blocker(g.Want, roles)
	if part == nil && !p.CanProgress(g.Want, roles) {
		part = g.Want
	}
	switch ck.unachievable[g] = part != nil; {
	case part == nil:
	case ck.reach.Blocker(g.Want, roles) == nil && ck.reach.CanProgress(g.Want, roles):
		ck.warn(decl.Want.Pos, "nothing achieves the goal %s: nobody in this world can do what would make %s true", g.Name, ck.format(part, goalRoles(g)))
	default:
		ck.warn(decl.Want.Pos, "nothing achieves the goal %s: no service in this world makes %s true", g.Name, ck.format(part, goalRoles(g)))
	}
}
