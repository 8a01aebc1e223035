package affordance

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A NextQuery asks what to place after an asset.
type NextQuery struct {
	// Name and Concept are those of the asset just placed, as in a [Query].
	Name, Concept string
	// Without lists affordances that the designer took from it, beside any corrections.
	Without []string
	// Assets holds the names to choose from. Name itself is never offered.
	Assets []string
	// Limit is the most to offer in each list, or 0 for all.
	Limit int
}

// Next holds the assets to offer, best first. Neither list is nil.
type Next struct {
	// ByKind holds things of the same sort: after a chair, a stool. If the asset
	// has lost an affordance of its concept, as a plastic lobster has, they are
	// those with what remains.
	ByKind []Candidate `json:"by_kind"`
	// ByRelation holds things that go with it: after a chair, a table.
	ByRelation []Candidate `json:"by_relation"`
}

// A Candidate is an asset that might be placed next.
type Candidate struct {
	Name string `json:"name"`
	// Score ranks the candidates, from 0 to 1. It is no probability.
	Score   float64  `json:"score"`
	Because []string `json:"because"`
}

// An item is an asset with the library's actions that it affords and, for a character, its goals.
type item struct {
	*profile
	character      bool
	affords, goals []*verb
}

// Next chooses, out of a game's own assets, what might be placed after one of them.
func (s *Suggester) Next(q NextQuery) (Next, error) {
	next := Next{[]Candidate{}, []Candidate{}}
	placed, err := s.item(Query{Name: q.Name, Concept: q.Concept, Scene: q.Assets})
	if err != nil || placed.profile == nil {
		return next, err
	}
	lost := s.strike(&placed, q.Without)
	company, err := s.companyOf(placed.profile, len(lost) == 0)
	if err != nil {
		return Next{}, err
	}
	seen := map[string]bool{q.Name: true}
	for _, name := range q.Assets {
		if seen[name] {
			continue
		}
		seen[name] = true
		other, err := s.item(Query{Name: name, Scene: q.Assets})
		if err != nil {
			return Next{}, err
		}
		if other.profile == nil {
			continue
		}
		like := s.likeness(placed, other, lost)
		if like.score > 0 {
			next.ByKind = append(next.ByKind, like.candidate(name))
		}
		if like.score >= closeKin || other.profile == placed.profile {
			continue
		}
		related, err := s.relation(company, other.profile)
		if err != nil {
			return Next{}, err
		}
		if related.score > 0 {
			next.ByRelation = append(next.ByRelation, related.candidate(name))
		}
	}
	next.ByKind, next.ByRelation = best(next.ByKind, q.Limit), best(next.ByRelation, q.Limit)
	return next, nil
}

func (v verdict) candidate(name string) Candidate {
	return Candidate{name, math.Round(v.score*100) / 100, slices.Clone(v.because)}
}

func best(candidates []Candidate, limit int) []Candidate {
	slices.SortFunc(candidates, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Name, b.Name)) })
	if limit > 0 && len(candidates) > limit {
		return candidates[:limit]
	}
	return candidates
}

// item has no profile if the name is unknown.
func (s *Suggester) item(q Query) (item, error) {
	sub, err := s.subject(q)
	if err != nil || len(sub.meanings) == 0 {
		return item{}, err
	}
	it := item{profile: sub.meanings[0].profile, character: sub.character}
	if it.affords, err = s.suggestedVerbs(sub, s.library.actions, asAction); err == nil && it.character {
		it.goals, err = s.suggestedVerbs(sub, s.library.goals, asGoal)
	}
	return it, err
}

func (s *Suggester) suggestedVerbs(sub *subject, names []string, as purpose) (verbs []*verb, err error) {
	for _, name := range names {
		v := s.verb(name)
		judged, err := s.judge(sub, v, as)
		if err != nil {
			return nil, err
		}
		if judged.score >= threshold {
			verbs = append(verbs, v)
		}
	}
	return verbs, nil
}

