package engine_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
)

const farmyard = `kbd: 1
attributes: {thirst: {min: 0, max: 100}, hunger: {min: 0, max: 100}, furrows: {}, rested: {default: false}}
classes:
  well: {services: {draw: {action: drink, takes: 6s, do: [actor.thirst = 0]}}}
  loaf: {services: {bite: {action: eat, do: [actor.hunger = 0]}}}
  field: {services: {plough: {action: plough, takes: 1h, do: [actor.furrows += 1]}}}
  harp: {services: {pluck: {action: play, do: [actor.rested = true]}}}
  bench: {services: {rest: {action: sit, lasts: until_stopped, during: [actor.rested = true]}}}
  rock: {}
  farmer: {can: [drink, eat, sit], attributes: {thirst: 70, hunger: 80, rested: false}, goals: [drink, eat]}
  hand: {can: [plough, drink], attributes: {thirst: 70, furrows: 0}, goals: [work, drink]}
goals:
  drink: {when: actor.thirst > 50, want: actor.thirst == 0}
  eat: {when: actor.hunger > 50, want: actor.hunger == 0}
  work: {want: actor.furrows > 0, priority: 10}
instances:
  ada: {class: farmer}
  bob: {class: hand}
  near_well: {class: well, at: [8.5, 0, 0]}
  far_well: {class: well, at: [90, 0, 0]}
  field: {class: field}
  harp: {class: harp}
  bench: {class: bench, at: [8.5, 0, 0]}
  rock: {class: rock}
`

func startText(t *testing.T, text string) *engine.World {
	t.Helper()
	w, err := engine.New(parsed(t, text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// stepOK takes a step, all of whose commands have to work.
func stepOK(t *testing.T, w *engine.World, d time.Duration, commands ...engine.Command) []engine.Event {
	t.Helper()
	out, err := w.Step(d, commands...)
	if err != nil || slices.ContainsFunc(out.Results, func(r engine.CommandResult) bool { return !r.OK }) {
		t.Fatal(out.Results, err)
	}
	return out.Events
}

func reloaded(t *testing.T, w *engine.World) *engine.World {
	t.Helper()
	var save bytes.Buffer
	if err := w.Save(&save); err != nil {
		t.Fatal(err)
	}
	w, err := engine.Restore(&save, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestTheReportTellsOfTimeNeedsAndThings(t *testing.T) {
	w := startText(t, farmyard)
	w.Keep(&engine.Tally{})
	stepOK(t, w, 40*time.Second)
	stepOK(t, w, 20*time.Second, engine.Command{Type: engine.CommandPerform, Actor: "ada", Action: "sit", Target: "bench"})
	got, err := w.Report()
	if err != nil {
		t.Fatal(got, err)
	}
	want := engine.Report{
		Seconds: 60,
		Characters: []engine.CharacterReport{
			{ID: "ada", Class: "farmer", Seconds: 60, WalkingSeconds: 6, Actions: map[string]int{"drink": 1, "sit": 1}, Spent: []engine.TimeSpent{
				{Kind: "idle", Name: "idle", Seconds: 28}, {Kind: "action", Name: "sit", Seconds: 20}, {Kind: "goal", Name: "drink", Seconds: 12, TimesMet: 1},
			}},
			{ID: "bob", Class: "hand", Seconds: 60, Actions: map[string]int{}, Spent: []engine.TimeSpent{{Kind: "goal", Name: "work", Seconds: 60}}},
		},
		Unmet: []engine.UnmetGoal{
			{Actor: "bob", Goal: "drink", Seconds: 60, Still: true, Why: "other goals came first", Needs: map[string]any{"thirst": 70.0}},
			{Actor: "ada", Goal: "eat", Seconds: 48, Still: true, Why: "there is nothing to eat (class loaf)", Needs: map[string]any{"hunger": 80.0}},
		},
		Unused: []engine.UnusedThings{
			{Class: "harp", IDs: []string{"harp"}, Count: 1, Of: 1},
			{Class: "well", IDs: []string{"far_well"}, Count: 1, Of: 2, Usable: true},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestATallyGoesOnAfterASaveAndChangesNothing(t *testing.T) {
	plain, whole, cut, tally := startText(t, farmyard), startText(t, farmyard), startText(t, farmyard), &engine.Tally{}
	whole.Keep(&engine.Tally{})
	if !reflect.DeepEqual(stepOK(t, plain, 35*time.Second), stepOK(t, whole, 35*time.Second)) {
		t.Error("keeping a tally changes the events")
	}
	for range 5 {
		cut.Keep(tally)
		stepOK(t, cut, 7*time.Second)
		data, err := json.Marshal(tally)
		if tally, cut = new(engine.Tally), reloaded(t, cut); err != nil || json.Unmarshal(data, tally) != nil {
			t.Fatal(string(data), err)
		}
	}
	cut.Keep(tally)
	got, _ := cut.Report()
	if want, _ := whole.Report(); !reflect.DeepEqual(got, want) || got.Seconds != 35 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEveryTypeOfEventIsListed(t *testing.T) {
	var declared []engine.EventType
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				if typ, ok := spec.Type.(*ast.Ident); ok && typ.Name == "EventType" {
					value, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
					declared = append(declared, engine.EventType(value))
				}
			}
		}
	}
	if slices.Sort(declared); !slices.Equal(declared, engine.EventTypes()) {
		t.Errorf("event_field.go has %v, and the constants are %v", engine.EventTypes(), declared)
	}
}
