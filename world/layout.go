package world

// Placement says where kbd generate puts things of one sort.
type Placement struct {
	Name Text `world:",key"`
	// The concepts that it covers, with all below them. An asset goes by the placements whose concept is nearest to its own.
	Concepts []Text `world:"concepts"`
	// Words, one of which an asset's name has to have. It then outranks placements that have only concepts.
	Words []Text `world:"words"`
	// Patterns for the names of assets, such as Throne_*. They outrank concepts and words.
	Assets []Text `world:"assets"`
	// Placements whose assets stand in where the kit has none of these. They are given its first concept.
	Or []Text `world:"or"`
	// The name of the placeholder for one that is needed: in a modern place and, if there are two, in an old one. Default: its own name.
	Placeholder []Text `world:"placeholder"`
	// Places in which it belongs, beside those that the suggester knows.
	Places []Text `world:"places"`
	// What it rests on: floor (default), wall, ceiling, surface, or placements that hold things. With nothing, it is never placed.
	On []Text `world:"on"`
	// Where it stands on the floor: against a wall (default), a corner, the back wall, or nothing, for the middle of the room.
	Against Text `world:"against,word"`
	// Placements around which it stands, facing them, as chairs do round a table.
	Around []Text `world:"around"`
	// Placements in front of which it stands, facing them, as a chair does at a desk.
	Before []Text `world:"before"`
	// Placements that it stands next to, along a wall.
	Beside []Text `world:"beside"`
	// Placements above which it hangs.
	Over []Text `world:"over"`
	// Placements that it faces across the room.
	Facing []Text `world:"facing"`
	// The metres kept clear in front of it.
	Clearance float64 `world:"clearance"`
	// The metres between it and what it stands beside.
	Gap float64 `world:"gap"`
	// The metres kept clear between it and the wall, as behind a bar.
	Behind float64 `world:"behind"`
	// How many things are put on each square metre of its top.
	Holds float64 `world:"holds"`
	// True for what is laid before each seat of a table.
	Setting bool `world:"setting"`
	// True if its tallest side is its back, by which its model's front is found.
	Backed bool `world:"backed"`
	// Which assets one room may mix: none (default), those alike in size, or all.
	Mix Text `world:"mix,word"`
	// True if it is placed only where a place lists it, and never just because it belongs there.
	Listed bool `world:"listed"`
}

// Place is a room, a building or a settlement that kbd generate can lay out. Its counts are written as 2, as 0.5 each, which
// goes by its people, or as 1 per 10 m2.
type Place struct {
	Name Text `world:",key"`
	// The concepts that it stands for, with all below them.
	Concepts []Text `world:"concepts"`
	// A place whose keys it has where it gives none, and whose needs and has add to its own.
	Is Text `world:"is"`
	// The concepts of other places, whose things belong here too.
	Like []Text `world:"like"`
	// Of a settlement: places with counts. The one whose count is rest is the home of its people.
	Buildings []Entry `world:"buildings"`
	// Of a building: its further rooms, as places with counts. A room with 0 is built only if the kit has all that it
	// needs.
	Rooms []Entry `world:"rooms"`
	// Placements with counts, such as 2, 0.5 each (which goes by the people) or 1 per 10 m2. The room grows until they
	// fit, and what the kit lacks is a placeholder.
	Needs []Entry `world:"needs"`
	// Placements with counts, placed if the kit has them and there is room.
	Has []Entry `world:"has"`
	// Roles with counts. The one whose count is rest makes up the number, and unless that is villager, the place's beds
	// are kept for it. A role such as guard or sheriff is the first of those that the kit has.
	People []Entry `world:"people"`
	// Which of eat, drink and sleep can be done here. A level gets a further room for each that it lacks.
	Meets []Text `world:"meets"`
	// How many people it has unless a number is given.
	Usual float64 `world:"usual"`
	// How many people one of it is for. With more, there are several.
	Holds float64 `world:"holds"`
	// Its least area, in square metres.
	Area float64 `world:"area"`
	// True if it is out of doors, and so has no walls.
	Open bool `world:"open"`
	// Words for its floor's asset, best first.
	Floor []Text `world:"floor"`
	// Whether it is old or modern (default), which chooses placeholders and built-in names where the kit doesn't show it.
	// In an old level, a place named old_town stands for town, and so for any place.
	Period Text `world:"period,word"`
}

// Filter finishes a level for an occasion.
type Filter struct {
	Name Text `world:",key"`
	// The time of day at which the level starts, such as 22:00.
	Starts Text `world:"starts"`
	// What it does, in order.
	Steps []*FilterStep `world:"steps"`
}

// FilterStep is one change that a filter makes.
type FilterStep struct {
	Pos Pos `world:",pos"`
	// The placements whose things it changes. Default: all.
	For []Text `world:"for"`
	// The places to whose rooms it keeps, by what their ids say. Default: the whole level.
	In []Text `world:"in"`
	// The chance that it changes each. Default 1.
	Chance Text `world:"chance"`
	// Attributes to set, on those things that have them.
	Set []Entry `world:"set"`
	// Words such as broken or lit. A thing becomes the kit's like asset that has one in its name, if that fits.
	Variant []Text `world:"variant"`
	// True takes the things away.
	Remove bool `world:"remove"`
	// Placements with counts, to strew in each room: on the things that for names or, without it, on the floor.
	Scatter []Entry `world:"scatter"`
}
