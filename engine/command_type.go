package engine

// CommandType says what a command does, and so which of its fields count.
type CommandType string

// The commands. Fields in brackets may be left out.
const (
	// CommandSpawn adds an instance: Class or Asset, [ID, In, At, Rotation, Attributes].
	CommandSpawn CommandType = "spawn"
	// CommandRemove takes one out: ID.
	CommandRemove CommandType = "remove"
	// CommandMove puts one elsewhere at once: ID, some of In, Into, At and Rotation, and
	// [Actor], who did it.
	CommandMove CommandType = "move"
	// CommandSet changes its attributes: ID, Attributes.
	CommandSet CommandType = "set"
	// CommandPerform has an actor walk up to a target and act: Actor, Action, Target,
	// [With, Service, Free]. Events tell how it ends. With Free any action is allowed, and
	// one that wouldn't work just does nothing.
	CommandPerform CommandType = "perform"
	// CommandGo has an actor walk to an instance, which it follows, or to a point: Actor, Target and [Within], or
	// else At and [In], and [Pace].
	CommandGo CommandType = "go"
	// CommandStop ends what an actor is doing, using and told to pursue: Actor.
	CommandStop CommandType = "stop"
	// CommandPursue has an actor plan for a goal and act until it is met, before its own
	// goals: Actor, Goal.
	CommandPursue CommandType = "pursue"
	// CommandSupply puts stock or a substance into a holder: Class, In, Quantity.
	CommandSupply CommandType = "supply"
	// CommandRelate and CommandUnrelate make and end a relation: ID, Relation, Target. For a valued
	// relation the first needs a Value, and the second puts the default back.
	CommandRelate   CommandType = "relate"
	CommandUnrelate CommandType = "unrelate"
	// CommandWatch asks for an EventChanged in every tick in which an attribute changes,
	// by rates too, until a CommandUnwatch with the same fields: Attribute, [ID or Class].
	CommandWatch   CommandType = "watch"
	CommandUnwatch CommandType = "unwatch"
)

// The commands that change who a character is. Nobody else's plan is touched, unless it no longer works.
const (
	// CommandTransform makes an instance one of another class, as the effect does: ID, Class or Asset,
	// [Attributes]. An attribute that is still at the old class's starting value gets the new one's.
	CommandTransform CommandType = "transform"
	// CommandAddGoal gives one actor a goal of the world's, with what that goal gives, and
	// CommandRemoveGoal takes one away: Actor, Goal.
	CommandAddGoal    CommandType = "add_goal"
	CommandRemoveGoal CommandType = "remove_goal"
)

// CommandControl has an actor drop its plan and leave its own goals alone, for a
// player or a cut scene, until a CommandRelease. CommandPerform and CommandPursue
// still work. Both have Actor.
const (
	CommandControl CommandType = "control"
	CommandRelease CommandType = "release"
)

// The commands of a game that carries out steps itself.
const (
	// CommandDelegate has the game carry out an actor's steps, or everyone's: [Actor,
	// Seconds]. Its EventWalking and EventStarted then have a Step, and it waits for a
	// report on each. One that is Seconds overdue, by default 30, fails. CommandUndelegate
	// takes the steps back: [Actor].
	CommandDelegate   CommandType = "delegate"
	CommandUndelegate CommandType = "undelegate"
	// CommandDone reports that a step was carried out: Step. CommandFail reports that it
	// wasn't: Step, [Message, Seconds]. An agent then keeps off the step's target for
	// Seconds, by default 10. A report on a step that has ended is skipped.
	CommandDone CommandType = "done"
	CommandFail CommandType = "fail"
	// CommandLocate says where the game has things now: Positions. It ends no use. It
	// skips an id that is unknown, and what is held, fixed or turned away by a zone.
	CommandLocate CommandType = "locate"
	// CommandBlock has an agent plan without a target, or a door, for a time: Actor,
	// Target, Seconds. CommandUnblock ends that early: Actor, Target.
	CommandBlock   CommandType = "block"
	CommandUnblock CommandType = "unblock"
	// CommandTravel says what a walk costs, in metres: Origin, At, Cost.
	CommandTravel CommandType = "travel"
)

// The commands for context events and scenarios.
const (
	// CommandReport tells of a stimulus that the game has seen, such as a hit: Stimulus, ID,
	// [Target, Strength]. Its context events come at the end of the next tick.
	CommandReport CommandType = "report"
	// CommandInput gives the scenario one of the player's named inputs: Input.
	CommandInput CommandType = "input"
	// CommandConfigure sets how far context events may stray or, before the simulation
	// starts, the scenario's difficulty: [Causality, Difficulty].
	CommandConfigure CommandType = "configure"
)
