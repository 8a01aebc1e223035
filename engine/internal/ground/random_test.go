package ground

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// richness is how much of the format a random world uses.
type richness int

const (
	core       richness = iota
	structured          // Also parts, relations, changes of class, each, all, where and formulas.
	timed               // Also automatic services, rates, delayed effects and reactions.
	cramped             // The core, with little room in holders, and a way to put things down.
)

// randomWorld writes a small world, with a goal for its actor, ada.
func randomWorld(seed uint64, rich richness) (file, goal string) {
	if rich == cramped {
		file, goal = randomWorld(seed, core)
		return strings.NewReplacer(
			"person: {", fmt.Sprintf("person: {capacity: %d, ", 1+seed%2), "    exposed: self.open", "    capacity: 2\n    exposed: self.open",
			"item: {services: {", "item: {services: {bin: {action: work, when: 'holds(actor, self)', do: [{move: self, to: m0}]}, ",
		).Replace(file), goal
	}
	r := rand.New(rand.NewPCG(seed, 1))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	maybe := func(chance float64, text string) string {
		if r.Float64() < chance {
			return text
		}
		return ""
	}
	item := func() string { return pick("coin", "coin", "gem", "key", "treasure", "bread") }
	concrete := func() string { return pick("coin", "coin", "gem", "key", "bread") }
	at := func() string { return fmt.Sprintf("at: [%d, %d, 0]", r.IntN(9)-4, r.IntN(3)) }
	twoRooms := r.IntN(2) == 0
	room := func() string {
		if twoRooms {
			return pick("north", "north", "south")
		}
		return "north"
	}
	condition := func(who string) string {
		if rich >= structured && r.IntN(3) == 0 {
			return pick(`related(actor, "owns", m0)`, `!related(actor, "owns", m1)`, "complete(mill)", "!complete(mill)", `is(t1, "gem")`,
				`!is(t0, "key")`, "holds(actor, cog)", `connected(m0, "owns", m1)`, "actor.gold >= m0.level", `any("machine0", it.mode == "b")`)
		}
		return pick(
			fmt.Sprintf("actor.gold %s %d", pick(">=", ">=", "<=", "==", ">", "!="), r.IntN(6)),
			fmt.Sprintf(`%s.mode %s "%s"`, who, pick("==", "==", "!="), pick("a", "b", "c")),
			fmt.Sprintf(`%s.mode == "%s"`, pick("m0", "m1"), pick("a", "b", "c")),
			fmt.Sprintf(`amount(%s, "%s") %s %d`, pick("actor", "actor", who), item(), pick(">=", ">=", ">=", "<"), 1+r.IntN(2)),
			pick("actor.happy", "!actor.happy", "holds(actor, t0)", "holds(m0, t1)", "actor.gold * 2 > 5"),
		)
	}
	service := func() string {
		text := "{action: " + pick("use", "use", "work", "never") + maybe(0.3, ", reach: "+pick("1", "2.5")) + maybe(0.4, ", cost: "+pick("0.5", "2", "3"))
		tool := maybe(0.2, item())
		if tool != "" {
			text += ", with: " + tool
		}
		text += maybe(0.6, ", when: '"+condition("self")+maybe(0.3, pick(" && ", " || ")+condition("self"))+"'")
		text += maybe(0.35, fmt.Sprintf(", demands: [{class: %s, quantity: %s, fate: %s%s}]",
			item(), pick("1", "1", "2"), pick("transfer", "consume", "keep"), maybe(0.15, ", from: self")))
		var effects []string
		for range 1 + r.IntN(2) {
			if rich == timed && r.IntN(4) == 0 {
				effects = append(effects, pick("{after: 2s, do: [actor.gold += 2]}", `{after: 1s, do: [m1.mode = "b"]}`, "{perform: never, by: actor, target: m1}"))
				continue
			}
			if rich >= structured && r.IntN(2) == 0 {
				effects = append(effects, pick("{relate: [actor, owns, self]}", "{relate: [actor, owns, self]}", "{unrelate: [actor, owns, m1]}",
					"{transform: t1, into: gem}", "{transform: t0, into: coin}", "{supply: "+item()+", quantity: all}",
					"{each: bread, in: actor, do: [it.baked = true]}", `{each: machine1, within: 4, do: [it.mode = "c"]}`,
					"{consume: bread, from: actor, where: it.baked}", "m0.level += 1", "actor.gold += m0.level", "{detach: cog}"))
				continue
			}
			effects = append(effects, pick(
				fmt.Sprintf("actor.gold %s %d", pick("+=", "+=", "-=", "="), 1+r.IntN(3)),
				fmt.Sprintf(`%s.mode = "%s"`, pick("self", "self", "m0", "m1"), pick("a", "b", "c")),
				"actor.happy = "+pick("true", "true", "false"),
				"{supply: "+item()+", to: actor}",
				"{create: "+concrete()+", to: "+pick("actor", "actor", "self")+"}",
			))
		}
		return text + ", do: [" + strings.Join(effects, ", ") + maybe(0.05, ", {destroy: self}") + "]}"
	}

	var b strings.Builder
	fmt.Fprintf(&b, `kbd: 1
attributes:
  gold: {min: 0, max: 6}
  mode: {states: [a, b, c]}
  happy: {default: false}
  open: {default: false}
  baked: {default: false}
  level: {min: 0, max: 3}
actions: {never: {}}
classes:
  item: {services: {take: {action: take%s, do: [{move: self, to: actor}]}}}
  treasure: {is: [item]}
  coin: {is: [treasure]}
  gem: {is: [treasure]}
  key: {is: [item]}
  bread:
    is: [item]
    attributes: {baked: false}
    services: {eat: {action: use, when: 'holds(actor, self)%s', do: [actor.happy = true, {destroy: self}]}}
  oven: {services: {bake: {action: work, with: bread, do: [tool.baked = true]}}}
  box:
    is: [%s]
    attributes: {open: false}
    exposed: self.open
    services: {open: {action: open, do: [%s]}}
  door:
    attributes: {open: false}
    passable: self.open
    services: {open: {action: open%s, do: [self.open = true]}}
  person: {can: [take, use, work, open], attributes: {gold: %d, happy: false}}
`, maybe(0.3, ", reach: 1.5"), maybe(0.5, " && self.baked"), maybe(0.3, "item"), pick("self.open = true", "self.open = true", "{destroy: self}"),
		pick("", ", with: key", `, with: key, when: 'related(tool, "fits", self)'`), r.IntN(3))
	b.WriteString(`  gear: {services: {off: {action: work, do: [{detach: self, to: actor}]}}}
  mill: {parts: {gear: 1}, services: {on: {action: work, with: gear, do: [{attach: tool, to: self}]}}}
`)
	for i := range 2 {
		fmt.Fprintf(&b, "  machine%d:\n    attributes: {mode: a, level: 1}\n    exposed: %s\n    services:\n      x: %s\n      y: %s\n",
			i, pick("false", "false", "true", `self.mode == "b"`), service(), service())
		if rich == timed {
			fmt.Fprintf(&b, "      z: {when: '%s', %s}\n", pick(`self.mode == "b"`, `self.mode != "a"`, `m0.mode == "c"`, "ada.happy", `amount(self, "coin") >= 1`, "true"),
				pick("per: 2s, do: [ada.gold += 1]", "per: 4s, do: [self.level += 1]", "every: 3s, do: [{create: "+concrete()+"}]", `every: 2s, do: [m1.mode = "c"]`,
					"per: 1s, do: [{each: person, within: 1, do: [it.gold += 1]}]", "during: [ada.gold += 2]", "every: 5s, do: [ada.gold -= 1]"))
		}
	}
	fmt.Fprintf(&b, "instances:\n  north: {class: space}\n  south: {class: space}\n  ada: {class: person, in: north%s}\n",
		maybe(0.3, ", inventory: {"+concrete()+": 1}"))
	b.WriteString(maybe(map[bool]float64{true: 1}[twoRooms], "  gate: {class: door, joins: [north, south], "+at()+"}\n"))
	b.WriteString(maybe(0.4, "  stove: {class: oven, in: "+room()+", "+at()+"}\n"))
	b.WriteString(maybe(0.5, "  chest: {class: box, in: "+room()+", "+at()+", inventory: {"+concrete()+": "+pick("1", "2")+"}}\n"))
	for i := range 2 {
		fmt.Fprintf(&b, "  m%d: {class: machine%[1]d, in: %s, %s%s}\n", i, room(), at(), maybe(0.5, ", inventory: {"+concrete()+": "+pick("1", "2")+"}"))
	}
	for i := range 2 + r.IntN(2) {
		fmt.Fprintf(&b, "  t%d: {class: %s, in: %s, %s}\n", i, concrete(), room(), at())
	}
	if rich >= structured {
		fmt.Fprintf(&b, "  mill: {class: mill, in: north, %s}\n  cog: {class: gear, part_of: mill}\n", at())
	}
	b.WriteString("relations: [[m1, owns, m1]" + maybe(map[bool]float64{true: 0.8}[twoRooms], ", [t0, fits, gate]") + "]\n")
	return b.String(), condition("m0") + maybe(0.5, pick(" && ", " && ", " || ")+condition("m1"))
}

