package generate_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

var (
	realKits = flag.String("kits", "", "a `folder` with real kits in the folders dungeon, restaurant and characters")
	seeds    = flag.Uint64("seeds", 3, "how many seeds to try for each place")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func generatorFor(library *world.File) (*generate.Generator, error) {
	return generate.New(kb.Builtin(), must(affordance.New(kb.Builtin(), library, affordance.Options{})), library)
}

var generator = sync.OnceValue(func() *generate.Generator { return must(generatorFor(world.Std())) })

// block is a model of a toy's kit, in which a unit is half a metre. Its origin is at a corner.
func block(name string, w, h, d float64) generate.Asset {
	return generate.Asset{Name: name + ".glb", Kit: "toys", Shape: &level.Shape{
		Max: [3]float64{2 * w, 2 * h, 2 * d}, Tops: slices.Repeat([]float64{2 * h}, level.TopCells*level.TopCells),
	}}
}

// withBack lowers all of a block but the cells at its greatest x, so that it faces the other way.
func withBack(a generate.Asset) generate.Asset {
	for i := range a.Shape.Tops {
		if i%level.TopCells < level.TopCells-2 {
			a.Shape.Tops[i] /= 2
		}
	}
	return a
}

// toyKit has no bed, no stove and no character of any trade.
func toyKit() []generate.Asset {
	return []generate.Asset{
		block("wall", 2, 2.6, 0.3), block("wall_corner", 1.2, 2.6, 1.2), block("wall_window", 2, 2.6, 0.3), block("wall_doorway", 2, 2.6, 0.3),
		block("wall_cracked", 2, 2.6, 0.3), block("door", 1, 2.1, 0.1), block("floor_wood", 2, 0.1, 2), block("floor_dirt", 2, 0.1, 2),
		withBack(block("chair", 0.5, 0.9, 0.5)), block("stool", 0.4, 0.5, 0.4), block("table", 1.4, 0.75, 0.9), block("table_broken", 1.5, 0.6, 1),
		block("table_tablecloth", 1.4, 0.75, 0.9), block("barrel", 0.7, 1, 0.7), block("keg", 0.8, 1, 0.8), block("crate", 0.8, 0.7, 0.8),
		block("chest", 1, 0.6, 0.6), block("plate", 0.3, 0.04, 0.3), block("plate_dirty", 0.3, 0.04, 0.3), block("burger", 0.9, 0.8, 0.9),
		block("bottle", 0.1, 0.3, 0.1), block("candle", 0.1, 0.25, 0.1), block("candle_lit", 0.1, 0.3, 0.1), block("banner", 0.8, 1.6, 0.1),
		block("torch_mounted", 0.2, 0.6, 0.3), block("tree_pine", 2.5, 6, 2.5), block("Knight", 1.7, 1.8, 0.5),
	}
}

func named(list string) (assets []generate.Asset) {
	for name := range strings.FieldsSeq(list) {
		assets = append(assets, generate.Asset{Name: name})
	}
	return assets
}

// officeKit is a bare list of names in another style.
var officeKit = named(`SM_Bld_Wall_01 SM_Bld_Wall_Window_01 SM_Bld_Door_01 SM_Bld_Floor_Carpet_01 SM_Prop_Desk_01 SM_Prop_Desk_02 SM_Prop_Office_Chair_01
	SM_Prop_Computer_01 SM_Prop_Couch_01 SM_Prop_Filing_Cabinet_01 SM_Prop_Printer_01 SM_Prop_Fridge_01 SM_Prop_Microwave_01 SM_Prop_Water_Cooler_01
	SM_Prop_Pot_Plant_01 SM_Prop_Whiteboard_01 SM_Prop_Bin_01 SM_Prop_Table_Round_01 SM_Prop_Chair_01 SM_Chr_Business_Male_01 SM_Chr_Developer_Female_01
	SM_Chr_Cleaner_Male_01`)

func realKit(t *testing.T, folders ...string) (assets []generate.Asset) {
	if *realKits == "" {
		t.Skip("needs real kits, from -kits")
	}
	for _, folder := range folders {
		for _, file := range must(filepath.Glob(filepath.Join(*realKits, folder, "*.gl*"))) {
			shape := must(level.Measure(file, must(os.ReadFile(file)), os.ReadFile))
			assets = append(assets, generate.Asset{Name: filepath.Base(file), Kit: folder, Shape: &shape})
		}
	}
	return assets
}
