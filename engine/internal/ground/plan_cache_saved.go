package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// SavedCache is a [PlanCache], as a save holds it.
type SavedCache struct {
	Shapes   []savedShape `json:"shapes,omitempty"`
	Rivals   []savedRival `json:"rivals,omitempty"`
	Classes  []string     `json:"classes,omitempty"`
	Requests int          `json:"requests,omitempty"`
	Misses   int          `json:"misses,omitempty"`
}

type savedRival struct {
	Service  string `json:"service"`
	Common   bool   `json:"common,omitempty"`
	Searches int    `json:"searches,omitempty"`
}

type savedShape struct {
	Params []savedParam     `json:"params"`
	Steps  []savedShapeStep `json:"steps"`
}

type savedParam struct {
	Kind  string `json:"kind"`
	Index int    `json:"index,omitempty"`
	Class string `json:"class,omitempty"`
}

type savedShapeStep struct {
	Service string          `json:"service"`
	Target  int             `json:"target"`
	Tool    int             `json:"tool"`
	Wait    *savedShapeWait `json:"wait,omitempty"`
}

type savedShapeWait struct {
	StandsBy int               `json:"stands_by"`
	Ticks    model.Ticks       `json:"ticks"`
	Until    []savedShapeRange `json:"until,omitempty"`
}

type savedShapeRange struct {
	Of        int         `json:"of"`
	Attribute string      `json:"attribute"`
	Min       model.Value `json:"min"`
	Max       model.Value `json:"max"`
	Relative  bool        `json:"relative,omitempty"`
}

var paramWords = []string{foundParam: "found", namedParam: "named", madeParam: "made", droppedParam: "dropped"}

// Save writes the cache down.
func (c *PlanCache) Save(m *model.Model) SavedCache {
	out := SavedCache{Requests: c.requests, Misses: c.misses}
	for _, class := range c.classes {
		out.Classes = append(out.Classes, m.Classes.Names[class.ID])
	}
	slices.Sort(out.Classes)
	for _, r := range c.rivals {
		out.Rivals = append(out.Rivals, savedRival{r.service.Key, r.isCommon, r.searches})
	}
	for _, sh := range c.shapes {
		out.Shapes = append(out.Shapes, sh.save(m))
	}
	return out
}

func (sh *shape) save(m *model.Model) (out savedShape) {
	for _, p := range sh.params {
		saved := savedParam{Kind: paramWords[p.kind], Index: p.index}
		if p.class != nil {
			saved.Class = m.Classes.Names[p.class.ID]
		}
		out.Params = append(out.Params, saved)
	}
	for _, st := range sh.steps {
		saved := savedShapeStep{Service: st.service.Key, Target: st.target, Tool: st.tool}
		if w := st.wait; w != nil {
			saved.Wait = &savedShapeWait{StandsBy: w.standsBy, Ticks: w.ticks}
			for _, r := range w.until {
				saved.Wait.Until = append(saved.Wait.Until, savedShapeRange{r.of, r.attribute.Name, r.lo, r.hi, r.relative})
			}
		}
		out.Steps = append(out.Steps, saved)
	}
	return out
}

// RestoreCache reads back the cache of a class of actor. It notes what is wrong in the loader.
func RestoreCache(l *sim.Loader, actor *model.Class, saved SavedCache) *PlanCache {
	c := &PlanCache{requests: saved.Requests, misses: saved.Misses}
	for _, name := range saved.Classes {
		c.classes = append(c.classes, l.Class(name))
	}
	slices.SortFunc(c.classes, byID)
	for _, r := range saved.Rivals {
		c.rivals = append(c.rivals, &rival{l.Service(r.Service), r.Common, r.Searches})
	}
	for _, sh := range saved.Shapes[:min(len(saved.Shapes), maxShapes)] {
		c.shapes = append(c.shapes, restoreShape(l, actor, sh))
	}
	if len(l.Problems) == 0 {
		c.index(actor)
	}
	return c
}

func restoreShape(l *sim.Loader, actor *model.Class, saved savedShape) *shape {
	m, sh := l.Sim.Model, &shape{}
	ok := len(saved.Steps) > 0 && len(saved.Steps) <= maxShapeSteps
	for _, p := range saved.Params {
		restored := param{kind: paramKind(slices.Index(paramWords, p.Kind)), index: p.Index}
		if restored.kind == madeParam || restored.kind == droppedParam {
			restored.class = l.Class(p.Class)
		}
		sh.params, ok = append(sh.params, restored), ok && restored.kind >= 0 && p.Index >= 0
	}
	// The fitter finds a thing only as the target or the tool of a step, so nothing else may come first.
	used := make([]bool, len(sh.params))
	use := func(i int, finds bool) int {
		if ok = ok && i >= 0 && i < len(used) && (finds || used[i] || sh.params[i].kind == namedParam); ok {
			used[i] = true
		}
		return i
	}
	for _, s := range saved.Steps {
		st := shapeStep{service: l.Service(s.Service), target: use(s.Target, true), tool: noParam}
		if s.Wait == nil {
			if ok = ok && len(l.Problems) == 0 && actor.Performs(st.service); st.service.With != nil {
				st.tool = use(s.Tool, true)
			}
			sh.steps = append(sh.steps, st)
			continue
		}
		if st.wait = (&shapeWait{standsBy: noParam, ticks: min(max(s.Wait.Ticks, 0), m.Ticks(maxWait))}); s.Wait.StandsBy != noParam {
			st.wait.standsBy = use(s.Wait.StandsBy, false)
		}
		for _, r := range s.Wait.Until {
			attribute := m.Attributes.Get(r.Attribute)
			st.wait.until, ok = append(st.wait.until, shapeRange{use(r.Of, false), attribute, r.Min, r.Max, r.Relative}), ok && attribute != nil
		}
		sh.steps = append(sh.steps, st)
	}
	if !ok || slices.Contains(used, false) {
		l.Fail("the shape of a plan of the class %s makes no sense", actor.Name)
	}
	return sh
}
