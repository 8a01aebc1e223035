package model

import (
	"math"
)

// The standard library's logarithm and exponential have assembly versions that
// differ in the last bit from one processor to another. These use only the basic
// operations, each rounded by itself, and so give the same everywhere.

func (op Op) math(a, b Value) (Value, error) {
	x := a.Float()
	var y float64
	switch {
	case op == OpAbs:
		return max(a, -a), nil
	case op == OpNoise:
		return Value(Scramble(Scramble(uint64(a))+uint64(b)) % uint64(One)), nil
	case op == OpFloor:
		return a - (a%One+One)%One, nil
	case op == OpExp:
		y = exp(x)
	case op == OpPow && b%One == 0:
		if a == 0 && b < 0 {
			return 0, ErrDivision
		}
		y = wholePower(x, int64(b/One))
	case op != OpSqrt && op != OpLog10 && op != OpPow:
		panic(Unhandled(op))
	case a < 0 || a == 0 && (op == OpLog10 || b < 0):
		return 0, ErrUndefined
	case op == OpSqrt:
		y = math.Sqrt(x)
	case op == OpLog10:
		y = log(x) / math.Ln10
	case a > 0:
		y = exp(float64(b.Float() * log(x)))
	}
	if y = math.Round(float64(y * float64(One))); math.Abs(y) > float64(Limit) {
		return 0, ErrOverflow
	}
	return Value(y), nil
}

func wholePower(x float64, n int64) float64 {
	if n < 0 {
		x, n = 1/x, -n
	}
	y := 1.0
	for ; n > 0; n, x = n/2, float64(x*x) {
		if n%2 == 1 {
			y = float64(y * x)
		}
	}
	return y
}

// log sums the series for 2·atanh((m-1)/(m+1)), where x is m times a power of two.
func log(x float64) float64 {
	m, exponent := math.Frexp(x)
	z := (m - 1) / (m + 1)
	var sum float64
	for k := 35.0; k > 0; k -= 2 {
		sum = float64(sum*float64(z*z)) + 1/k
	}
	return float64(2*float64(z*sum)) + float64(float64(exponent)*math.Ln2)
}

// exp sums Taylor's series for what is left of x after whole multiples of ln 2.
func exp(x float64) float64 {
	x = min(max(x, -100), 100)
	twos := math.Round(x / math.Ln2)
	x -= float64(twos * math.Ln2)
	sum := 1.0
	for k := 14.0; k > 0; k-- {
		sum = 1 + float64(sum*x)/k
	}
	return math.Ldexp(sum, int(twos))
}

// Scramble is a step of SplitMix64. Saved worlds depend on it, so it must never change.
func Scramble(z uint64) uint64 {
	z += ScrambleStep
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// ScrambleStep is what SplitMix64 adds to its state for each number.
const ScrambleStep = 0x9e3779b97f4a7c15
