package server_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func refusedAs(t *testing.T, err error, code api.Code, want string) {
	t.Helper()
	if p, ok := errors.AsType[*api.Problem](err); !ok || p.Code != code || !strings.Contains(p.Error(), want) {
		t.Errorf("got %v, want %s with %q", err, code, want)
	}
}

func TestADraftIsEditedCheckedAndOutlined(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	if got := s.Do(http.MethodPut, "/v1/libraries/props", "kbd: 1\nclasses: {crate: {speed: 2}}\n"); got.Status != http.StatusCreated {
		t.Fatal(got.Body)
	}
	const text = "# A yard.\nkbd: 1\ninclude: [props]\ninstances:\n  box: {class: crate} # by the gate\n"
	got, err := s.Draft(t.Context(), api.DraftRequest{Text: text, Edits: []api.Edit{
		{Op: "set", Path: []string{"instances", "other"}, Value: json.RawMessage(`{"class": "crat", "at": [1, 2, 0]}`)},
	}})
	if err != nil {
		t.Fatal(err)
	}
	if got.Text != text+"  other: {class: crat, at: [1, 2, 0]}\n" || !strings.Contains(string(got.Document), `"at":["1","2","0"]`) {
		t.Errorf("got %s\n%s", got.Text, got.Document)
	}
	if f := got.Problems; len(f) != 1 || f[0].Line != 6 || !slices.Equal(f[0].Path, []string{"instances", "other", "class"}) {
		t.Errorf("got %+v", f)
	}
	if !slices.ContainsFunc(got.Outline.Classes, func(c outline.Class) bool { return c.Name == "crate" && c.File == "props" }) {
		t.Errorf("got %+v", got.Outline.Classes)
	}
	class, err := s.DescribeClass(t.Context(), api.ClassRequest{Text: got.Text, Class: "crate"})
	if err != nil || string(class.Definition) != `{"speed":2}` {
		t.Errorf("got %s, %v", class.Definition, err)
	}
	_, err = s.DescribeClass(t.Context(), api.ClassRequest{Text: text, Class: "crat"})
	refusedAs(t, err, api.CodeNotFound, `did you mean "crate"`)
}

func TestADraftThatIsNotYAMLHasFindingsAndTakesNoEdits(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	r := api.DraftRequest{Text: "kbd: 1\nclasses: {a: [\n"}
	if got, err := s.Draft(t.Context(), r); err != nil || got.Text != r.Text || got.Document != nil || got.Outline != nil || len(got.Problems) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := s.DescribeClass(t.Context(), api.ClassRequest{Text: r.Text, Class: "a"})
	refusedAs(t, err, api.CodeInvalid, "draft:2")
	r.Edits = []api.Edit{{Op: "delete", Path: []string{"classes"}}}
	_, err = s.Draft(t.Context(), r)
	refusedAs(t, err, api.CodeInvalid, "draft:2")
}

func TestADoorIsWhatTheCorrectionsMakeOne(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	for _, fields := range []string{`"SM_Door_01", "painting.n.01"`, `"SM_Slab_07", "door.n.01"`} {
		if got := s.Do(http.MethodPost, "/v1/corrections", `{"fields": ["sense", `+fields+`]}`); got.Status >= http.StatusBadRequest {
			t.Fatal(got.Body)
		}
	}
	const text = "kbd: 1\ninstances:\n  a: {class: space, extent: [4, 4, 4]}\n  b: {class: space, at: [4, 0, 0], extent: [4, 4, 4]}\n"
	door := func(value string) (api.Draft, error) {
		return s.Draft(t.Context(), api.DraftRequest{Text: text, Edits: []api.Edit{{Op: "door", Path: []string{"instances"}, Value: json.RawMessage(value)}}})
	}
	got, err := door(`{"at": [2.2, 0, 0], "assets": ["SM_Door_01", "SM_Slab_07"]}`)
	if err != nil || got.Text != text+"  slab: {asset: SM_Slab_07, joins: [a, b], at: [2, 0, 0]}\n" {
		t.Errorf("got %s, %v", got.Text, err)
	}
	_, err = door(`{"at": [-2, 0, 0]}`)
	refusedAs(t, err, api.CodeInvalid, "a room on each side")
}

