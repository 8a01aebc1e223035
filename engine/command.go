package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Command is something that the game does to a world.
type Command struct {
	Type CommandType `json:"type" enum:"spawn,transform,add_goal,remove_goal,remove,move,set,perform,go,stop,pursue,supply,relate,unrelate,watch,unwatch,delegate,undelegate,done,fail,locate,control,release,block,unblock,travel,report,input,configure"`

	ID        string    `json:"id,omitempty"`
	Class     string    `json:"class,omitempty"`
	Asset     string    `json:"asset,omitempty" doc:"The name of an asset, in place of a class"`
	In        string    `json:"in,omitempty"`
	At        []float64 `json:"at,omitempty"`
	Into      string    `json:"into,omitempty"`
	Rotation  []float64 `json:"rotation,omitempty"`
	Quantity  float64   `json:"quantity,omitempty"`
	Relation  string    `json:"relation,omitempty"`
	Value     *float64  `json:"value,omitempty" doc:"For relate: the value of a valued relation"`
	Attribute string    `json:"attribute,omitempty"`
	// Attributes holds numbers, booleans, the names of states, and text such as "5 kg".
	Attributes map[string]any `json:"attributes,omitempty"`

	Actor   string `json:"actor,omitempty"`
	Action  string `json:"action,omitempty"`
	Target  string `json:"target,omitempty"`
	With    string `json:"with,omitempty"`
	Service string `json:"service,omitempty"`
	Free    bool   `json:"free,omitempty"`
	// Within is how near to its target a walk ends, in metres, and Pace is a factor on the walker's speed.
	Within float64 `json:"within,omitempty"`
	Pace   float64 `json:"pace,omitempty"`
	// Goal is a goal's name or a condition.
	Goal string `json:"goal,omitempty"`

	// Step is the id that an event gave.
	Step      string     `json:"step,omitempty"`
	Message   string     `json:"message,omitempty"`
	Seconds   float64    `json:"seconds,omitempty"`
	Positions []Position `json:"positions,omitempty"`
	Origin    []float64  `json:"origin,omitempty"`
	Cost      float64    `json:"cost,omitempty"`

	Stimulus   string   `json:"stimulus,omitempty"`
	Strength   *float64 `json:"strength,omitempty"`
	Input      string   `json:"input,omitempty"`
	Difficulty string   `json:"difficulty,omitempty"`
	Causality  *float64 `json:"causality,omitempty"`
}

// CommandResult is what became of a command.
type CommandResult struct {
	OK    bool   `json:"ok"`
	ID    string `json:"id,omitempty"`    // Of what was spawned.
	Error string `json:"error,omitempty"` // Why it was refused.
	// Causes has the same as fields, for a [CommandPerform] that wouldn't work.
	Causes []Cause `json:"causes,omitempty"`
	// Skipped has the ids, of a step or among Positions, that it passed over.
	Skipped []string `json:"skipped,omitempty"`
}

type commandForm struct {
	required, optional string
	run                func(*World, Command, *CommandResult) (commit func(), err error)
}

var commandForms = map[CommandType]commandForm{
	CommandSpawn:    {"", "class asset id in at rotation attributes", (*World).spawn},
	CommandRemove:   {"id", "", (*World).remove},
	CommandMove:     {"id", "in into at rotation actor", (*World).forcedMove},
	CommandSet:      {"id attributes", "", (*World).set},
	CommandPerform:  {"actor action target", "with service free", (*World).perform},
	CommandGo:       {"actor", "target within at in pace", (*World).goTo},
	CommandStop:     {"actor", "", (*World).stop},
	CommandPursue:   {"actor goal", "", (*World).pursue},
	CommandSupply:   {"class in quantity", "", (*World).supply},
	CommandRelate:   {"id relation target", "value", (*World).relate},
	CommandUnrelate: {"id relation target", "", (*World).relate},
	CommandWatch:    {"attribute", "id class", (*World).watch},
	CommandUnwatch:  {"attribute", "id class", (*World).watch},

	CommandTransform:  {"id", "class asset attributes", (*World).transform},
	CommandAddGoal:    {"actor goal", "", (*World).changeGoals},
	CommandRemoveGoal: {"actor goal", "", (*World).changeGoals},

	CommandDelegate:   {"", "actor seconds", (*World).delegate},
	CommandControl:    {"actor", "", (*World).control},
	CommandRelease:    {"actor", "", (*World).control},
	CommandUndelegate: {"", "actor", (*World).delegate},
	CommandDone:       {"step", "", (*World).endStep},
	CommandFail:       {"step", "message seconds", (*World).endStep},
	CommandLocate:     {"", "positions", (*World).locate},
	CommandBlock:      {"actor target seconds", "", (*World).block},
	CommandUnblock:    {"actor target", "", (*World).block},
	CommandTravel:     {"origin at", "cost", (*World).travel},

	CommandReport:    {"stimulus id", "target strength", (*World).report},
	CommandInput:     {"input", "", (*World).input},
	CommandConfigure: {"", "difficulty causality", (*World).configure},
}

// do runs a command in two parts: what can be refused, all or none, and then
// what starts or stops activity, which can't be taken back.
func (w *World) do(c Command) (r CommandResult) {
	if err := w.prepare(c); err != nil {
		return CommandResult{Error: err.Error()}
	}
	var commit func()
	err := w.state.Atomically(func() error {
		form, err := c.form()
		if err == nil {
			commit, err = form.run(w, c, &r)
		}
		return err
	})
	if err != nil {
		return CommandResult{Error: err.Error(), Causes: r.Causes}
	}
	if commit != nil {
		commit()
	}
	r.OK = true
	return r
}

func (c Command) form() (commandForm, error) {
	form, ok := commandForms[c.Type]
	if !ok {
		var types []string
		for t := range commandForms {
			types = append(types, string(t))
		}
		return form, unknown("type of command", string(c.Type), types)
	}
	given := map[string]bool{
		"id": c.ID != "", "class": c.Class != "", "asset": c.Asset != "", "in": c.In != "", "at": len(c.At) > 0, "attributes": len(c.Attributes) > 0,
		"actor": c.Actor != "", "action": c.Action != "", "target": c.Target != "", "with": c.With != "",
		"service": c.Service != "", "goal": c.Goal != "", "into": c.Into != "", "free": c.Free, "rotation": len(c.Rotation) > 0,
		"quantity": c.Quantity != 0, "relation": c.Relation != "", "value": c.Value != nil, "attribute": c.Attribute != "",
		"step": c.Step != "", "message": c.Message != "", "seconds": c.Seconds != 0, "positions": len(c.Positions) > 0,
		"origin": len(c.Origin) > 0, "cost": c.Cost != 0, "within": c.Within != 0, "pace": c.Pace != 0,
		"stimulus": c.Stimulus != "", "strength": c.Strength != nil, "input": c.Input != "", "difficulty": c.Difficulty != "", "causality": c.Causality != nil,
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch required := slices.Contains(strings.Fields(form.required), name); {
		case required && !given[name]:
			return form, fmt.Errorf("%s needs the field %s", c.Type, name)
		case given[name] && !required && !slices.Contains(strings.Fields(form.optional), name):
			return form, fmt.Errorf("%s has no field %s", c.Type, name)
		}
	}
	return form, nil
}
