package process

import (
	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// SavedProcesses is the section of a save. Which pairs a process could go on among follows from the state, and isn't in it.
type SavedProcesses struct {
	Processes []savedProcess `json:"processes,omitempty"`
}

type savedProcess struct {
	Process string          `json:"process"`
	Who     [2]savefile.Ref `json:"who"`
	Ages    [2]int64        `json:"ages"`
	IDs     [2]string       `json:"ids"`
	Since   model.Ticks     `json:"since"`
}

// Save writes down the processes that are going on.
func (ph *System) Save() (out SavedProcesses) {
	if ph == nil {
		return out
	}
	for _, r := range ph.runs {
		for _, p := range r.pairs {
			if p.activeInterval != nil {
				out.Processes = append(out.Processes, savedProcess{r.Name, [2]savefile.Ref(ph.sim.Refs(p.who[:])), p.ages, p.ids, p.since})
			}
		}
	}
	return out
}

// Load is the reverse of Save.
func (ph *System) Load(l *sim.Loader, saved SavedProcesses) {
	for _, a := range saved.Processes {
		if p := l.Sim.Model.Processes.Get(a.Process); p != nil {
			ph.runs[p.ID].resume(pair{[2]state.Handle{l.Handle(a.Who[0]), l.Handle(a.Who[1])}, a.Ages, &activeInterval{a.IDs, a.Since}})
		}
	}
}

// Migrate rewrites the section for new rules.
func (saved *SavedProcesses) Migrate(m *migrate.Migration) {
	saved.Processes = migrate.Keep(saved.Processes, func(a *savedProcess) bool {
		from := m.From.Processes.Get(a.Process)
		to := m.To.Processes.Get(m.Rename("process", m.Renames.Processes, a.Process, a.IDs[0]))
		if to == nil || len(to.Participants) != len(from.Participants) {
			m.Note(migrate.Dropped, "process", a.Process, a.IDs[0], "the new rules lack it, or it has another number of participants, so it stops")
			return false
		}
		a.Process, a.IDs = to.Name, [2]string{migrate.NewName(m.Renames.Instances, a.IDs[0]), migrate.NewName(m.Renames.Instances, a.IDs[1])}
		return true
	})
}
