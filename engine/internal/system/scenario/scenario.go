// Package scenario plays a world's scenario: its contexts, objectives, triggers and score.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Run is a scenario as it is being played.
type Run struct {
	*model.Scenario
	sim        *sim.Sim
	Difficulty string
	Outcome    string // Empty until it is decided.
	Statuses   []Status
	Points     map[string]model.Value // By objective and by trigger.

	clock    model.Ticks // Unlike the world's, it goes on in every context.
	stack    []frame
	begun    bool // Whether the first context has been entered.
	prepared bool // Whether the world has moved, and so the difficulty is settled.
	triggers []triggerState

	camera    *model.Camera // Nil for the first.
	announced string        // The camera of the last camera_cut event.
}

// Status is how an objective stands.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Met     Status = "met"
	Missed  Status = "failed"
)

type frame struct {
	context *model.Context
	elapsed model.Ticks   // On top of the stack.
	before  *model.Camera // The camera when it was pushed.
}

type triggerState struct {
	Fired int64 `json:"fired,omitempty"`
	Due   int64 `json:"due,omitempty"`  // How often its cause has come since the last review.
	Held  bool  `json:"held,omitempty"` // Whether its cause, if that is a state, held at the last look.
}

const (
	maxContexts = 100
	// maxRounds bounds the triggers that set each other off at one moment. The rest
	// wait for the next.
	maxRounds = 16
)

var errStack = fmt.Errorf("the stack holds its limit of %d contexts", maxContexts)

// Attach has a world's scenario played. It gives nil if there is none.
func Attach(s *sim.Sim) *Run {
	sc := s.Model.Scenario
	if sc == nil {
		return nil
	}
	d := &Run{
		Scenario: sc, sim: s, Points: map[string]model.Value{},
		Statuses: slices.Repeat([]Status{Pending}, len(sc.Objectives.All)), triggers: make([]triggerState, len(sc.Triggers.All)),
	}
	if len(sc.Difficulties.Names) > 0 {
		d.Difficulty = sc.Difficulties.Names[0]
	}
	hooks := &s.Hooks
	hooks.Gate, hooks.Review, hooks.Scenario = append(hooks.Gate, d.advance), append(hooks.Review, d.review), d.query
	hooks.Performed = append(hooks.Performed, d.performed)
	hooks.Happened = append(hooks.Happened, func(event string) {
		d.notice(func(t *model.Trigger) bool { return t.Cause == model.ByEvent && t.Word == event })
	})
	return d
}

// Stack lists the contexts, with the one on top last.
func (d *Run) Stack() (stack []*model.Context) {
	if !d.begun {
		return d.Contexts.All[:1]
	}
	for _, f := range d.stack {
		stack = append(stack, f.context)
	}
	return stack
}

func (d *Run) top() *model.Context {
	if !d.begun {
		return d.Contexts.All[0]
	} else if len(d.stack) == 0 {
		return nil
	}
	return d.stack[len(d.stack)-1].context
}

// Paused reports whether the world stands still.
func (d *Run) Paused() bool { return d != nil && (d.top() == nil || !d.top().Simulates) }

// Clock is the time since the start, in every context.
func (d *Run) Clock() model.Ticks { return d.clock }

// Score is all the points so far.
func (d *Run) Score() (sum model.Value) {
	for _, n := range d.Points {
		sum += n
	}
	return sum
}

// SetDifficulty is for before the world first moves.
func (d *Run) SetDifficulty(name string) error {
	var problems model.Problems
	if d.Difficulties.Find("difficulty", model.Text{Value: name}, &problems) == nil {
		return problems
	} else if d.prepared && name != d.Difficulty {
		return errors.New("the difficulty can be chosen only before the simulation starts")
	}
	state.Assign(d.sim.Undo, &d.Difficulty, name)
	return nil
}

// Env gives the roles for the scenario's expressions.
func (d *Run) Env() *sim.Env {
	return &sim.Env{Roles: [model.Roles]state.Handle{model.Self: d.sim.Lookup(d.Player)}}
}

func (d *Run) begin() {
	if !d.begun {
		d.begun = true
		d.push(d.Contexts.All[0])
	}
}

