package generate

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

// An existing level is one that has been read from a world file, in order to change it.
type existing struct {
	*chooser
	out    *writer
	file   *world.File
	text   *draft.Draft
	rooms  []*room
	pieces []*piece
	// own has the instances that the text itself defines, and classes what each is.
	own     map[string]*world.Instance
	classes map[string]outline.Class
	// holds has the ids of what holds another instance, or is named by a rule.
	holds map[string]bool
	edits []draft.Edit
}

// placeIn gives the words of an id that name a place, or "".
func (r *rules) placeIn(id string) string {
	words := wordsOf(id)
	for i, word := range slices.Backward(words) { // As in tavern_kitchen, kitchen_east or inn_dining_room.
		if pair := strings.Join(words[max(0, i-1):i+1], "_"); r.place[pair] != nil {
			word = pair
		}
		if p := r.place[word]; p != nil && p.name != "room" {
			return word
		}
	}
	for ; len(words) > 0; words = words[:len(words)-1] {
		if p, err := r.find(strings.Join(words, "_")); err == nil && p.name != "room" {
			return p.name
		}
	}
	return ""
}

func (g *Generator) read(c *chooser, text []byte, file *world.File) (*existing, error) {
	d, err := draft.New(cmp.Or(file.Pos.File, "the level"), text)
	if err != nil {
		return nil, err
	}
	baked, err := g.suggester.Bake(file)
	if err != nil {
		return nil, err
	}
	e := &existing{
		chooser: c, out: newWriter(c.kit), file: file, text: d,
		own: map[string]*world.Instance{}, classes: map[string]outline.Class{}, holds: map[string]bool{},
	}
	e.out.zUp = file.Up.Value != "y"
	level, classes, written := outline.Of(baked.File), map[string]outline.Class{}, map[string]*world.Instance{}
	for _, class := range level.Classes {
		classes[class.Name] = class
	}
	for _, inst := range file.Instances {
		e.out.taken[inst.ID.Value], e.holds[inst.In.Value], e.holds[inst.PartOf.Value], written[inst.ID.Value] = true, true, true, inst
		if inst.ID.Pos.File == file.Pos.File {
			e.own[inst.ID.Value] = inst
		}
	}
	e.noteMentions()
	rooms := map[string]*room{}
	for _, inst := range level.Instances {
		if e.classes[inst.ID] = classes[inst.Class]; inst.Space == inst.ID {
			rooms[inst.ID] = e.readRoom(inst, written[inst.ID])
			e.rooms = append(e.rooms, rooms[inst.ID])
		}
	}
	things := map[[2]string]*thing{}
	for _, inst := range level.Instances {
		class := classes[inst.Class]
		if key := [2]string{cmp.Or(class.Model, class.Name), class.Concept}; inst.Space != inst.ID && inst.In == inst.Space || len(inst.Joins) == 2 && inst.Space != inst.ID {
			if things[key] == nil {
				things[key] = e.readThing(key[0], key[1])
			}
			e.pieces = append(e.pieces, e.readPieces(inst, written[inst.ID], things[key], rooms)...)
		}
	}
	e.settle()
	return e, c.failure
}

// noteMentions finds the instances that can't be removed, because a rule or another file names them.
func (e *existing) noteMentions() {
	for _, relation := range e.file.Relations {
		for _, id := range relation {
			e.holds[id.Value] = e.holds[id.Value] || id.Pos.File != e.file.Pos.File
		}
	}
	var sections map[string]json.RawMessage
	data, _ := e.text.MarshalJSON()     // It has no way to fail.
	_ = json.Unmarshal(data, &sections) // The file has been read, so it is a mapping.
	for key, section := range sections {
		if key != "instances" && key != "relations" && key != "models" {
			for word := range strings.FieldsFuncSeq(string(section), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				e.holds[word] = true
			}
		}
	}
}

func (e *existing) point(v []float64) (at point, y float64) {
	if v = append(slices.Clip(v), 0, 0, 0); e.out.zUp {
		return point{v[0], -v[1]}, v[2]
	}
	return point{v[0], v[2]}, v[1]
}

