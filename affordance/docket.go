package affordance

// A docket holds the verbs that are to be judged, as actions or as goals.
type docket struct {
	as    purpose
	names []string
	verbs []*verb
}

func (s *Suggester) docketOf(as purpose, names []string) docket {
	d := docket{as, names, make([]*verb, len(names))}
	for i, name := range names {
		d.verbs[i] = s.verb(name)
	}
	return d
}

// speaksForItself reports whether nothing but its concepts bears on a subject's
// verdicts: no correction and, for actions, no word such as toy and no contents.
func (sub *subject) speaksForItself(as purpose) bool {
	if len(sub.rulings) > 0 || len(sub.meanings) == 0 || as == asGoal && !sub.character {
		return false
	}
	if as == asGoal {
		return true
	}
	for _, rule := range sub.modifiers {
		if len(rule.affords)+len(rule.scales) > 0 {
			return false
		}
	}
	return sub.contents() == nil
}

// usualVerdicts returns a concept's verdicts on the default docket. They are the
// same for every subject that speaks for itself, so they are worked out once.
func (s *Suggester) usualVerdicts(sub *subject, p *profile, d docket) ([]verdict, error) {
	if known := p.verdicts[d.as].Load(); known != nil {
		return *known, nil
	}
	verdicts := make([]verdict, len(d.verbs))
	for i, v := range d.verbs {
		var err error
		if verdicts[i], err = s.judgeMeaning(sub, p, v, d.as); err != nil {
			return nil, err
		}
	}
	p.verdicts[d.as].Store(&verdicts)
	return verdicts, nil
}
