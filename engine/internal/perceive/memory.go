// Package perceive has what a character sees and remembers. [Memory.Overlay] turns that into a
// view of the world, so that the character plans by its beliefs and not by the truth.
package perceive

import (
	"cmp"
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
	sorted  []*Belief         // The same, oldest thing first.
	looks   int
	// supposing is set during [Memory.Suppose], in which the things younger than madeAfter are the character's own doing.
	supposing bool
	madeAfter int64
}

// NewMemory knows of nothing.
func NewMemory() *Memory {
	return &Memory{beliefs: map[int64]*Belief{}, Visited: map[int64]model.Ticks{}}
}

// Beliefs lists them, oldest thing first. The list is good until the memory changes.
func (m *Memory) Beliefs() []*Belief { return m.sorted }

func (m *Memory) add(b *Belief) {
	i, has := slices.BinarySearchFunc(m.sorted, b.Age, func(old *Belief, age int64) int { return cmp.Compare(old.Age, age) })
	if !has {
		m.beliefs[b.Age], m.sorted = b, slices.Insert(m.sorted, i, b)
	}
}

// Knows reports whether a character knows of an instance in a view. Even with a nil memory, it
// knows of spaces, of what is abstract, and of what it holds.
func (m *Memory) Knows(s *state.View, self, h state.Handle) bool {
	if s.IsSpace(h) || s.Class(h).Abstract || s.Within(h, self) {
		return true
	}
	return m != nil && (m.beliefs[s.Age(h)] != nil || m.supposing && s.Age(h) > m.madeAfter)
}

// Look takes in what a character sees within a radius, and passes each such instance to visit. It forgets what
// isn't where it was believed to be. It lists the beliefs that it has gained, changed or lost.
func (m *Memory) Look(s *sim.Sim, self state.Handle, radius model.Value, visit func(state.Handle)) (news []*Belief) {
	m.looks++
	for h, open := range inSight(s, self, radius) {
		b := m.beliefs[s.Age(h)]
		if b == nil {
			b = &Belief{Location: Location{Age: s.Age(h), ID: s.ID(h)}}
			m.add(b)
		}
		if b.look = m.looks; b.update(s, h, open) {
			news = append(news, b)
		}
		visit(h)
	}
	here, at, changed := s.Age(s.Space(self)), s.Position(self), len(news)
	m.Visited[here] = s.Now
	for _, b := range m.sorted {
		if b.look != m.looks && m.wouldSee(b, here, at, radius) && s.SeesPoint(self, at, b.At, s.Space(self)) {
			news = append(news, b)
		}
	}
	m.drop(news[changed:])
	if extra := len(m.sorted) - maxBeliefs; extra > 0 {
		stale := slices.Clone(m.sorted)
		slices.SortStableFunc(stale, func(a, b *Belief) int { return cmp.Compare(a.Seen, b.Seen) })
		m.drop(stale[:extra])
	}
	return news
}

func (m *Memory) drop(beliefs []*Belief) {
	for _, b := range beliefs {
		delete(m.beliefs, b.Age)
		delete(m.Visited, b.Age)
	}
	if len(beliefs) > 0 {
		m.sorted = slices.DeleteFunc(m.sorted, func(b *Belief) bool { return m.beliefs[b.Age] == nil })
	}
}

// wouldSee reports whether a thing would have been seen if it were where it is believed to be.
func (m *Memory) wouldSee(b *Belief, space int64, from model.Point, radius model.Value) bool {
	var holder *Belief
	if b.Holder != b.Space {
		holder = m.beliefs[b.Holder]
	}
	if holder != nil {
		return holder.look == m.looks && (holder.Open || b.Part)
	}
	return b.Space == space && from.IsWithin(radius, b.At)
}

// Forget drops the belief about the thing with an id.
func (m *Memory) Forget(id string) {
	m.sorted = slices.DeleteFunc(m.sorted, func(b *Belief) bool {
		if b.ID == id {
			delete(m.beliefs, b.Age)
		}
		return b.ID == id
	})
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
