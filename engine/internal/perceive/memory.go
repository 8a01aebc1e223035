// Package perceive has what a character sees and remembers. [Memory.Overlay] turns that into a
// view of the world, so that the character plans by its beliefs and not by the truth.
package perceive

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// maxBeliefs is how many things a character remembers. It forgets those that it saw longest ago.
const maxBeliefs = 1000

// Memory is what one character knows of the world.
type Memory struct {
	// Visited has when it last went to look at a space or a holder, by that one's age.
	Visited map[int64]model.Ticks

	beliefs map[int64]*Belief // By the thing's age.
	// supposing is set during [Memory.Suppose], in which the things younger than madeAfter are the character's own doing.
	supposing bool
	madeAfter int64
}

// NewMemory knows of nothing.
func NewMemory() *Memory {
	return &Memory{beliefs: map[int64]*Belief{}, Visited: map[int64]model.Ticks{}}
}

// Beliefs lists them, oldest thing first.
func (m *Memory) Beliefs() []*Belief {
	return slices.SortedFunc(maps.Values(m.beliefs), func(a, b *Belief) int { return cmp.Compare(a.Age, b.Age) })
}

// Knows reports whether a character knows of an instance in a view. Even with a nil memory, it
// knows of spaces, of what is abstract, and of what it holds.
func (m *Memory) Knows(s *state.View, self, h state.Handle) bool {
	if s.IsSpace(h) || s.Class(h).Abstract || s.Within(h, self) {
		return true
	}
	return m != nil && (m.beliefs[s.Age(h)] != nil || m.supposing && s.Age(h) > m.madeAfter)
}

// Look takes in what a character sees within a radius, passes each such instance to visit, and
// forgets what isn't where it was believed to be. It reports whether any of that is news.
func (m *Memory) Look(s *sim.Sim, self state.Handle, radius model.Value, visit func(state.Handle)) (news bool) {
	seen := map[int64]*Belief{}
	for h, now := range inSight(s, self, radius) {
		old := m.beliefs[now.Age]
		if old != nil && !now.Open {
			now.Stock = old.Stock
		}
		news = news || old == nil || differs(s, h, old, now)
		m.beliefs[now.Age], seen[now.Age] = now, now
		visit(h)
	}
	here, at := s.Age(s.Space(self)), s.Position(self)
	m.Visited[here] = s.Now
	var missed []*Belief
	for age, b := range m.beliefs {
		if seen[age] == nil && m.wouldSee(b, seen, here, at, radius) && s.SeesPoint(self, at, b.At, s.Space(self)) {
			missed = append(missed, b)
		}
	}
	m.drop(missed)
	if extra := len(m.beliefs) - maxBeliefs; extra > 0 {
		stale := m.Beliefs()
		slices.SortStableFunc(stale, func(a, b *Belief) int { return cmp.Compare(a.Seen, b.Seen) })
		m.drop(stale[:extra])
	}
	return news || len(missed) > 0
}

func (m *Memory) drop(beliefs []*Belief) {
	for _, b := range beliefs {
		delete(m.beliefs, b.Age)
		delete(m.Visited, b.Age)
	}
}

// wouldSee reports whether a thing would have been seen if it were where it is believed to be.
func (m *Memory) wouldSee(b *Belief, seen map[int64]*Belief, space int64, from model.Point, radius model.Value) bool {
	if holder := seen[b.Holder]; holder != nil {
		return holder.Open || b.Part
	}
	return b.Space == space && from.Distance(b.At) <= radius && (b.Holder == b.Space || m.beliefs[b.Holder] == nil)
}

// Forget drops the belief about the thing with an id.
func (m *Memory) Forget(id string) {
	maps.DeleteFunc(m.beliefs, func(_ int64, b *Belief) bool { return b.ID == id })
}

// Suppose runs f as a dry run in the world as the character believes it to be, where f can try acts.
// It tells f which things are not really so.
func (m *Memory) Suppose(s *sim.Sim, self state.Handle, f func(mistaken map[state.Handle]bool)) {
	overlay, mistaken := m.Overlay(s, self)
	m.supposing, m.madeAfter = true, s.Youngest()
	s.DryRun(func() {
		overlay.Apply()
		f(mistaken)
	})
	m.supposing = false
}
