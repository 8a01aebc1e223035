// Package town scales fixtures/town.yaml to any number of characters.
package town

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/world"
)

const (
	// WardSize is how many characters the fixture has.
	WardSize = 50
	// MostWards keeps a town within the limits of a world.
	MostWards = 5000
	// pitch is how far apart wards lie, in metres.
	pitch = 150
	// outdoors is the one instance that all wards share.
	outdoors = "street"
)

// moods has the most that a character starts with of each attribute.
var moods = []struct {
	name string
	most float64
}{{"hunger", 31}, {"thirst", 41}, {"fatigue", 70}, {"loneliness", 50}, {"boredom", 45}}

// Generate lays out copies of the fixture, called wards, on a square grid in one
// outdoor space. Their ids end in the ward's number, as in baker_1_w7. The seed
// gives each character needs of its own, so that the wards don't keep step. The
// file is baked.
func Generate(wards int, seed uint64) (*world.File, error) {
	if wards < 1 || wards > MostWards {
		return nil, fmt.Errorf("a town has from 1 to %d wards of %d characters, not %d", MostWards, WardSize, wards)
	}
	text, err := fixtures.FS.ReadFile("town.yaml")
	if err != nil {
		return nil, err
	}
	file, err := world.Parse("town.yaml", text)
	if err != nil {
		return nil, err
	}
	baked, err := affordance.Bake(file)
	if err != nil {
		return nil, err
	}
	out, r, side := *baked.File, rand.New(rand.NewPCG(seed, 0)), int(math.Ceil(math.Sqrt(float64(wards))))
	out.Instances, out.Relations = nil, nil
	for n := range wards {
		w := ward{"_w" + strconv.Itoa(n+1), [2]float64{float64(n % side * pitch), float64(n / side * pitch)}}
		for _, inst := range baked.File.Instances {
			if inst.ID.Value != outdoors || n == 0 {
				out.Instances = append(out.Instances, w.copy(*inst, r))
			}
		}
		for _, fact := range baked.File.Relations {
			out.Relations = append(out.Relations, []world.Text{w.id(fact[0]), fact[1], w.id(fact[2])})
		}
	}
	return &out, nil
}

type ward struct {
	suffix string
	offset [2]float64
}

func (w ward) id(t world.Text) world.Text {
	if t.IsSet() && t.Value != outdoors {
		t.Value += w.suffix
	}
	return t
}

func number(f float64) world.Text { return world.Text{Value: strconv.FormatFloat(f, 'f', 2, 64)} }

func (w ward) copy(inst world.Instance, r *rand.Rand) *world.Instance {
	inst.ID, inst.In, inst.At, inst.Joins = w.id(inst.ID), w.id(inst.In), slices.Clone(inst.At), slices.Clone(inst.Joins)
	for i, side := range inst.Joins {
		inst.Joins[i] = w.id(side)
	}
	for i := range min(len(inst.At), len(w.offset)) {
		at, _ := strconv.ParseFloat(inst.At[i].Value, 64) // The fixture has bare numbers.
		inst.At[i] = number(at + w.offset[i])
	}
	if slices.ContainsFunc(inst.Attributes, func(e world.Entry) bool { return e.Name.Value == moods[0].name }) {
		inst.Attributes = nil
		for _, mood := range moods {
			inst.Attributes = append(inst.Attributes, world.Entry{Name: world.Text{Value: mood.name}, Value: number(mood.most * r.Float64())})
		}
	}
	return &inst
}
