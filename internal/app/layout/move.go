package layout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/kbd/kbd/engine/outline"
)

// move moves things by a distance, as a drag does, or one thing to a typed position.
func (l *level) move(args Args) error {
	if (args.By == nil) == (args.To == nil) {
		return errors.New("move takes either by or to")
	} else if args.By != nil {
		l.shift(args.IDs, *args.By, true)
		return nil
	}
	t, now, err := l.retype(args.IDs, "at", args.To)
	if err != nil {
		return err
	}
	t.At, l.entries[t.ID] = now.At, set(map[string]any{"at": args.To}).Value
	l.shift(args.IDs, Vector(now.At).minus(t.at), false)
	return nil
}

// retype writes three typed values into one instance's entry, and returns how the engine reads that.
func (l *level) retype(ids []string, key string, values []Scalar) (*thing, outline.Instance, error) {
	if len(ids) != 1 {
		return nil, outline.Instance{}, errors.New("a position or a size is for one instance")
	}
	t := l.byID[ids[0]]
	if !t.own {
		return nil, outline.Instance{}, fmt.Errorf("%s comes from %s; open that file to change it", t.ID, t.File)
	}
	edit := set(values, "instances", t.ID, key)
	if values == nil {
		edit = unset(edit.Path...)
	}
	l.edits = append(l.edits, edit)
	now, _, err := l.try(edit)
	return t, now, err
}

// shift moves things with all that goes along. With snap, a door goes onto the wall that it comes near.
func (l *level) shift(ids []string, by Vector, snap bool) {
	all, roots := l.carried(ids)
	changed := map[string]bool{}
	for i, r := range l.plan.rooms {
		if all[r.id] {
			l.plan.rooms[i].Box, changed[r.id] = shifted(r.Box, by), true
		}
	}
	for id := range all {
		l.byID[id].at = l.byID[id].at.plus(by)
		if floor, rests := l.floors[id]; rests {
			l.floors[id] = floor + by[l.plan.up]
		}
	}
	for _, t := range roots {
		if l.isHeld(t) {
			l.floors[t.ID] = l.floorUnder(t)
		}
		if by[l.plan.up] != 0 {
			delete(l.floors, t.ID) // Its height is as the designer wants it.
		}
		switch t.on = ""; {
		case t.isSpace() && t.in != "":
			t.in = l.enclosure(t)
		case t.isDoor():
			l.hang(t, snap)
		case !t.isSpace():
			t.in = l.roomFor(t)
		}
	}
	if len(changed) > 0 {
		l.rearrange(changed, "")
	}
	for _, t := range roots {
		if by[l.plan.up] == 0 && !t.isSpace() && t.joins == nil {
			l.drop(t)
		}
	}
}

// put puts things into a holder or a room by its name. With none, they come out of their holders.
func (l *level) put(args Args) error {
	to := l.byID[args.In]
	if args.In != "" && (to == nil || to.Copies > 0) {
		return fmt.Errorf("there is no room or holder %.100q", args.In)
	}
	for _, id := range args.IDs {
		t := l.byID[id]
		switch all, _ := l.carried([]string{id}); {
		case all[args.In]:
			return fmt.Errorf("%s can't go into itself, or into what it carries", id)
		case t.joins != nil || t.isSpace() && to != nil && !to.isSpace():
			return fmt.Errorf("%s stays where it is: it is a space, or joins two", id)
		case to == nil && t.isSpace():
			t.in = ""
		case to == nil && !l.isHeld(t) && l.plan.room(t.in).walled && l.plan.covers(l.plan.room(t.in).Box, t.at):
			return fmt.Errorf("%s lies within the walls of %s; move it out of them", id, t.in)
		case to == nil && l.isHeld(t):
			l.shift([]string{id}, Vector{}, false)
		case to == nil || !to.isSpace() || t.isSpace():
			t.in, t.on = args.In, ""
		default:
			spot, ok := l.spotIn(l.plan.room(to.ID), t.at)
			if !ok {
				return fmt.Errorf("other rooms take up all of %s", to.ID)
			}
			l.shift([]string{id}, spot.minus(t.at), false)
			t.in, t.joins = to.ID, nil
		}
	}
	return nil
}

