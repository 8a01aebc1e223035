package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

const (
	// longestAct is how long an action may keep the prompt away, in the world's time.
	longestAct   = time.Hour
	defaultWait  = 5 * time.Second
	walkingSpeed = 1.4
)

// game is a world with a person in it. The errors of its commands are for what
// wasn't understood; that something doesn't work is an answer.
type game struct {
	ctx     context.Context
	world   *engine.World
	actor   string
	actions []string
	// services gives an action for each service's name, which people type as readily.
	services map[string]string
	out      io.Writer

	menu    []engine.Offer // The last numbered list.
	it      string         // The last thing picked or acted on.
	over    bool
	failure error // What ended the game, if the person didn't.
}

func newGame(ctx context.Context, f *world.File, actor string, options engine.Options, out io.Writer) (*game, error) {
	if f.Scenario != nil {
		actor = cmp.Or(actor, f.Scenario.Player.Value)
	}
	f, actor, err := cast(f, actor)
	if err != nil {
		return nil, err
	}
	w, err := engine.New(f, options)
	g := &game{ctx: ctx, world: w, actor: actor, actions: actionNames(f), services: map[string]string{}, out: out}
	for _, s := range servicesOf(f) {
		g.services[s.Name.Value] = cmp.Or(s.Action.Value, g.services[s.Name.Value])
	}
	return g, err
}

func (g *game) goesOn() bool {
	if g.failure == nil && g.ctx.Err() != nil {
		g.failure = errors.New("interrupted")
	}
	return !g.over && g.failure == nil
}

func (g *game) say(format string, args ...any) {
	_, err := fmt.Fprintln(g.out, printable(fmt.Sprintf(format, args...)))
	g.failure = cmp.Or(g.failure, err)
}

func (g *game) table(rows [][]string, none string) {
	g.failure = cmp.Or(g.failure, printRows(g.out, rows, none))
}

func (g *game) welcome() {
	g.say("You are %s. Type a thing's name to pick it, an action and a thing to try that, or help.", g.actor)
	g.lookAround()
	if s := g.world.Scenario(); s != nil && len(s.Inputs) > 0 {
		g.say("%s", s.Text)
		g.say("The scenario takes: input %s.", strings.Join(s.Inputs, ", input "))
	}
}

// commands gives what each command does with the rest of its line.
func (g *game) commands() map[string]func(rest string) error {
	return map[string]func(string) error{
		"look": g.look, "actions": g.list, "why": g.why, "go": g.walk, "wait": g.wait, "save": g.save, "load": g.load,
		"input": g.input, "score": bare(g.score),
		"inventory": bare(func() { g.examine(g.self()) }),
		"stop":      bare(g.stop),
		"quit":      bare(func() { g.over = true }),
		"help": func(string) error {
			_, err := fmt.Fprintln(g.out, playHelp)
			return err
		},
	}
}

var shortCommands = map[string]string{
	"l": "look", "x": "look", "examine": "look", "a": "actions", "i": "inventory", "z": "wait", "walk": "go",
	"?": "help", "h": "help", "q": "quit", "exit": "quit",
}

var errNoArguments = errors.New("that command stands alone")

func bare(run func()) func(string) error {
	return func(rest string) error {
		if rest != "" {
			return errNoArguments
		}
		run()
		return nil
	}
}

// obey carries out one line.
func (g *game) obey(line string) error {
	line = strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
	first, rest, _ := strings.Cut(line, " ")
	first, rest = strings.ToLower(first), strings.TrimSpace(rest)
	if command := g.commands()[cmp.Or(shortCommands[first], first)]; command != nil && !g.isAction(first, rest) {
		if err := command(rest); !errors.Is(err, errNoArguments) {
			return err
		}
	}
	if n, err := strconv.Atoi(line); err == nil {
		if n < 1 || n > len(g.menu) {
			return fmt.Errorf("there is no entry %d; pick a thing or type actions to get a list", n)
		}
		g.perform(g.menu[n-1].Step)
		return nil
	}
	if line == "" {
		return nil
	}
	// A thing's very name comes before an action, and a guess at a thing after it.
	typed := words(line)
	if _, how := g.find(typed); how == exactly {
		return g.look(line)
	}
	err := g.attempt(typed)
	if found, _ := g.find(typed); len(found) > 0 && errors.Is(err, errNoAction) {
		return g.look(line)
	}
	return err
}

// isAction reports whether a line that starts like a command is meant for one of the
// world's actions, as in: load cannon.
func (g *game) isAction(first, rest string) bool {
	if rest == "" || !slices.Contains(g.actions, first) {
		return false
	}
	offers, err := g.interpret(words(first + " " + rest))
	return err == nil && offers[0].Service != ""
}

// attempt is the free mode: any action may be tried on anything.
func (g *game) attempt(typed []string) error {
	offers, err := g.interpret(typed)
	switch {
	case err != nil:
		return err
	case offers[0].Possible:
		g.perform(offers[0].Step)
	case offers[0].Service == "":
		g.say("You try: %s. Nothing happens.", offers[0].Step)
		g.pass(g.world.TickLength(), nil)
	default:
		g.explain(offers)
	}
	return nil
}

func (g *game) why(rest string) error {
	offers, err := g.interpret(lessLeading(words(rest), "not", "can", "t", "i"))
	if err == nil {
		g.explain(offers)
	}
	return err
}

