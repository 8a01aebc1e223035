package engine

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// checkReplaced warns of definitions that look as if they took a name of std's by
// accident, since they lack what the rest of std counts on.
func (ck *checker) checkReplaced() {
	if !slices.ContainsFunc(ck.file.Classes, func(c *world.Class) bool { return c.Name.Pos.InStd() }) {
		return
	}
	for _, theirs := range world.Std().Attributes {
		i := slices.IndexFunc(ck.file.Attributes, func(a *world.Attribute) bool { return a.Name.Value == theirs.Name.Value })
		if i < 0 || ck.file.Attributes[i].Default.IsSet() {
			continue
		}
		a := ck.model.Attributes.Get(theirs.Name.Value)
		if usual, err := ck.model.ParseQuantity(theirs.Default.Value, a.Unit); err == nil && a.Type == model.Number && usual != a.Default {
			ck.warn(ck.file.Attributes[i].Name.Pos, "this replaces std's %s, which starts at %s and will now start at %v; give it a default, or another name",
				a.Name, theirs.Default.Value, a.Default)
		}
	}
	for _, theirs := range world.Std().Classes {
		i := slices.IndexFunc(ck.file.Classes, func(c *world.Class) bool { return c.Name.Value == theirs.Name.Value })
		if i >= 0 && !ck.file.Classes[i].Name.Pos.InStd() {
			ck.checkReplacedClass(ck.file.Classes[i], theirs)
		}
	}
}

func (ck *checker) checkReplacedClass(ours, theirs *world.Class) {
	class, lost := ck.model.Classes.Get(ours.Name.Value), ""
	for _, s := range theirs.Services {
		action, known := ck.model.Actions.Index(s.Action.Value)
		if known && slices.ContainsFunc(class.Services, func(own *model.Service) bool { return own.Action == action }) {
			return
		} else if lost == "" {
			lost = s.Action.Value
		}
	}
	// Baking gives assets std's classes as parents, so the user may not know that one is in use.
	for _, decl := range ck.file.Classes {
		if heir := ck.model.Classes.Get(decl.Name.Value); lost != "" && decl.Concept.IsSet() && heir != class && heir.Is(class) && ck.reach.Present(heir) {
			ck.warn(ours.Name.Pos, "this replaces std's class %s, from which %s would get its service for %s; give it such a service, or another name",
				class.Name, heir.Name, lost)
			return
		}
	}
}
