package world

// Service is something that a class offers.
type Service struct {
	Name      Text      `world:",key"`
	Action    Text      `world:"action"`
	With      Text      `world:"with"`
	Target    Text      `world:"target"`
	When      Text      `world:"when"`
	After     []Text    `world:"after"`
	Times     Text      `world:"times"`
	Demands   []*Demand `world:"demands"`
	Takes     Text      `world:"takes"`
	Cost      Text      `world:"cost"`
	Reach     Text      `world:"reach"`
	Slots     Text      `world:"slots"`
	Animation Text      `world:"animation"`
	Sound     Text      `world:"sound"`
	Model     Text      `world:"model"`
	Lasts     Text      `world:"lasts"`
	While     Text      `world:"while"`
	During    []*Effect `world:"during"`
	Every     Text      `world:"every"`
	Per       Text      `world:"per"`
	Chance    Text      `world:"chance"`
	Do        []*Effect `world:"do"`
	Else      []*Effect `world:"else"`
	Always    []*Effect `world:"always"`
}

// Demand is what a service needs to be at hand.
type Demand struct {
	Pos      Pos  `world:",pos"`
	Class    Text `world:"class"`
	Instance Text `world:"instance"`
	Where    Text `world:"where"`
	Quantity Text `world:"quantity"`
	From     Text `world:"from"`
	Fate     Text `world:"fate"`
}

// Effect is one change that a service makes. It has exactly one of the fields
// from Assign to After, and those of the rest that go with that. Assign is the
// form that is written as a bare line, such as `actor.thirst -= 60`.
type Effect struct {
	Pos       Pos       `world:",pos"`
	Assign    Text      `world:",short"`
	Move      Text      `world:"move"`
	Supply    Text      `world:"supply"`
	Create    Text      `world:"create"`
	Consume   Text      `world:"consume"`
	Mix       Text      `world:"mix"`
	Destroy   Text      `world:"destroy"`
	Transform Text      `world:"transform"`
	Attach    Text      `world:"attach"`
	Detach    Text      `world:"detach"`
	Relate    []Text    `world:"relate"`
	Unrelate  []Text    `world:"unrelate"`
	Perform   Text      `world:"perform"`
	Flow      Text      `world:"flow"`
	Shift     Text      `world:"shift"`
	Raise     Text      `world:"raise"`
	If        Text      `world:"if"`
	Chance    Text      `world:"chance"`
	OneOf     []*Effect `world:"one_of"`
	Each      Text      `world:"each"`
	After     Text      `world:"after"`

	Quantity Text      `world:"quantity"`
	Random   Text      `world:"random"`
	From     Text      `world:"from"`
	To       Text      `world:"to"`
	Into     Text      `world:"into"`
	By       Text      `world:"by"`
	Target   Text      `world:"target"`
	In       Text      `world:"in"`
	Within   Text      `world:"within"`
	Where    Text      `world:"where"`
	Offset   []Text    `world:"offset"`
	UpTo     Text      `world:"up_to"`
	Away     Text      `world:"away"`
	Strength Text      `world:"strength"`
	Do       []*Effect `world:"do"`
	Else     []*Effect `world:"else"`
}
