package model

// Op is an operator: what an expression does with its arguments. The order of its constants
// means nothing, except that the zero Expr is a constant.
//
// Each is described once, in operators. Analyses ask for its traits.
type Op uint8

// The operators, with the fields of [Expr] that each uses.
const (
	OpConstant  Op = iota // Value
	OpRole                // The Role that Value is.
	OpNamed               // The instance called Name.
	OpAttribute           // Args[0].Attribute
	OpNot
	OpAnd
	OpOr

	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMin
	OpMax

	OpPow
	OpLog10
	OpExp
	OpSqrt
	OpAbs
	OpFloor
	OpNoise

	OpAmount    // Of Class in Args[0].
	OpHolds     // Args[0] holds Args[1].
	OpRelated   // By the relation that Value is.
	OpIs        // Args[0] is of Class.
	OpExists    // Args[0] is there. Unlike the rest, it can read a removed instance.
	OpHolder    // Of Args[0].
	OpSpace     // That Args[0] is in, at any depth.
	OpDistance  // Between the two.
	OpNearest   // Instance of Class to Args[0], within Args[1].
	OpElse      // Args[0], or Args[1] if there is none.
	OpAny       // Args[0] holds with some member of Class as It.
	OpAll       // Args[0] holds with every member of Class as It.
	OpCount     // Of the members of Class for which Args[0] holds.
	OpMadeOf    // Args[0] is made of Class.
	OpComplete  // Args[0] has all its parts.
	OpParts     // How many of Class are attached to Args[0].
	OpStowed    // Args[0] is in its holder's inventory called Name.
	OpConnected // By a chain of the relation that Value is, in either direction.
	OpInside    // Args[0] is within the extent of Args[1].
	OpRunning   // Args[0]'s automatic service called Name is active.
	OpTime
	OpHour
	OpDay
	OpLinked     // The oldest instance of Class that Args[0] has the relation to that Value is.
	OpLinkedFrom // The oldest instance of Class that has that relation to Args[0].
	OpElapsed    // Since the use began, or the automatic service became active.
	OpWas        // Args[0] as it was when the goal was taken up; Value numbers these.
	OpStrength   // Of the trigger that set a context event off.
	OpScore
	OpMet        // The objective called Name.
	OpDifficulty // Is the one called Name.
	OpUrgency    // The priority of what Args[0] is at.
	OpValued     // The value of Relation from Args[0] to Args[1].
	OpSees
	OpHears
	OpSaw     // Args[0] remembers seeing the incident that Value is: by Args[1] and to Args[2], if they are given.
	OpKnowsOf // The same, whether it saw it, heard it or was told of it.
)

// OpInfo describes an operator.
type OpInfo struct {
	Name   string // The function's name, or the sign.
	Traits OpTraits
	// Guess completes "foreseeing …", for where the planner falls back on the present value.
	Guess string

	precedence int // Of a sign between two arguments. A higher one binds more tightly.

	// The rest is for a function. Each letter of params is an argument: t a thing, n a number,
	// c a quoted class, r a quoted relation, q another quoted name, i a condition on `it`,
	// and ? one that the compiler has a case for.
	params, usage string
	result        Type
	unit          *Unit // Of the result, if it is always the same.
}

