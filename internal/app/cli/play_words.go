package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/textfile"
)

// words cuts a name or a line into lower-case words, so that `iron key` is `Iron_Key`.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`_-.,;:!?#'"/\()[]`, r)
	})
}

// lessLeading drops some words from the start.
func lessLeading(typed []string, drop ...string) []string {
	for len(typed) > 0 && slices.Contains(drop, typed[0]) {
		typed = typed[1:]
	}
	return typed
}

// likeness is how well typed words fit a name; more is better.
type likeness int

const (
	unlike likeness = iota
	misspelt
	begun
	partly // Each is one of the name's words.
	byKind // They are the name of its class or concept.
	exactly
)

func likenessOf(typed []string, name string) likeness {
	parts := words(name)
	if strings.Join(typed, "") == strings.Join(parts, "") {
		return exactly
	}
	worst := partly
	for _, word := range typed {
		best := unlike
		for _, part := range parts {
			switch {
			case word == part:
				best = partly
			case len(word) > 1 && strings.HasPrefix(part, word):
				best = max(best, begun)
			case slip(word, part):
				best = max(best, misspelt)
			}
		}
		worst = min(worst, best)
	}
	return worst
}

// slip reports whether a word is another but for a wrong letter or two swapped ones.
// With another first letter or other digits it is another word: kill isn't fill, nor mug3 mug1.
func slip(word, meant string) bool {
	digits := func(s string) string { return strings.TrimFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }) }
	if len(word) < 3 || len(meant) < 4 || len(word) > 2*len(meant) || unicode.IsDigit(rune(word[0])) ||
		word[0] != meant[0] && word[0] != meant[1] || digits(word) != digits(meant) {
		return false
	}
	edits, _ := textfile.Edits(word, meant)
	return edits == 1 || edits == 2 && len(word) > 7
}

// find lists the things that fit typed words best, the nearest first. What the actor
// can't get at is found only by its id.
func (g *game) find(typed []string) (found []engine.Instance, best likeness) {
	if len(typed) > 1 {
		typed = lessLeading(typed, "the", "a", "an", "my", "some")
	}
	if len(typed) == 0 {
		return nil, unlike
	}
	all, _ := g.world.Instances(engine.InstanceQuery{At: g.self().At, Stock: true}) // It names nothing that could be unknown.
	near := map[string]bool{}
	for _, inst := range g.around(engine.InstanceQuery{}) {
		near[inst.ID] = true
	}
	pronoun := map[string]string{"me": g.actor, "myself": g.actor, "it": g.it}[strings.Join(typed, " ")]
	for _, inst := range all {
		like := likenessOf(typed, inst.ID)
		if inst.ID == pronoun {
			like = exactly
		} else if like != exactly && !near[inst.ID] {
			continue
		}
		concept, _, _ := strings.Cut(inst.Concept, ".")
		like = max(like, min(byKind, max(likenessOf(typed, inst.Class), likenessOf(typed, concept))))
		if like > best {
			found, best = nil, like
		}
		if like == best && like != unlike {
			found = append(found, inst)
		}
	}
	return found, best
}

// some is find, with an error in place of nothing.
func (g *game) some(typed []string) ([]engine.Instance, error) {
	if len(typed) == 0 {
		return nil, errors.New("say which thing; look lists them")
	}
	found, _ := g.find(typed)
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no %q here; look lists what there is", strings.Join(typed, " "))
	}
	return found[:min(len(found), maxShown)], nil
}

// one takes the nearest of the things that fit, if they are all of one class.
func (g *game) one(typed []string) (engine.Instance, error) {
	found, err := g.some(typed)
	if err != nil {
		return engine.Instance{}, err
	}
	return found[0], alike(found)
}

