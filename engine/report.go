package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Report tells a designer what came of some time in a world. Its times are sampled once a second.
type Report struct {
	Seconds float64 `json:"seconds" doc:"The time that it covers, up to now"`
	// From and To are set in a world that has a day.
	From *Clock `json:"from,omitempty" doc:"The game's clock at its start, in a world that has a day"`
	To   *Clock `json:"to,omitempty" doc:"The game's clock now, in a world that has a day"`

	Characters []CharacterReport `json:"characters" doc:"Who spent the time on what, oldest first"`
	Unmet      []UnmetGoal       `json:"unmet" doc:"The goals that went without a plan or a turn, longest first"`
	Unused     []UnusedThings    `json:"unused" doc:"The things that nobody used, by class"`
}

// CharacterReport is how an agent spent its time.
type CharacterReport struct {
	ID             string         `json:"id"`
	Class          string         `json:"class"`
	Gone           bool           `json:"gone,omitempty" doc:"It has been removed"`
	Seconds        float64        `json:"seconds" doc:"How long it was there"`
	WalkingSeconds float64        `json:"walking_seconds" doc:"How much of that it walked, for whatever goal"`
	Spent          []TimeSpent    `json:"spent" doc:"All its time, the largest share first"`
	Actions        map[string]int `json:"actions" doc:"How often it performed each action"`
}

// TimeSpent is a share of a character's time.
type TimeSpent struct {
	Kind     string  `json:"kind" enum:"goal,action,idle" doc:"An action is one done or kept up without a goal, such as staying seated. It counts towards a goal of the same name."`
	Name     string  `json:"name" doc:"The goal or the action, or idle"`
	Seconds  float64 `json:"seconds"`
	TimesMet int     `json:"times_met,omitempty" doc:"How often a goal was met"`
}

// UnmetGoal is a goal of one character that has no plan now, or that had none for a twenty-fourth of the time,
// which is an hour of a day. One that waited as long behind other goals counts if it was never pursued.
type UnmetGoal struct {
	Actor    string         `json:"actor"`
	Goal     string         `json:"goal"`
	Seconds  float64        `json:"seconds" doc:"How long it had no plan or, if it never lacked one, waited behind other goals"`
	TimesMet int            `json:"times_met" doc:"How often it was met all the same"`
	Still    bool           `json:"still" doc:"Whether it is so now"`
	Why      string         `json:"why" doc:"The last reason, in English whose wording may change"`
	Needs    map[string]any `json:"needs" doc:"The present values of the character's attributes that start the goal"`
}

// UnusedThings are the things of one class that offer an action, and that nobody acted on, with or took from.
// Characters and what they carry, doors between spaces and things that rules have made are left out.
type UnusedThings struct {
	Class  string   `json:"class"`
	IDs    []string `json:"ids" doc:"The first 100 of them"`
	Count  int      `json:"count" doc:"How many they are"`
	Of     int      `json:"of" doc:"How many of the class there are, used or not"`
	Usable bool     `json:"usable" doc:"Whether anyone there is able to do one of their actions"`
}

// Report works out a report from the tally that the world [World.Keep]s. It changes nothing.
func (w *World) Report() (Report, error) {
	t := w.tally
	if t == nil {
		return Report{}, errors.New("the world keeps no tally; call Keep first")
	}
	r := Report{Seconds: (w.Time() - t.Start).Seconds(), Characters: []CharacterReport{}, Unmet: []UnmetGoal{}, Unused: w.unusedThings()}
	if w.HasDay() {
		r.From, r.To = new(w.Clock(int64(w.model.Ticks(t.Start)))), new(w.Clock(w.Tick()))
	}
	ids := slices.SortedFunc(maps.Keys(t.Characters), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.Characters[a].Age, t.Characters[b].Age), cmp.Compare(a, b))
	})
	for _, id := range ids {
		if c := t.Characters[id]; c != nil {
			r.Characters = append(r.Characters, c.report(id, w.state.Lookup(id) == 0))
		}
	}
	standing := w.standingGoals()
	for _, c := range r.Characters {
		r.Unmet = append(r.Unmet, w.unmetGoals(c, standing)...)
	}
	slices.SortStableFunc(r.Unmet, func(a, b UnmetGoal) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return r, nil
}

