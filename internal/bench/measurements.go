package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A measurement is some commands, and the rows that their figures fill.
type measurement struct {
	name string
	// extra keeps it out of a run that names none.
	extra bool
	// needs has flags, with their dash, and programs.
	needs []string
	run   func(*session)
	rows  []row
}

// lacks says why a measurement can't be made, if it can't.
func (m measurement) lacks(s *session) string {
	for _, need := range m.needs {
		if flag, isFlag := strings.CutPrefix(need, "-"); isFlag {
			if s.paths[flag] == "" {
				return "it needs " + need + ", " + strings.ReplaceAll(outside[flag], "`", "")
			}
		} else if strings.Contains(need, "/") {
			if _, err := os.Stat(filepath.Join(s.root, need)); err != nil {
				return "it needs " + need
			}
		} else if _, err := exec.LookPath(need); err != nil {
			return "it needs " + need + " on the PATH"
		}
	}
	return ""
}

func (m measurement) whereLine(machine string) line {
	name, needs := "`"+m.name+"`", ""
	if m.extra {
		name += ", an extra"
	}
	if len(m.needs) > 0 {
		needs = "`" + strings.Join(m.needs, "`, `") + "`"
	}
	return line{table: whereTable, cells: []string{name, needs, machine}}
}

var (
	engineTable     = &table{"Engine", judged}
	knowledgeTable  = &table{"Knowledge", judged}
	suggestionTable = &table{"Suggestions", judged}
	scoreTargets    = &table{"Scores", judged}
	scoreSets       = &table{"Scores by set, with the seed / with ConceptNet", []string{"Set", "Names, tuned / unseen", "Whole", "Tuned", "Unseen"}}
	scoreBands      = &table{"Calibration", []string{"Score", "Seed: pairs", "Right", "ConceptNet: pairs", "Right"}}
	kitTable        = &table{"Kits", []string{"Kit", "Props", "With something to do"}}
	plannerTable    = &table{"Planner", judged}
	townTable       = &table{"Town", judged}
	httpTable       = &table{"HTTP", judged}
	storeTable      = &table{"Stores", []string{"Store", "Flat out: steps a second", "p99", "At 10 Hz: median", "p99", "Nodes' processor time for a step, flat out"}}
	soakTable       = &table{"Soaks", judged}
	behaviourTable  = &table{"Behaviour", judged}
	whereTable      = &table{"Hardware", []string{"Measurement", "Needs", "Measured on"}}

	tables = []*table{
		engineTable, knowledgeTable, suggestionTable, scoreTargets, scoreSets, scoreBands, kitTable, plannerTable, townTable,
		httpTable, storeTable, soakTable, behaviourTable, whereTable,
	}
)

func (t *table) row(from, what, figure, baseline string, limits ...limit) row {
	return row{t, from, []string{what, figure, baseline}, limits}
}

func times(most float64) limit { return atMost("ratio", most, " times") }

// versus is the row of a benchmark that times the engine and a baseline by turns.
func versus(from, what, baseline string, limits ...limit) row {
	return engineTable.row(from, what, "{ms} ms, {ratio} times", "{baseline-ms} ms "+baseline, limits...)
}

func tenfold(phase, what string) row {
	return engineTable.row("Tenfold", what, "{"+phase+"-ms} ms, {"+phase+"-ratio} times", "{"+phase+"-baseline-ms} ms for 100,000", about(atMost(phase+"-ratio", 10, " times")))
}

func share(from, client, what string, least float64) row {
	return httpTable.row(from, what, "{"+client+"-req/s} a second, {"+client+"-x-bare} of the bare rate", "{"+client+"-bare-req/s} a second", atLeast(client+"-x-bare", least, " of it"))
}

func rates(store, title string) row {
	paced := "{Rate/" + store + "/paced "
	return row{table: storeTable, from: "Rate/" + store + "/flat", cells: []string{title, "{steps/s}", "{p99-ms} ms", paced + "median-ms} ms", paced + "p99-ms} ms", "{cpu-µs/step} µs"}}
}

func passing(from, what string) row {
	return behaviourTable.row(from, what, "Tests: {passed} pass, {failed} fail", "", none("failed", "none fails"))
}

var unchanged = limit{key: "ratio", text: "about the same", most: 1, rough: true}

