package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// An AmountClaim reserves some of the alike things in a holder, without saying which.
type AmountClaim struct {
	Holder state.Handle
	Class  *model.Class // Exactly.
	Grains int64
}

// IsLike reports whether two claims are on the same things.
func (c AmountClaim) IsLike(other AmountClaim) bool {
	return c.Holder == other.Holder && c.Class == other.Class
}

// Amounts lists the amounts that an agent has claimed.
func (cl *Claims) Amounts(agent state.Handle) []AmountClaim { return cl.of.Get(agent).amounts }

// SetAmounts replaces the amounts that an agent has claimed.
func (cl *Claims) SetAmounts(agent state.Handle, claims []AmountClaim) {
	old := cl.Amounts(agent)
	if slices.Equal(old, claims) {
		return
	}
	for _, c := range old {
		cl.addToTotal(c, -c.Grains)
		if cl.sim.Exists(c.Holder) {
			delete(cl.of.Get(c.Holder).drawers, agent)
		}
	}
	for _, c := range claims {
		cl.addToTotal(c, c.Grains)
		cl.addDrawer(c.Holder, agent)
	}
	cl.of.Edit(agent).amounts = slices.Clone(claims)
	for _, c := range old {
		if !slices.Contains(claims, c) && cl.sim.Exists(c.Holder) {
			cl.sim.Changes.Note(state.TopicClaims, c.Holder)
		}
	}
}

func (cl *Claims) addToTotal(c AmountClaim, grains int64) {
	if !cl.sim.Exists(c.Holder) {
		return
	}
	totals := &cl.of.Edit(c.Holder).totals
	if i := slices.IndexFunc(*totals, c.IsLike); i < 0 {
		*totals = append(*totals, AmountClaim{c.Holder, c.Class, grains})
	} else if (*totals)[i].Grains += grains; (*totals)[i].Grains == 0 {
		*totals = slices.Delete(*totals, i, i+1)
	}
}

func (cl *Claims) addDrawer(holder, agent state.Handle) {
	if !cl.sim.Exists(holder) {
		return
	}
	x := cl.of.Edit(holder)
	if x.drawers == nil {
		x.drawers = map[state.Handle]struct{}{}
	}
	x.drawers[agent] = struct{}{}
}

// AmountClaimant is the oldest other agent that counts on some of a class in a holder. It gives none if many draw on the holder.
func (cl *Claims) AmountClaimant(agent, holder state.Handle, class *model.Class) (oldest state.Handle) {
	const few = 16
	drawers := cl.of.Get(holder).drawers
	if len(drawers) > few {
		return 0
	}
	for h := range drawers {
		if h != agent && cl.sim.Exists(h) && slices.ContainsFunc(cl.Amounts(h), AmountClaim{Holder: holder, Class: class}.IsLike) &&
			(oldest == 0 || cl.sim.CompareAge(h, oldest) < 0) {
			oldest = h
		}
	}
	return oldest
}

// AmountClaimedByOthers is how many grains of exactly a class in a holder other agents count on.
func (cl *Claims) AmountClaimedByOthers(agent, holder state.Handle, class *model.Class) int64 {
	grains := func(list []AmountClaim) int64 {
		if i := slices.IndexFunc(list, AmountClaim{Holder: holder, Class: class}.IsLike); i >= 0 {
			return list[i].Grains
		}
		return 0
	}
	if total := grains(cl.of.Get(holder).totals); total > 0 {
		return total - grains(cl.Amounts(agent))
	}
	return 0
}

// Pool is what claims on an amount share: a holder's stock of exactly a class, and such instances in it as nobody has claimed whole.
func (cl *Claims) Pool(holder state.Handle, class *model.Class) int64 {
	s := cl.sim
	if !s.Exists(holder) {
		return 0
	}
	n := s.StockOf(holder, class)
	for _, h := range s.Contents(holder, class) {
		n += int64(model.Bool(s.Class(h) == class && cl.of.Get(h).claimant == 0))
	}
	return n
}

// preferredLots chooses again among a holder's things, where some are claimed. An actor
// gets those that it has claimed if they are enough, and else those that nobody else has.
func (cl *Claims) preferredLots(actor, holder state.Handle, class *model.Class, n int64, fits func(state.Handle) bool, oldest []state.Lot) []state.Lot {
	isClaimed := func(l state.Lot) bool { return l.Instance != 0 && cl.of.Get(l.Instance).claimant != 0 }
	isThere := func(h state.Handle) bool { return cl.sim.Exists(h) && cl.sim.Holder(h) == holder }
	if actor <= 0 || n <= 0 || actor == holder || !slices.ContainsFunc(oldest, isClaimed) && !slices.ContainsFunc(cl.of.Get(actor).held, isThere) {
		return oldest
	}
	own := func(h state.Handle) bool { return h > 0 && cl.of.Get(h).claimant == actor }
	free := func(h state.Handle) bool { return !cl.ClaimedByOther(actor, h) }
	for _, preferred := range []func(state.Handle) bool{own, free} {
		lots := cl.sim.Lots(holder, class, n, func(h state.Handle) bool { return preferred(h) && (fits == nil || fits(h)) })
		if grainsOf(lots) == n {
			return lots
		}
	}
	return oldest
}

func grainsOf(lots []state.Lot) (n int64) {
	for _, l := range lots {
		n += l.Count
	}
	return n
}
