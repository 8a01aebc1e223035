package generate

import (
	"math"
	"slices"

	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/kb"
)

const cells = level.TopCells

// A drawing says how a thing's model is drawn.
type drawing struct {
	// size is in metres, with its front along z.
	size size
	// scale, pivot and turn are as in a world file's models, but turn is in quarters. The scale is 0 if it has no shape.
	scale float64
	pivot [3]float64
	turn  int
	// lift is how far above its origin it was modelled, as wall cabinets are.
	lift float64
	// hangs is set if it was modelled to hang on a wall.
	hangs bool
	// flat is set if things can stand on all of its top, or on all but the corners.
	flat bool
}

func extentOf(s *level.Shape) size {
	return size{s.Max[0] - s.Min[0], s.Max[1] - s.Min[1], s.Max[2] - s.Min[2]}
}

func median(list []float64) float64 {
	slices.Sort(list)
	return list[len(list)/2]
}

// scaleOf finds the metres to a kit's unit: by its chairs and doors, else by its people, furniture or anything.
func (k *kit) scaleOf(things []*thing) float64 {
	var ratios [4][]float64
	for _, t := range things {
		if t.Shape == nil || t.concept == "" {
			continue
		}
		s, u := extentOf(t.Shape), t.usual()
		tier, ratio := 3, u.longest()/s.longest()
		switch alike := s.times(ratio).misfit(u) < 1.5 && s.h > 0; {
		case alike && (t.is(k.placement["chair"]) || t.is(k.placement["door"])):
			tier, ratio = 0, u.h/s.h
		case s.h > 0 && t.is(k.placement["person"]):
			tier, ratio = 1, u.h/s.h
		case alike && t.traits.Solid && u.longest() < 4:
			tier, ratio = 2, u.h/s.h
		}
		ratios[tier] = append(ratios[tier], ratio)
	}
	for _, list := range ratios {
		if len(list) > 0 {
			scale := median(list)
			// A kit that seems to be in metres or centimetres is.
			if unit := math.Pow(10, math.Round(math.Log10(scale))); math.Abs(scale/unit-1) < 0.13 {
				return unit
			}
			return significant(scale)
		}
	}
	return 1
}

// significant rounds to two digits.
func significant(v float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(v))-1)
	return math.Round(v/unit) * unit
}

// measure gives the things of one kit their sizes, pivots and fronts.
func (k *kit) measure(things []*thing, scale float64) {
	things = slices.DeleteFunc(slices.Clone(things), func(t *thing) bool { return t.Shape == nil })
	var votes [4]int
	for _, t := range things {
		k.reread(t, extentOf(t.Shape).times(scale))
		if turn, ok := backTurn(t.Shape); ok && k.ruleFor(t).Backed {
			votes[turn]++
		}
	}
	// Most kits turn all their models one way.
	usualTurn := max(0, slices.IndexFunc(votes[:], func(n int) bool { return 3*n > 2*(votes[0]+votes[1]+votes[2]+votes[3]) && n > 1 }))
	for _, t := range things {
		k.fit(t, scale, usualTurn)
	}
}

// reread takes a thing for what another of its words names, if its size says so. A table_tablecloth that is three
// metres long and waist high is a table.
func (k *kit) reread(t *thing, s size) {
	misfit := s.misfit(t.usual())
	if t.concept == "" {
		misfit = far
	}
	// A sink in a counter is as large as a counter, and still a sink.
	plausible := t.traits.Solid && misfit < 3.5
	for _, word := range t.words {
		other := k.word(word)
		if plausible && !other.is(k.placement["wall"]) || len(other.placements) == 0 || len(k.taxonomy.Senses(word, kb.Noun)) == 0 {
			continue
		}
		if m := s.misfit(other.usual()); other.concept != "" && other.traits.Solid && !t.Shape.Rigged && !t.is(k.placement["doorway"]) && !other.is(k.placement["person"]) && m < 2 && m < misfit-1 {
			misfit, *t = m, *k.read(t.Asset, other.concept)
		}
	}
}

