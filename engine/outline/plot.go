package outline

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Plot shows how one of a service's formulas changes with distance or with time.
// The attributes that it reads have their starting values.
type Plot struct {
	Service string `json:"service"`
	Formula string `json:"formula"`
	// X is what runs along the axis: distance in metres, or time in seconds.
	X string `json:"x" enum:"distance,time"`
	// Y names what the formula gives, and Unit is that of its attribute.
	Y    string `json:"y"`
	Unit string `json:"unit,omitempty"`
	// Curves has several for a formula of both, at some values of the other.
	Curves []Curve `json:"curves"`
}

// Curve is a list of x and y. It leaves out where the formula has no value.
type Curve struct {
	Label  string       `json:"label,omitempty"`
	Points [][2]float64 `json:"points"`
}

const (
	plotSteps   = 60
	plotMetres  = 10 * model.One
	plotSeconds = 60 * model.One
)

// formula is an expression with what it is evaluated against.
type formula struct {
	*model.Expr
	class *model.Class
	owner model.Role
}

func plotsOf(s *model.Sketch, class *model.Class, service *model.Service) (plots []Plot) {
	seconds := plotSeconds
	if service.Lasts > 0 {
		seconds = s.Seconds(service.Lasts)
	}
	var walk func(effects []*model.Effect, metres model.Value)
	walk = func(effects []*model.Effect, metres model.Value) {
		for _, e := range effects {
			plot, value, within := Plot{Service: service.Name}, e.Formula, metres
			switch {
			case e.Has(model.Sets):
				plot.Y, plot.Unit, value = e.Attribute.Name, unitName(e.Attribute.Unit), e.Value
			case e.Has(model.Adds):
				plot.Y, plot.Unit, value = "change of "+e.Attribute.Name, unitName(e.Attribute.Unit), e.Value
			case e.Kind == model.Chance:
				plot.Y, value = "chance", e.Value
			case e.Has(model.Loops) && e.Value != nil:
				if radius, ok := (formula{e.Value, class, service.Owner}).at(0, 0); ok && radius > 0 {
					within = radius
				}
			case value != nil && e.Class != nil:
				plot.Y, plot.Unit = "amount of "+e.Class.Name, unitName(e.Class.Unit)
			}
			if plot.Y != "" && value != nil && value.Type == model.Number {
				plots = append(plots, formula{value, class, service.Owner}.plots(plot, metres, seconds)...)
			}
			walk(slices.Concat(e.Do, e.Else), within)
		}
	}
	metres := plotMetres
	if service.Reach > 0 {
		metres = service.Reach
	}
	walk(slices.Concat(service.Do, service.During), metres)
	return plots
}

func (f formula) plots(plot Plot, metres, seconds model.Value) (plots []Plot) {
	var ofDistance, ofTime bool
	for e := range f.Nodes() {
		ofDistance, ofTime = ofDistance || e.Op == model.OpDistance, ofTime || e.Op == model.OpElapsed || e.Op == model.OpTime
	}
	along := func(axis string, end model.Value, label string, others []model.Value, at func(x, other model.Value) (model.Value, bool)) {
		plot.X, plot.Formula, plot.Curves = axis, f.Source, nil
		if !ofDistance || !ofTime {
			others = others[:1]
		}
		for _, other := range others {
			var curve Curve
			if len(others) > 1 {
				curve.Label = fmt.Sprintf(label, other)
			}
			for i := range model.Value(plotSteps + 1) {
				x, _ := model.MulDiv(end, i, plotSteps) // No more than end.
				if y, ok := at(x, other); ok {
					curve.Points = append(curve.Points, [2]float64{x.Float(), y.Float()})
				}
			}
			if len(curve.Points) > 0 {
				plot.Curves = append(plot.Curves, curve)
			}
		}
		if len(plot.Curves) > 0 {
			plots = append(plots, plot)
		}
	}
	if ofDistance {
		along("distance", metres, "after %v s", []model.Value{seconds / 20, seconds / 4, seconds}, f.at)
	}
	if ofTime {
		along("time", seconds, "at %v m", []model.Value{0, metres / 4, metres / 2}, func(t, d model.Value) (model.Value, bool) { return f.at(d, t) })
	}
	return plots
}

// at evaluates the formula. It fails for one that needs a running world, as a count does.
func (f formula) at(metres, seconds model.Value) (model.Value, bool) {
	switch {
	case f.Op == model.OpConstant:
		return f.Value, f.Type == model.Number
	case f.Op == model.OpDistance:
		return metres, true
	case f.Op == model.OpElapsed || f.Op == model.OpTime:
		return seconds, true
	case f.Op == model.OpAttribute:
		if v, ok := f.class.Attributes.Get(f.Attribute); ok && f.Args[0].IsRole(f.owner) {
			return v, true
		}
		return f.Attribute.Default, true
	case !f.Op.IsPure():
		return 0, false
	}
	var args [2]model.Value
	for i, arg := range f.Args {
		v, ok := formula{arg, f.class, f.owner}.at(metres, seconds)
		if args[i] = v; !ok {
			return 0, false
		}
	}
	v, err := f.Op.Apply(args[0], args[1])
	return v, err == nil
}
