package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/app/store"
)

// correctionsName is that of the one document on their shelf: a JSON list of
// corrections, each a list of its fields.
const correctionsName = "all"

type corrections struct {
	version string
	list    [][]string
}

// Corrections gives the fields of the corrections in the store. It asks nothing of
// the store, and is at most a fifth of a lease old. The caller mustn't change it.
func (h *Host) Corrections() [][]string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.corrections.list
}

func (h *Host) refreshCorrections(ctx context.Context) (corrections, error) {
	h.refreshing.Lock() // So that an older list never replaces a newer.
	defer h.refreshing.Unlock()
	found, err := h.store.Documents(ctx, store.Corrections)
	if err != nil || len(found) > 0 && found[0].Version == h.corrections.version {
		return h.corrections, err
	}
	c, err := readCorrections(ctx, h.store)
	if err == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.corrections = c
	}
	return c, err
}

func readCorrections(ctx context.Context, s store.Store) (corrections, error) {
	d, err := s.Document(ctx, store.Corrections, correctionsName)
	if errors.Is(err, store.ErrNotFound) {
		return corrections{version: store.Absent}, nil
	} else if err != nil {
		return corrections{}, err
	}
	c := corrections{version: d.Version}
	if err := json.Unmarshal(d.Data, &c.list); err != nil {
		return c, fmt.Errorf("the stored corrections are damaged: %w", err)
	}
	return c, nil
}

// StoredCorrections gives the fields of the corrections in a store.
func StoredCorrections(ctx context.Context, s store.Store) ([][]string, error) {
	c, err := readCorrections(ctx, s)
	return c.list, err
}

// AddCorrections appends corrections to those in a store, as their fields. Any of
// them that is there already moves to the end, where it counts most.
func AddCorrections(ctx context.Context, s store.Store, added ...[]string) error {
	return changeCorrections(ctx, s, func(list [][]string) [][]string {
		return append(slices.DeleteFunc(list, func(old []string) bool {
			return slices.ContainsFunc(added, func(fields []string) bool { return slices.Equal(fields, old) })
		}), added...)
	})
}

// changeCorrections stores what change makes of the list. It starts again if another node came between.
func changeCorrections(ctx context.Context, s store.Store, change func([][]string) [][]string) error {
	for {
		c, err := readCorrections(ctx, s)
		if err != nil {
			return err
		}
		list := change(slices.Clone(c.list))
		if slices.EqualFunc(list, c.list, slices.Equal) {
			return nil
		}
		data, err := json.Marshal(list)
		if err == nil {
			_, _, err = s.PutDocument(ctx, store.Corrections, correctionsName, data, c.version)
		}
		if !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}

// WithdrawCorrections deletes the stored corrections that are about a subject, and returns them.
func (h *Host) WithdrawCorrections(ctx context.Context, subject []string) (withdrawn []affordance.Correction, _ error) {
	err := changeCorrections(ctx, h.store, func(list [][]string) [][]string {
		withdrawn = nil
		return slices.DeleteFunc(list, func(fields []string) bool {
			c, _ := affordance.NewCorrection(fields...) // One with mistakes is about nothing.
			if c.About(subject...) {
				withdrawn = append(withdrawn, c)
			}
			return c.About(subject...)
		})
	})
	if err == nil {
		_, err = h.refreshCorrections(ctx)
	}
	return withdrawn, h.failure(ctx, err)
}

// AddCorrection stores a correction for every node. This one has it at once.
func (h *Host) AddCorrection(ctx context.Context, fields []string) error {
	err := AddCorrections(ctx, h.store, fields)
	if err == nil {
		_, err = h.refreshCorrections(ctx)
	}
	return h.failure(ctx, err)
}
