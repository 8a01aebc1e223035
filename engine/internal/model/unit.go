package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// Unit is a unit of measure. A value v in it is v·scale + zero in the base unit
// of its category.
type Unit struct {
	Name, Category string
	scale, zero    *big.Rat
	powers         powers // For a product of others.
	reading
}

// reading is what a number means on a scale whose zero is arbitrary, as that of °C is.
type reading uint8

const (
	point reading = iota
	difference
	unclear // As x - 20 °C is.
)

func newUnit(name, category string, scale, zero *big.Rat) *Unit {
	return &Unit{Name: name, Category: category, scale: scale, zero: zero}
}

// read gives the unit with another reading. Only that of a temperature matters.
func (u *Unit) read(r reading) *Unit {
	if u == nil || u.reading == r || u.Category != "temperature" && u.zero.Sign() == 0 {
		return u
	}
	out := *u
	out.reading = r
	return &out
}

// unitTable has a line for each category, of names with sizes. A * lets a name
// take SI prefixes, and a + gives the zero of its scale. It can gain no names within a
// version of the format, since a file may use any other as a category of its own.
const unitTable = `
length m*=1 in=0.0254 ft=0.3048 yd=0.9144 mi=1609.344
mass g*=1 t=1000000 oz=28.349523125 lb=453.59237
time s*=1 min=60 h=3600 d=86400
volume l*=1 L*=1 m³=1000 m3=1000 gal=3.785411784 pt=0.473176473
area m²=1 m2=1 ha=10000
temperature K=1 °C=1+273.15 C=1+273.15 °F=5/9+45967/180 F=5/9+45967/180
speed m/s=1 km/h=5/18 mph=0.44704
angle °=1 deg=1
force N*=1
pressure Pa*=1 bar=100000
energy J*=1 cal*=4.184 Wh*=3600
power W*=1
voltage V*=1
current A*=1
frequency Hz*=1`

var builtinUnits = func() map[string]*Unit {
	units := map[string]*Unit{}
	prefixes := map[string]string{"G": "1e9", "M": "1e6", "k": "1e3", "h": "1e2", "d": "1e-1", "c": "1e-2", "m": "1e-3", "µ": "1e-6", "μ": "1e-6", "u": "1e-6"}
	for line := range strings.Lines(strings.TrimSpace(unitTable)) {
		words := strings.Fields(line)
		for _, word := range words[1:] {
			name, size, _ := strings.Cut(word, "=")
			size, zero, _ := strings.Cut(size, "+")
			name, prefixed := strings.CutSuffix(name, "*")
			units[name] = newUnit(name, words[0], rat(size), rat(cmp.Or(zero, "0")))
			for prefix, factor := range prefixes {
				if prefixed {
					units[prefix+name] = newUnit(prefix+name, words[0], new(big.Rat).Mul(rat(size), rat(factor)), rat("0"))
				}
			}
		}
	}
	return units
}()

// The units that the engine's own numbers are in.
var (
	Metre           = builtinUnits["m"]
	Second          = builtinUnits["s"]
	metresPerSecond = builtinUnits["m/s"]
	degree          = builtinUnits["deg"]
)

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// Unit finds a unit by name, or nil.
func (m *Model) Unit(name string) *Unit {
	if u := cmp.Or(m.Units.Get(name), builtinUnits[name]); u != nil {
		return u
	}
	if like := m.unitsLike(name); len(like) == 1 {
		return like[0]
	}
	return m.quotient(name)
}

// foldedUnits has the built-in units by their names in lower case, less repeats such as kL for kl.
var foldedUnits = func() map[string][]*Unit {
	folded := map[string][]*Unit{}
	for _, name := range slices.Backward(builtinNames) {
		u, key := builtinUnits[name], strings.ToLower(name)
		if !slices.ContainsFunc(folded[key], func(v *Unit) bool { return v.Category == u.Category && v.scale.Cmp(u.scale) == 0 }) {
			folded[key] = append(folded[key], u)
		}
	}
	return folded
}()

// unitsLike lists the units that a built-in one's name in another letter case may mean.
// One letter means none, since 5k and 2M are as often thousands and millions.
func (m *Model) unitsLike(name string) []*Unit {
	like := slices.Clip(foldedUnits[strings.ToLower(name)])
	if len(like) == 0 || len(name) == 1 {
		return nil
	}
	for _, own := range m.Units.Names {
		if strings.EqualFold(own, name) {
			like = append(like, m.Units.Get(own))
		}
	}
	return like
}

func (m *Model) unknownUnit(problems *world.Problems, name world.Text) {
	if like := m.unitsLike(name.Value); len(like) > 1 {
		problems.Addf(name.Pos, "%s may be %s or %s, which differ; write the unit in its own letter case", name.Value, like[0].Name, like[1].Name)
	} else if meant := unitCalled(name.Value); meant != "" {
		problems.Addf(name.Pos, "unknown unit %q; did you mean %q?", name.Value, meant)
	} else {
		problems.AddUnknown("unit", name, m.unitNames())
	}
}

var builtinNames = slices.Sorted(maps.Keys(builtinUnits))

func (m *Model) unitNames() []string { return slices.Concat(m.Units.Names, builtinNames) }

// unitOf finds the unit of an attribute or a substance. A new name, such as
// points, is a category of its own.
func (c *attributeCompiler) unitOf(name world.Text) *Unit {
	if name.IsSet() && c.m.Unit(name.Value) == nil {
		for _, known := range slices.Backward(builtinNames) {
			if strings.EqualFold(known, name.Value) {
				warn(c.problems, name.Pos, "%s is not the unit %s, since letter case counts; if it is a unit of your own, declare it under units", name.Value, known)
				break
			}
		}
		if meant := unitCalled(name.Value); meant != "" {
			warn(c.problems, name.Pos, "%s is not the unit %s, and won't convert to others; if it is a unit of your own, declare it under units", name.Value, meant)
		}
		c.m.Units.add(name.Value, newUnit(name.Value, name.Value, rat("1"), rat("0")))
	}
	return c.m.Unit(name.Value)
}

