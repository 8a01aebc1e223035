package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// sequenceCompiler rewrites a service's keys `times` and `after` as ordinary attributes,
// conditions and effects, so that the simulation, the planner and saves need not know of them.
type sequenceCompiler struct {
	m          *Model
	problems   *world.Problems
	read       *reader
	attributes *attributeCompiler

	// rewritten caches the results, so that classes which shared a service still do.
	rewritten map[rewrite]*world.Service
}

// rewrite identifies a service with one addition.
type rewrite struct {
	base  *world.Service
	added string
}

var notWord = regexp.MustCompile(`[^\pL\d_]`)

func (c *sequenceCompiler) expand(d *classBuilder) {
	for i, m := range d.allMembers {
		if m.key != "service" {
			continue
		}
		s, name := m.service, notWord.ReplaceAllString(m.entry.Name.Value, "_")
		if s.Target.IsSet() && len(s.After) > 0 {
			c.problems.Addf(s.After[0].Pos, "a service with a target can't come after others")
			continue
		}
		if s.Times.IsSet() {
			c.read.count("times", s.Times, 1)
			left := c.counter(d, name+"_times_left", s.Times)
			c.extend(d, i, s.Times.Pos, left+" >= 1", assign(s.Times.Pos, left+" -= 1"))
		}
		if len(s.After) > 0 {
			c.sequence(d, i, name, s.After)
		}
	}
}

// counter gives the class an attribute with that starting value, a number or
// false, and returns how its owner's expressions name it.
func (c *sequenceCompiler) counter(d *classBuilder, name string, start world.Text) string {
	m := member{key: "attribute", entry: world.Entry{Name: world.Text{Value: name, Pos: start.Pos}, Value: start}, from: d}
	if _, boolean := parseBool(start.Value); c.m.Attributes.Get(name) == nil && boolean {
		c.attributes.declare(&world.Attribute{Name: m.entry.Name, Default: start})
	} else if c.m.Attributes.Get(name) == nil {
		c.attributes.declare(&world.Attribute{Name: m.entry.Name, Min: world.Text{Value: "0"}})
	}
	if c.m.Attributes.Get(name).Counts = true; !slices.ContainsFunc(d.allMembers, m.sameName) {
		d.allMembers = append(d.allMembers, m)
	}
	return "self." + name
}

func assign(pos world.Pos, texts ...string) (effects []*world.Effect) {
	for _, text := range texts {
		effects = append(effects, &world.Effect{Pos: pos, Assign: world.Text{Value: text, Pos: pos}})
	}
	return effects
}

// extend gives one of the class's services a further condition, if there is one,
// and effects that come before its own.
func (c *sequenceCompiler) extend(d *classBuilder, i int, pos world.Pos, when string, first []*world.Effect) {
	key := rewrite{d.allMembers[i].service, fmt.Sprint(pos, when)}
	if c.rewritten[key] == nil {
		s := *key.base
		if s.When.IsSet() && when != "" {
			s.When.Value, s.When.Pos.Column = "("+s.When.Value+") && "+when, s.When.Pos.Column-1
		} else if when != "" {
			s.When = world.Text{Value: when, Pos: pos}
		}
		if s.Chance.IsSet() {
			s.Else = slices.Concat(first, s.Else)
		}
		s.Do, c.rewritten[key] = slices.Concat(first, s.Do), &s
	}
	d.allMembers[i].service = c.rewritten[key]
}

// sequence makes a service wait for others of its owner's. Each step has a flag.
// A step in its turn sets its flag, and one out of turn clears them all.
func (c *sequenceCompiler) sequence(d *classBuilder, last int, name string, after []world.Text) {
	type step struct {
		index, stage int
		flag         string
		pos          world.Pos
	}
	var steps []step
	var known []string
	for _, m := range d.allMembers {
		if m.key == "service" {
			known = append(known, m.entry.Name.Value)
		}
	}
	for stage, text := range after {
		for word := range strings.SplitSeq(text.Value, " and ") {
			t := world.Text{Value: strings.TrimSpace(word), Pos: text.Pos}
			i := slices.IndexFunc(d.allMembers, member{key: "service", entry: world.Entry{Name: t}}.sameName)
			if i < 0 {
				c.problems.AddUnknown("service", t, known)
				return
			}
			if i == last || d.allMembers[i].service.Target.IsSet() || slices.ContainsFunc(steps, func(s step) bool { return s.index == i }) {
				c.problems.Addf(t.Pos, "%s can't be a step here: each step is another of the owner's services, named once", t.Value)
				return
			}
			flag := c.counter(d, name+"_after_"+notWord.ReplaceAllString(t.Value, "_"), world.Text{Value: "false", Pos: t.Pos})
			steps = append(steps, step{i, stage, flag, t.Pos})
		}
	}
	flags := func(suffix string, keep func(step) bool) (list []string) {
		for _, s := range steps {
			if keep(s) {
				list = append(list, s.flag+suffix)
			}
		}
		return list
	}
	every := func(step) bool { return true }
	for _, s := range steps {
		effects := assign(s.pos, append(flags(" = false", func(o step) bool { return o.stage > s.stage }), s.flag+" = true")...)
		if s.stage > 0 {
			inTurn := strings.Join(append(flags("", func(o step) bool { return o.stage < s.stage }), "!"+s.flag), " && ")
			effects = []*world.Effect{{Pos: s.pos, If: world.Text{Value: inTurn, Pos: s.pos}, Do: effects, Else: assign(s.pos, flags(" = false", every)...)}}
		}
		c.extend(d, s.index, s.pos, "", effects)
	}
	c.extend(d, last, after[0].Pos, strings.Join(flags("", every), " && "), assign(after[0].Pos, flags(" = false", every)...))
}
