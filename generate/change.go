package generate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

// Change furnishes one room of a level, around what is there, and then applies o.Filters to the whole. The file is the
// text as it was read, with what it includes. With no room it only applies the filters. The room is furnished as o.Place or
// else as its id says, and o.People is how many it is for. All else in the text stays as it is written.
func (g *Generator) Change(text []byte, file *world.File, room string, o Options) (*Level, error) {
	if room == "" && len(o.Filters) == 0 {
		return nil, errors.New("name a room to furnish, or a filter")
	}
	if room != "" && strings.TrimSpace(o.Place) == "" {
		if o.Place = g.rules().placeIn(room); o.Place == "" && slices.ContainsFunc(file.Instances, func(i *world.Instance) bool { return i.ID.Value == room }) {
			return nil, fmt.Errorf("the id %.80q doesn't say what sort of room it is; name a place, such as kitchen", room)
		}
	}
	c, p, err := g.start(o)
	if err != nil {
		return nil, err
	}
	e, err := g.read(c, text, file)
	if err != nil {
		return nil, err
	}
	out := &Level{}
	if room != "" {
		if out.Notes, err = e.furnish(room, p, o.People); err != nil {
			return nil, err
		}
		out.Place, out.Notes = p.name, append(out.Notes, c.advice(o.Place, p)...)
	}
	return out, e.finish(out, o.Filters)
}

// finish applies filters to a level that has just been laid out.
func (g *Generator) finish(c *chooser, l *Level, o Options) error {
	file, err := g.parse(l.Text, o.Include)
	if err != nil {
		return err
	}
	c.random = rand.New(rand.NewPCG(o.Seed, 1))
	e, err := g.read(c, l.Text, file)
	if err != nil {
		return err
	}
	return e.finish(l, o.Filters)
}

// furnish furnishes a room as a place, and tells what it needs and has no room for.
func (e *existing) furnish(id string, p *place, people *int) (notes []string, err error) {
	var ids []string
	for _, r := range e.rooms {
		ids = append(ids, r.id)
	}
	i := slices.Index(ids, id)
	switch {
	case len(ids) == 0:
		return nil, errors.New("the level has no rooms; a room is an instance of the class space, with an extent")
	case i < 0:
		return nil, unknown("room", id, ids)
	case len(p.buildings) > 0:
		return nil, fmt.Errorf("a room can't be furnished as a %s, which is a settlement", p.name)
	case !p.isRoom():
		p = e.place[p.rooms[0].name]
	}
	r := e.rooms[i]
	if side := min(r.bounds.w(), r.bounds.d()); side < 1 || max(r.bounds.w(), r.bounds.d()) > 200 {
		return nil, fmt.Errorf("%s needs an extent that is from 1 to 200 m each way, to be furnished", id)
	}
	for _, other := range e.rooms { // A room within it is no part of its floor.
		if other != r && r.bounds.contains(other.bounds) && math.Abs(other.y-r.y) < 1 && other.bounds.area() > 0 {
			r.pieces = append(r.pieces, &piece{choice: choice{thing: &thing{}, rule: e.placement["wall"]}, box: other.bounds, y: r.y, extent: size{h: other.height}, old: true})
		}
	}
	e.suit(p)
	r.place, r.users = p, *cmp.Or(people, new(e.capacity(r, p)))
	return e.fill(r)
}

// fill gives a room what its place needs and, if it then has one of each need, the rest.
func (e *existing) fill(r *room) (notes []string, err error) {
	newFurnisher(e.chooser, r).seatOld()
	needs := e.order(r, r.place.needs, true, r.inner.area())
	order := slices.Concat(needs, e.order(r, counts(r.place.has, false), false, 0))
	lacks := func(it item) bool {
		return !slices.ContainsFunc(r.pieces, func(p *piece) bool { return p.rule == it.rule || p.old && p.is(it.rule) })
	}
	before := *r
	f := newFurnisher(e.chooser, r)
	missing := f.furnish(withoutSmall(order))
	if slices.ContainsFunc(missing, lacks) { // Start again, with one of each need before a second of any.
		*r = before
		f = newFurnisher(e.chooser, r)
		var firsts, others []item
		for _, it := range withoutSmall(needs) {
			if lacks(it) && !slices.ContainsFunc(firsts, func(first item) bool { return first.rule == it.rule }) {
				firsts = append(firsts, it)
			} else {
				others = append(others, it)
			}
		}
		if missing = f.furnish(firsts); len(missing) == 0 {
			missing = f.furnish(others)
		} else if len(missing) == len(r.place.needs) {
			return nil, fmt.Errorf("%s can't be furnished as %s: it has no room for the %s", r.id, withArticle(r.place.name), spaced(missing[0].rule.name))
		}
	}
	for _, it := range missing {
		which := "another"
		if lacks(it) {
			which = "the"
		}
		notes = append(notes, fmt.Sprintf("%s has no room for %s %s", r.id, which, spaced(it.rule.name)))
	}
	if !slices.ContainsFunc(missing, lacks) {
		f.finish(order)
	}
	return slices.Compact(notes), nil
}

