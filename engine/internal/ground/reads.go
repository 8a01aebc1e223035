package ground

import "github.com/kbd/kbd/engine/internal/model"

// Reads adds to two lists the classes whose things a paused search has gone by,
// and the attributes that it reasons about.
func (s *Search) Reads(classes []*model.Class, attributes []*model.Attribute) ([]*model.Class, []*model.Attribute) {
	if s.g == nil {
		return classes, attributes
	}
	for _, c := range s.g.counted {
		classes = appendNew(classes, c.class)
	}
	for _, t := range s.g.instances {
		classes = appendNew(classes, t.class)
	}
	for _, class := range s.g.absent {
		classes = appendNew(classes, class)
	}
	for _, v := range s.g.variables {
		if v.attribute != nil {
			attributes = appendNew(attributes, v.attribute)
		}
	}
	return classes, attributes
}
