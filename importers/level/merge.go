package level

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// Summary counts what an import did to a world file's instances.
type Summary struct {
	Added, Updated, Removed, Unchanged int
	// Kept tells of each change in the level that gave way to a designer's edit, and of
	// what stays because a part of the level can't be read.
	Kept []string
	// Notes tell of renames that were followed, and of settings that were taken from the last import.
	Notes []string
	// Warnings name what was left out.
	Warnings world.Problems
	// Scale, Tiles and Skip are the options that were used. A Scale of 0 is the default.
	Scale float64
	Tiles bool
	Skip  []string
}

// merger works out the edits that bring a file up to date.
type merger struct {
	*writer
	Summary
	history
	level    *reader
	source   string
	document map[string]any
	entries  map[string]any // The file's instances.
	// last has the record of each thing that has been imported before, and unmatched has the source's other
	// records.
	last      map[*thing]*record
	unmatched []*record
	// unsure has the instances that come from parts of the level that can't be read.
	unsure map[string]bool
	edits  []draft.Edit
}

// Into gives the text of a world file in YAML with the level written into it. With no
// text it starts a new file. The rules are that file with its includes, and may be nil if
// it has none but std.
//
// A value that an earlier import of the same Source wrote follows the level, unless
// a designer has changed it since. All else in the file stays as it is written.
// If that import had other options, the level is read again with them.
func (l *Level) Into(original []byte, rules *world.File) ([]byte, Summary, error) {
	name := cmp.Or(orZero(rules).Pos.File, "the world")
	if len(original) == 0 {
		original = l.exportedWorld()
	}
	if len(original) == 0 {
		original = fmt.Appendf(nil, "kbd: %d\ninclude: [std]\n", world.Version)
	}
	text, past, err := cutHistory(name, original)
	if err != nil {
		return nil, Summary{}, err
	}
	if json.Valid([]byte(text)) {
		return nil, Summary{}, errors.New("JSON has no comments to keep the record of an import in; import into a YAML file, and include that")
	}
	if rules == nil {
		if rules, err = world.Parse(name, original); err != nil {
			return nil, Summary{}, err
		}
	}
	d, err := draft.New(name, []byte(text))
	if err != nil {
		return nil, Summary{}, err
	}
	m := &merger{writer: newWriter(rules), history: past, source: norm.NFC.String(l.Source), last: map[*thing]*record{}, unsure: map[string]bool{}}
	data, _ := d.MarshalJSON() // It has no way to fail.
	if err := json.Unmarshal(data, &m.document); err != nil {
		return nil, Summary{}, err
	}
	m.entries, _ = m.document["instances"].(map[string]any)
	if m.zUp = rules.Up.Value != "y"; !rules.Up.IsSet() && len(rules.Instances) == 0 {
		m.zUp = false
		m.set("y", "up")
	}
	m.followRenames(rules.Instances)
	if err := m.applyLastSettings(l); err != nil {
		return nil, Summary{}, err
	}
	defer memory.Reserve(m.footprint())()
	if m.setThings(m.level.things); len(m.spaces) > maxSpaces {
		return nil, Summary{}, fmt.Errorf("the level has more than the limit of %d spaces", maxSpaces)
	}
	m.merge()
	if len(m.level.matched) == 0 && m.Removed > max(m.Updated+m.Unchanged, 2) {
		warnf(&m.warnings, world.Pos{File: name}, "most of what came from %s has gone from it; if this is another level of that name, give each a source of its own", m.source)
	}
	if d, err = d.Apply(m.edits...); err != nil {
		return nil, Summary{}, err
	}
	m.Warnings = distinct(slices.Concat(m.level.problems, m.warnings).Sorted())
	return m.appendTo(string(d.Bytes()), original), m.Summary, nil
}

// footprint is about how much memory it takes to write the level's things into the file.
func (m *merger) footprint() (bytes int64) {
	const perThing, perByte = 4000, 20
	for _, t := range m.level.things {
		bytes += perThing + perByte*int64(t.textBytes())
	}
	return bytes
}

// distinct keeps only the first of the problems that have the same message.
func distinct(problems world.Problems) world.Problems {
	seen := map[string]bool{}
	return slices.DeleteFunc(problems, func(p world.Problem) bool {
		again := seen[p.Message]
		seen[p.Message] = true
		return again
	})
}

func (m *merger) set(value any, path ...string) {
	data, _ := json.Marshal(value) // It is made of strings.
	m.edits = append(m.edits, draft.Edit{Op: draft.Set, Path: path, Value: data})
}

