package layout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/draft"
)

// reserved are the words that mean something else in an expression, and so make poor ids.
var reserved = strings.Fields("self actor tool target it judge subject other and or not in let nil matches contains startsWith endsWith true false")

var (
	notInID      = regexp.MustCompile(`[^\pL\pN]+`)
	notInWord    = regexp.MustCompile(`\PL+`)
	pathOrSuffix = regexp.MustCompile(`^.*[\\/]|\.\w+$`)
	numbered     = regexp.MustCompile(`_\d+$`)
)

// freeID makes a plain word of a name, with a number if that is taken.
func (l *level) freeID(wish string) string {
	wish = cmp.Or(strings.Trim(notInID.ReplaceAllString(wish, "_"), "_"), "thing")
	if !plainID.MatchString(wish) {
		wish = "item_" + wish
	}
	id := wish
	for n := 2; l.byID[id] != nil || l.entries[id] != nil || slices.Contains(reserved, id); n++ {
		id = wish + "_" + strconv.Itoa(n)
	}
	return id
}

// wordFor picks the word of an asset's name that says what it is: its concept's, or else the last.
func wordFor(asset, concept string) string {
	name := strings.ToLower(pathOrSuffix.ReplaceAllString(asset, ""))
	if word, _, _ := strings.Cut(concept, "."); word != "" && strings.Contains(name, word) {
		return word
	}
	words := slices.DeleteFunc(notInWord.Split(name, -1), func(w string) bool { return utf8.RuneCountInString(w) < 3 })
	return append([]string{""}, words...)[len(words)]
}

// try makes an edit within one instance's entry on a copy of the draft, and returns how the
// engine reads that instance. A mistake in what was written is an error.
func (l *level) try(edit draft.Edit) (inst outline.Instance, class outline.Class, err error) {
	d, err := l.draft.Apply(edit)
	if err != nil {
		return inst, class, err
	}
	o, problems, err := l.check(d.Bytes())
	if err != nil {
		return inst, class, err
	}
	for _, p := range problems {
		if path := d.PathAt(p.Pos); !p.Warning && len(path) >= len(edit.Path) && slices.Equal(path[:len(edit.Path)], edit.Path) {
			return inst, class, errors.New(p.Message)
		}
	}
	if o != nil {
		if i := slices.IndexFunc(o.Instances, func(i outline.Instance) bool { return i.ID == edit.Path[1] }); i >= 0 {
			if c := slices.IndexFunc(o.Classes, func(c outline.Class) bool { return c.Name == o.Instances[i].Class }); c >= 0 {
				class = o.Classes[c]
			}
			return o.Instances[i], class, nil
		}
	}
	return inst, class, fmt.Errorf("the file can't be read with that in it: %w", problems.Err())
}

// create adds an instance, which the engine has read at the origin, at a point.
func (l *level) create(id string, entry any, inst outline.Instance, class outline.Class, at Vector) *thing {
	l.edits = append(l.edits, set(entry, "instances", id))
	at = at.plus(Vector{})
	if r := l.plan.roomAt(at, ""); r.id != "" && at[l.plan.up] == 0 {
		at[l.plan.up] = l.floorOf(r)
	}
	fresh := outline.Instance{ID: id, Position: at[:], Extent: inst.Extent}
	if inst.Bounds != nil {
		fresh.Bounds = new(shifted(*inst.Bounds, at))
	}
	t := l.add(fresh, class)
	switch {
	case t.isSpace():
		l.rearrange(map[string]bool{id: true}, id)
	case t.isDoor():
		l.hang(t, true)
	default:
		t.in = l.roomFor(t)
		l.land(t)
	}
	return t
}

// candidate is an asset or a class, with what an instance of it would be in this level.
type candidate struct {
	entry map[string]string
	inst  outline.Instance
	class outline.Class
}

func (l *level) candidate(key, name string) (c candidate, err error) {
	c.entry = map[string]string{key: name}
	c.inst, c.class, err = l.try(set(c.entry, "instances", l.freeID("new")))
	return c, err
}

func (l *level) createFrom(c candidate, at Vector) *thing {
	word := c.entry["class"]
	if word == "" || word == c.class.Model {
		word = wordFor(cmp.Or(word, c.entry["asset"]), c.class.Concept)
	}
	return l.create(l.freeID(word), c.entry, c.inst, c.class, at)
}