func (e *existing) size(v []float64) size {
	flat, h := e.point(v)
	return size{math.Abs(flat.x), h, math.Abs(flat.z)}
}

func numbers(list []world.Text) (out []float64) {
	for _, t := range list {
		out = append(out, number(t, 0))
	}
	if slices.ContainsFunc(out, math.IsNaN) {
		return nil
	}
	return out
}

func (e *existing) readRoom(inst outline.Instance, written *world.Instance) *room {
	r := &room{id: inst.ID, place: e.place["room"], users: 1}
	if p, err := e.find(e.placeIn(inst.ID)); err == nil {
		r.place = p
	}
	at, y := e.point(inst.Position)
	s := e.size(inst.Extent)
	r.bounds, r.y, r.height = rectAround(at, s.w, s.d), y, s.h
	if written.Floor.IsSet() {
		r.floor = e.named[written.Floor.Value]
	}
	return r
}

// readThing gives an asset of the level, as large as the level's models say.
func (e *existing) readThing(name, concept string) *thing {
	t := e.named[name]
	if t == nil || t.concept != concept && concept != "" {
		known := t
		if t = e.read(Asset{Name: name}, concept); known != nil {
			t.Asset, t.drawing = known.Asset, known.drawing
		}
	}
	for _, m := range e.file.Models {
		if s := numbers(m.Size); m.Name.Value == name && len(s) == 3 {
			t.size = size{s[0], s[1], s[2]}
		}
	}
	return t
}

// readPieces gives an instance's piece, or one for each copy of a grid.
func (e *existing) readPieces(inst outline.Instance, written *world.Instance, t *thing, rooms map[string]*room) []*piece {
	const maxCopies = 10_000
	p := &piece{choice: choice{thing: t, rule: e.ruleFor(t)}, id: inst.ID, extent: t.size, room: rooms[inst.Space], old: true}
	p.at, p.y = e.point(inst.Position)
	_, p.yaw = e.point(inst.Rotation)
	if p.yaw = math.Mod(math.Mod(p.yaw, 360)+360, 360); len(written.Extent) > 0 || t.Shape == nil && len(inst.Extent) > 0 && e.named[t.name] == nil && t.concept == "" {
		p.extent = e.size(inst.Extent)
	}
	if written.Floor.IsSet() {
		p.floor = t
	}
	p.box = boxOf(p)
	for _, id := range inst.Joins {
		p.joins = append(p.joins, rooms[id])
	}
	pieces := []*piece{p}
	if g := written.Grid; g != nil && inst.Copies < maxCopies {
		count, spacing := append(numbers(g.Count), 1, 1, 1), append(numbers(g.Spacing), 0, 0, 0)
		nx, ny := max(1, int(count[0])), max(1, int(count[1]))
		for i := 1; i < int(inst.Copies); i++ {
			by, up := e.point([]float64{float64(i%nx) * spacing[0], float64(i/nx%ny) * spacing[1], float64(i/nx/ny) * spacing[2]})
			pieces = append(pieces, new(*p))
			pieces[i].move(0, by)
			pieces[i].y += up
		}
	}
	return pieces
}

// boxOf gives what a piece covers of the ground, at any rotation.
func boxOf(p *piece) rect {
	sin, cos := math.Sincos(p.yaw * math.Pi / 180)
	sin, cos = math.Abs(sin), math.Abs(cos)
	return rectAround(p.at, p.extent.w*cos+p.extent.d*sin, p.extent.w*sin+p.extent.d*cos)
}

