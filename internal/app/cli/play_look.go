package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/engine"
)

const (
	// maxShown bounds a list, so that it fits a screen or two.
	maxShown = 40
	// perLine is how many attributes fit a line. More show only when a thing is picked.
	perLine = 4
)

func (g *game) self() engine.Instance {
	inst, _ := g.world.Instance(g.actor) // The game is over once the actor is gone.
	return inst
}

// around lists what the actor can get at, itself included, the nearest first.
func (g *game) around(f engine.InstanceQuery) []engine.Instance {
	f.AccessibleTo, f.At, f.Stock = g.actor, g.self().At, true
	list, _ := g.world.Instances(f) // Its names have come from the world.
	return list
}

func metres(a, b []float64) float64 {
	return math.Hypot(math.Hypot(a[0]-b[0], a[1]-b[1]), a[2]-b[2])
}

func (g *game) lookAround() {
	me, spaces := g.self(), map[string]bool{"": true}
	for _, space := range g.around(engine.InstanceQuery{Class: "space"}) {
		spaces[space.ID] = true
	}
	if me.In != "" {
		g.say("You are in %s.", me.In)
	}
	things := slices.DeleteFunc(g.around(engine.InstanceQuery{}), func(inst engine.Instance) bool {
		return inst.ID == me.ID || inst.In == me.ID || spaces[inst.ID]
	})
	var rows [][]string
	for _, inst := range things[:min(len(things), maxShown)] {
		place := strconv.FormatFloat(metres(me.At, inst.At), 'f', 1, 64) + " m"
		if inst.Part {
			place += ", part of " + inst.In
		} else if !spaces[inst.In] {
			place += ", at " + inst.In
		} else if inst.In != me.In && inst.In != "" {
			place += ", in " + inst.In
		}
		state := activities(inst)
		if len(inst.Attributes) <= perLine {
			state = append(state, attributeList(inst)...)
		}
		rows = append(rows, []string{"  " + inst.ID, place, strings.Join(state, ", ")})
	}
	if g.table(rows, "There is nothing around."); len(things) > maxShown {
		g.say("  and %d more, further off", len(things)-maxShown)
	}
}

func activities(inst engine.Instance) (list []string) {
	if inst.Doing != nil {
		list = append(list, "doing: "+inst.Doing.String())
	}
	for _, use := range inst.Using {
		list = append(list, "using: "+use.Target)
	}
	return list
}

func (g *game) look(rest string) error {
	typed := lessLeading(words(rest), "at", "in", "on", "inside", "around")
	if len(typed) == 0 {
		g.lookAround()
		return nil
	}
	inst, err := g.one(typed)
	if err == nil {
		g.examine(inst)
	}
	return err
}

// examine describes a thing, and offers what can be done with it.
func (g *game) examine(inst engine.Instance) {
	g.it = inst.ID
	g.say("%s (%s)", inst.ID, cmp.Or(inst.Concept, inst.Class))
	for state := range slices.Chunk(append(activities(inst), attributeList(inst)...), perLine) {
		g.say("  %s", strings.Join(state, ", "))
	}
	var held []string
	counted := map[string]bool{}
	for _, item := range g.around(engine.InstanceQuery{In: inst.ID, Limit: new(maxShown)}) {
		if item.Part {
			continue
		}
		if count := decimal(inst.Inventory[item.Class]); count == "1" || !strings.Contains(item.ID, "#") {
			held = append(held, item.ID)
		} else if !counted[item.Class] {
			held, counted[item.Class] = append(held, count+" × "+item.Class), true
		}
	}
	for _, class := range slices.Sorted(maps.Keys(inst.Inventory)) {
		// What has an amount and no items is a substance.
		if items, _ := g.world.Instances(engine.InstanceQuery{In: inst.ID, Class: class, Stock: true, Limit: new(1)}); len(items) == 0 {
			held = append(held, measured(inst, class, inst.Inventory[class])+" of "+class)
		}
	}
	if len(inst.Parts) > 0 {
		g.say("  has the parts %s", strings.Join(inst.Parts, ", "))
	}
	if len(held) > 0 {
		g.say("  holds %s", strings.Join(held, ", "))
	} else if inst.ID == g.actor {
		g.say("  holds nothing")
	}
	offers, _ := g.world.Actions(engine.ActionQuery{Actor: g.actor, Target: inst.ID, Refused: true})
	if inst.In == g.actor {
		with, _ := g.world.Actions(engine.ActionQuery{Actor: g.actor, With: inst.ID})
		offers = append(offers, with...)
	}
	if len(offers) > 0 || inst.ID != g.actor {
		g.offer(offers, "  There is nothing to do with it.")
	}
}

// offer numbers what is possible, and lists below that what isn't.
func (g *game) offer(offers []engine.Offer, none string) {
	var rows, refused [][]string
	g.menu = nil
	for i, name := range offerNames(offers) {
		switch o := offers[i]; {
		case !o.Possible:
			refused = append(refused, []string{"   -", name, "not now: " + o.Why})
		case len(g.menu) < maxShown:
			g.menu = append(g.menu, o)
			if rows = append(rows, []string{fmt.Sprintf("%4d", len(g.menu)), name}); !o.Useful {
				rows[len(rows)-1] = append(rows[len(rows)-1], "changes nothing")
			}
		}
	}
	g.table(append(rows, refused...), none)
}

func (g *game) list(rest string) error {
	if rest != "" {
		return g.look(rest)
	}
	offers, err := g.world.Actions(engine.ActionQuery{Actor: g.actor, Useful: true})
	if g.offer(offers, "Nothing that you can do would change anything."); len(offers) > maxShown {
		g.say("  and %d more, further off", len(offers)-maxShown)
	}
	return err
}
