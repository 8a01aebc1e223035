package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Check returns every error and warning of a baked file, in the file's order.
// Once there are no errors, it warns of services that nobody can set off and of
// goals that nothing achieves. It leaves the generic library's alone, and a file
// with no instances too, since that is meant to be completed by others.
func Check(f *world.File) world.Problems {
	m, problems := model.Compile(f)
	if m == nil || len(m.Instances.All) == 0 {
		return problems
	}
	r := newReview(f, m)
	r.eachService(r.checkService)
	r.eachGoal(r.checkGoal)
	r.checkReplaced()
	return append(problems, r.found...).Sorted()
}

// review goes through the rules that are the user's own.
type review struct {
	file  *world.File
	model *model.Model
	*model.Prospects
	found world.Problems
}

func newReview(f *world.File, m *model.Model) *review {
	return &review{file: f, model: m, Prospects: model.NewProspects(m)}
}

func (r *review) warn(pos world.Pos, format string, args ...any) {
	r.found = append(r.found, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// matters reports whether a rule is in the file itself, or in an included one and in use.
func (r *review) matters(pos world.Pos, users []*model.Class) bool {
	return !pos.InStd() && (pos.File == r.file.Pos.File || slices.ContainsFunc(users, r.Present))
}

// copied reports whether a definition is one of std's, as a baked file holds them.
func copied[T any](decl *T, library []*T, name func(*T) string, alone func(*T) *world.File) bool {
	i := slices.IndexFunc(library, func(d *T) bool { return name(d) == name(decl) })
	if i < 0 {
		return false
	}
	ours, err := alone(decl).MarshalJSON()
	theirs, _ := alone(library[i]).MarshalJSON()
	return err == nil && bytes.Equal(ours, theirs)
}

func (r *review) eachService(visit func(*world.Service, *model.Service)) {
	of := func(class *model.Class, decls []*world.Service) {
		for _, s := range r.model.Services {
			i := slices.IndexFunc(decls, func(d *world.Service) bool { return d.Name.Value == s.Name })
			owns := i >= 0 && (s.Owner == model.Self && class.Offers(s) || s.Owner == model.Tool && s.With == class)
			if owns && r.matters(decls[i].Name.Pos, s.Owners()) {
				visit(decls[i], s)
			}
		}
	}
	classes := func(f *world.File) []*world.Class { return slices.Concat(f.Materials, f.Categories, f.Classes) }
	library := classes(world.Std())
	for _, decl := range classes(r.file) {
		if len(decl.Services) > 0 && !decl.Name.Pos.InStd() && !copied(decl, library,
			func(c *world.Class) string { return c.Name.Value },
			func(c *world.Class) *world.File { return &world.File{Classes: []*world.Class{c}} }) {
			of(r.model.Classes.Get(decl.Name.Value), decl.Services)
		}
	}
	for _, decl := range r.file.Instances {
		if inst := r.model.Instances.Get(decl.ID.Value); len(decl.Services) > 0 && inst != nil {
			of(inst.Class, decl.Services)
		}
	}
}

// placeOf is where a service gives a key, or where the service is if that came from elsewhere.
func placeOf(decl *world.Service, key world.Text) world.Pos { return cmp.Or(key.Pos, decl.Name.Pos) }

func (r *review) eachGoal(visit func(*world.Goal, *model.Goal, model.Cast)) {
	for _, decl := range r.file.Goals {
		if decl.Name.Pos.InStd() || copied(decl, world.Std().Goals,
			func(g *world.Goal) string { return g.Name.Value },
			func(g *world.Goal) *world.File { return &world.File{Goals: []*world.Goal{g}} }) {
			continue
		}
		g := r.model.Goals.Get(decl.Name.Value)
		var cast model.Cast
		for _, c := range r.model.Classes.All {
			if slices.Contains(c.Goals, g) {
				cast[model.Actor] = append(cast[model.Actor], c)
			}
		}
		for i, b := range g.For {
			cast[int(model.FirstBound)+i] = b.Class.Family
		}
		if r.matters(decl.Name.Pos, cast[model.Actor]) {
			visit(decl, g, cast)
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

// written gives a part of a rule's expression as text.
func (r *review) written(e *model.Expr, names roleNames) string {
	return r.model.Format(e, func(role model.Role) string { return names[role] })
}

func (r *review) checkService(decl *world.Service, s *model.Service) {
	dead := "nobody can set off the service " + s.Name
	if s.IsAutomatic() {
		dead = "the service " + s.Name + " never runs"
	} else if action := r.model.Actions.Names[s.Action]; len(r.Performers(s)) == 0 && !r.Provoked(s) {
		r.warn(placeOf(decl, decl.Action), "%s: no class lists %s under can%s", dead, action, r.likeAction(action))
		return
	}
	// What an unused class would need may well come along with it.
	if !slices.ContainsFunc(s.Owners(), r.Present) {
		return
	}
	needs := func(class *model.Class, key world.Text) {
		if class != nil && !r.Obtainable(class) {
			r.warn(placeOf(decl, key), "%s: it needs something of class %s, and nothing in this world is or makes one", dead, class.Name)
		}
	}
	needs(s.With, decl.With)
	needs(r.model.Classes.Get(decl.Target.Value), decl.Target)
	for _, d := range s.Demands {
		needs(d.Class, world.Text{Pos: d.Pos})
	}
	if part := r.Never(s.When, r.CastOf(s)); part != nil {
		r.warn(placeOf(decl, decl.When), "%s: no rule makes %s true, and it doesn't start so", dead, r.written(part, serviceRoles(s)))
	}
}

// likeAction names an action that somebody can do, if one of the two is a slip for the other.
func (r *review) likeAction(name string) string {
	var known []string
	for _, class := range r.file.Classes {
		for _, action := range class.Can {
			known = append(known, action.Value)
		}
	}
	if _, hint, ok := strings.Cut(unknown("action", name, known).Error(), "; did you mean "); ok {
		return ", though one lists " + strings.TrimSuffix(hint, "?")
	}
	return ""
}

func (r *review) checkGoal(decl *world.Goal, g *model.Goal, cast model.Cast) {
	if g.Want.IsConstant(1) {
		return
	}
	pursuers := cast[model.Actor]
	p := r.By(func(c *model.Class) bool { return len(pursuers) == 0 || r.Present(c) || slices.Contains(pursuers, c) })
	part := p.Never(g.Want, cast)
	if part == nil && !p.Helped(g.Want, cast) {
		part = g.Want
	}
	switch {
	case part == nil:
	case r.Never(g.Want, cast) == nil && r.Helped(g.Want, cast):
		r.warn(decl.Want.Pos, "nothing achieves the goal %s: nobody in this world can do what would make %s true", g.Name, r.written(part, goalRoles(g)))
	default:
		r.warn(decl.Want.Pos, "nothing achieves the goal %s: no service in this world makes %s true", g.Name, r.written(part, goalRoles(g)))
	}
}
