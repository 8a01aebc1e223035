package gamexml

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// maxFrames bounds a sprite sequence, which takes an element for each frame.
const maxFrames = 10_000

type element struct {
	name       string
	attributes []string // Each name, and then its value.
	children   []*element
}

func el(name string, attributes ...string) *element {
	return &element{name: name, attributes: attributes}
}

func (e *element) add(children ...*element) *element {
	e.children = append(e.children, children...)
	return e
}

func (e *element) write(out *bytes.Buffer, indent string) {
	out.WriteString(indent + "<" + e.name)
	for pair := range slices.Chunk(e.attributes, 2) {
		out.WriteString(" " + pair[0] + `="`)
		_ = xml.EscapeText(out, []byte(pair[1])) // Writing to a buffer can't fail.
		out.WriteByte('"')
	}
	if len(e.children) == 0 {
		out.WriteString("/>\n")
		return
	}
	out.WriteString(">\n")
	for _, child := range e.children {
		child.write(out, indent+"  ")
	}
	out.WriteString(indent + "</" + e.name + ">\n")
}

func constant(value string) *element { return el("constant", "value", value) }

// float writes a number as the model does, with a decimal point.
func float(v float64) string {
	if text := format(v); strings.Contains(text, ".") {
		return text
	}
	return format(v) + ".0"
}

type exporter struct {
	attributes map[string]*world.Attribute
	scale      float64
	ground     [2]int // The axes that aren't up.
	warnings   world.Problems

	// These belong to the class that is being written.
	class  *world.Class
	values map[string]string
	ranges map[string]valueRange
}

// Export writes the file's classes as Game Technology Model XML. It takes each
// class as it is written, so give it the result of outline.Flatten to have what
// they inherit. The warnings name what the model has no form for.
func Export(f *world.File, options Options) (data []byte, warnings world.Problems, err error) {
	x := &exporter{attributes: map[string]*world.Attribute{}, ground: [2]int{0, 1}}
	if x.scale, err = options.scale(); err != nil {
		return nil, nil, err
	}
	if len(f.Classes) == 0 {
		return nil, nil, errors.New("there is no class to export")
	}
	if f.Up.Value == "y" {
		x.ground[1] = 2
	}
	for _, a := range f.Attributes {
		x.attributes[a.Name.Value] = a
	}
	root := el("gameTechnologyModel")
	for _, x.class = range f.Classes {
		root.add(x.object())
	}
	out := bytes.NewBufferString(xml.Header)
	root.write(out, "")
	return out.Bytes(), x.warnings.Sorted(), nil
}

