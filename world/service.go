package world

// Service is something that a class offers.
type Service struct {
	Name Text `world:",key"`
	// What an actor does to the owner to set it off. With none, it is automatic.
	Action Text `world:"action"`
	// A class. The actor must hold one, which becomes tool.
	With Text `world:"with"`
	// A class. The actor must hold the owner, and uses it on one of those, which becomes target.
	Target Text `world:"target"`
	// A condition on self, actor, tool and named instances.
	When Text `world:"when"`
	// The times of day at which it works, as in 9:00-12:00, 13:00-17:00. Default: all.
	Hours Text `world:"hours"`
	// Other services of the owner's that have to come first, in order, each time: [beans and water, grind]. One out of
	// its turn starts the sequence again. The owner has a flag for each, such as self.brew_after_grind.
	After []Text `world:"after"`
	// How often it works in all, for each owner. The owner has an attribute for that, such as self.steep_times_left.
	Times Text `world:"times"`
	// What has to be at hand. The oldest things go first, and a demand for apples picks before one for fruit.
	Demands []*Demand `world:"demands"`
	// How long the actor is busy first. The requirements are checked again afterwards.
	Takes Text `world:"takes"`
	// For planning: a number or a formula. Default 1.
	Cost Text `world:"cost"`
	// An actor within so many metres, in the same space, acts from where it stands. Default 0.
	Reach Text `world:"reach"`
	// How many actors can use it at once.
	Slots Text `world:"slots"`
	// Actions by which an agent undoes it once its plan no longer needs it, as close does open. If the service takes its
	// owner away, they are tried on the former holder first, and what lay on the floor is carried back.
	Afterwards []Text `world:"afterwards"`
	// Makes it hold the owner as well as the actor. It is the priority that this has for the owner, who refuses
	// or breaks off for anything more urgent: a number or a formula.
	Together Text `world:"together"`
	// The game's name for an animation. It comes with the action's events or, for an automatic service, when that starts
	// and stops.
	Animation Text `world:"animation"`
	// The game's name for a sound. It comes with the same events as the animation.
	Sound Text `world:"sound"`
	// The game's name for a model. It comes with the same events as the animation.
	Model Text `world:"model"`
	// How long the actor goes on using it: a time, until_stopped or forever. The use also ends when the actor walks away
	// or the owner is moved, though what the actor holds goes along. With forever, only the removal of either ends it.
	Lasts Text `world:"lasts"`
	// A condition that a use ends without.
	While Text `world:"while"`
	// Changes to attributes, also under if and each, that are undone when the use ends or the automatic service stops.
	// Formulas are worked out again every tick.
	During []*Effect `world:"during"`
	// The interval at which do happens, for as long as the use lasts or the automatic service's requirements hold. For an
	// automatic service the default is every tick.
	Every Text `world:"every"`
	// Makes do a list of rates, spread evenly over this time: +=, -=, flows and amounts of substances. A rate makes do
	// with what is left and with the room that there is.
	Per Text `world:"per"`
	// How likely it is that do happens, and not else. It may be a formula.
	Chance Text `world:"chance"`
	// Effects, in order. The demands and the effects apply all or none. An effect is a line that changes an attribute or
	// a valued relation by =, += or -=, such as actor.thirst -= 60, or a mapping. Where it names an instance, it takes an
	// id or an expression.
	Do []*Effect `world:"do"`
	// The effects if the chance fails.
	Else []*Effect `world:"else"`
	// The effects however the chance falls. The demands are taken either way too.
	Always []*Effect `world:"always"`
}

// Demand is what a service needs to be at hand.
type Demand struct {
	Pos Pos `world:",pos"`
	// The class or family of what is needed.
	Class Text `world:"class"`
	// The one instance that is needed, in place of a class.
	Instance Text `world:"instance"`
	// A condition on each thing, it.
	Where Text `world:"where"`
	// How many or how much. Default 1.
	Quantity Text `world:"quantity"`
	// Who has to hold it: actor (default) or self.
	From Text `world:"from"`
	// What becomes of it: transfer to the owner (default), consume or keep.
	Fate Text `world:"fate,word"`
}