var operators = [...]OpInfo{
	OpConstant:  {Name: "constant"},
	OpRole:      {Name: "role"},
	OpNamed:     {Name: "id", Traits: Finds | ReadsStructure, result: Thing, params: "?", usage: `id("Chair.001")`},
	OpAttribute: {Name: "attribute", Traits: ReadsAttribute},
	OpNot:       {Name: "!", Traits: Logic},
	OpAnd:       {Name: "&&", Traits: Logic | AllowsGone, precedence: 2},
	OpOr:        {Name: "||", Traits: Logic | AllowsGone, precedence: 1},
	OpEq:        {Name: "==", Traits: Pure | Compares, precedence: 3},
	OpNe:        {Name: "!=", Traits: Pure | Compares, precedence: 3},
	OpLt:        {Name: "<", Traits: Pure | Compares | Orders, precedence: 3},
	OpLe:        {Name: "<=", Traits: Pure | Compares | Orders, precedence: 3},
	OpGt:        {Name: ">", Traits: Pure | Compares | Orders, precedence: 3},
	OpGe:        {Name: ">=", Traits: Pure | Compares | Orders, precedence: 3},
	OpAdd:       {Name: "+", Traits: Pure, precedence: 4},
	OpSub:       {Name: "-", Traits: Pure, precedence: 4},
	OpMul:       {Name: "*", Traits: Pure, precedence: 5},
	OpDiv:       {Name: "/", Traits: Pure, precedence: 5},
	OpMin:       {Name: "min", Traits: Pure, result: Number, params: "nn", usage: `min(a, b, …)`},
	OpMax:       {Name: "max", Traits: Pure, result: Number, params: "nn", usage: `max(a, b, …)`},
	OpPow:       {Name: "^", Traits: Pure | Math, precedence: 6},
	OpLog10:     {Name: "log10", Traits: Pure | Math, result: Number, params: "n", usage: `log10(x)`},
	OpExp:       {Name: "exp", Traits: Pure | Math, result: Number, params: "n", usage: `exp(x)`},
	OpSqrt:      {Name: "sqrt", Traits: Pure | Math, result: Number, params: "n", usage: `sqrt(x)`},
	OpAbs:       {Name: "abs", Traits: Pure | Math, result: Number, params: "n", usage: `abs(x)`},
	OpFloor:     {Name: "floor", Traits: Pure | Math, result: Number, params: "n", usage: `floor(x)`},
	OpNoise:     {Name: "noise", Traits: Pure | Math, result: Number, params: "nn", usage: `noise(a, b)`},
	OpAmount:    {Name: "amount", Traits: Counts | ReadsStock, result: Number, params: "tc", usage: `amount(holder, "class")`},
	OpHolds:     {Name: "holds", Traits: ReadsStructure, result: Boolean, params: "tt", usage: `holds(holder, thing)`},
	OpRelated:   {Name: "related", Traits: ReadsStructure, result: Boolean, params: "trt", usage: `related(source, "type", target)`},
	OpIs:        {Name: "is", Traits: ReadsClass, result: Boolean, params: "tc", usage: `is(thing, "class")`},
	OpExists:    {Name: "exists", Traits: AllowsGone | ReadsStructure, result: Boolean, params: "t", usage: `exists(thing)`},
	OpHolder:    {Name: "holder", Traits: ReadsStructure, result: Thing, params: "t", usage: `holder(thing)`},
	OpSpace:     {Name: "space", Traits: ReadsStructure, result: Thing, params: "t", usage: `space(thing)`},
	OpDistance: {
		Name: "distance", Traits: Frozen | ReadsPositions, Guess: "a distance between things that move",
		result: Number, unit: Metre, params: "tt", usage: `distance(thing, other)`,
	},
	OpNearest: {
		Name: "nearest", Traits: Finds | Frozen | ReadsPositions, Guess: "what will be nearest",
		result: Thing, params: "tcn", usage: `nearest(thing, "class", metres)`,
	},
	OpElse: {Name: "??", Traits: AllowsGone | ReadsStructure, Guess: "which side of a ?? will be there", precedence: 6},
	OpAny: {
		Name: "any", Traits: Quantifies | AllowsGone | ReadsStructure, Guess: "any over so many things",
		result: Boolean, params: "ci", usage: `any("class", condition on it)`,
	},
	OpAll: {
		Name: "all", Traits: Quantifies | AllowsGone | ReadsStructure, Guess: "all over so many things",
		result: Boolean, params: "ci", usage: `all("class", condition on it)`,
	},
	OpCount: {
		Name: "count", Traits: Quantifies | AllowsGone | ReadsStructure, Guess: "a count",
		result: Number, params: "ci", usage: `count("class", condition on it)`,
	},
	OpMadeOf:   {Name: "made_of", Traits: ReadsClass, result: Boolean, params: "tc", usage: `made_of(thing, "material")`},
	OpComplete: {Name: "complete", Traits: ReadsStructure, result: Boolean, params: "t", usage: `complete(thing)`},
	OpParts:    {Name: "parts", Traits: Counts | ReadsStructure, result: Number, params: "tc", usage: `parts(thing, "class")`},
	OpStowed:   {Name: "stowed", Traits: ReadsStructure, result: Boolean, params: "tq", usage: `stowed(thing, "inventory")`},
	OpConnected: {
		Name: "connected", Traits: ReadsStructure | ReadsChain,
		result: Boolean, params: "trt", usage: `connected(thing, "type", other)`,
	},
	OpInside: {
		Name: "inside", Traits: Frozen | ReadsPositions, Guess: "what will be inside a zone",
		result: Boolean, params: "tt", usage: `inside(thing, zone)`,
	},
	OpRunning: {Name: "running", Traits: ReadsActivity | ReadsStructure, result: Boolean, params: "tq", usage: `running(thing, "service")`},
	OpTime:    {Name: "time", Traits: Frozen | ReadsClock, Guess: "the time", result: Number, unit: Second, usage: `time()`},
	OpHour:    {Name: "hour", Traits: ReadsClock, result: Number, usage: `hour()`},
	OpDay:     {Name: "day", Traits: ReadsClock, result: Number, usage: `day()`},
	OpLinkedFrom: {
		Name: "linked_from", Traits: Frozen | ReadsStructure, Guess: "what will be related to a thing",
		result: Thing, params: "trc", usage: `linked_from(thing, "type", "class")`,
	},
	OpLinked: {
		Name: "linked", Traits: Frozen | ReadsStructure, Guess: "what a thing will be related to",
		result: Thing, params: "trc", usage: `linked(thing, "type", "class")`,
	},
	OpElapsed: {
		Name: "elapsed", Traits: ReadsClock, Guess: "how long a use will have lasted",
		result: Number, unit: Second, usage: `elapsed()`,
	},
	OpUrgency: {
		Name: "urgency", Traits: Frozen | ReadsMinds, Guess: "what others will be at",
		result: Number, params: "t", usage: `urgency(character)`,
	},
	OpValued: {Name: "valued relation", Traits: ReadsKnowledge, Guess: "the value of a relation"},
	OpSees:   {Name: "sees", Traits: Frozen | Perceives | ReadsMinds, Guess: "what will be in sight", result: Boolean, params: "tt", usage: `sees(character, thing)`},
	OpHears:  {Name: "hears", Traits: Frozen | Perceives | ReadsMinds, Guess: "what will be within hearing", result: Boolean, params: "tt", usage: `hears(character, thing)`},
	OpSaw: {
		Name: "saw", Traits: ReadsKnowledge, Guess: "what will be noticed",
		result: Boolean, params: "tqtt", usage: `saw(witness, "incident", doer, target), of which the last two may be left out`,
	},
	OpKnowsOf: {
		Name: "knows_of", Traits: ReadsKnowledge, Guess: "what will be noticed",
		result: Boolean, params: "tqtt", usage: `knows_of(character, "incident", doer, target), of which the last two may be left out`,
	},
	OpWas:      {Name: "was", params: "?", usage: `was(value)`},
	OpStrength: {Name: "strength", result: Number, usage: `strength()`},
	OpScore:    {Name: "score", Traits: ReadsScenario, Guess: "how the scenario will go", result: Number, usage: `score()`},
	OpMet: {
		Name: "met", Traits: ReadsScenario, Guess: "how the scenario will go",
		result: Boolean, params: "q", usage: `met("objective")`,
	},
	OpDifficulty: {
		Name: "difficulty", Traits: ReadsScenario, Guess: "how the scenario will go",
		result: Boolean, params: "q", usage: `difficulty("level")`,
	},
}

