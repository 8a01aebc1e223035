package state_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/world"
)

// A random walk over the ways in which things come, go and move, with the simulation as the store's owner.
type walk struct {
	*sim.Sim
	r *rand.Rand
}

func newWalk(t *testing.T) walk {
	file, err := world.Parse("walk", []byte(`kbd: 1
attributes: {heat: {}}
classes:
  coin: {attributes: [heat]}
  slug: {}
  tray: {exposed: true, inventory: {coin: 1}}
  safe: {inventory: {coin: 2}}
  guild: {abstract: true, exposed: true, inventory: {coin: 1}}
instances:
  guild: {class: guild}
  coins: {class: coin, scatter: {count: 80, radius: 900}}
  trays: {class: tray, scatter: {count: 30, radius: 900}}
  safes: {class: safe, scatter: {count: 30, radius: 900}}
`))
	if err != nil {
		t.Fatal(err)
	}
	m, problems := model.Compile(file)
	if m == nil {
		t.Fatal(problems)
	}
	s := sim.Empty(m, 0)
	s.Populate()
	return walk{s, rand.New(rand.NewPCG(1, 2))}
}

func (w walk) point() model.Point {
	return model.Point{model.Whole(w.r.Int64N(1800) - 900), model.Whole(w.r.Int64N(1800) - 900)}
}

func (w walk) pick(s *state.View) state.Handle {
	all := s.Members(nil)
	return all[w.r.IntN(len(all))]
}

func (w walk) change() {
	h, other, classes := w.pick(&w.View), w.pick(&w.View), &w.Model.Classes
	_ = w.Atomically(func() error { // What is refused changes nothing.
		switch w.r.IntN(6) {
		case 0:
			return w.Movement.Place(h, other, w.point(), "")
		case 1:
			return w.Lifecycle.Remove(h)
		case 2, 3:
			return w.Lifecycle.Create(classes.Get("coin"), 1, []state.Handle{h, w.Outside}[w.r.IntN(2)], w.point(), "")
		case 4:
			class := classes.Get([]string{"coin", "slug", "tray"}[w.r.IntN(3)])
			w.Store.Reclass(h, class, class.Attributes)
			return nil
		}
		return w.Movement.Place(h, w.Outside, w.point(), "")
	})
}

// checkIndex compares the class index with going through all things.
func (w walk) checkIndex(t *testing.T, s *state.View) {
	t.Helper()
	coin, centre, radius := w.Model.Classes.Get("coin"), w.point(), model.Whole(w.r.Int64N(700))
	found, _ := s.Around(nil, coin, false, centre, radius)
	found, _ = s.Around(found, coin, true, centre, radius)
	var want []state.Found
	for _, h := range s.Members(nil) {
		if s.Class(h) == coin {
			want = append(want, state.Found{Handle: h})
		}
		if s.StockOf(h, coin) > 0 {
			want = append(want, state.Found{Handle: h, Stock: true})
		}
	}
	for _, f := range want {
		near := centre.Distance(s.Position(f.Handle)) <= radius || s.Class(s.Outermost(f.Handle)).Abstract
		if near && !slices.Contains(found, f) {
			t.Fatalf("the index misses %s", s.ID(f.Handle))
		}
	}
	for i, f := range found {
		if !slices.Contains(want, f) || slices.Contains(found[:i], f) {
			t.Fatalf("the index has %v wrongly, or twice", f)
		}
	}
}

// describe gives all that a view says.
func describe(s *state.View) string {
	var text strings.Builder
	for _, h := range s.Members(nil) {
		fmt.Fprintln(&text, h, s.Lookup(s.ID(h)) == h, s.ID(h), s.Spot(h), s.Attributes(h), s.Stock(h), s.Contents(h, nil), s.Lots(h, nil, -1, nil))
	}
	for _, class := range s.Model.Classes.All {
		instances, holders := s.Population(class)
		fmt.Fprintln(&text, instances, holders, s.TotalStock(class), s.StockHolders(class))
	}
	fmt.Fprintln(&text, s.Youngest(), slices.Sorted(s.Near(model.Point{}, model.Whole(500))))
	return text.String()
}

func TestADryRunLeavesNoTraceAndTheIndexKeepsUp(t *testing.T) {
	w := newWalk(t)
	for range 150 {
		w.change()
		before := describe(&w.View)
		w.DryRun(func() {
			for range 5 {
				w.change()
			}
			w.checkIndex(t, &w.View)
		})
		if w.checkIndex(t, &w.View); describe(&w.View) != before {
			t.Fatal("a dry run has changed the world")
		}
	}
}

func TestAnOverlayReadsAsTheWorldDoesOnceItIsApplied(t *testing.T) {
	w := newWalk(t)
	coin, tray, heat := w.Model.Classes.Get("coin"), w.Model.Classes.Get("tray"), w.Model.Attributes.Get("heat")
	for round := range int64(60) {
		w.change()
		w.Store.ReserveAges(2) // For the ghosts.
		before, o := describe(&w.View), state.NewOverlay(w.Store)
		for age := range int64(2) {
			class := []*model.Class{coin, tray}[age]
			o.Revive(fmt.Sprint("ghost", age), class, class.Attributes, w.Youngest()-age, state.Spot{Holder: w.Outside, At: w.point()})
		}
		for range 12 {
			h, other := w.pick(&o.View), w.pick(&o.View)
			if _, has := o.Stored(h, heat); has {
				o.Set(h, heat, model.Whole(round))
			}
			switch w.r.IntN(3) {
			case 0:
				o.Restock(h, []model.Stock{{Class: coin, Count: round + 1}}[:w.r.IntN(2)])
			case 1:
				o.Put(h, state.Spot{Holder: w.Outside, At: w.point()})
			default:
				if !o.Within(other, h) {
					o.Put(h, state.Spot{Holder: other})
				}
			}
		}
		w.checkIndex(t, &o.View)
		believed := describe(&o.View)
		if describe(&w.View) != before || believed == before {
			t.Fatal("the overlay has changed the world, or shows no difference")
		}
		w.DryRun(func() {
			if o.Apply(); describe(&w.View) != believed {
				t.Fatalf("the overlay shows\n%s\nand gives\n%s", believed, describe(&w.View))
			}
		})
	}
}

func TestByDistanceGivesWhatGoingThroughAllWould(t *testing.T) {
	w := newWalk(t)
	coin := w.Model.Classes.Get("coin")
	for range 200 {
		w.change()
		at, radius := w.point(), model.Whole(w.r.Int64N(1500))
		var want []state.Neighbour
		for _, h := range slices.AppendSeq(w.Members(coin), w.StacksOf(coin)) {
			if n := w.Neighbour(h, at); n.Distance <= radius {
				want = append(want, n)
			}
		}
		slices.SortFunc(want, func(a, b state.Neighbour) int { return int(model.Bool(b.Before(a)) - model.Bool(a.Before(b))) })
		if got := slices.Collect(w.ByDistance(coin.Family, at, radius)); !slices.Equal(got, want) {
			t.Fatalf("within %v of %v: got %v, want %v", radius, at, got, want)
		}
	}
}
