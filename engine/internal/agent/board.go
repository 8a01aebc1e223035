package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// A goal with `for` is work to be shared out. Its board has a posting for each instance of its first name, which traces
// once, for all agents, the part of the goal that doesn't depend on who acts. Agents look at the
// nearest open postings, and one that opens is offered to the nearest agent that can use it.

// offersPerOpening is how many agents in turn are woken for a posting, unless one takes it. The others find it when they next look.
const offersPerOpening = 3

// rankedPerTick is how many of a long board's postings are compared with its most urgent in each tick.
const rankedPerTick = 16

type boards struct {
	crowd      *Crowd
	all        []*board
	byInstance map[state.Handle][]*posting
	woken      []*posting
}

// boardKey tells a goal's two boards apart. For agents with a range or sight, any, all and count
// depend on the agent, and so are left to it.
type boardKey struct {
	goal  *model.Goal
	local bool
}

type board struct {
	boardKey
	// The parts of `when` that read the match: without the actor, and with it.
	shared, personal []*model.Expr
	sharesWant       bool

	open []*posting // In an order that a save keeps.
	full int        // How many of those are full.
	// urgent is the most urgent that has been noticed, where the priority is the same for all agents.
	urgent  *posting
	looks   int        // How many agents have gone through it for an urgent one in this tick.
	opening []*posting // Those with offers left.

	idle       []subscription
	leastAbove model.Value    // No more than the least of theirs.
	classes    []*model.Class // Of the agents that may subscribe.
}

func (b *board) isForPairs() bool { return len(b.goal.For) > 1 }

// A posting is one match of a board's goal or, with two names, all those of one first instance.
type posting struct {
	board *board
	match GoalMatch
	age   int64
	class *model.Class // Of the first instance, when it was last looked at.
	watch watch

	index    int         // In the board's open list, or -1.
	since    model.Ticks // When it opened.
	openedAt model.Ticks // When it was last offered.
	offers   int
	woken    bool
	wokenAt  model.Ticks
	full     bool // Whether as many have taken it as may.
	removed  bool
}

func boardKeyOf(goal *model.Goal, class *model.Class) boardKey {
	return boardKey{goal, class.Range > 0 || class.Sight > 0}
}

// of gives a board, which it sets up if need be.
func (bs *boards) of(key boardKey) *board {
	for _, b := range bs.all {
		if b.boardKey == key {
			return b
		}
	}
	isShared := func(e *model.Expr) bool {
		if analysis.Mentions(e, model.OpUrgency) {
			return false // Nothing tells a posting at once that it has changed.
		}
		return !e.Reads(model.Actor) && !e.Reads(model.FirstBound+1) && (!key.local || !slices.ContainsFunc(slices.Collect(e.Nodes()), (*model.Expr).IsQuantifier))
	}
	b := &board{boardKey: key, leastAbove: unbounded, sharesWant: isShared(key.goal.Want)}
	for _, part := range key.goal.When.Conjuncts() {
		if isBound(part) && isShared(part) {
			b.shared = append(b.shared, part)
		} else if isBound(part) {
			b.personal = append(b.personal, part)
		}
	}
	bs.all = append(bs.all, b)
	for _, h := range bs.crowd.state.Members(key.goal.For[0].Class) {
		bs.post(b, h)
	}
	return b
}

// openFor sets up the boards of a class's goals.
func (bs *boards) openFor(class *model.Class) {
	for _, goal := range class.Goals {
		if len(goal.For) > 0 && goal.Known == nil {
			b := bs.of(boardKeyOf(goal, class))
			b.classes = lists.AppendNew(b.classes, class)
		}
	}
}

// post adds a posting for an instance.
func (bs *boards) post(b *board, h state.Handle) {
	bs.crowd.state.Memory.Add(400)
	p := &posting{board: b, match: GoalMatch{Goal: b.goal}, age: bs.crowd.state.Age(h), index: -1}
	p.watch.posting, p.match.Bound[0], bs.byInstance[h] = p, h, append(bs.byInstance[h], p)
	p.full = bs.crowd.goals.isFull(p.match)
	bs.wake(p)
}

// update follows an instance that may have come, gone or changed its class.
func (bs *boards) update(h state.Handle) {
	s := bs.crowd.state
	for _, b := range bs.all {
		list := bs.byInstance[h]
		i := slices.IndexFunc(list, func(p *posting) bool { return p.board == b })
		switch fits := s.Exists(h) && h != s.Outside && s.Class(h).Is(b.goal.For[0].Class); {
		case fits && i < 0:
			bs.post(b, h)
		case fits && list[i].class != s.Class(h):
			bs.wake(list[i])
		case !fits && i >= 0:
			list[i].removed = true
			list[i].watch.end()
			bs.setOpen(list[i], false)
			if bs.byInstance[h] = slices.Delete(list, i, i+1); len(list) == 1 {
				delete(bs.byInstance, h)
			}
		}
	}
}

