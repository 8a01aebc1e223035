package analysis

import (
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

func quarry(t *testing.T) *model.Model {
	t.Helper()
	file, err := world.Parse("w", []byte(`kbd: 1
attributes: {wear: {}, age: {}, size: {}}
classes:
  brick: {}
  gold: {}
  rock:
    attributes: [wear, age, size]
    services:
      chip: {action: chip, do: [self.wear += 1, {if: self.wear > 3, do: [{create: brick}, {destroy: self}]}]}
      weather: {per: 1s, do: [self.age += 1]}
      wish: {action: wish, do: [self.size = 9]}
  mason: {can: [chip]}
  wizard: {can: [wish]}
instances: {ada: {class: mason}, rock: {class: rock}}
goals:
  worn: {want: rock.wear > 2}
  mended: {want: rock.wear < 0}
  built: {want: 'amount(ada, "brick") > 0'}
  rich: {want: 'amount(ada, "gold") > 0'}
  grown: {want: rock.size == 9}
`))
	if err != nil {
		t.Fatal(err)
	}
	m, problems := model.Compile(file)
	if m == nil {
		t.Fatal(problems)
	}
	return m
}

func TestReachabilityRulesOutOnlyWhatNoRuleCanDo(t *testing.T) {
	m := quarry(t)
	all := NewReachability(m)
	present := all.WithActors(all.Present)
	for name, want := range map[string][2]bool{"worn": {true, true}, "built": {true, true}, "grown": {true, false}, "mended": {}, "rich": {}} {
		g := m.Goals.Get(name)
		if got := [2]bool{all.Blocker(g.Want, all.RolesOfGoal(g)) == nil, present.Blocker(g.Want, all.RolesOfGoal(g)) == nil}; got != want {
			t.Errorf("%s, by anyone and by those present: got %v, want %v", name, got, want)
		}
	}
}

func TestAbilitiesAreThoseOfOneClass(t *testing.T) {
	m := quarry(t)
	a := NewAbilities(m, m.Classes.Get("mason"))
	wear, age, size := m.Attributes.Get("wear").ID, m.Attributes.Get("age").ID, m.Attributes.Get("size").ID
	if !a.Written[wear] || a.Written[age] || !a.Drifts[age] || a.Written[size] {
		t.Errorf("written %v, drifts %v", a.Written, a.Drifts)
	}
	if !a.Destructible[m.Classes.Get("rock").ID] || !a.Made[m.Classes.Get("brick").ID] || a.Made[m.Classes.Get("gold").ID] {
		t.Errorf("destructible %v, made %v", a.Destructible, a.Made)
	}
	if got := a.Thresholds[wear]; len(got) != 1 || got[0] != model.Whole(3)+1 {
		t.Errorf("wear > 3 starts to hold just past 3, not at %v", got)
	}
}
