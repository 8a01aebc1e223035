package layout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/draft"
)

// A level is a draft's instances while an operation changes them.
type level struct {
	draft   *draft.Draft
	check   Checker
	things  []*thing
	byID    map[string]*thing
	classes map[string]outline.Class
	// before is the floorplan as the file has it, and plan as it is going to be.
	before, plan floorplan
	// entries and relations are the file's own, as written.
	entries   map[string]json.RawMessage
	relations []json.RawMessage
	// edits are made before those that follow from the things' changes.
	edits []draft.Edit
	// floors has, for each thing that should rest on a surface, the height that it falls to if it doesn't.
	floors map[string]float64
}

// A thing is an instance as the file has it, and the place that it is going to have.
type thing struct {
	outline.Instance
	class outline.Class
	at    Vector
	// in is its space or holder, and on the surface that it stays on.
	in, on  string
	joins   []string
	own     bool // False for one from an included file.
	removed bool
}

func (t *thing) isSpace() bool { return slices.Contains(t.class.Lineage, "space") }

// isDoor reports whether the thing joins rooms, or would on a wall.
func (t *thing) isDoor() bool { return t.joins != nil || t.class.Door && t.Copies == 0 && !t.isSpace() }

// maxCoordinate is the engine's limit.
const maxCoordinate = 1e9

func load(d *draft.Draft, check Checker) (*level, error) {
	o, _, err := check(d.Bytes())
	if err != nil {
		return nil, err
	} else if o == nil {
		return nil, errors.New("the file has mistakes that have to be mended first")
	}
	l := &level{draft: d, check: check, byID: map[string]*thing{}, classes: map[string]outline.Class{}, floors: map[string]float64{}}
	var doc map[string]json.RawMessage
	data, err := d.MarshalJSON()
	if err = cmp.Or(err, json.Unmarshal(data, &doc)); err != nil {
		return nil, err
	}
	// A section that is absent or of the wrong shape has no entries.
	_, _ = json.Unmarshal(doc["instances"], &l.entries), json.Unmarshal(doc["relations"], &l.relations)
	for _, c := range o.Classes {
		l.classes[c.Name] = c
	}
	l.plan.up = slices.Index([]string{"x", "y", "z"}, o.Up)
	for _, inst := range o.Instances {
		l.add(inst, l.classes[inst.Class]).own = inst.File == d.Name()
	}
	l.before = floorplan{slices.Clone(l.plan.rooms), l.plan.up}
	for _, t := range l.things {
		if t.On != "" && t.own {
			l.floors[t.ID] = l.floorUnder(t)
		}
	}
	return l, nil
}

func (l *level) add(inst outline.Instance, class outline.Class) *thing {
	t := &thing{Instance: inst, class: class, at: Vector(inst.Position), in: inst.In, on: inst.On, joins: inst.Joins, own: true}
	l.things, l.byID[t.ID] = append(l.things, t), t
	if t.isSpace() && t.Bounds != nil {
		l.plan.rooms = append(l.plan.rooms, room{t.ID, t.Extent != nil, *t.Bounds})
	}
	return t
}

// isHeld reports whether a thing is in a holder, such as a chest, so that its own at doesn't count.
func (l *level) isHeld(t *thing) bool { return t.in != "" && !l.byID[t.in].isSpace() }

// floorUnder is the height of the lowest surface that bears a thing or its holder, or else its own.
func (l *level) floorUnder(t *thing) float64 {
	for range l.things { // No chain is longer.
		below := l.byID[cmp.Or(t.On, t.In)]
		if below == nil || below.isSpace() {
			break
		}
		t = below
	}
	return t.Position[l.plan.up]
}

