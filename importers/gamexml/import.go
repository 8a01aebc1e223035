// Package gamexml exchanges classes with the XML models of Tang, Hanneghan and
// Carter's framework for serious games.
//
// [Import] reads the game objects of a Game Content Model as classes, and [Export]
// writes classes as the game objects of a Game Technology Model. Both list, by its
// place in the file, whatever they have to leave out.
package gamexml

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/importers/internal/xmltree"
	"github.com/kbd/kbd/world"
)

// MaxBytes is the size of the largest file that [Import] reads.
const MaxBytes = 16 << 20

// Options are what the models leave open.
type Options struct {
	// Scale is how many metres a force of 1 moves an object. The default is 0.1.
	Scale float64
}

func (o Options) scale() (float64, error) {
	if o.Scale != 0 && !(o.Scale >= 1e-6 && o.Scale <= 1e6) {
		return 0, fmt.Errorf("the scale is from 0.000001 to a million, not %v", o.Scale)
	}
	return cmp.Or(o.Scale, 0.1), nil
}

// The names of the attributes that stand for elements of the XML models.
const (
	mass         = "mass"
	solid        = "solid"
	spriteWidth  = "sprite_width"
	spriteHeight = "sprite_height"
)

// ownAction is the condition of a service that only its owner can set off.
const ownAction = "actor == self"

type valueRange struct{ lo, hi float64 }

type importer struct {
	reader
	file    *world.File
	scale   float64
	objects []*object
	// ranges has each vital's range over all objects, since a world declares an attribute once.
	ranges  map[string]valueRange
	classes map[string]*object
}

type object struct {
	*world.Class
	element *xmltree.Element
	vitals  map[string]valueRange
}

// Import reads Game Content Model XML. The name stands for the file in messages.
// The warnings name all that was left out. An error about the file is [world.Problems].
func Import(name string, data []byte, options Options) (f *world.File, warnings world.Problems, err error) {
	scale, err := options.scale()
	if err != nil {
		return nil, nil, err
	}
	if len(data) > MaxBytes {
		return nil, nil, world.Problems{{Pos: world.Pos{File: name}, Message: fmt.Sprintf("larger than the limit of %d MiB", MaxBytes>>20)}}
	}
	top, err := xmltree.Parse(name, data)
	if err != nil {
		return nil, nil, err
	}
	im := &importer{
		reader: reader{seen: map[*xmltree.Element]bool{}, valued: map[*xmltree.Element]bool{}},
		file:   &world.File{Pos: world.Pos{File: name}}, scale: scale, ranges: map[string]valueRange{}, classes: map[string]*object{},
	}
	for _, e := range top {
		if im.find(e); !im.seen[e] {
			warnf(&im.problems, e.Pos, "<%s> is not understood, and is left out", e.Name)
		}
	}
	if len(im.objects) == 0 && im.problems.Err() == nil {
		im.problems.Addf(top[0].Pos, "there is no <gameObject> or <gamePlayer> in the file")
	}
	for _, o := range im.objects {
		im.actions(o)
	}
	for _, e := range top {
		if im.seen[e] {
			im.reportRest(e)
		}
	}
	if err := im.problems.Err(); err != nil {
		return nil, nil, err
	}
	for _, a := range im.file.Attributes {
		if s, ok := im.ranges[a.Name.Value]; ok {
			a.Min, a.Max = text(format(s.lo), a.Name.Pos), text(format(s.hi), a.Name.Pos)
		}
	}
	return im.file, im.problems.Sorted(), nil
}

func text(value string, pos world.Pos) world.Text { return world.Text{Value: value, Pos: pos} }

// find reads the objects and players at any depth. An element that contains one counts as understood.
func (im *importer) find(e *xmltree.Element) {
	switch strings.ToLower(e.Name) {
	case "gameobject":
		im.seen[e] = true
		im.object(e)
	case "gameplayer":
		im.seen[e] = true
		im.player(e)
	default:
		for _, child := range e.Children {
			im.find(child)
			im.seen[e] = im.seen[e] || im.seen[child]
		}
	}
}

