package planner

import (
	"slices"
	"strconv"
	"strings"
)

// text names a value of the variable.
func (v *Variable) text(value, unit int64) string {
	if value >= v.Min && value-v.Min < int64(len(v.Values)) {
		return v.Values[value-v.Min]
	}
	text := strconv.FormatInt(value, 10)
	if unit > 1 {
		text = strconv.FormatFloat(float64(value)/float64(unit), 'f', -1, 64)
	}
	return text
}

// Describe puts a condition on the variable in words, such as "wood >= 3". A
// variable whose values are named false and true is told as "lit" or "not lit",
// and one without a name by its values alone.
func (v Variable) Describe(c Condition) string {
	lo, hi := max(c.Min, v.Min), min(c.Max, v.Max)
	tell := func(relation string, value int64) string {
		if v.Name == "" && len(v.Values) > 0 {
			return v.text(value, 1)
		}
		return v.Name + " " + relation + " " + v.text(value, 1)
	}
	switch isFact := slices.Equal(v.Values, booleanNames); {
	case c.Min > v.Max:
		return tell(">=", c.Min) + ", which is above its maximum"
	case c.Max < v.Min:
		return tell("<=", c.Max) + ", which is below its minimum"
	case lo > hi && isFact:
		return v.Name + " and not " + v.Name + " at once"
	case lo > hi && len(v.Values) > 0:
		return tell("==", hi) + " and " + tell("==", lo) + " at once"
	case lo > hi:
		return tell("<=", hi) + " and " + tell(">=", lo) + " at once"
	case lo == hi && isFact && lo == v.Min:
		return "not " + v.Name
	case lo == hi && isFact:
		return v.Name
	case lo == hi && (len(v.Values) > 0 || lo > v.Min && hi < v.Max):
		return tell("==", lo)
	case hi-v.Min < int64(len(v.Values)):
		return v.Name + " is one of " + strings.Join(v.Values[lo-v.Min:hi-v.Min+1], ", ")
	case hi == v.Max:
		return tell(">=", lo)
	case lo == v.Min:
		return tell("<=", hi)
	}
	return tell("between", lo) + " and " + v.text(hi, 1)
}