func alike(things []engine.Instance) error {
	var ids []string
	classes := map[string]bool{}
	for _, inst := range things {
		if !classes[inst.Class] {
			ids, classes[inst.Class] = append(ids, inst.ID), true
		}
	}
	if len(ids) > 1 {
		return fmt.Errorf("which do you mean: %s?", strings.Join(ids, " or "))
	}
	return nil
}

var errNoAction = errors.New("no action of this world, and no thing here")

// actionOf reads the action, which may be of several words, off a line. For `use` it
// gives none, which stands for whatever the thing is good for.
func (g *game) actionOf(typed []string) (action string, rest []string, err error) {
	if len(typed) == 0 {
		return "", nil, errors.New("say an action and a thing, as in: open door")
	}
	for _, name := range g.actions {
		parts, last := words(name), len(typed)-1
		switch n := len(parts); {
		case n == 0 || n > len(typed) || n <= len(words(action)):
		case slices.Equal(parts, typed[:n]):
			action, rest = name, typed[n:]
		case n == 2 && parts[0] == typed[0] && parts[1] == typed[last]: // As in: pick the key up.
			action, rest = name, typed[1:last]
		}
	}
	if action != "" {
		return action, rest, nil
	}
	if typed[0] == "use" {
		return "", typed[1:], nil
	}
	if g.services[typed[0]] != "" {
		return g.services[typed[0]], typed[1:], nil
	}
	guesses := slices.DeleteFunc(slices.Clone(g.actions), func(name string) bool {
		return len(typed[0]) < 3 || !strings.HasPrefix(name, typed[0]) && !slip(typed[0], name)
	})
	if len(guesses) == 1 {
		return guesses[0], typed[1:], nil
	}
	for name := range g.commands() {
		if slip(typed[0], name) {
			guesses = append(guesses, name)
		}
	}
	if slices.Sort(guesses); len(guesses) > 0 {
		return "", nil, fmt.Errorf("%q is %w; did you mean %s?", typed[0], errNoAction, strings.Join(guesses, " or "))
	}
	if things, _ := g.find(typed[len(typed)-1:]); len(things) > 0 {
		return "", nil, fmt.Errorf("%q is %w; type %s to see what can be done with it", typed[0], errNoAction, things[0].ID)
	}
	return "", nil, fmt.Errorf("%q is %w; type actions, look or help", typed[0], errNoAction)
}

var (
	beforeTool   = []string{"with", "using"}
	beforeTarget = []string{"on", "onto", "in", "into", "to", "at", "from"}
)

// parties reads `TARGET`, `TARGET with TOOL` or `TOOL on TARGET`.
func (g *game) parties(action string, typed []string) (targets, tools []engine.Instance, err error) {
	if found, how := g.find(typed); how == exactly {
		return found, nil, nil
	}
	target, tool := lessLeading(typed, slices.Concat(beforeTarget, beforeTool)...), []string(nil)
	for i, word := range target {
		if slices.Contains(beforeTool, word) {
			target, tool = target[:i], target[i+1:]
			break
		} else if word == "from" {
			return g.fromParties(action, target[:i], target[i+1:])
		} else if slices.Contains(beforeTarget, word) {
			target, tool = target[i+1:], target[:i]
			break
		}
	}
	if targets, err = g.some(target); err == nil && tool != nil {
		tools, err = g.some(tool)
	}
	return targets, tools, err
}

// anywhere is what a thing may be said to come from without that being a thing.
var anywhere = []string{"floor", "ground", "room", "here", "there", "inventory"}

