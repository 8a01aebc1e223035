package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

const correctionsKey = "corrections"

// correctWorld adds a correction, if there are fields, to those that a world file keeps.
// The machine's go in before it if keep is set, or if the world has gone by them so far.
func (a *app) correctWorld(cmd *cobra.Command, path string, file *world.File, fields []string, keep bool) (added []affordance.Correction, _ error) {
	own, err := affordance.CorrectionsOf(file)
	if err == nil && (keep || file.Corrections == nil) {
		added, err = a.corrections(cmd)
		added = slices.DeleteFunc(added, func(c affordance.Correction) bool {
			return slices.ContainsFunc(own, func(kept affordance.Correction) bool { return kept.About(c.Fields()...) })
		})
	}
	if err == nil && len(fields) > 0 {
		var c affordance.Correction
		c, err = affordance.NewCorrection(fields...)
		added = append(added, c)
	}
	if err == nil {
		err = a.checkCorrections(cmd, file, slices.Concat(own, added))
	}
	if err != nil {
		return nil, err
	}
	return added, editWorld(path, func(*draft.Draft) (edits []draft.Edit) {
		if file.Corrections == nil && len(added) == 0 {
			return []draft.Edit{{Op: draft.Set, Path: []string{correctionsKey}, Value: json.RawMessage("[]")}}
		}
		for _, c := range added {
			value, _ := json.Marshal(c.Fields()) // Strings always encode.
			edits = append(edits, draft.Edit{Op: draft.Insert, Path: []string{correctionsKey, "-"}, Value: value})
		}
		return edits
	})
}

// withdrawFromWorld deletes the corrections about a subject from a world file and from the files that it includes.
func withdrawFromWorld(file *world.File, subject []string) ([]affordance.Correction, error) {
	if file.Corrections == nil {
		return nil, fmt.Errorf("%s keeps no corrections of its own; leave --world out to withdraw one of this machine's", file.Pos.File)
	}
	withdrawn, err := affordance.CorrectionsOf(file)
	if err != nil {
		return nil, err
	}
	withdrawn = slices.DeleteFunc(withdrawn, func(c affordance.Correction) bool { return !c.About(subject...) })
	byFile := map[string][]world.Pos{}
	for _, c := range slices.Backward(withdrawn) { // Deleting the last first keeps the others' indexes.
		byFile[c.Pos().File] = append(byFile[c.Pos().File], c.Pos())
	}
	for path, places := range byFile {
		err := editWorld(path, func(d *draft.Draft) (edits []draft.Edit) {
			for _, pos := range places {
				at := d.PathAt(pos)
				if len(at) > 2 {
					at = at[:2] // The key and the index of the correction.
				}
				edits = append(edits, draft.Edit{Op: draft.Delete, Path: at})
			}
			return edits
		})
		if err != nil {
			return nil, err
		}
	}
	return withdrawn, nil
}

// editWorld changes a world file, and leaves the rest of its text as it is.
func editWorld(path string, edits func(*draft.Draft) []draft.Edit) error {
	data, err := textfile.ReadFile(path, yamlfile.MaxBytes)
	if err != nil {
		return err
	}
	d, err := draft.New(path, data)
	if err != nil {
		return err
	}
	if d, err = d.Apply(edits(d)...); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return exportTo(path, writeBytes(d.Bytes()))
}
