package affordance_test

import (
	"testing"

	"github.com/kbd/kbd/affordance"
)

func TestRestaurant(t *testing.T) { checkRestaurant(t, seeded(t)) }

func checkRestaurant(t *testing.T, s *affordance.Suggester) {
	wantActions(t, s, "sit eat pick_up read operate", map[string]string{
		"chair": "sit", "stool": "sit", "SM_Prop_Chair_01.fbx": "sit",
		"table": "", "SM_Prop_Table_01": "", "counter": "", "SM_Prop_Counter_01": "",
		"steak": "eat pick_up", "SM_Food_Steak_01": "eat pick_up", "cheesecake": "eat pick_up",
		"soup": "eat pick_up", "pie": "eat pick_up", "lobster": "eat pick_up",
		"menu": "pick_up read", "vase": "pick_up", "blender": "pick_up operate",
		"customer": "", "SK_Chr_Waitress_01": "", "SK_Chr_Diner": "",
	})
	wantGoals(t, s, "sit eat read serve clean", map[string]string{
		"customer": "sit eat read", "SK_Chr_Customer_01": "sit eat read", "SK_Chr_Diner": "sit eat read",
		"waitress": "serve clean", "SK_Chr_Waitress_01": "serve clean", "waiter": "serve clean",
	})
	wantActions(t, s, "throw", map[string]string{"ball": "throw", "sofa": ""})
}
