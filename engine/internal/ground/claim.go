package ground

import (
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// Claim reserves for the actor the slots that the plan will fill, and the particular things that it
// will take or use up. Alike things that it comes by out of a holder are left to [Plan.ClaimAmounts].
func (p *Plan) Claim() {
	s, actor := p.scope.sim, p.scope.actor
	var holders []state.Handle
	for _, draw := range p.scope.draws {
		holders = append(holders, draw.Holder)
	}
	for i, ref := range p.Steps {
		taken := ref.Service.TakesTarget()
		if ref.Action == model.Automatic || !taken && ref.Service.Slots == 0 {
			continue
		}
		// An agent with beliefs finds its steps' things by their ids, so for it each is particular.
		if target := p.steps[i].target; target.token.instance == 0 && target.in == in(actor) && p.scope.request.Knows == nil {
			continue
		}
		// What the plan itself makes is not there yet, and needs no claim.
		if h := s.Store.SingleOutOf(holders, ref.Target); h != 0 && taken {
			s.Claims.Claim(actor, h)
		} else if h != 0 {
			s.Claims.ClaimSlot(actor, h, ref.Service)
		}
	}
	if p.scope.request.Knows != nil {
		p.scope.draws = nil
	}
}

// ClaimAmounts reserves the amounts that the last rehearsal of the plan took out of holders.
func (p *Plan) ClaimAmounts() {
	p.scope.draws = slices.DeleteFunc(p.scope.draws, func(draw sim.AmountClaim) bool { return draw.Grains == 0 })
	p.scope.sim.Claims.SetAmounts(p.scope.actor, p.scope.draws)
}

// drawsOf lists the alike things in others' holders that some actions count on. A rehearsal finds out how many they take.
func (g *grounder) drawsOf(actions []*planner.Action) (draws []sim.AmountClaim) {
	for i := 0; g.request.Agent && i < len(actions); i++ {
		for _, c := range actions[i].Needs {
			v := &g.vars.all[c.Var]
			if v.kind != countOf || v.token.instance != 0 || v.place.kind != inside || v.place.holder == g.actor || g.view.IsSpace(v.place.holder) {
				continue
			}
			if draw := (sim.AmountClaim{Holder: v.place.holder, Class: v.token.class}); !slices.Contains(draws, draw) {
				draws = append(draws, draw)
			}
		}
	}
	return draws
}

var errClaimed = errors.New("others have claimed what it would take")

// startDraws gives the pools that a rehearsal draws on, as they are before it.
func (sc *scope) startDraws() (pools []int64) {
	for i, draw := range sc.draws {
		sc.draws[i].Grains, pools = 0, append(pools, sc.sim.Claims.Pool(draw.Holder, draw.Class))
	}
	return pools
}

// refillDraws adds to the pools what has come during a wait, so that taking that counts too.
func (sc *scope) refillDraws(pools []int64) {
	for i, draw := range sc.draws {
		pools[i] = max(pools[i], sc.sim.Claims.Pool(draw.Holder, draw.Class)+draw.Grains)
	}
}

// isSpokenFor reports whether some effects of a wait put things into a holder where others have claimed all of that kind.
// The next to come may be theirs too.
func (g *grounder) isSpokenFor(effects []planner.Effect) bool {
	return g.request.Agent && slices.ContainsFunc(effects, func(e planner.Effect) bool {
		v := &g.vars.all[e.Var]
		if v.kind != countOf || v.place.kind != inside || !e.Add || e.Value <= 0 {
			return false
		}
		claimed := g.claimedAmount(v.place.holder, v.token.class)
		return claimed > 0 && claimed >= g.sim.Claims.Pool(v.place.holder, v.token.class)
	})
}

// measureDraws notes how much a rehearsal has taken so far. It fails if that is more than the actor
// has claimed, and leaves too little for others.
func (sc *scope) measureDraws(pools []int64) error {
	for i := range sc.draws {
		draw := &sc.draws[i]
		left := sc.sim.Claims.Pool(draw.Holder, draw.Class)
		if taken := pools[i] - left; taken > draw.Grains {
			isOwn := func(own sim.AmountClaim) bool { return own.IsLike(*draw) && own.Grains >= taken }
			if draw.Grains = taken; left < sc.claimedAmount(draw.Holder, draw.Class) && !slices.ContainsFunc(sc.sim.Claims.Amounts(sc.actor), isOwn) {
				return errClaimed
			}
		}
	}
	return nil
}

// drawInstead is for a rehearsal that got another kind of thing from a holder than was planned. It claims one of
// the planned kind all the same, so that no more set out for a shop than it has things.
func (sc *scope) drawInstead(steps []*step) {
	for i := range sc.draws {
		draw := &sc.draws[i]
		if slices.ContainsFunc(steps, func(st *step) bool { return st.target.token != nil && st.target.token.instance == draw.Holder }) &&
			!slices.ContainsFunc(sc.draws, func(other sim.AmountClaim) bool { return other.Holder == draw.Holder && other.Grains > 0 }) {
			draw.Grains = 1
		}
	}
}

// claimedAmount is how many grains of exactly a class in a holder the actor has to leave to others.
func (sc *scope) claimedAmount(holder state.Handle, class *model.Class) int64 {
	if !sc.request.Agent || holder == sc.actor || !sc.sim.Exists(holder) {
		return 0
	}
	return sc.sim.Claims.AmountClaimedByOthers(sc.actor, holder, class)
}
