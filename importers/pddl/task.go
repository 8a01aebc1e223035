package pddl

import (
	"slices"
)

// task is a domain and a problem before grounding.
type task struct {
	domain     string
	parents    map[string][]string // By type.
	objects    []object
	objectOf   map[string]int32
	predicates map[string]*predicate
	functions  map[string]*predicate
	schemas    []*schema

	init   []literal
	goal   []literal
	values map[string]amount // By a function's key.
	metric bool
}

type object struct {
	name  string
	types []string
}

// predicate is also used for functions.
type predicate struct {
	name   string
	id     int32
	arity  int
	fluent bool // Whether some action changes it.
}

const equality = 0 // The id of =.

// term is an object's number or, if negative, the complement of a parameter's.
type term int32

type literal struct {
	*predicate
	terms   []term
	negated bool
}

// schema is an action with parameters.
type schema struct {
	name                   string
	parameters             []string
	types                  [][]string // By parameter.
	preconditions, effects []literal
	costs                  []cost
}

// cost is a number, or else a function's value.
type cost struct {
	amount   amount
	function literal
	at       *form
}

// amount is a cost in millionths.
type amount int64

const (
	decimals  = 6
	one       = 1_000_000
	maxAmount = 1e11 * one
)

func newTask() *task {
	return &task{
		parents: map[string][]string{"object": nil}, objectOf: map[string]int32{}, values: map[string]amount{},
		predicates: map[string]*predicate{"=": {name: "=", id: equality, arity: 2}}, functions: map[string]*predicate{},
	}
}

// section is a part of a file, such as (:types …).
type section struct {
	keyword           string
	read              func(*form) error
	required, repeats bool
}

// unsupported maps the keywords of PDDL that kbd doesn't read to the requirements that they belong to.
var unsupported = map[string]string{
	"or": ":disjunctive-preconditions", "imply": ":disjunctive-preconditions",
	"exists": ":existential-preconditions", "forall": ":universal-preconditions or :conditional-effects",
	"when": ":conditional-effects", "preference": ":preferences", "oneof": ":non-deterministic", "probabilistic": ":probabilistic-effects",
	"<": ":numeric-fluents", "<=": ":numeric-fluents", ">": ":numeric-fluents", ">=": ":numeric-fluents",
	"+": ":numeric-fluents", "-": ":numeric-fluents", "*": ":numeric-fluents", "/": ":numeric-fluents",
	"assign": ":numeric-fluents", "increase": ":numeric-fluents", "decrease": ":numeric-fluents",
	"scale-up": ":numeric-fluents", "scale-down": ":numeric-fluents",
	":derived": ":derived-predicates", ":axiom": ":domain-axioms", ":durative-action": ":durative-actions",
	":constraints": ":constraints", ":process": ":time", ":event": ":time", ":task": ":hierarchy", ":method": ":hierarchy", ":htn": ":hierarchy",
}

// openWorld has the requirements that change what a plain STRIPS file means. Any other
// only allows constructs, and those are refused where they are used.
var openWorld = []string{":open-world", ":true-negation"}

func (f *form) refuse(what, requirement string) error {
	return f.errorf("%s is not supported; it belongs to %s", what, requirement)
}

// read takes in a file. Its sections are read in the order given, whatever its own.
func (t *task) read(file File, kind string, sections []section) error {
	define, err := parse(file)
	if err != nil {
		return err
	}
	if len(define.items) < 2 {
		return define.errorf("expected (%s NAME) after define", kind)
	}
	title := define.items[1]
	if title.head() != kind || len(title.items) != 2 || !title.items[1].isName() {
		return title.expected("(" + kind + " NAME)")
	}
	if kind == "domain" {
		t.domain = title.items[1].word
	}
	return readSections(define, kind, sections)
}

func readSections(define *form, kind string, sections []section) error {
	found := map[string][]*form{}
	for _, f := range define.items[2:] {
		found[f.head()] = append(found[f.head()], f)
		switch {
		case slices.ContainsFunc(sections, func(s section) bool { return s.keyword == f.head() }):
		case unsupported[f.head()] != "":
			return f.refuse(f.head(), unsupported[f.head()])
		default:
			return f.expected("a section of a " + kind)
		}
	}
	for _, s := range sections {
		forms := found[s.keyword]
		if len(forms) == 0 && s.required {
			return define.errorf("the %s has no (%s …)", kind, s.keyword)
		}
		if len(forms) > 1 && !s.repeats {
			return forms[1].errorf("there is a (%s …) on line %d already", s.keyword, forms[0].line)
		}
		for _, f := range forms {
			if err := s.read(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func readRequirements(f *form) error {
	for _, r := range f.items[1:] {
		if r.isList() || r.word[0] != ':' {
			return r.expected("a requirement such as :strips")
		}
		if slices.Contains(openWorld, r.word) {
			return r.errorf("the requirement %s is not supported: kbd takes whatever :init leaves out to be false", r.word)
		}
	}
	return nil
}

// readObjects reads constants too. A name that comes twice has both types.
func (t *task) readObjects(f *form) error {
	list, err := typedList(f.items[1:], (*form).isName, "an object's name")
	for _, entry := range list {
		types, err := t.typesOf(entry)
		if err != nil {
			return err
		}
		id, known := t.objectOf[entry.name.word]
		if !known {
			id = int32(len(t.objects))
			t.objectOf[entry.name.word], t.objects = id, append(t.objects, object{name: entry.name.word})
		}
		t.objects[id].types = append(t.objects[id].types, types...)
	}
	return err
}

func (t *task) typesOf(entry typed) (names []string, err error) {
	for _, f := range entry.types {
		if _, known := t.parents[f.word]; !known {
			return nil, f.errorf("the type %s is not among the domain's :types", f.word)
		}
		names = append(names, f.word)
	}
	if names == nil {
		return []string{"object"}, nil
	}
	return names, nil
}