// carried returns the things with all that goes along, and those among them that nothing else carries.
func (l *level) carried(ids []string) (all map[string]bool, roots []*thing) {
	riders := map[string][]string{}
	for _, t := range l.things {
		for _, parent := range t.MovesWith {
			riders[parent] = append(riders[parent], t.ID)
		}
	}
	all, rides := map[string]bool{}, map[string]bool{}
	for queue := slices.Clone(ids); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !all[id] {
			all[id], queue = true, append(queue, riders[id]...)
			for _, rider := range riders[id] {
				rides[rider] = true
			}
		}
	}
	for _, t := range l.things {
		if all[t.ID] && !rides[t.ID] {
			roots = append(roots, t)
		}
	}
	return all, roots
}

// save writes the changes into the draft's text.
func (l *level) save() (*draft.Draft, error) {
	edits := l.edits
	for _, t := range l.things {
		changes := l.changes(t)
		if len(changes) > 0 && !t.own {
			return nil, fmt.Errorf("that would change %s, which comes from %s; open that file to change it", t.ID, t.File)
		} else if !(max(slices.Max(t.at[:]), -slices.Min(t.at[:])) <= maxCoordinate) {
			return nil, fmt.Errorf("%s would lie more than %g m from the origin", t.ID, float64(maxCoordinate))
		}
		edits = append(edits, changes...)
	}
	if len(edits) == 0 {
		return l.draft, nil
	}
	return l.draft.Apply(edits...)
}

func (l *level) changes(t *thing) (edits []draft.Edit) {
	if t.removed {
		return []draft.Edit{unset("instances", t.ID)}
	}
	write := func(key string, value any, present bool) {
		if present {
			edits = append(edits, set(value, "instances", t.ID, key))
		} else {
			edits = append(edits, unset("instances", t.ID, key))
		}
	}
	if t.in != t.In {
		write("in", t.in, t.in != "")
		for _, key := range []string{"part_of", "into", "offset"} {
			// These say where it is in its holder.
			if holder := l.byID[t.In]; holder != nil && !holder.isSpace() {
				write(key, nil, false)
			}
		}
	}
	if !slices.Equal(t.joins, t.Joins) {
		write("joins", t.joins, t.joins != nil)
	}
	if !l.isHeld(t) && !slices.Equal(t.at[:], t.At) {
		// A coordinate that stays the same stays as it is written, such as 50 cm.
		var entry struct{ At []string }
		kept := json.Unmarshal(l.entries[t.ID], &entry) == nil && len(entry.At) == len(t.at) && t.At != nil
		at := make([]string, len(t.at))
		for i, v := range t.at {
			if at[i] = strconv.FormatFloat(v, 'f', -1, 64); kept && v == t.At[i] {
				at[i] = entry.At[i]
			}
		}
		write("at", at, true)
	}
	return edits
}

// finish saves the changes, and then asks the engine what has come to rest. Whatever is left
// in the air is put on another surface, or else on the floor.
func (l *level) finish() (*draft.Draft, error) {
	// A tray that falls can leave its own dishes in the air, so there are a few rounds.
	const rounds = 4
	for round := 0; ; round++ {
		for _, t := range l.things {
			if t.on != "" && !l.isHeld(t) {
				t.in = l.roomUnder(t)
			}
		}
		d, err := l.save()
		if err != nil || d == l.draft || len(l.floors) == 0 || round == rounds {
			return d, err
		}
		floors := l.floors
		if l, err = load(d, l.check); err != nil {
			return nil, err
		}
		l.floors = floors
		for _, t := range l.things {
			if floor, rested := floors[t.ID]; rested && t.On == "" && !l.isHeld(t) && t.joins == nil && t.at[l.plan.up] != floor {
				t.in = l.roomFor(t)
				if l.setHeight(t, floor); round == 0 {
					l.land(t)
				}
			}
		}
	}
}

// roomUnder is the room of the lowest surface that a thing stays on. The engine rests a
// thing only on a surface of its own room.
func (l *level) roomUnder(t *thing) string {
	for range l.things {
		below := l.byID[t.on]
		if below == nil || below.removed || l.isHeld(below) {
			break
		}
		t = below
	}
	return t.in
}
