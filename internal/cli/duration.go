package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// duration is a flag that takes a time as world files or Go write it.
type duration time.Duration

func (d *duration) Type() string   { return "time" }
func (d *duration) String() string { return time.Duration(*d).String() }

func (d *duration) Set(text string) error {
	text, days := strings.CutSuffix(strings.NewReplacer(" ", "", "min", "m").Replace(text), "d")
	if days {
		text += "h"
	} else if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	const longest = 100 * 365 * 24 * time.Hour
	t, err := time.ParseDuration(text)
	if days && t <= longest/24 {
		t *= 24
	} else if days {
		t = -1
	}
	if err != nil || t < 0 || t > longest {
		return errors.New("expected a time from 0 to 100 years, such as 90s, 5min, 2h or 3d")
	}
	*d = duration(t)
	return nil
}