// OpTraits is a set of things that are true of an operator.
type OpTraits uint32

// The traits.
const (
	Pure       OpTraits = 1 << iota // [Op.Apply] works it out from its arguments' values.
	Compares                        // It is Pure, and compares two values.
	Orders                          // It Compares by size.
	Math                            // It is Pure, and the planner works it out only for known arguments.
	Logic                           // It combines conditions.
	Quantifies                      // It ranges over the members of Class, as It.
	Counts                          // It asks how much of Class its argument has.
	Finds                           // It looks an instance up, and may find another one later.
	AllowsGone                      // It can have a value though an instance in its arguments is gone.
	Frozen                          // Plans take its present value.
	Perceives                       // It asks whether its first argument senses the second.

	// The rest say what it reads of the world, beside its arguments, and so what can change its value.

	ReadsAttribute // Attribute of its first argument.
	ReadsStock     // What its first argument holds.
	ReadsClass     // Its first argument's class.
	ReadsStructure // What exists, what holds what, or what is related to what.
	ReadsChain     // Relations of instances other than its arguments.
	ReadsPositions // Where things are.
	ReadsActivity  // Which automatic services are active.
	ReadsClock     // The time.
	ReadsScenario  // The scenario's state. It is an error in a world with none.
	ReadsMinds     // What characters are at, or can perceive. No topic tells of that.
	ReadsKnowledge // Its first argument's valued relations or memories.

	// ReadsArgument is the reads that stay within the first argument.
	ReadsArgument = ReadsAttribute | ReadsStock | ReadsClass
)

// Ops lists every operator.
func Ops() []Op { return indexes[Op](len(operators)) }

// Info describes the operator.
func (op Op) Info() *OpInfo { return &operators[op] }

func (op Op) String() string { return op.Info().Name }

// Has reports whether the operator has any of the traits.
func (op Op) Has(traits OpTraits) bool { return operators[op].Traits&traits != 0 }

// IsComparison reports whether the operator compares two values.
func (op Op) IsComparison() bool { return op.Has(Compares) }

// IsPure reports whether Apply can work the operator out.
func (op Op) IsPure() bool { return op.Has(Pure) }

// functions and binaryOps find operators by how they are written.
var functions, binaryOps = func() (functions, signs map[string]Op) {
	functions, signs = map[string]Op{}, map[string]Op{"and": OpAnd, "or": OpOr, "**": OpPow}
	for _, op := range Ops() {
		if info := op.Info(); info.usage != "" {
			functions[info.Name] = op
		} else if info.precedence > 0 {
			signs[info.Name] = op
		}
	}
	return functions, signs
}()