// settle works out each room's floor, the faces of its walls, its doors and windows, and what stands on what.
func (e *existing) settle() {
	for _, r := range e.rooms {
		var near []*piece
		lowest := math.Inf(1)
		for _, p := range e.pieces {
			if mine := p.room == r || slices.Contains(p.joins, r); mine || p.box.gap(r.bounds) < slack && math.Abs(p.y-r.y) <= r.height/2+slack {
				if near = append(near, p); mine {
					lowest = min(lowest, p.y)
				}
			}
		}
		// An extent is centred on its space, but importers and generators put that on the floor.
		if math.IsInf(lowest, 1) {
			lowest = 0
		}
		if math.Abs(lowest-(r.y-r.height/2)) < math.Abs(lowest-r.y) {
			r.y -= r.height / 2
		}
		r.inner, r.height = r.bounds.grown(-0.05), max(r.height, 2.4)
		for _, p := range near {
			e.sort(p, r)
		}
		for _, p := range near {
			e.opening(p, r)
		}
		slices.SortStableFunc(r.pieces, func(a, b *piece) int { return cmp.Compare(a.y, b.y) })
		for _, p := range r.pieces {
			e.link(p, r)
		}
	}
}

func (e *existing) isWall(p *piece) bool {
	return p.joins != nil || slices.ContainsFunc([]string{"wall", "window_wall", "door_wall", "doorway"}, func(name string) bool { return p.is(e.placement[name]) }) ||
		nearest(p.lineage, e.placement["wall"].concepts) < far
}

// sideOf gives the side of a room at which a piece stands, as the turn that puts it at the least z, and how far in it reaches.
func sideOf(p *piece, r *room) (turn int, depth float64) {
	depth = math.Inf(1)
	for t := range 4 {
		if d := p.box.turned(-t).hi.z - r.bounds.turned(-t).lo.z; d < depth {
			turn, depth = t, d
		}
	}
	return turn, depth
}

// sort takes a piece for a part of a room's walls, or for one of its things.
func (e *existing) sort(p *piece, r *room) {
	switch turn, depth := sideOf(p, r); {
	case p.is(e.placement["floor"]) || p.floor != nil:
	case e.isWall(p) && depth < 0.8:
		if own := r.inner.turned(-turn); p.joins == nil && p.box.turned(-turn).w() > p.box.turned(-turn).d() {
			own.lo.z = max(own.lo.z, r.bounds.turned(-turn).lo.z+depth)
			r.inner = own.turned(turn)
		}
	case p.joins == nil && p.box.overlaps(r.bounds):
		r.pieces = append(r.pieces, p)
	}
}

// opening keeps the way to a door clear, and the light of a window.
func (e *existing) opening(p *piece, r *room) {
	turn, depth := sideOf(p, r)
	own, x := r.inner.turned(-turn), p.at.turned(-turn).x
	zone := func(width, depth float64) rect {
		return rect{point{max(own.lo.x, x-width/2), own.lo.z}, point{min(own.hi.x, x+width/2), own.lo.z + depth}}.turned(turn)
	}
	switch isDoor := slices.Contains(p.joins, r) || p.is(e.placement["door"]) && p.room == r; {
	case isDoor && depth > 1.5: // Stairs, or a hatch.
		r.doors = append(r.doors, p.box.grown(0.6))
	case isDoor:
		r.doors = append(r.doors, zone(min(p.extent.w, 1.2)+0.3, 1))
	case p.is(e.placement["window_wall"]) && depth < 0.8 && p.box.turned(-turn).w() > p.box.turned(-turn).d():
		r.windows = append(r.windows, zone(0.6*p.extent.w, 0.2))
	}
}

// link finds what a piece stands on or at, and keeps its front clear.
func (e *existing) link(p *piece, r *room) {
	for _, host := range r.pieces {
		if host == p || host.y > p.y {
			continue
		}
		on := p.y > host.y+0.1 && p.y < host.y+host.extent.h+0.3 && host.box.gap(rect{p.at, p.at}) == 0 && p.rule.on != onWall
		if at := p.y == host.y && (names(p.rule.Around, host.rule) || names(p.rule.Before, host.rule)) && p.box.gap(host.box) < 0.3; on || at {
			if p.host = host; on {
				host.load = append(host.load, p)
			}
		}
	}
	if half := p.extent.d / 2; p.rule.Clearance > 0 && p.host == nil && p.y < r.y+0.1 && math.Mod(p.yaw, 90) == 0 {
		r.clear = append(r.clear, p.ahead(half, half+p.rule.Clearance, p.extent.w))
	}
}
