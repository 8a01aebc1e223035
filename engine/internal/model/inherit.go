package model

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// member is one thing that a class declares and its descendants can replace.
type member struct {
	key       string      // "attribute", "service", "exposed" and so on.
	entry     world.Entry // Its name, where there can be several, and its value.
	service   *world.Service
	list      []world.Text
	inventory *world.Inventory
	derived   bool // Whether an attribute's value is a formula.
	from      *classBuilder
	// isDefault is true for what came by an affordance or a goal. Another
	// parent's member replaces it without an error.
	isDefault bool
}

func ownMembers(d *classBuilder) []member {
	var ms []member
	entries := func(key string, list []world.Entry) {
		for _, e := range list {
			ms = append(ms, member{key: key, entry: e})
		}
	}
	entries("attribute", d.decl.Attributes)
	for _, e := range d.decl.Derived {
		ms = append(ms, member{key: "attribute", entry: e, derived: true})
	}
	entries("landmark", d.decl.Landmarks)
	entries("inventory", d.decl.Inventory)
	entries("part", d.decl.Parts)
	entries("ingredient", d.decl.Ingredients)
	for _, i := range d.decl.Inventories {
		ms = append(ms, member{key: "named inventory", entry: world.Entry{Name: i.Name}, inventory: i})
	}
	list := func(key string, texts []world.Text) {
		if texts != nil {
			ms = append(ms, member{key: key, list: texts})
		}
	}
	list("layers", d.decl.Layers)
	list("extent", d.decl.Extent)
	for _, s := range d.decl.Services {
		ms = append(ms, member{key: "service", entry: world.Entry{Name: s.Name}, service: s})
	}
	single := func(key string, t world.Text) {
		if t.IsSet() {
			ms = append(ms, member{key: key, entry: world.Entry{Value: t}, isDefault: slices.Contains([]string{"model", "animation", "sound", "concept", "solid"}, key)})
		}
	}
	single("exposed", d.decl.Exposed)
	single("able", d.decl.Able)
	single("passable", d.decl.Passable)
	single("solid", d.decl.Solid)
	single("admits", d.decl.Admits)
	single("animation", d.decl.Animation)
	single("sound", d.decl.Sound)
	single("abstract", d.decl.Abstract)
	single("stacks", d.decl.Stacks)
	single("material", d.decl.Material)
	single("unit", d.decl.Unit)
	single("capacity", d.decl.Capacity)
	single("slots", d.decl.Slots)
	single("speed", d.decl.Speed)
	single("range", d.decl.Range)
	single("sight", d.decl.Sight)
	single("respects", d.decl.Respects)
	single("avoids", d.decl.Avoids)
	for kind, s := range d.senses() {
		if s != nil {
			single(senseKeys[kind], world.Text{Value: s.Range.Value + " " + s.When.Value})
		}
	}
	single("model", d.decl.Model)
	single("concept", d.decl.Concept)
	if s := d.decl.Supports; s != nil {
		single("supports", world.Text{Value: s.Class.Value + " " + s.Within.Value + " " + s.Height.Value})
	}
	for i := range ms {
		ms[i].from = d
	}
	return ms
}

func (m member) sameName(other member) bool {
	return m.key == other.key && m.entry.Name.Value == other.entry.Name.Value
}

func (m member) agrees(other member) bool {
	a, errA := ParseNumber(m.entry.Value.Value)
	b, errB := ParseNumber(other.entry.Value.Value)
	sameText := func(a, b world.Text) bool { return a.Value == b.Value }
	return m.service == other.service && m.inventory == other.inventory && slices.EqualFunc(m.list, other.list, sameText) &&
		(m.entry.Value.Value == other.entry.Value.Value || errA == nil && errB == nil && a == b)
}

// inherit merges the parents' members and the class's own. Of two with one
// name the more specific class's wins, and parents that otherwise disagree are
// an error until the class settles it.
func (c *classCompiler) inherit(d *classBuilder) {
	own := ownMembers(d)
	for _, e := range d.decl.Derived {
		if slices.ContainsFunc(d.decl.Attributes, func(a world.Entry) bool { return a.Name.Value == e.Name.Value }) {
			c.problems.Addf(e.Name.Pos, "%s is under attributes too; a value is either stored or derived", e.Name.Value)
		}
	}
	d.members = nil
	for i, parent := range slices.Concat(d.parents, d.given) {
		for _, m := range parent.members {
			m.isDefault = m.isDefault || i >= len(d.parents)
			at := slices.IndexFunc(d.members, m.sameName)
			if at < 0 {
				d.members = append(d.members, m)
				continue
			}
			switch old := d.members[at]; {
			case m.from == old.from:
				d.members[at].isDefault = old.isDefault && m.isDefault
			case old.from.Is(m.from.Class):
			case m.from.Is(old.from.Class), old.isDefault && !m.isDefault:
				d.members[at] = m
			case !m.isDefault && !m.agrees(old) && !slices.ContainsFunc(own, m.sameName):
				c.problems.Addf(d.decl.Name.Pos, "%s and %s disagree on %s; give %s its own",
					old.from.Name, m.from.Name, strings.TrimSpace(m.key+" "+m.entry.Name.Value), d.Name)
			}
		}
	}
	c.memory.Add(300*(len(d.members)+len(own)) + 16*(len(d.Lineage)+len(d.Can)+len(d.Goals)))
	for _, m := range own {
		if at := slices.IndexFunc(d.members, m.sameName); at < 0 {
			d.members = append(d.members, m)
		} else if d.patches && m.service != nil {
			m.service = patch(d.members[at].service, m.service)
			d.members[at] = m
		} else {
			d.members[at] = m
		}
	}
}

// patch copies a service with the keys that the other gives.
func patch(base, changes *world.Service) *world.Service {
	out := *base
	to, from := reflect.ValueOf(&out).Elem(), reflect.ValueOf(changes).Elem()
	for i := range to.NumField() {
		if !from.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
	return &out
}

// find returns the class's member with that key and no name, or an empty one.
func (d *classBuilder) find(key string) member {
	if i := slices.IndexFunc(d.members, member{key: key}.sameName); i >= 0 {
		return d.members[i]
	}
	return member{}
}

func (d *classBuilder) single(key string) world.Text { return d.find(key).entry.Value }

// applyMaterials adds the attributes and services of what a class is made of.
// The class's own come first, then its layers from the last, then its material.
func (c *classCompiler) applyMaterials(d *classBuilder) {
	d.allMembers = slices.Clone(d.members)
	for _, name := range slices.Backward(append([]world.Text{d.single("material")}, d.find("layers").list...)) {
		if !name.IsSet() || c.read.class(name) == nil {
			continue
		}
		material := c.builders[c.read.class(name).ID]
		d.Materials = appendNew(d.Materials, material.Lineage...)
		for _, m := range material.members {
			if (m.key == "attribute" || m.key == "service" || m.key == "landmark") && !d.lacks(m.service) && !slices.ContainsFunc(d.allMembers, m.sameName) {
				d.allMembers = append(d.allMembers, m)
			}
		}
	}
	c.memory.Add(300 * len(d.allMembers))
}
