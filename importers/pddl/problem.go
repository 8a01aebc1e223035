package pddl

import "slices"

func (t *task) problemSections() []section {
	return []section{
		{keyword: ":requirements", read: readRequirements},
		{keyword: ":domain", read: t.readDomainName, required: true},
		{keyword: ":objects", read: t.readObjects},
		{keyword: ":init", read: t.readInit, required: true},
		{keyword: ":goal", read: t.readGoal, required: true},
		{keyword: ":metric", read: t.readMetric},
	}
}

func (t *task) readDomainName(f *form) error {
	if len(f.items) != 2 || !f.items[1].isName() {
		return f.errorf("expected (:domain NAME)")
	}
	if name := f.items[1]; name.word != t.domain {
		return name.errorf("the problem is for the domain %s, but the domain given is %s", name.word, t.domain)
	}
	return nil
}

func (t *task) readInit(f *form) error {
	said := map[string]bool{} // Whether each atom was negated.
	for _, item := range f.items[1:] {
		if item.head() == "at" && len(item.items) == 3 && item.items[2].isList() {
			return item.refuse("(at TIME …)", ":timed-initial-literals")
		}
		if item.head() == "=" {
			if err := t.readValue(item); err != nil {
				return err
			}
			continue
		}
		l, err := t.literal(item, nil)
		if err != nil {
			return err
		}
		key := string(l.key(nil, nil))
		if negated, seen := said[key]; seen && negated != l.negated {
			return item.errorf("%s is said to be both true and false", t.atomText(l, nil))
		}
		if said[key] = l.negated; !l.negated && l.id != equality {
			t.init = append(t.init, l)
		}
	}
	return nil
}

func (t *task) readValue(f *form) error {
	if len(f.items) != 3 || !f.items[1].isList() {
		return f.errorf("expected (= (FUNCTION …) NUMBER)")
	}
	value, err := f.items[2].amount()
	if err != nil {
		return err
	}
	if f.items[1].head() == totalCost {
		if value != 0 {
			return f.items[2].errorf("total-cost must start at 0")
		}
		return nil
	}
	l, err := t.atom(f.items[1], t.functions, "function", nil)
	if err != nil {
		return err
	}
	key := string(l.key(nil, nil))
	if old, seen := t.values[key]; seen && old != value {
		return f.errorf("%s is given two values", t.atomText(l, nil))
	}
	t.values[key] = value
	return nil
}

func (t *task) readGoal(f *form) (err error) {
	if len(f.items) != 2 {
		return f.errorf(":goal takes one condition; join several with (and …)")
	}
	t.goal, err = t.condition(f.items[1], nil)
	return err
}

func (t *task) readMetric(f *form) error {
	for _, item := range f.items[1:] {
		if name := item.word + item.head(); !slices.Contains([]string{"minimize", totalCost}, name) {
			return item.errorf("%s is not supported in a :metric; the only metric is minimize (total-cost)", name)
		}
	}
	if len(f.items) != 3 || f.items[1].word != "minimize" || len(f.items[2].items) != 1 || f.items[2].head() != totalCost {
		return f.errorf("expected (:metric minimize (total-cost))")
	}
	t.metric = true
	return nil
}
