package engine

import (
	"encoding/json"
	"time"

	"github.com/kbd/kbd/engine/internal/agent"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

const (
	// sampleInterval is how often a tally looks at what every agent is doing.
	sampleInterval = time.Second
	// maxGone is how many removed characters a tally remembers.
	maxGone = 1000
	// maxGoals bounds one character's goals in a tally, since a game can order any number of conditions.
	maxGoals = 200
)

// A Tally collects what [World.Report] tells. Its zero value is ready. It isn't part of a
// save, so a caller who wants it to last stores it beside one, as JSON.
type Tally struct{ counts tallyCounts }

// MarshalJSON writes the tally in a form that only UnmarshalJSON is meant to read.
func (t *Tally) MarshalJSON() ([]byte, error) { return json.Marshal(&t.counts) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Tally) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &t.counts) }

type tallyCounts struct {
	Start   time.Duration `json:"start"`
	Sampled time.Duration `json:"sampled"`
	// Youngest is the age of the last thing that there was at the start.
	Youngest   int64                      `json:"youngest"`
	Characters map[string]*characterTally `json:"characters"`
	Gone       []string                   `json:"gone,omitempty"`
	Used       map[string]bool            `json:"used"`
}

type characterTally struct {
	Class   string                  `json:"class"`
	Age     int64                   `json:"age"`
	Idle    time.Duration           `json:"idle,omitempty"`
	Walking time.Duration           `json:"walking,omitempty"`
	Goals   map[string]*goalTally   `json:"goals,omitempty"`
	Actions map[string]*actionTally `json:"actions,omitempty"`
}

type goalTally struct {
	Pursued time.Duration `json:"pursued,omitempty"`
	Blocked time.Duration `json:"blocked,omitempty"`
	Queued  time.Duration `json:"queued,omitempty"`
	Met     int           `json:"met,omitempty"`
	Why     string        `json:"why,omitempty"` // Of the last goal_blocked event.
}

type actionTally struct {
	Time  time.Duration `json:"time,omitempty"` // Only that spent without a goal.
	Times int           `json:"times,omitempty"`
}

// entry finds a map's value, and adds it if need be.
func entry[T any](m *map[string]*T, key string) *T {
	if (*m)[key] == nil {
		if *m == nil {
			*m = map[string]*T{}
		}
		(*m)[key] = new(T)
	}
	return (*m)[key]
}

func (c *characterTally) goal(name string) *goalTally {
	if len(c.Goals) >= maxGoals && c.Goals[name] == nil {
		name = "other goals"
	}
	return entry(&c.Goals, name)
}

// Keep has the world add what happens from now on to a tally: a new one, or one that it
// kept before a save or a migration. That changes nothing in the world. Muted events aren't counted.
func (w *World) Keep(t *Tally) {
	if w.tally = &t.counts; w.tally.Used == nil {
		*w.tally = tallyCounts{Start: w.Time(), Sampled: w.Time(), Youngest: w.state.Youngest(), Used: map[string]bool{}}
	}
}

// sample counts the time since the last sample towards what each agent is doing now.
func (w *World) sample() {
	passed := w.Time() - w.tally.Sampled
	if passed < sampleInterval {
		return
	}
	w.tally.Sampled = w.Time()
	for o := range w.crowd.Occupations() {
		w.sampleOne(w.characterTally(o.Actor), o, passed)
	}
}

func (w *World) characterTally(h state.Handle) *characterTally {
	c := entry(&w.tally.Characters, w.state.ID(h))
	c.Class, c.Age = w.state.Class(h).Name, w.state.Age(h)
	return c
}

func (w *World) sampleOne(c *characterTally, o *agent.Occupation, passed time.Duration) {
	for _, g := range o.Blocked {
		c.goal(g.Name).Blocked += passed
	}
	for _, g := range o.Queued {
		c.goal(g.Name).Queued += passed
	}
	job := w.state.Jobs.Of(o.Actor)
	if job != nil && job.IsWalking() {
		c.Walking += passed
	}
	if o.Pursued != nil {
		c.goal(o.Pursued.Name).Pursued += passed
	} else if job != nil {
		entry(&c.Actions, w.actionName(job.Ref)).Time += passed
	} else if uses := w.state.Uses.Of(o.Actor); len(uses) > 0 {
		entry(&c.Actions, w.actionName(uses[len(uses)-1])).Time += passed
	} else if ref, held := w.state.Meetings.Holding(o.Actor); held {
		entry(&c.Actions, w.actionName(ref)).Time += passed
	} else {
		c.Idle += passed
	}
}

func (w *World) actionName(ref state.ActionRef) string {
	if ref.Action == model.Automatic {
		return sim.Walk.Name
	}
	return w.model.Actions.Names[ref.Action]
}

// count adds an event to the tally.
func (w *World) count(e *Event) {
	switch e.Type { //nolint:exhaustive // The others tell nothing that a report has.
	case EventStarted, EventEntered:
		w.noteUsed(e.Target, e.With)
	case EventPerformed:
		if w.noteUsed(e.Target, e.With); w.counted(e.Actor) != nil {
			entry(&w.counted(e.Actor).Actions, e.Action).Times++
		}
	case EventMoved:
		if e.Actor != "" {
			w.noteUsed(e.ID, e.From, e.To)
		}
	case EventGoalMet:
		if c := w.counted(e.Actor); c != nil {
			c.goal(e.Goal).Met++
		}
	case EventGoalBlocked:
		if c := w.counted(e.Actor); c != nil {
			c.goal(e.Goal).Why = e.Message
		}
	case EventRemoved:
		w.noteRemoved(e.ID)
	}
}

// counted gives the tally of a character, or nil for an actor that has no goals.
func (w *World) counted(id string) *characterTally {
	if c := w.tally.Characters[id]; c != nil {
		return c
	} else if h := w.state.Lookup(id); h != 0 && len(w.state.Class(h).Goals) > 0 {
		return w.characterTally(h)
	}
	return nil
}

func (w *World) noteUsed(ids ...string) {
	for _, id := range ids {
		if id != "" && !w.tally.Used[id] && w.isPlaced(w.state.Lookup(id)) {
			w.tally.Used[id] = true
		}
	}
}

// isPlaced reports whether a thing was there at the start, or has an id of the game's. Goods that rules make have neither.
func (w *World) isPlaced(h state.Handle) bool {
	return h > 0 && (w.state.Age(h) <= w.tally.Youngest || !state.IsGenerated(w.state.ID(h)))
}

func (w *World) noteRemoved(id string) {
	t := w.tally
	if delete(t.Used, id); t.Characters[id] != nil {
		t.Gone = append(t.Gone, id)
	}
	if len(t.Gone) > maxGone {
		if w.state.Lookup(t.Gone[0]) == 0 {
			delete(t.Characters, t.Gone[0])
		}
		t.Gone = t.Gone[1:]
	}
}
