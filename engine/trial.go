package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Trial holds one run of a world to the expectations of one of its file's tests. The caller
// steps the world from its start, a tick at a time, and shows the trial each step's events.
type Trial struct {
	// For is how long the run may take, and Seeds how many runs the test asks for.
	For   time.Duration
	Seeds int

	world        *World
	expectations []*expectation
	faults       world.Problems
}

// expectation is a compiled [world.Expectation], with what has been seen of it.
type expectation struct {
	pos world.Pos
	// key is the one that it stands under: must, never, always or finally.
	key           string
	text          string
	condition     *Condition   // Or nil.
	pattern       eventPattern // Or nil.
	after, before time.Duration
	times         int64

	count  int64
	held   bool   // Whether the condition held at the last look.
	breach string // What broke it, and when.
}

const defaultSeeds = 3

// Trial compiles a test for a world that has just started. Every name in it has to be
// one of the world's, so that no check passes by a slip. An error is [world.Problems].
func (w *World) Trial(test *world.Test) (*Trial, error) {
	var problems world.Problems
	t := &Trial{world: w, For: w.model.Duration(test.For, &problems), Seeds: defaultSeeds}
	if test.Seeds.IsSet() {
		t.Seeds = int(w.model.Count("seeds", test.Seeds, &problems))
	}
	keys := []string{"must", "never", "always", "finally"}
	for i, list := range [][]*world.Expectation{test.Must, test.Never, test.Always, test.Finally} {
		for _, decl := range list {
			t.expectations = append(t.expectations, w.expectation(keys[i], decl, &problems))
		}
	}
	if !test.For.IsSet() {
		t.For = t.defaultLength()
	} else if t.For < w.TickLength() && len(problems) == 0 {
		problems.Addf(test.For.Pos, "a test runs for at least one tick, which is %v", w.TickLength())
	}
	t.For -= t.For % w.TickLength()
	for _, x := range t.expectations {
		if x.before < 0 {
			x.before = t.For
		}
		if last := max(x.after, x.before); last > t.For && len(problems) == 0 {
			problems.Addf(x.pos, "%v is past the end of the test, which runs for %v; give it a longer for", last, t.For)
		} else if x.after > x.before && len(problems) == 0 {
			problems.Addf(x.pos, "no time is both after %v and before %v", x.after, x.before)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Trial) defaultLength() time.Duration {
	length := time.Minute
	if s := t.world.model.Scenario; s != nil && len(s.Objectives.All) > 0 {
		length = time.Hour
	}
	for _, x := range t.expectations {
		length = max(length, x.before)
	}
	return t.world.inWholeTicks(length)
}

func (w *World) inWholeTicks(d time.Duration) time.Duration {
	return time.Duration(w.model.Ticks(d)) * w.TickLength()
}

func (w *World) expectation(key string, decl *world.Expectation, problems *world.Problems) *expectation {
	x := &expectation{pos: decl.Pos, key: key, before: -1, times: w.model.Count("times", decl.Times, problems)}
	if x.after = w.inWholeTicks(w.model.Duration(decl.After, problems)); decl.Before.IsSet() {
		x.before = w.model.Duration(decl.Before, problems) / w.TickLength() * w.TickLength()
	}
	x.pattern, x.text = w.eventPattern(decl, problems)
	switch {
	case x.pattern == nil && !decl.When.IsSet():
		problems.Addf(decl.Pos, "this needs a condition under when, or a type under event")
	case key == "finally" && (decl.After.IsSet() || decl.Before.IsSet()):
		problems.Addf(decl.Pos, "finally is about the end, so it takes no after or before")
	case (key == "always" || key == "finally") && (x.pattern != nil || decl.Times.IsSet()):
		problems.Addf(decl.Pos, "%s takes conditions; events and times go under must and never", key)
	}
	if !decl.When.IsSet() {
		return x
	} else if x.pattern != nil {
		x.text += " while "
	}
	var err error
	x.text += decl.When.Value
	x.condition, err = w.condition(decl.When)
	if mistakes, ok := errors.AsType[world.Problems](err); ok {
		*problems = append(*problems, mistakes...)
	} else if key == "never" {
		w.checkAttributes(x.condition.expr, decl.When.Pos, problems)
	}
	return x
}

// checkAttributes reports attributes that named instances lack, since reading one makes a condition false for ever.
func (w *World) checkAttributes(e *model.Expr, pos world.Pos, problems *world.Problems) {
	for n := range e.Nodes() {
		if n.Op != model.OpAttribute || n.Args[0].Op != model.OpNamed {
			continue
		}
		if h := w.state.Lookup(n.Args[0].Name); h != 0 {
			if _, has := w.state.Get(h, n.Attribute); !has {
				problems.Addf(pos, "%s has no attribute %s, so this could never hold", n.Args[0].Name, n.Attribute.Name)
			}
		}
	}
}

// Commands are those to give before the first tick. They have the world report the attributes that the test asks about.
func (t *Trial) Commands() (commands []Command) {
	for _, x := range t.expectations {
		for _, name := range x.pattern.attributes() {
			commands = append(commands, Command{Type: CommandWatch, Attribute: name})
		}
	}
	return commands
}

// Observe takes the events of a tick, and looks at the world as it is after them. Call it once before the first tick too.
func (t *Trial) Observe(events []Event) {
	w, gone := t.world, map[string]string{}
	for i := range events {
		if e := &events[i]; e.Type == EventRemoved {
			gone[e.ID] = e.Class
		} else if e.Type == EventError {
			t.faults.Addf(world.Pos{}, "a rule failed at %s: %s", w.moment(e.Tick), e)
		}
	}
	for _, x := range t.expectations {
		if x.key == "finally" || x.isDecided() {
			continue
		}
		if x.pattern == nil {
			t.look(x)
		}
		for i := 0; x.pattern != nil && i < len(events) && !x.isDecided(); i++ {
			if e := &events[i]; x.covers(time.Duration(e.Tick)*w.TickLength()) && x.pattern.matches(e, gone) && (x.condition == nil || t.holds(x)) {
				x.saw(fmt.Sprintf("at %s, %s", w.moment(e.Tick), e))
			}
		}
	}
}

func (x *expectation) covers(at time.Duration) bool { return x.after <= at && at <= x.before }

func (x *expectation) isDecided() bool { return x.breach != "" || x.count >= x.times }

func (x *expectation) saw(what string) {
	if x.count++; x.key == "never" && x.count == x.times {
		x.breach = what
	}
}

func (t *Trial) holds(x *expectation) bool {
	holds, err := x.condition.Holds()
	if err != nil {
		x.breach = fmt.Sprintf("at %s, it can't be worked out: %v", t.world.moment(t.world.Tick()), err)
	}
	return holds
}

// look is for a condition.
func (t *Trial) look(x *expectation) {
	if !x.covers(t.world.Time()) {
		return
	}
	holds := t.holds(x)
	if x.key == "always" && !holds {
		x.breach = cmp.Or(x.breach, "it is false at "+t.world.moment(t.world.Tick()))
	} else if x.key != "always" && holds && !x.held {
		x.saw("it holds at " + t.world.moment(t.world.Tick()))
	}
	x.held = holds
}

// moment writes a tick as a time from the start and, in a world that has a day, by its clock.
func (w *World) moment(tick int64) string {
	text := (time.Duration(tick) * w.TickLength()).String()
	if w.HasDay() {
		text += " (" + w.Clock(tick).String() + ")"
	}
	return text
}

// Settled reports whether no later tick could change what becomes of any expectation.
func (t *Trial) Settled() bool {
	return !slices.ContainsFunc(t.expectations, func(x *expectation) bool { return !x.isDecided() && t.world.Time() <= x.before })
}

// Failures ends the trial, and lists the expectations that weren't met and the rules that failed. The latter have no place.
func (t *Trial) Failures() (failures world.Problems) {
	for _, x := range t.expectations {
		if x.key == "finally" && !t.holds(x) {
			x.breach = cmp.Or(x.breach, "it is false at "+t.world.moment(t.world.Tick()))
		}
		text, end := x.text, min(x.before, t.world.Time())
		if x.times > 1 {
			text += fmt.Sprintf(", %d times", x.times)
		}
		switch {
		case x.breach != "":
			failures.Addf(x.pos, "%s %s: %s", x.key, text, x.breach)
		case x.key == "must" && x.count == 0:
			failures.Addf(x.pos, "must %s: it didn't happen from %v to %v", text, x.after, end)
		case x.key == "must" && x.count < x.times:
			failures.Addf(x.pos, "must %s: only %d from %v to %v", text, x.count, x.after, end)
		}
	}
	return append(failures, t.faults...)
}