// capacity is how many people a room of this size is for.
func (e *existing) capacity(r *room, p *place) int {
	const areaEach = 2 // The least square metres to a person.
	empty := &room{place: p}
	for empty.users = 2; empty.users <= min(200, 3*holds(p), int(r.inner.area()/areaEach)); empty.users += 1 + empty.users/8 {
		if demandOf(empty, slices.Concat(e.order(empty, p.needs, true, 0), e.order(empty, counts(p.has, false), false, 0))).area > max(r.inner.area(), p.Area) {
			break
		}
		r.users = empty.users
	}
	return r.users
}

// seatOld gives seats to the level's own tables and desks that have none.
func (f *furnisher) seatOld() {
	for _, table := range f.pieces {
		seat := f.seatFor(table.rule, f.place, false)
		if seat == nil || math.Mod(table.yaw, 90) != 0 || slices.ContainsFunc(f.pieces, func(p *piece) bool { return p.host == table && p.y == table.y }) {
			continue
		}
		sized := *table.thing
		sized.size = table.extent
		for _, p := range seatsAt(choice{thing: &sized, rule: table.rule}, *seat) {
			p.move(table.turn(), table.at)
			if p.y, p.host = f.y, table; f.fits(p) {
				f.add(p)
			}
		}
	}
}

func (e *existing) set(value any, path ...string) {
	e.edits = append(e.edits, draft.Edit{Op: draft.Set, Path: path, Value: json.RawMessage(render(value, true))})
}

// finish applies filters, and writes all that has changed into the text.
func (e *existing) finish(l *Level, filters []string) error {
	for _, name := range filters {
		e.apply(e.filter(name))
	}
	var added []*piece
	for _, r := range e.rooms {
		added = append(added, slices.DeleteFunc(slices.Clone(r.pieces), func(p *piece) bool { return p.old || p.removed })...)
	}
	edited := slices.DeleteFunc(slices.Clone(e.pieces), func(p *piece) bool { return !p.edited || p.removed })
	e.out.prepare(slices.Concat(added, edited), affordance.SceneOf(e.file))
	for _, p := range added {
		e.set(e.out.piece(p), "instances", p.id)
	}
	for _, p := range edited {
		e.rewrite(p)
	}
	gone := map[string]bool{}
	for _, p := range e.pieces {
		if gone[p.id] = p.removed; p.removed {
			e.edits = append(e.edits, draft.Edit{Op: draft.Delete, Path: []string{"instances", p.id}})
			isPerson := p.rule.name == "person"
			l.People, l.Things = max(0, l.People-b2i(isPerson)), max(0, l.Things-b2i(!isPerson))
		}
	}
	own := slices.DeleteFunc(slices.Clone(e.file.Relations), func(r []world.Text) bool { return len(r) < 3 || r[0].Pos.File != e.file.Pos.File })
	left := len(own)
	for i, r := range slices.Backward(own) {
		if gone[r[0].Value] || gone[r[2].Value] {
			path := []string{"relations", strconv.Itoa(i)}
			if left--; left == 0 {
				path = path[:1]
			}
			e.edits = append(e.edits, draft.Edit{Op: draft.Delete, Path: path})
		}
	}
	for _, m := range e.out.models() {
		if !slices.ContainsFunc(e.file.Models, func(old *world.Model) bool { return old.Name.Value == m.key }) {
			e.set(m.value, "models", m.key)
		}
	}
	d, err := e.text.Apply(e.edits...)
	if err != nil {
		return err
	}
	if l.Text = d.Bytes(); l.People == 0 {
		l.Notes = slices.DeleteFunc(l.Notes, func(note string) bool { return note == noCharacters })
	}
	l.describe(added, e.out)
	return e.failure
}

// parse reads a new level. The library stands for the files that it includes.
func (g *Generator) parse(text []byte, include []string) (*world.File, error) {
	line := "\ninclude: " + render(append([]string{"std"}, include...), false)
	own, err := world.Parse("the level", bytes.Replace(text, []byte(line), []byte("\n"), 1))
	if err != nil {
		return nil, err
	}
	file := *g.library
	file.Pos, file.Up, file.Day = own.Pos, own.Up, cmp.Or(own.Day, file.Day)
	file.Models, file.Instances, file.Relations = own.Models, slices.Concat(file.Instances, own.Instances), slices.Concat(file.Relations, own.Relations)
	return &file, nil
}
