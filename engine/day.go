package engine

import (
	"fmt"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
)

// Clock is a moment by the game's clock.
type Clock struct {
	// Day counts from 1, and changes at midnight.
	Day int `json:"day"`
	// Hour is from 0 to below 24: half past six in the evening is 18.5.
	Hour float64 `json:"hour"`
}

// Time gives the time of day, as in 18:30.
func (c Clock) Time() string { return model.FormatHour(model.Value(c.Hour*float64(model.One) + 0.5)) }

// String gives the day and the time, as in "day 2, 18:30".
func (c Clock) String() string { return fmt.Sprintf("day %d, %s", c.Day, c.Time()) }

// Clock gives the game's clock at a tick.
func (w *World) Clock(tick int64) Clock {
	day, seconds := w.model.Day, w.model.Seconds(model.Ticks(tick))
	return Clock{int(day.Read(model.OpDay, seconds) / model.One), day.Read(model.OpHour, seconds).Float()}
}

// DayLength is the time that a day of the game's clock takes.
func (w *World) DayLength() time.Duration { return w.model.Day.Length }

// HasDay reports whether the world's file, or one that it includes such as std, has the key day.
// The clock runs in other worlds too, but is of no interest there.
func (w *World) HasDay() bool { return w.model.Day.Declared }
