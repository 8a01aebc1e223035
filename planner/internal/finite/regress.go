package finite

import "slices"

// regressor finds the subgoals that come before a subgoal.
type regressor struct {
	*model
	wanted, allowed bitset
	child           subgoal
	tried           []uint32 // By op: the last call that tried it.
	calls           uint32
	work            int64
}

func newRegressor(m *model) *regressor {
	return &regressor{model: m, wanted: m.newBitset(), allowed: m.newBitset(), child: m.newSubgoal(), tried: make([]uint32, len(m.ops))}
}

// each visits every op that can be the last step to s, with what must hold before it. visit may change the child,
// but mustn't keep it.
func (r *regressor) each(s subgoal, visit func(op int32, child subgoal)) {
	r.calls++
	r.compatibleWith(r.allowed, s)
	clear(r.wanted)
	for _, f := range s {
		if f != free {
			r.wanted.add(f)
		}
	}
	for _, f := range s {
		if f == free {
			continue
		}
		r.work += int64(10 + 6*len(r.achievers[f]))
		for _, i := range r.achievers[f] {
			if r.tried[i] == r.calls {
				continue
			}
			if r.tried[i] = r.calls; r.allowed.hasAll(r.ops[i].after) && r.regress(s, &r.ops[i]) {
				r.work += int64(150 + len(s)*(12+len(r.wanted)))
				visit(i, r.child)
			}
		}
	}
}

func (r *regressor) regress(s subgoal, o *op) bool {
	// The facts that the op leaves alone mustn't be mutex with those that it deletes.
	for _, f := range o.sets {
		r.wanted.remove(f)
	}
	clash := slices.ContainsFunc(o.deletes, func(f int32) bool { return r.wanted.meets(r.mutex[f]) })
	for _, f := range o.sets {
		if s[r.varOf[f]] == f {
			r.wanted.add(f)
		}
	}
	if clash {
		return false
	}
	copy(r.child, s)
	for _, f := range o.sets {
		r.child[r.varOf[f]] = free
	}
	for _, f := range o.needs {
		r.child[r.varOf[f]] = f
	}
	return r.complete(r.child)
}
