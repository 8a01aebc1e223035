package engine

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// checkReplaced warns of definitions that look as if they took a name of std's by
// accident, since they lack what the rest of std counts on.
func (r *review) checkReplaced() {
	if !slices.ContainsFunc(r.file.Classes, func(c *world.Class) bool { return c.Name.Pos.InStd() }) {
		return
	}
	for _, theirs := range world.Std().Attributes {
		i := slices.IndexFunc(r.file.Attributes, func(a *world.Attribute) bool { return a.Name.Value == theirs.Name.Value })
		if i < 0 || r.file.Attributes[i].Default.IsSet() {
			continue
		}
		a := r.model.Attributes.Get(theirs.Name.Value)
		if usual, err := r.model.ParseQuantity(theirs.Default.Value, a.Unit); err == nil && a.Type == model.Number && usual != a.Default {
			r.warn(r.file.Attributes[i].Name.Pos, "this replaces std's %s, which starts at %s and will now start at %v; give it a default, or another name",
				a.Name, theirs.Default.Value, a.Default)
		}
	}
	for _, theirs := range world.Std().Classes {
		i := slices.IndexFunc(r.file.Classes, func(c *world.Class) bool { return c.Name.Value == theirs.Name.Value })
		if i >= 0 && !r.file.Classes[i].Name.Pos.InStd() {
			r.checkReplacedClass(r.file.Classes[i], theirs)
		}
	}
}

func (r *review) checkReplacedClass(ours, theirs *world.Class) {
	class, lost := r.model.Classes.Get(ours.Name.Value), ""
	for _, s := range theirs.Services {
		action, known := r.model.Actions.Index(s.Action.Value)
		if known && slices.ContainsFunc(class.Services, func(own *model.Service) bool { return own.Action == action }) {
			return
		} else if lost == "" {
			lost = s.Action.Value
		}
	}
	// An asset comes by std's classes without anyone's asking for them.
	for _, decl := range r.file.Classes {
		if heir := r.model.Classes.Get(decl.Name.Value); lost != "" && decl.Concept.IsSet() && heir != class && heir.Is(class) && r.Present(heir) {
			r.warn(ours.Name.Pos, "this replaces std's class %s, from which %s would get its service for %s; give it such a service, or another name",
				class.Name, heir.Name, lost)
			return
		}
	}
}
