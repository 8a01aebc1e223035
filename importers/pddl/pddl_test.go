package pddl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/planner"
)

func fixture(t testing.TB) (domain, problem string) {
	t.Helper()
	d, errD := os.ReadFile("../../fixtures/pddl/ferry.pddl")
	p, errP := os.ReadFile("../../fixtures/pddl/crossing.pddl")
	if err := errors.Join(errD, errP); err != nil {
		t.Fatal(err)
	}
	return string(d), string(p)
}

func read(ctx context.Context, domain, problem string) (*planner.Problem, error) {
	return Read(ctx, File{"d", strings.NewReader(domain)}, File{"p", strings.NewReader(problem)})
}

func solve(t *testing.T, domain, problem string) (*planner.Problem, planner.Result) {
	t.Helper()
	p, err := read(t.Context(), domain, problem)
	if err != nil {
		t.Fatalf("%v in\n%s\n%s", err, domain, problem)
	}
	task, err := p.Task()
	if err != nil {
		t.Fatal(err)
	}
	return p, planner.Search(t.Context(), task, planner.Options{})
}

// answer gives the cost, or what is missing.
func answer(t *testing.T, domain, problem string) string {
	t.Helper()
	p, r := solve(t, domain, problem)
	if r.Optimal {
		return fmt.Sprint(float64(r.Cost) / float64(p.Unit))
	}
	text := string(r.Reason)
	for _, c := range r.Missing {
		text += " " + p.Variables[c.Var].Describe(c)
	}
	return text
}

// edit replaces text in whichever file of the fixture has it first.
func edit(t *testing.T, old, with string) (domain, problem string) {
	t.Helper()
	domain, problem = fixture(t)
	switch {
	case strings.Contains(domain, old):
		return strings.Replace(domain, old, with, 1), problem
	case !strings.Contains(problem, old):
		t.Fatalf("the fixture has no %q", old)
	}
	return domain, strings.Replace(problem, old, with, 1)
}

