package scoring

import (
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// roleWeights is what a statement adds to the log odds of a verb, by the verb's role.
type roleWeights [library.AgentRole + 1]float64

var relationWeights = map[kb.Relation]roleWeights{
	kb.ReceivesAction:    {library.AnyRole: 3.8, library.ObjectRole: 3, library.PlaceRole: 2.2},
	library.GlossDone:    {library.AnyRole: 3.6, library.ObjectRole: 4.2},
	kb.UsedFor:           {library.AnyRole: 3.6, library.ObjectRole: 1.2, library.PlaceRole: 2.6, library.AgentRole: 2.4},
	library.GlossUse:     {library.AnyRole: 3.8, library.ObjectRole: 1.2, library.PlaceRole: 4},
	kb.CapableOf:         {library.AnyRole: 2.8, library.PlaceRole: 1.8, library.AgentRole: 3},
	library.GlossDoes:    {library.AnyRole: 3.4, library.PlaceRole: 3, library.AgentRole: 4},
	kb.Derivation:        {library.AnyRole: 3.6, library.ObjectRole: 1.5, library.PlaceRole: 2, library.AgentRole: 4.4},
	library.GlossAs:      {library.AnyRole: 3.6, library.ObjectRole: 3.6, library.PlaceRole: 3.6, library.AgentRole: 3.6},
	kb.IsA:               {library.AnyRole: 3, library.ObjectRole: 3, library.PlaceRole: 3, library.AgentRole: 3},
	kb.Desires:           {library.AgentRole: 2.6},
	kb.NotReceivesAction: {library.AnyRole: -3, library.ObjectRole: -3, library.PlaceRole: -3},
	kb.NotUsedFor:        {library.AnyRole: -3, library.ObjectRole: -2, library.PlaceRole: -3},
	kb.NotCapableOf:      {library.AnyRole: -1.5, library.AgentRole: -3},
	kb.NotDesires:        {library.AgentRole: -2.5},
}

// The weights of the model.
const (
	// The likelihood of a verb that none of a concept's kinds names: if other kinds name it, and if none does.
	unlistedLikelihood, unknownLikelihood = 0.02, 0.06
	factLikelihood                        = 0.98

	distanceDecay     = 0.8  // for each step up
	repeatWeight      = 0.15 // of each statement after the strongest
	minDecisiveWeight = 2    // the weight from which a fact or a sibling's statement decides a verb
	maxShift          = 6
	statedDamping     = 0.25 // of evidence, where a kind states the likelihood
	maxSiblings       = 12
	siblingsWeight    = 5.0 // if they all afford it
	maxReasons        = 2
)
