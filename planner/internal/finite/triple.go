package finite

import "slices"

// maxTripleWords bounds the memory of the triples.
const maxTripleWords = 1 << 22

// triple is a set of three-way mutexes: the facts that can't hold together with some fact and one of the goal's.
// Pairs can't say, for example, that a crate on another is in the same place, and regression would unstack a whole
// tower before it noticed.
type triple struct {
	with     int32
	excluded bitset
}

// findTriples repeats h² for each fact of the goal, among the states that have it,
// for as long as the work allowed lasts. It reports whether it learned anything.
func (m *model) findTriples(maxWork int64) (found bool, work int64) {
	triples, words := make([][]triple, m.facts()), 0
	for _, g := range m.goal {
		if g == free || work+int64(m.facts()*len(m.remaining)) > maxWork || words > maxTripleWords {
			continue
		}
		p := m.pairsWith(g, maxWork-work)
		if work += p.work; work > maxWork || !m.canContinue() {
			break
		}
		for f := range int32(m.facts()) {
			if !m.possible.has(f) || m.mutex[g].has(f) {
				continue
			}
			excluded := slices.Clone(m.possible)
			for _, known := range []bitset{p.together[f], m.mutex[f], m.mutex[g]} {
				excluded.subtract(known)
			}
			if excluded.meets(excluded) {
				triples[f], words = append(triples[f], triple{g, excluded}), words+len(excluded)
			}
		}
	}
	if words > 0 {
		m.triples = triples
	}
	return words > 0, work
}

// pairsWith finds the pairs that can hold together with g. It stops early after maxWork.
func (m *model) pairsWith(g int32, maxWork int64) *pairs {
	p := newPairs(m)
	if m.atStart(g) {
		p.addStart()
	}
	// Just after g is set, only the mutexes say what else may hold.
	for _, i := range m.achievers[g] {
		m.compatibleWith(p.compatible, m.ops[i].needs)
		p.apply(&m.ops[i])
		for f := p.compatible.next(0, int32(m.facts())); int(f) < m.facts() && p.work <= maxWork; f = p.compatible.next(f+1, int32(m.facts())) {
			p.reached.add(f)
			for n, word := range p.compatible {
				p.together[f][n] |= word &^ m.mutex[f][n]
			}
			p.work += int64(5 + len(p.compatible))
		}
	}
	for i, o := range m.ops {
		p.barred[i] = m.factOf(m.varOf[g], o.sets) != free
	}
	p.close(func() bool { return p.work <= maxWork && m.canContinue() })
	return p
}

// exclude takes from m.left what a triple rules out, given a fact of the subgoal.
func (m *model) exclude(f int32, s subgoal) {
	if m.triples == nil || f == free {
		return
	}
	for _, t := range m.triples[f] {
		if s[m.varOf[t.with]] == t.with {
			m.remaining.subtract(t.excluded)
		}
	}
}