func (m *merger) keep(format string, args ...any) {
	m.Kept = append(m.Kept, fmt.Sprintf(format, args...))
}

// merge makes the edits, and brings the records up to date. New records come last, as
// new instances do, so that both stay in one order.
func (m *merger) merge() {
	things := m.match()
	var added object
	for _, t := range things {
		id, last := m.ids[t], m.last[t]
		switch entry := m.entries[id]; {
		case last != nil && t.uncertainty == unknownPlace:
			if entry != nil {
				m.Unchanged++
			}
			continue
		case last == nil:
			last = &record{source: m.source, id: id}
			if m.records = append(m.records, last); entry != nil {
				last.sums = m.update(t, nil)
				break
			}
			fields := m.fields(t)
			added, last.sums = append(added, field{id, nest(fields)}), sumsOf(fields)
		case entry != nil:
			last.sums = m.update(t, last.sums)
		case t.uncertainty == certain:
			before, warned := last.sums, len(m.warnings)
			last.sums, m.warnings = sumsOf(m.fields(t)), m.warnings[:warned]
			if !maps.Equal(before, last.sums) {
				m.keep("%s has changed in the level, and stays deleted", id)
			}
		}
		last.key, last.gone = t.key, false
	}
	for _, a := range m.declared {
		decl := object{}
		if a.Default.IsSet() {
			decl = object{{"default", a.Default.Value}}
		}
		m.set(decl, "attributes", a.Name.Value)
	}
	if m.Added = len(added); len(m.entries) == 0 && len(added) > 0 {
		m.set(added, "instances")
	} else {
		for _, f := range added {
			m.set(f.value, "instances", f.key)
		}
	}
	m.remove(added)
	slices.Sort(m.Kept)
}

func sumsOf(fields []field) map[string]string {
	sums := map[string]string{}
	for _, f := range fields {
		if f.value != nil {
			sums[f.key] = checksum(f.value)
		}
	}
	return sums
}

// fieldGroups has the fields that mean something only together. A designer who edits one keeps all.
var fieldGroups = map[string]string{"at": "place", "in": "place", "joins": "place", "class": "kind", "asset": "kind"}

// update brings an entry up to date, and gives the checksums for its record.
func (m *merger) update(t *thing, last map[string]string) map[string]string {
	id := m.ids[t]
	fields, ours, before := m.fields(t), fieldsOf(m.entries[id]), len(m.edits)
	for _, key := range slices.Sorted(maps.Keys(last)) {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.key == key }) {
			fields = append(fields, field{key: key})
		}
	}
	sums, edited := sumsOf(fields), map[string]bool{}
	for key, group := range fieldGroups {
		// An instance of an asset may have been given a class besides.
		if now := checksum(ours[key]); now != last[key] && now != sums[key] && (group == "place" || last[key] != "") {
			edited[group] = true
		}
	}
	moved := sums["at"] != last["at"] || sums["in"] != last["in"]
	var kept []string
	for _, f := range fields {
		switch theirs, now := sums[f.key], checksum(ours[f.key]); {
		case last != nil && m.isUnknown(t, f, ours, sums["at"] != last["at"]):
			if delete(sums, f.key); last[f.key] != "" {
				sums[f.key] = last[f.key]
			}
		case theirs != now && now == last[f.key] && m.dangles(f.key, ours):
			m.change(id, ours, f)
		case theirs == now || theirs == last[f.key]:
		case now != last[f.key] || edited[fieldGroups[f.key]] || ours[strings.Split(f.key, ".")[0]] != nil && strings.Contains(f.key, "."): // The last test is for attributes or an inventory that the designer has written as a list of names.
			kept = append(kept, f.key)
		default:
			m.change(id, ours, f)
		}
	}
	if edited["place"] && moved && m.updateHolder(id, ours) {
		kept = slices.DeleteFunc(kept, func(key string) bool { return key == "in" })
	}
	if m.entries[id] = ours; kept != nil {
		m.keep("%s keeps its edited %s, though the level has another", id, strings.Join(kept, " and "))
	}
	if len(m.edits) > before {
		m.Updated++
	} else {
		m.Unchanged++
	}
	return sums
}

// change gives an entry's field a value, or deletes it.
func (m *merger) change(id string, entry map[string]any, f field) {
	path := append([]string{"instances", id}, strings.SplitN(f.key, ".", 2)...)
	if f.value == nil {
		m.edits = append(m.edits, draft.Edit{Op: draft.Delete, Path: path})
		delete(entry, f.key)
		return
	}
	m.set(f.value, path...)
	entry[f.key] = f.value
}