// otherKeys lists the keys that a class or a service sets, other than those in known.
func otherKeys(definition any, known string) (keys []string) {
	for field, value := range reflect.ValueOf(definition).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("world"), ",")
		if key != "" && !value.IsZero() && !slices.Contains(strings.Fields(known), key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (x *exporter) object() *element {
	c := x.class
	if keys := otherKeys(c, "model attributes capacity can abstract services"); len(keys) > 0 {
		warnf(&x.warnings, c.Name.Pos, "the model has no form for the %s of %s", strings.Join(keys, ", "), c.Name.Value)
	}
	x.values, x.ranges = map[string]string{}, map[string]valueRange{}
	for _, e := range c.Attributes {
		if decl := x.attributes[e.Name.Value]; decl != nil {
			x.values[e.Name.Value] = cmp.Or(e.Value.Value, decl.Default.Value, "0")
		}
	}
	update, animations := el("gameObject.update"), el("animations")
	for _, s := range c.Services {
		if !s.Action.IsSet() {
			warnf(&x.warnings, s.Name.Pos, "the model has no form for the automatic service %s", s.Name.Value)
			continue
		}
		branch := x.action(s, animations)
		if len(update.children) > 0 {
			branch.name = "elseif"
		}
		update.add(branch)
	}
	attributes, render := x.state(), el("gameObject.render")
	if len(animations.children) > 0 {
		attributes.add(animations)
		update.add(el("animationManager.update", "id", "animationManager").add(x.self()))
	}
	if c.Model.IsSet() {
		render.add(el("renderManager.render", "id", "renderManager").add(el("gameObject.appearance", "id", c.Name.Value)))
	}
	kind := "staticObject"
	if len(c.Can) > 0 {
		kind = "actor"
	} else if len(c.Services) > 0 {
		kind = "dynamicObject"
	}
	return el("gameObject", "id", c.Name.Value, "type", kind).add(attributes, el("operations").add(update, render, el("gameObject.cleanup")))
}

func (x *exporter) self() *element { return el("gameObject", "id", x.class.Name.Value) }

func parse(text string) (float64, bool) {
	text = textfile.DecimalPoint(text)
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && decimal.MatchString(text) && math.Abs(v) <= 1e12
}

// literal is a value as the model writes it.
func literal(text string) string {
	if v, ok := parse(text); ok {
		return float(v)
	}
	return strings.Trim(text, `"'`)
}

// xmlName fits the names that every XML reader takes.
var xmlName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// state writes the attributes. It comes after the actions, which may narrow ranges.
func (x *exporter) state() *element {
	c := x.class
	weight := el("mass", "value", literal(cmp.Or(x.values[mass], "0")))
	if decl := x.attributes[mass]; x.values[mass] != "" && decl.Unit.IsSet() && decl.Unit.Value != "kg" {
		weight.attributes = append(weight.attributes, "unit", decl.Unit.Value)
	}
	out := el("attributes").add(
		el("collidable", "value", cmp.Or(x.values[solid], strconv.FormatBool(c.Abstract.Value != "true"))),
		weight, el("inventory", "capacity", literal(cmp.Or(c.Capacity.Value, "0"))),
	)
	for _, e := range c.Attributes {
		name := e.Name.Value
		if x.values[name] == "" || slices.Contains([]string{mass, solid, spriteWidth, spriteHeight}, name) {
			continue
		}
		if !xmlName.MatchString(name) {
			warnf(&x.warnings, e.Name.Pos, "the attribute %s is left out, since its name can't be part of an element's", name)
			continue
		}
		out.add(el(name + "StartValue.setValue").add(constant(literal(x.values[name]))))
		if end, ok := x.endValue(name); ok {
			out.add(el(name + "EndValue.setValue").add(constant(float(end))))
		}
	}
	if c.Model.IsSet() {
		out.add(el("appearance.value").add(el("assetManager.load", "id", "assetManager").add(constant(c.Model.Value))))
	}
	return out
}

// endValue is the end of a number's range that lies farther from its start.
func (x *exporter) endValue(name string) (float64, bool) {
	start, isNumber := parse(x.values[name])
	lo, hasLo := parse(x.attributes[name].Min.Value)
	hi, hasHi := parse(x.attributes[name].Max.Value)
	if own, ok := x.ranges[name]; ok {
		lo, hi, hasLo, hasHi = own.lo, own.hi, true, true
	}
	if hasLo && (!hasHi || start-lo >= hi-start) {
		return lo, isNumber
	}
	return hi, isNumber && hasHi
}

var frameRange = regexp.MustCompile(`^(.+):(\d{1,9})-(\d{1,9})$`)

func (x *exporter) action(s *world.Service, animations *element) *element {
	known, own := "action animation sound do cost", s.When.Value == ownAction
	if own {
		known += " when"
	}
	if keys := otherKeys(s, known); len(keys) > 0 {
		warnf(&x.warnings, s.Name.Pos, "the model has no form for the %s of the service %s", strings.Join(keys, ", "), s.Name.Value)
	}
	branch := el("if").add(el("condition").add(el("gameObject.actionState"), el("operator", "value", "="), constant(s.Action.Value)))
	var updates []*element
	for _, e := range s.Do {
		if force := x.force(e, own); force != nil {
			branch.add(force)
		} else if update, ok := x.update(e.Assign.Value, own); ok {
			updates = append(updates, update...)
		} else {
			warnf(&x.warnings, e.Pos, "the model has no form for this effect of the service %s", s.Name.Value)
		}
	}
	if s.Animation.IsSet() {
		sequence := x.sequence(s.Animation)
		if !slices.ContainsFunc(animations.children, func(e *element) bool { return e.attributes[1] == sequence.attributes[1] }) {
			animations.add(sequence)
		}
		branch.add(el("animationManager.setSequence").add(x.self(), constant(sequence.attributes[1])))
	}
	if s.Sound.IsSet() {
		branch.add(el("audioManager.play", "id", "audioManager").add(constant(s.Sound.Value)))
	}
	return branch.add(updates...)
}

// sequence cuts an animation's frames out of a sprite sheet of one row.
func (x *exporter) sequence(animation world.Text) *element {
	m := frameRange.FindStringSubmatch(animation.Value)
	if m == nil {
		return el("spriteSequence", "id", animation.Value)
	}
	out := el("spriteSequence", "id", m[1])
	first, _ := parse(m[2])
	last, _ := parse(m[3])
	width, hasWidth := parse(x.values[spriteWidth])
	height, hasHeight := parse(x.values[spriteHeight])
	if !hasWidth || !hasHeight || math.Abs(last-first) >= maxFrames {
		warnf(&x.warnings, animation.Pos, "the frames of %s are left out: that takes %s and %s, and at most %d frames", m[1], spriteWidth, spriteHeight, maxFrames)
		return out
	}
	for i := range int(math.Abs(last-first)) + 1 {
		frame := first + math.Copysign(float64(i), last-first)
		out.add(el("frame", "top", "0", "bottom", format(height), "left", format((frame-1)*width), "right", format(frame*width)))
	}
	return out
}

// role is the element for self or actor. Another object acts on this one by colliding with it.
func (x *exporter) role(name string, own bool) *element {
	if name == "actor" && !own {
		return el("collisionObject")
	}
	return x.self()
}

// force is the call for a constant shift along the ground, or nil.
func (x *exporter) force(e *world.Effect, own bool) *element {
	if e.Shift.Value != "self" && e.Shift.Value != "actor" || len(e.Offset) != 3 {
		return nil
	}
	var offset [3]float64
	for i, t := range e.Offset {
		var ok bool
		if offset[i], ok = parse(t.Value); !ok || offset[i] != 0 && !slices.Contains(x.ground[:], i) {
			return nil
		}
	}
	east, north := offset[x.ground[0]], offset[x.ground[1]]
	if x.ground[1] == 2 {
		north = 0 - north // Seen from above, z points down.
	}
	// An offset is exact to a millionth of a metre, so force and angle are exact to about three places.
	round := func(v float64) float64 { return math.Round(v*1000) / 1000 }
	return el("physicManager.applyForce", "id", "physicManager").add(x.role(e.Shift.Value, own),
		constant(float(round(math.Hypot(east, north)/x.scale))), constant(format(round(math.Atan2(north, east)*180/math.Pi))))
}

var (
	assignment = regexp.MustCompile(`^(self|actor)\.(\w+)\s*([-+]?=)\s*(.+)$`)
	product    = regexp.MustCompile(`^(\w+\.\w+)\s*([*/])\s*(\S+)$`)
	clamp      = regexp.MustCompile(`^min\(max\((\w+\.\w+), (\S+)\), (\S+)\)$`)
	plainValue = regexp.MustCompile(`^(true|false|"[^"]*"|'[^']*')$`)
)

// update is the call, if any is needed, for a change of an attribute by a constant.
func (x *exporter) update(line string, own bool) ([]*element, bool) {
	m := assignment.FindStringSubmatch(line)
	if m == nil || !xmlName.MatchString(m[2]) {
		return nil, false
	}
	place, name, operator, value := m[1]+"."+m[2], m[2], m[3], m[4]
	call := func(method, value string) ([]*element, bool) {
		return []*element{el(name+"."+method).add(x.role(m[1], own), constant(literal(value)))}, true
	}
	n, isNumber := parse(value)
	switch p, c := product.FindStringSubmatch(value), clamp.FindStringSubmatch(value); {
	case operator == "+=" && isNumber:
		return call("add", value)
	case operator == "-=" && isNumber:
		return call("add", format(-n))
	case operator != "=":
	case isNumber || plainValue.MatchString(value):
		return call("setValue", value)
	case p != nil && p[1] == place && decimal.MatchString(p[3]):
		return call(map[string]string{"*": "multiply", "/": "divide"}[p[2]], p[3])
	case c != nil && c[1] == place && (own || m[1] == "self"):
		lo, hasLo := parse(c[2])
		hi, hasHi := parse(c[3])
		if hasLo && hasHi {
			x.ranges[name] = valueRange{lo, hi}
			return nil, true
		}
	}
	return nil, false
}
