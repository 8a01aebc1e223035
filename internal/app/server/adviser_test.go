package server_test

import (
	"slices"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

const soupKitchen = `kbd: 1
instances:
  chair: {asset: SM_Prop_Chair_01, at: [3, 0, 0]}
  soup: {asset: Food/SM_Food_Soup_02.fbx, at: [4, 0, 0]}
  guest: {asset: SK_Chr_Customer_01}
`

func TestWorldsGoByTheCorrectionsThatSuggestionsShow(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	edible := func(id string) bool {
		t.Helper()
		plan, err := s.Plan(ctx, id, api.PlanRequest{PlanRequest: engine.PlanRequest{Actor: "guest", Goal: "eat"}})
		if err != nil {
			t.Fatal(err)
		}
		return plan.Found
	}
	check := func(id, file string, want, own bool) {
		t.Helper()
		if _, err := s.PutWorld(ctx, id, []byte(file), api.WorldOptions{}); err != nil {
			t.Fatal(err)
		}
		got, err := s.Suggest(ctx, api.SuggestionRequest{Names: []string{"Food/SM_Food_Soup_02.fbx"}, Actions: []string{"eat"}, World: file})
		if err != nil {
			t.Fatal(err)
		}
		draft, err := s.Draft(ctx, api.DraftRequest{Text: file})
		if err != nil {
			t.Fatal(err)
		}
		outlined := false
		for _, class := range draft.Outline.Classes {
			outlined = outlined || class.Model == "Food/SM_Food_Soup_02.fbx" && slices.Contains(class.Affords, "eat")
		}
		soup := got.Results[0]
		if edible(id) != want || soup.Affordances[0].Suggested != want || outlined != want || got.OwnCorrections != own || (soup.Corrections == nil) != want {
			t.Errorf("%s: eaten %v, outlined %v, suggested %+v; want %v", id, edible(id), outlined, got, want)
		}
	}
	check("before", soupKitchen, true, false)
	if err := s.Correct(ctx, "affords", "SM_Food_Soup_01", "eat", "no"); err != nil {
		t.Fatal(err)
	}
	check("corrected", soupKitchen, false, false)
	check("with-kinds", soupKitchen+"verbs: {yoink: {senses: [pick_up.v.02]}}", false, false)
	check("own", soupKitchen+"corrections: []", true, true)
	if gone, err := s.WithdrawCorrections(ctx, "affords", "SM_Food_Soup_01", "eat"); err != nil || len(gone.Corrections) != 1 {
		t.Fatalf("withdrew %v, %v", gone, err)
	}
	check("withdrawn", soupKitchen, true, false)
	check("kept", soupKitchen+"corrections: [[affords, soup, eat, no]]", false, true)
	if !edible("before") || edible("corrected") {
		t.Error("a running world has changed")
	}
	if r := s.Do("DELETE", "/v1/corrections?fields=affords&fields=SM_Food_Soup_01", ""); r.Status != 404 {
		t.Errorf("withdrawing again: %d %s", r.Status, r.Body)
	}
}

func TestAssetListsAreReadAsTheCommandReadsThem(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	got, err := s.AssetList(t.Context(), api.AssetListRequest{Text: "Tris\tAsset name\n120\tSM_Stool_01\n\n80\tSM_Mug\n"})
	if err != nil || !slices.Equal(got.Names, []string{"SM_Stool_01", "SM_Mug"}) {
		t.Errorf("got %q, %v", got.Names, err)
	}
	if r := s.Do("POST", "/v1/asset-lists", `{"text": "a\tb\nc\td\ne\tf"}`); r.Status != 422 {
		t.Errorf("a table with no heading: %d %s", r.Status, r.Body)
	}
}
