package main

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	minAgents = 20
	// maxAgents keeps every kind within the limits of a world.
	maxAgents = 200_000
)

// level is a world file that is being written.
type level struct {
	text bytes.Buffer
	// meals is how many of its agents can get something to eat.
	meals  int
	placed int
	random *rand.Rand
}

// generate writes a level with that many agents. The same arguments give the same level.
func generate(name string, agents int) (*level, error) {
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })
	if i < 0 {
		return nil, fmt.Errorf("there is no kind %q; there are %s", name, kindNames())
	}
	if agents < minAgents || agents > maxAgents {
		return nil, fmt.Errorf("a crowd has from %d to %d agents, not %d", minAgents, maxAgents, agents)
	}
	l := &level{random: rand.New(rand.NewPCG(1, 2))}
	l.text.WriteString("kbd: 1\ninclude: [std]\n" + kinds[i].rules + "\ninstances:\n")
	kinds[i].layOut(l, agents)
	return l, nil
}

func kindNames() string {
	var names []string
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return strings.Join(names, ", ")
}

// point is a place on the ground, in metres.
type point struct{ x, y float64 }

func (p point) plus(x, y float64) point { return point{p.x + x, p.y + y} }

// plots cuts a square into plots of some width, each for size agents but the last, which
// has those left over. It yields each plot's centre and its number of agents.
func plots(agents, size int, width float64) iter.Seq2[point, int] {
	return func(yield func(point, int) bool) {
		columns := int(math.Ceil(math.Sqrt(float64(agents) / float64(size))))
		for i := 0; i*size < agents; i++ {
			if !yield(point{float64(i%columns) * width, float64(i/columns) * width}, min(size, agents-i*size)) {
				return
			}
		}
	}
}

// near picks a point in the square that reaches so far to each side of a centre.
func (l *level) near(centre point, reach float64) point {
	return centre.plus(reach*(2*l.random.Float64()-1), reach*(2*l.random.Float64()-1))
}

// add writes an instance with some keys, and returns its id, which is the noun and a number.
func (l *level) add(noun string, at point, keys ...string) string {
	l.placed++
	id := fmt.Sprint(noun, "_", l.placed)
	fmt.Fprintf(&l.text, "  %s: {%s, at: [%.2f, %.2f, 0]}\n", id, strings.Join(keys, ", "), at.x, at.y)
	return id
}

// place adds an asset. For SM_Prop_Chair_01 the id is like chair_7.
func (l *level) place(asset string, at point, keys ...string) {
	words := strings.Split(asset, "_")
	l.add(strings.ToLower(words[len(words)-2]), at, append([]string{"asset: " + asset}, keys...)...)
}

// strew places some of an asset at random near a centre.
func (l *level) strew(asset string, count int, centre point, reach float64, keys ...string) {
	for range count {
		l.place(asset, l.near(centre, reach), keys...)
	}
}
