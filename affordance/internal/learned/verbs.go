package learned

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// A Verb holds the likelihood of an action or a goal for each sort. It is empty if the model doesn't have the verb.
type Verb string

// Action returns what the model knows of an action, such as pick_up.
func (m *Model) Action(name string) Verb { return Verb(m.verbs.find(name)) }

// Goal returns what the model knows of a goal.
func (m *Model) Goal(name string) Verb { return Verb(m.verbs.find("+" + name)) }

// Labelled reports whether the corpus labels the verb. The likelihoods of any other are guesses.
func (v Verb) Labelled() bool { return v != "" && v[0] == 1 }

// For returns the verb's likelihood for a name of some sorts, and the sort that adds most to it.
func (v Verb) For(sorts []Chance) (likelihood float64, because *Sort) {
	most := -1.0
	for _, c := range sorts {
		part := Product(c.Share, float64(v[1+c.number])/256)
		if likelihood += part; part > most {
			most, because = part, c.Sort
		}
	}
	return likelihood, because
}

//go:embed calibration.json
var calibration []byte

// Calibration returns the weights by which the model and the knowledge base's evidence add up to a score: by the
// case, and then by the feature. Package scoring names both. Don't change the result.
var Calibration = sync.OnceValue(func() (weights map[string]map[string]float64) {
	if err := json.Unmarshal(calibration, &weights); err != nil {
		panic(err) // The file is part of the program.
	}
	return weights
})
