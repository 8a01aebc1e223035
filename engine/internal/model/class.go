package model

import (
	"slices"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// classCompiler declares classes, resolves their inheritance and compiles their plain values.
type classCompiler struct {
	m          *Model
	problems   *world.Problems
	memory     *memory.Gauge
	read       *reader
	attributes *attributeCompiler
	sequences  *sequenceCompiler

	builders   []*classBuilder // By class.
	categories []*classBuilder
	goalDecls  []*world.Goal         // By goal.
	gives      map[string]world.Text // By action: the class with its default service.
}

const (
	defaultSpeed = 14 * One / 10
	maxAncestors = 200
)

// classBuilder is a class while its inheritance is worked out.
type classBuilder struct {
	*Class
	decl          *world.Class
	parents       []*classBuilder // Those that `is` names.
	given         []*classBuilder // Those that its affordances and goals bring.
	visit         int             // 1 while its ancestors are being linked, then 2.
	members       []member        // What its descendants inherit.
	allMembers    []member        // The same with its material's, and with sequences expanded.
	without       []string        // The actions that it is given no service for.
	unknownParent bool            // Whether a parent is unknown, so that missing attributes aren't reported too.
	patches       bool            // Whether its services override single keys of the inherited ones.
}

// declareAll resolves all of every class but its expressions, which may
// name instances.
func (c *classCompiler) declareAll(f *world.File) {
	decls := slices.Concat(f.Materials, f.Categories, slices.DeleteFunc(slices.Clone(f.Classes), isAdded))
	if !slices.ContainsFunc(decls, func(d *world.Class) bool { return d.Name.Value == "space" }) {
		decls = slices.Insert(decls, 0, &world.Class{Name: world.Text{Value: "space"}})
	}
	for _, decl := range decls {
		d := c.declare(decl)
		if category := slices.Contains(f.Categories, decl); category && decl.For == nil {
			c.problems.Addf(decl.Name.Pos, "the category %s needs a for, to say which classes it takes in", decl.Name.Value)
		} else if !category && decl.For != nil {
			c.problems.Addf(decl.For.Pos, "for is a key of categories")
		} else if category && d != nil {
			c.categories = append(c.categories, d)
		}
	}
	for _, i := range f.Instances {
		if hasOverrides(i) && c.m.Classes.Get(i.Class.Value) != nil {
			name := world.Text{Value: variantName(i), Pos: i.ID.Pos}
			if d := c.declare(&world.Class{Name: name, Is: []world.Text{i.Class}, Services: i.Services, Material: i.Material, Layers: i.Layers, Extent: i.Extent, Solid: i.Solid}); d != nil {
				d.Name, d.patches = i.Class.Value, true
			}
		}
	}
	c.declareAdded(f)
	c.m.Space = c.m.Classes.Get("space")
	c.declareActions(f)
	for _, d := range c.builders {
		c.link(d, 0)
	}
	for _, d := range c.builders {
		for _, ancestor := range d.Lineage {
			ancestor.Family = append(ancestor.Family, d.Class)
		}
		c.applyMaterials(d)
		c.sequences.expand(d)
		c.substance(d)
	}
	for _, d := range c.builders {
		c.compileValues(d)
		c.senseRanges(d)
	}
}

func (c *classCompiler) declare(decl *world.Class) *classBuilder {
	name := decl.Name.Value
	if old := c.m.Classes.Get(name); old != nil {
		c.problems.Addf(decl.Name.Pos, "%q is also defined at %s; classes, materials and categories share their names", name, c.builders[old.ID].decl.Name.Pos)
		return nil
	}
	d := &classBuilder{Class: &Class{Name: name, Grain: One}, decl: decl}
	d.ID, c.builders = c.m.Classes.add(name, d.Class), append(c.builders, d)
	return d
}

// hasOverrides reports whether an instance needs a class of its own.
func hasOverrides(i *world.Instance) bool {
	return len(i.Services)+len(i.Layers)+len(i.Extent) > 0 || i.Material.IsSet() || i.Solid.IsSet()
}

func variantName(i *world.Instance) string { return i.Class.Value + " of " + i.ID.Value }

// link finds a class's parents and inherits from them.
func (c *classCompiler) link(d *classBuilder, depth int) {
	if d.visit != 0 {
		return
	}
	d.visit, d.Lineage = 1, []*Class{d.Class}
	if d.decl.Unbaked() {
		c.problems.Addf(d.decl.Name.Pos, "%s still has an asset or a concept to be looked up; bake the world first", d.Name)
	}
	adopt := func(list *[]*classBuilder, name world.Text) {
		class := c.read.class(name)
		if class == nil {
			d.unknownParent = true
			return
		}
		parent := c.builders[class.ID]
		if depth < maxAncestors {
			c.link(parent, depth+1)
		}
		switch {
		case parent.visit == 1 && list == &d.given:
			// The class that a goal gives may itself list that goal.
		case parent.visit == 1:
			c.problems.Addf(name.Pos, "%s can't be a kind of %s, which is a kind of it", d.Name, parent.Name)
		case parent.visit == 0 || len(parent.Lineage) >= maxAncestors:
			c.problems.Addf(name.Pos, "%s has more than %d ancestors", d.Name, maxAncestors)
		default:
			*list = append(*list, parent)
			d.Lineage = appendNew(d.Lineage, parent.Lineage...)
			d.Can = appendNew(d.Can, parent.Can...)
			d.Goals = appendNew(d.Goals, parent.Goals...)
		}
	}
	for _, name := range d.decl.Is {
		adopt(&d.parents, name)
	}
	for _, name := range c.givenClasses(d) {
		adopt(&d.given, name)
	}
	c.inherit(d)
	for _, category := range c.categories {
		if d.decl.For == nil && !d.Is(category.Class) && c.matches(d, category.decl.For) {
			adopt(&d.given, category.decl.Name)
			c.inherit(d)
		}
	}
	c.applyWithout(d)
	d.visit = 2
}

// givenClasses adds a class's own goals, and lists the classes that they and
// its affordances bring.
func (c *classCompiler) givenClasses(d *classBuilder) (names []world.Text) {
	for _, choice := range slices.Concat(d.decl.Affords, d.decl.Goals) {
		if choice.Struck() && !d.decl.Unbaked() {
			c.problems.Addf(choice.Name.Pos, "only a suggestion can be struck, and %s has no asset or concept to get any", d.Name)
		}
	}
	for _, choice := range d.decl.Affords {
		if name, ok := c.gives[choice.Name.Value]; ok {
			names = append(names, name)
		} else {
			c.m.Actions.Find("action", choice.Name, c.problems)
		}
	}
	for _, choice := range d.decl.Goals {
		if g := c.m.Goals.Find("goal", choice.Name, c.problems); g != nil {
			d.Goals = appendNew(d.Goals, g)
			if i, _ := c.m.Goals.Index(g.Name); c.goalDecls[i].Gives.IsSet() {
				names = append(names, c.goalDecls[i].Gives)
			}
		}
	}
	return names
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// matches reports whether a category takes a class in.
func (c *classCompiler) matches(d *classBuilder, m *world.Match) bool {
	ok := true
	for _, name := range m.Is {
		ok = d.Is(c.read.class(name)) && ok
	}
	if len(m.Not) > 0 && slices.ContainsFunc(m.Is, func(name world.Text) bool { return name.Value == d.Name }) {
		ok = false // It would pass the category on to all that descend from it.
	}
	for _, name := range m.Not {
		ok = !d.Is(c.read.class(name)) && ok
	}
	for _, name := range m.Has {
		c.m.Attributes.Find("attribute", name, c.problems)
		ok = ok && slices.ContainsFunc(d.members, member{key: "attribute", entry: world.Entry{Name: name}}.sameName)
	}
	if m.Material.IsSet() {
		wanted, own := c.read.class(m.Material), c.m.Classes.Get(d.single("material").Value)
		if own != nil {
			c.link(c.builders[own.ID], 0)
		}
		ok = ok && own != nil && own.Is(wanted)
	}
	return ok
}
