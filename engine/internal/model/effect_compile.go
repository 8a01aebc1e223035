package model

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// effectCompiler compiles lists of effects.
type effectCompiler struct {
	m        *Model
	problems *world.Problems
	read     *reader
	exprs    *exprCompiler
	uses     *useChecker
}

func (c *effectCompiler) compile(decls []*world.Effect, in scope) (effects []*Effect) {
	for _, decl := range decls {
		if kind, ok := c.kindOf(decl); ok {
			if e := c.effect(kind, decl, in); e != nil {
				e.Pos, effects = decl.Pos, append(effects, e)
			}
		}
	}
	c.checkOrder(effects)
	return effects
}

// effectKeys has the key of each field of a [world.Effect], or "" for one that has none.
var effectKeys = func() (keys []string) {
	for field := range reflect.TypeFor[world.Effect]().Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("world"), ",")
		if option == "short" {
			key = Set.Info().Key
		}
		keys = append(keys, key)
	}
	return keys
}()

// givenKeys lists the keys that an effect was written with.
func givenKeys(d *world.Effect) (keys []string) {
	fields := reflect.ValueOf(d).Elem()
	for i, key := range effectKeys {
		field := fields.Field(i)
		if text, ok := field.Addr().Interface().(*world.Text); key != "" && (ok && text.IsSet() || !ok && !field.IsZero()) {
			keys = append(keys, key)
		}
	}
	return keys
}

// kindOf finds which effect is meant, and checks that its keys belong to it. Every assignment counts as Set.
func (c *effectCompiler) kindOf(d *world.Effect) (EffectKind, bool) {
	keys := givenKeys(d)
	kinds := slices.DeleteFunc(EffectKinds(), func(k EffectKind) bool { return !slices.Contains(keys, k.Info().Key) })
	if len(kinds) != 1 {
		var verbs []string
		for _, info := range effectKinds {
			if info.Key != Set.Info().Key && slices.Contains(effectKeys, info.Key) {
				verbs = append(verbs, info.Key)
			}
		}
		c.problems.Addf(d.Pos, "an effect is an assignment, or has exactly one of %s", strings.Join(verbs, ", "))
		return 0, false
	}
	info := kinds[0].Info()
	for _, key := range keys {
		if key != info.Key && key != info.Required && !slices.Contains(strings.Fields(info.Optional), key) {
			c.problems.Addf(d.Pos, "%s doesn't take the key %s", info.Key, key)
		}
	}
	if info.Required != "" && !slices.Contains(keys, info.Required) {
		c.problems.Addf(d.Pos, "%s needs the key %s", info.Key, info.Required)
		return 0, false
	}
	return kinds[0], true
}

func (c *effectCompiler) effect(kind EffectKind, d *world.Effect, in scope) *Effect {
	owner, actor := role(in.service.Owner), role(Actor)
	if in.service.IsAutomatic() {
		actor = owner
	}
	or := func(t world.Text, absent *Expr) *Expr {
		if t.IsSet() {
			return c.exprs.thing(t, in)
		}
		return absent
	}
	e := &Effect{Kind: kind}
	if !e.Has(Transforms) && d.Into.IsSet() {
		e.Into = d.Into.Value
		c.exprs.builder(world.Text{}, scope{}).memberName(OpStowed, d.Into)
	}
	//exhaustive:enforce
	switch kind {
	case Set, Add, SetValue, AddValue:
		return c.assignment(d.Assign, in)
	case Move:
		e.Who, e.To = c.exprs.thing(d.Move, in), c.exprs.thing(d.To, in)
	case Supply:
		e.Portion, e.From, e.To = c.portion(d.Supply, d.Quantity, d.Where, in), or(d.From, owner), or(d.To, actor)
		if in.service.IsAutomatic() && !d.To.IsSet() && !d.From.IsSet() {
			c.problems.Addf(d.Pos, "supply needs a to here, since there is no actor")
		}
	case Create:
		e.Portion, e.To, e.Random = c.portion(d.Create, d.Quantity, world.Text{}, in), or(d.To, actor), c.read.flag("random", d.Random, false)
		if e.All {
			c.problems.Addf(d.Quantity.Pos, "all is for what is there already")
		}
	case Discard:
		e.Portion, e.From = c.portion(d.Consume, d.Quantity, d.Where, in), or(d.From, owner)
	case Mix:
		if e.Class, e.From = c.read.item(d.Mix), or(d.In, owner); e.Class != nil && len(e.Class.Ingredients) == 0 {
			c.problems.Addf(d.Mix.Pos, "%s lists no ingredients", e.Class.Name)
		}
	case Destroy:
		e.Who = c.exprs.thing(d.Destroy, in)
	case Transform:
		e.Who, e.Class = c.exprs.thing(d.Transform, in), c.read.solid(d.Into)
	case Attach:
		e.Who, e.To = c.exprs.thing(d.Attach, in), c.exprs.thing(d.To, in)
	case Detach:
		e.Who, e.To = c.exprs.thing(d.Detach, in), or(d.To, nil)
	case Relate, Unrelate:
		r := slices.Concat(d.Relate, d.Unrelate)
		if len(r) != 3 {
			c.problems.Addf(d.Pos, "a relation is [source, type, target], not a list of %d", len(r))
			return nil
		}
		e.Who, e.Index, e.To = c.exprs.thing(r[0], in), c.m.Relation(r[1].Value), c.exprs.thing(r[2], in)
		c.uses.relationsMade[e.Index] = true
	case Perform:
		e.Index, e.Who, e.To = c.read.action(d.Perform), or(d.By, owner), c.exprs.thing(d.Target, in)
	case Flow:
		e.From, e.To = or(d.From, owner), or(d.To, actor)
		return c.flow(e, d, in)
	case Shift:
		e.Who, e.From = c.exprs.thing(d.Shift, in), or(d.From, nil)
		c.shift(e, d, in)
	case Raise:
		c.m.Triggers.Find("stimulus", d.Raise, c.problems)
		e.Index, _ = c.m.Triggers.Index(d.Raise.Value)
		e.Who, e.To, e.Value = or(d.By, owner), or(d.Target, nil), c.exprs.optional(d.Strength, constant(Number, One), in)
	case Tell:
		e.Index, e.Who, e.To = c.read.incident(d.Tell), or(d.By, actor), or(d.Target, owner)
	case Ask:
		e.Who, e.To = or(d.By, actor), or(d.Target, owner)
		c.ask(e, d, in)
	case If, Chance, OneOf, Each, After:
		c.nested(e, d, in)
	default:
		panic(Unhandled(kind))
	}
	return e
}

