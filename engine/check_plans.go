package engine

import (
	"context"
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/persist"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
	"github.com/kbd/kbd/world"
)

// A check runs at every edit in the editor, so it plans only in small levels, and only so much.
const (
	maxCheckedInstances = 5_000
	maxCheckedGoals     = 64
	checkNodes          = 1_000
)

// planChecker plans for the goals of the first character of each class, from the start of the level.
type planChecker struct {
	*checker
	world  *World
	actors int64 // How many instances can act.
	left   int   // Of the searches.
}

// checkPlans warns of goals that have no plan, for a cause that won't pass.
func (ck *checker) checkPlans() {
	pc := planChecker{checker: ck, left: maxCheckedGoals}
	var total int64
	for _, inst := range ck.model.Instances.All {
		if total += max(inst.Copies(), 1); len(inst.Class.Can) > 0 {
			pc.actors += max(inst.Copies(), 1)
		}
	}
	seen := map[*model.Class]bool{}
	ck.eachInstance(func(decl *world.Instance, inst *model.Instance) {
		if seen[inst.Class] || len(inst.Class.Goals) == 0 || total > maxCheckedInstances || pc.left <= 0 {
			return
		}
		if seen[inst.Class] = true; pc.world == nil {
			pc.world = newWorld(persist.New(ck.model, 0), nil)
		}
		pc.checkCharacter(decl, pc.world.state.Members(inst.Class), inst.Class)
	})
}

func (pc *planChecker) checkCharacter(decl *world.Instance, members []state.Handle, class *model.Class) {
	i := slices.IndexFunc(members, func(h state.Handle) bool { return pc.world.state.Class(h) == class })
	if i < 0 {
		return
	}
	whys, hopeless := make([]string, len(class.Goals)), 0
	for j, goal := range class.Goals {
		if whys[j] = pc.whyNever(members[i], goal); whys[j] != "" {
			hopeless++
		}
	}
	// A character that is known by its asset has many of std's goals, and few levels are meant to meet them all.
	isSuggested := class.Concept != ""
	for j, goal := range class.Goals {
		isLibrarys := slices.ContainsFunc(world.Std().Goals, func(g *world.Goal) bool { return g.Name.Value == goal.Name })
		switch {
		case whys[j] == "" || pc.unachievable[goal]:
		case !isSuggested || !isLibrarys:
			pc.warn(decl.ID.Pos, "%s can never plan for the goal %s: %s", decl.ID.Value, goal.Name, whys[j])
		case hopeless == len(whys):
			pc.warn(decl.ID.Pos, "%s can never plan for any of its goals, such as %s: %s", decl.ID.Value, goal.Name, whys[j])
			return
		}
	}
}

// whyNever gives nothing if the actor has a plan, or may come to have one.
func (pc *planChecker) whyNever(actor state.Handle, goal *model.Goal) (why string) {
	w := pc.world
	if pc.left--; pc.left < 0 || goal.Wander != nil {
		return ""
	}
	w.state.DryRun(func() {
		match, ok := w.crowd.Best(actor, goal)
		if !ok {
			return
		}
		env := match.Env(actor)
		isDue, _ := w.state.Holds(goal.When, &env)
		// Only an actor that is alone can be proved to be stuck. For others an agent's search will do.
		isAlone := pc.actors <= 1
		p := w.parts.Planner.Plan(context.Background(), ground.Request{Want: goal.Want, Env: env, Agent: !isAlone, Options: planner.Options{Fast: true, Nodes: checkNodes}})
		if p.Found || len(p.Causes) == 0 {
			return
		}
		isProved := p.Reason == planner.Unreachable && isDue && isAlone
		isBeyondPlanner := p.Causes[0].Kind == cause.Estimate && takesPresentValue(goal.Want) && !goal.AsksForDistance()
		if isProved || isBeyondPlanner || pc.isLasting(p.Causes[0]) && !slices.ContainsFunc(p.Causes, pc.mayPass) {
			why = ground.Word(p.Explanation, w.state, env.Roles).Sentence()
		}
	})
	return why
}

// takesPresentValue reports whether a condition has a part that no plan can change, since plans take it as it is.
func takesPresentValue(e *model.Expr) bool {
	return e.Op.Has(model.Frozen) || e.Op == model.OpCount || slices.ContainsFunc(e.Args, takesPresentValue)
}

func (pc *planChecker) mayPass(c cause.Cause) bool {
	return c.Kind != cause.Estimate && !pc.isLasting(c)
}

// isLasting reports whether a cause is one that neither time nor another character can remove.
func (pc *planChecker) isLasting(c cause.Cause) bool {
	if class := pc.model.Classes.Get(c.Class); c.Kind == cause.Absent && class != nil {
		return !slices.ContainsFunc(class.Family, pc.reach.Present)
	}
	action, ok := pc.model.Actions.Index(c.Action)
	return c.Kind == cause.Cannot && ok &&
		!slices.ContainsFunc(pc.model.Classes.All, func(other *model.Class) bool { return pc.reach.Present(other) && slices.Contains(other.Can, action) })
}