func TestALevelFindsItsFilesAmongTheUploads(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	files := []api.LevelFile{
		{Name: "inn.tmx", Data: []byte(`<map orientation="orthogonal" tilewidth="16" tileheight="16"><objectgroup>
			<object id="1" name="seat" template="../things/chair.tx" x="32" y="16"/></objectgroup></map>`)},
		{Name: "chair.tx", Data: []byte(`<template><object type="SM_Prop_Chair_01"/></template>`)},
	}
	got, err := s.ImportLevel(t.Context(), api.LevelRequest{Text: "# Mine.\nkbd: 1\n", Files: files})
	if err != nil || got.Added != 1 || len(got.Warnings) > 0 || !strings.HasPrefix(got.Text, "# Mine.\n") || !strings.Contains(got.Text, "asset: SM_Prop_Chair_01") {
		t.Errorf("got %+v, %v", got, err)
	}
	got, err = s.ImportLevel(t.Context(), api.LevelRequest{Files: files[:1]})
	if err != nil || len(got.Warnings) == 0 || !strings.Contains(got.Warnings[0].Message, "wasn't sent along") {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = s.ImportLevel(t.Context(), api.LevelRequest{Files: []api.LevelFile{{Name: "inn.tmx", Data: []byte("<map")}}})
	refusedAs(t, err, api.CodeInvalid, "inn.tmx")
	_, err = s.ImportLevel(t.Context(), api.LevelRequest{Text: "kbd: 1\nclases: {}\n", Files: files})
	refusedAs(t, err, api.CodeInvalid, "draft:2")
}

func TestExamplesAreListedAndFetched(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	const name = "services/01-ticket-machine.yaml"
	list, err := s.Examples(t.Context())
	if want := (api.Example{Name: name, Summary: "A coin buys one ticket. The coins inside the machine buy nothing."}); err != nil || !slices.Contains(list.Examples, want) {
		t.Errorf("got %+v, %v", list, err)
	}
	if got, err := s.Example(t.Context(), name); err != nil || !strings.Contains(got.Text, "ticket_machine:") {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = s.Example(t.Context(), "services")
	refusedAs(t, err, api.CodeNotFound, "no example")
}

func TestAPlaceIsLaidOutFromMeasurements(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	assets := []api.LayoutAsset{{Name: "kit/chair.glb", Min: []float64{-1, 0, -1}, Max: []float64{1, 3.6, 1}}, {Name: "table"}}
	got, err := s.LayOut(t.Context(), api.LayoutRequest{Assets: assets, Place: "dining room", People: new(2), Seed: "3"})
	if err != nil || !got.Livable || got.People != 2 || !slices.Contains(got.Placeholders, "bed") || !strings.Contains(got.Text, "kit/chair.glb: {scale: 0.2") {
		t.Fatalf("got %+v, %v", got, err)
	}
	if got, err = s.LayOut(t.Context(), api.LayoutRequest{Text: got.Text, Filters: []string{"night"}}); err != nil || !strings.Contains(got.Text, "22:00") {
		t.Errorf("got %+v, %v", got, err)
	}
	if names, err := s.Places(t.Context()); err != nil || !slices.Contains(names.Places, "village") || !slices.Contains(names.Filters, "night") {
		t.Errorf("got %+v, %v", names, err)
	}
	_, err = s.LayOut(t.Context(), api.LayoutRequest{Place: "tavren"})
	refusedAs(t, err, api.CodeInvalid, "the nearest are tavern")
	_, err = s.LayOut(t.Context(), api.LayoutRequest{Assets: []api.LayoutAsset{{Name: "chair", Min: []float64{1, 1, 1}, Max: []float64{0, 0, 0}}}})
	refusedAs(t, err, api.CodeInvalid, "chair: its bounds")
}