func (c *effectCompiler) flow(e *Effect, d *world.Effect, in scope) *Effect {
	if e.Attribute = c.m.Attributes.Find("attribute", d.Flow, c.problems); e.Attribute == nil {
		return nil
	} else if e.Attribute.Type != Number {
		c.problems.Addf(d.Flow.Pos, "only a number can flow, and %s is %s", e.Attribute.Name, e.Attribute.Type)
	} else if in.service.IsAutomatic() && !d.To.IsSet() && !d.From.IsSet() {
		c.problems.Addf(d.Pos, "flow needs a to here, since there is no actor")
	}
	for _, end := range []*Expr{e.From, e.To} {
		c.exprs.builder(world.Text{}, in).noteUse(end, e.Attribute, d.Flow.Pos, true)
	}
	if in.unit = e.Attribute.Unit; d.UpTo.IsSet() {
		e.UpTo = c.exprs.compile(d.UpTo, Number, in)
	}
	in.difference = true
	e.Value = c.exprs.compile(d.Quantity, Number, in)
	return e
}

func (c *effectCompiler) shift(e *Effect, d *world.Effect, in scope) {
	in.unit = Metre
	switch {
	case len(d.Offset) == len(Point{}) && !d.Away.IsSet() && e.From == nil:
		for _, t := range d.Offset {
			e.Offset = append(e.Offset, c.exprs.compile(t, Number, in))
		}
	case d.Offset == nil && d.Away.IsSet() && e.From != nil:
		e.Value = c.exprs.compile(d.Away, Number, in)
	default:
		c.problems.Addf(d.Pos, "shift takes an offset of three numbers, or else a distance under away and an instance under from")
	}
}

func (c *effectCompiler) chance(t world.Text, in scope) *Expr {
	e := c.exprs.compile(t, Number, in)
	if e.Op == OpConstant && (e.Value < 0 || e.Value > One) {
		c.problems.Addf(t.Pos, "a chance is from 0 to 1, not %s", t.Value)
	}
	return e
}

// nested compiles an effect that holds others.
func (c *effectCompiler) nested(e *Effect, d *world.Effect, in scope) {
	switch e.Kind {
	case If:
		e.Value = c.exprs.compile(d.If, Boolean, in)
	case Chance:
		e.Value = c.chance(d.Chance, in)
	case After:
		e.Delay = c.m.Ticks(c.read.interval(d.After))
	case Each:
		if d.In.IsSet() {
			e.From = c.exprs.thing(d.In, in)
		}
		if d.Within.IsSet() {
			metres := in
			metres.unit = Metre
			e.Value = c.exprs.compile(d.Within, Number, metres)
		}
		in, e.Member = in.withIt(), It
		e.Class, e.Where = c.exprs.members(d.Each, d.Where, in)
	case OneOf:
		e.Do = c.compile(d.OneOf, in)
		var sum Value
		for _, outcome := range e.Do {
			if outcome.Kind != Chance || outcome.Else != nil {
				c.problems.Addf(outcome.Pos, "each of one_of has a chance and a do, and nothing else")
			} else if outcome.Value.Op == OpConstant {
				sum += outcome.Value.Value
			}
		}
		if sum > One+Value(len(e.Do)) {
			c.problems.Addf(d.Pos, "these chances add up to %v, which is more than 1", sum)
		}
		return
	default:
		panic(Unhandled(e.Kind))
	}
	e.Do, e.Else = c.compile(d.Do, in), c.compile(d.Else, in)
}

func (c *effectCompiler) portion(class, quantity, where world.Text, in scope) Portion {
	p := Portion{All: quantity.Value == "all"}
	if c.m.Families.Get(class.Value) == nil && c.read.item(class) == nil {
		return p
	}
	if p.Class, p.Where = c.exprs.members(class, where, in.withIt()); p.Class == nil || p.All {
		return p
	}
	if number, unit := splitQuantity(quantity.Value); number != "" && !strings.Contains(unit, "/") || !quantity.IsSet() {
		p.Quantity = c.read.grains("quantity", quantity, p.Class, 1)
	} else {
		in.unit = p.Class.Unit
		p.Formula = c.exprs.compile(quantity, Number, in)
	}
	return p
}
