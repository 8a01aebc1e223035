/** How far a live world has come. */
export interface World {
    /** How far the results of context events may stray; at 0 they don't */
    causality: number;
    /** What a migration did, or would do */
    changes?: Change[];
    /** Whether time passes by the game's steps or by the server's clock */
    clock: "game" | "server";
    /** The place after its last event */
    cursor: string;
    /** How many of the world's seconds a day takes */
    day_seconds?: number;
    /** The world's id */
    id: string;
    /** Whether time stands still */
    paused: boolean;
    /** Its random seed, a whole number */
    seed: string;
    /** The world's seconds for each of the server's */
    speed: number;
    /** How many ticks have passed */
    tick: number;
    /** The length of one tick */
    tick_seconds: number;
    /** The game's clock at that tick, in a world that has a day */
    time_of_day?: Clock;
    /** The axis that points up. The axes are right-handed. */
    up: "y" | "z";
    /** After a PUT, those about the file. Otherwise why the event log has started afresh, if nobody asked for that. */
    warnings: Fault[];
}
/** A world after a migration, with the changes. */
export interface Migrated {
    /** False for a dry run */
    applied: boolean;
    /** How far the results of context events may stray; at 0 they don't */
    causality: number;
    /** What a migration did, or would do */
    changes?: Change[];
    /** Whether time passes by the game's steps or by the server's clock */
    clock: "game" | "server";
    /** The place after its last event */
    cursor: string;
    /** How many of the world's seconds a day takes */
    day_seconds?: number;
    /** What came, went, moved and stopped. Unless it was a dry run, they are in the log too. */
    events: Event[];
    /** The world's id */
    id: string;
    /** Whether any of the changes is a loss */
    loses: boolean;
    /** Whether time stands still */
    paused: boolean;
    /** Its random seed, a whole number */
    seed: string;
    /** The world's seconds for each of the server's */
    speed: number;
    /** How many ticks have passed */
    tick: number;
    /** The length of one tick */
    tick_seconds: number;
    /** The game's clock at that tick, in a world that has a day */
    time_of_day?: Clock;
    /** The axis that points up. The axes are right-handed. */
    up: "y" | "z";
    /** After a PUT, those about the file. Otherwise why the event log has started afresh, if nobody asked for that. */
    warnings: Fault[];
}
/** One frame of a game. */
export interface StepRequest {
    /** The tick that the step follows. If the world is at another, the step is refused. */
    after_tick?: number;
    /** What to do before time passes */
    commands?: Command[];
    /** The time to pass, after the commands */
    seconds?: number;
}
/** What a step brought. */
export interface Stepped {
    /** The place after these events */
    cursor: string;
    /** What has happened, oldest first */
    events: Event[];
    /** The step had been applied before under its Idempotency-Key, and this is what it brought then */
    repeated?: boolean;
    /** One for each command, in order */
    results: CommandResult[];
    /** How many ticks have passed since the world began */
    tick: number;
}
/** A page of a world's log. */
export interface Events {
    /** Where the next page starts */
    cursor: string;
    /** The events, oldest first */
    events: Event[];
    /** Whether there is a next page already */
    more: boolean;
}
/** A request for a plan. */
export interface PlanRequest {
    /** The id of who would act */
    actor: string;
    /** Accept a dearer plan for a shorter search */
    fast?: boolean;
    /** A goal's name, or a condition in which `actor` is the actor */
    goal: string;
    /** How many nodes to search at most */
    nodes?: number;
    /** When to give up; 5 by default */
    timeout_seconds?: number;
}
/** A plan, or the reason for none. */
export interface Plan {
    /** The same as fields, the main cause first */
    causes?: Cause[];
    /** The services' costs and the metres walked */
    cost: number;
    /** Whether there is a plan */
    found: boolean;
    /** What a plan would take, in the world's words */
    missing: string[];
    /** True only if no cheaper plan exists */
    optimal: boolean;
    /** With no plan, whether there provably is none, the search gave up, or the goal is beyond the planner */
    reason?: "unreachable" | "budget" | "unsupported";
    /** What to do, in order */
    steps: Step[];
    /** With no plan, what stands in the way, in one English sentence whose wording may change */
    why?: string;
}
/** A batch of questions. */
export interface Questions {
    /** What to ask */
    questions: Question[];
}
/** The answers to a batch. */
export interface Answers {
    /** One for each question, in order */
    answers: Answer[];
    /** The tick that they hold for */
    tick: number;
}
/** What an agent wants, plans and believes. */
export interface Mind {
    /** Its id */
    actor: string;
    /** What it remembers having seen */
    beliefs: Belief[];
    /** What it keeps off for now */
    blocked: Blocked[];
    /** What it has reserved */
    claims: Claim[];
    /** Whether the game has taken it over, by a `control` command */
    controlled: boolean;
    /** Whether the game carries out its steps */
    delegated: boolean;
    /** The one at hand, and then the others by priority */
    goals: GoalStatus[];
    /** Those of its attributes that its goals read */
    needs: Record<string, number | boolean | string>;
    /** The id of the step that awaits a report */
    step?: string;
    /** The rest of its plan */
    steps: Step[];
}
/** A world's active processes. */
export interface Processes {
    /** Those that are active */
    processes: Process[];
    /** The tick that they hold for */
    tick: number;
}
/** How a world's scenario stands. */
export interface Scenario {
    /** The name of the camera that is shown */
    camera?: string;
    /** The cameras that it cuts between */
    cameras: Camera[];
    /** The stack of contexts, with the one on top last */
    contexts: string[];
    /** The levels that the file offers */
    difficulties: string[];
    /** The chosen level of difficulty */
    difficulty?: string;
    /** The inputs that it names */
    inputs: string[];
    /** How each objective stands */
    objectives: Objective[];
    /** Absent until it is decided */
    outcome?: "won" | "lost";
    /** Whether the world stands still */
    paused: boolean;
    /** The id of the player's character */
    player?: string;
    /** The playthroughs that it names */
    playthroughs: string[];
    /** Its parts, by objective and by scoring rule */
    points: Record<string, number>;
    /** The score so far */
    score: number;
    /** The time since the start, pauses included */
    seconds: number;
    /** The text of the one on top */
    text?: string;
    /** Its title */
    title?: string;
}
/** What came of the time so far. Its times are sampled once a second. */
export interface Report {
    /** Who spent the time on what, oldest first */
    characters: CharacterReport[];
    /** The game's clock at its start, in a world that has a day */
    from?: Clock;
    /** The time that it covers, up to now */
    seconds: number;
    /** The game's clock now, in a world that has a day */
    to?: Clock;
    /** The goals that went without a plan or a turn, longest first */
    unmet: UnmetGoal[];
    /** The things that nobody used, by class */
    unused: UnusedThings[];
}
/** What an asset is, affords and wants. */
export interface Suggestion {
    /** What can be done to, with or on it */
    affordances: SuggestedAffordance[];
    /** The next likeliest concepts */
    alternatives: SuggestedSense[];
    /** Null for an unknown name */
    concept: number | boolean | string;
    /** Those that settle its concept or one of its verbs */
    corrections?: Correction[];
    /** What it wants to do */
    goals: SuggestedGoal[];
    /** What sort of thing it names */
    kind: "object" | "character" | "unknown";
    /** The name as it was given */
    name: string;
    /** Absent for an unknown name */
    traits?: SuggestedTraits;
}
/** The body of every error, as RFC 9457 describes. */
export interface Problem {
    /** A lasting name for the kind of failure */
    code: string;
    /** What went wrong, for people; the wording may change */
    detail: string;
    /** Each thing that is wrong, where there are several */
    errors: Fault[];
    /** The HTTP status */
    status: number;
    /** The text of the status */
    title: string;
}
/** One thing that a migration did. */
export interface Change {
    /** What the name is of, such as `class` or `attribute` */
    about: string;
    /** How many instances it touched */
    count: number;
    /** The particulars, for people */
    detail?: string;
    /** The first five of them */
    ids?: string[];
    /** What it did, such as `lost`, `clamped` or `renamed` */
    kind: string;
    /** Its name */
    name: string;
}
/** A moment by the game's clock. */
export interface Clock {
    /** From 1, changing at midnight */
    day: number;
    /** From 0 to below 24, so 18:30 is 18.5 */
    hour: number;
}
/** One thing that is wrong. */
export interface Fault {
    /** A place in the request, or a line and column of a file */
    location?: string;
    /** What is wrong there */
    message: string;
}
/** Something that happened. Its type says which fields it has; the manual's page on events has the table. */
export interface Event {
    /** The action */
    action?: string;
    /** The id of who acted */
    actor?: string;
    /** The animation to play */
    animation?: string;
    /** A point, in metres; for a walk, its end */
    at?: number[];
    /** The attribute that changed */
    attribute?: string;
    /** What stands in a blocked goal's way, the main cause first */
    causes?: Cause[];
    /** That instance's class */
    class?: string;
    /** What that plan costs */
    cost?: number;
    /** The ids of the participants, by role */
    for?: Record<string, string>;
    /** The space or holder that it left, or its old class */
    from?: string;
    /** The goal's name or condition */
    goal?: string;
    /** The instance that it happened to; for stock, the first item */
    id?: string;
    /** The inventory that it came into */
    into?: string;
    /** The cause, for people */
    message?: string;
    /** The asset to show */
    model?: string;
    /** The name of the process, landmark, context event, macro-operator or part of a scenario */
    name?: string;
    /** Its value before */
    old?: number | boolean | string;
    /** The point where a walk starts */
    origin?: number[];
    /** The context event that was rewritten */
    original?: Happening;
    /** For walking, a factor on the actor's speed, if it has one */
    pace?: number;
    /** Whether it is attached */
    part?: boolean;
    /** Points of a scenario's score */
    points?: number;
    /** How many, or how much of a substance */
    quantity?: number;
    /** For a blocked goal, whether there provably is no plan, the search gave up, or the goal is beyond the planner */
    reason?: "unreachable" | "budget" | "unsupported";
    /** The relation that was made or ended */
    relation?: string;
    /** All that happens in its place */
    rewrite?: Happening[];
    /** How long the action takes */
    seconds?: number;
    /** The service that ran */
    service?: string;
    /** The sound to play */
    sound?: string;
    /** The id of a step that the game has to carry out and report on, or to drop */
    step?: string;
    /** The new plan */
    steps?: Step[];
    /** The id of what was acted on or entered */
    target?: string;
    /** When it happened */
    tick: number;
    /** The space or holder that it came to, or the other end of a relation */
    to?: string;
    /** What happened, such as `walking`, `performed`, `created` or `changed` */
    type: string;
    /** The unit of the quantity or the value */
    unit?: string;
    /** Its value now; for a rewrite, how far that strays */
    value?: number | boolean | string;
    /** For walking, the points at which the way turns or passes a door, before it ends */
    waypoints?: number[][];
    /** The id of the tool */
    with?: string;
}
/** Something that the game does to a world. Its type says which fields it takes; the manual's page on commands has the table. */
export interface Command {
    /** The action to perform */
    action?: string;
    /** The id of who acts */
    actor?: string;
    /** The name of an asset, in place of a class */
    asset?: string;
    /** A point, in metres */
    at?: number[];
    /** The attribute to watch */
    attribute?: string;
    /** New values, as numbers, booleans, states' names or text such as `5 kg` */
    attributes?: Record<string, number | boolean | string>;
    /** How far context events may stray, from 0 for ordinary physics */
    causality?: number;
    /** The class to spawn, become, supply or watch */
    class?: string;
    /** What that walk costs, in metres */
    cost?: number;
    /** One of the scenario's levels of difficulty */
    difficulty?: string;
    /** Allow an action that wouldn't work, which then does nothing */
    free?: boolean;
    /** A goal's name or a condition */
    goal?: string;
    /** The instance to act on, or to make */
    id?: string;
    /** A space or a holder */
    in?: string;
    /** One of the scenario's named inputs */
    input?: string;
    /** One of the holder's inventories */
    into?: string;
    /** Why a step failed */
    message?: string;
    /** The point where a walk starts */
    origin?: number[];
    /** For go, a factor on the actor's speed */
    pace?: number;
    /** Where the game has instances now */
    positions?: Position[];
    /** How many, or how much of a substance in its own unit */
    quantity?: number;
    /** The relation to make or end */
    relation?: string;
    /** Degrees about x, y and z */
    rotation?: number[];
    /** How overdue a report may be, or how long to keep off a target */
    seconds?: number;
    /** Which of the target's services, if several have the action */
    service?: string;
    /** The id that an event gave the step */
    step?: string;
    /** What the game has seen, such as `hit` */
    stimulus?: string;
    /** How strong that was */
    strength?: number;
    /** The id of what is acted on, related to or blocked */
    target?: string;
    /** What to do */
    type: "spawn" | "transform" | "add_goal" | "remove_goal" | "remove" | "move" | "set" | "perform" | "go" | "stop" | "pursue" | "supply" | "relate" | "unrelate" | "watch" | "unwatch" | "delegate" | "undelegate" | "done" | "fail" | "locate" | "control" | "release" | "block" | "unblock" | "travel" | "report" | "input" | "configure";
    /** For relate: the value of a valued relation */
    value?: number;
    /** The id of the tool */
    with?: string;
    /** For go, how near to the target the walk ends, in metres */
    within?: number;
}
/** What became of a command. */
export interface CommandResult {
    /** The same as fields, for a `perform` that wouldn't work */
    causes?: Cause[];
    /** Why it was refused */
    error?: string;
    /** The id of what was spawned */
    id?: string;
    /** False if it was refused, and so changed nothing */
    ok: boolean;
    /** The ids that it passed over, such as that of a step which had ended */
    skipped?: string[];
}
/** One thing that keeps an actor from a goal or an action. Fields that don't apply are left out. */
export interface Cause {
    /** The action of the step that is held up */
    action?: string;
    /** The id of who has claimed, occupies or owns the thing, or of what shuts it in */
    by?: string;
    /** The class that it is about */
    class?: string;
    /** What would have to be true */
    condition?: string;
    /** `absent`, `none_left`, `too_few`, `not_yet`, `unknown`, `out_of_range`, `claimed`, `occupied`, `owned`, `busy`, `avoided`, `blocked`, `cannot`, `no_access`, `no_room`, `condition`, `no_service`, `conflict`, `estimate`, `fault` or `budget`. More may be added. */
    kind: string;
    /** The id of that step's target */
    target?: string;
    /** The cause in English, whose wording may change */
    text: string;
    /** The id of the instance that it is about */
    thing?: string;
}
/** One action of a plan. Walking to its target is implied. */
export interface Step {
    /** The action, or `wait` */
    action: string;
    /** About how long a wait takes */
    seconds?: number;
    /** The target's service that does it */
    service: string;
    /** The id of what is acted on */
    target: string;
    /** What a wait is for */
    until?: string;
    /** The id of the tool */
    with?: string;
}
/** One question. Give one of its fields. */
export interface Question {
    /** Ask what an actor can do */
    actions?: ActionQuery;
    /** Ask for instances */
    instances?: InstanceQuery;
}
/** The answer to one question. */
export interface Answer {
    /** The actions asked for */
    actions: Offer[];
    /** Why the question makes no sense */
    error?: string;
    /** The instances asked for */
    instances: Instance[];
}
/** Where an agent last saw something. */
export interface Belief {
    /** Its point */
    at: number[];
    /** Its class */
    class: string;
    /** Its id */
    id: string;
    /** Its space or holder */
    in?: string;
    /** The tick */
    seen_tick: number;
}
/** Something that an agent keeps off. */
export interface Blocked {
    /** Its id */
    target: string;
    /** The tick at which that ends */
    until_tick: number;
}
/** Something that an agent has reserved. */
export interface Claim {
    /** How much of that class */
    amount?: number;
    /** For a claim on some of what it holds, the class of that */
    class?: string;
    /** The one service of it, if not all */
    service?: string;
    /** Its id */
    target: string;
}
/** How one of an agent's goals stands. */
export interface GoalStatus {
    /** The same as fields, the main cause first */
    causes?: Cause[];
    /** The ids of what it is about, by role */
    for?: Record<string, string>;
    /** Its name or condition */
    goal: string;
    /** What became of it the last time */
    last?: "met" | "failed" | "interrupted" | "abandoned";
    /** When that was */
    last_tick?: number;
    /** What a plan would take */
    missing?: string[];
    /** Whether a `pursue` command gave it */
    ordered?: boolean;
    /** How urgent it is */
    priority: number;
    /** Why it has no plan */
    reason?: "unreachable" | "budget" | "unsupported";
    /** Why it is being pursued or not. It is `queued` behind another goal, `taken` by another agent, and `dormant` while its `when` is false */
    state: "pursued" | "searching" | "waiting" | "blocked" | "queued" | "taken" | "met" | "dormant";
    /** How often it has been met */
    times_met: number;
    /** Why it has no plan or, if it is dormant, which part of its `when` is false, in one English sentence */
    why?: string;
}
/** A process that is going on. */
export interface Process {
    /** The ids of its participants, by role */
    for: Record<string, string>;
    /** Its name */
    name: string;
    /** The tick at which it started */
    since_tick: number;
}
/** A point of view that a scenario cuts to. */
export interface Camera {
    /** Its position or, with `follow`, its offset from that instance */
    at: number[];
    /** The id of the instance that it moves with */
    follow?: string;
    /** Degrees from the bottom of the picture to the top */
    fov: number;
    /** The id of the instance that it looks at */
    look_at?: string;
    /** Its name */
    name: string;
    /** The point that it looks at, if it looks at no instance */
    towards?: number[];
}
/** How an objective stands. */
export interface Objective {
    /** Its name */
    name: string;
    /** Whether the scenario can be won without it */
    optional?: boolean;
    /** How far it has come */
    status: "pending" | "met" | "failed";
    /** Its wording for the player */
    text?: string;
}
/** How an agent spent its time. */
export interface CharacterReport {
    /** How often it performed each action */
    actions: Record<string, number>;
    /** Its class */
    class: string;
    /** It has been removed */
    gone?: boolean;
    /** Its id */
    id: string;
    /** How long it was there */
    seconds: number;
    /** All its time, the largest share first */
    spent: TimeSpent[];
    /** How much of that it walked, for whatever goal */
    walking_seconds: number;
}
/** A goal that has no plan now, or that went without a plan or a turn for a twenty-fourth of the time. */
export interface UnmetGoal {
    /** The character's id */
    actor: string;
    /** The goal's name */
    goal: string;
    /** The present values of the character's attributes that start the goal */
    needs: Record<string, number | boolean | string>;
    /** How long it had no plan or, if it never lacked one, waited behind other goals */
    seconds: number;
    /** Whether it is so now */
    still: boolean;
    /** How often it was met all the same */
    times_met: number;
    /** The last reason, in English whose wording may change */
    why: string;
}
/** Things of one class that offer an action, and that nobody used. */
export interface UnusedThings {
    /** Their class */
    class: string;
    /** How many they are */
    count: number;
    /** The first 100 of them */
    ids: string[];
    /** How many of the class there are, used or not */
    of: number;
    /** Whether anyone there is able to do one of their actions */
    usable: boolean;
}
/** Whether an asset affords an action. */
export interface SuggestedAffordance {
    /** The verb */
    action: string;
    /** The reasons, for people */
    because: string[];
    /** The estimated chance that the verb is right */
    score: number;
    /** Set from a score of 0.5 */
    suggested: boolean;
}
/** A concept that a name may mean. */
export interface SuggestedSense {
    /** The concept's id */
    id: string;
    /** The word for what it is a kind of */
    parent: string;
    /** The chance that it is the one */
    score: number;
}
/** A decision that overrules suggestions. */
export interface Correction {
    /** The fields of its line in a corrections file */
    fields: string[];
}
/** Whether a character wants to do something. */
export interface SuggestedGoal {
    /** The reasons, for people */
    because: string[];
    /** The verb */
    goal: string;
    /** The estimated chance that the verb is right */
    score: number;
    /** Set from a score of 0.5 */
    suggested: boolean;
}
/** What things of an asset's sort are usually like, and what its name says of this one. */
export interface SuggestedTraits {
    /** The concept of what the name says that a container holds */
    contents?: string;
    /** What a creature eats */
    diet?: "plants" | "meat" | "anything" | "nothing";
    /** The concepts of the places where it belongs or, for a role, works */
    places?: string[];
    /** What it stands on, hangs from or lies on */
    rests: "floor" | "ground" | "surface" | "wall" | "ceiling" | "water" | "air" | "body";
    /** The width, depth and height, in metres */
    size: number[];
    /** It blocks a walker's way */
    solid: boolean;
    /** Such as raw, poisonous, empty or broken */
    states?: string[];
    /** The concepts of what a role works with */
    tools?: string[];
}
/** A context event with its participants. */
export interface Happening {
    /** Their ids, by role */
    for: Record<string, string>;
    /** Its name */
    name: string;
}
/** Where the game has an instance. */
export interface Position {
    /** A point, in metres */
    at: number[];
    /** The instance's id */
    id: string;
    /** Its space, if that has changed */
    in?: string;
    /** Degrees about x, y and z */
    rotation?: number[];
}
/** Which of an actor's actions to list. */
export interface ActionQuery {
    /** Only this action */
    action?: string;
    /** The id of who would act */
    actor: string;
    /** Also what wouldn't work, and why. With a target and an action, the answer is then never empty */
    refused?: boolean;
    /** What to act on; with none, all that the actor can get at */
    target?: string;
    /** Only what would change something */
    useful?: boolean;
    /** Only with this tool */
    with?: string;
    /** Only targets within so many metres */
    within?: number;
}
/** Which instances to list. Without `near` or `at`, the oldest come first. */
export interface InstanceQuery {
    /** Only what isn't shut away from this actor, in its space or in one that it could walk to */
    accessible_to?: string;
    /** Only those with a service for this action or for what it counts as, whether or not that would work now */
    action?: string;
    /** A point to measure from */
    at?: number[];
    /** Only this class and its descendants */
    class?: string;
    /** Only those that take this class, as a demand, an ingredient or a tool, or that use it up */
    demands?: string;
    /** Only the present members of this family */
    family?: string;
    /** Only what lies directly in this space or holder, and its parts */
    in?: string;
    /** How many at most; with 0, none */
    limit?: number;
    /** An instance to measure from, which is itself left out; the nearest come first */
    near?: string;
    /** Also the oldest item of each stack of stock, with an id to act on. Otherwise stock is only a count in its holder's `inventory` */
    stock?: boolean;
    /** Only those that make or mix this class, or that hand it out and have some left */
    supplies?: string;
    /** Only those within so many metres in a straight line, whatever their space; with 0, only those at that very point */
    within?: number;
}
/** An action that an actor is offered. */
export interface Offer {
    /** The action, or `wait` */
    action: string;
    /** The same as fields. Here `absent` means that the actor holds no tool of the `class`, and `none_left` or `too_few` that the `thing` lacks what is demanded of it */
    causes?: Cause[];
    /** The service's cost and the metres to walk */
    cost: number;
    /** Whether the actor could walk up and do it, as things stand. What depends on chance is taken to succeed */
    possible: boolean;
    /** About how long a wait takes */
    seconds?: number;
    /** The target's service that does it, or empty if it has none for the action */
    service: string;
    /** The id of what is acted on */
    target: string;
    /** What a wait is for */
    until?: string;
    /** Whether that would change something other than the actor's position */
    useful: boolean;
    /** What stands in the way, if it isn't possible, in English whose wording may change */
    why?: string;
    /** The id of the tool */
    with?: string;
}
/** A thing in a world. */
export interface Instance {
    /** Where it is, in metres */
    at: number[];
    /** Each as a number, a boolean or a state's name */
    attributes: Record<string, number | boolean | string>;
    /** Its class */
    class: string;
    /** What that asset was taken to be */
    concept?: string;
    /** The action that it is walking to or busy with */
    doing?: Step;
    /** What it is pursuing */
    goal?: string;
    /** Its id */
    id: string;
    /** Its space or holder; absent in the default space */
    in?: string;
    /** The holder's inventory that it is in */
    into?: string;
    /** How much of each class it holds directly */
    inventory: Record<string, number>;
    /** The incidents that it knows of */
    memories?: Memory[];
    /** The asset that it was baked from */
    model?: string;
    /** Where it sits in or on its holder */
    offset?: number[];
    /** Whether it is attached to its holder */
    part?: boolean;
    /** The ids of what is attached */
    parts: string[];
    /** The ids of its targets, by relation */
    relations: Record<string, string[]>;
    /** Degrees about x, y and z */
    rotation?: number[];
    /** The rest of its plan */
    steps: Step[];
    /** The unit of each attribute and substance that has one */
    units?: Record<string, string>;
    /** Its lasting uses, such as of a seat */
    using: Step[];
    /** By relation and then by target, the values that aren't the default */
    valued_relations?: Record<string, Record<string, number>>;
}
/** A share of a character's time. */
export interface TimeSpent {
    /** An action is one done or kept up without a goal, such as staying seated. It counts towards a goal of the same name. */
    kind: "goal" | "action" | "idle";
    /** The goal or the action, or idle */
    name: string;
    /** How long */
    seconds: number;
    /** How often a goal was met */
    times_met?: number;
}
/** An incident that a character knows of. */
export interface Memory {
    /** Who did it */
    doer: string;
    /** The name of the incident */
    incident: string;
    /** Whether the character saw it, rather than heard it or was told of it */
    seen: boolean;
    /** What it was done to, if that is still there */
    target?: string;
    /** The tick at which it is forgotten */
    until: number;
}
