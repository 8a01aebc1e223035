package model

import "github.com/kbd/kbd/world"

// Look is an entry under a file's models: how an asset is drawn. What the file leaves out is zero.
type Look struct {
	Name, File           string
	Stretch, Pivot, Size []float64
	Scale, Turn          float64
	Placeholder          bool
	Clips                map[string]string
}

// looks reads a file's models. Only outlines use the result, and a world has them checked.
func (r *reader) looks(decls []*world.Model) (looks []Look) {
	for _, d := range decls {
		triple := func(key string, texts []world.Text, unit *Unit) []float64 {
			if texts == nil {
				return nil
			}
			return r.point(key, d.Name.Pos, texts, unit).Floats()
		}
		l := Look{
			Name: d.Name.Value, File: d.File.Value, Turn: r.number(d.Turn, degree, 0).Float(), Clips: map[string]string{},
			Scale: r.number(d.Scale, nil, 0).Float(), Stretch: triple("stretch", d.Stretch, nil), Pivot: triple("pivot", d.Pivot, nil), Size: triple("size", d.Size, Metre),
			Placeholder: r.flag("placeholder", d.Placeholder, false),
		}
		for _, t := range append([]world.Text{d.Scale}, d.Stretch...) {
			if v, err := r.m.ParseQuantity(t.Value, nil); err == nil && v <= 0 {
				r.problems.Addf(t.Pos, "a scale or a stretch is above 0, not %s", t.Value)
			}
		}
		for i, t := range d.Size {
			if i < len(l.Size) && l.Size[i] < 0 {
				r.problems.Addf(t.Pos, "a size is at least 0, not %s", t.Value)
			}
		}
		for _, clip := range d.Clips {
			l.Clips[clip.Name.Value] = clip.Value.Value
		}
		looks = append(looks, l)
	}
	return looks
}
