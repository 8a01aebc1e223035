package model

import "fmt"

// EffectKind tells effects apart. The order of its constants means nothing.
//
// Each kind is described once, in effectKinds. Only the compiler and the two evaluators,
// in sim and ground, switch on it, and the linter makes those switches list every kind.
// Analyses ask for an effect's traits instead.
type EffectKind uint8

// The kinds of effect, with the fields of [Effect] that each uses.
const (
	Set       EffectKind = iota // Who.Attribute = Value
	Add                         // Who.Attribute += Value
	Move                        // Who goes to To.
	Supply                      // The portion goes from From to To.
	Create                      // The portion comes to be in To.
	Discard                     // The portion is taken out of From, and is gone.
	Mix                         // What From holds of Class's ingredients becomes Class.
	Destroy                     // Who is removed.
	Transform                   // Who becomes a Class.
	Attach                      // Who becomes a part of To.
	Detach                      // Who stops being a part, and goes to To.
	Relate                      // Who is related to To by Index.
	Unrelate                    // Who is no longer.
	Perform                     // At the next tick, Who does the action Index to To.
	Flow                        // Value of Attribute goes from From to To, as far as there is some and there is room.
	Shift                       // Who moves by Offset, or else by Value metres straight away from From.
	Raise                       // Who sets off the trigger Index against To, if there is one, with the strength Value.
	SetValue                    // Relation from Who to To = Value
	AddValue                    // Relation from Who to To += Value
	Tell                        // To learns what Who remembers of the incident Index.
	Ask                         // Who asks To for the goal Index, for Bound.

	If     // Do if Value holds, and otherwise Else.
	Chance // Do with the chance Value, and otherwise Else.
	OneOf  // At most one of Do, which are each a Chance.
	Each   // Do for each Member of Class that is in From or within Value, and fits Where.
	After  // Do, once Delay has passed.
)

// EffectInfo describes a kind of effect. What an effect reads is its [Effect.Exprs].
type EffectInfo struct {
	// Key names it in a file. Required is another key that it needs, if there is one,
	// and Optional has those that it may have, with spaces between them.
	Key, Required, Optional string
	Subject                 Subject
	Traits                  EffectTraits
	// Estimate completes "the planner can only estimate …". It is empty if plans follow the effect exactly.
	Estimate string
}

var effectKinds = [...]EffectInfo{
	Set:       {Key: "=", Subject: OnWho, Traits: Sets},
	Add:       {Key: "+=", Subject: OnWho, Traits: Adds | AsRate},
	Move:      {Key: "move", Required: "to", Optional: "into", Subject: OnWho, Traits: Moves | Takes},
	Supply:    {Key: "supply", Optional: "quantity where from to into", Subject: OnPortion, Traits: Moves | AsRate},
	Create:    {Key: "create", Optional: "quantity random to into", Subject: OnPortion, Traits: Creates | AsRate},
	Discard:   {Key: "consume", Optional: "quantity where from", Subject: OnPortion, Traits: Removes | AsRate},
	Mix:       {Key: "mix", Optional: "in", Subject: OnMixture, Traits: Creates | Removes, Estimate: "how much is mixed"},
	Destroy:   {Key: "destroy", Subject: OnWho, Traits: Removes | Takes},
	Transform: {Key: "transform", Required: "into", Subject: OnWho, Traits: Transforms},
	Attach:    {Key: "attach", Required: "to", Subject: OnWho, Traits: Moves | Takes},
	Detach:    {Key: "detach", Optional: "to", Subject: OnWho, Traits: Moves | Detaches | Takes},
	Relate:    {Key: "relate", Subject: OnWho, Traits: Relates},
	Unrelate:  {Key: "unrelate", Subject: OnWho, Traits: Unrelates},
	Perform:   {Key: "perform", Required: "target", Optional: "by", Traits: Performs, Estimate: "a plan that waits for this reaction"},
	Flow:      {Key: "flow", Required: "quantity", Optional: "from to up_to", Subject: OnFromAndTo, Traits: Flows | AsRate, Estimate: "how much flows"},
	Shift: {
		Key: "shift", Optional: "offset away from", Subject: OnWho, Traits: Shifts,
		Estimate: "a plan with this effect, and doesn't follow where things are shifted to",
	},
	Raise: {
		Key: "raise", Optional: "by target strength", Traits: Raises,
		Estimate: "a plan with this effect, and doesn't count on what context events do",
	},
	SetValue: {Key: "()=", Subject: OnWho, Traits: Values},
	AddValue: {Key: "()+=", Subject: OnWho, Traits: Values | AsRate},
	Tell:     {Key: "tell", Optional: "by target", Subject: OnWho, Traits: Tells},
	Ask:      {Key: "ask", Optional: "by target for", Traits: Asks, Estimate: "a plan with this effect, and doesn't count on what another does when asked"},
	If:       {Key: "if", Required: "do", Optional: "else", Traits: Nests | Tests},
	Chance:   {Key: "chance", Required: "do", Optional: "else", Traits: Nests, Estimate: "what is left to chance, and takes it to succeed"},
	OneOf:    {Key: "one_of", Traits: Nests | PicksOne, Estimate: "what is left to chance"},
	Each:     {Key: "each", Required: "do", Optional: "in within where", Traits: Nests | Loops},
	After:    {Key: "after", Required: "do", Traits: Nests | Delays, Estimate: "a plan that waits for this delayed effect"},
}

