package state

// Join makes a door lead into a space. It is for setting a level up, and has no undo.
func (s *Store) Join(door, space Handle) {
	s.edit(door).joins, s.doors[space] = append(s.thing(door).joins, space), append(s.doors[space], door)
}

// Doors lists what joins the space to others, in the order of the file.
func (s *View) Doors(space Handle) []Handle { return s.doors[space] }

// Joins gives the two spaces that a door joins, and nil for anything else.
func (s *View) Joins(h Handle) []Handle { return s.thing(h).joins }

// Sides lists the spaces from which an outermost thing can be used.
func (s *View) Sides(h Handle) []Handle {
	if joins := s.thing(h).joins; joins != nil {
		return joins
	}
	return []Handle{s.Space(h)}
}

// Beyond is the space on the other side of a door.
func (s *View) Beyond(door, space Handle) Handle {
	joins := s.thing(door).joins
	if joins[0] == space {
		return joins[1]
	}
	return joins[0]
}
