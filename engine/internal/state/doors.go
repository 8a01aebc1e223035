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

// DoorsBetween lists the fewest doors, open or not, that lead from a space to one of some others.
// It looks at only a few hundred, and reports whether it is certain that none lead there.
func (s *View) DoorsBetween(from Handle, to []Handle) (doors []Handle, isCutOff bool) {
	left := 256
	// The search goes backward, and has for each space the door to leave it by.
	exits, todo := map[Handle]Handle{}, append([]Handle{}, to...)
	for _, space := range to {
		exits[space] = 0
	}
	for ; len(todo) > 0; todo = todo[1:] {
		if _, found := exits[from]; found {
			break
		}
		for _, door := range s.Doors(todo[0]) {
			if left--; left < 0 {
				return nil, false
			}
			beyond := s.Beyond(door, todo[0])
			if _, seen := exits[beyond]; !seen && s.Exists(door) {
				exits[beyond], todo = door, append(todo, beyond)
			}
		}
	}
	for space := from; exits[space] != 0; space = s.Beyond(exits[space], space) {
		doors = append(doors, exits[space])
	}
	_, found := exits[from]
	return doors, !found
}
