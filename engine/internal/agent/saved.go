package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/savefile"
)

// Saved is one agent, as a save holds it.
type Saved struct {
	Self           savefile.Ref      `json:"self"`
	Class          string            `json:"class,omitempty"` // If it has been transformed, and has yet to notice.
	Order          *savedMatch       `json:"order,omitempty"`
	Controlled     bool              `json:"controlled,omitempty"`
	Urgency        model.Value       `json:"urgency,omitempty"`
	Requests       []savedMatch      `json:"requests,omitempty"`
	Started        []string          `json:"started,omitempty"`
	Blocked        []savedBackoff    `json:"blocked,omitempty"`
	Records        map[string]Record `json:"records,omitempty"`
	BlockedTargets []savedBlock      `json:"shunned,omitempty"`
	Chores         []savedChore      `json:"chores,omitempty"`
	Haunt          *model.Point      `json:"haunt,omitempty"`
	Pursuit        *savedPursuit     `json:"pursuit,omitempty"`
	Search         *savedSearch      `json:"search,omitempty"`
	Memory         *savedMemory      `json:"memory,omitempty"`
	// Roaming is set if its job is a walk without a plan. With a Memory, that says so.
	Roaming bool `json:"roaming,omitempty"`
	// Attention is by reason to wake. An agent without any looks at everything afresh.
	Attention []savedWatch `json:"attention,omitempty"`
	WokenAt   model.Ticks  `json:"woken_at,omitempty"`
}

// savedMatch has a Goal's name, or a Condition that the game gave.
type savedMatch struct {
	Goal      string         `json:"goal,omitempty"`
	Condition string         `json:"condition,omitempty"`
	Bound     []savefile.Ref `json:"bound,omitempty"`
}

type savedBackoff struct {
	savedMatch
	RetryState
	Concerns []string       `json:"concerns,omitempty"`
	Baseline []*model.Value `json:"baseline,omitempty"`
	Queued   string         `json:"queued,omitempty"` // "first", "behind" or "aside".
	Slots    []savefile.Ref `json:"slots,omitempty"`
}

type savedBlock struct {
	Target   savefile.Ref `json:"target"`
	Until    model.Ticks  `json:"until"`
	Failures int          `json:"failures,omitempty"`
}

type savedPursuit struct {
	savedMatch
	Names      map[string]string `json:"names,omitempty"`
	Past       []*model.Value    `json:"past,omitempty"`
	Plan       ground.Saved      `json:"plan"`
	Next       int               `json:"next"`
	Job        string            `json:"job,omitempty"` // "running", "done", "failed" or "refused".
	Target     savefile.Ref      `json:"target,omitempty"`
	Undoes     []string          `json:"undoes,omitempty"`
	Approach   bool              `json:"approach,omitempty"`
	Tidying    bool              `json:"tidying,omitempty"`
	Arrived    bool              `json:"arrived,omitempty"`
	WaitsUntil model.Ticks       `json:"waits_until,omitempty"`
	Priority   model.Value       `json:"priority,omitempty"`
}

type savedSearch struct {
	savedMatch
	Place      int      `json:"place"` // In the queue.
	Nodes      int      `json:"nodes,omitempty"`
	Improving  bool     `json:"second_thought,omitempty"`
	Restarts   int      `json:"restarts,omitempty"`
	Classes    []string `json:"classes,omitempty"`
	Attributes []string `json:"attributes,omitempty"`
	Tier       int      `json:"tier,omitempty"`
	GaveWay    int      `json:"gave_way,omitempty"`
	Digest     uint64   `json:"digest,omitempty"`
	Thrifty    bool     `json:"thrifty,omitempty"`
}

type savedMemory struct {
	perceive.Saved
	Exploring bool `json:"exploring,omitempty"`
}

type savedWatch struct {
	Woken   bool            `json:"woken,omitempty"`
	Alarm   model.Ticks     `json:"alarm,omitempty"`
	Follows []savedFollower `json:"follows,omitempty"`
	Regions []savedRegion   `json:"regions,omitempty"`
	// Classes is a region as the first release wrote it. An agent that has one looks afresh.
	Classes []string            `json:"classes,omitempty"`
	Boards  []savedSubscription `json:"boards,omitempty"`
}

// savedRegion has no Class if it is for any.
type savedRegion struct {
	Class  string      `json:"class,omitempty"`
	Centre model.Point `json:"centre,omitzero"`
	Radius model.Value `json:"radius,omitempty"`
}

type savedSubscription struct {
	Goal     string      `json:"goal"`
	LookedAt model.Ticks `json:"looked_at"`
	Above    model.Value `json:"above"`
}

