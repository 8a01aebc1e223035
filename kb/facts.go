package kb

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/diag"
	"github.com/kbd/kbd/internal/base/textfile"
)

// A fact is one line of a game's file: "mithril is a metal".
type fact struct {
	file            string
	line            int
	subject, object string // normalized words, or ids
	relation        Relation
}

func (f fact) place() string { return fmt.Sprintf("%s:%d", f.file, f.line) }

// These relations exist only between parsing a fact and interpreting it.
const (
	means  Relation = "means"
	bareIs Relation = "is"
	isNotA Relation = "is not a"
)

// phrases are tried in order, so that "watering can is a tool" is about a can.
var phrases = []struct {
	words    string
	relation Relation
}{
	{"is another word for", means}, {"is another name for", means},
	{"is a part of", PartOf}, {"is part of", PartOf}, {"is made of", MadeOf}, {"is made from", MadeOf},
	{"is a kind of", IsA}, {"is a type of", IsA}, {"is a sort of", IsA}, {"is a", IsA}, {"is an", IsA},
	{"is not used for", NotUsedFor}, {"is not used to", NotUsedFor}, {"is used for", UsedFor}, {"is used to", UsedFor},
	{"is found in", AtLocation}, {"is found at", AtLocation}, {"is found on", AtLocation},
	{"is not a", isNotA}, {"is not an", isNotA}, {"is not", NotHasProperty}, {"is", bareIs}, {"means", means},
	{"does not want to", NotDesires}, {"does not want", NotDesires}, {"wants to", Desires}, {"wants", Desires}, {"has", HasA},
	{"cannot be", NotReceivesAction}, {"can not be", NotReceivesAction}, {"can be", ReceivesAction},
	{"cannot", NotCapableOf}, {"can not", NotCapableOf}, {"can", CapableOf},
}

// namedRelations can be written by name: "torch UsedFor lighting".
var namedRelations = []Relation{
	IsA, PartOf, MadeOf, HasA, UsedFor, ReceivesAction, CapableOf, Desires, AtLocation, HasProperty, Synonym, Antonym,
	NotUsedFor, NotReceivesAction, NotCapableOf, NotDesires, NotHasProperty, Causes, SimilarTo,
	"RelatedTo", "CreatedBy", "CausesDesire", "HasPrerequisite", "HasSubevent", "LocatedNear", "MotivatedByGoal",
}

var contractions = strings.NewReplacer("can't", "cannot", "isn't", "is not", "doesn't", "does not")

const (
	maxFactsFile  = 16 << 20
	maxFactLine   = 4 << 10
	maxFactErrors = 20
)

func readFacts(path string) ([]fact, error) {
	data, err := textfile.ReadFile(path, maxFactsFile)
	if err != nil {
		return nil, err
	}
	return parseFacts(path, data)
}

func parseFacts(path string, data []byte) ([]fact, error) {
	rows, err := textfile.ReadRows(path, data, textfile.RowFormat{MaxLine: maxFactLine, Comments: true})
	if err != nil {
		return nil, err
	}
	var facts []fact
	var errs mistakes
	for pos, line := range rows.All() {
		f, ok, err := parseFact(line)
		if f.file, f.line = path, pos.Line; err != nil && !errs.add(f, err) {
			break
		} else if ok {
			facts = append(facts, f)
		}
	}
	return facts, errors.Join(errs...)
}

// mistakes are the first errors in files of facts.
type mistakes []error

// add reports whether there is room for more.
func (m *mistakes) add(f fact, err error) bool {
	if len(*m) == maxFactErrors {
		err = errors.New("there are more mistakes from here on")
	}
	*m = append(*m, diag.Pos{File: f.file, Line: f.line}.Errorf("%v", err))
	return len(*m) <= maxFactErrors
}

// parseFact returns false for a line that says nothing.
func parseFact(line string) (fact, bool, error) {
	line = strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case unicode.Is(unicode.Cf, r): // such as a zero-width space
			return -1
		}
		return r
	}, line)
	line = strings.TrimSuffix(sentence(line), ".")
	if line == "" || factsHeader.MatchString(line) {
		return fact{}, false, nil
	}
	f, ok := splitFact(line)
	if !ok {
		return f, false, fmt.Errorf("can't read %.80q: write a fact such as \"mithril is a metal\", \"lembas can be eaten\" or \"torch is used for lighting\"", line)
	}
	for _, name := range []string{f.subject, f.object} {
		if _, isID := parseID(name); isID && !strings.ContainsFunc(name, unicode.IsControl) {
			continue
		}
		if i := strings.IndexFunc(name, func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("_-'", r)
		}); i >= 0 || name[0] == '_' {
			bad, _ := utf8.DecodeRuneInString(name[max(i, 0):])
			return f, false, fmt.Errorf("%.80q has a %q in it: write one fact a line, about words or ids such as chair.n.01", strings.ReplaceAll(name, "_", " "), bad)
		}
	}
	return f, true, nil
}

var (
	bullet      = regexp.MustCompile(`^([-*•–]|\d+[.)])[\s\p{Zs}]+`)
	factsHeader = regexp.MustCompile(`(?i)^(facts?:?|subject\W+(relation|predicate)\W+object|start\W+relation\W+end)$`)
)

// sentence takes a fact out of a list's item, or a spreadsheet's row of one cell or three.
func sentence(line string) string {
	line = bullet.ReplaceAllString(strings.TrimSpace(line), "")
	if !strings.ContainsAny(line, `,;"`) {
		return line
	}
	for _, separator := range ";,\t" {
		switch cells := textfile.Cells(line, separator); {
		case len(cells) == 0, len(cells) == 1 && !strings.ContainsAny(cells[0], `,;"`), len(cells) == 3 && isRelation(cells[1]):
			return strings.Join(cells, " ")
		}
	}
	return line
}

func isRelation(cell string) bool {
	f, ok := splitFact("x " + cell + " y")
	return ok && f.subject == "x" && f.object == "y"
}

func splitFact(line string) (fact, bool) {
	words := strings.Fields(line)
	if f, ok := splitAtName(words, func(a, b string) bool { return a == b }); ok {
		return f, true
	}
	if f, ok := splitAtPhrase(line); ok {
		return f, true
	}
	// Last, since "synonym" and "causes" are words too.
	return splitAtName(words, strings.EqualFold)
}

func splitAtName(words []string, same func(a, b string) bool) (fact, bool) {
	for i := 1; i < len(words)-1; i++ {
		if r := slices.IndexFunc(namedRelations, func(r Relation) bool { return same(string(r), words[i]) }); r >= 0 {
			return fact{subject: phraseName(words[:i]), relation: namedRelations[r], object: phraseName(words[i+1:])}, true
		}
	}
	return fact{}, false
}

func splitAtPhrase(line string) (fact, bool) {
	words := strings.Fields(contractions.Replace(strings.ToLower(line)))
	for _, p := range phrases {
		phrase := strings.Fields(p.words)
		// From the right, for "trash can can hold trash".
		for i := len(words) - len(phrase); i > 0; i-- {
			if !slices.Equal(words[i:i+len(phrase)], phrase) {
				continue
			}
			if object := words[i+len(phrase):]; len(object) > 0 {
				return fact{subject: phraseName(words[:i]), relation: p.relation, object: phraseName(object)}, true
			} else if len(phrase) > 1 {
				return fact{}, false
			}
		}
	}
	return fact{}, false
}

func phraseName(words []string) string {
	if first := strings.ToLower(words[0]); len(words) > 1 && (first == "a" || first == "an" || first == "the") {
		words = words[1:]
	}
	return normalize(strings.Join(words, "_"))
}
