package sim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Whatever happens to things, the atlas finds what going through all of them does.
func TestTheAtlasKeepsUpWithTheWorld(t *testing.T) {
	file, err := world.Parse("atlas", []byte(`kbd: 1
classes:
  coin: {}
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
	s, _ := New(m, 0)
	r, coin := rand.New(rand.NewPCG(1, 2)), m.Classes.Get("coin")
	point := func() model.Point {
		return model.Point{model.Whole(r.Int64N(1800) - 900), model.Whole(r.Int64N(1800) - 900)}
	}
	change := func() {
		all := s.Members(nil)
		h, other := all[r.IntN(len(all))], all[r.IntN(len(all))]
		_ = s.Atomically(func() error { // What is refused changes nothing.
			switch r.IntN(7) {
			case 0:
				return s.Movement.Place(h, other, point(), "")
			case 1:
				return s.Lifecycle.Remove(h)
			case 2:
				return s.Lifecycle.Create(coin, 1, []Handle{h, s.Outside}[r.IntN(2)], point(), "")
			case 3:
				return s.Lifecycle.transform(h, m.Classes.Get([]string{"coin", "slug", "tray"}[r.IntN(3)]))
			case 4:
				return s.Movement.removeLots(s.lots(h, coin, -1, nil), h)
			}
			return s.Movement.Place(h, s.Outside, point(), "")
		})
	}
	check := func() {
		at, radius, shut := point(), model.Whole(r.Int64N(1<<r.IntN(12))), r.IntN(2) == 0
		found, all := s.Around(nil, coin, shut, at, radius)
		var every []Find
		eachFind(&s.View, coin, shut, func(f Find) { every = append(every, f) })
		for _, f := range every {
			near := s.Position(f.Handle).Distance(at) <= radius || s.Class(s.Outermost(f.Handle)).Abstract
			if (near || all) && !slices.Contains(found, f) {
				t.Fatalf("%s is left out", s.ID(f.Handle))
			}
		}
		if len(found) > len(every) || slices.ContainsFunc(found, func(f Find) bool { return !slices.Contains(every, f) }) {
			t.Fatalf("found %v among %v", found, every)
		}
	}
	for range 400 {
		change()
		s.DryRun(func() {
			change()
			check()
		})
		check()
	}
}