func (im *importer) declare(e *xmltree.Element, id world.Text) *object {
	o := &object{&world.Class{Name: id}, e, map[string]valueRange{}}
	if first := im.classes[id.Value]; first != nil && id.IsSet() {
		im.problems.Addf(id.Pos, "the id %s is taken by the object on line %d", id.Value, first.element.Pos.Line)
	} else if id.Value == "space" {
		im.problems.Addf(id.Pos, "space is a class that every world has; give the object another id")
	}
	im.classes[id.Value], im.objects, im.file.Classes = o, append(im.objects, o), append(im.file.Classes, o.Class)
	return o
}

// addAttribute lists an attribute for a class, and declares it the first time.
func (im *importer) addAttribute(o *object, decl world.Attribute, name string, value world.Text) {
	decl.Name = text(name, value.Pos)
	if _, isVital := im.ranges[name]; !isVital && !slices.ContainsFunc(im.file.Attributes, func(a *world.Attribute) bool { return a.Name.Value == name }) {
		im.file.Attributes = append(im.file.Attributes, &decl)
	}
	o.Attributes = append(o.Attributes, world.Entry{Name: decl.Name, Value: value})
}

func (im *importer) object(e *xmltree.Element) {
	if _, ok := e.Attribute("id"); ok && slices.ContainsFunc(e.Children, func(c *xmltree.Element) bool { return c.Name == "operations" }) {
		im.problems.Addf(e.Pos, "this is a Game Technology Model, which kbd writes; it reads the Game Content Model that one is made from")
		return
	}
	o, attributes := im.declare(e, im.required(e, "id")), im.one(e, "objectAttributes")
	if t := im.optional(attributes, "mass"); t.IsSet() {
		kg := im.number(t)
		if kg < 0 {
			im.problems.Addf(t.Pos, "a mass is 0 or more, not %s", t.Value)
		}
		im.addAttribute(o, world.Attribute{Min: text("0", t.Pos), Unit: text("kg", t.Pos)}, mass, text(format(kg), t.Pos))
	}
	if t := im.optional(attributes, "solid"); t.IsSet() {
		value, ok := map[string]string{"true": "true", "1": "true", "false": "false", "0": "false"}[strings.ToLower(t.Value)]
		if !ok {
			im.problems.Addf(t.Pos, "<solid> is true or false, not %.40q", t.Value)
		}
		im.addAttribute(o, world.Attribute{Default: text("false", t.Pos)}, solid, text(value, t.Pos))
	}
	if t := im.optional(attributes, "inventorySize"); t.IsSet() {
		o.Capacity = text(format(im.integer(t, 0)), t.Pos)
	}
	for _, vital := range im.all(attributes, "vitalAttribute") {
		im.vital(o, vital, "id")
	}
	if position := im.one(attributes, "position"); position != nil {
		inst := &world.Instance{ID: o.Name, Class: o.Name}
		for _, t := range []world.Text{im.required(position, "x"), im.required(position, "y"), im.optional(position, "z")} {
			inst.At = append(inst.At, text(format(im.number(t)), position.Pos))
		}
		im.file.Instances = append(im.file.Instances, inst)
	}
	appearance := im.one(e, "objectAppearance")
	o.Model = im.optional(appearance, "spriteSource")
	if size := im.one(appearance, "spriteDimension"); size != nil {
		for _, side := range [][2]string{{"width", spriteWidth}, {"height", spriteHeight}} {
			im.addAttribute(o, world.Attribute{Min: text("0", size.Pos)}, side[1], text(format(im.integer(im.required(size, side[0]), 1)), size.Pos))
		}
	}
}

// player reads the player's own attributes, such as a score, as a class with no place.
func (im *importer) player(e *xmltree.Element) {
	o := im.declare(e, cmp.Or(im.optional(e, "id"), text("player", e.Pos)))
	o.Abstract = text("true", e.Pos)
	for _, attribute := range im.all(im.one(e, "gameAttributes"), "gameAttribute") {
		im.vital(o, attribute, "name")
	}
}

var notWord = regexp.MustCompile(`[^\pL\d_]+`)

