// Package conceptnet imports ConceptNet 5's dump of assertions into package kb.
// The data is by the Commonsense Computing Initiative, under CC BY-SA 4.0.
package conceptnet

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb"
)

// Source is the name of the source that the edges go into.
const Source = "conceptnet"

// AllLanguages among the languages imports every one.
const AllLanguages = "all"

// Options choose what to import.
type Options struct {
	kb.ImportOptions
	// Languages are ConceptNet's codes, "en" if there are none. An edge is kept
	// when the terms at both its ends are in these.
	Languages []string
	// Relations are the names to keep, such as "UsedFor". If there are none, all
	// are kept but ExternalURL, whose edges lead to other web sites.
	Relations []string
}

const externalURL = "ExternalURL"

// relations are those of ConceptNet 5 that have capitals.
var relations = strings.Fields(`Antonym AtLocation CapableOf Causes CausesDesire CreatedBy DefinedAs DerivedFrom Desires DistinctFrom
	Entails EtymologicallyDerivedFrom EtymologicallyRelatedTo ExternalURL FormOf HasA HasContext HasFirstSubevent HasLastSubevent
	HasPrerequisite HasProperty HasSubevent InstanceOf IsA LocatedNear MadeOf MannerOf MotivatedByGoal NotCapableOf NotDesires
	NotHasProperty NotUsedFor ObstructedBy PartOf ReceivesAction RelatedTo SimilarTo SymbolOf Synonym UsedFor
	dbpedia/influencedBy dbpedia/knownFor`)

// canonicalRelation gives a relation its usual letter case.
func canonicalRelation(relation string) string {
	if i := slices.IndexFunc(relations, func(r string) bool { return strings.EqualFold(r, relation) }); i >= 0 {
		return relations[i]
	}
	return relation
}

// Import reads the dump at path, plain or gzipped, in constant memory. Of each
// edge it keeps the ends with their senses, the relation, the dataset and the weight.
func Import(ctx context.Context, dataDir, path string, options Options) (kb.Report, error) {
	origin, err := filepath.Abs(path)
	if err != nil {
		return kb.Report{}, err
	}
	f := newFilter(options)
	return kb.Import(ctx, dataDir, options.ImportOptions, func(w *kb.Writer) error {
		err := w.ReadLines(path, func(line []byte) error {
			e, wanted, err := f.parse(line)
			if err != nil {
				return fmt.Errorf("%w: %w", kb.ErrBadRow, err)
			}
			if !wanted {
				return nil
			}
			return w.Add(e)
		})
		if err != nil {
			return err
		}
		if err := f.unmatched(); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return w.Describe(Source, "ConceptNet 5", origin)
	})
}

// A filter holds the languages and relations asked for, and whether each has
// turned up. A nil map admits all.
type filter struct {
	languages, relations map[string]*bool
	kept                 bool
	started              bool // whether a row has been read
	// spelled has the usual spelling of relations as rows write them.
	spelled map[string]string
}

func newFilter(options Options) *filter {
	set := func(names []string, prefix string, spell func(string) string) map[string]*bool {
		var set map[string]*bool
		for _, name := range names {
			if set == nil {
				set = map[string]*bool{}
			}
			set[spell(strings.TrimPrefix(strings.TrimSpace(name), prefix))] = new(bool)
		}
		return set
	}
	f := &filter{languages: set(options.Languages, "/c/", strings.ToLower), relations: set(options.Relations, "/r/", canonicalRelation), spelled: map[string]string{}}
	if f.languages == nil {
		f.languages = map[string]*bool{"en": new(bool)}
	} else if f.languages[AllLanguages] != nil {
		f.languages = nil
	}
	return f
}

func (f *filter) spelling(relation []byte) string {
	const maxKept = 200
	name, ok := f.spelled[string(relation)]
	if !ok {
		if name = canonicalRelation(string(relation)); len(f.spelled) < maxKept {
			f.spelled[string(relation)] = name
		}
	}
	return name
}

func admits[T string | []byte](set map[string]*bool, name T) bool {
	seen := set[string(name)]
	if seen != nil {
		*seen = true
	}
	return set == nil || seen != nil
}

// unmatched catches a misspelt language or relation, which would otherwise be dropped in silence.
func (f *filter) unmatched() error {
	for i, set := range []map[string]*bool{f.relations, f.languages} {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			if !*set[name] {
				return fmt.Errorf("no row has the %s %q", []string{"relation", "language"}[i], name)
			}
		}
	}
	if !f.kept {
		return errors.New("no row has one of the chosen relations with both ends in the chosen languages")
	}
	return nil
}

