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
	// Other services of the owner's that have to come first, in order, each time.
	After []Text `world:"after"`
	// How often it works in all, for each owner.
	Times Text `world:"times"`
	// What has to be at hand.
	Demands []*Demand `world:"demands"`
	// How long the actor is busy first. The requirements are checked again afterwards.
	Takes Text `world:"takes"`
	// For planning: a number or a formula. Default 1.
	Cost Text `world:"cost"`
	// An actor this near, in the same space, acts from where it stands. Default 0.
	Reach Text `world:"reach"`
	// How many actors can use it at once.
	Slots Text `world:"slots"`
	// Actions by which an agent undoes it once its plan no longer needs it, as close does open.
	Afterwards []Text `world:"afterwards"`
	// Makes it hold the owner as well as the actor. It is the priority that this has for the owner, who refuses
	// or breaks off for anything more urgent: a number or a formula.
	Together Text `world:"together"`
	// The game's name for an animation, which comes with the service's events.
	Animation Text `world:"animation"`
	// The game's name for a sound, which comes with the service's events.
	Sound Text `world:"sound"`
	// The game's name for a model, which comes with the service's events.
	Model Text `world:"model"`
	// How long the actor goes on using it: a time, until_stopped or forever.
	Lasts Text `world:"lasts"`
	// A condition that a use ends without.
	While Text `world:"while"`
	// Changes to attributes that are undone when the use ends or the automatic service stops.
	During []*Effect `world:"during"`
	// The interval at which do happens. For an automatic service the default is every tick.
	Every Text `world:"every"`
	// Makes do a list of rates, spread evenly over this time.
	Per Text `world:"per"`
	// How likely it is that do happens, and not else. It may be a formula.
	Chance Text `world:"chance"`
	// Effects, in order. The demands and the effects apply all or none.
	Do []*Effect `world:"do"`
	// The effects if the chance fails.
	Else []*Effect `world:"else"`
	// The effects however the chance falls.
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
	// Moves this instance to another holder or space.
	Move Text `world:"move"`
	// Hands over stock of this class, and is impossible without it.
	Supply Text `world:"supply"`
	// Makes new things of this class.
	Create Text `world:"create"`
	// Uses up stock of this class.
	Consume Text `world:"consume"`
	// Turns ingredients into as much of this mixture as their shares allow.
	Mix Text `world:"mix"`
	// Removes this instance, which drops what it held.
	Destroy Text `world:"destroy"`
	// Gives this instance another class. It keeps its id, attributes, contents and relations.
	Transform Text `world:"transform"`
	// Makes this instance a part of another.
	Attach Text `world:"attach"`
	// Takes this part off its whole.
	Detach Text `world:"detach"`
	// Makes the relation [source, type, target].
	Relate []Text `world:"relate"`
	// Ends the relation [source, type, target].
	Unrelate []Text `world:"unrelate"`
	// Has this action done at the next tick, as a reaction.
	Perform Text `world:"perform"`
	// Carries some of this attribute from one instance to another.
	Flow Text `world:"flow"`
	// Moves this instance within its space.
	Shift Text `world:"shift"`
	// Sets off this stimulus of context events.
	Raise Text `world:"raise"`
	// Passes on what one character remembers of this incident to another.
	Tell Text `world:"tell"`
	// Hands this goal to an agent, who may decline.
	Ask Text `world:"ask"`
	// Chooses do if this condition holds, and otherwise else.
	If Text `world:"if"`
	// Chooses do with this likelihood, and otherwise else.
	Chance Text `world:"chance"`
	// Outcomes, each with a chance and a do, of which at most one happens.
	OneOf []*Effect `world:"one_of"`
	// Applies do for every instance and item of stock, it, of this class or material.
	Each Text `world:"each"`
	// Applies do so much later, as a step of its own.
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
	// For each: the distance from the owner.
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