// fit works out a thing's model, in a kit of that scale whose models need that turn.
func (k *kit) fit(t *thing, scale float64, turn int) {
	shape, rule, usual := t.Shape, k.ruleFor(t), t.usual()
	raw, isPerson := extentOf(shape), t.is(k.placement["person"])
	isFloor := t.is(k.placement["floor"])
	switch ratio := raw.longest() * scale / usual.longest(); {
	case t.concept == "":
	case isPerson && raw.h > 0 && math.Abs(math.Log(raw.h*scale/usual.h)) > 0.3:
		scale = significant(usual.h / raw.h)
	case ratio > 30 || ratio < 1.0/30 && !isFloor: // It is in another unit than the rest.
		scale = significant(scale / ratio)
	case rule.on == onSurface && raw.longest()*scale > 1.7 && ratio > 4:
		t.placements = []*placement{k.placement["scenery"]}
	case rule.on == onSurface && ratio > 1.8 && raw.longest()*scale > 0.3: // A toy's burger would fill its table.
		scale = significant(max(0.3, 1.8*usual.longest()) / raw.longest())
	}
	if own, ok := backTurn(shape); ok && rule.Backed {
		turn = own
	} else if s := raw.turned(turn); !isPerson && (usual.w > 1.3*usual.d && s.d > 1.3*s.w || usual.d > 1.3*usual.w && s.w > 1.3*s.d) {
		turn++
	}
	t.drawing = drawing{
		size: raw.times(scale).turned(turn).rounded(), scale: scale, turn: turn & 3,
		pivot: [3]float64{(shape.Min[0] + shape.Max[0]) / 2, shape.Min[1], (shape.Min[2] + shape.Max[2]) / 2},
	}
	top, share := commonTop(shape, 0.02/scale)
	t.flat = share > 0.7 && (shape.Max[1]-top)*scale < 0.04 || shape.Tops == nil && t.size.h < 1.25*usual.h
	if t.size.misfit(usual) < 1.5 { // Its size bears its name out.
		t.doubtful = false
	}
	// An origin may be anywhere. It says how high a model hangs only if such things do hang, and at such a height.
	mayHang := rule.on == onWall || rule.on == onFloor && (len(t.placements) == 0 || t.is(k.placement["cabinet"]) || t.is(k.placement["shelf"])) && t.size.h < 1.7
	switch lift := shape.Min[1] * scale; {
	case isPerson: // Its arms are stretched out.
		t.size.w, t.size.d, t.turn = personWidth, 0.3, 0
		if max(shape.Min[0], shape.Min[2]) < 0 && min(shape.Max[0], shape.Max[2]) > 0 {
			t.pivot[0], t.pivot[2] = 0, 0
		}
	case isFloor:
		t.pivot[1] = top
	case !mayHang:
	case lift > 0.15 && lift < 2.5 && lift+t.size.h > 1.5 && (lift > 0.45 || rule.on == onWall):
		t.lift, t.hangs = lift, true
	default: // Its origin is on its back, and well above its underside.
		t.hangs = -shape.Min[1] > 0.25*raw.h && math.Abs(shape.Min[2]) < 0.03*raw.d
	}
}

// commonTop gives the height that most of a shape's top has, to within a tolerance, and the share that has it.
func commonTop(s *level.Shape, tolerance float64) (top, share float64) {
	top = s.Max[1]
	for _, height := range s.Tops {
		n := 0.0
		for _, other := range s.Tops {
			if other <= height && other >= height-tolerance {
				n += 1.0 / (cells * cells)
			}
		}
		if n > share && height > s.Min[1] {
			top, share = height, n
		}
	}
	return top, share
}

// backTurn gives the turn that brings a shape's highest side to the back, if one is clearly so.
func backTurn(s *level.Shape) (turn int, ok bool) {
	if s.Tops == nil {
		return 0, false
	}
	var rise [4]float64
	for i, top := range s.Tops {
		p := point{float64(i%cells) - 3.5, float64(i/cells) - 3.5}
		for quarters := range rise {
			if z := p.turned(quarters).z; math.Abs(z) > 2 {
				rise[quarters] -= math.Copysign(1, z) * (top - s.Min[1]) / (2 * cells)
			}
		}
	}
	best := slices.Max(rise[:])
	return slices.Index(rise[:], best), best > 0.06*extentOf(s).h
}
