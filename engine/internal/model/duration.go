package model

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Ticks is a length of time, or a moment counted from the world's start.
type Ticks int64

const (
	defaultTick = 100 * time.Millisecond
	maxDuration = 100 * 365 * 24 * time.Hour
)

var (
	durationForm  = regexp.MustCompile(`^(.*?[\d.])[\s\p{Zs}]*((?i:game)[\s\p{Zs}]+)?([a-zA-Z]*)$`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond, "": time.Second, "s": time.Second,
		"min": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
)

// parseDuration reads a time such as 3s or 1.5 min. A bare number is seconds. One such
// as "2 game h" goes by the game's clock, whose day has the given length.
func parseDuration(text string, day time.Duration) (time.Duration, error) {
	m := durationForm.FindStringSubmatch(text)
	if m != nil && builtinUnits[m[3]] == nil { // Ms is a million seconds.
		m[3] = strings.ToLower(m[3])
	}
	if m == nil || durationUnits[m[3]] == 0 || m[2] != "" && day == 0 {
		return 0, fmt.Errorf("%.100q is not a time; write a number with ms, s, min, h or d", text)
	}
	n, err := ParseNumber(m[1])
	if err != nil {
		return 0, err
	}
	micros, err := MulDiv(n, Value(durationUnits[m[3]].Microseconds()), One)
	if err == nil && m[2] != "" {
		micros, err = MulDiv(micros, Value(day.Microseconds()), Value(durationUnits["d"].Microseconds()))
	}
	if err != nil || micros < 0 || int64(micros) > maxDuration.Microseconds() {
		return 0, fmt.Errorf("%s is not between 0 and 100 years", text)
	}
	return time.Duration(micros) * time.Microsecond, nil
}

// Ticks is the least number of ticks that covers d.
func (m *Model) Ticks(d time.Duration) Ticks { return Ticks((d + m.Tick - 1) / m.Tick) }

// Seconds is t as a number.
func (m *Model) Seconds(t Ticks) Value { return Value(t) * Value(m.Tick.Microseconds()) }
