package layout_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/engine/outline"
)

// randomEdit picks an operation on a small level, where things often meet.
func randomEdit(r *rand.Rand, o *outline.File) string {
	vector := func(x, y, height float64) string {
		if o.Up == "y" {
			y, height = height, y
		}
		return fmt.Sprintf("[%g, %g, %g]", x, y, height)
	}
	near := func(reach int) float64 { return float64(r.IntN(20*reach+1)-10*reach) / 10 }
	size := func() string { return vector(float64(2+2*r.IntN(4)), float64(2+2*r.IntN(4)), 6) }
	whole := func() string { return vector(math.Round(near(4)), math.Round(near(4)), 0) }
	one := func() outline.Instance { return o.Instances[r.IntN(len(o.Instances))] }
	switch t := one(); r.IntN(14) {
	case 0:
		return fmt.Sprintf(`room {"at": %s, "size": %s}`, whole(), size())
	case 1, 2:
		return fmt.Sprintf(`place {"class": %q, "at": %s}`, []string{"table", "door", "door"}[r.IntN(3)], vector(near(4), near(4), 0))
	case 3, 4, 5:
		return fmt.Sprintf(`place {"class": %q, "at": %s}`, []string{"dish", "box", "tray"}[r.IntN(3)], vector(t.Position[0]+near(1), t.Position[3-upAxis(o)]+near(1), 0))
	case 6:
		return fmt.Sprintf(`duplicate {"ids": [%q]}`, t.ID)
	case 7:
		return fmt.Sprintf(`remove {"ids": [%q]}`, t.ID)
	case 8:
		if t.Class == "space" {
			return fmt.Sprintf(`resize {"ids": [%q], "size": %s}`, t.ID, size())
		}
		return fmt.Sprintf(`put {"ids": [%q], "in": %q}`, t.ID, one().ID)
	case 9:
		return fmt.Sprintf(`move {"ids": [%q, %q], "by": %s}`, t.ID, one().ID, whole())
	default:
		return fmt.Sprintf(`move {"ids": [%q], "by": %s}`, t.ID, vector(near(2), near(2), 0))
	}
}

func upAxis(o *outline.File) int { return slices.Index([]string{"x", "y", "z"}, o.Up) }

// depth is how far inside a box's walls a point is, and negative outside them.
func depth(b *outline.Box, p []float64, up int) float64 {
	return min(p[0]-b.Min[0], b.Max[0]-p[0], p[3-up]-b.Min[3-up], b.Max[3-up]-p[3-up])
}

// mismatch compares the map with the running world, and with what a designer would take it to mean.
func mismatch(text string) (*outline.File, error) {
	found, err := read([]byte(text))
	if err = cmp.Or(err, found.Problems.Err()); err != nil {
		return nil, err
	}
	w, err := engine.New(found.Baked, engine.Options{})
	if err != nil {
		return nil, err
	}
	o := outline.Of(found.Baked)
	up, byID := upAxis(&o), map[string]outline.Instance{}
	for _, t := range o.Instances {
		byID[t.ID] = t
	}
	const slack = 1e-6
	for _, t := range o.Instances {
		running, err := w.Instance(t.ID)
		if holder := cmp.Or(t.On, t.In); err != nil || running.In != holder {
			return nil, fmt.Errorf("%s is in %q, and the map has it in %q: %w", t.ID, running.In, holder, err)
		}
		for _, side := range t.Joins {
			if depth(byID[side].Bounds, t.Position, up) < -2-slack {
				return nil, fmt.Errorf("%s joins %s from afar", t.ID, side)
			}
		}
		if t.Class == "space" || t.Joins != nil || t.On != "" || t.In != t.Space {
			continue
		}
		if t.Position[up] != 0 {
			return nil, fmt.Errorf("%s is in the air", t.ID)
		}
		home := byID[t.Space].Bounds
		if home != nil && depth(home, t.Position, up) < -slack {
			return nil, fmt.Errorf("%s lies outside its room %s", t.ID, t.Space)
		}
		for _, room := range o.Instances {
			if room.Class == "space" && depth(room.Bounds, t.Position, up) > slack && (home == nil || home.Encloses(*room.Bounds, up)) {
				return nil, fmt.Errorf("%s lies in %s, and is in %q", t.ID, room.ID, t.Space)
			}
		}
	}
	return &o, nil
}

func TestAfterAnyOperationsTheWorldIsWhatTheMapShows(t *testing.T) {
	var resting, joining int
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := level(west, east, door, "table: {class: table, in: west, at: [-2, 0, 0]}")
		if seed%2 == 1 {
			text = "up: y\n" + level(west, east, "table: {class: table, in: west, at: [-2, 0, 0]}")
		}
		o, err := mismatch(text)
		for step := 0; err == nil && step < 40 && len(o.Instances) > 0 && len(o.Instances) < 60; step++ {
			edit := randomEdit(r, o)
			next, refusal := apply(text, edit)
			if refusal != nil && edit[:3] == "put" {
				continue
			} else if err = refusal; err == nil {
				o, err = mismatch(next)
			}
			if err != nil {
				t.Fatalf("seed %d, after %s: %v\nbefore:\n%s\nafter:\n%s", seed, edit, err, text, next)
			}
			text = next
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, inst := range o.Instances {
			resting, joining = resting+min(len(inst.On), 1), joining+len(inst.Joins)/2
		}
	}
	if resting < 10 || joining < 10 {
		t.Errorf("only %d things rest and %d doors join", resting, joining)
	}
}

// FuzzApply makes every kind of operation on files with any mistakes.
func FuzzApply(f *testing.F) {
	f.Add(level(west, east, door, table, soup), uint64(1))
	f.Add(level("a: {class: space, in: b}", "b: {class: space, grid: {count: [2, 1, 1], spacing: [1, 1, 1]}}", "c: {class: door, joins: [a, d], in: d}",
		"d: {class: nonesuch, part_of: c}", "e: {class: door, joins: [a]}", "f:", "g: {class: space, in: d, at: [1]}\nrelations: [[a], 3]"), uint64(2))
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		o, _, _ := check([]byte(text))
		for i := 0; i < 8 && o != nil && len(o.Instances) > 0; i++ {
			edit := randomEdit(r, o)
			if next, err := apply(text, edit); err == nil {
				if after, _, _ := check([]byte(next)); after == nil {
					t.Errorf("%s leaves a file that can't be read:\n%s", edit, next)
				}
			}
		}
	})
}
