package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// checkOrder warns of an effect that needs what an earlier one of its list destroys.
func (c *effectCompiler) checkOrder(effects []*Effect) {
	var gone *Expr
	for _, e := range effects {
		if gone != nil && slices.ContainsFunc(slices.Concat([]*Expr{e.Who, e.From, e.To}, e.operands()), gone.isNeededBy) {
			warn(c.problems, e.Pos, "this effect needs %s, which an earlier one has destroyed, so none of them can happen; put destroy last", cmp.Or(gone.Name, gone.Source))
			return
		}
		if e.Kind == Destroy && (e.Who.Op == OpRole || e.Who.Op == OpNamed) {
			gone = e.Who
		}
	}
}

// operands lists the values without which the effect fails. A condition is only false without.
func (e *Effect) operands() []*Expr {
	if e.Kind == If {
		return nil
	}
	return append([]*Expr{e.Value, e.UpTo, e.Formula}, e.Offset...)
}

// isNeededBy reports whether an expression surely has no value once this instance has gone.
func (e *Expr) isNeededBy(other *Expr) bool {
	if other == nil {
		return false
	}
	switch other.Op {
	case OpRole, OpNamed:
		return other.Op == e.Op && other.Value == e.Value && other.Name == e.Name
	case OpExists, OpElse, OpAnd, OpOr, OpAny, OpAll, OpCount:
		return false
	}
	return slices.ContainsFunc(other.Args, e.isNeededBy)
}

// checkStimulus warns of a new stimulus that is a built-in one but for its case, a doubled letter or an s.
func (c *behaviourCompiler) checkStimulus(name world.Text) {
	plain := strings.TrimSuffix(string(slices.Compact([]rune(strings.ToLower(name.Value)))), "s")
	if plain != name.Value && slices.Contains(builtinTriggers, plain) {
		warn(c.problems, name.Pos, "%q is a stimulus of its own, which %q doesn't set off; did you mean that?", name.Value, plain)
	}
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
