package planner

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/internal/base/container"
)

// closedSet is a trie of the subgoals that have been expanded. It finds one that subsumes a given subgoal: one
// that asks for no more and cost no more to reach. Pruning those is also what ends a search over unbounded
// numbers.
type closedSet struct {
	children   []closedEdge // By variable, then by lower end.
	cost       int64        // Of the subgoal that ends here, or Never.
	minCost    int64        // Of all here and below.
	duplicates int
}

type closedEdge struct {
	bound
	to *closedSet
}

// trie holds the memory of all the closed sets of a pass.
type trie struct {
	nodes container.Slab[closedSet]
	edges container.Slab[closedEdge]
}

func (t *trie) reset() {
	t.nodes.Reset()
	t.edges.Reset()
}

func (t *trie) leaf() *closedSet { return t.nodes.New(closedSet{cost: Never, minCost: Never}) }

func compareBounds(e closedEdge, b bound) int {
	return cmp.Or(cmp.Compare(e.v.index, b.v.index), cmp.Compare(e.lo, b.lo), cmp.Compare(e.hi, b.hi))
}

// add puts a subgoal under a root, which may be nil, and returns the root.
func (t *trie) add(root *closedSet, goal []bound, cost int64) *closedSet {
	if root == nil {
		root = t.leaf()
	}
	c := root
	for _, b := range goal {
		c.minCost = min(c.minCost, cost)
		i, found := slices.BinarySearchFunc(c.children, b, compareBounds)
		if !found {
			c.children = slices.Insert(t.edges.Grow(c.children, 1), i, closedEdge{b, t.leaf()})
		}
		c = c.children[i].to
	}
	c.cost, c.minCost = min(c.cost, cost), min(c.minCost, cost)
	return root
}

// subsumer finds the trie node of a subgoal that subsumes this one, or nil.
func (c *closedSet) subsumer(goal []bound, cost int64) *closedSet {
	if c == nil || c.minCost > cost {
		return nil
	}
	if c.cost <= cost {
		return c
	}
	i := 0
	for n, b := range goal {
		for end := len(c.children); i < end; {
			if mid := (i + end) / 2; c.children[mid].v.index < b.v.index {
				i = mid + 1
			} else {
				end = mid
			}
		}
		if i == len(c.children) {
			break
		}
		for ; i < len(c.children) && c.children[i].v == b.v && c.children[i].lo <= b.lo; i++ {
			if e := c.children[i]; e.hi >= b.hi {
				if found := e.to.subsumer(goal[n+1:], cost); found != nil {
					return found
				}
			}
		}
	}
	return nil
}
