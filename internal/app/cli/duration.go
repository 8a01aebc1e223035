package cli

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/internal/base/textfile"
)

// duration is a flag that takes a time as world files or Go write it.
type duration time.Duration

func (d *duration) Type() string   { return "time" }
func (d *duration) String() string { return time.Duration(*d).String() }

var (
	durationTerm  = regexp.MustCompile(`^(\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})[\s\p{Zs}]*(\pL*)[\s\p{Zs}]*`)
	durationUnits = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "m": time.Minute, "min": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
	errDuration = errors.New("expected a time from 0 to 100 years, such as 90s, 5min, 2h or 3d")
)

// Set reads bare seconds, or a sum of terms such as 1h30min.
func (d *duration) Set(text string) error {
	const longest = 100 * 365 * 24 * time.Hour
	if text = textfile.DecimalPoint(strings.TrimSpace(text)); strings.Contains(text, ",") {
		return fmt.Errorf("%w; write a decimal point, and no comma", errDuration)
	}
	var sum time.Duration
	for rest := text; rest != "" || text == ""; {
		m := durationTerm.FindStringSubmatch(rest)
		if m == nil {
			return errDuration
		}
		unit := durationUnits[strings.ToLower(m[2])]
		if m[0] == text && m[2] == "" {
			unit = time.Second
		} else if m[2] == "M" || m[2] == "Ms" { // They could be months, and megaseconds.
			return fmt.Errorf("%w; write the unit in lower case", errDuration)
		}
		n, _ := new(big.Rat).SetString(m[1]) // The pattern has checked it.
		term, err := strconv.ParseInt(n.Mul(n, big.NewRat(int64(unit), 1)).FloatString(0), 10, 64)
		if unit == 0 || err != nil || time.Duration(term) > longest-sum {
			return errDuration
		}
		sum, rest = sum+time.Duration(term), rest[len(m[0]):]
	}
	*d = duration(sum)
	return nil
}

// gameDuration is a duration that may go by the game's clock, as in "2 game d".
type gameDuration struct {
	*duration
	byGameClock *bool
}

func (d gameDuration) Set(text string) error {
	*d.byGameClock = strings.Contains(text, "game ")
	return d.duration.Set(strings.Replace(text, "game ", "", 1))
}