func (c *attributeCompiler) declareUnits(decls []*world.Unit) {
	for _, decl := range decls {
		size := decl.Is
		u := newUnit(decl.Name.Value, decl.Name.Value, rat("1"), rat("0"))
		if size.Value != "base" {
			n, of := c.exact(size, decl.Name.Pos)
			if of == nil {
				continue
			}
			if u.Category, u.scale, u.powers = of.Category, n.Mul(n, of.scale), of.powers; u.scale.Sign() <= 0 {
				c.problems.Addf(size.Pos, "a unit's size is more than 0")
				continue
			}
		}
		if decl.Zero.IsSet() {
			if n, of := c.exact(decl.Zero, decl.Name.Pos); of != nil && of.Category == u.Category {
				u.zero = n.Add(n.Mul(n, of.scale), of.zero)
			} else if of != nil {
				c.problems.Addf(decl.Zero.Pos, "%v", mismatch(of, u))
			}
		}
		if u.isTooLarge() {
			c.problems.Addf(decl.Name.Pos, "this unit's size or name has too many digits or letters")
			continue
		}
		c.m.Units.add(u.Name, u)
	}
}

func (c *attributeCompiler) exact(t world.Text, owner world.Pos) (*big.Rat, *Unit) {
	number, name := splitQuantity(t.Value)
	if _, err := ParseNumber(t.Value); name == "" && errors.Is(err, errComma) {
		c.problems.Addf(t.Pos, "%v", err)
	} else if name == "" {
		c.problems.Addf(cmp.Or(t.Pos, owner), "a unit is a number with a known unit, as in 6.35 kg, or the word base")
	} else if c.m.Unit(name) == nil {
		c.m.unknownUnit(c.problems, world.Text{Value: name, Pos: t.Pos})
	}
	return rat(number), c.m.Unit(name)
}

var quantityForm = regexp.MustCompile(`^([-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][-+]?\d{1,3})?)[\s\p{Zs}]*([\pL°][\pL\pM\pN°/]*)?$`)

// splitQuantity cuts "5 Mg" in two. Both are empty for other text.
func splitQuantity(text string) (number, unit string) {
	if m := quantityForm.FindStringSubmatch(textfile.DecimalPoint(text)); m != nil {
		return m[1], norm.NFC.String(m[2])
	}
	return "", ""
}

func mismatch(from, to *Unit) error {
	return fmt.Errorf("%s is a unit of %s, and %s is one of %s", from.Name, from.Category, to.Name, to.Category)
}

// ParseQuantity reads a number in the given unit, which may be nil. The text may
// name another unit of its category.
func (m *Model) ParseQuantity(text string, to *Unit) (Value, error) {
	v, err := ParseNumber(text)
	if err == nil {
		return v, nil
	}
	number, name := splitQuantity(text)
	switch from := m.Unit(name); {
	case name == "":
		return 0, err
	case from == nil:
		var unknown world.Problems
		m.unknownUnit(&unknown, world.Text{Value: name})
		return 0, unknown
	case to == nil:
		return 0, fmt.Errorf("%s has a unit, and this is a plain number", text)
	case from.Category != to.Category:
		return 0, mismatch(from, to)
	default:
		factor, shift := from.to(to)
		return ParseNumber(factor.Add(factor.Mul(factor, rat(number)), shift).FloatString(18))
	}
}

// to gives what a value is multiplied by, and what is then added, to have it in
// the other unit.
func (u *Unit) to(other *Unit) (factor, shift *big.Rat) {
	shift = new(big.Rat).Sub(u.zero, other.zero)
	return new(big.Rat).Quo(u.scale, other.scale), shift.Quo(shift, other.scale)
}

// Convert gives an amount in another unit of the category, or the limit if it is
// past that.
func (u *Unit) Convert(v Value, other *Unit) Value {
	if u == other {
		return v
	}
	factor, _ := u.to(other)
	out, err := ParseNumber(factor.Mul(factor, big.NewRat(int64(v), int64(One))).FloatString(6))
	if err != nil {
		return Limit
	}
	return out
}

// unitWords gives the built-in units by what people call them, in the singular.
var unitWords = map[string]string{
	"metre": "m", "meter": "m", "centimetre": "cm", "centimeter": "cm", "kilometre": "km", "kilometer": "km",
	"inch": "in", "inche": "in", "foot": "ft", "feet": "ft", "yard": "yd", "mile": "mi", "m^2": "m2", "m^3": "m3",
	"litre": "l", "liter": "l", "ltr": "l", "millilitre": "ml", "milliliter": "ml", "gallon": "gal", "pint": "pt",
	"gram": "g", "kilogram": "kg", "kilo": "kg", "kg": "kg", "tonne": "t", "ounce": "oz", "lb": "lb",
	"second": "s", "sec": "s", "minute": "min", "min": "min", "hour": "h", "hr": "h", "day": "d",
	"celsius": "°C", "degc": "°C", "fahrenheit": "°F", "degf": "°F", "kelvin": "K", "kph": "km/h", "kmh": "km/h",
	"newton": "N", "joule": "J", "watt": "W", "volt": "V", "calorie": "cal",
}

// unitCalled gives the built-in unit that a word such as litres stands for, or "".
func unitCalled(word string) string {
	word = strings.ToLower(word)
	if name, ok := unitWords[word]; ok {
		return name
	}
	return unitWords[strings.TrimSuffix(word, "s")]
}
