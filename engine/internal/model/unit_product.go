package model

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// powers has the exponents of the basic categories in a unit.
type powers map[string]int

// compound says what a built-in category is made of, and how many of the
// coherent SI unit its base unit is. Any other category is basic, with 1.
var compound = map[string]struct {
	powers
	size string
}{
	"mass":      {powers{"mass": 1}, "1e-3"},
	"area":      {powers{"length": 2}, "1"},
	"volume":    {powers{"length": 3}, "1e-3"},
	"speed":     {powers{"length": 1, "time": -1}, "1"},
	"frequency": {powers{"time": -1}, "1"},
	"force":     {powers{"mass": 1, "length": 1, "time": -2}, "1"},
	"pressure":  {powers{"mass": 1, "length": -1, "time": -2}, "1"},
	"energy":    {powers{"mass": 1, "length": 2, "time": -2}, "1"},
	"power":     {powers{"mass": 1, "length": 2, "time": -3}, "1"},
	"voltage":   {powers{"mass": 1, "length": 2, "time": -3, "current": -1}, "1"},
}

// coherent gives a unit's powers and its size in the coherent SI unit.
func (u *Unit) coherent() (powers, *big.Rat) {
	if c, ok := compound[u.Category]; ok {
		return c.powers, new(big.Rat).Mul(u.scale, rat(c.size))
	} else if u.powers != nil {
		return u.powers, u.scale
	}
	return powers{u.Category: 1}, u.scale
}

// product is a times b raised to a whole power; a may be nil. If all cancels, its
// Category is empty, and its scale is what makes it a plain number.
func product(a, b *Unit, power int) *Unit {
	out := &Unit{Name: "1", scale: rat("1"), zero: rat("0"), powers: powers{}, reading: difference}
	if a != nil {
		p, size := a.coherent()
		out.Name, out.powers, out.scale = a.Name, maps.Clone(p), new(big.Rat).Set(size)
	}
	p, size := b.coherent()
	for range max(power, -power) {
		if power > 0 {
			out.Name, out.scale = strings.TrimPrefix(out.Name+"·"+b.Name, "1·"), out.scale.Mul(out.scale, size)
		} else {
			out.Name, out.scale = out.Name+"/"+b.Name, out.scale.Quo(out.scale, size)
		}
	}
	for category, n := range p {
		out.powers[category] += n * power
	}
	maps.DeleteFunc(out.powers, func(_ string, n int) bool { return n == 0 })
	for category, c := range compound {
		if maps.Equal(c.powers, out.powers) {
			out.Category, out.scale = category, out.scale.Quo(out.scale, rat(c.size))
			return out
		}
	}
	out.Category = out.powers.String()
	return out
}

// isTooLarge reports whether a unit is the product of so many that its exact size would fill the memory.
func (u *Unit) isTooLarge() bool {
	const maxName, maxBits = 1000, 2000
	bits := func(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }
	return u != nil && (len(u.Name) > maxName || bits(u.scale)+bits(u.zero) > maxBits)
}

// String writes the powers as in "length^2 per time".
func (p powers) String() string {
	var above, below []string
	for _, category := range slices.Sorted(maps.Keys(p)) {
		n, side := p[category], &above
		if n < 0 {
			n, side = -n, &below
		}
		if n > 1 {
			category = fmt.Sprintf("%s^%d", category, n)
		}
		*side = append(*side, category)
	}
	return strings.TrimSpace(strings.Join(append([]string{strings.Join(above, " by ")}, below...), " per "))
}

// quotient finds a unit such as l/s or kJ/kg/K, or nil.
func (m *Model) quotient(name string) *Unit {
	i := strings.LastIndexByte(name, '/')
	if i < 0 || strings.Count(name, "/") > 4 {
		return nil
	}
	above, below := m.Unit(name[:i]), m.Unit(name[i+1:])
	if above == nil || below == nil {
		return nil
	}
	return product(above, below, -1)
}

// Same reports whether a number in one unit is the same number in the other.
func (u *Unit) Same(other *Unit) bool {
	return u == other || u != nil && other != nil && u.Category == other.Category && u.scale.Cmp(other.scale) == 0 && u.zero.Cmp(other.zero) == 0
}
