package engine

// Filter picks instances. The zero Filter picks all.
type Filter struct {
	// Class keeps the instances of that class and its descendants.
	Class string
}

// Instances lists those that pass the filter, oldest first. Stock appears only
// in its holder's inventory.
func (w *World) Instances(f Filter) ([]Instance, error) {
	class := w.model.Classes.Get(f.Class)
	if class == nil && f.Class != "" {
		return nil, unknown("class", f.Class, w.model.Classes.Names)
	}
	list := []Instance{}
	for _, h := range w.state.Members(class) {
		list = append(list, w.describe(h))
	}
	return list, nil
}