// SavedBoard is a goal's board, as a save holds it.
type SavedBoard struct {
	Goal     string         `json:"goal"`
	Local    bool           `json:"local,omitempty"`
	Postings []savedPosting `json:"postings,omitempty"`
}

type savedPosting struct {
	Bound    []savefile.Ref `json:"bound"`
	Open     bool           `json:"open,omitempty"`
	Place    int            `json:"place,omitempty"` // In the list of open ones.
	Urgent   bool           `json:"urgent,omitempty"`
	Since    model.Ticks    `json:"since,omitempty"`
	OpenedAt model.Ticks    `json:"opened_at,omitempty"`
	Offers   int            `json:"offers,omitempty"`
	WokenAt  model.Ticks    `json:"woken_at,omitempty"`
	Watch    savedWatch     `json:"watch,omitzero"`
}

// savedFollower has an Attribute with its range, or is of the instance as a whole.
// A state has no range, since its values aren't numbered alike after a load.
type savedFollower struct {
	Who        savefile.Ref `json:"who"`
	Attribute  string       `json:"attribute,omitempty"`
	Lo         model.Value  `json:"lo,omitempty"`
	Hi         model.Value  `json:"hi,omitempty"`
	Everything bool         `json:"everything,omitempty"`
	Learns     bool         `json:"learns,omitempty"`
}

// saver writes agents down.
type saver struct {
	crowd   *Crowd
	watches map[*watch]*savedWatch
}

// Save writes down every agent, oldest first, and the boards.
func (c *Crowd) Save() ([]Saved, []SavedBoard) {
	sv := &saver{c, map[*watch]*savedWatch{}}
	agents, places := c.all(), map[*search]int{}
	for _, s := range slices.Concat(c.searches.tiers[:]...) {
		if s.agent.search == s {
			places[s] = len(places)
		}
	}
	all := make([]Saved, len(agents))
	for i, a := range agents {
		all[i] = sv.save(a)
		if s := a.search; s != nil {
			all[i].Search = &savedSearch{sv.saveMatch(s.match), places[s], s.spent, s.improving, s.restarts, sv.classNames(s.classes), nil, s.tier, s.gaveWay, s.digest, s.thrifty && s.spent > 0}
			for _, attribute := range s.attributes {
				all[i].Search.Attributes = append(all[i].Search.Attributes, attribute.Name)
			}
		}
	}
	boards := sv.saveBoards()
	sv.saveFollowers()
	return all, boards
}

func (sv *saver) saveWatch(out *savedWatch, w *watch, woken bool) {
	out.Woken, out.Alarm, sv.watches[w] = woken, w.alarm, out
	for _, r := range w.regions {
		saved := savedRegion{Centre: r.centre, Radius: r.radius}
		if r.class != nil {
			saved.Class = sv.crowd.state.Model.Classes.Names[r.class.ID]
		}
		out.Regions = append(out.Regions, saved)
	}
	slices.SortStableFunc(out.Regions, func(a, b savedRegion) int { return cmp.Compare(a.Class, b.Class) })
}

func (sv *saver) saveBoards() (all []SavedBoard) {
	c, postings := sv.crowd, map[*board][]*posting{}
	for _, list := range c.boards.byInstance {
		for _, p := range list {
			postings[p.board] = append(postings[p.board], p)
		}
	}
	for _, b := range slices.SortedFunc(slices.Values(c.boards.all), func(a, b *board) int {
		return cmp.Or(cmp.Compare(a.goal.Name, b.goal.Name), cmp.Compare(model.Bool(a.local), model.Bool(b.local)))
	}) {
		saved := SavedBoard{b.goal.Name, b.local, make([]savedPosting, len(postings[b]))}
		for i, p := range slices.SortedFunc(slices.Values(postings[b]), byAges) {
			out := &saved.Postings[i]
			out.Bound, out.Open = c.state.Refs(p.match.Bound[:1]), p.index >= 0
			if out.Open {
				out.Since, out.Place, out.Urgent = p.since, p.index, b.urgent == p
			}
			if p.offers > 0 {
				out.OpenedAt, out.Offers = p.openedAt, p.offers
			}
			if sv.saveWatch(&out.Watch, &p.watch, p.woken); p.woken {
				out.WokenAt = p.wokenAt
			}
		}
		for _, sub := range b.idle {
			if w := sv.watches[sub.watch]; sub.isLive() {
				w.Boards = append(w.Boards, savedSubscription{b.goal.Name, sub.lookedAt, sub.above})
			}
		}
		all = append(all, saved)
	}
	return all
}