func (bs *boards) wake(p *posting) {
	if !p.woken {
		p.woken, p.wokenAt, bs.woken = true, bs.crowd.state.Now, append(bs.woken, p)
	}
}

func (bs *boards) setOpen(p *posting, open bool) {
	b := p.board
	switch {
	case open && p.index < 0:
		p.index, p.since, b.open = len(b.open), bs.crowd.state.Now, append(b.open, p)
		b.full += int(model.Bool(p.full))
		bs.offer(p, bs.crowd.state.Now)
	case !open && p.index >= 0:
		if b.full -= int(model.Bool(p.full)); b.urgent == p {
			b.urgent = nil
		}
		b.open[len(b.open)-1].index = p.index
		b.open, p.index = lists.SwapOut(b.open, int32(p.index)), -1
	}
}

// offer has a posting offered to the agents that last looked before a tick.
func (bs *boards) offer(p *posting, tick model.Ticks) {
	if p.offers == 0 {
		p.board.opening = append(p.board.opening, p)
	}
	p.openedAt, p.offers = tick, offersPerOpening
}

// noteTakers is told when an agent takes a match, or lets go of it. In that case it is offered again.
func (bs *boards) noteTakers(match GoalMatch, released bool) {
	for _, p := range bs.byInstance[match.Bound[0]] {
		if p.board.goal != match.Goal {
			continue
		}
		was, full := p.full, bs.crowd.goals.isFull(p.match)
		if p.full = full; p.index >= 0 {
			if p.board.full += int(model.Bool(full) - model.Bool(was)); released {
				bs.offer(p, bs.crowd.state.Now+1)
			}
		}
	}
}

func byAges(a, b *posting) int {
	return cmp.Or(cmp.Compare(a.age, b.age), cmp.Compare(a.board.goal.Name, b.board.goal.Name), cmp.Compare(model.Bool(a.board.local), model.Bool(b.board.local)))
}

// refresh looks again at so many of the postings that have been woken, and makes this tick's offers.
func (bs *boards) refresh(budget int) {
	bs.woken = slices.DeleteFunc(bs.woken, func(p *posting) bool { return p.removed })
	slices.SortFunc(bs.woken, func(a, b *posting) int {
		if a.wokenAt != b.wokenAt {
			return cmp.Compare(a.wokenAt, b.wokenAt)
		}
		return byAges(a, b)
	})
	n := min(budget, len(bs.woken))
	for _, p := range bs.woken[:n] {
		p.woken, p.class = false, bs.crowd.state.Class(p.match.Bound[0])
		t := bs.crowd.attention.renew(&p.watch)
		bs.setOpen(p, bs.isOpen(p, t.holds))
		t.done()
		bs.rank(p)
	}
	bs.woken = slices.Delete(bs.woken, 0, n)
	for _, b := range bs.all {
		b.looks = 0
		for i := 0; i < rankedPerTick && len(b.open) > maxWeighed; i++ {
			bs.rank(b.open[(int(bs.crowd.state.Now)*rankedPerTick+i)%len(b.open)])
		}
	}
	var opening []*posting
	for _, b := range bs.all {
		opening, b.opening = append(opening, b.opening...), b.opening[:0]
	}
	slices.SortFunc(opening, byAges)
	for _, p := range opening {
		if p.offers--; p.index < 0 || p.full || !bs.wakeNearest(p) {
			p.offers = 0
		} else if p.offers > 0 {
			p.board.opening = append(p.board.opening, p)
		}
	}
}

// rank has a free posting take the place of its board's most urgent, if it outranks that.
func (bs *boards) rank(p *posting) {
	b, goals := p.board, &bs.crowd.goals
	if p.index < 0 || p.full || !isBound(b.goal.Priority) || b.goal.Priority.Reads(model.Actor) || b.isForPairs() {
		return
	}
	if u := b.urgent; u == nil || u.full || goals.option(0, p.match, 0).priority > goals.option(0, u.match, 0).priority {
		b.urgent = p
	}
}

// isOpen evaluates a posting's share of its goal, by a function that may also trace it.
func (bs *boards) isOpen(p *posting, holds func(*model.Expr, *sim.Env) (bool, error)) bool {
	b, env := p.board, p.match.Env(0)
	test := func(e *model.Expr) bool {
		ok, err := holds(e, &env)
		if err != nil {
			bs.crowd.state.Report(p.match.Bound[0], "the goal "+b.goal.Name, err)
		}
		return ok
	}
	return !slices.ContainsFunc(b.shared, func(e *model.Expr) bool { return !test(e) }) && (!b.sharesWant || !test(b.goal.Want))
}
