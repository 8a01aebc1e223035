package agent

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/container"
)

const (
	// maxAsked is how many of the nearest subscribers a posting is tried on, in a crowd. The rest find it when they next look.
	maxAsked = 32
	// fewSubscribers is how many are simply gone through. Going through that many costs what one look in the spatial index does.
	fewSubscribers = 32
)

// A subscription has an agent woken for a posting that opens after it has looked.
type subscription struct {
	watchID
	board    *board
	lookedAt model.Ticks
	above    model.Value // The priority that the posting has to pass.
}

func (t *tracer) subscribe(b *board, lookedAt model.Ticks, above model.Value) {
	sub := subscription{t.watchID, b, lookedAt, above}
	b.idle, t.subscriptions, b.leastAbove = add(t.c, b.idle, sub), append(t.subscriptions, sub), min(b.leastAbove, above)
}

// wakeNearest wakes as many of the nearest subscribers that can use a posting as it has room for. It reports whether there were any.
func (bs *boards) wakeNearest(p *posting) bool {
	c, s, b, goal := bs.crowd, bs.crowd.state, p.board, p.board.goal
	_, priority := goal.Priority.Range()
	isPersonal := !b.isForPairs() && goal.Priority.Reads(model.Actor)
	if !b.isForPairs() && !isPersonal {
		priority = c.goals.option(0, p.match, 0).priority
	}
	if priority <= b.leastAbove {
		return false
	}
	isWaiting := func(sub subscription) bool {
		return sub.board == b && sub.lookedAt < p.openedAt && priority > sub.above && sub.agent.woken&(1<<goals) == 0
	}
	env, radius := p.match.Env(0), model.Limit
	if centre, within, bounded := s.Bound(goal.When, model.Actor, true, &env); bounded && centre == p.match.Bound[0] {
		radius = within
	}
	room, woke, asked := goal.Agents-len(c.goals.taken[p.match]), 0, 0
	for sub := range bs.subscribers(b, s.Position(p.match.Bound[0]), radius, isWaiting) {
		if woke >= room || asked >= maxAsked && c.count > smallCrowd {
			break
		}
		a := sub.agent
		if c.goals.isFor(a, p) && (!isPersonal || c.goals.option(a.self, p.match, 0).priority > sub.above) && (b.isForPairs() || c.goals.suits(a, b, p.match, s.Holds)) {
			c.attention.wake(a, goals)
			if woke++; woke == room {
				break
			}
		} else {
			asked++
		}
	}
	return woke > 0
}

// subscribers yields a board's subscriptions that fit, of agents within a radius of a point, nearest first. Where
// they are many it looks in the spatial index, for as long as that is the cheaper way. The order is the same either way.
func (bs *boards) subscribers(b *board, at model.Point, radius model.Value, fits func(subscription) bool) iter.Seq[subscription] {
	c, s := bs.crowd, bs.crowd.state
	return func(yield func(subscription) bool) {
		visit := func(h state.Handle) bool {
			if a := c.find(h); a != nil {
				list := a.watches[goals].subscriptions
				i := slices.IndexFunc(list, fits)
				return i < 0 || yield(list[i])
			}
			return true
		}
		last := state.Neighbour{Distance: -1}
		if left := len(b.idle) / 8; len(b.idle) > fewSubscribers {
			for last = range s.ByDistance(b.classes, at, radius) {
				if last.Handle > 0 && !visit(last.Handle) {
					return
				} else if left--; left == 0 {
					break
				}
			}
			if left > 0 {
				return
			}
		}
		var rest container.Heap[state.Neighbour]
		b.idle, b.leastAbove = slices.DeleteFunc(b.idle, func(sub subscription) bool { return !sub.isLive() }), unbounded
		for _, sub := range b.idle {
			if b.leastAbove = min(b.leastAbove, sub.above); !fits(sub) {
				continue
			}
			if n := s.Neighbour(sub.agent.self, at); last.Before(n) && n.Distance <= radius {
				rest.Push(n)
			}
		}
		for len(rest) > 0 {
			if !visit(rest.Pop().Handle) {
				return
			}
		}
	}
}
