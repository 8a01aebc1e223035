package engine

import (
	"fmt"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

func (e *Event) addDetail(d *state.Detail) {
	e.Reason, e.Causes = d.Reason, causesOf(d.Causes)
	if e.Name = d.Name; d.Value != nil {
		e.Value = d.Value.Float()
	}
	if d.Points != nil {
		e.Points = d.Points.Float()
	}
	if q := d.Quantity; q != nil {
		if q.Op == model.OpAttribute {
			e.Attribute = q.Attribute.Name
		}
		if q.Unit != nil {
			e.Unit = q.Unit.Name
		}
	}
	if d.Original != nil {
		e.Original = &Happening{d.Original.Event, d.Original.For}
	}
	for _, h := range d.Rewrite {
		e.Rewrite = append(e.Rewrite, Happening{h.Event, h.For})
	}
}

// namedString is String for the events that have a Name.
func (e Event) namedString() string {
	happening, text := Happening{e.Name, e.For}, strings.TrimSuffix(e.Name+": "+strings.TrimSpace(e.Message), ": ")
	if e.Points != 0 {
		text += fmt.Sprintf(" (%+g)", e.Points)
	}
	switch quantity := strings.TrimSpace(fmt.Sprint(e.Value, " ", e.Unit)); e.Type {
	case EventProcessStarted:
		return happening.String() + " starts"
	case EventProcessStopped:
		return happening.String() + " stops"
	case EventLandmarkReached:
		return fmt.Sprintf("%s reaches the landmark %s, at %s", e.ID, e.Name, quantity)
	case EventLandmarkLeft:
		return fmt.Sprintf("%s leaves the landmark %s, at %s", e.ID, e.Name, quantity)
	case EventContextEvent:
		return happening.String() + " happens"
	case EventRewritten:
		var results []string
		for _, h := range e.Rewrite {
			results = append(results, h.String())
		}
		return fmt.Sprintf("%s rewrites %v as %s", e.Name, e.Original, strings.Join(results, " and "))
	case EventCameraCut:
		return "the camera cuts to " + e.Name
	case EventScenarioEnded:
		return "the scenario is " + e.Name
	}
	return strings.ReplaceAll(string(e.Type), "_", " ") + ", " + text
}
