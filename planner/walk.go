package planner

import (
	"fmt"
	"slices"
)

// addWalks makes the actor's place a variable. Where one walk may not follow
// another, each place has a second value, for having just arrived.
func (e *enumerator) addWalks() {
	places, index := []Place{e.in.Start}, map[Place]int{e.in.Start: 0}
	for _, a := range e.out.Actions {
		if _, known := index[a.At]; !known && a.At != Anywhere {
			index[a.At], places = len(places), append(places, a.At)
		}
	}
	type walk struct {
		from, to int
		cost     int64
	}
	var walks []walk
	arrived := 0
	for from := 0; from < len(places) && e.in.Travel != nil && len(walks) <= e.maxActions; from++ {
		for to, place := range places {
			cost, direct := int64(0), true
			if place == Anywhere {
				continue
			} else if places[from] != Anywhere {
				cost, direct = e.in.Travel(places[from], place)
			}
			if direct = direct && cost < Never/2; !direct || from == to && cost > 0 {
				arrived = len(places)
			}
			if direct {
				walks = append(walks, walk{from, to, cost})
			}
		}
	}
	if arrived == 0 && !slices.ContainsFunc(walks, func(w walk) bool { return w.cost > 0 }) {
		for _, a := range e.out.Actions {
			a.At = Anywhere
		}
		return
	}
	names := make([]string, len(places)+arrived)
	for i, place := range places {
		names[i+arrived] = fmt.Sprint("reached ", place)
		names[i] = fmt.Sprint("place ", place)
	}
	at := e.variable("actor at", 0, names...)
	for _, a := range e.out.Actions {
		if a.At == Anywhere {
			continue
		}
		if a.Needs = append(slices.Clip(a.Needs), is(at, index[a.At]+arrived)); arrived > 0 {
			a.Effects = append(slices.Clip(a.Effects), Effect{Var: at, Value: int64(index[a.At])})
		}
		a.At = Anywhere
	}
	for _, w := range walks {
		if w.from != w.to+arrived {
			e.out.Actions = append(e.out.Actions, &Action{
				Name: "walk from " + names[w.from] + " to " + names[w.to], Cost: w.cost,
				Needs: []Condition{is(at, w.from)}, Effects: []Effect{{Var: at, Value: int64(w.to + arrived)}},
			})
		}
	}
}
