package layout

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// roomFor finds the room of a thing that has been put down by itself.
func (l *level) roomFor(t *thing) string {
	preferred := ""
	if l.plan.room(t.Space).walled {
		preferred = t.Space
	}
	now := l.plan.roomAt(t.at, preferred)
	// The boxes of rooms without walls may overlap, and moving within both changes nothing.
	if l.plan.isOpen(t.Space) && l.plan.isOpen(now.id) && l.plan.covers(l.plan.room(t.Space).Box, t.at) &&
		l.before.roomAt(oldPosition(t), "").id == now.id {
		return t.Space
	} else if now.id != "" {
		return now.id
	}
	return l.outdoors(t)
}

// outdoors finds the room of a thing that lies in no room's box. A room without walls grows
// to take it in, unless the level keeps other things in the default space.
func (l *level) outdoors(t *thing) string {
	if l.plan.isOpen(t.Space) {
		return t.Space
	}
	if old := l.byID[t.Space]; old != nil && old.removed {
		// What a house held is left in the street that its door led to.
		for _, door := range l.things {
			if i := slices.Index(door.Joins, old.ID); i >= 0 && len(door.Joins) == 2 && l.plan.isOpen(door.Joins[1-i]) {
				return door.Joins[1-i]
			}
		}
	}
	nearest, least := "", math.Inf(1)
	for _, r := range l.plan.rooms {
		if d := l.plan.distance(t.at, l.plan.clamp(t.at, r.Box)); !r.walled && d < least {
			nearest, least = r.id, d
		}
	}
	if nearest == "" || slices.ContainsFunc(l.things, func(other *thing) bool {
		return other.At != nil && other.Space == "" && !other.isDoor()
	}) {
		return ""
	}
	return nearest
}

// enclosure finds the room that a space is in, for one whose entry names one.
func (l *level) enclosure(t *thing) string {
	var best room
	for _, r := range l.plan.rooms {
		if r.Encloses(l.plan.room(t.ID).Box, l.plan.up) && l.byID[r.id].in != t.ID && (best.id == "" || best.Encloses(r.Box, l.plan.up)) {
			best = r
		}
	}
	if best.id == "" && l.plan.isOpen(t.in) {
		return t.in
	}
	return best.id
}

// rearrange brings the rest of the level into line with rooms that have been drawn, moved,
// resized or removed. A room that was drawn takes all that isn't in a room inside it.
func (l *level) rearrange(changed map[string]bool, drawn string) {
	for _, t := range l.things {
		lost := t.in != "" && l.byID[t.in].removed
		switch {
		case t.removed || l.isHeld(t) || !t.own && !lost:
		case t.isSpace():
			if lost {
				t.in = l.enclosure(t)
			}
		case t.isDoor() && l.refit(t, changed):
		case lost:
			t.in = l.roomFor(t)
		case t.on == "":
			was, now := l.before.roomAt(oldPosition(t), t.in), l.plan.roomAt(t.at, cmp.Or(drawn, t.in))
			if now.id != drawn {
				now = l.plan.roomAt(t.at, t.in)
			}
			if was.id != now.id && (changed[now.id] || changed[t.in]) && (now.walled || l.plan.room(t.in).walled) {
				if t.in = now.id; t.in == "" {
					t.in = l.outdoors(t)
				}
			}
		}
	}
}

// hang has a door that was put down join the rooms at the nearest wall. With snap, it is moved onto that.
func (l *level) hang(t *thing, snap bool) {
	wasAtWall := l.before.isBetween(oldPosition(t), t.Joins)
	walls := l.plan.walls(t.at, doorReach)
	switch {
	case t.joins != nil && !wasAtWall && (len(walls) == 0 || !t.class.Door):
		// Stairs and portals join spaces that share no wall.
	case len(walls) > 0:
		// A room without walls follows its door, so there is nothing to snap back to.
		if w := walls[0]; snap && (w.walled || !w.between(t.joins)) {
			t.at = w.at
		}
		t.setJoins(walls[0])
	case !l.stretches(t):
		t.joins = nil
		t.in = l.roomFor(t)
	}
}

func (t *thing) setJoins(w wall) {
	if !w.between(t.joins) {
		t.joins, t.in, t.on = w.sides, "", ""
	}
}