func TestMeaning(t *testing.T) {
	const goal = "(and (at goat far) (at sheep mainland))"
	for _, c := range []struct{ old, with, want string }{
		{"", "", "16.5"},
		{"(:metric minimize (total-cost))", "", "7"},
		{"(reef mainland far)", "(= (distance mainland far) 0.25)", "9.75"},
		{"(aboard ?a) (loaded) (increase (total-cost) 1)", "(aboard?a) (and (loaded) ())", "14.5"},
		{"(?a - animal ?s - shore)", "(?a - (either animal shore) ?s)", "16.5"},
		{"(:types shore animal)", "(:types shore - place animal - beast beast - animal)", "16.5"},
		{"(reef ?from ?to - shore)", "(reef ?s ?s)", "16.5"},
		{goal, "(and)", "0"},
		{goal, "(not (at goat mainland))", "1"},
		{goal, "(and (not (reef near far)) (= far far))", "0"},
		{goal, "(not (reef mainland far))", "unreachable not (reef mainland far)"},
		{goal, "(= near far)", "unreachable (= near far)"},
		{goal, "(and (at goat far) (at goat near))", "unreachable (at goat near) and (at goat far) at once"},
		{goal, "(and (aboard goat) (aboard sheep))", "unreachable (aboard goat) (aboard sheep)"},
		{"(reef mainland far)", "(reef mainland far) (reef mainland near)", "unreachable (at goat far) (at sheep mainland)"},
	} {
		domain, problem := edit(t, c.old, c.with)
		if got := answer(t, domain, problem); got != c.want {
			t.Errorf("with %s: got %s, want %s", c.with, got, c.want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	domain, problem := fixture(t)
	domains, problems := texttest.Forms(domain), texttest.Forms(problem)
	domains["capitals"], problems["capitals"] = strings.ToUpper(domain), problem
	domains["Latin-1 comment"], problems["Latin-1 comment"] = "; Caf\xe9\n"+domain, problem
	domains["accents"], problems["accents"] = strings.ReplaceAll(domain, "moored", "amarré"), strings.ReplaceAll(problem, "moored", "amarre\u0301")
	for name := range domains {
		if got := answer(t, domains[name], problems[name]); got != "16.5" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestUnusedRequirementsAreAccepted(t *testing.T) {
	for _, requirements := range []string{":adl", ":conditional-effects :quantified-preconditions", ":fluents :durative-actions :derived-predicates"} {
		if domain, problem := edit(t, ":strips", requirements); answer(t, domain, problem) != "16.5" {
			t.Errorf("%s changes the answer", requirements)
		}
	}
}

func TestLimitsOnAFile(t *testing.T) {
	for want, text := range map[string]io.Reader{
		"d: the file is larger than 64 MiB":                               texttest.Endless("(a)\n"),
		"d:1:10000001: there are more than 5000000 words and lists":       strings.NewReader(strings.Repeat("()", maxForms+1)),
		"d:1:1: this word is longer than 1000 bytes":                      strings.NewReader(strings.Repeat("a", 1001)),
		"d:1:2: this is not UTF-8 or UTF-16 text; save the file as UTF-8": strings.NewReader("(caf\xe9)"),
	} {
		if _, err := Read(t.Context(), File{"d", text}, File{}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFaultsAreNamedAndPlaced(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{":strips", ":open-world", "d:3:18: the requirement :open-world is not supported: kbd takes whatever :init leaves out to be false"},
		{"(not (loaded)))", "(or (loaded)))", "d:21:47: or is not supported; it belongs to :disjunctive-preconditions"},
		{"(not (loaded)))", "(not (and (loaded))))", "d:21:47: (not (and …)) is not supported; it belongs to :disjunctive-preconditions"},
		{"(not (loaded)))", "(exists (?b) (aboard ?b)))", "d:21:47: exists is not supported; it belongs to :existential-preconditions"},
		{"(not (loaded)))", "(> (total-cost) 1))", "d:21:47: > is not supported; it belongs to :numeric-fluents"},
		{"(not (loaded)))", "(= (total-cost) 1))", "d:21:47: comparing a function with = is not supported; it belongs to :numeric-fluents"},
		{"(aboard ?a) (loaded)", "(when (loaded) (loaded))", "d:22:35: when is not supported; it belongs to :conditional-effects"},
		{"(increase (total-cost) 1)", "(decrease (total-cost) 1)", "d:22:56: decrease is not supported; it belongs to :numeric-fluents"},
		{"(total-cost) 1)", "(total-cost) (* 2 3))", "d:22:79: * in a cost is not supported; it belongs to :numeric-fluents"},
		{"(total-cost) 1)", "(total-cost) -1)", "d:22:79: expected a cost: a number that isn't negative, such as 3 or 2.5, not -1"},
		{"(:action sail", "(:durative-action sail", "d:14:3: :durative-action is not supported; it belongs to :durative-actions"},
		{"- number", "- shore", "d:12:59: a function of type shore is not supported; it belongs to :object-fluents"},
		{"(moored mainland)", "(at 10 (loaded))", "p:6:5: (at TIME …) is not supported; it belongs to :timed-initial-literals"},
		{"minimize (total-cost)", "minimize (total-time)", "p:13:21: total-time is not supported in a :metric; the only metric is minimize (total-cost)"},

		{"(moored ?from) (not", "(mored ?from) (not", "d:16:25: the predicate mored is not among the domain's :predicates"},
		{"(moored ?from) (not", "(moored) (not", "d:16:24: the number of arguments of moored is 1, not 0"},
		{"(moored ?from) (not", "(moored ?x) (not", "d:16:32: ?x is not a parameter"},
		{"(?from ?to - shore)", "(?to ?to - shore)", "d:15:17: the action has the parameter ?to twice"},
		{"(:action land", "(:action board", "d:24:12: there is an action board on line 19 already"},
		{":effect", ":effects", "d:17:5: expected :parameters, :precondition or :effect, not :effects"},
		{"(define (domain", "(define (problem", "d:2:9: expected (domain NAME), not (problem …)"},
		{"(:types shore animal)", "(:types shore animal", "d:2:1: this ( is never closed"},
		{"(:types shore animal)", "(:types shore animal)))", "d:4:25: this ) closes nothing"},
		{"(:types shore animal)", strings.Repeat("(", 200), "d:4:102: brackets are nested more than 100 deep"},
		{"goat sheep - animal", "goat sheep - beast", "p:4:43: the type beast is not among the domain's :types"},
		{"(at sheep far)", "(at cow far)", "p:6:46: cow is not among the :constants or :objects"},
		{"(at sheep far)", "(at sh\x1beep far)", "p:6:46: this word has the invisible character U+001B"},
		{"(at sheep far)", "(not (at goat mainland))", "p:6:42: (at goat mainland) is said to be both true and false"},
		{"(:domain ferry)", "(:domain barge)", "p:3:12: the problem is for the domain barge, but the domain given is ferry"},
		{"(:domain ferry)", "(:domain ferry) (:init)", "p:5:3: there is a (:init …) on line 3 already"},
		{"(reef mainland far)", "", "d:17:75: the problem's :init gives no value for (distance mainland far)"},
		{"- animal", "- (either" + strings.Repeat(" animal", 65) + ")", "d:8:14: either has more than 64 types"},
		{"(not (loaded)))", strings.Repeat("(loaded)", maxPreconditions) + ")", "d:19:3: the action has more than 10000 preconditions"},
		{"5.5", "5,500", "p:10:32: expected a cost: a number that isn't negative, such as 3 or 2.5, not 5,500"},
		{"5.5", "5.1234567", "p:10:32: the cost 5.1234567 has more than 6 decimals"},
		{"5.5", "99999999999999999999", "p:10:32: the cost 99999999999999999999 is above 100000000000"},
	} {
		domain, problem := edit(t, c.old, c.with)
		_, err := read(t.Context(), domain, problem)
		if _, placed := errors.AsType[Error](err); !placed || err.Error() != c.want {
			t.Errorf("got %v\nwant %s", err, c.want)
		}
	}
}

func TestAtomsThatExcludeEachOtherAreOneVariable(t *testing.T) {
	domain, problem := fixture(t)
	p, _ := solve(t, domain, problem)
	var sizes []int64
	for _, v := range p.Variables {
		sizes = append(sizes, v.Max)
	}
	// Each animal, the ferry, and whether it is loaded.
	if !slices.Equal(sizes, []int64{4, 4, 3, 1}) {
		t.Errorf("got %+v", p.Variables)
	}
}

func TestGroundingEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := read(ctx,
		"(define (domain d) (:predicates (p)) (:action a :parameters (?a ?b ?c ?d ?e ?f) :effect (p)))",
		"(define (problem p) (:domain d) (:objects a b c d e f g h i j) (:init) (:goal (p)))")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNamesStayText(t *testing.T) {
	names := []string{"a b", "a-b", "A B", "", "and", "when", "3", "-3", "日本", ")\n(:action x", "; ?x", "total-cost", "a-b--2", "a\rb"}
	p := &planner.Problem{Unit: 1000, Goal: [][]planner.Condition{nil}}
	for i, name := range names {
		v := planner.Var(i)
		p.Variables = append(p.Variables, planner.Variable{Name: name, Max: 1, Values: []string{name, names[i/2]}})
		p.Actions = append(p.Actions, &planner.Action{Name: name, Cost: 1500, Effects: []planner.Effect{{Var: v, Value: 1}}})
		p.Goal[0] = append(p.Goal[0], is(v, 1))
	}
	x, err := Marshal(p, planner.Never)
	if err != nil {
		t.Fatal(err)
	}
	if got := answer(t, string(x.Domain), string(x.Problem)); x.Scale != 10 || got != fmt.Sprint(15*len(names)) {
		t.Errorf("the cost is %s at a scale of %d in\n%s", got, x.Scale, x.Domain)
	}
	if bytes.ContainsFunc(x.Domain, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
		t.Errorf("not all is plain ASCII in\n%s", x.Domain)
	}
}

func FuzzRead(f *testing.F) {
	domain, problem := fixture(f)
	f.Add(domain, problem)
	f.Fuzz(func(t *testing.T, domain, problem string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		p, err := read(ctx, domain, problem)
		if err != nil {
			if _, placed := errors.AsType[Error](err); !placed && ctx.Err() == nil && !errors.Is(err, ErrTooLarge) {
				t.Errorf("an error without a place: %v", err)
			}
			return
		}
		task, err := p.Task()
		if err != nil {
			t.Fatal(err)
		}
		planner.Search(ctx, task, planner.Options{})
	})
}
