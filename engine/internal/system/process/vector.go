package process

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// A process's expressions are worked out for many pairs at once, one operation at
// a time, which spreads the cost of walking the tree over all of them. Whatever is
// out of the ordinary, such as a division by zero, marks its pair as odd, and
// [sim.Evaluator.Eval] then has the last word on that pair.

// block is how many pairs are worked on at once, so that the results stay in the cache.
const block = 512

// vector gives an expression's values for the pairs from one index to another. They
// are good until its next call, and meaningless for a pair that is off.
type vector func(from, to int) []model.Value

// valuePointers has the address of one participant's attribute or amount, by pair. It is nil
// where there is none.
type valuePointers struct {
	participant int
	attribute   *model.Attribute
	substance   *model.Class
	at          []*model.Value
}

// participantIndex tells which participant an expression names, or gives -1.
func participantIndex(e *model.Expr) int {
	if e.IsRole(model.Self) {
		return 0
	} else if e.IsRole(model.FirstBound) {
		return 1
	}
	return -1
}

func (r *processRun) cellsFor(participant int, a *model.Attribute, substance *model.Class) *valuePointers {
	for _, c := range r.cells {
		if c.participant == participant && c.attribute == a && c.substance == substance {
			return c
		}
	}
	r.cells = append(r.cells, &valuePointers{participant: participant, attribute: a, substance: substance})
	return r.cells[len(r.cells)-1]
}

// isPlain reports whether a class is a substance with no kinds of its own.
func isPlain(class *model.Class) bool { return class.Unit != nil && len(class.Family) == 1 }

func (r *processRun) vectorOf(e *model.Expr) vector {
	out := make([]model.Value, block)
	switch {
	case e.Op == model.OpConstant:
		for i := range out {
			out[i] = e.Value
		}
		return func(from, to int) []model.Value { return out[:to-from] }
	case e.Op == model.OpAttribute || e.Op == model.OpAmount && isPlain(e.Class):
		if who := participantIndex(e.Args[0]); who >= 0 {
			return r.gather(e, r.cellsFor(who, e.Attribute, e.Class), out)
		}
	case e.Op.Has(model.Logic|model.Pure) && e.Args[0].Type != model.Thing:
		left, right := r.vectorOf(e.Args[0]), vector(nil)
		if len(e.Args) > 1 {
			right = r.vectorOf(e.Args[1])
		}
		return func(from, to int) []model.Value {
			a := left(from, to)
			b := a
			if right != nil {
				b = right(from, to)
			}
			r.combine(e.Op, out[:to-from], a, b, from)
			return out[:to-from]
		}
	}
	return func(from, to int) []model.Value {
		for i, on := range r.on[from:to] {
			if out[i] = 0; on != 0 {
				out[i] = r.scalar(e, from+i)
			}
		}
		return out[:to-from]
	}
}

func (r *processRun) gather(e *model.Expr, c *valuePointers, out []model.Value) vector {
	return func(from, to int) []model.Value {
		at := c.at[from:to]
		out := out[:len(at)]
		for i, p := range at {
			if p != nil {
				out[i] = *p
			} else if out[i] = 0; e.Op == model.OpAttribute && r.on[from+i] != 0 {
				out[i] = r.scalar(e, from+i) // It is derived, or lacking.
			}
		}
		return out
	}
}

func (r *processRun) scalar(e *model.Expr, i int) model.Value {
	v, err := r.system.sim.Eval(e, r.envOf(i))
	if err != nil {
		r.irregular = append(r.irregular, i)
	}
	return v
}

// envOf gives the roles for a pair. It is good until the next call.
func (r *processRun) envOf(i int) *sim.Env {
	p := &r.pairs[i]
	r.env.Roles[model.Self], r.env.Roles[model.FirstBound], r.env.Since, r.env.Rule = p.who[0], p.who[1], r.system.sim.Now, r.Service
	if p.activeInterval != nil {
		r.env.Since = p.since
	}
	return &r.env
}

func (r *processRun) combine(op model.Op, out, a, b []model.Value, from int) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case model.OpNot:
		for i := range out {
			out[i] = 1 - a[i]
		}
	case model.OpAnd:
		for i := range out {
			out[i] = a[i] & b[i]
		}
	case model.OpOr:
		for i := range out {
			out[i] = a[i] | b[i]
		}
	case model.OpGt, model.OpGe:
		r.combine(op.Mirrored(), out, b, a, from)
	case model.OpLt:
		for i := range out {
			out[i] = model.Bool(a[i] < b[i])
		}
	case model.OpLe:
		for i := range out {
			out[i] = model.Bool(a[i] <= b[i])
		}
	case model.OpEq, model.OpNe:
		for i := range out {
			out[i] = model.Bool((a[i] == b[i]) == (op == model.OpEq))
		}
	case model.OpMin:
		for i := range out {
			out[i] = min(a[i], b[i])
		}
	case model.OpMax:
		for i := range out {
			out[i] = max(a[i], b[i])
		}
	case model.OpAdd, model.OpSub:
		sign := 2*model.Bool(op == model.OpAdd) - 1
		for i := range out {
			if out[i] = a[i] + sign*b[i]; out[i] > model.Limit || out[i] < -model.Limit {
				out[i], r.irregular = 0, append(r.irregular, from+i)
			}
		}
	default:
		for i := range out {
			var err error
			if op == model.OpMul {
				out[i], err = model.Mul(a[i], b[i])
			} else {
				out[i], err = op.Apply(a[i], b[i])
			}
			if err != nil {
				r.irregular = append(r.irregular, from+i)
			}
		}
	}
}

// formula is an expression with its vector.
type formula struct {
	*model.Expr
	vector
}

func (r *processRun) formulaOf(e *model.Expr) formula { return formula{e, r.vectorOf(e)} }

// values is a formula's vector, with 0 for a pair that it has no value for.
func (r *processRun) values(f formula, from, to int) []model.Value {
	out := f.vector(from, to)
	for _, i := range r.irregular {
		if r.on[i] == 0 {
			continue
		}
		v, err := r.system.sim.Eval(f.Expr, r.envOf(i))
		if out[i-from] = v; sim.IsFault(err) {
			r.system.sim.Report(r.pairs[i].who[0], r.Name, err)
		}
	}
	r.irregular = r.irregular[:0]
	return out
}
