# Prose for the OpenAPI document. An operation's Description and a field's doc tag come first.

api: |-
  kbd gives a game common sense: it suggests what assets afford, runs worlds, and plans for their characters.

  Every JSON body is an object, and is read as JSON whatever its content type. Ids, seeds and cursors are strings, `3.0` passes
  for `3`, `null` for an optional field leaves it out, and an empty list is `[]`. Answers may gain fields and types of event, so pass over those that you don't know.

  What could be misread is refused: an unknown field or parameter (names are case-sensitive), a key that stands twice in an object, a repeated
  parameter that takes one value, `If-Match` or `If-None-Match` on a change whose route doesn't take it, and a parameter with no value, other than `after`.

  If the server has keys, send `Authorization: Bearer KEY`. A read-only key may call whatever changes nothing.

  Errors are RFC 9457 problem details with a lasting `code`. After 429 or 503, or no answer, try again with the same `Idempotency-Key`.

tags:
  - {name: worlds, description: "Live worlds, for game servers and AI code."}
  - {name: suggestions, description: "What assets afford and want, from their names."}
  - {name: knowledge, description: "The graph of concepts behind the suggestions."}
  - {name: editor, description: "Reading and changing the text of a world file, which the server doesn't keep."}
  - {name: operators, description: "Running the server."}

codes:
  malformed: the request can't be read.
  unauthorized: the key is missing or wrong.
  forbidden: the key is read-only, or the Origin or Host isn't allowed.
  not_found: there is no such thing.
  method_not_allowed: the route has no such method.
  timeout: the request came too slowly, or ran out of time.
  conflict: the present state doesn't allow it.
  expired: the events after the cursor are no longer kept, or their world has been replaced.
  stale: If-Match or If-None-Match doesn't hold.
  too_large: the body is over the limit.
  invalid: the request can be read, and is wrong or past a limit. `errors` has the places.
  too_many: a limit on worlds, or on what may wait or run at once, is reached. Try again.
  internal: the server failed, and its log has the cause.
  unavailable: the server is stopping, or cut off from its store. Try again.

operations:
  list-worlds: The ids come in order, and are those of every node.
  put-world: The answer is 201 for a new id, and 200 if it has replaced a world, whose cursors then expire. A file with mistakes leaves that world as it was.
  get-world: Its `cursor` is the place from which to read only later events.
  delete-world: Its state and its events are deleted, and its streams end.
  step-world: This is the one call that a game makes each frame. The commands are carried out in order, and one that is refused doesn't stop the others. Whole ticks then pass, and the rest of the time is carried over.
  plan-in-world: Having no plan is an answer, with a `reason`. The world does nothing else meanwhile.
  plan-in-file: The plan starts from the file's first state. Having no plan is an answer, with a `reason`.
  list-instances: An instance has to pass every filter that is given.
  get-instance: It comes with its place, attributes and inventory, and with what it is doing and planning.
  list-actions: Each is tried on the world's present state, which stays as it is.
  ask-world: All are answered within one tick. A question that makes no sense gets an `error`, and doesn't stop the others.
  get-save: The save holds the rules and all state, agents' plans included.
  put-save: The world has a new event log, so take the answer's `cursor`.
  get-suggestion: An unknown name is an answer, of the kind `unknown`.
  list-suggestions: Use this for more than a few names, since it saves their round trips.
  list-next-objects: They are chosen from the game's own assets, by kind and by relation.
  list-corrections: Those of the server's file come first, and then those that its nodes share.
  add-correction: Later suggestions follow it. One that can't be applied is refused.
  search-words: Give either `word` or `prefix`.
  get-concept: It has a `gloss` once WordNet has been imported.
  list-ancestors: The nearest come first.
  list-descendants: The nearest come first.
  list-parts: Those of its ancestors count too.
  list-materials: Those of its ancestors count too.
  list-states: They come a page at a time.
  list-edges: A filter that is left out selects everything. With neither a start nor an end, the query reads through the whole source.
  find-path: It runs through concepts or through terms, never both, and the search gives up after half a million nodes. Finding none is an answer.
  list-sources: With nothing imported, there is the built-in seed.

