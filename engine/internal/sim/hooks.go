package sim

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Hooks are where systems join the tick and the rules. A world has only those of the systems that
// it uses. To hear of changes to instances, a system adds an [Observer] or a [Tracker] to the store.
type Hooks struct {
	// Started is called once the world has been populated or loaded.
	Started []func()
	// Gate may keep a tick from happening, as a paused scenario does.
	Gate []func() (proceed bool)
	// BeforeRates and AfterWalking are phases of the tick. Review comes last in it, and after each command.
	BeforeRates, AfterWalking, Review []func()
	// Reviewed comes after all of Review, for what those have set off and no save would hold.
	Reviewed func()

	// Performed is told of every act, before its effects.
	Performed []func(a Act, action int)
	// Told is called when a character has been told news of an incident, once that is certain.
	Told func(listener, teller state.Handle, m state.Memory)
	// Ask hands an agent a goal with an instance for each of its for names, once that is certain.
	Ask func(asker, asked state.Handle, goal *model.Goal, bound []state.Handle)
	// Happened is told of each context event that has been applied.
	Happened []func(event string)
	// FastForwarded is told before each stride of a fast-forward which automatic services are active.
	FastForwarded []func(active []ActiveService, involved []state.Handle)

	// Raise takes a stimulus, such as a collision. The other party may be none.
	Raise func(stimulus int, subject, other state.Handle, strength model.Value) error
	// Running answers running(…) for a name that is no automatic service.
	Running func(h state.Handle, name string) bool
	// Scenario answers the operators that read the scenario.
	Scenario func(e *model.Expr) model.Value
}

// ActiveService is an automatic service that is active for an owner since some tick.
type ActiveService struct {
	Owner   state.Handle
	Service *model.Service
	Since   model.Ticks
}

// Env gives the service's roles.
func (a ActiveService) Env() *Env {
	return &Env{Roles: [model.Roles]state.Handle{model.Self: a.Owner}, Since: a.Since}
}

// Raise passes a stimulus to the system that takes them, if the world has one.
func (s *Sim) Raise(stimulus int, subject, other state.Handle, strength model.Value) error {
	if s.Hooks.Raise == nil {
		return nil
	}
	return s.Hooks.Raise(stimulus, subject, other, strength)
}
