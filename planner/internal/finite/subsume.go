package finite

// expanded is a trie of the subgoals that have been expanded. It finds one that
// asks for no more than a given subgoal and cost no more to reach.
type expanded struct {
	branches []branch // The first is the root.
	work     int64
}

type branch struct {
	fact, variable int32
	child, sibling int32 // Or 0.
	cost, minCost  int64 // Of the subgoal that ends here, and of all here and below.
}

func newExpanded() *expanded { return &expanded{branches: []branch{{cost: Never, minCost: Never}}} }

func (t *expanded) add(s subgoal, cost int64) {
	at := int32(0)
	for v, f := range s {
		if f == free {
			continue
		}
		next := t.branches[at].child
		for next != 0 && t.branches[next].fact != f {
			next = t.branches[next].sibling
		}
		if next == 0 {
			next = int32(len(t.branches))
			t.branches = append(t.branches, branch{f, int32(v), 0, t.branches[at].child, Never, Never})
			t.branches[at].child = next
		}
		at, t.branches[next].minCost = next, min(t.branches[next].minCost, cost)
		t.work += 30
	}
	t.branches[at].cost = min(t.branches[at].cost, cost)
}

func (t *expanded) subsumes(at int32, s subgoal, cost int64) bool {
	if t.branches[at].cost <= cost {
		return true
	}
	for at = t.branches[at].child; at != 0; at = t.branches[at].sibling {
		t.work += 10
		if b := &t.branches[at]; s[b.variable] == b.fact && b.minCost <= cost && t.subsumes(at, s, cost) {
			return true
		}
	}
	return false
}