func (sv *saver) save(a *agent) Saved {
	s := sv.crowd.state
	saved := Saved{Self: s.Ref(a.self), Controlled: a.controlled, Haunt: a.haunt, Chores: sv.crowd.tidier.save(a), Records: map[string]Record{}}
	if a.class != s.Class(a.self) {
		saved.Class = s.Model.Classes.Names[a.class.ID]
	}
	if a.order != nil {
		saved.Order = new(sv.saveMatch(*a.order))
	}
	saved.Urgency = a.urgency
	for _, match := range a.requests {
		saved.Requests = append(saved.Requests, sv.saveMatch(match))
	}
	for _, goal := range a.started {
		saved.Started = append(saved.Started, goal.Name)
	}
	for _, b := range a.backoffs {
		if ref := sv.saveMatch(b.match); (sv.crowd.goals.targetsExist(b.match) || b.queued || len(b.slots) > 0) && (ref.Condition == "" || a.isOrder(b.match)) {
			out := savedBackoff{ref, b.RetryState, sv.classNames(b.classes), sv.saveBaseline(b.match.Goal, b.baseline), "", nil}
			if b.aside {
				out.Queued = "aside"
			} else if b.queued {
				out.Queued = []string{"first", "behind"}[model.Bool(b.follows)]
			}
			out.Slots = slices.DeleteFunc(s.Refs(b.slots), func(r savefile.Ref) bool { return r == 0 })
			saved.Blocked = append(saved.Blocked, out)
		}
	}
	for goal, r := range a.records {
		saved.Records[goal.Name] = r
	}
	for _, block := range a.blocked {
		if s.Exists(block.Target) {
			saved.BlockedTargets = append(saved.BlockedTargets, savedBlock{s.Ref(block.Target), block.Until, block.Failures})
		}
	}
	if a.pursuit != nil {
		saved.Pursuit = sv.savePursuit(a.pursuit)
	}
	if a.memory != nil {
		saved.Memory = &savedMemory{a.memory.Save(s), a.isRoaming()}
	} else {
		saved.Roaming = a.isRoaming()
	}
	saved.Attention = make([]savedWatch, wakeReasons)
	for which := range wakeReasons {
		sv.saveWatch(&saved.Attention[which], &a.watches[which], a.woken&(1<<which) != 0)
	}
	if a.woken != 0 {
		saved.WokenAt = a.wokenAt
	}
	return saved
}

func (sv *saver) classNames(classes []*model.Class) (names []string) {
	for _, class := range classes {
		names = append(names, sv.crowd.state.Model.Classes.Names[class.ID])
	}
	slices.Sort(names)
	return names
}

func (sv *saver) saveFollowers() {
	c := sv.crowd
	s := c.state
	for _, list := range c.attention.followers {
		for _, f := range list {
			if !f.isLive() || !s.Exists(f.who) {
				continue
			}
			saved := savedFollower{Who: s.Ref(f.who), Everything: f.attribute == everything, Learns: f.attribute == learns}
			if f.attribute >= 0 {
				attribute := s.Model.Attributes.All[f.attribute]
				if saved.Attribute = attribute.Name; attribute.Type != model.State {
					saved.Lo, saved.Hi = f.lo, f.hi
				}
			}
			in := sv.watches[f.watch]
			in.Follows = append(in.Follows, saved)
		}
	}
	for _, in := range sv.watches {

		slices.SortFunc(in.Follows, func(a, b savedFollower) int {
			return cmp.Or(cmp.Compare(a.Who, b.Who), cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(model.Bool(a.Everything), model.Bool(b.Everything)),
				cmp.Compare(model.Bool(a.Learns), model.Bool(b.Learns)))
		})
	}
}

func (sv *saver) saveMatch(match GoalMatch) savedMatch {
	if sv.crowd.state.Model.Goals.Get(match.Goal.Name) != match.Goal {
		return savedMatch{Condition: match.Goal.Name}
	}
	return savedMatch{Goal: match.Goal.Name, Bound: sv.crowd.state.Refs(match.Bound[:len(match.Goal.For)])}
}

func (sv *saver) savePursuit(p *pursuit) *savedPursuit {
	c := sv.crowd
	out := &savedPursuit{
		savedMatch: sv.saveMatch(p.match), Names: p.names, Past: sv.saveBaseline(p.match.Goal, p.env.Past), Plan: p.plan.Save(), Next: p.next,
		Approach: p.approach, Tidying: p.tidying, Arrived: p.arrived, WaitsUntil: p.waitsUntil, Priority: p.priority,
	}
	for _, goal := range p.undoes {
		out.Undoes = append(out.Undoes, goal.Name)
	}
	switch {
	case p.job == nil:
	case !p.job.Done:
		out.Job = "running"
	case p.job.Err == nil:
		out.Job, out.Target = "done", c.state.Ref(p.job.Target)
	case p.job.WasRefused():
		out.Job, out.Target = "refused", c.state.Ref(c.state.Jobs.Destination(p.job))
	default:
		out.Job = "failed"
	}
	return out
}