// fromParties reads `take key from shelf`, where the one holds the other, and
// `fill mug from keg`, where the actor holds a tool for that action on the other.
func (g *game) fromParties(action string, first, second []string) (targets, tools []engine.Instance, err error) {
	things, err := g.some(first)
	if i := slices.IndexFunc(second, func(word string) bool { return slices.Contains(beforeTool, word) }); i >= 0 && err == nil {
		tools, err = g.some(second[i+1:])
		second = second[:i]
	}
	if err != nil || slices.Contains(anywhere, strings.Join(lessLeading(second, "the", "my"), " ")) {
		return things, tools, err
	}
	sources, err := g.some(second)
	if err != nil {
		return nil, nil, err
	}
	var held []engine.Instance
	for _, thing := range things {
		if slices.ContainsFunc(sources, func(source engine.Instance) bool { return thing.In == source.ID }) {
			targets = append(targets, thing)
		} else if thing.In == g.actor {
			held = append(held, thing)
		}
	}
	switch {
	case targets != nil:
		return targets, tools, nil
	case held == nil:
		return nil, nil, fmt.Errorf("%s is not in or on %s, and you don't hold it", things[0].ID, sources[0].ID)
	}
	if offers, _ := g.choose(action, sources, held); tools == nil && len(offers) > 0 && offers[0].Service != "" {
		return sources, held, nil
	}
	return held, tools, nil
}

// interpret reads a line as an action. It gives one offer that is possible, or else the
// refusals for the likeliest target.
func (g *game) interpret(typed []string) ([]engine.Offer, error) {
	action, rest, err := g.actionOf(typed)
	if err != nil {
		return nil, err
	}
	if len(rest) == 0 && action != "" {
		targets := g.around(engine.InstanceQuery{Action: action, Limit: new(maxShown)})
		if len(targets) == 0 {
			targets = []engine.Instance{g.self()}
		}
		return g.choose(action, targets, nil)
	}
	targets, tools, err := g.parties(action, rest)
	if err != nil {
		return nil, err
	}
	return g.choose(action, targets, tools)
}

// choose takes, of the things that a line could mean, those for which it makes most sense.
func (g *game) choose(action string, targets, tools []engine.Instance) (best []engine.Offer, err error) {
	if tools == nil {
		tools = []engine.Instance{{}}
	}
	var equals []engine.Instance
	most := -1
	for _, target := range targets {
		for _, tool := range tools {
			offers, err := g.world.Actions(engine.ActionQuery{Actor: g.actor, Action: action, Target: target.ID, With: tool.ID, Refused: true})
			if err != nil {
				return nil, err
			}
			if len(offers) == 0 {
				offers = []engine.Offer{{Step: engine.Step{Action: "use", Target: target.ID, With: tool.ID}, Why: "it has no service for that"}}
			}
			slices.SortStableFunc(offers, func(a, b engine.Offer) int { return promise(b) - promise(a) })
			if p := promise(offers[0]); p > most {
				best, most, equals = offers, p, []engine.Instance{target}
			} else if p == most {
				equals = append(equals, target)
			}
		}
	}
	if !best[0].Possible {
		return best, nil
	}
	for _, other := range best[1:] {
		if action == "" && promise(other) == most && other.Action != best[0].Action {
			return nil, fmt.Errorf("which do you mean: %s or %s?", best[0].Step, other.Step)
		}
	}
	return best[:1], alike(equals)
}

// promise ranks offers: useful, possible, refused, and with no service at all.
func promise(o engine.Offer) (rank int) {
	for _, has := range []bool{o.Useful, o.Possible, o.Service != ""} {
		if has {
			rank++
		}
	}
	return rank
}

// complete extends a line's last word as far as the names that it could be agree.
func (g *game) complete(line string) string {
	start := strings.LastIndex(line, " ") + 1
	var names []string
	for _, inst := range g.around(engine.InstanceQuery{}) {
		names = append(names, inst.ID)
	}
	if start == 0 || line[:start] == "why " {
		names = slices.AppendSeq(append(names, g.actions...), maps.Keys(g.commands()))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, line[start:]) || printable(name) != name })
	if len(names) == 0 {
		return line
	}
	first, last := []rune(slices.Min(names)+" "), []rune(slices.Max(names)+" ")
	n := 0
	for n < min(len(first), len(last)) && first[n] == last[n] {
		n++
	}
	return line[:start] + string(first[:n])
}
