package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// substance gives a class its unit, if it has one.
func (c *classCompiler) substance(d *classBuilder) {
	if d.Unit = c.attributes.unitOf(d.single("unit")); d.Unit == nil {
		return
	}
	d.Grain = 1
	for _, ancestor := range d.Lineage {
		if !c.attributes.unitOf(c.builders[ancestor.ID].single("unit")).Same(d.Unit) {
			c.problems.Addf(d.decl.Name.Pos, "%s is measured in %s and %s is not, so their amounts can't be added up", d.Name, d.Unit.Name, ancestor.Name)
		}
	}
}

// compileValues compiles those of a class's members that hold no expression.
func (c *classCompiler) compileValues(d *classBuilder) {
	d.Speed, d.Inventories = defaultSpeed, []Inventory{{Capacity: Limit}}
	for _, m := range d.allMembers {
		switch text, entry := m.entry.Value, []world.Entry{m.entry}; m.key {
		case "attribute":
			if !m.derived {
				d.Attributes = c.m.Override(d.Attributes, entry, c.problems)
			}
		case "inventory":
			d.Inventory = c.read.restock(d.Inventory, entry)
		case "part":
			if c.read.solid(m.entry.Name) != nil {
				d.Parts = c.read.restock(d.Parts, entry)
			}
		case "ingredient":
			c.ingredient(d, m.entry)
		case "capacity":
			d.Inventories[0].Capacity, d.Inventories[0].Unit = c.read.capacity(text)
		case "named inventory":
			c.inventory(d, m.inventory)
		case "slots":
			d.Slots = int(c.read.count("slots", text, 1))
		case "speed":
			d.Speed = c.read.measure("speed", text, metresPerSecond, defaultSpeed)
		case "range", "sight", "respects":
			c.agentConfig(d, m.key, text)
		case "abstract":
			d.Abstract = c.read.flag("abstract", text, false)
		case "solid":
			d.Solid = c.read.flag("solid", text, false)
		case "extent":
			d.Extent = new(c.read.point("extent", m.from.decl.Name.Pos, m.list, Metre))
		case "model":
			d.Model = text.Value
		case "animation":
			d.Animation = text.Value
		case "sound":
			d.Sound = text.Value
		case "concept":
			d.Concept, d.Ancestry = text.Value, []string{text.Value}
			for _, ancestor := range m.from.decl.Ancestry {
				d.Ancestry = appendNew(d.Ancestry, ancestor.Value)
			}
		case "supports":
			if s := m.from.decl.Supports; c.read.require(s.Class, s.Pos, "supports", "a class") {
				d.Supports = &Support{c.read.class(s.Class), c.read.measure("within", s.Within, Metre, One), c.read.measure("height", s.Height, Metre, One)}
			}
		}
	}
}

func (c *classCompiler) ingredient(d *classBuilder, e world.Entry) {
	class, share := c.read.item(e.Name), c.read.measure("a share", e.Value, nil, One)
	switch {
	case class == nil:
	case d.Unit == nil || class.Unit == nil || class.Unit.Category != d.Unit.Category || share == 0:
		c.problems.Addf(e.Name.Pos, "a mixture and its ingredients are substances with units of one category, and each share is more than 0")
	default:
		d.Ingredients = append(d.Ingredients, Stock{class, int64(share)})
	}
}

func (c *classCompiler) inventory(d *classBuilder, decl *world.Inventory) {
	inventory := Inventory{Name: decl.Name.Value, Capacity: Limit}
	if decl.Capacity.IsSet() {
		inventory.Capacity = Whole(c.read.count("capacity", decl.Capacity, 1))
	}
	if decl.Class.IsSet() {
		inventory.Class = c.read.solid(decl.Class)
	}
	if len(d.Inventories) == PartSlot {
		c.problems.Addf(decl.Name.Pos, "a class has at most %d inventories", PartSlot-1)
		return
	}
	d.Inventories, c.m.inventoryNames = append(d.Inventories, inventory), appendNew(c.m.inventoryNames, inventory.Name)
}

// findStackable finds the classes whose stock can be a mere count. Being made of a
// material that takes part in a process doesn't prevent that.
func (c *classCompiler) findStackable() {
	var singular []*Class
	for _, p := range c.m.Processes.All {
		for _, b := range p.Participants {
			singular = append(singular, b.Class)
		}
	}
	for _, s := range c.m.Services {
		if s.Fills(Tool) {
			singular = append(singular, s.With)
		}
	}
	for _, g := range c.m.Goals.All {
		for _, b := range g.For {
			singular = append(singular, b.Class)
		}
	}
	for _, d := range c.builders {
		d.Stacks = d.Unit != nil || c.read.flag("stacks", d.single("stacks"), true) && d.Extent == nil && !d.Attributes.IsSpread() &&
			len(d.Inventory)+len(d.Parts)+len(d.Goals)+len(d.Landmarks) == 0 && !slices.ContainsFunc(singular, d.Is) &&
			!slices.ContainsFunc(d.Services, func(s *Service) bool {
				return s.Process == nil && (s.IsAutomatic() && !d.startsFalse(s.When) || s.Fills(Self))
			})
	}
}

// startsFalse reports whether a condition fails by the values that the class starts with.
// An item of stock has just those until it is singled out.
func (c *Class) startsFalse(when *Expr) bool {
	return slices.ContainsFunc(Conjuncts(when), func(e *Expr) bool {
		want := e.Op != OpNot
		if !want {
			e = e.Args[0]
		}
		t := ComparisonOf(e, want)
		if t.Term.Op != OpAttribute || !t.Term.Args[0].IsRole(Self) || t.Bound.Op != OpConstant {
			return false
		}
		v, stored := c.Attributes.Get(t.Term.Attribute)
		return stored && !t.Passes(v)
	})
}
