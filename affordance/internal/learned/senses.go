package learned

// A Vector describes a concept. It is empty for one that the model doesn't have.
type Vector string

const (
	conceptWidth = 48
	conceptOne   = 127 // The length of a Vector.
)

// Vector returns the vector of the concept with an id.
func (m *Model) Vector(id string) Vector { return Vector(m.concepts.find(id)) }

// Fit is the cosine between a concept and a sort.
func (m *Model) Fit(v Vector, s *Sort) Logit {
	other, sum := m.sortVectors[s.number*conceptWidth:][:len(v)], int32(0)
	for i := range len(v) {
		sum += int32(int8(v[i])) * int32(int8(other[i]))
	}
	return Logit(sum) * One / (conceptOne * conceptOne)
}

// SortsOf returns the likely sorts of a concept, whatever it is called.
func (m *Model) SortsOf(v Vector) []Chance {
	const sharpness = 12 // As in training.
	logits := make([]int32, len(m.sorts))
	for i := range m.sorts {
		logits[i] = sharpness * int32(m.Fit(v, &m.sorts[i]))
	}
	return m.likeliest(logits)
}

// A Sense is what the taxonomy says of one sense of a word. tools/train/senses.py has the same features.
type Sense struct {
	Vector Vector
	// Count is its count in WordNet's tagged texts, and Rank its place among the word's senses. Place is the word's
	// place among the concept's words, and Kinds the number of the concept's kinds.
	Count, Rank, Place, Kinds int
	// Instance is set for a named individual, Capital for a word with a capital, and Plural if the word was found by
	// its singular.
	Instance, Capital, Plural bool
}

func flag(set bool) Logit {
	if set {
		return One
	}
	return 0
}

func dot(weights []int32, features ...Logit) Logit {
	var sum int64
	for i, x := range features {
		sum += int64(weights[i]) * int64(x)
	}
	return Logit(sum >> weightBits)
}

// WeighSense returns the log weight of a sense against the word's others, out of context.
func (m *Model) WeighSense(s Sense) Logit {
	log := func(n int) Logit { return Log(float64(n + 1)) }
	weight := dot(m.sense, log(s.Count), log(s.Rank), log(s.Place), log(s.Kinds), flag(s.Instance), flag(s.Capital), flag(s.Plural))
	var sum int32
	for i, w := range m.sense[len(m.sense)-len(s.Vector):] {
		sum += w * int32(int8(s.Vector[i]))
	}
	return weight + Logit(sum/conceptOne>>(weightBits-logitBits))
}

// A Meaning is a sense of some of a name's words, as a candidate for what the name means.
type Meaning struct {
	Vector Vector
	// Share is the log of its share of those words' senses.
	Share Logit
	// Compound is set for several words, and Whole for all of the name's.
	Compound, Whole bool
}

// WeighMeaning returns the log weight of a meaning for a name of one sort, against that of the sort's own concept.
// below says whether it lies below one of the sort's concepts.
func (m *Model) WeighMeaning(x Meaning, s *Sort, below bool) Logit {
	return dot(m.meaning, m.Fit(x.Vector, s), x.Share, flag(x.Compound), flag(x.Whole), flag(below), -One)
}