// place adds an instance of an asset or a class. Its entry has only that and its place.
func (l *level) place(args Args) error {
	if (args.Asset == "") == (args.Class == "") {
		return errors.New("place takes either an asset or a class")
	}
	key := "asset"
	if args.Class != "" {
		key = "class"
	}
	c, err := l.candidate(key, args.Asset+args.Class)
	if err == nil {
		l.createFrom(c, *args.At)
	}
	return err
}

// addRoom adds a space with its middle at a point.
func (l *level) addRoom(args Args) error {
	id := l.freeID("room")
	inst, class, err := l.try(set(map[string]any{"class": "space", "extent": args.Size}, "instances", id))
	if err != nil {
		return err
	} else if inst.Extent == nil || min(inst.Extent[0], inst.Extent[3-l.plan.up]) < 1 {
		return errors.New("a room is at least a metre each way")
	}
	// The keys come out in this order, and the position is filled in later.
	l.create(id, map[string]any{"class": "space"}, inst, class, *args.At)
	l.edits = append(l.edits, set(args.At, "instances", id, "at"), set(args.Size, "instances", id, "extent"))
	return nil
}

// maxDoorAssets is how many assets addDoor tries.
const maxDoorAssets = 8

// addDoor puts a door into the wall between two rooms. It is of a class of doors that the level
// uses, or else of the first asset that is a door once it is baked, or else a plain door.
func (l *level) addDoor(args Args) error {
	if len(l.plan.walls(*args.At, doorReach)) == 0 {
		return errors.New("a door goes on a wall that has a room on each side")
	}
	var choices [][2]string
	for _, t := range slices.Backward(l.things) {
		var entry struct{ Asset, Class string }
		if json.Unmarshal(l.entries[t.ID], &entry) == nil && t.class.Door && entry.Asset == "" && entry.Class != "" {
			choices = append(choices, [2]string{"class", entry.Class})
			break
		}
	}
	for _, asset := range append(args.Assets[:min(len(args.Assets), maxDoorAssets)], "door") {
		choices = append(choices, [2]string{"asset", asset})
	}
	for _, choice := range choices {
		if c, err := l.candidate(choice[0], choice[1]); err != nil {
			return err
		} else if c.class.Door {
			l.createFrom(c, *args.At)
			return nil
		}
	}
	return errors.New("none of the assets is a door")
}

// duplicate copies things with all that they carry, and the relations among those, to a free spot nearby.
func (l *level) duplicate(args Args) error {
	all, _ := l.carried(args.IDs)
	for _, t := range l.things {
		// A door that is shared with a neighbour stays the neighbour's.
		if t.joins != nil && !slices.Contains(args.IDs, t.ID) && slices.ContainsFunc(t.MovesWith, func(id string) bool { return !all[id] }) {
			delete(all, t.ID)
		}
	}
	by := l.freeSpot(all)
	originals := slices.DeleteFunc(slices.Clone(l.things), func(t *thing) bool { return !all[t.ID] })
	copies := map[string]string{}
	for _, t := range originals {
		if !t.own {
			return fmt.Errorf("%s comes from %s; open that file to copy it", t.ID, t.File)
		}
		copies[t.ID] = l.freeID(numbered.ReplaceAllString(t.ID, ""))
		l.entries[copies[t.ID]] = l.entries[t.ID]
	}
	var moved []string
	for _, t := range originals {
		c := l.copyOf(t, copies)
		// A copy of what is in a chest is in the chest too.
		if !l.isHeld(t) || t.Part && !all[t.In] {
			moved = append(moved, c.ID)
		}
	}
	for i := range l.relations {
		if from, kind, to := l.relation(i); from != nil && to != nil && all[from.ID] && all[to.ID] {
			l.edits = append(l.edits, set([]string{copies[from.ID], kind, copies[to.ID]}, "relations", "-"))
		}
	}
	l.before.rooms = append(l.before.rooms, l.plan.rooms[len(l.before.rooms):]...)
	l.shift(moved, by, true)
	return nil
}

