package learned

import (
	"slices"
	"strconv"
	"strings"
)

// A Sort is a group of the corpus's names that share their labels and facts, such as swords or stoves.
type Sort struct {
	number int
	ID     string
	// Examples holds a few of its names, as prose.
	Examples           string
	Rests, State, Diet string
	Solid              bool
	// These are parsed on demand.
	concepts, size, places, tools string
}

// A Chance is a sort with its share of a name's likelihood.
type Chance struct {
	*Sort
	Share float64
}

func parseSorts(text string) []Sort {
	sorts := make([]Sort, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		sorts = append(sorts, Sort{
			number: len(sorts), ID: f[0], concepts: f[1], Examples: f[2], size: f[3], Rests: f[4], Solid: f[5] != "",
			places: f[6], State: f[7], Diet: f[8], tools: f[9],
		})
	}
	return sorts
}

// IsNothing reports whether this is the sort of the names that name no thing.
func (s *Sort) IsNothing() bool { return s.number == 0 }

// Size gives the usual width, depth and height, in metres.
func (s *Sort) Size() (size [3]float64) {
	for i, digits := range strings.Split(s.size, "x") {
		centimetres, _ := strconv.Atoi(digits)
		size[i] = float64(centimetres) / 100
	}
	return size
}

// Concepts lists the ids of the concepts that such things lie below. The first stands for a name that WordNet lacks.
func (s *Sort) Concepts() []string { return strings.Fields(s.concepts) }

// Places lists the ids of the places where such things belong or, for people, work.
func (s *Sort) Places() []string { return strings.Fields(s.places) }

// ShareIn is the chance that such a thing is in one place, and not in another where it belongs.
func (s *Sort) ShareIn(place string) float64 {
	if places := s.Places(); slices.Contains(places, place) {
		return 1 / float64(len(places))
	}
	return 0
}

// placeShares gives the chance of each place, for a thing of any sort.
func placeShares(sorts []Sort) map[string]float64 {
	shares := map[string]float64{}
	for i := range sorts {
		for _, place := range sorts[i].Places() {
			shares[place] += sorts[i].ShareIn(place) / float64(len(sorts))
		}
	}
	return shares
}

// Tools lists the ids of what such people work with.
func (s *Sort) Tools() []string {
	if s.tools == "" {
		return nil
	}
	return strings.Fields(s.tools)
}