// parse reads a row. Most rows of a dump are unwanted, so it filters before it allocates.
func (f *filter) parse(line []byte) (e kb.Edge, wanted bool, err error) {
	if bytes.IndexByte(line, '\t') < 0 {
		if line = withTabs(line); len(line) == 0 {
			return e, false, nil
		}
	}
	first := !f.started
	if f.started = true; first && isHeader(line) {
		return e, false, nil
	}
	var columns [4][]byte
	rest := line
	for i := range 4 {
		var found bool
		if columns[i], rest, found = bytes.Cut(rest, []byte("\t")); !found {
			return e, false, fmt.Errorf("want 5 columns with tabs between them, found %d", i+1)
		}
		columns[i] = unquote(columns[i])
	}
	rest = unquote(rest)
	relation, ok := cutKind(columns[1], 'r')
	if !ok || len(relation) == 0 {
		return e, false, fmt.Errorf("column 2 is %.60q, want a relation such as /r/IsA", columns[1])
	}
	name := f.spelling(relation)
	external := name == externalURL
	wanted = admits(f.relations, name) && (!external || f.relations != nil)
	for i := 2; i < 4; i++ {
		term, isTerm := cutKind(columns[i], 'c')
		language, text, _ := bytes.Cut(term, []byte("/"))
		if isTerm && len(language) > 0 && len(text) > 0 {
			if language[0] < 'a' {
				language = bytes.ToLower(language)
			}
			wanted = admits(f.languages, language) && wanted
		} else if !external || i == 2 {
			return e, false, fmt.Errorf("column %d is %.60q, want a term such as /c/en/chair", i+1, columns[i])
		}
	}
	if !bytes.HasPrefix(rest, []byte("{")) || !bytes.HasSuffix(rest, []byte("}")) {
		return e, false, fmt.Errorf("column 5 is %.60q, want a whole JSON object", rest)
	}
	if !wanted {
		return e, false, nil
	}
	details := struct {
		Dataset string  `json:"dataset"`
		Weight  float64 `json:"weight"`
	}{Weight: 1}
	if err = json.Unmarshal(rest, &details); err != nil {
		err = json.Unmarshal(commaWeight.ReplaceAllFunc(rest, pointWeight), &details)
	}
	if err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return e, false, fmt.Errorf("column 5: the %s can't be a %s", wrong.Field, wrong.Value)
		}
		return e, false, fmt.Errorf("column 5 isn't JSON: %w", err)
	}
	f.kept = true
	return kb.Edge{
		Start: node(columns[2]), Relation: kb.Relation(name), End: node(columns[3]),
		Source: Source, Dataset: details.Dataset, Weight: details.Weight,
	}, true, nil
}

// cutKind takes /c/ or /r/, in either letter case, off a column.
func cutKind(column []byte, kind byte) ([]byte, bool) {
	if len(column) < 3 || column[0] != '/' || column[1]|0x20 != kind || column[2] != '/' {
		return column, false
	}
	return column[3:], true
}

// withTabs rewrites a row that was saved with semicolons or commas, as the dump's name invites.
func withTabs(line []byte) []byte {
	for _, separator := range ";," {
		if cells := textfile.Cells(string(line), separator); len(cells) == 5 || len(cells) == 0 {
			return []byte(strings.Join(cells, "\t"))
		}
	}
	return line
}

var commaWeight = regexp.MustCompile(`"weight": *\d+,\d+`)

func pointWeight(field []byte) []byte {
	key, number, _ := strings.Cut(string(field), ":")
	return []byte(key + ":" + textfile.DecimalPoint(strings.TrimSpace(number)))
}

// isHeader reports whether a line names the columns, as an extract from a table does. Rows have slashes.
func isHeader(line []byte) bool {
	return bytes.Count(line, []byte("\t")) == 4 && !bytes.ContainsAny(line, "/{")
}

// unquote undoes the spaces and quoting that a spreadsheet or a CSV library adds to an
// extract. In the dump itself no column starts with a quote.
func unquote(column []byte) []byte {
	column = bytes.Trim(column, " ")
	if n := len(column); n >= 2 && column[0] == '"' && column[n-1] == '"' {
		return bytes.Trim(bytes.ReplaceAll(column[1:n-1], []byte(`""`), []byte(`"`)), " ")
	}
	return column
}

func node(column []byte) string {
	if term, ok := cutKind(column, 'c'); ok {
		if utf8.Valid(term) { // Otherwise the store refuses it.
			term = bytes.ToLower(term)
		}
		return "/c/" + string(bytes.TrimRight(term, "/"))
	}
	return kb.IRI(string(column))
}