// applied is the target that a soak's audit holds it to: a trial that finds a fault prints no figures.
var applied = none("faults", "none lost or doubled")

var measurements = []measurement{
	{
		name: "engine",
		run: func(s *session) {
			s.bench("./engine", "Hunger|Idle|Heaters|Flows", "100x")
			s.bench("./engine", "Factories|Bytes", "7x")
		},
		rows: []row{
			engineTable.row("Hunger/alone", "A tick of 100,000 people growing hungry", "{ms} ms, {ratio} times; {allocs/tick} allocations",
				"{baseline-ms} ms for a Go loop with the same clamped addition", times(4), none("allocs/tick", "no allocation")),
			versus("Hunger/waiting", "With a service waiting on `hunger > 80`", "for that loop"),
			versus("Factories/muted", "A tick of 100,000 factories each making a sword, with `created` muted", "for a Go loop appending the same fields to slices", times(3)),
			versus("Factories/reported", "With an event for each sword", "for that loop"),
			engineTable.row("IdleInstances", "A tick of 100 active services among a million idle instances", "{ms*10} µs, {ratio} times", "{baseline-ms*10} µs without the idle ones", times(1.5)),
			engineTable.row("BytesPerInstance", "An instance with an id, a position and an attribute", "{B/instance} bytes", "", atMost("B/instance", 300, " bytes")),
			versus("Heaters/tenfold_world", "A tick of 1,000 heaters, with 12 things in range of each, among a million", "among 100,000", unchanged),
			versus("Heaters/4.3-fold_in_range", "With 52 in range, among 100,000", "with 12", about(times(4.3))),
			versus("Flows/attribute", "A tick of 10,000 flow processes, each with a condition", "for a Go loop that does the same", times(10)),
			versus("Flows/substance", "Flows of a substance", "for such a loop", times(10)),
			versus("Flows/formula", "Flows at a formula's rate", "for such a loop", times(10)),
			versus("Flows/landmark", "Flows with a landmark", "for such a loop", times(10)),
			versus("Flows/tenfold", "A tick of 100,000 flow processes", "for 10,000", about(times(10))),
		},
	},
	{
		name: "million",
		run:  func(s *session) { s.bench("./engine", "Tenfold", "3x", s.size("-short=false", "-short")) },
		rows: []row{
			tenfold("load", "Loading a million instances, each written out"), tenfold("tick", "Ticking them"),
			tenfold("save", "Saving them"), tenfold("restore", "Restoring them"),
		},
	},
	{
		name: "knowledge", needs: []string{"gzip", "wc"},
		run: func(s *session) {
			s.trial("knowledge", "-keep", s.paths["keep"], "-scale", s.size("1", "0.002"), "english")
			s.bench("./kb", "LoadSeed|EdgesOfATerm", "1s")
		},
		rows: []row{
			knowledgeTable.row("Import/english", "Importing the dump's English edges", "{s} s, {ratio} times; {disk-MB} MB on disk", "{baseline-s} s for `gzip -dc \\| wc -l`", times(3)),
			knowledgeTable.row("Import/english", "That import's peak memory", "{peak-MB} MB", "", atMost("peak-MB", 1000, " MB")),
			knowledgeTable.row("SuggestChair", "`kbd suggest chair` with that dump", "{s} s, {ratio} times", "{baseline-s} s with the seed alone", times(2), about(atMost("s", 0.25, " s"))),
			knowledgeTable.row("LoadSeed", "Loading the seed", "{ns/op*1e-6} ms", ""),
			knowledgeTable.row("EdgesOfATerm", "One term's edges, of four relations", "{ns/op*1e-3} µs", ""),
		},
	},
	{
		name: "wordnet", needs: []string{"-wordnet"},
		run:  func(s *session) { s.trial("knowledge", "wordnet", s.paths["wordnet"]) },
		rows: []row{knowledgeTable.row("Import/wordnet", "Importing WordNet", "{s} s, in {peak-MB} MB of memory", "")},
	},
	{
		name: "languages", extra: true,
		run: func(s *session) {
			s.trial("knowledge", "-keep", s.paths["keep"], "-scale", s.size("1", "0.002"), "languages")
		},
		rows: []row{knowledgeTable.row("Import/languages", "Importing every language of the dump", "{s} s, in {peak-MB} MB of memory; {disk-MB} MB on disk", "")},
	},
	{
		name: "suggestions",
		run:  func(s *session) { s.bench("./affordance", "DistinctNames", "5x") },
		rows: []row{names("Distinct names, with the seed")},
	},
	{
		name: "conceptnet", needs: []string{"-conceptnet"},
		run: func(s *session) {
			s.gather("", s.knowing(withConceptNet, s.benchCommand("./affordance", "DistinctNames", "5x")))
		},
		rows: []row{names("Distinct names, with ConceptNet")},
	},
	{name: "scores", needs: []string{"-labels", "-conceptnet"}, run: (*session).scores, rows: scoreRows()},
	{name: "kits", needs: []string{"-kits"}, run: (*session).coverage, rows: kitRows()},
	{
		name: "planner",
		run: func(s *session) {
			s.bench("./planner", "Chain", "200x")
			s.bench(ground, "BigWorlds", "1000x")
		},
		rows: []row{
			plannerTable.row("Chain", "A chain of five steps among 12 irrelevant switches", "{ns/12*1e-3} µs, {forward/12} times faster",
				"{ns/forward*1e-6} ms for a uniform-cost forward search", atLeast("forward/12", 100, " times faster")),
			plannerTable.row("Chain", "Among 1,000 switches", "{ns/1000*1e-3} µs, {1000/none} times", "{ns/none*1e-3} µs among none", atMost("1000/none", 1.5, " times")),
			bigWorld("A plan of eight steps among 100,000 irrelevant instances", "irrelevant", 1.5),
			bigWorld("With 1,000 more tokens and keys, far away", "far", 5),
		},
	},
	{
		name: "cell", needs: []string{"-cell"},
		run: func(s *session) {
			s.bench(ground, "BigWorlds", "1000x", "-world", s.paths["cell"], "-goal", "actor.thirst <= 20", "-added", "hall coin key")
			s.exitCode("run", "run", s.paths["cell"], "--until", "ada.thirst <= 20")
		},
		rows: []row{
			bigWorld("The way from a cell to a drink among 100,000 irrelevant instances", "irrelevant", 1.5),
			bigWorld("With 1,000 more coins and keys, far away", "far", 5),
			plannerTable.row("run", "`kbd run`, until the prisoner has carried that plan out", "Exit code {code}", "", none("code", "exit code 0")),
		},
	},
	{
		name: "ipc", needs: []string{"-checker", "-ipc"},
		run: func(s *session) {
			s.checkPlans("cheapest", "ipc")
			s.checkPlans("fast", "ipc", "--fast")
		},
		rows: []row{
			plannerTable.row("cheapest", "Competition tasks solved and proved cheapest in 20 s each", checked, "Fast Downward's costs", atLeast("right", 31, ""), none("wrong", "none wrong")),
			plannerTable.row("fast", "Competition tasks solved with `--fast`", checked, "", atLeast("right", 33, ""), none("wrong", "none wrong")),
		},
	},
	{
		name: "worlds", needs: []string{"-checker", "-worlds"},
		run:  func(s *session) { s.checkPlans("worlds", "worlds") },
		rows: []row{plannerTable.row("worlds", "Goals of small worlds, planned at the cheapest cost or proved unreachable", "{right} of {all}, {wrong} wrong", "A table of costs", none("unsolved", "all"), none("wrong", "none wrong"))},
	},
	{
		name: "agreement",
		run: func(s *session) {
			worlds := "-worlds=" + s.size("600", "60")
			s.tests("exact", ground, "^TestPlansAgreeWithExhaustiveSearch$", tallies("cheapest", "met or unreachable", "short", "missed", "dearer"), worlds)
			s.tests("timed", ground, "^TestPlansThatWaitAgreeWithRandomPlay$", tallies("worked", "missed", "overtaken"), worlds)
		},
		rows: []row{
			plannerTable.row("exact", "Random worlds without time", "{cheapest} proved cheapest, {met-or-unreachable} met or unreachable, {short} unproved",
				"Exhaustive search betters {dearer} of the unproved, and finds {missed} more plans", none("failed", "no wrong answer")),
			plannerTable.row("timed", "Random worlds with rates, delays and reactions", "{worked} plans work, {overtaken} are overtaken by events, {missed} goals get none",
				"Random play reaches every goal", none("failed", "none called unreachable")),
		},
	},
	{
		name: "town",
		run: func(s *session) {
			s.trial("town", "-agents", s.size("10000", "200"), "-baseline", s.size("1000", "100"), "-warm-up=20s", "-for=1m")
		},
		rows: []row{
			townTable.row("Town/large", "10,000 agents, in multiples of real time", "{x-real-time}", "{Town/small x-real-time} for 1,000", atLeast("x-real-time", 1, "")),
			townTable.row("Town/large", "Median tick", "{median-ms} ms", "{Town/small median-ms} ms for 1,000"),
			townTable.row("Town/large", "99th-percentile tick", "{p99-ms} ms", "{Town/small p99-ms} ms for 1,000", atMost("p99-ms", 100, " ms")),
			townTable.row("Town/large", "Slowest tick of the warm-up, where all wake at once", "{warm-up-ms} ms", "{Town/small warm-up-ms} ms for 1,000"),
			townTable.row("Town", "Cost of an agent and tick", "{Town/large ns/agent*1e-3} µs, {cost-ratio} times", "{Town/small ns/agent*1e-3} µs for 1,000", atMost("cost-ratio", 2, " times")),
			townTable.row("Town", "Goals met by an agent in the minute", "{Town/large goals/agent}, {goals-ratio} times", "{Town/small goals/agent} for 1,000",
				limit{key: "goals-ratio", text: "0.9 to 1.1 times", least: 0.9, most: 1.1}),
			townTable.row("Town/large", "First steps within five ticks of a need", "{prompt} of {probed}", "{Town/small prompt} of {Town/small probed} for 1,000", atLeast("Town prompt-percent", 99, "%")),
			townTable.row("Town", "Histories that differ between one core and two", "{histories-differ}", "{Town/one-core x-real-time} times real time on one core", none("histories-differ", "none")),
		},
	},
	{
		name: "days",
		run: func(s *session) {
			s.tests("days", "./internal/town", "^TestTheTownLives$", tallies("harvest harvest", "eat sup", "drink draw_ale", "planned", "goal_met", "hunger"), "-town="+s.size("72h", "20m"))
		},
		rows: []row{townTable.row("days", "Fifty characters for three days",
			"{harvest-harvest} harvests lead to {eat-sup} meals and {drink-draw_ale} ales; {planned} plans meet {goal_met} goals; the worst hunger is {hunger} of 100", "",
			none("failed", "nobody starves or is stuck"))},
	},
	{
		name: "http",
		run:  func(s *session) { s.bench("./internal/server", "SingleSuggestions|LivePlans", "10x") },
		rows: []row{
			share("SingleSuggestions", "usual", "Single suggestions, with `net/http`'s client", 0.5), share("SingleSuggestions", "lean", "Single suggestions, with a lean client", 0.5),
			share("LivePlans", "usual", "Plans in live worlds, with `net/http`'s client", 0.25), share("LivePlans", "lean", "Plans in live worlds, with a lean client", 0.25),
		},
	},
	{
		name: "stores", needs: []string{"redis-server"},
		run:  func(s *session) { s.trial("soak", "-each", s.size("5s", "300ms"), "rate") },
		rows: []row{rates("memory", "Memory"), rates("badger", "Badger"), rates("redis", "Redis"), rates("cluster", "Cluster, three nodes")},
	},
	{
		name: "failover", needs: []string{"redis-server"},
		run: func(s *session) { s.trial("soak", "-rounds", s.size("2", "1"), "cluster") },
		rows: []row{
			soakTable.row("Failover", "Three nodes on a Cluster, through the four failures below", "{steps} steps acknowledged", "", applied),
			soakTable.row("Failover", "Until every world goes on, after an owner's kill -9", "{kill-s} s", "", atMost("kill-s", 10, " s")),
			soakTable.row("Failover", "After an owner's SIGSTOP", "{freeze-s} s", "", atMost("freeze-s", 10, " s")),
			soakTable.row("Failover", "After an owner's SIGTERM", "{stop-s} s", "", atMost("stop-s", 10, " s")),
			soakTable.row("Failover", "After Redis returns from kill -9", "{redis-s} s", "", atMost("redis-s", 10, " s")),
		},
	},
	{
		name: "kills", extra: true,
		run:  func(s *session) { s.trial("soak", "-kills", s.size("100", "5"), "kill") },
		rows: []row{soakTable.row("Kills", "One server on Badger, killed 100 times under load and 20 times as it starts", "{steps} steps acknowledged; {repeated} had lost their first answer", "", applied)},
	},
	{
		name: "memory", extra: true,
		run: func(s *session) { s.trial("soak", "-for", s.size("10m", "5s"), "memory") },
		rows: []row{soakTable.row("Memory", "Resident memory after ten minutes", "{last-MB} MB, {ratio} times; at most {most-MB} MB on the way; {steps} steps; tables of at most {disk-MB} MB",
			"{early-MB} MB after two minutes", unchanged)},
	},
	{
		name: "behaviour",
		run: func(s *session) {
			s.tests("restaurant", "./fixtures", "^TestRestaurantWithBuiltInKnowledge$", nil)
			s.tests("next", "./affordance", "^TestNextAfter", nil)
			s.testsIn("services", "./engine", "services_scenario_test.go")
			s.testsIn("agents", "./engine", "agent_scenario_test.go")
			s.testsIn("physics", "./engine", "process_test.go", "causal_test.go", "scenario_test.go")
			s.tests("xml", "./importers/gamexml", "^Test", nil)
			s.testsIn("history", "./engine", "history_test.go")
			s.tests("actions", "./fixtures", "^(TestStdActions|TestEveryStdActionHasATrial)$", map[string]string{"actions": `(\d+) actions\n`})
			s.tests("roles", "./fixtures", "^TestStdRolesKeepAtTheirWork$", map[string]string{"roles": `(\d+) roles with \d`, "goals": `roles with (\d+) goals`})
		},
		rows: []row{
			passing("restaurant", "The restaurant, from asset names to dessert"), passing("next", "Next objects"),
			passing("services", "The sixteen worlds of fixtures/services"), passing("agents", "The eleven worlds of fixtures/agents"),
			passing("physics", "Processes, context events, the causal engine and scenarios"), passing("xml", "Serious-game XML"),
			passing("history", "One history through saves, and nothing lost, in random worlds"),
			behaviourTable.row("actions", "Actions of `std`, each carried out", "{actions}", "", atLeast("actions", 40, ""), none("failed", "none fails")),
			behaviourTable.row("roles", "Roles of `std` that keep at their work", "{roles}, with {goals} different goals", "", atLeast("goals", 25, ""), none("failed", "none fails")),
		},
	},
	{
		name: "editor", extra: true, needs: []string{"chromium", "node", "internal/editor/web/node_modules"},
		run: func(s *session) {
			s.tests("editor", "./internal/editor", "^TestInChromium$", map[string]string{"stories": `(\d+) passed`})
		},
		rows: []row{behaviourTable.row("editor", "The editor in Chromium: the restaurant by clicking, the ticket machine by forms, 5,000 assets", "{stories} browser tests pass", "", none("failed", "none fails"))},
	},
	{
		name: "clients", extra: true, needs: []string{"dotnet", "mono", "godot3-server"},
		run: func(s *session) {
			s.tests("clients", "./internal/clients", "^Test(Go|CSharp|GDScript)$", nil, "-engines")
		},
		rows: []row{passing("clients", "The restaurant from Go, C# and GDScript, with late and repeated reports")},
	},
}

const (
	ground  = "./engine/internal/ground"
	checked = "{right} of {all}, {wrong} wrong; {s} s for all, with the replays"
)

func names(what string) row {
	return suggestionTable.row("DistinctNames", what, "{names/s} a second, at {x-baseline} times the cost", "{baseline-names/s} a second", about(atLeast("names/s", 20_000, " a second")))
}

func bigWorld(what, added string, most float64) row {
	return plannerTable.row("BigWorlds", what, "{x-"+added+"} times", "{µs/small} µs in the small world", atMost("x-"+added, most, " times"))
}

// tallies reads entries of the maps that a test logs. A unit has dashes for its key's spaces.
func tallies(keys ...string) map[string]string {
	patterns := map[string]string{}
	for _, key := range keys {
		patterns[strings.ReplaceAll(key, " ", "-")] = `[\[ ]` + key + `:([\d.]+)`
	}
	return patterns
}
