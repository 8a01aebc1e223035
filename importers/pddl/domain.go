package pddl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
)

const (
	totalCost = "total-cost"
	// maxParameters limits the parameters of an action or a predicate.
	maxParameters = 64
	// maxPreconditions bounds an action's preconditions, and so how deep a join goes.
	maxPreconditions = 10_000
)

func (t *task) domainSections() []section {
	named := map[string]*form{}
	return []section{
		{keyword: ":requirements", read: readRequirements},
		{keyword: ":types", read: t.readTypes},
		{keyword: ":constants", read: t.readObjects},
		{keyword: ":predicates", read: t.readPredicates},
		{keyword: ":functions", read: t.readFunctions},
		{keyword: ":action", read: func(f *form) error { return t.readAction(f, named) }, repeats: true},
	}
}

func (t *task) readTypes(f *form) error {
	list, err := typedList(f.items[1:], (*form).isName, "a type")
	for _, entry := range list {
		parents := t.parents[entry.name.word]
		for _, parent := range entry.types {
			// A type that is named as a parent counts as declared.
			t.parents[parent.word], parents = slices.Clip(t.parents[parent.word]), append(parents, parent.word)
		}
		t.parents[entry.name.word] = parents
	}
	return err
}

func (t *task) readPredicates(f *form) error {
	for _, item := range f.items[1:] {
		if err := t.declare(t.predicates, item, "a predicate such as (on ?x ?y)"); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) readFunctions(f *form) error {
	const what = "a function such as (total-cost)"
	list, err := typedList(f.items[1:], (*form).isList, what)
	for _, entry := range list {
		if len(entry.types) > 0 && entry.types[0].word != "number" {
			return entry.types[0].refuse("a function of type "+entry.types[0].word, ":object-fluents")
		}
		if err := t.declare(t.functions, entry.name, what); err != nil {
			return err
		}
	}
	return err
}

func (t *task) declare(among map[string]*predicate, f *form, what string) error {
	if len(f.items) == 0 || !f.items[0].isName() || f.head() == "and" || f.head() == "not" {
		return f.expected(what)
	}
	names, _, err := t.parameters(f, f.items[1:])
	switch old := among[f.head()]; {
	case err != nil:
		return err
	case old == nil:
		among[f.head()] = &predicate{name: f.head(), id: int32(len(among)), arity: len(names)}
	case old.arity != len(names):
		return f.errorf("%s is declared twice, with %d and %d parameters", f.head(), old.arity, len(names))
	}
	return nil
}

func (t *task) parameters(at *form, items []*form) (names []string, types [][]string, err error) {
	list, err := typedList(items, (*form).isVariable, "a variable such as ?x")
	if len(list) > maxParameters {
		return nil, nil, at.errorf("there are more than %d parameters", maxParameters)
	}
	for _, entry := range list {
		of, err := t.typesOf(entry)
		if err != nil {
			return nil, nil, err
		}
		names, types = append(names, entry.name.word), append(types, of)
	}
	return names, types, err
}

func (t *task) readAction(f *form, named map[string]*form) (err error) {
	if len(f.items) < 2 || !f.items[1].isName() {
		return f.errorf("expected a name after :action")
	}
	s := &schema{name: f.items[1].word}
	if old := named[s.name]; old != nil {
		return f.items[1].errorf("there is an action %s on line %d already", s.name, old.line)
	}
	named[s.name], t.schemas = f, append(t.schemas, s)
	parts := map[string]*form{":parameters": nil, ":precondition": nil, ":effect": nil}
	for rest := f.items[2:]; len(rest) > 0; rest = rest[2:] {
		switch old, known := parts[rest[0].word]; {
		case !known:
			return rest[0].expected(":parameters, :precondition or :effect")
		case old != nil:
			return rest[0].errorf("the action has %s twice", rest[0].word)
		case len(rest) == 1 || !rest[1].isList():
			return rest[0].errorf("expected a list in brackets after %s", rest[0].word)
		}
		parts[rest[0].word] = rest[1]
	}
	if list := parts[":parameters"]; list != nil {
		if s.parameters, s.types, err = t.parameters(list, list.items); err != nil {
			return err
		}
		for i, name := range s.parameters {
			if slices.Contains(s.parameters[:i], name) {
				return list.errorf("the action has the parameter %s twice", name)
			}
		}
	}
	if s.preconditions, err = t.condition(parts[":precondition"], s.parameters); err != nil {
		return err
	}
	if len(s.preconditions) > maxPreconditions {
		return f.errorf("the action has more than %d preconditions", maxPreconditions)
	}
	return conjuncts(parts[":effect"], func(f *form) error { return t.effect(f, s) })
}

// conjuncts visits the members of a conjunction, which may be absent, empty or nested.
func conjuncts(f *form, visit func(*form) error) error {
	if f == nil || f.isList() && len(f.items) == 0 {
		return nil
	}
	if f.head() != "and" {
		return visit(f)
	}
	for _, item := range f.items[1:] {
		if err := conjuncts(item, visit); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) condition(f *form, parameters []string) (list []literal, err error) {
	err = conjuncts(f, func(f *form) error {
		l, err := t.literal(f, parameters)
		list = append(list, l)
		return err
	})
	return list, err
}

func (t *task) literal(f *form, parameters []string) (l literal, err error) {
	switch head := f.head(); {
	case head == "not" && len(f.items) != 2:
		return l, f.errorf("not takes one atom")
	case head == "not" && f.items[1].head() == "and":
		return l, f.refuse("(not (and …))", ":disjunctive-preconditions")
	case head == "not":
		l, err = t.literal(f.items[1], parameters)
		l.negated = !l.negated
		return l, err
	case head == "=" && slices.ContainsFunc(f.items, (*form).isList):
		return l, f.refuse("comparing a function with =", ":numeric-fluents")
	case unsupported[head] != "" && (t.predicates[head] == nil || slices.ContainsFunc(f.items, (*form).isList)):
		return l, f.refuse(head, unsupported[head])
	}
	return t.atom(f, t.predicates, "predicate", parameters)
}

func (t *task) atom(f *form, among map[string]*predicate, kind string, parameters []string) (l literal, err error) {
	switch l.predicate = among[f.head()]; {
	case f.head() == "":
		return l, f.expected("a " + kind + " and its arguments in brackets")
	case l.predicate == nil:
		return l, f.items[0].errorf("the %s %s is not among the domain's :%[1]ss", kind, f.head())
	case l.arity != len(f.items)-1:
		return l, f.errorf("the number of arguments of %s is %d, not %d", l.name, l.arity, len(f.items)-1)
	}
	for _, arg := range f.items[1:] {
		id, isObject := t.objectOf[arg.word]
		switch i := slices.Index(parameters, arg.word); {
		case i >= 0:
			id = ^int32(i)
		case arg.isVariable():
			return l, arg.errorf("%s is not a parameter", arg.word)
		case arg.isList():
			return l, arg.expected("an object or a parameter")
		case !isObject:
			return l, arg.errorf("%s is not among the :constants or :objects", arg.word)
		}
		l.terms = append(l.terms, term(id))
	}
	return l, nil
}

func (t *task) effect(f *form, s *schema) (err error) {
	if f.head() == "increase" && len(f.items) == 3 && f.items[1].head() == totalCost {
		c := cost{at: f.items[2]}
		switch head := c.at.head(); {
		case !c.at.isList():
			c.amount, err = c.at.amount()
		case head == totalCost || unsupported[head] != "":
			err = c.at.refuse(head+" in a cost", ":numeric-fluents")
		default:
			c.function, err = t.atom(c.at, t.functions, "function", s.parameters)
		}
		s.costs = append(s.costs, c)
		return err
	}
	l, err := t.literal(f, s.parameters)
	if err != nil {
		return err
	}
	if l.id == equality {
		return f.errorf("an effect can't change =")
	}
	l.fluent, s.effects = true, append(s.effects, l)
	return nil
}

func (f *form) amount() (amount, error) {
	whole, fraction, _ := strings.Cut(textfile.DecimalPoint(f.word), ".")
	if whole+fraction == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return 0, f.expected("a cost: a number that isn't negative, such as 3 or 2.5")
	}
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > decimals {
		return 0, f.errorf("the cost %s has more than %d decimals", f.word, decimals)
	}
	n, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", decimals-len(fraction)), 10, 64)
	if err != nil || n > maxAmount {
		return 0, f.errorf("the cost %s is above %d", f.word, int64(maxAmount/one))
	}
	return amount(n), nil
}