// advance moves the scenario's clocks on, and reports whether the world is to tick.
func (d *Run) advance() (simulates bool) {
	if !d.begun {
		d.review()
	}
	if d.clock++; len(d.stack) == 0 {
		return false
	}
	top := &d.stack[len(d.stack)-1]
	top.elapsed++
	simulates = top.context.Simulates
	d.notice(func(t *model.Trigger) bool {
		elapsed := top.elapsed
		if t.In == nil {
			if elapsed = d.sim.Now + 1; !simulates {
				return false
			}
		}
		return t.Cause == model.ByTime && elapsed == max(t.Delay, model.Ticks(model.Bool(t.In == nil))) ||
			t.Cause == model.ByInterval && elapsed%t.Delay == 0
	})
	if !simulates {
		d.review()
	} else if !d.prepared {
		if d.prepared = true; d.Difficulty != "" {
			d.apply(d.Difficulties.Get(d.Difficulty))
		}
	}
	return simulates
}

// listens reports whether a trigger counts at the moment. Once the outcome is decided
// the score is too, but for the rules that wait for that.
func (d *Run) listens(i int) bool {
	t := d.Triggers.All[i]
	return d.top() != nil && (t.In == nil || slices.Contains(t.In, d.top())) && (t.Times == 0 || d.triggers[i].Fired < t.Times) &&
		(d.Outcome == "" || t.Points == nil || t.Cause == model.ByEnd)
}

// notice makes due the triggers whose cause has just come.
func (d *Run) notice(fits func(*model.Trigger) bool) {
	for i, t := range d.Triggers.All {
		if d.listens(i) && fits(t) {
			d.sim.Undo.OnCommit(func() { d.triggers[i].Due++ })
		}
	}
}

// Press gives the triggers an input, and reports whether any listens to it.
func (d *Run) Press(input string) (heard bool) {
	d.notice(func(t *model.Trigger) bool {
		fits := t.Cause == model.ByInput && t.Word == input
		heard = heard || fits
		return fits
	})
	return heard
}

// performed is told of every act, before its effects.
func (d *Run) performed(a sim.Act, action int) {
	s := d.sim
	if s.Undo.IsDryRun() || a.Actor != s.Lookup(d.Player) {
		return
	}
	d.notice(func(t *model.Trigger) bool {
		return t.Cause == model.ByAction && slices.Contains(s.Model.Actions.All[action].CountsAs, t.PlayerAction) &&
			(t.Class == nil || s.Class(a.Target).Is(t.Class)) && (t.Target == nil || s.Lookup(t.Target.Name) == a.Target)
	})
}

func (d *Run) review() {
	d.begin()
	d.announceCut()
	for range maxRounds {
		// What is scored at the deciding moment still counts.
		if fired, judged := d.fireTriggers(), d.judgeObjectives(); !judged && !fired {
			return
		}
	}
}

func (d *Run) holds(name string, e *model.Expr) bool { return d.value(name, e) != 0 }

// value is 0 for an expression that has none.
func (d *Run) value(name string, e *model.Expr) model.Value {
	v, err := d.sim.Eval(e, d.Env())
	if sim.IsFault(err) {
		d.sim.Report(0, name, err)
	}
	return v
}

func (d *Run) tell(kind state.EventKind, name, text string, points *model.Value) {
	d.sim.Emit(state.Event{Kind: kind, Message: text, Detail: &state.Detail{Name: name, Points: points}})
}

// maxPoints keeps the sum of all rules' points within the limit of numbers.
const maxPoints = 1_000_000_000 * model.One

func (d *Run) award(name string, points *model.Expr) *model.Value {
	n := d.value(name, points)
	if n != 0 {
		d.Points[name] = min(max(d.Points[name]+n, -maxPoints), maxPoints)
	}
	return &n
}

