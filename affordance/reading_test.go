package affordance_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func wantConcepts(t *testing.T, s *affordance.Suggester, scene []string, want map[string]string) {
	t.Helper()
	for name, id := range want {
		got := ""
		if concept := suggest(t, s, affordance.Query{Name: name, Scene: scene}).Concept; concept != nil {
			got = concept.ID
		}
		if got != id {
			t.Errorf("%s is %q, want %q", name, got, id)
		}
	}
}

func TestHeads(t *testing.T) {
	for style, want := range map[string]map[string]string{
		"decoration": {
			`Art\Props\SM_Prop_Sofa_03b_LOD1.FBX`: "sofa.n.01", "Sofa.001": "sofa.n.01", "sofa (2)": "sofa.n.01",
			"prop.sofa": "sofa.n.01", "sofa.dts": "sofa.n.01", "SOFA_LARGE_RED": "sofa.n.01", "sofa_orange": "sofa.n.01",
			"orange_01": "orange.n.01", "épée": "epee.n.01",
		},
		"head first":  {"SwordIron": "sword.n.01", "crate_lettuce": "crate.n.01", "StatueWolf": "statue.n.01", "BowHunter": "bow.n.04"},
		"head last":   {"pizzaBox": "box.n.01", "iron sword": "sword.n.01", "Castle_Guard": "guard.n.01", "a cook's rusty ladle": "ladle.n.01"},
		"before link": {"potion of healing": "potion.n.01", "a pew with a cushion": "pew.n.01", "vases, filled with tulips": "vase.n.01"},
		"portions":    {"pile of coins": "coin.n.01", "three kinds of swords": "sword.n.01", "coin_stack": "coin.n.01"},
		"compounds": {
			"coffee table": "coffee_table.n.01", "tableCoffeeNightClub": "coffee_table.n.01", "chest of drawers": "chest_of_drawers.n.01",
			"FirstAidKit": "first-aid_kit.n.01", "t-shirt": "jersey.n.03", "wine glass": "wineglass.n.01",
		},
		"thing after thing": {
			"Oven_Glove": "glove.n.02", "SM_Prop_Door_Key_01": "key.n.01", "Desk_Fan": "fan.n.01", "Coffee_Machine": "coffee_maker.n.01",
			"Horse_Saddle": "saddle.n.01", "ice-cream-truck": "truck.n.01", "Oxygen_Tank": "tank.n.02", "SK_Chr_Robot_Butler": "butler.n.01",
		},
		"piece after owner": {"WolfPelt": "fur.n.01", "Item_Deer_Hide": "hide.n.01", "Tomato_Seeds": "seed.n.01"},
		"piece after container": {
			"pot_lid": "lid.n.02", "chest_gold_lid": "lid.n.02", "fridge_B_door": "door.n.01", "Cabinet_Door": "door.n.01",
			"crate_lids": "crate.n.01", "crate_hammer": "crate.n.01", "jar with lid": "jar.n.01",
		},
		"part of its whole": {"Pistol_Magazine": "cartridge_holder.n.01", "Gun_Barrel": "barrel.n.01", "Fashion_Magazine": "magazine.n.01"},
		"sort before role":  {"skeleton_warrior": "warrior.n.01", "helmet_knight": "helmet.n.01", "staff_wizard": "staff.n.02"},
		"thing before variety": {
			"Lamp_Desk": "lamp.n.01", "Rug_Kitchen": "rug.n.01", "Sign_Toilets": "signboard.n.01", "couch_pillows": "sofa.n.01", "crate_swords": "crate.n.01",
			"Necklace_Hanging": "necklace.n.01", "stoolBarSquare": "stool.n.01", "cheese_wheel": "cheese.n.01", "Soup_Mushroom": "soup.n.01",
		},
		"modular kits": {
			"Wall_Corner_Half": "wall.n.01", "SM_Bld_Wall_Window_02": "wall.n.01", "Wall_Door_400x300": "doorway.n.01", "wall_doorway": "doorway.n.01",
			"Door_Wood_L": "door.n.01", "SM_Bld_Door_01": "door.n.01", "Window_Round_01": "window.n.01", "floor_wood_large": "floor.n.01", "stairsWoodHandrail": "stairs.n.01",
		},
		"rare roles": {"SK_Chr_Nun": "nun.n.01", "SK_Chr_Trucker": "teamster.n.02", "SK_Chr_Survivor": "survivor.n.01"},
		"glued":      {"kitchentable": "kitchen_table.n.01", "stonebench": "bench.n.01", "vorpalsword": "sword.n.01"},
		"narrower":   {"sword_rapier": "rapier.n.01", "food_kiwi": "kiwi.n.03"},
		"tags":       {"SK_Chr_Zorblax": "person.n.01", "SM_Wep_Zorblax": "weapon.n.01", "SM_Chr_Attachment_Hat": "hat.n.01"},
		"folders":    {"Animals/Bat.fbx": "bat.n.01", "Food/Chicken.fbx": "chicken.n.01", "Animals/Chicken.fbx": "chicken.n.02"},
		"unknown":    {"xyzzy": "", "SM_Prop_Zorblax_Large": "", "12345": "", "": "", "Object001": "", "椅子": ""},
	} {
		t.Run(style, func(t *testing.T) { wantConcepts(t, seeded(t), nil, want) })
	}
}