func (c *characterTally) report(id string, gone bool) CharacterReport {
	out := CharacterReport{ID: id, Class: c.Class, Gone: gone, WalkingSeconds: c.Walking.Seconds(), Spent: []TimeSpent{}, Actions: map[string]int{}}
	var total time.Duration
	add := func(kind, name string, d time.Duration, met int) {
		if total += d; d > 0 || met > 0 {
			out.Spent = append(out.Spent, TimeSpent{kind, name, d.Seconds(), met})
		}
	}
	for name, g := range c.Goals {
		add("goal", name, g.Pursued+cmp.Or(c.Actions[name], &actionTally{}).Time, g.Met)
	}
	for name, a := range c.Actions {
		if c.Goals[name] == nil {
			add("action", name, a.Time, 0)
		}
		if a.Times > 0 {
			out.Actions[name] = a.Times
		}
	}
	add("idle", "idle", c.Idle, 0)
	slices.SortFunc(out.Spent, func(a, b TimeSpent) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	out.Seconds = total.Seconds()
	return out
}

type actorGoal struct{ actor, goal string }

// standingGoals has true for the goals that are blocked now, and false for those that are queued.
func (w *World) standingGoals() map[actorGoal]bool {
	standing := map[actorGoal]bool{}
	for o := range w.crowd.Occupations() {
		for i, g := range slices.Concat(o.Blocked, o.Queued) {
			standing[actorGoal{w.state.ID(o.Actor), g.Name}] = i < len(o.Blocked)
		}
	}
	return standing
}

func (w *World) unmetGoals(of CharacterReport, standing map[actorGoal]bool) (list []UnmetGoal) {
	const hours = 24
	goals := w.tally.Characters[of.ID].Goals
	isLong := func(d time.Duration) bool { return d > sampleInterval && d.Seconds()*hours >= of.Seconds }
	for _, name := range slices.Sorted(maps.Keys(goals)) {
		g := goals[name]
		isBlocked, isDue := standing[actorGoal{of.ID, name}]
		u := UnmetGoal{Actor: of.ID, Goal: name, Seconds: g.Blocked.Seconds(), TimesMet: g.Met, Still: isBlocked, Why: g.Why}
		switch {
		case isBlocked || isLong(g.Blocked):
		case isLong(g.Queued) && g.Pursued == 0 && g.Met == 0:
			u.Seconds, u.Still, u.Why = g.Queued.Seconds(), isDue, "other goals came first"
		default:
			continue
		}
		u.Needs = w.startingNeeds(w.state.Lookup(of.ID), w.model.Goals.Get(name))
		list = append(list, u)
	}
	w.updateReasons(list)
	return list
}

// updateReasons takes the reasons for one actor's goals from its mind, since an event isn't repeated when only the details change.
func (w *World) updateReasons(list []UnmetGoal) {
	if !slices.ContainsFunc(list, func(u UnmetGoal) bool { return u.Still }) {
		return
	}
	w.state.DryRun(func() {
		for _, g := range slices.Backward(w.crowd.Mind(w.state.Lookup(list[0].Actor)).Goals) {
			if i := slices.IndexFunc(list, func(u UnmetGoal) bool { return u.Goal == g.Goal.Name }); i >= 0 && g.Reason != "" {
				list[i].Why = cmp.Or(g.Sentence(), list[i].Why, string(g.Reason))
			}
		}
	})
}

// startingNeeds gives the actor's attributes that a goal's `when` reads.
func (w *World) startingNeeds(actor state.Handle, goal *model.Goal) map[string]any {
	needs := map[string]any{}
	if actor == 0 || goal == nil {
		return needs
	}
	for n := range goal.When.Nodes() {
		if n.Op == model.OpAttribute && n.Args[0].IsRole(model.Actor) {
			if v, has := w.state.Get(actor, n.Attribute); has {
				needs[n.Attribute.Name] = w.model.Native(n.Attribute, v)
			}
		}
	}
	return needs
}

func (w *World) unusedThings() []UnusedThings {
	const maxIDs = 100
	s, all := w.state, w.state.Members(nil)
	isCharacter := func(h state.Handle) bool { return len(s.Class(h).Can)+len(s.Class(h).Goals) > 0 }
	possible := map[int]bool{}
	for _, h := range all {
		for _, action := range s.Class(h).Can {
			possible[action] = true
		}
	}
	var byClass map[string]*UnusedThings
	for _, h := range all {
		class := s.Class(h)
		if s.IsSpace(h) || isCharacter(h) || isCharacter(s.Holder(h)) || s.IsPart(h) || len(s.Joins(h)) > 0 || !w.isPlaced(h) ||
			!slices.ContainsFunc(class.Services, func(service *model.Service) bool { return !service.IsAutomatic() && service.Owner == model.Self }) {
			continue
		}
		u := entry(&byClass, class.Name)
		if u.Class, u.Of = class.Name, u.Of+1; w.tally.Used[s.ID(h)] {
			continue
		}
		u.Usable = u.Usable || slices.ContainsFunc(class.Services, func(service *model.Service) bool { return possible[service.Action] })
		if u.Count++; len(u.IDs) < maxIDs {
			u.IDs = append(u.IDs, s.ID(h))
		}
	}
	list := []UnusedThings{}
	for _, name := range slices.Sorted(maps.Keys(byClass)) {
		if u := byClass[name]; u.Count > 0 {
			list = append(list, *u)
		}
	}
	return list
}
