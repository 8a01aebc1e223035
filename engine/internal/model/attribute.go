package model

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/world"
)

// attributeCompiler declares attributes and their units.
type attributeCompiler struct {
	m        *Model
	problems *world.Problems
	read     *reader
}

func (c *attributeCompiler) declare(decl *world.Attribute) {
	a := &Attribute{Name: decl.Name.Value, Unit: c.unitOf(decl.Unit)}
	a.ID = c.m.Attributes.add(a.Name, a)
	_, boolean := parseBool(decl.Default.Value)
	switch {
	case decl.States != nil:
		a.Type = State
		c.states(a, decl)
	case boolean:
		a.Type, a.Max, a.Values = Boolean, 1, []Value{0, 1}
	default:
		c.limits(a, decl.Min, decl.Max)
	}
	if a.Type != Number {
		c.read.forbid("min, max and unit are for numbers, and "+a.Name+" is "+a.Type.String(), decl.Min, decl.Max, decl.Unit)
	}
	a.Default = c.m.ParseValue(a, decl.Default, c.problems)
}

// limits makes an attribute a number within a range.
func (c *attributeCompiler) limits(a *Attribute, least, most world.Text) {
	a.Type, a.Min, a.Max = Number, c.read.number(least, a.Unit, -Limit), c.read.number(most, a.Unit, Limit)
	if a.Min > a.Max {
		c.problems.Addf(most.Pos, "max %v is below min %v", a.Max, a.Min)
		a.Min, a.Max = -Limit, Limit
	}
	a.Default = a.Clamp(0)
}

func (c *attributeCompiler) states(a *Attribute, decl *world.Attribute) {
	if len(decl.States) == 0 {
		c.problems.Addf(decl.Name.Pos, "%s lists no states", a.Name)
		return
	}
	for _, name := range decl.States {
		v := Value(c.m.States.add(name.Value, struct{}{}))
		if slices.Contains(a.Values, v) {
			c.problems.Addf(name.Pos, "the state %q is listed twice", name.Value)
		}
		a.Values = append(a.Values, v)
	}
	a.Default, a.Min, a.Max = a.Values[0], slices.Min(a.Values), slices.Max(a.Values)
}

func parseBool(text string) (v Value, ok bool) {
	yes := strings.EqualFold(text, "true")
	return Bool(yes), yes || strings.EqualFold(text, "false")
}

// ParseValue reads text as a value of the attribute. Absent or wrong text gives
// the default, and wrong text is reported.
func (m *Model) ParseValue(a *Attribute, t world.Text, problems *world.Problems) Value {
	if !t.IsSet() {
		return a.Default
	}
	switch a.Type {
	case Boolean:
		if v, ok := parseBool(t.Value); ok {
			return v
		}
		problems.Addf(t.Pos, "%s is true or false, not %q", a.Name, t.Value)
	case State:
		names := make([]string, len(a.Values))
		for i, v := range a.Values {
			if names[i] = m.States.Names[v]; names[i] == norm.NFC.String(t.Value) {
				return v
			}
		}
		problems.AddUnknown("state of "+a.Name, t, names)
	default:
		switch v, err := m.ParseQuantity(t.Value, a.Unit); {
		case err != nil:
			problems.Addf(t.Pos, "%s: %v", a.Name, err)
		case v < a.Min:
			problems.Addf(t.Pos, "%s is at least %v, not %v", a.Name, a.Min, v)
		case v > a.Max:
			problems.Addf(t.Pos, "%s is at most %v, not %v", a.Name, a.Max, v)
		default:
			return v
		}
	}
	return a.Default
}

// Override returns the settings with the entries laid over them.
func (m *Model) Override(s Settings, entries []world.Entry, problems *world.Problems) Settings {
	for _, e := range entries {
		if a := m.Attributes.Find("attribute", e.Name, problems); a != nil {
			s = s.with(m.parseSetting(a, e.Value, problems))
		}
	}
	return s
}

// parseSetting is ParseValue that also takes a range of numbers, such as 20..60.
func (m *Model) parseSetting(a *Attribute, t world.Text, problems *world.Problems) Setting {
	from, to, isRange := strings.Cut(t.Value, "..")
	if !isRange || a.Type != Number {
		return Setting{Attribute: a, Value: m.ParseValue(a, t, problems)}
	}
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	if _, unit := splitQuantity(to); unit != "" && !strings.HasSuffix(from, unit) {
		if _, own := splitQuantity(from); own == "" {
			from += " " + unit // 60..90 kg
		}
	}
	lo, hi := m.ParseValue(a, world.Text{Value: from, Pos: t.Pos}, problems), m.ParseValue(a, world.Text{Value: to, Pos: t.Pos}, problems)
	if from == "" || to == "" || strings.HasPrefix(to, ".") || lo > hi {
		problems.Addf(t.Pos, "%s: a range goes from a lesser number to a greater, as 20..60 does, and %.100q doesn't", a.Name, t.Value)
		return Setting{Attribute: a, Value: a.Default}
	}
	return Setting{a, lo + (hi-lo)/2, (hi - lo) / 2}
}
