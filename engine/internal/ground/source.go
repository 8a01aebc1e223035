package ground

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// firstHorizon saves a search several rounds over one room.
const firstHorizon = 8 * model.One

// Grounding may try effortPerNode conditions for each node of the search's budget,
// up to mostEffort, which keeps it within about a gigabyte.
const (
	effortPerNode = 5
	mostEffort    = 1_000_000
)

// grounder is the planner's source for one request.
//
// A wanted variable activates the services that can change it (relevance.go).
// Active services are grounded for each token within the horizon and each place
// that it can be in. Actions can put tokens in new places, so that repeats until
// nothing new turns up.
type grounder struct {
	*abilities
	ctx      context.Context
	state    *sim.State
	request  Request
	actor    sim.Handle
	self     *token // The actor's.
	youngest int64  // The age past which things were made after the request.

	named      map[sim.Handle]bool // By the goal.
	goalRanges []*model.Class      // What the goal's any and all range over.

	ids       map[variable]planner.Var
	variables []variable

	censuses   map[*model.Class]*census
	surveyed   []*model.Class
	instances  map[sim.Handle]*token
	particular map[*model.Class][]*token
	pools      int

	geography
	relevance

	horizon, next model.Value
	lean          bool
	dirty         bool
	version       int // Grows when a token gets a new place.
	grounded      map[attempt]int
	seen          map[string]bool
	fresh         []*planner.Action
	effort        int // What is left of the budget.

	// fault is a mistake of arithmetic that some rule ran into.
	fault  error
	doubts []string
	// strays are the classes that some action puts nobody knows where.
	strays []*model.Class
}

func newGrounder(ctx context.Context, s *sim.State, a *abilities, r Request) *grounder {
	g := &grounder{
		abilities: a, ctx: ctx, state: s, request: r, actor: r.Env.Roles[model.Actor], youngest: s.Youngest(),
		named: map[sim.Handle]bool{}, ids: map[variable]planner.Var{},
		censuses: map[*model.Class]*census{}, instances: map[sim.Handle]*token{}, particular: map[*model.Class][]*token{},
		relevance: newRelevance(), horizon: firstHorizon, next: model.Value(planner.Never),
		grounded: map[attempt]int{}, effort: min(effortPerNode*cmp.Or(r.Options.Nodes, mostEffort), mostEffort), seen: map[string]bool{},
	}
	for _, h := range r.Env.Roles {
		g.named[h] = true
	}
	for n := range r.Want.Nodes() {
		switch n.Op {
		case model.OpNamed:
			g.named[s.Lookup(n.Name)] = true
		case model.OpAny, model.OpAll:
			g.goalRanges = append(g.goalRanges, n.Class)
		}
	}
	g.self = g.token(g.actor)
	g.setOut()
	return g
}

// goal grounds the request's goal.
func (g *grounder) goal() (alternatives [][]planner.Condition) {
	d := draft{isGoal: true}
	for r, h := range g.request.Env.Roles {
		if g.state.Exists(h) {
			var id partyID
			d, id = d.cast(g.token(h))
			d.roles[r] = id
		}
	}
	for _, d := range g.condition(d, g.request.Want, true) {
		alternatives = append(alternatives, d.needs)
	}
	return alternatives
}

// Achievers implements [planner.Source].
func (g *grounder) Achievers(want planner.Condition, horizon int64) ([]*planner.Action, int64) {
	g.want(want)
	if h := model.Value(horizon); h > g.horizon {
		g.horizon, g.dirty = h, true
	}
	for g.dirty && g.effort > 0 {
		g.dirty, g.next = false, model.Value(planner.Never)
		g.round()
	}
	fresh := g.fresh
	if g.fresh = nil; g.effort <= 0 {
		return fresh, planner.Never
	}
	return fresh, int64(g.next)
}

// spend counts a piece of work, and reports whether the budget had room for it.
// After that no draft survives, and the planner makes do with what it has.
func (g *grounder) spend() bool {
	if g.effort--; g.effort%256 == 0 && g.ctx.Err() != nil {
		g.effort = 0
	}
	return g.effort > 0
}

// round goes once over all that is active. The lists can grow meanwhile.
func (g *grounder) round() {
	for i := 0; i < len(g.surveyed); i++ {
		g.admit(g.surveyed[i])
	}
	for i := 0; i < len(g.active) && g.effort > 0; i++ {
		offer := g.active[i]
		owners := []*token{offer.owner}
		if offer.owner == nil {
			owners = g.tokens(offer.class)
		}
		for _, owner := range owners {
			g.groundOffer(offer.service, owner)
		}
	}
	for i := 0; i < len(g.entered); i++ {
		g.groundDoors(g.entered[i])
	}
	for i := 0; i < len(g.surveyed); i++ {
		g.groundSpills(g.surveyed[i])
	}
}

// emit hands a finished draft to the planner, unless it has had its like.
func (g *grounder) emit(d draft, cost model.Value, data any) {
	key := binary.AppendVarint(nil, int64(cost))
	key = binary.AppendVarint(key, int64(d.at))
	if st, ok := data.(*step); ok {
		key = binary.AppendVarint(key, int64(st.service.ID))
		key = binary.AppendVarint(key, int64(st.target.token.instance))
	}
	key = binary.AppendVarint(key, int64(len(d.needs)))
	for _, c := range d.needs {
		key = binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(key, int64(c.Var)), c.Min), c.Max)
	}
	for _, e := range d.effects {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(e.Var)<<1|int64(model.Bool(e.Add))), e.Value)
	}
	if g.seen[string(key)] {
		return
	}
	g.seen[string(key)] = true
	for _, p := range d.arrivals {
		g.discover(p.token, p.in)
	}
	g.fresh = append(g.fresh, &planner.Action{Needs: d.needs, Effects: d.effects, Cost: int64(cost), At: d.at, Data: data})
}

// doubt notes something that the planner can only estimate, or not do at all.
func (g *grounder) doubt(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(g.doubts, text) {
		g.doubts = append(g.doubts, text)
	}
}

func (g *grounder) allDoubts() []string {
	for _, class := range g.strays {
		if g.flowing[flow{class: class}] || g.flowing[flow{class: class, away: true}] {
			g.doubt("knowing where a new %s ends up", class.Name)
		}
	}
	return g.doubts
}
