package model

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// A Sketch is what can be made of a file whatever its mistakes, with where each
// part was declared. It is for showing, and can't be run: any class that a file
// names may be nil.
type Sketch struct {
	*Model
	Looks    []Look
	builders []*classBuilder
}

// NewSketch compiles a baked file as far as it goes.
func NewSketch(f *world.File) *Sketch {
	c := compileFile(f)
	return &Sketch{c.m, c.looks, c.classes.builders}
}

// Declaration is the class as it was written.
func (s *Sketch) Declaration(c *Class) *world.Class { return s.builders[c.ID].decl }

// Parents lists the classes that `is` names, and then those that affordances,
// goals and categories bring.
func (s *Sketch) Parents(c *Class) (parents []*Class) {
	for _, d := range slices.Concat(s.builders[c.ID].parents, s.builders[c.ID].given) {
		parents = appendNew(parents, d.Class)
	}
	return parents
}

// Member is one thing that a class has, by its own declaration or another's.
type Member struct {
	Key, Name, Value string
	Service          *world.Service
	From             *Class
}

// Members lists what a class has, as it was written.
func (s *Sketch) Members(c *Class) (members []Member) {
	d := s.builders[c.ID]
	for _, m := range d.allMembers {
		// The flags that a sequence is expanded into are in no declaration.
		own := ownMembers(m.from)
		i := slices.IndexFunc(own, m.sameName)
		if i < 0 {
			continue
		}
		words := []string{m.entry.Value.Value}
		if m.list != nil {
			words = nil
			for _, t := range m.list {
				words = append(words, t.Value)
			}
		}
		members = append(members, Member{m.key, m.entry.Name.Value, strings.TrimSpace(strings.Join(words, ", ")), own[i].service, m.from.Class})
	}
	named := func(key, name string, from *Class) {
		if m := (Member{Key: key, Name: name, From: from}); !slices.ContainsFunc(members, func(o Member) bool { return o.Key == key && o.Name == name }) {
			members = append(members, m)
		}
	}
	for _, ancestor := range c.Lineage {
		for _, action := range s.Declaration(ancestor).Can {
			named("can", action.Value, ancestor)
		}
		for _, goal := range s.Declaration(ancestor).Goals {
			if slices.Contains(c.Goals, s.Goals.Get(goal.Name.Value)) {
				named("goal", goal.Name.Value, ancestor)
			}
		}
	}
	return members
}
