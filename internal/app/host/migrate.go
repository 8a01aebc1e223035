package host

import (
	"context"
	"encoding/json"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/world"
)

// Migration is a request for a live world to go over to new rules.
type Migration struct {
	// File is baked.
	File *world.File
	engine.MigrationOptions
	DryRun bool
	Once
}

// Migrated is what a migration did, or would do, and where the world stands after it.
type Migrated struct {
	Status
	engine.MigrationReport
}

// Migrate stores the migrated world as a snapshot, so that no journal is replayed
// across it. The event log goes on, with the migration's events.
func (h *Host) Migrate(ctx context.Context, id string, m Migration) (Migrated, error) {
	var key, request string
	if !m.DryRun {
		key, request = m.digests("migration")
	}
	m.AllowLoss = m.AllowLoss || m.DryRun
	return call(ctx, h, id, writes, func(w *hosted) (out Migrated, _ error) {
		if earlier, err := w.state.find(key, request); err != nil {
			return out, err
		} else if earlier != nil {
			out.Status = w.state.status(w.head)
			err := json.Unmarshal(earlier.Report, &out.MigrationReport)
			return out, err
		}
		next, report, err := worldapi.Migrate(w.state.world, m.File, m.MigrationOptions)
		if err == nil && !m.DryRun {
			err = w.become(next, report, &receipt{Key: key, Request: request, Tick: next.Tick()})
		}
		if err != nil {
			return out, err
		}
		return Migrated{w.state.status(w.head), *report}, nil
	})
}

func (w *hosted) become(next *engine.World, report *engine.MigrationReport, r *receipt) error {
	s := w.state
	w.spoilt = true // Unless all goes well.
	s.adopt(next)
	s.Unread, report.Events = nil, append(s.Unread, report.Events...)
	chunks, _, err := s.account(record{}, engine.StepResult{Events: report.Events})
	if err == nil && r.Key != "" {
		r.Report, err = json.Marshal(report)
		s.remember(r)
	}
	if err == nil {
		err = w.save()
	}
	if err == nil {
		w.pending.Chunks, w.head.Events, w.spoilt = append(w.pending.Chunks, chunks...), s.Events, false
	}
	return err
}