// Effect is one change that a service makes. It has exactly one of the fields
// from Assign to After, and those of the rest that go with that. Assign is the
// form that is written as a bare line, such as `actor.thirst -= 60`.
type Effect struct {
	Pos    Pos  `world:",pos"`
	Assign Text `world:",short"`
	// {move: self, to: actor} moves an instance to another holder or space, where it lands at the actor's feet. It is
	// impossible if the thing is there already, or would go into itself.
	Move Text `world:"move"`
	// {supply: soda, quantity: 1, from: self, to: actor} hands over stock of a class, and is impossible without it.
	Supply Text `world:"supply"`
	// {create: log, quantity: 1, to: actor} makes new things of a class. An automatic service's go to self by default.
	Create Text `world:"create"`
	// {consume: oil, quantity: 0.1 l, from: self} uses up stock of a class.
	Consume Text `world:"consume"`
	// {mix: potion, in: self} turns ingredients into as much of a mixture as their shares allow.
	Mix Text `world:"mix"`
	// {destroy: self} removes an instance. It drops what it held, and its relations, claims and uses end.
	Destroy Text `world:"destroy"`
	// {transform: self, into: adult} gives an instance another class. It keeps its id, attributes, contents and
	// relations, gets the parts that the new class adds, and drops what it has no room for.
	Transform Text `world:"transform"`
	// {attach: tool, to: self} makes an instance a part of another, if the whole lacks one.
	Attach Text `world:"attach"`
	// {detach: self, to: actor} takes a part off. By default it then lies beside the whole.
	Detach Text `world:"detach"`
	// {relate: [actor, owns, self]} makes a relation.
	Relate []Text `world:"relate"`
	// {unrelate: [actor, owns, self]} ends a relation.
	Unrelate []Text `world:"unrelate"`
	// {perform: hit, by: self, target: actor} has an action done at the next tick, as a reaction. It takes no walk, time
	// or tool, and whoever does it needn't be able to.
	Perform Text `world:"perform"`
	// {flow: fuel, quantity: 5 l, from: self, to: actor} carries some of a number from one instance to another, as far as
	// both ranges and up_to allow. It is impossible if none can be carried.
	Flow Text `world:"flow"`
	// {shift: self, offset: [1, 0, 0]} or {shift: self, away: 2 m, from: actor} moves an instance within its space, out
	// of any holder. Each length may be a formula.
	Shift Text `world:"shift"`
	// {raise: hit, by: self, target: actor, strength: 1} sets off a stimulus of context events.
	Raise Text `world:"raise"`
	// {tell: theft} has the actor pass on to the owner what it remembers of an incident.
	Tell Text `world:"tell"`
	// {ask: fetch, for: {friend: actor}} has the actor hand a goal to the owner, who may decline.
	Ask Text `world:"ask"`
	// {if: condition, do: […], else: […]} chooses by a condition.
	If Text `world:"if"`
	// {chance: 0.9, do: […], else: […]} chooses by chance, which may be a formula.
	Chance Text `world:"chance"`
	// {one_of: [{chance: 0.2, do: […]}, …]} lists outcomes, of which at most one happens.
	OneOf []*Effect `world:"one_of"`
	// {each: person, within: 10, do: […]} applies effects for every instance and item of stock, it, of a class or a
	// material. Without within or in, those may be anywhere. One that lacks an attribute to be assigned is passed over.
	Each Text `world:"each"`
	// {after: 2s, do: […]} applies effects later, as a step of its own.
	After Text `world:"after"`

	// For supply, create, consume and flow: a number, a formula or all.
	Quantity Text `world:"quantity"`
	// For create: true makes each thing of a subclass picked by chance.
	Random Text `world:"random"`
	// For supply, consume and flow: who gives. For shift: what it moves away from.
	From Text `world:"from"`
	// For move, supply, create, attach, detach and flow: who receives.
	To Text `world:"to"`
	// For transform: the new class. For move, supply and create: one of the receiver's inventories.
	Into Text `world:"into"`
	// For perform, raise, tell and ask: who does it.
	By Text `world:"by"`
	// For perform, raise, tell and ask: what it is done to.
	Target Text `world:"target"`
	// For mix and each: the holder.
	In Text `world:"in"`
	// For each: only those in the owner's space, and within this distance of it.
	Within Text `world:"within"`
	// For supply, consume and each: a condition on each thing, it.
	Where Text `world:"where"`
	// For shift: how far along x, y and z.
	Offset []Text `world:"offset"`
	// For flow: the most that the receiver gets to have.
	UpTo Text `world:"up_to"`
	// For shift: how far it moves away.
	Away Text `world:"away"`
	// For raise: how strong the stimulus is. Default 1.
	Strength Text `world:"strength"`
	// For ask: an instance for each of the goal's for names.
	For []Entry `world:"for"`
	// For if, chance, each and after: the effects.
	Do []*Effect `world:"do"`
	// For if and chance: the effects otherwise.
	Else []*Effect `world:"else"`
}