// spotIn finds a point of a room, and of no room inside it, that is near p.
func (l *level) spotIn(r room, p Vector) (Vector, bool) {
	const steps = 8
	inner, y := l.plan.grown(r.Box, -doorReach/2.0), 3-l.plan.up
	if p[l.plan.up] < r.Min[l.plan.up] || p[l.plan.up] >= r.Max[l.plan.up] {
		p[l.plan.up] = l.floorOf(r)
	}
	spots := []Vector{p, l.plan.clamp(p, inner)}
	for i := range (steps + 1) * (steps + 1) {
		q := p
		q[0] = inner.Min[0] + (inner.Max[0]-inner.Min[0])*float64(i/(steps+1))/steps
		q[y] = inner.Min[y] + (inner.Max[y]-inner.Min[y])*float64(i%(steps+1))/steps
		spots = append(spots, q)
	}
	slices.SortStableFunc(spots, func(a, b Vector) int { return cmp.Compare(l.plan.distance(p, a), l.plan.distance(p, b)) })
	i := slices.IndexFunc(spots, func(q Vector) bool { return l.plan.roomAt(q, r.id).id == r.id })
	return spots[max(i, 0)], i >= 0
}

// floorOf is the height at which things stand in a room: that of its lowest, or else the
// ground if the room reaches it, or else the bottom of its box.
func (l *level) floorOf(r room) float64 {
	var heights []float64
	for _, t := range l.things {
		if t.In == r.id && t.At != nil && !t.isSpace() {
			heights = append(heights, t.Position[l.plan.up])
		}
	}
	switch {
	case r.Min[l.plan.up] <= 0 && r.Max[l.plan.up] >= 0:
		return 0
	case heights != nil:
		return slices.Min(heights)
	}
	return r.Min[l.plan.up]
}

// remove deletes things, with their parts and relations. What they held or bore stays behind.
func (l *level) remove(args Args) error {
	for _, id := range args.IDs {
		l.byID[id].removed = true
	}
	for _, t := range l.things {
		for part := t; part.Part && part.In != "" && !t.removed; part = l.byID[part.In] {
			t.removed = l.byID[part.In].removed
		}
	}
	changed := map[string]bool{}
	l.plan.rooms = slices.DeleteFunc(l.plan.rooms, func(r room) bool {
		changed[r.id] = l.byID[r.id].removed
		return changed[r.id]
	})
	for _, t := range l.things {
		if t.on != "" && l.byID[t.on].removed {
			t.on = ""
		}
		for !t.removed && l.isHeld(t) && l.byID[t.in].removed {
			holder := l.byID[t.in]
			if l.floors[t.ID], t.in = l.floorUnder(t), holder.In; holder.joins != nil {
				t.in = l.roomFor(t) // A door is in neither of its rooms.
			}
		}
	}
	l.rearrange(changed, "")
	for i := len(l.relations) - 1; i >= 0; i-- {
		if from, _, to := l.relation(i); from != nil && from.removed || to != nil && to.removed {
			l.edits = append(l.edits, unset("relations", strconv.Itoa(i)))
		}
	}
	return l.keepClasses()
}

// keepClasses declares the class of an asset whose last instance is being removed, if stock
// or a rule still names it.
func (l *level) keepClasses() error {
	orphans := map[string]outline.Class{}
	for _, t := range l.things {
		if t.removed && t.class.Model == t.Class && t.Class != "" {
			orphans[t.Class] = t.class
		}
	}
	if len(orphans) == 0 {
		return nil
	}
	d, err := l.save()
	if err != nil {
		return err
	}
	_, problems, err := l.check(d.Bytes())
	for _, p := range problems {
		var name string
		if _, err := fmt.Sscanf(p.Message, "unknown class %q", &name); err == nil && orphans[name].Name != "" {
			l.edits = append(l.edits, set(name, "classes", name, "asset"))
			delete(orphans, name)
		}
	}
	return err
}
