package learned

import "math"

// A Logit is a natural logarithm, usually of odds, in 256ths.
type Logit int32

// One is the Logit of e.
const One Logit = 1 << logitBits

const logitBits = 8

// powers holds 2^(i/256), times 2^30, and logs the inverse: 256 times the binary logarithm of 1+i/256. Package math's
// Exp and Log differ between processors in their last bits, and these don't.
var powers, logs = func() (powers [256]int64, logs [256]int32) {
	const step = 1076653033 // 2^(1/256), times 2^30
	powers[0] = 1 << 30
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1] * step >> 30
	}
	at := 0
	for i := range logs {
		for at < len(powers)-1 && powers[at] < int64(256+i)<<22 {
			at++
		}
		logs[i] = int32(at)
	}
	return powers, logs
}()

// Exp returns e to the power of x, to about three digits.
func (x Logit) Exp() float64 {
	const log2e = 94548 // times 2^16
	bits := int64(min(max(x, -100*One), 100*One)) * log2e >> 16
	return float64(float64(powers[bits&255]) * math.Float64frombits(uint64(1023-30+bits>>8)<<52))
}

// Log returns the logarithm of a number that isn't negative.
func Log(x float64) Logit {
	const ln2 = 45426 // times 2^16
	bits := math.Float64bits(x)
	return Logit(((int64(bits>>52&2047)-1023)<<8 + int64(logs[bits>>44&255])) * ln2 >> 16)
}

// Odds returns the log odds of a chance. None is taken to be surer than 499 in 500.
func Odds(chance float64) Logit {
	const doubt = 0.002
	chance = min(max(chance, doubt), 1-doubt)
	return Log(chance / (1 - chance))
}

// Chance is the inverse of [Odds].
func (x Logit) Chance() float64 { return 1 / (1 + (-x).Exp()) }

// Times scales x.
func (x Logit) Times(factor float64) Logit { return Logit(float64(x) * factor) }

// Product multiplies two numbers and rounds the result, which keeps a processor from fusing it with an addition.
func Product(a, b float64) float64 { return float64(a * b) }
