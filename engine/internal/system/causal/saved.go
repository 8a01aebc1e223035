package causal

import (
	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// SavedContextEvents is the section of a save.
type SavedContextEvents struct {
	Reports   []savedStimulus `json:"reports,omitempty"`
	Causality *model.Value    `json:"causality,omitempty"` // If the game has set it.
}

type savedStimulus struct {
	Trigger  string          `json:"trigger"`
	Who      [2]savefile.Ref `json:"who"`
	Strength model.Value     `json:"strength"`
}

// Save writes down the stimuli that are waiting, and the game's level of causality.
func (c *System) Save() (out SavedContextEvents) {
	if c == nil {
		return out
	}
	for _, r := range c.stimuli {
		if c.present(r.who) {
			out.Reports = append(out.Reports, savedStimulus{c.sim.Model.Triggers.Names[r.stimulus], [2]savefile.Ref(c.sim.Refs(r.who[:])), r.strength})
		}
	}
	if c.levelSet {
		out.Causality = new(c.level)
	}
	return out
}

// Load is the reverse of Save.
func (c *System) Load(l *sim.Loader, saved SavedContextEvents) {
	if c == nil {
		return
	}
	for _, r := range saved.Reports {
		if i, known := c.sim.Model.Triggers.Index(r.Trigger); known {
			c.stimuli = append(c.stimuli, stimulus{i, [2]state.Handle{l.Handle(r.Who[0]), l.Handle(r.Who[1])}, r.Strength})
		}
	}
	if saved.Causality != nil {
		c.SetCausality(*saved.Causality)
	}
}

// Migrate reports what of the section the new rules have no place for, which Load then passes over.
func (saved *SavedContextEvents) Migrate(m *migrate.Migration) {
	for _, r := range saved.Reports {
		if _, known := m.To.Triggers.Index(r.Trigger); !known {
			m.Note(migrate.Lost, "report", r.Trigger, m.ID(r.Who[0]), "no context event is set off by it any more")
		}
	}
	if saved.Causality != nil && len(m.To.ContextEvents.All) == 0 {
		m.Note(migrate.Dropped, "setting", "causality", "", "the new rules have no context events")
	}
}