func isReference(key string) bool { return key == "in" || key == "joins" }

// dangles reports whether a field names an instance that the world doesn't have.
func (m *merger) dangles(key string, entry map[string]any) bool {
	return isReference(key) && slices.ContainsFunc(scalars(entry[key]), func(id string) bool { return !m.instances[id] && !strings.Contains(id, "#") })
}

// isUnknown reports whether the level's value of a field may be wrong because a file can't be read.
func (m *merger) isUnknown(t *thing, f field, ours map[string]any, moved bool) bool {
	if isReference(f.key) {
		unsure := slices.ContainsFunc(slices.Concat(scalars(ours["in"]), scalars(ours["joins"])), func(id string) bool { return m.unsure[id] })
		if unsure && (f.value == nil || !moved || ours["joins"] != nil) || t.uncertainty != certain && (ours["joins"] != nil || !moved) {
			return true
		}
	}
	if t.uncertainty == certain {
		return false
	}
	if fieldGroups[f.key] == "kind" {
		return !declaresKind(t.properties) || find(t.properties, "asset").customType+find(t.properties, "class").customType != ""
	}
	// Without its class, a space looks like a thing in one.
	return f.value == nil && f.key != "rotation" || f.key == "in" && ours["class"] != nil && ours["in"] == nil
}

// updateHolder is for an instance that stays where a designer has put it. It sets "in" to the space that is there
// now, and reports whether it did.
func (m *merger) updateHolder(id string, ours map[string]any) bool {
	at, ok := m.point(ours["at"])
	i := slices.IndexFunc(m.spaces, func(s *thing) bool { return m.ids[s] == ours["in"] })
	if !ok || i < 0 || m.spaces[i].covers(at) {
		return false
	}
	// A space that has been moved in the world file isn't where the level has it.
	around := m.spaceAround(at)
	for _, s := range m.spaces {
		if r := m.last[s]; r != nil && (s == m.spaces[i] || r.id == around) && checksum(fieldsOf(m.entries[r.id])["at"]) != r.sums["at"] {
			return false
		}
	}
	if around != "" {
		m.change(id, ours, field{"in", around})
	}
	return around != ""
}

// isAsImported reports whether a record's instance is there, and has no edits.
func (m *merger) isAsImported(r *record) bool {
	sums := map[string]string{}
	for key, value := range fieldsOf(m.entries[r.id]) {
		sums[key] = checksum(value)
	}
	return m.entries[r.id] != nil && maps.Equal(sums, r.sums)
}

// remove deletes what has gone from the level, unless a designer has made use of it.
func (m *merger) remove(added object) {
	going, dropped := map[string]*record{}, map[*record]bool{}
	var unread []string
	for _, r := range m.unmatched {
		switch {
		case m.unsure[r.id]:
			if m.entries[r.id] != nil && !r.gone {
				unread = append(unread, r.id)
			}
		case m.entries[r.id] == nil:
			dropped[r] = true
		case r.gone:
		case m.isAsImported(r):
			going[r.id] = r
		default:
			r.gone = true
			m.keep("%s has gone from the level, and stays since it was edited", r.id)
		}
	}
	if m.Unchanged += len(unread); len(unread) > 0 {
		m.keep("what may come from files that can't be read stays as it is: %d (%s)", len(unread), firstFew(unread))
	}
	used := map[string]bool{}
	if len(going) > 0 {
		collectIDs(m.document, used)
		for id, entry := range m.entries {
			if going[id] == nil {
				collectIDs(entry, used)
			}
		}
		for _, f := range added {
			for _, inner := range f.value.(object) {
				if isReference(inner.key) {
					collectIDs(inner.value, used)
				}
			}
		}
	}
	// An instance that stays keeps those that it names, such as its holder. Repeat until no more are kept.
	for before := -1; before != len(going); {
		before = len(going)
		for id, r := range going {
			if used[id] {
				delete(going, id)
				collectIDs(m.entries[id], used)
				r.gone = true
				m.keep("%s has gone from the level, and stays since the file names it", id)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(going)) {
		m.edits, dropped[going[id]] = append(m.edits, draft.Edit{Op: draft.Delete, Path: []string{"instances", id}}), true
		m.Removed++
	}
	m.records = slices.DeleteFunc(m.records, func(r *record) bool { return dropped[r] })
}