parameters:
  limit: The most to give in a page
  pos: Only this part of speech
  actor: The id of who would act
  to: The other end, in the same forms
  end: The other end, in the same forms
  source: Only this source's edges

schemas:
  AssetListRequest: {_: A list of names as it was typed or pasted}
  AssetList: {_: The names in a list or a table}
  Problem: {_: "The body of every error, as RFC 9457 describes."}
  Fault: {_: One thing that is wrong.}
  Health: {_: The answer to a probe.}
  Hosting: {_: "Where a server keeps its worlds, and which nodes share them."}
  Node: {_: One process of a server.}
  Restored: {_: What a backup held.}

  World: &world
    _: How far a live world has come.
    id: The world's id
    seed: Its random seed, a whole number
  Migrated: {<<: *world, _: "A world after a migration, with the changes."}
  Worlds: {_: The live worlds., ids: Their ids}
  ClockChange: {_: The settings of a world's clock that are to change.}
  ForkRequest: {_: A request for a copy of a world.}
  Library: {_: A stored world file that others can include.}
  Libraries: {_: The stored libraries.}
  Memory: {_: An incident that a character knows of.}
  MigrationRequest: {_: The long form of the body that puts new rules into a live world.}
  StepRequest: {_: One frame of a game., commands: What to do before time passes}
  Stepped:
    _: What a step brought.
    tick: How many ticks have passed since the world began
    results: One for each command, in order
    events: What has happened, oldest first
  Events: {_: A page of a world's log.}
  PlanRequest: &plan
    _: A request for a plan.
    actor: The id of who would act
    goal: A goal's name, or a condition in which `actor` is the actor
    fast: Accept a dearer plan for a shorter search
    nodes: How many nodes to search at most
  PlanInFileRequest: {<<: *plan, _: A request for a plan in a world that comes with it.}
  Instances: {_: A list of instances., instances: Those that pass the filter}
  Actions: {_: What an actor is offered., actions: The nearest targets' come first}
  Questions: {_: A batch of questions., questions: What to ask}
  Answers: {_: The answers to a batch., answers: "One for each question, in order"}

  Command:
    _: Something that the game does to a world. Its type says which fields it takes; the manual's page on commands has the table.
    type: What to do
    id: The instance to act on, or to make
    class: The class to spawn, become, supply or watch
    in: A space or a holder
    into: One of the holder's inventories
    at: A point, in metres
    rotation: Degrees about x, y and z
    quantity: How many, or how much of a substance in its own unit
    relation: The relation to make or end
    attribute: The attribute to watch
    attributes: New values, as numbers, booleans, states' names or text such as `5 kg`
    actor: The id of who acts
    action: The action to perform
    target: The id of what is acted on, related to or blocked
    with: The id of the tool
    service: Which of the target's services, if several have the action
    free: Allow an action that wouldn't work, which then does nothing
    goal: A goal's name or a condition
    step: The id that an event gave the step
    message: Why a step failed
    seconds: How overdue a report may be, or how long to keep off a target
    positions: Where the game has instances now
    origin: The point where a walk starts
    within: For go, how near to the target the walk ends, in metres
    pace: For go, a factor on the actor's speed
    cost: What that walk costs, in metres
    stimulus: What the game has seen, such as `hit`
    strength: How strong that was
    input: One of the scenario's named inputs
    difficulty: One of the scenario's levels of difficulty
    causality: How far context events may stray, from 0 for ordinary physics
  Report: {_: What came of the time so far. Its times are sampled once a second.}
  CharacterReport: {_: How an agent spent its time., id: Its id, class: Its class}
  TimeSpent: {_: A share of a character's time., seconds: How long}
  UnmetGoal:
    _: A goal that has no plan now, or that went without a plan or a turn for a twenty-fourth of the time.
    actor: The character's id
    goal: The goal's name
  UnusedThings: {_: 'Things of one class that offer an action, and that nobody used.', class: Their class}
  Clock: {_: A moment by the game's clock., day: 'From 1, changing at midnight', hour: 'From 0 to below 24, so 18:30 is 18.5'}
  Position:
    _: Where the game has an instance.
    id: The instance's id
    at: A point, in metres
    in: Its space, if that has changed
    rotation: Degrees about x, y and z
  CommandResult:
    _: What became of a command.
    ok: False if it was refused, and so changed nothing
    id: The id of what was spawned
    error: Why it was refused
    causes: The same as fields, for a `perform` that wouldn't work
    skipped: The ids that it passed over, such as that of a step which had ended
  Event:
    _: Something that happened. Its type says which fields it has; the manual's page on events has the table.
    tick: When it happened
    type: What happened, such as `walking`, `performed`, `created` or `changed`
    actor: The id of who acted
    action: The action
    target: The id of what was acted on or entered
    service: The service that ran
    with: The id of the tool
    id: The instance that it happened to; for stock, the first item
    class: That instance's class
    quantity: How many, or how much of a substance
    unit: The unit of the quantity or the value
    from: The space or holder that it left, or its old class
    to: The space or holder that it came to, or the other end of a relation
    at: A point, in metres; for a walk, its end
    into: The inventory that it came into
    part: Whether it is attached
    relation: The relation that was made or ended
    model: The asset to show
    animation: The animation to play
    sound: The sound to play
    attribute: The attribute that changed
    old: Its value before
    value: Its value now; for a rewrite, how far that strays
    goal: The goal's name or condition
    for: The ids of the participants, by role
    steps: The new plan
    cost: What that plan costs
    message: The cause, for people
    reason: For a blocked goal, whether there provably is no plan, the search gave up, or the goal is beyond the planner
    causes: What stands in a blocked goal's way, the main cause first
    step: The id of a step that the game has to carry out and report on, or to drop
    seconds: How long the action takes
    origin: The point where a walk starts
    waypoints: For walking, the points at which the way turns or passes a door, before it ends
    pace: For walking, a factor on the actor's speed, if it has one
    name: The name of the process, landmark, context event, macro-operator or part of a scenario
    points: Points of a scenario's score
    original: The context event that was rewritten
    rewrite: All that happens in its place
  Happening: {_: A context event with its participants., name: Its name, for: "Their ids, by role"}
  Plan:
    _: A plan, or the reason for none.
    found: Whether there is a plan
    optimal: True only if no cheaper plan exists
    cost: The services' costs and the metres walked
    steps: What to do, in order
    reason: With no plan, whether there provably is none, the search gave up, or the goal is beyond the planner
    missing: What a plan would take, in the world's words
    why: With no plan, what stands in the way, in one English sentence whose wording may change
    causes: The same as fields, the main cause first
  Cause:
    _: One thing that keeps an actor from a goal or an action. Fields that don't apply are left out.
    kind: >-
      `absent`, `none_left`, `too_few`, `not_yet`, `unknown`, `out_of_range`, `claimed`, `occupied`, `owned`, `busy`, `avoided`, `blocked`, `cannot`,
      `no_access`, `no_room`, `condition`, `no_service`, `conflict`, `estimate`, `fault` or `budget`. More may be added.
    text: The cause in English, whose wording may change
    thing: The id of the instance that it is about
    class: The class that it is about
    by: The id of who has claimed, occupies or owns the thing, or of what shuts it in
    condition: What would have to be true
    action: The action of the step that is held up
    target: The id of that step's target
  Step: &step
    _: One action of a plan. Walking to its target is implied.
    action: The action, or `wait`
    target: The id of what is acted on
    service: The target's service that does it
    with: The id of the tool
    seconds: About how long a wait takes
    until: What a wait is for
  Offer:
    <<: *step
    _: An action that an actor is offered.
    service: The target's service that does it, or empty if it has none for the action
    possible: Whether the actor could walk up and do it, as things stand. What depends on chance is taken to succeed
    useful: Whether that would change something other than the actor's position
    cost: The service's cost and the metres to walk
    why: What stands in the way, if it isn't possible, in English whose wording may change
    causes: The same as fields. Here `absent` means that the actor holds no tool of the `class`, and `none_left` or `too_few` that the `thing` lacks what is demanded of it
  Instance:
    _: A thing in a world.
    id: Its id
    class: Its class
    model: The asset that it was baked from
    concept: What that asset was taken to be
    in: Its space or holder; absent in the default space
    into: The holder's inventory that it is in
    part: Whether it is attached to its holder
    at: Where it is, in metres
    rotation: Degrees about x, y and z
    offset: Where it sits in or on its holder
    attributes: Each as a number, a boolean or a state's name
    inventory: How much of each class it holds directly
    parts: The ids of what is attached
    relations: The ids of its targets, by relation
    doing: The action that it is walking to or busy with
    using: Its lasting uses, such as of a seat
    goal: What it is pursuing
    steps: The rest of its plan
  Question: {_: One question. Give one of its fields., actions: Ask what an actor can do, instances: Ask for instances}
  Answer: {_: The answer to one question., actions: The actions asked for, instances: The instances asked for, error: Why the question makes no sense}
  ActionQuery:
    _: Which of an actor's actions to list.
    actor: The id of who would act
    target: What to act on; with none, all that the actor can get at
    within: Only targets within so many metres
    action: Only this action
    with: Only with this tool
    useful: Only what would change something
    refused: Also what wouldn't work, and why. With a target and an action, the answer is then never empty
  InstanceQuery:
    _: Which instances to list. Without `near` or `at`, the oldest come first.
    class: Only this class and its descendants
    family: Only the present members of this family
    action: Only those with a service for this action or for what it counts as, whether or not that would work now
    supplies: Only those that make or mix this class, or that hand it out and have some left
    demands: Only those that take this class, as a demand, an ingredient or a tool, or that use it up
    in: Only what lies directly in this space or holder, and its parts
    accessible_to: Only what isn't shut away from this actor, in its space or in one that it could walk to
    near: An instance to measure from, which is itself left out; the nearest come first
    at: A point to measure from
    within: Only those within so many metres in a straight line, whatever their space; with 0, only those at that very point
    stock: Also the oldest item of each stack of stock, with an id to act on. Otherwise stock is only a count in its holder's `inventory`
    limit: How many at most; with 0, none
  Mind:
    _: What an agent wants, plans and believes.
    actor: Its id
    needs: Those of its attributes that its goals read
    goals: The one at hand, and then the others by priority
    steps: The rest of its plan
    controlled: Whether the game has taken it over, by a `control` command
    delegated: Whether the game carries out its steps
    step: The id of the step that awaits a report
    claims: What it has reserved
    blocked: What it keeps off for now
    beliefs: What it remembers having seen
  GoalStatus:
    _: How one of an agent's goals stands.
    goal: Its name or condition
    for: The ids of what it is about, by role
    priority: How urgent it is
    ordered: Whether a `pursue` command gave it
    state: Why it is being pursued or not. It is `queued` behind another goal, `taken` by another agent, and `dormant` while its `when` is false
    reason: Why it has no plan
    missing: What a plan would take
    why: Why it has no plan or, if it is dormant, which part of its `when` is false, in one English sentence
    causes: The same as fields, the main cause first
    last: What became of it the last time
    last_tick: When that was
    times_met: How often it has been met
  Claim:
    _: Something that an agent has reserved.
    target: Its id
    service: The one service of it, if not all
    class: For a claim on some of what it holds, the class of that
    amount: How much of that class
  Blocked: {_: Something that an agent keeps off., target: Its id, until_tick: The tick at which that ends}
  Belief: {_: Where an agent last saw something., id: Its id, class: Its class, in: Its space or holder, at: Its point, seen_tick: The tick}
  Processes: {_: A world's active processes.}
  Process: {_: A process that is going on., name: Its name, for: "The ids of its participants, by role", since_tick: The tick at which it started}
  Scenario:
    _: How a world's scenario stands.
    title: Its title
    player: The id of the player's character
    contexts: The stack of contexts, with the one on top last
    text: The text of the one on top
    paused: Whether the world stands still
    seconds: The time since the start, pauses included
    outcome: Absent until it is decided
    objectives: How each objective stands
    score: The score so far
    points: Its parts, by objective and by scoring rule
    difficulty: The chosen level of difficulty
    difficulties: The levels that the file offers
    inputs: The inputs that it names
    playthroughs: The playthroughs that it names
    camera: The name of the camera that is shown
    cameras: The cameras that it cuts between
  Camera:
    _: A point of view that a scenario cuts to.
    name: Its name
    at: Its position or, with `follow`, its offset from that instance
    follow: The id of the instance that it moves with
    look_at: The id of the instance that it looks at
    towards: The point that it looks at, if it looks at no instance
    fov: Degrees from the bottom of the picture to the top
  Objective: {_: How an objective stands., name: Its name, text: Its wording for the player, optional: Whether the scenario can be won without it, status: How far it has come}
  Change:
    _: One thing that a migration did.
    kind: What it did, such as `lost`, `clamped` or `renamed`
    about: What the name is of, such as `class` or `attribute`
    name: Its name
    detail: The particulars, for people
    count: How many instances it touched
    ids: The first five of them
  Renames:
    _: New names by old ones. An old name that the world lacks is passed over.
    classes: Of classes
    attributes: Of attributes
    states: Of states, as `attribute.state` or, for every attribute, `state`
    services: Of services, as `class.service` or, for every class, `service`
    actions: Of actions
    relations: Of relations
    goals: Of goals
    inventories: Of inventories
    instances: Of instances
    units: Of units that keep their size
    processes: Of processes
    context_events: Of context events
    contexts: Of a scenario's contexts
    objectives: Of its objectives
    triggers: Of its triggers
    difficulties: Of its levels of difficulty
    cameras: Of its cameras

  SuggestionRequest: {_: A question about several assets., goals: The verbs to judge as goals}
  Suggestions: {_: The answer for several assets., results: "One for each name, in order"}
  Suggestion:
    _: What an asset is, affords and wants.
    name: The name as it was given
    kind: What sort of thing it names
    affordances: What can be done to, with or on it
    goals: What it wants to do
  SuggestedTraits:
    _: What things of an asset's sort are usually like, and what its name says of this one.
  SuggestedSense: {_: A concept that a name may mean., id: The concept's id, score: The chance that it is the one}
  SuggestedAffordance: {_: Whether an asset affords an action., action: The verb, because: "The reasons, for people"}
  SuggestedGoal: {_: Whether a character wants to do something., goal: The verb, because: "The reasons, for people"}
  NextObjectsRequest: {_: A question about what to place after an asset.}
  NextObjects: {_: "The assets to offer, best first."}
  NextObject: {_: An asset that might be placed next., name: Its name, because: "The reasons, for people"}
  Correction: {_: A decision that overrules suggestions.}
  Corrections: {_: The corrections in force., corrections: "Of two about the same thing, the later holds"}

  Concept: &concept
    _: One meaning of a word.
    id: Its id
    pos: Its part of speech
    words: The words that have this meaning
    lex_file: WordNet's broad class for it
  Relative: {<<: *concept, _: A concept that a walk from another one found.}
  Relatives: {_: A page of a concept's relatives., relatives: "By distance, and then by id"}
  Word: {_: A base form with its meanings., word: The base form, senses: "By part of speech, the commonest first"}
  Words: {_: A page of a search., words: The words found}
  Edge:
    _: One statement of one source.
    start: What it is about
    relation: What it says of that
    end: Its other end
    source: The source's name
    dataset: The part of the source that it comes from
    weight: How strongly the source holds it
  Edges: {_: A page of edges., edges: The edges found}
  Path: {_: A shortest chain of edges., found: Whether there is one, edges: "Its edges, in order"}
  Source: {_: A named body of edges., name: Its name, release: Its version, edges: How many it has}
  Sources: {_: What a server knows., sources: Its sources}

  DraftRequest: {_: "The text of a world file, with changes to make to it."}
  Edit:
    _: >-
      One change to a world file's text. `set`, `delete` and `insert` change the value at `path`, `rename` a key, and `rename_all` an instance or a class
      with every mention. A path that leads through a YAML alias changes a copy, and not the anchor. The other operations are those of the editor's
      Level view, at most 32 in a request. Their `path` is `["instances"]`, and points and sizes are `[x, y, z]` in metres. These are the keys of their `value`:
      `place` takes `at`, and `asset` or `class`. `room` takes `at` and `size`. `door` takes `at`, and `assets` to try in order.
      `move` takes `ids`, and `by` or, for one instance, `to`. `resize` takes `ids` with one instance, and `size`, without which its extent is deleted.
      `put` takes `ids`, and `in`, without which they leave their holders. `join` takes `ids`, and two spaces as `joins`, without which they join nothing.
      `duplicate` and `remove` take `ids`.
    op: What to do
  Draft: {_: A world file's text with all that an editor shows of it.}
  DraftProblem: {_: An error or a warning., line: Its line, column: Its column, message: What is wrong, warning: Whether the world can run all the same}
  ClassRequest: {_: A question about one class of a world file., class: The class's name}
  LevelRequest: {_: A request to write another tool's level into a world file.}
  LayoutRequest: {_: "A request for a new level, or for a change to one."}
  LayoutAsset: {_: "One of a kit's models, with what it measures."}
  Layout: {_: A level that has been laid out or changed.}
  Places: {_: What a layout can be asked for.}
  LevelFile: {_: A file of another tool.}
  ImportedLevel: {_: A world file with a level in it., updated: The number of instances changed, removed: The number taken out, unchanged: The number left as they were}
  Example: {_: A world file that comes with kbd., name: Its name}
  Examples: {_: The worlds that come with kbd., examples: One for each file}
  Outline:
    _: What a file defines and places, with its includes.
    up: The axis that points up
    attributes: The attributes that it declares
    actions: The names of its actions
    goals: The names of its goals
    classes: Its classes
    instances: Its level
  OutlineAttribute:
    _: An attribute's declaration.
    name: Its name
    type: What kind of value it has
    min: Its least value
    max: Its greatest value
    unit: Its unit
    states: The names of its states
    default: Its value where a class gives none
  OutlineClass:
    _: A class with what it inherits, in short.
    name: Its name
    file: The file that declares it or, for an asset's class, first uses it
    line: The line there
    parents: Its parents, with those that affordances, goals and categories bring
    lineage: The class itself, and then every ancestor
    model: The asset that it was baked from
    concept: What that asset was taken to be
    ancestry: The concepts above that one
    affords: The actions that it has services for
    goals: The names of its goals
    acts: Whether it can perform any action
    unit: Its unit, if it is a substance
    attributes: Its attributes' starting values
    inventory: How much of each class it starts with
    supports: What comes to rest on it
  OutlineBox: {_: "A part of the level, from its least x, y and z to its greatest."}
  OutlineModel: {_: How an asset is drawn.}
  OutlineSupport: {_: What comes to rest on a surface., class: Its class, within: From how many metres, height: The surface's height in metres}
  OutlineInstance:
    _: An entry of a level, before the world starts.
    id: Its id
    class: Its class, or empty if that is unknown
    file: The file that places it
    line: The line there
    in: Its space or holder
    at: Where it is, in metres
    joins: The spaces that it joins, if it is a door
    extent: The size of its zone
    copies: How many a grid or a scatter makes
  OutlineClassDescription:
    _: All that a class has, and where each thing comes from.
    name: Its name
    definition: Its own entry in a baked file
    text: The same as YAML
    members: What it has
    plots: Its formulas that change with distance or time
  OutlineMember:
    _: One thing that a class has.
    key: What it is, such as `attribute`, `service` or `speed`
    name: Its name, where a class may have several
    value: Its value, as text
    service: The service as a file has it
    from: The class or material that declares it
  OutlinePlot:
    _: How one of a service's formulas changes.
    service: The service's name
    formula: The formula's text
    x: What runs along the axis, distance in metres or time in seconds
    y: What the formula gives
    unit: The unit of that
    curves: Several for a formula of both, at some values of the other
  OutlineCurve: {_: One line of a plot., label: What is held fixed, points: Pairs of x and y}