func (g *game) explain(offers []engine.Offer) {
	for i, name := range offerNames(offers) {
		if o := offers[i]; o.Possible {
			g.say("Nothing stands in the way of: %s.", o.Step)
		} else {
			g.say("You can't %s: %s.", name, o.Why)
		}
	}
}

func (g *game) perform(s engine.Step) {
	g.it = s.Target
	c := engine.Command{Type: engine.CommandPerform, Actor: g.actor, Action: s.Action, Target: s.Target, With: s.With, Service: s.Service}
	if r := g.step(0, c); !r.OK {
		g.say("You can't %s: %s.", s, r.Error)
		return
	}
	g.seeThrough()
}

// seeThrough lets time pass until the actor has done what it began.
func (g *game) seeThrough() {
	// Even what takes no time gives the others a turn.
	g.pass(g.world.TickLength(), nil)
	if g.pass(longestAct, func() bool { return g.self().Doing == nil || g.paused() }); g.goesOn() && g.self().Doing != nil {
		g.say("You are still at it; wait, or stop.")
	}
}

func (g *game) stop() {
	if len(activities(g.self())) == 0 {
		g.say("You aren't doing anything.")
	}
	g.step(0, engine.Command{Type: engine.CommandStop, Actor: g.actor})
}

func (g *game) wait(rest string) error {
	d := duration(defaultWait)
	if rest != "" {
		if err := d.Set(strings.TrimPrefix(strings.ToLower(rest), "for ")); err != nil {
			return fmt.Errorf("wait: %w", err)
		}
	}
	if g.pass(time.Duration(d), nil); g.goesOn() {
		g.sayTime()
	}
	return nil
}

// unquoted takes a pair of quotes off a path.
func unquoted(path string) string {
	if n := len(path); n > 1 && path[0] == path[n-1] && strings.ContainsAny(path[:1], `"'`) {
		return path[1 : n-1]
	}
	return path
}

func (g *game) save(path string) error {
	if path = unquoted(path); path == "" {
		return errors.New("say where to, as in: save level.save")
	}
	if _, err := os.Stat(path); err == nil && !isSave(path) {
		return fmt.Errorf("%s is there already, and is no saved world; choose another name", path)
	}
	if err := exportTo(path, g.world.Save); err != nil {
		return err
	}
	g.say("Saved to %s.", path)
	return nil
}

func (g *game) load(path string) error {
	if path = unquoted(path); path == "" {
		return errors.New("say which file, as in: load level.save")
	}
	w, err := restoreWorld(path)
	if err != nil {
		return err
	}
	if _, err := w.Instance(g.actor); err != nil {
		return fmt.Errorf("%s is of a world that has no %s in it", path, g.actor)
	}
	g.world, g.menu, g.it = w, nil, ""
	g.sayTime()
	g.lookAround()
	return nil
}

// walk moves the actor as a game moves its avatar: a stride each tick, in a straight line.
func (g *game) walk(rest string) error {
	goal, err := g.one(lessLeading(words(rest), "to", "into", "in"))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(g.around(engine.InstanceQuery{Class: goal.Class}), func(inst engine.Instance) bool { return inst.ID == goal.ID }) {
		g.say("There is no way to %s.", goal.ID)
		return nil
	}
	if g.paused() {
		g.say("You can't: the simulation is paused.")
		return nil
	}
	stride, arrived := walkingSpeed*g.world.TickLength().Seconds(), false
	g.pass(longestAct, func() bool {
		if arrived {
			return true
		}
		move := engine.Command{Type: engine.CommandMove, ID: g.actor, At: g.self().At}
		left := metres(move.At, goal.At)
		if arrived = left <= stride; arrived {
			move.At, move.In = goal.At, spaceOf(g.world, goal.ID)
		}
		for i := 0; i < len(move.At) && !arrived; i++ {
			move.At[i] += (goal.At[i] - move.At[i]) * stride / left
		}
		r := g.step(0, move)
		if !r.OK {
			g.say("You can't go on: %s.", r.Error)
			arrived = false
		}
		return !r.OK
	})
	if arrived && g.goesOn() {
		g.say("You are at %s.", goal.ID)
	}
	return nil
}

func (g *game) sayTime() {
	if w := g.world; w.HasDay() {
		g.say("The time is %v: %v.", w.Time(), w.Clock(w.Tick()))
	} else {
		g.say("The time is %v.", w.Time())
	}
}

// pass lets time go by, until done says so if there is one.
func (g *game) pass(d time.Duration, done func() bool) {
	for ; g.goesOn() && d > 0 && (done == nil || !done()); d -= g.world.TickLength() {
		g.step(g.world.TickLength())
	}
}

// step tells what happens, and gives the result of the command if there is one.
func (g *game) step(d time.Duration, commands ...engine.Command) (r engine.CommandResult) {
	out, err := g.world.Step(d, commands...)
	g.failure = cmp.Or(g.failure, err)
	for _, e := range out.Events {
		switch e.Type {
		case engine.EventPlanned, engine.EventGoalMet, engine.EventGoalBlocked, engine.EventStarted:
		default:
			if stride := e.Type == engine.EventMoved && e.ID == g.actor && e.From == e.To; !stride {
				g.say("%7.1fs  %s", (time.Duration(e.Tick) * g.world.TickLength()).Seconds(), e)
			}
		}
		if e.Type == engine.EventRemoved && e.ID == g.actor {
			g.over = true
		}
	}
	if g.over {
		g.say("You are gone, and so the game is over.")
	}
	if len(out.Results) > 0 {
		r = out.Results[0]
	}
	return r
}