// stretches reports whether a door still reaches both its rooms, because one has no walls and grows to meet it.
func (l *level) stretches(t *thing) bool {
	return slices.ContainsFunc(t.joins, l.plan.isOpen) && !slices.ContainsFunc(t.joins, func(id string) bool {
		r := l.plan.room(id)
		atWall := l.plan.covers(l.plan.grown(r.Box, doorReach), t.at) && !l.plan.covers(l.plan.grown(r.Box, -doorReach), t.at)
		return r.id == "" || r.walled && !atWall
	})
}

// refit keeps a door between two rooms after some rooms have changed, and reports whether
// it has dealt with it. A door that is left with no room on one side joins nothing.
func (l *level) refit(t *thing, changed map[string]bool) bool {
	isChanged := func(id string) bool { return changed[id] }
	walls := l.plan.walls(t.at, doorReach)
	newWall := len(walls) > 0 && slices.ContainsFunc(walls[0].sides, isChanged)
	if t.joins == nil {
		if newWall {
			t.at = walls[0].at
			t.setJoins(walls[0])
		}
		return newWall
	}
	if t.in != "" && l.byID[t.in].removed {
		t.in = ""
	}
	lost := slices.ContainsFunc(t.joins, func(id string) bool { return changed[id] && l.plan.room(id).id == "" })
	touched := slices.ContainsFunc(t.joins, isChanged)
	if !lost && (!touched && !newWall || !l.before.isBetween(oldPosition(t), t.Joins) || l.plan.isBetween(t.at, t.joins)) {
		return true
	}
	if !lost && touched && !slices.ContainsFunc(t.joins, l.plan.isOpen) {
		if at, ok := l.plan.sharedWall(t.at, t.joins); ok {
			t.at = at
			return true
		}
	}
	if len(walls) > 0 {
		t.at = walls[0].at
		t.setJoins(walls[0])
	} else if !l.stretches(t) {
		// It belongs to the room in whose wall it stands, and so comes along if that is moved back.
		sides := t.joins
		t.joins = nil
		t.in = l.roomFor(t)
		for _, id := range sides {
			if r := l.plan.room(id); r.walled && l.plan.covers(r.Box, t.at) {
				t.in = id
			}
		}
	}
	return true
}

// join sets what a door joins by name. It goes to a wall that the two share, if they do.
func (l *level) join(args Args) error {
	if args.Joins != nil && (len(args.Joins) != 2 || len(l.plan.inOrder(args.Joins...)) != 2) {
		return errors.New("a door joins two different spaces")
	}
	for _, id := range args.IDs {
		t := l.byID[id]
		if t.isSpace() || t.Copies > 0 {
			return fmt.Errorf("%s can't join spaces, since it is a space or places many", id)
		}
		if t.joins, t.in, t.on = args.Joins, "", ""; t.joins == nil {
			t.in = l.roomFor(t)
			continue
		}
		t.at[l.plan.up] = l.floorUnder(t)
		if !l.plan.isBetween(t.at, t.joins) {
			t.at, _ = l.plan.sharedWall(t.at, t.joins)
		}
	}
	return nil
}

// resize gives one instance an extent or, with no size, takes its own away.
func (l *level) resize(args Args) error {
	t, now, err := l.retype(args.IDs, "extent", args.Size)
	if err != nil || l.plan.room(t.ID).id == "" || now.Bounds == nil {
		return err
	}
	if slices.ContainsFunc(now.Extent, func(v float64) bool { return v < 0 }) || now.Extent != nil && now.Bounds.Area(l.plan.up) == 0 {
		return errors.New("a room needs a width and a depth, and no size is negative")
	}
	old := l.plan.room(t.ID)
	l.plan.rooms[slices.Index(l.plan.rooms, old)] = room{t.ID, now.Extent != nil, *now.Bounds}
	for _, door := range l.things {
		if !door.own || !slices.Contains(door.Joins, t.ID) || !l.before.isBetween(door.at, door.Joins) || now.Extent == nil {
			continue
		}
		// A door stays in the wall that it was in: the nearest.
		axis, edge, least := 0, 0.0, math.Inf(1)
		for _, i := range l.plan.axes() {
			for _, side := range []struct{ from, to float64 }{{old.Min[i], now.Bounds.Min[i]}, {old.Max[i], now.Bounds.Max[i]}} {
				if d := math.Abs(door.at[i] - side.from); d < least {
					axis, edge, least = i, side.to, d
				}
			}
		}
		if least <= doorReach && slices.Contains(door.MovesWith, t.ID) {
			door.at = l.plan.clamp(door.at, *now.Bounds)
			door.at[axis] = edge
			door.at = door.at.plus(Vector{})
		}
	}
	l.rearrange(map[string]bool{t.ID: true}, "")
	return nil
}
