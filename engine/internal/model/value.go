package model

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
)

// Value is anything that an expression can give, told apart by its [Type]: a
// number in millionths, a boolean as 0 or 1, a state's index in [Model.States],
// or an instance's handle.
type Value int64

const (
	// One is the number 1.
	One Value = 1_000_000
	// Limit bounds every number on both sides. Two such numbers can be added
	// without overflow.
	Limit = 1_000_000_000_000 * One
	// maxCoordinate bounds every coordinate, so that long walks stay below Limit.
	maxCoordinate = 1_000_000_000 * One
)

// Errors of arithmetic.
var (
	ErrDivision  = errors.New("division by zero")
	ErrUndefined = errors.New("a logarithm, root or power has no value here")
	ErrOverflow  = errors.New("a number is past the limit of 10^12")
)

// Bool is 1 for true.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Whole is the number n, which must be within the limit.
func Whole(n int64) Value { return Value(n) * One }

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

// parsePlain is the quick way to read what [Value.String] writes for a number with a fraction.
func parsePlain(text string) (Value, bool) {
	const places = 6
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole) > 12 || fraction == "" || len(fraction) > places || fraction[0] < '0' {
		return 0, false
	}
	v, err := strconv.ParseInt(whole+fraction+"000000"[:places-len(fraction)], 10, 64)
	return Value(v), err == nil
}

// ParseNumber reads a decimal number exactly, rounded to millionths.
func ParseNumber(text string) (Value, error) {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return Whole(n), nil
	}
	if v, ok := parsePlain(text); ok {
		return v, nil
	}
	if text = textfile.DecimalPoint(text); len(text) > 100 || !decimal.MatchString(text) {
		switch {
		case commaNumber.MatchString(text):
			return 0, fmt.Errorf("%.100q is not a number; %w", text, errComma)
		case strings.ContainsAny(text, "−–—"):
			return 0, fmt.Errorf("%.100q is not a number; write a minus as the - of a keyboard", text)
		}
		return 0, fmt.Errorf("%.100q is not a number", text)
	}
	exact, _ := new(big.Rat).SetString(text)
	v, err := strconv.ParseInt(strings.Replace(exact.FloatString(6), ".", "", 1), 10, 64)
	switch {
	case err != nil || Value(v) > Limit || Value(v) < -Limit:
		return 0, fmt.Errorf("%s is past the limit of 10^12", text)
	case v == 0 && math.Abs(asFloat(exact)) > 0:
		return 0, errTooSmall
	}
	return Value(v), nil
}

var (
	commaNumber = regexp.MustCompile(`^[-+]?[\d.]*,\d`)
	errComma    = errors.New("write a decimal point, and no comma")
	errTooSmall = errors.New("the number is too small; the smallest above zero is 0.000001")
)

func asFloat(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

// FromFloat rounds f to millionths.
func FromFloat(f float64) (Value, error) {
	v, err := ParseNumber(strconv.FormatFloat(f, 'g', -1, 64))
	if errors.Is(err, errTooSmall) {
		return 0, nil
	}
	return v, err
}

// Float is the nearest float to the number.
func (v Value) Float() float64 { return float64(v) / float64(One) }

// String writes a number in the fewest digits.
func (v Value) String() string {
	text, size := make([]byte, 0, 24), uint64(v)
	if v < 0 {
		text, size = append(text, '-'), -size
	}
	text = strconv.AppendUint(text, size/uint64(One), 10)
	if fraction := size % uint64(One); fraction > 0 {
		// A leading 1 keeps the fraction's zeros, and then gives way to the point.
		point := len(text)
		text = bytes.TrimRight(strconv.AppendUint(text, uint64(One)+fraction, 10), "0")
		text[point] = '.'
	}
	return string(text)
}

// MulDiv is a·b/c, rounded half away from zero, without overflow on the way.
func MulDiv(a, b, c Value) (Value, error) {
	if c == 0 {
		return 0, ErrDivision
	}
	magnitude := func(v Value) uint64 { return uint64(max(v, -v)) }
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	lo, carry := bits.Add64(lo, magnitude(c)/2, 0)
	if hi += carry; hi >= magnitude(c) {
		return 0, ErrOverflow
	}
	q, _ := bits.Div64(hi, lo, magnitude(c))
	if q > uint64(Limit) {
		return 0, ErrOverflow
	}
	if a^b^c < 0 {
		return -Value(q), nil
	}
	return Value(q), nil
}

// Mul is MulDiv(a, b, One). Dividing by a constant is several times as fast.
func Mul(a, b Value) (Value, error) {
	hi, lo := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	if hi != 0 || lo > math.MaxInt64 {
		return MulDiv(a, b, One)
	}
	sign := (a ^ b) >> 63
	return Value((lo+uint64(One)/2)/uint64(One)) ^ sign - sign, nil
}

// Point is a position in metres.
type Point [3]Value

// PointFromFloats makes a position from the three numbers that a game sends.
func PointFromFloats(at []float64) (p Point, err error) {
	if len(at) != len(p) {
		return p, fmt.Errorf("a position is three numbers, x, y and z, not %d", len(at))
	}
	for i, f := range at {
		if p[i], err = FromFloat(f); err != nil || max(p[i], -p[i]) > maxCoordinate {
			return p, fmt.Errorf("the coordinate %v is not between -%v and %[2]v", f, maxCoordinate)
		}
	}
	return p, nil
}

// InBounds reports whether an instance can be there.
func (p Point) InBounds() bool { return max(p[0], p[1], p[2], -p[0], -p[1], -p[2]) <= maxCoordinate }

// String writes the position as a world file would.
func (p Point) String() string { return fmt.Sprintf("[%v, %v, %v]", p[0], p[1], p[2]) }

// Distance is the straight line to q. It is rounded up, so that a detour is
// never shorter.
func (p Point) Distance(q Point) Value {
	var sum float64
	for i := range p {
		d := float64(p[i] - q[i])
		sum += float64(d * d) // The conversion keeps the product from being fused.
	}
	return Value(math.Ceil(math.Sqrt(sum)))
}

// Toward is the point that lies the given distance along the line to q, or q
// if that is nearer.
func (p Point) Toward(q Point, distance Value) Point {
	whole := p.Distance(q)
	if distance >= whole {
		return q
	}
	for i := range p {
		step, _ := MulDiv(q[i]-p[i], distance, whole) // Less than q[i]-p[i], and whole is not 0.
		p[i] += step
	}
	return p
}

// Floats gives the point in metres.
func (p Point) Floats() []float64 { return []float64{p[0].Float(), p[1].Float(), p[2].Float()} }

// IsWithin reports whether a point is at most so far from another. It is quicker than Distance for those that aren't.
func (p Point) IsWithin(radius Value, q Point) bool {
	for i := range p {
		if p[i]-q[i] > radius || q[i]-p[i] > radius {
			return false
		}
	}
	return p.Distance(q) <= radius
}