// identifier turns a name into one that expressions can use.
func identifier(name string) string {
	name = notWord.ReplaceAllString(name, "_")
	if name != "" && name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

func (im *importer) vital(o *object, e *xmltree.Element, key string) {
	id, start, end := im.required(e, key), im.number(im.required(e, "startValue")), im.number(im.required(e, "endValue"))
	name, own := identifier(id.Value), valueRange{min(start, end), max(start, end)}
	switch _, again := o.vitals[name]; {
	case !id.IsSet():
		return
	case again:
		im.problems.Addf(id.Pos, "%s has a vital called %s already", o.Name.Value, name)
	case slices.Contains([]string{mass, solid, spriteWidth, spriteHeight}, name):
		im.problems.Addf(id.Pos, "the name %s is kept for an element of its own; give the vital another", name)
	case name != id.Value:
		warnf(&im.problems, id.Pos, "the vital %q is called %s, so that expressions can name it", id.Value, name)
	}
	im.addAttribute(o, world.Attribute{}, name, text(format(start), id.Pos))
	all, ok := im.ranges[name]
	if !ok {
		all = own
	}
	o.vitals[name], im.ranges[name] = own, valueRange{min(all.lo, own.lo), max(all.hi, own.hi)}
}

func (im *importer) actions(o *object) {
	lines := map[string]int{}
	for _, e := range im.all(o.element, "objectAction") {
		id := im.required(e, "id")
		if line, again := lines[id.Value]; again && id.IsSet() {
			im.problems.Addf(id.Pos, "%s has an action called %s already, on line %d", o.Name.Value, id.Value, line)
		}
		lines[id.Value] = e.Pos.Line
		s := &world.Service{Name: id, Action: id, When: text(ownAction, e.Pos), Sound: im.optional(e, "sound")}
		if animation := im.one(e, "animation"); animation != nil {
			first, last := im.integer(im.required(animation, "startFrame"), 1), im.integer(im.required(animation, "endFrame"), 1)
			s.Animation = text(fmt.Sprintf("%s:%s-%s", id.Value, format(first), format(last)), animation.Pos)
		}
		for _, motion := range im.all(e, "motion") {
			s.Do = append(s.Do, im.motion(motion))
		}
		for _, update := range im.all(e, "vitalUpdate") {
			s.Do = append(s.Do, im.update(o, update)...)
		}
		o.Can, o.Services = append(o.Can, id), append(o.Services, s)
	}
}

func (im *importer) motion(e *xmltree.Element) *world.Effect {
	metres := im.number(im.required(e, "forceValue")) * im.scale
	if math.Abs(metres) > maxNumber {
		im.problems.Addf(e.Pos, "this motion is longer than 10⁹ m")
	}
	sin, cos := math.Sincos(math.Mod(im.number(im.required(e, "forceAngle")), 360) * math.Pi / 180)
	return &world.Effect{Pos: e.Pos, Shift: text("self", e.Pos), Offset: []world.Text{
		text(format(metres*cos), e.Pos), text(format(metres*sin), e.Pos), text("0", e.Pos),
	}}
}

func (im *importer) update(o *object, e *xmltree.Element) []*world.Effect {
	id, operator, constant := im.required(e, "attributeID"), im.required(e, "arithmeticOperator"), im.required(e, "constant")
	name, before := identifier(id.Value), len(im.problems)
	n := im.number(constant)
	own, has := o.vitals[name]
	if !has && id.IsSet() {
		im.problems.AddUnknown("vital of "+o.Name.Value, id, slices.Collect(maps.Keys(o.vitals)))
	}
	var lines []string
	switch op := strings.NewReplacer("−", "-", "–", "-", "×", "*", "÷", "/").Replace(operator.Value); op {
	case "":
	case "+", "-", "+=", "-=":
		lines = []string{fmt.Sprintf("self.%s %c= %s", name, op[0], format(n))}
	case "=":
		lines = []string{fmt.Sprintf("self.%s = %s", name, format(min(max(n, own.lo), own.hi)))}
	case "*", "/", "*=", "/=":
		if op[0] == '/' && n == 0 && constant.IsSet() && len(im.problems) == before {
			im.problems.Addf(constant.Pos, "this divides by zero")
		}
		lines = []string{fmt.Sprintf("self.%s = self.%[1]s %c %s", name, op[0], format(n))}
	default:
		im.problems.Addf(operator.Pos, "the operator is one of + - * / =, not %.40q", operator.Value)
	}
	if own != im.ranges[name] {
		lines = append(lines, fmt.Sprintf("self.%s = min(max(self.%[1]s, %s), %s)", name, format(own.lo), format(own.hi)))
	}
	var effects []*world.Effect
	for _, line := range lines {
		effects = append(effects, &world.Effect{Pos: e.Pos, Assign: text(line, e.Pos)})
	}
	return effects
}