// Subject says which of an effect's fields name what it changes.
type Subject uint8

// The subjects.
const (
	OnNothing   Subject = iota // It only leads to other effects.
	OnWho                      // The instance Who.
	OnPortion                  // The Portion, which leaves From and arrives in To where those are set.
	OnMixture                  // Class, which is created, and its ingredients, which are removed.
	OnFromAndTo                // The instances From and To.
)

// EffectTraits is a set of things that are true of a kind of effect.
type EffectTraits uint32

// What an effect does. Every kind has at least one of these.
const (
	Sets       EffectTraits = 1 << iota // It writes Value to Attribute.
	Adds                                // It adds Value to Attribute.
	Flows                               // It takes Value from one instance's Attribute and adds it to another's.
	Moves                               // It gives its subject another holder.
	Shifts                              // It gives its subject another position in its space.
	Creates                             // It makes things of Class.
	Removes                             // It takes its subject out of the world.
	Transforms                          // It gives its subject the class Class.
	Relates                             // It makes the relation Index to To.
	Unrelates                           // It ends that relation.
	Performs                            // It sets off the services for the action Index.
	Raises                              // It sets off the context events for the trigger Index.
	Values                              // It changes the value of Relation from Who to To.
	Tells                               // It adds to what To remembers.
	Asks                                // It hands To a goal.
	Nests                               // It holds other effects, in Do and Else.

	// The rest refine those.

	Tests    // Value is a condition, which chooses between Do and Else.
	Loops    // Do happens for each Member of Class.
	Delays   // Do happens after Delay.
	PicksOne // Do holds alternatives.
	Detaches // What it moves is a part, which comes loose.
	Takes    // Nobody else can use its subject afterwards, so agents claim that first and respect its owner.
	AsRate   // It can be spread over time. A portion has to be an amount of a substance for that.
)

// EffectKinds lists every kind.
func EffectKinds() []EffectKind { return indexes[EffectKind](len(effectKinds)) }

func indexes[T ~uint8](n int) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = T(i)
	}
	return all
}

// Info describes the kind.
func (k EffectKind) Info() *EffectInfo { return &effectKinds[k] }

func (k EffectKind) String() string { return k.Info().Key }

// Unhandled is what to panic with on meeting a kind of effect or an operator that the
// code has no case for. No file can cause that, only an unfinished change to the engine.
func Unhandled[T EffectKind | Op](kind T) string {
	return fmt.Sprintf("no case for the %T %[1]d, %[1]q", kind)
}

// Has reports whether the effect has any of the traits.
func (e *Effect) Has(traits EffectTraits) bool { return effectKinds[e.Kind].Traits&traits != 0 }

// Subject says which of the effect's fields name what it changes.
func (e *Effect) Subject() Subject { return effectKinds[e.Kind].Subject }

// IsAssignment reports whether the effect changes Who's Attribute by Value alone.
func (e *Effect) IsAssignment() bool { return e.Has(Sets | Adds) }

// IsControlFlow reports whether the effect only applies others, at once and without chance.
func (e *Effect) IsControlFlow() bool { return e.Has(Tests | Loops) }

// Destroys reports whether the effect removes the instance Who.
func (e *Effect) Destroys() bool { return e.Has(Removes) && e.Subject() == OnWho }

// Spawns reports whether the effect creates its portion out of nothing.
func (e *Effect) Spawns() bool { return e.Has(Creates) && e.Subject() == OnPortion }

// isRate reports whether the effect can be spread over time.
func (e *Effect) isRate() bool {
	return e.Has(AsRate) && (e.Subject() != OnPortion || e.Class != nil && e.Class.Unit != nil && !e.All)
}
