package perceive

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Saved is a memory, as a save holds it.
type Saved struct {
	Beliefs []savedBelief `json:"beliefs,omitempty"`
	Visited []savedVisit  `json:"visited,omitempty"`
}

type savedVisit struct {
	Age  int64       `json:"age"`
	Tick model.Ticks `json:"tick"`
}

// Save writes the memory down.
func (m *Memory) Save(s *sim.Sim) (out Saved) {
	for _, b := range m.Beliefs() {
		out.Beliefs = append(out.Beliefs, saveBelief(s, b))
	}
	for _, age := range slices.Sorted(maps.Keys(m.Visited)) {
		out.Visited = append(out.Visited, savedVisit{age, m.Visited[age]})
	}
	return out
}

// Load is the reverse of [Memory.Save].
func Load(l *sim.Loader, saved Saved) *Memory {
	m := NewMemory()
	for _, b := range saved.Beliefs {
		m.add(loadBelief(l, b))
	}
	for _, v := range saved.Visited {
		m.Visited[v.Age] = v.Tick
	}
	return m
}

// Migrate keeps the beliefs that the new rules can hold as they are. The id is the character's.
func (saved *Saved) Migrate(m *migrate.Migration, id string) {
	saved.Beliefs = slices.DeleteFunc(saved.Beliefs, func(b savedBelief) bool {
		fits := fitsRules(b, m.From, m.To)
		if !fits {
			m.Note(migrate.Dropped, "class", b.Class, id, "the agent forgets what it saw of a class that has changed")
		}
		return !fits
	})
}

// savedBelief is a belief, as a save holds it.
type savedBelief struct {
	Location
	Class      string           `json:"class"`
	Attributes savefile.Values  `json:"attributes,omitempty"`
	Stock      map[string]int64 `json:"stock,omitempty"`
}

// saveBelief writes a belief by name.
func saveBelief(s *sim.Sim, b *Belief) savedBelief {
	saved := savedBelief{b.Location, s.Model.Classes.Names[b.Class.ID], state.SaveValues(s.Model, b.Attributes), map[string]int64{}}
	for _, stock := range b.Stock {
		saved.Stock[s.Model.Classes.Names[stock.Class.ID]] = stock.Count
	}
	return saved
}

// loadBelief is the reverse of saveBelief.
func loadBelief(l *sim.Loader, saved savedBelief) *Belief {
	b := &Belief{Location: saved.Location, Class: l.Class(saved.Class), Attributes: l.Values(saved.Attributes)}
	for name, count := range saved.Stock {
		class := l.Class(name)
		if b.Stock = append(b.Stock, model.Stock{Class: class, Count: count}); count <= 0 || !class.Stacks {
			l.Fail("%s is believed to hold an impossible amount of %s", saved.ID, name)
		}
	}
	if slices.SortFunc(b.Stock, func(x, y model.Stock) int { return x.Class.ID - y.Class.ID }); b.Age <= 0 || !l.Sim.IsSpace(SpaceOf(l.Sim, b)) {
		l.Fail("%s is believed to be somewhere impossible", saved.ID)
	}
	return b
}

// fitsRules reports whether a belief means the same under new rules as under the old.
func fitsRules(saved savedBelief, old, rules *model.Model) bool {
	class := rules.Classes.Get(saved.Class)
	fits := class != nil && class.Unit == nil
	for i := 0; i < len(saved.Attributes); i += 2 {
		a, was := rules.Attributes.Get(saved.Attributes[i]), old.Attributes.Get(saved.Attributes[i])
		var problems model.Problems
		if a != nil {
			rules.ParseValue(a, model.Text{Value: saved.Attributes[i+1]}, &problems)
		}
		fits = fits && a != nil && len(problems) == 0 && sameUnit(a.Unit, was.Unit)
	}
	for name := range saved.Stock {
		class := rules.Classes.Get(name)
		fits = fits && class != nil && class.Stacks && sameUnit(class.Unit, old.Classes.Get(name).Unit)
	}
	return fits
}

func sameUnit(a, b *model.Unit) bool {
	return (a == nil) == (b == nil) && (a == nil || a.Name == b.Name)
}