// copyOf adds a copy in the original's place, which names the other copies where that names their originals.
func (l *level) copyOf(t *thing, copies map[string]string) *thing {
	copied := func(id string) string { return cmp.Or(copies[id], id) }
	inst := t.Instance
	inst.ID, inst.In, inst.On, inst.Space, inst.Joins, inst.MovesWith = copies[t.ID], copied(t.In), copied(t.On), copied(t.Space), nil, nil
	for _, id := range t.Joins {
		inst.Joins = append(inst.Joins, copied(id))
	}
	for _, id := range t.MovesWith {
		inst.MovesWith = append(inst.MovesWith, copied(id))
	}
	l.edits = append(l.edits, set(l.entries[t.ID], "instances", inst.ID))
	if inst.In != t.In && t.Part {
		l.edits = append(l.edits, set(inst.In, "instances", inst.ID, "part_of"))
	} else if inst.In != t.In {
		l.edits = append(l.edits, set(inst.In, "instances", inst.ID, "in"))
	}
	if inst.Joins != nil {
		l.edits = append(l.edits, set(inst.Joins, "instances", inst.ID, "joins"))
	}
	if floor, rests := l.floors[t.ID]; rests {
		l.floors[inst.ID] = floor
	}
	return l.add(inst, t.class)
}

// freeSpot finds how far to move copies of some things, so that no copied room overlaps
// another, and no copied surface is near enough to another to swap dishes with it.
func (l *level) freeSpot(ids map[string]bool) Vector {
	var whole *outline.Box
	var taken []outline.Box
	rooms := slices.ContainsFunc(l.plan.rooms, func(r room) bool { return ids[r.id] })
	for _, t := range l.things {
		box := outline.Box{Min: t.at, Max: t.at}
		if t.isSpace() && t.Bounds != nil && rooms {
			// Rooms with walls may touch. Others keep a way free between them.
			if box = *t.Bounds; t.Extent == nil && ids[t.ID] {
				box = l.plan.grown(box, doorReach)
			}
		} else if t.class.Supports != nil && !rooms {
			box = l.plan.grown(box, t.class.Supports.Within+0.25)
		} else {
			continue
		}
		if t.Extent != nil || !t.isSpace() || !l.surrounds(t, ids) {
			taken = append(taken, box)
		}
		if !ids[t.ID] {
			continue
		}
		for i := 0; whole != nil && i < len(box.Min); i++ {
			box.Min[i], box.Max[i] = min(box.Min[i], whole.Min[i]), max(box.Max[i], whole.Max[i])
		}
		whole = &box
	}
	y := 3 - l.plan.up
	if whole == nil {
		by := Vector{0.5}
		by[y] = map[int]float64{1: -0.5, 2: 0.5}[y] // Down the map.
		return by
	}
	middle := Vector{(whole.Min[0] + whole.Max[0]) / 2, (whole.Min[1] + whole.Max[1]) / 2, (whole.Min[2] + whole.Max[2]) / 2}
	home := l.plan.roomAt(middle, "")
	var free []Vector
	const rings = 50
	for i := range 4 * rings {
		var by Vector
		axis := l.plan.axes()[i%2]
		by[axis] = max(whole.Max[axis]-whole.Min[axis], 0.5) * float64((i/4+1)*(1-i&2))
		there := shifted(*whole, by)
		if slices.ContainsFunc(taken, func(b outline.Box) bool { return l.plan.overlap(b, there) && !b.Encloses(there, l.plan.up) }) {
			continue
		}
		// Furniture stays in its room if there is space.
		if free = append(free, by); rooms || l.plan.roomAt(middle.plus(by), home.id).id == home.id {
			return by
		}
	}
	return append(free, Vector{(whole.Max[0] - whole.Min[0]) * (rings + 1)})[0]
}

// surrounds reports whether a space lies outside a door of some things, as a street does.
func (l *level) surrounds(space *thing, ids map[string]bool) bool {
	return !ids[space.ID] && slices.ContainsFunc(l.things, func(door *thing) bool { return ids[door.ID] && slices.Contains(door.joins, space.ID) })
}

// relation reads one of the file's own relations. An end that names no instance is nil.
func (l *level) relation(i int) (from *thing, kind string, to *thing) {
	var r [3]string
	_ = json.Unmarshal(l.relations[i], &r) // One of another shape names nothing.
	return l.byID[r[0]], r[1], l.byID[r[2]]
}