// strike takes affordances from an item, and returns those that are typical of its concept and that it now lacks.
func (s *Suggester) strike(it *item, struck []string) (lost []*verb) {
	for _, name := range struck {
		it.affords = slices.DeleteFunc(it.affords, func(v *verb) bool { return v == s.verb(name) })
	}
	for _, name := range s.library.actions {
		v := s.verb(name)
		if likelihood, _ := it.kindFor(v, false); likelihood >= typical && !slices.Contains(it.affords, v) {
			lost = append(lost, v)
		}
	}
	return lost
}

const (
	// closeKin is the likeness from which an asset is offered by kind alone.
	closeKin = 0.6
	// kindLikeness is that of two things which share only one of the library's kinds.
	kindLikeness = 0.45
	// broadCharacter weighs what holds for a kind as broad as all people or all animals.
	broadCharacter = 0.45
)

// sharedVerbs names the verbs in both lists, and gives their share of those in either.
func sharedVerbs(a, b []*verb) (shared []string, share float64) {
	for _, v := range a {
		if slices.Contains(b, v) {
			shared = append(shared, v.name)
		}
	}
	if either := len(a) + len(b) - len(shared); either > 0 {
		return shared, float64(len(shared)) / float64(either)
	}
	return nil, 1
}

// likeness says how far two items are of one sort.
func (s *Suggester) likeness(placed, other item, lost []*verb) verdict {
	shared, overlap := sharedVerbs(placed.affords, other.affords)
	if placed.character != other.character || overlap == 0 {
		return verdict{}
	}
	if len(lost) > 0 {
		if len(shared) < len(placed.affords) || slices.ContainsFunc(lost, func(v *verb) bool { return slices.Contains(other.affords, v) }) {
			return verdict{}
		}
		reason := "neither affords " + lost[0].name
		if len(shared) > 0 {
			reason = "both afford " + strings.Join(shared, " and ") + ", and " + reason
		}
		return verdict{overlap * closeKin * 0.99, []string{reason}}
	}
	kin := s.kinship(placed, other)
	// All people afford the same, so it is their goals that tell a knight from a cook.
	_, sharedGoals := sharedVerbs(placed.goals, other.goals)
	kin.score *= (1 + overlap) / 2 * (1 + sharedGoals) / 2
	return kin
}

// kinship is higher, the fewer things there are of the narrowest sort that both belong to.
func (s *Suggester) kinship(a, b item) verdict {
	for _, above := range a.ancestors {
		if b.isA(above.concept) && !s.broad(above.concept) {
			score := 1.0
			if a.profile != b.profile {
				score -= math.Log(float64(s.profile(above.concept).breadth.Load())) / math.Log(mostBreadth) * (1 - kindLikeness) * 0.5
			}
			return verdict{score, []string{"both are a kind of " + s.label(above.concept)}}
		}
	}
	for _, k := range a.kinds {
		if s.defines(k, a) && slices.ContainsFunc(b.kinds, func(other placedKind) bool { return other.kind == k.kind }) {
			score := kindLikeness
			if a.character && s.broad(k.concept) {
				score *= broadCharacter
			}
			return verdict{score, []string{origin(k.Name.Pos) + ": both are of the kind " + k.Name.Value}}
		}
	}
	return verdict{}
}

// defines reports whether one of an item's kinds says what the item is for: the kind makes
// it a character, gives it company, or gives it an affordance that no broad kind above
// does. Food does, by eat. Implement doesn't, since most artifacts can be picked up too.
func (s *Suggester) defines(k placedKind, it item) bool {
	adds := func(v *verb) bool {
		return k.affords[v] >= typical && !slices.ContainsFunc(it.kinds, func(above placedKind) bool {
			return above.distance > k.distance && above.affords[v] >= threshold && s.broad(above.concept)
		})
	}
	return it.character && k.Character != nil || len(k.beside) > 0 || slices.ContainsFunc(it.affords, adds)
}
