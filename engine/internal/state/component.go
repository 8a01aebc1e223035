package state

// A Component keeps a value for the few instances that need one, beside the store.
// Its owner deletes an instance's value when [Owner.Releasing] tells it to.
type Component[T any] struct{ byIndex []*component[T] }

type component[T any] struct {
	of    Handle
	value T
}

func (c *Component[T]) find(h Handle) *component[T] {
	if i := h.Index(); i < len(c.byIndex) && c.byIndex[i] != nil && c.byIndex[i].of == h {
		return c.byIndex[i]
	}
	return nil
}

// Get gives an instance's value, or the zero value if it has none.
func (c *Component[T]) Get(h Handle) (value T) {
	if found := c.find(h); found != nil {
		return found.value
	}
	return value
}

// Edit gives the address of an instance's value, which stays the same until [Component.Delete].
func (c *Component[T]) Edit(h Handle) *T {
	found := c.find(h)
	if found == nil {
		found = &component[T]{of: h}
		if short := h.Index() + 1 - len(c.byIndex); short > 0 {
			c.byIndex = append(c.byIndex, make([]*component[T], short)...)
		}
		c.byIndex[h.Index()] = found
	}
	return &found.value
}

// Delete forgets an instance's value.
func (c *Component[T]) Delete(h Handle) {
	if c.find(h) != nil {
		c.byIndex[h.Index()] = nil
	}
}
