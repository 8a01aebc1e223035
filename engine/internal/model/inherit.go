package model

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// member is one thing that a class declares and its descendants can replace.
type member struct {
	key     string      // "attribute", "service", "exposed" and so on.
	entry   world.Entry // Its name, where there can be several, and its value.
	service *world.Service
	from    *classDraft
	// yields is true for what came by an affordance or a goal. That is a
	// default, and gives way without complaint.
	yields bool
}

func ownMembers(d *classDraft) []member {
	var ms []member
	for _, e := range d.decl.Attributes {
		ms = append(ms, member{key: "attribute", entry: e})
	}
	for _, e := range d.decl.Inventory {
		ms = append(ms, member{key: "inventory", entry: e})
	}
	for _, s := range d.decl.Services {
		ms = append(ms, member{key: "service", entry: world.Entry{Name: s.Name}, service: s})
	}
	single := func(key string, t world.Text) {
		if t.IsSet() {
			ms = append(ms, member{key: key, entry: world.Entry{Value: t}, yields: key == "model" || key == "concept"})
		}
	}
	single("exposed", d.decl.Exposed)
	single("passable", d.decl.Passable)
	single("speed", d.decl.Speed)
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
	return m.service == other.service && (m.entry.Value.Value == other.entry.Value.Value || errA == nil && errB == nil && a == b)
}

// inherit merges the parents' members and the class's own. Of two with one
// name the more specific class's wins, and parents that otherwise disagree are
// an error until the class settles it.
func (c *compiler) inherit(d *classDraft) {
	own := ownMembers(d)
	for i, parent := range slices.Concat(d.parents, d.given) {
		for _, m := range parent.members {
			m.yields = m.yields || i >= len(d.parents)
			at := slices.IndexFunc(d.members, m.sameName)
			if at < 0 {
				d.members = append(d.members, m)
				continue
			}
			switch old := d.members[at]; {
			case m.from == old.from:
				d.members[at].yields = old.yields && m.yields
			case old.from.Is(m.from.Class):
			case m.from.Is(old.from.Class), old.yields && !m.yields:
				d.members[at] = m
			case !m.yields && !m.agrees(old) && !slices.ContainsFunc(own, m.sameName):
				c.problems.Addf(d.decl.Name.Pos, "%s and %s disagree on %s; give %s its own",
					old.from.Name, m.from.Name, strings.TrimSpace(m.key+" "+m.entry.Name.Value), d.Name)
			}
		}
	}
	for _, m := range own {
		if at := slices.IndexFunc(d.members, m.sameName); at >= 0 {
			d.members[at] = m
		} else {
			d.members = append(d.members, m)
		}
	}
}