// wander makes a goal that can be reached: it acts at random, and then asks for
// some of what has changed. With ticks time passes too, and the world stays changed.
func wander(s *sim.Sim, seed uint64, ticks bool) string {
	r := rand.New(rand.NewPCG(seed, 2))
	facts := func() (list []string) {
		for _, id := range []string{"ada", "m0", "m1", "gate", "chest", "t0", "t1", "cog"} {
			h := s.Lookup(id)
			if h == 0 {
				continue
			}
			for _, v := range s.Attributes(h) {
				sign := "=="
				if ticks && v.Attribute.Type == model.Number {
					sign = ">=" // A rate hits no number exactly.
				}
				list = append(list, fmt.Sprintf("%s.%s %s %s", id, v.Attribute.Name, sign, s.Model.Literal(v.Attribute, v.Value)))
			}
			list = append(list, fmt.Sprintf("is(%s, %q)", id, s.Class(h).Name))
			for _, owned := range s.Relations(h)["owns"] {
				list = append(list, fmt.Sprintf(`related(%s, "owns", %s)`, id, owned))
			}
			for _, class := range []string{"coin", "treasure", "key", "bread"} {
				list = append(list, fmt.Sprintf(`amount(%s, %q) == %d`, id, class, s.Amount(h, s.Model.Classes.Get(class))))
			}
			if holder := s.ID(s.Holder(h)); !strings.Contains(holder, "#") && id != "gate" {
				list = append(list, fmt.Sprintf("holds(%s, %s)", holder, id))
			}
		}
		return list
	}
	before, after := facts(), []string(nil)
	play := func() {
		for range 30 {
			for range r.IntN(20) * int(model.Bool(ticks)) {
				s.Tick()
			}
			if options := moves(s, s.Lookup("ada")); len(options) > 0 {
				_ = s.Atomically(func() error {
					_, err := options[r.IntN(len(options))].do(s, s.Lookup("ada"))
					return err
				})
			}
		}
		after = slices.DeleteFunc(facts(), func(f string) bool { return slices.Contains(before, f) })
	}
	if ticks {
		play()
	} else {
		s.DryRun(play)
	}
	r.Shuffle(len(after), reflect.Swapper(after))
	return strings.Join(append(after[:min(len(after), 1+r.IntN(3))], "true"), " && ")
}