func TestSceneChoosesSense(t *testing.T) {
	wantConcepts(t, seeded(t), []string{"keyboard", "computer", "monitor", "mouse"}, map[string]string{"mouse": "mouse.n.04"})
	wantConcepts(t, seeded(t), []string{"rat", "squirrel", "owl", "mouse"}, map[string]string{"mouse": "mouse.n.01"})
	wantConcepts(t, seeded(t), []string{"shark", "crab", "whale", "starfish"}, map[string]string{"lobster": "lobster.n.02"})
}

func TestOtherWordsCount(t *testing.T) {
	wantActions(t, seeded(t), "eat drink wield play operate", map[string]string{
		"plastic lobster": "", "toy sword": "play", "sword": "wield", "potion_empty": "", "broken radio": "", "roast duck": "eat",
		"glass of cold water": "drink", "bowl filled with soup": "eat", "empty bottle of wine": "", "jug for milk": "", "crate_lettuce": "", "statue of a pear": "",
		"oven_mitts": "",
	})
	for name, want := range map[string]affordance.Kind{"soldier": affordance.Character, "toy soldier": affordance.Object, "xyzzy": affordance.Unknown} {
		if got := suggest(t, seeded(t), affordance.Query{Name: name}).Kind; got != want {
			t.Errorf("%s is of the kind %s, want %s", name, got, want)
		}
	}
}

func TestSceneryGetsNothing(t *testing.T) { checkScenery(t, seeded(t)) }

func checkScenery(t *testing.T, s *affordance.Suggester) {
	for _, name := range []string{"wall", "SM_Bld_Wall_Corner_01", "floor_tile_large", "Decal_Blood_01", "poster_decal", "FX_Apple", "road", "xyzzy"} {
		for _, actions := range [][]string{nil, {"throw", "kick", "juggle", "swallow"}} {
			if got := suggested(suggest(t, s, affordance.Query{Name: name, Actions: actions})); got != "" {
				t.Errorf("%s affords %s", name, got)
			}
		}
	}
}

func TestPinAndRunnersUp(t *testing.T) {
	s := seeded(t)
	open := suggest(t, s, affordance.Query{Name: "lobster"})
	if len(open.Alternatives) == 0 || open.Alternatives[0].ID != "lobster.n.02" {
		t.Errorf("the runners-up are %v, want the animal first", open.Alternatives)
	}
	pinned := suggest(t, s, affordance.Query{Name: "xyzzy", Concept: "couch.n.01"})
	if pinned.Concept.ID != "sofa.n.01" || suggested(pinned) != "sit lie" {
		t.Errorf("pinned to a couch: %v affords %q", pinned.Concept, suggested(pinned))
	}
	for _, id := range []string{"chair.n.99", "sit.v.01", "chair"} {
		if _, err := s.Suggest(affordance.Query{Name: "chair", Concept: id}); !errors.Is(err, affordance.ErrUnknownConcept) {
			t.Errorf("pinned to %s: %v", id, err)
		}
	}
}

func TestAnswersAreWellFormed(t *testing.T) {
	s := seeded(t)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(strings.Fields("SM_ Chr_ FX_ of toy pile chair Table bat 's , . / .fbx orange waiter _ - empty")))
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), rapid.SampledFrom([]string{"", " ", "_"}).Draw(t, "joint"))
		got, err := s.Suggest(affordance.Query{Name: name, Actions: []string{"sit", "eat", "throw", name}})
		if err != nil || got.Name != name || (got.Concept == nil) != (got.Kind == affordance.Unknown) || len(got.Affordances) != 4 {
			t.Fatalf("got %+v, %v", got, err)
		}
		for _, a := range got.Affordances {
			if !(a.Score >= 0 && a.Score <= 1) || a.Suggested != (a.Score >= 0.5) || a.Suggested && len(a.Because) == 0 {
				t.Fatalf("got %+v", a)
			}
		}
	})
}

// What was asked before, and by whom, must not show in an answer.
func TestAnswersDontDependOnOrder(t *testing.T) {
	names := generatedNames(600)
	want := map[string]affordance.Suggestion{}
	for _, name := range names {
		got := suggest(t, seeded(t), affordance.Query{Name: name})
		for _, a := range got.Affordances {
			if a.Suggested && len(a.Because) == 0 {
				t.Errorf("%s affords %s for no reason", name, a.Action)
			}
		}
		want[name] = got
	}
	fresh, err := affordance.New(kb.Builtin(), world.Std(), affordance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for _, name := range slices.Backward(names) {
				got, err := fresh.Suggest(affordance.Query{Name: name})
				if err != nil || !reflect.DeepEqual(got, want[name]) {
					t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want[name])
				}
				for _, a := range got.Affordances {
					clear(a.Because)
				}
			}
		})
	}
	wg.Wait()
}

func TestKindsOfOtherGenres(t *testing.T) {
	wantGoals(t, seeded(t), "fight serve guard drive play", map[string]string{
		"SK_Chr_Sniper": "fight", "SK_Chr_Space_Marine": "fight", "SK_Chr_Lifeguard": "guard", "SK_Chr_Pilot": "drive", "SK_Chr_Athlete": "play",
	})
	wantActions(t, seeded(t), "wear operate lie", map[string]string{
		"oven_mitts": "wear", "Gas_Mask": "wear", "Truck_Tire": "", "Treadmill": "operate", "Bedroll": "lie",
	})
}
