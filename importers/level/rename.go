package level

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/world"
)

// fingerprint identifies an instance when its id doesn't: it has the checksums of its kind and its place.
type fingerprint struct{ class, asset, at string }

func (r *record) fingerprint() fingerprint {
	return fingerprint{r.sums["class"], r.sums["asset"], r.sums["at"]}
}

func (l fingerprint) kind() fingerprint { return fingerprint{class: l.class, asset: l.asset} }

func (l fingerprint) place() fingerprint { return fingerprint{at: l.at} }

// followRenames gives the records the ids that their instances have now. An instance counts as renamed if it has a
// record's kind and place. One of the two is enough if it also has that record's position in the file: after the
// same imported instance.
func (m *merger) followRenames(instances []*world.Instance) {
	var order []string
	looks := map[string]fingerprint{}
	for _, inst := range instances {
		if id := inst.ID.Value; m.entries[id] != nil {
			entry := fieldsOf(m.entries[id])
			order, looks[id] = append(order, id), fingerprint{checksum(entry["class"]), checksum(entry["asset"]), checksum(entry["at"])}
		}
	}
	owner, now := map[string]*record{}, map[*record]string{}
	give := func(r *record, id string) { owner[id], now[r] = r, id }
	// An instance of another kind may have taken over the id.
	for _, r := range m.records {
		if look, there := looks[r.id]; there && (look.kind() == r.fingerprint().kind() || look.at == r.sums["at"]) || !there && m.instances[r.id] {
			give(r, r.id)
		}
	}
	free := map[fingerprint][]string{}
	for _, id := range order {
		// So may one of the same kind, after the first owner was deleted.
		if owner[id] == nil || looks[id] != owner[id].fingerprint() {
			free[looks[id]] = append(free[looks[id]], id)
		}
	}
	for _, r := range m.records {
		if ids := free[r.fingerprint()]; now[r] == "" && len(ids) > 0 {
			delete(now, owner[ids[0]])
			give(r, ids[0])
			free[r.fingerprint()] = ids[1:]
		}
	}
	for _, r := range m.records {
		if now[r] == "" && owner[r.id] == nil && m.entries[r.id] != nil {
			give(r, r.id)
		}
	}
	for _, by := range []func(fingerprint) fingerprint{fingerprint.place, fingerprint.kind} {
		type slot struct {
			after *record
			like  fingerprint
		}
		lost, found := map[slot][]*record{}, map[slot][]string{}
		var after *record
		for _, r := range m.records {
			if s := (slot{after, by(r.fingerprint())}); now[r] == "" {
				lost[s] = append(lost[s], r)
			} else if m.entries[now[r]] != nil {
				after = r
			}
		}
		after = nil
		for _, id := range order {
			if s := (slot{after, by(looks[id])}); owner[id] == nil {
				found[s] = append(found[s], id)
			} else {
				after = owner[id]
			}
		}
		for s, records := range lost {
			if len(found[s]) == len(records) {
				for i, r := range records {
					give(r, found[s][i])
				}
			}
		}
	}
	m.rename(now, owner)
}

// rename gives the records their instances' ids, also where their checksums stand for ids.
func (m *merger) rename(now map[*record]string, owner map[string]*record) {
	was, taken := map[string]string{}, map[string]bool{}
	for _, r := range m.records {
		taken[r.id] = true
	}
	for _, r := range m.records {
		switch id := now[r]; {
		case id != "" && id != r.id:
			m.Notes = append(m.Notes, fmt.Sprintf("%s is now called %s", r.id, id))
			was[id], r.id = r.id, id
		case id == "" && owner[r.id] != nil: // It was deleted, and another instance has its id.
			for taken[r.id] || m.instances[r.id] {
				r.id += "_"
			}
			taken[r.id] = true
		}
	}
	if len(was) == 0 {
		return
	}
	for _, r := range m.records {
		entry := fieldsOf(m.entries[r.id])
		for _, key := range []string{"in", "joins"} {
			ids := slices.Clone(scalars(entry[key]))
			for i, id := range ids {
				if old, renamed := was[id]; renamed {
					ids[i] = old
				}
			}
			if len(ids) > 0 && slices.Contains([]string{checksum(ids), checksum(ids[0])}, r.sums[key]) {
				r.sums[key] = checksum(entry[key])
			}
		}
	}
}