func (d *Run) judgeObjectives() (changed bool) {
	if !d.prepared || d.Outcome != "" || len(d.Statuses) == 0 {
		return false
	}
	settle := func(i int, status Status) {
		o := d.Objectives.All[i]
		if d.Statuses[i], changed = status, true; status == Met {
			d.tell(state.ObjectiveMet, o.Name, o.Text, d.award(o.Name, o.Points))
		} else {
			d.tell(state.ObjectiveFailed, o.Name, o.Text, nil)
		}
	}
	wanted, left, lost := 0, 0, false
	for i, o := range d.Objectives.All {
		switch after := func(s Status) bool {
			return slices.ContainsFunc(o.After, func(j int) bool { return d.Statuses[j] == s })
		}; {
		case d.Statuses[i] != Pending:
		case after(Missed) || d.holds(o.Name, o.Fails):
			settle(i, Missed)
		case o.Want != nil && !after(Pending) && d.holds(o.Name, o.Want):
			settle(i, Met)
		}
		if !o.Optional {
			lost = lost || d.Statuses[i] == Missed
			wanted += int(model.Bool(o.Want != nil))
			left += int(model.Bool(o.Want != nil && d.Statuses[i] != Met))
		}
	}
	if !lost && (left > 0 || wanted == 0) {
		return changed
	}
	for i, o := range d.Objectives.All {
		if d.Statuses[i] == Pending && o.Want == nil && !lost {
			settle(i, Met)
		}
	}
	d.Outcome = []string{model.Won, model.Lost}[model.Bool(lost)]
	d.tell(state.ScenarioEnded, d.Outcome, "", nil)
	return true
}

func (d *Run) fireTriggers() (fired bool) {
	for i, t := range d.Triggers.All {
		state := &d.triggers[i]
		due := state.Due
		// A condition on the world waits until that has been set up.
		if state.Due = 0; t.Cause <= model.ByEnd && d.listens(i) && (d.prepared || t.In != nil && d.Paused()) {
			holds := d.stateHolds(t) && d.holds(t.Name, t.When)
			due, state.Held = int64(model.Bool(holds && !state.Held)), holds
		}
		for ; due > 0 && (t.Times == 0 || state.Fired < t.Times) && d.holds(t.Name, t.When); due-- {
			state.Fired, fired = state.Fired+1, true
			d.fire(t)
		}
	}
	return fired
}

func (d *Run) stateHolds(t *model.Trigger) bool {
	s := d.sim
	switch t.Cause {
	case model.ByEnd:
		return d.Outcome != "" && (t.Word == "" || t.Word == d.Outcome)
	case model.ByProximity:
		player := s.Lookup(d.Player)
		place, err := s.Thing(t.Target, d.Env())
		return err == nil && player != 0 && slices.Contains(s.Sides(s.Outermost(place)), s.Space(player)) &&
			s.Position(player).Distance(s.Position(place)) <= t.Within
	}
	return true
}

func (d *Run) fire(t *model.Trigger) {
	if t.Points != nil {
		d.tell(state.Scored, t.Name, t.Text, d.award(t.Name, t.Points))
	} else {
		d.tell(state.Triggered, t.Name, t.Text, nil)
	}
	d.apply(t.Service)
	if t.Pop && len(d.stack) > 0 {
		d.tell(state.ContextLeft, d.top().Name, "", nil)
		if top := d.stack[len(d.stack)-1]; top.context.Camera != nil {
			d.camera = top.before
		}
		d.stack = d.stack[:len(d.stack)-1]
	}
	if t.Push != nil && len(d.stack) == maxContexts {
		d.sim.Report(0, t.Name, errStack)
	} else if t.Push != nil {
		d.push(t.Push)
	}
	d.camera = cmp.Or(t.Cut, d.camera)
	d.announceCut()
}

// apply has no actor to refuse, so whatever keeps its effects from working is reported.
func (d *Run) apply(service *model.Service) {
	s := d.sim
	if err := s.Atomically(func() error { return s.Effects.Run(service, d.Env()) }); err != nil {
		s.Report(0, service.Name, err)
	}
}

func (d *Run) push(context *model.Context) {
	d.stack = append(d.stack, frame{context: context, before: d.camera})
	d.camera = cmp.Or(context.Camera, d.camera)
	d.tell(state.ContextEntered, context.Name, context.Text, nil)
	d.notice(func(t *model.Trigger) bool { return t.Cause == model.ByTime && t.Delay == 0 && t.In != nil })
}

// query answers score, met and difficulty.
func (d *Run) query(e *model.Expr) model.Value {
	switch e.Op {
	case model.OpScore:
		return d.Score()
	case model.OpMet:
		i, _ := d.Objectives.Index(e.Name)
		return model.Bool(d.Statuses[i] == Met)
	case model.OpDifficulty:
		return model.Bool(d.Difficulty == e.Name)
	}
	panic(model.Unhandled(e.Op))
}
