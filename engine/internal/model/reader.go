package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbd/kbd/world"
)

// reader reads the plain values of a file: numbers, times, flags and the names of things
// already declared. It reports a wrong one and returns a harmless value in its place.
type reader struct {
	m        *Model
	problems *world.Problems
}

// restock returns the inventory with the entries laid over it.
func (r *reader) restock(inventory []Stock, entries []world.Entry) []Stock {
	for _, e := range entries {
		class := r.item(e.Name)
		if !r.require(e.Value, e.Name.Pos, e.Name.Value, "a count") || class == nil {
			continue
		}
		stock := Stock{class, r.grains("a count", e.Value, class, 0)}
		inventory = slices.Clone(inventory)
		if i := slices.IndexFunc(inventory, func(s Stock) bool { return s.Class == class }); i >= 0 {
			inventory[i] = stock
		} else {
			inventory = append(inventory, stock)
		}
	}
	return inventory
}

// item finds a class whose instances can be held.
func (r *reader) item(name world.Text) *Class {
	class := r.class(name)
	if class != nil && class.Is(r.m.Space) {
		r.problems.Addf(name.Pos, "%s is a space, and nothing can hold or make one", class.Name)
		return nil
	}
	return class
}

// grains reads a whole number of things, or an amount of a substance.
func (r *reader) grains(key string, t world.Text, class *Class, least int64) int64 {
	if class == nil || class.Unit == nil {
		return r.count(key, t, least)
	}
	return int64(r.measure(key, t, class.Unit, One))
}

// fraction reads a number from 0 to 1.
func (r *reader) fraction(key string, t world.Text, absent Value) Value {
	v := r.number(t, nil, absent)
	if v < 0 || v > One {
		r.problems.Addf(t.Pos, "%s is from 0 to 1, not %s", key, t.Value)
	}
	return v
}

// choose returns the index of t among the words; an absent t is the first.
func (r *reader) choose(key string, t world.Text, words ...string) int {
	for i, w := range words {
		if t.Value == w {
			return i
		}
	}
	if t.IsSet() {
		r.problems.Addf(t.Pos, "%s must be %s, not %q", key, strings.Join(words, " or "), t.Value)
	}
	return 0
}

// number reads a number, which may carry a unit if unit is not nil.
func (r *reader) number(t world.Text, unit *Unit, absent Value) Value {
	if !t.IsSet() {
		return absent
	}
	v, err := r.m.ParseQuantity(t.Value, unit)
	if err != nil {
		r.problems.Addf(t.Pos, "%v", err)
		return absent
	}
	return v
}

// measure reads a cost, a length or a speed.
func (r *reader) measure(key string, t world.Text, unit *Unit, absent Value) Value {
	v := r.number(t, unit, absent)
	if v < 0 || v > maxCoordinate {
		r.problems.Addf(t.Pos, "%s must be between 0 and %v, not %s", key, maxCoordinate, t.Value)
		return absent
	}
	return v
}

// flag reads true or false.
func (r *reader) flag(key string, t world.Text, absent bool) bool {
	v, ok := parseBool(t.Value)
	if !ok && t.IsSet() {
		r.problems.Addf(t.Pos, "%s is true or false, not %q", key, t.Value)
	}
	return ok && v != 0 || !ok && absent
}

// count reads a whole number; an absent one is the least allowed.
func (r *reader) count(key string, t world.Text, least int64) int64 {
	v := r.number(t, nil, Whole(least))
	if v%One != 0 || v < Whole(least) || v > maxCoordinate {
		r.problems.Addf(t.Pos, "%s must be a whole number from %d to %v, not %s", key, least, maxCoordinate, t.Value)
		return least
	}
	return int64(v / One)
}

func (r *reader) duration(t world.Text) time.Duration {
	if !t.IsSet() {
		return 0
	}
	d, err := parseDuration(t.Value, r.m.Day.Length)
	if err != nil {
		r.problems.Addf(t.Pos, "%v", err)
	}
	return d
}

// class finds a class. An unknown one is reported and gives nil.
func (r *reader) class(name world.Text) *Class {
	return r.m.Classes.Find("class", name, r.problems)
}

// require reports a value that must be there, and says whether it is.
func (r *reader) require(t world.Text, pos world.Pos, what, key string) bool {
	if !t.IsSet() {
		r.problems.Addf(pos, "%s needs %s", what, key)
	}
	return t.IsSet()
}

// forbid reports each of the texts that is there.
func (r *reader) forbid(message string, texts ...world.Text) {
	for _, t := range texts {
		if t.IsSet() {
			r.problems.Addf(t.Pos, "%s", message)
		}
	}
}

// solid finds a class whose instances can be singled out.
func (r *reader) solid(name world.Text) *Class {
	class := r.item(name)
	if class != nil && class.Unit != nil {
		r.problems.Addf(name.Pos, "%s is a substance, and this takes a class of things", class.Name)
	}
	return class
}

func (r *reader) instance(id world.Text) *Instance {
	inst := r.m.Instances.Find("instance", id, r.problems)
	if inst != nil && inst.Copies() > 0 {
		r.problems.Addf(id.Pos, "%s places many instances, so it can't be named as one", id.Value)
	}
	return inst
}

// point reads three numbers. An absent list is three zeros.
func (r *reader) point(key string, owner world.Pos, texts []world.Text, unit *Unit) (p Point) {
	if texts != nil && len(texts) != len(p) {
		r.problems.Addf(owner, "%s is three numbers, x, y and z, not %d", key, len(texts))
		return p
	}
	for i, t := range texts {
		// Level editors write 1e-16 for zero.
		v, err := r.m.ParseQuantity(t.Value, unit)
		if err != nil && !errors.Is(err, errTooSmall) {
			r.problems.Addf(t.Pos, "%v", err)
		} else if max(v, -v) > maxCoordinate {
			r.problems.Addf(t.Pos, "a coordinate is at most %v either side of 0, not %s", maxCoordinate, t.Value)
		} else {
			p[i] = v
		}
	}
	return p
}

// capacity reads a count of things, or an amount with a unit.
func (r *reader) capacity(t world.Text) (Value, *Unit) {
	if _, name := splitQuantity(t.Value); name != "" && r.m.Unit(name) != nil {
		return r.measure("capacity", t, r.m.Unit(name), 0), r.m.Unit(name)
	}
	return Whole(r.count("capacity", t, 0)), nil
}

func (r *reader) action(name world.Text) int {
	r.m.Actions.Find("action", name, r.problems)
	i, _ := r.m.Actions.Index(name.Value)
	return i
}

// interval reads a time that is more than 0, if there is one.
func (r *reader) interval(t world.Text) time.Duration {
	if d, err := parseDuration(t.Value, r.m.Day.Length); err == nil && d == 0 {
		r.problems.Addf(t.Pos, "this time must be more than 0")
	}
	return r.duration(t)
}

// warn adds a problem that doesn't keep the file from running.
func warn(problems *world.Problems, pos world.Pos, format string, args ...any) {
	*problems = append(*problems, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}
