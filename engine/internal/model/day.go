package model

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/world"
)

// Day relates a world's time to its game's clock, by which a day has 24 hours.
type Day struct {
	Length time.Duration
	Start  Value // The hour at which the world starts.
	// Declared is false for a world that never speaks of its day.
	Declared bool
}

const (
	defaultDayLength = 24 * time.Minute
	defaultDayStart  = 8 * One
	// HoursPerDay is what hour() stays below.
	HoursPerDay = 24 * One
)

// HoursAt is how many hours of the game's clock lie between its first midnight and a moment, in seconds since the start.
func (d Day) HoursAt(seconds Value) Value {
	hours, err := MulDiv(seconds, HoursPerDay, Value(d.Length.Microseconds()))
	if err != nil {
		return Limit
	}
	return d.Start + hours
}

// Read gives hour() or day() at a moment.
func (d Day) Read(op Op, seconds Value) Value {
	if op == OpDay {
		return Whole(int64(d.HoursAt(seconds)/HoursPerDay) + 1)
	}
	return d.HoursAt(seconds) % HoursPerDay
}

// Midnight is the first moment of the day after the one that a moment lies in.
func (d Day) Midnight(seconds Value) Value {
	lo, hi := seconds, seconds+Value(d.Length.Microseconds())+1
	for today := d.Read(OpDay, seconds); lo < hi; {
		if mid := lo + (hi-lo)/2; d.Read(OpDay, mid) > today {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}

// FormatHour writes an hour as a clock shows it.
func FormatHour(hour Value) string {
	minutes := (hour*60 + 60) / One // A third of an hour is a little short in millionths.
	return fmt.Sprintf("%02d:%02d", minutes/60%24, minutes%60)
}

func (c *compiler) day(decl *world.Day) {
	c.m.Day = Day{defaultDayLength, defaultDayStart, decl != nil}
	if decl == nil {
		return
	}
	switch length, err := parseDuration(decl.Length.Value, 0); {
	case !decl.Length.IsSet():
	case err != nil:
		c.problems.Addf(decl.Length.Pos, "%v", err)
	case strings.Trim(decl.Length.Value, "0123456789.") == "":
		c.problems.Addf(decl.Length.Pos, "give the day's length a unit, as in %smin", decl.Length.Value)
	case length < time.Second || length > 365*24*time.Hour:
		c.problems.Addf(decl.Length.Pos, "a day lasts between 1s and 365d, not %s", decl.Length.Value)
	default:
		c.m.Day.Length = length
	}
	if hour, ok := parseHour(decl.Start.Value); ok {
		c.m.Day.Start = hour % HoursPerDay
	} else if decl.Start.IsSet() {
		c.problems.Addf(decl.Start.Pos, "%.100q is not a time of day; write one such as 08:00, 20:30 or 8pm", decl.Start.Value)
	}
}

var (
	hourForm   = regexp.MustCompile(`(?i)^[\s\p{Zs}]*(\d{1,2})(?::([0-5]\d))?[\s\p{Zs}]*([ap]m)?[\s\p{Zs}]*$`)
	twelveHour = regexp.MustCompile(`^([1-9]|1[0-2])$`)
	hoursDash  = regexp.MustCompile(`[-‐‑–—−]|\bto\b`)
)

// parseHour reads 8, 08:30 or 8:30pm.
func parseHour(text string) (Value, bool) {
	m := hourForm.FindStringSubmatch(text)
	if m == nil {
		return 0, false
	}
	hours, _ := strconv.ParseInt(m[1], 10, 64)
	minutes, _ := strconv.ParseInt(cmp.Or(m[2], "0"), 10, 64)
	if m[3] != "" && (hours < 1 || hours > 12) {
		return 0, false
	} else if m[3] != "" {
		hours = hours%12 + 12*int64(Bool(strings.EqualFold(m[3], "pm")))
	}
	hour := Whole(hours) + Whole(minutes)/60
	return hour, hour <= HoursPerDay
}

// lacksHalfOfDay reports whether two valid times could be of a 12-hour clock, and one has no am or pm, as in 9-5.
func lacksHalfOfDay(from, to string) bool {
	a, b := hourForm.FindStringSubmatch(from), hourForm.FindStringSubmatch(to)
	return twelveHour.MatchString(a[1]) && twelveHour.MatchString(b[1]) && (a[3] == "" || b[3] == "")
}

// withHours adds the key `hours`, such as "9:00-12:00, 13:00-17:00", to a condition.
func (c *exprCompiler) withHours(when *Expr, hours world.Text) *Expr {
	if !hours.IsSet() {
		return when
	}
	var windows []string
	for window := range strings.SplitSeq(hours.Value, ",") {
		ends := append(hoursDash.Split(window, 2), "")
		from, fromOK := parseHour(ends[0])
		to, toOK := parseHour(ends[1])
		switch {
		case !fromOK || !toOK || from == to:
			c.problems.Addf(hours.Pos, "hours run from one time of day to another, as in 9:00-17:00 or 10pm-6am, and %.100q doesn't", strings.TrimSpace(window))
			return when
		case (to-from+HoursPerDay)%HoursPerDay > HoursPerDay/2 && lacksHalfOfDay(ends[0], ends[1]):
			c.problems.Addf(hours.Pos, "%.100q could be by day or by night; write it as in 09:00-17:00 or 9am-5pm", strings.TrimSpace(window))
			return when
		case from < to:
			windows = append(windows, fmt.Sprintf("hour() >= %v && hour() < %v", from, to))
		default:
			windows = append(windows, fmt.Sprintf("hour() >= %v || hour() < %v", from, to))
		}
	}
	open := c.compile(world.Text{Value: strings.Join(windows, " || "), Pos: hours.Pos}, Boolean, scope{})
	if when.IsConstant(1) {
		return open
	}
	both := operation(OpAnd, Boolean, open, when)
	both.Source = "(" + open.Source + ") && (" + when.Source + ")"
	return both
}
