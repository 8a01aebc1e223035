package level

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/draft"
	"github.com/kbd/kbd/world"
)

// Summary counts what an import did to a world file's instances.
type Summary struct {
	Added, Updated, Removed, Unchanged int
	// Kept tells of each change in the level that gave way to a designer's edit.
	Kept []string
	// Warnings name what was left out.
	Warnings world.Problems
}

// merger works out the edits that bring a file up to date.
type merger struct {
	*writer
	Summary
	source   string
	document map[string]any
	entries  map[string]any // The file's instances.
	records  map[string]*record
	edits    []draft.Edit
}

// Into gives the text of a world file in YAML with the level written into it. With no
// text it starts a new file. The rules are that file with its includes, and may be nil if
// it has none but std.
//
// A value that an earlier import of the same Source wrote follows the level, unless
// a designer has changed it since. All else in the file stays as it is written.
func (l *Level) Into(original []byte, rules *world.File) ([]byte, Summary, error) {
	name := "the world"
	if len(original) == 0 {
		original = fmt.Appendf(nil, "kbd: %d\ninclude: [std]\n", world.Version)
	}
	text, records := cutRecords(original)
	if json.Valid([]byte(text)) {
		return nil, Summary{}, errors.New("JSON has no comments to keep the record of an import in; import into a YAML file, and include that")
	}
	var err error
	if rules == nil {
		if rules, err = world.Parse(name, original); err != nil {
			return nil, Summary{}, err
		}
	}
	name = cmp.Or(rules.Pos.File, name)
	d, err := draft.New(name, []byte(text))
	if err != nil {
		return nil, Summary{}, err
	}
	m := &merger{writer: newWriter(l.things, rules), source: norm.NFC.String(l.Source), records: map[string]*record{}}
	if len(m.spaces) > mostSpaces {
		return nil, Summary{}, fmt.Errorf("the level has more than the limit of %d spaces", mostSpaces)
	}
	data, _ := d.MarshalJSON() // It has no way to fail.
	if err := json.Unmarshal(data, &m.document); err != nil {
		return nil, Summary{}, err
	}
	m.entries, _ = m.document["instances"].(map[string]any)
	if m.zUp = rules.Up.Value != "y"; !rules.Up.IsSet() && len(rules.Instances) == 0 {
		m.zUp = false
		m.set("y", "up")
	}
	records = m.merge(records)
	if !l.partial && m.Removed > max(m.Updated+m.Unchanged, 2) {
		warnf(&m.warnings, world.Pos{File: name}, "most of what came from %s has gone from it; if this is another level of that name, give each a source of its own", m.source)
	}
	if d, err = d.Apply(m.edits...); err != nil {
		return nil, Summary{}, err
	}
	m.Warnings = once(slices.Concat(l.warnings, m.warnings).Sorted())
	return withRecords(string(d.Bytes()), records, original), m.Summary, nil
}

// once leaves the first of the problems that say the same.
func once(problems world.Problems) world.Problems {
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

// merge gives the records that the file is to have.
func (m *merger) merge(old []*record) (records []*record) {
	claimed := map[string]bool{}
	for _, r := range old {
		if claimed[r.id] = true; r.source == m.source {
			m.records[r.key] = r
		} else {
			records = append(records, r)
		}
	}
	things := m.name(claimed)
	var added object
	for _, t := range things {
		fields, id := m.fields(t), m.ids[t]
		next := &record{m.source, t.key, id, map[string]string{}}
		for _, f := range fields {
			next.sums[f.key] = checksum(f.value)
		}
		switch last, entry := m.records[t.key], m.entries[id]; {
		case entry != nil:
			m.update(id, entry, fields, orZero(last).sums)
		case last == nil:
			added = append(added, field{id, nest(fields)})
		case !maps.Equal(last.sums, next.sums):
			m.Kept = append(m.Kept, id+" has changed in the level, and stays deleted")
		}
		delete(m.records, t.key)
		records = append(records, next)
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
	m.remove()
	// Each source's records stay where they were, so that diffs are small.
	order := map[string]int{}
	for _, r := range slices.Concat(old, records) {
		order[r.source] = cmp.Or(order[r.source], len(order)+1)
	}
	slices.SortStableFunc(records, func(a, b *record) int { return order[a.source] - order[b.source] })
	return records
}

// name gives ids to the things that are anything, and lists those.
func (m *merger) name(claimed map[string]bool) (things []*thing) {
	for _, t := range m.things {
		if class, asset := m.kind(t); class+asset == "" {
			warnf(&m.warnings, t.pos, "something with no name is left out")
			continue
		}
		if things = append(things, t); m.records[t.key] != nil {
			m.ids[t] = m.records[t.key].id
		}
	}
	// A node that has only moved within its scene has another key, and the same name.
	left := map[string]*record{}
	for key, r := range m.records {
		if m.byKey[key] == nil {
			left[r.id] = r
		}
	}
	numbers, isFirst := map[string]int{}, len(m.records) == 0
	for _, t := range things {
		if m.ids[t] != "" {
			continue
		}
		wish := m.wish(t)
		class, asset := m.kind(t)
		id, entry := wish, fieldsOf(m.entries[wish])
		alike := entry["class"] == class || entry["asset"] == asset
		if r := left[wish]; r != nil && (r.sums["class"] == checksum(class) || r.sums["asset"] == checksum(asset)) {
			delete(left, wish)
			delete(m.records, r.key)
			m.records[t.key] = r
		} else if claimed[id] || !alike || !isFirst { // With no record, an entry like it is taken to be it.
			for ; claimed[id] || m.instances[id]; id = fmt.Sprintf("%s_%d", wish, numbers[wish]+1) {
				numbers[wish]++
			}
		}
		m.ids[t], claimed[id] = id, true
	}
	return things
}

// fieldsOf reads an entry as a designer has left it.
func fieldsOf(entry any) map[string]any {
	keys, _ := entry.(map[string]any)
	fields := map[string]any{}
	for key, value := range keys {
		inner, ok := value.(map[string]any)
		if !ok || key != "attributes" && key != "inventory" {
			fields[key] = value
			continue
		}
		for name, value := range inner {
			fields[key+"."+name] = value
		}
	}
	return fields
}

func (m *merger) update(id string, entry any, fields []field, last map[string]string) {
	ours, before := fieldsOf(entry), len(m.edits)
	for _, key := range slices.Sorted(maps.Keys(last)) {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.key == key }) {
			fields = append(fields, field{key: key})
		}
	}
	var kept []string
	for _, f := range fields {
		path := append([]string{"instances", id}, strings.SplitN(f.key, ".", 2)...)
		switch theirs, now := checksum(f.value), checksum(ours[f.key]); {
		case theirs == last[f.key] || theirs == now:
		case now != last[f.key] || len(path) > 3 && ours[path[2]] != nil: // The latter is a list of names.
			kept = append(kept, f.key)
		case f.value == nil:
			m.edits = append(m.edits, draft.Edit{Op: draft.Delete, Path: path})
			delete(ours, f.key)
		default:
			m.set(f.value, path...)
			ours[f.key] = f.value
		}
	}
	if m.entries[id] = ours; kept != nil {
		m.Kept = append(m.Kept, fmt.Sprintf("%s keeps its edited %s, though the level has another", id, strings.Join(kept, " and ")))
	}
	if len(m.edits) > before {
		m.Updated++
	} else {
		m.Unchanged++
	}
}

var words = regexp.MustCompile(`"[^"]*"|[\pL\d_]+`)

// mentions adds whatever may be an id in a part of the file.
func mentions(value any, found map[string]bool) {
	switch v := value.(type) {
	case string:
		found[v] = true
		for _, word := range words.FindAllString(v, -1) {
			found[strings.Trim(word, `"`)] = true
		}
	case []string:
		for _, item := range v {
			found[item] = true
		}
	case []any:
		for _, item := range v {
			mentions(item, found)
		}
	case map[string]any:
		for key, item := range v {
			if !slices.Contains([]string{"asset", "class", "is", "model", "instances"}, key) {
				mentions(item, found)
			}
		}
	}
}

// remove deletes what has gone from the level, unless a designer has made use of it.
func (m *merger) remove() {
	var ids []string
	for _, r := range m.records {
		sums := map[string]string{}
		for key, value := range fieldsOf(m.entries[r.id]) {
			sums[key] = checksum(value)
		}
		if maps.Equal(sums, r.sums) {
			ids = append(ids, r.id)
			delete(m.entries, r.id)
		} else if m.entries[r.id] != nil {
			m.Kept = append(m.Kept, r.id+" has gone from the level, and stays since it was edited")
		}
	}
	used := map[string]bool{}
	if len(ids) > 0 {
		mentions(m.document, used)
		for _, entry := range m.entries {
			mentions(entry, used)
		}
	}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		if used[id] {
			m.Kept = append(m.Kept, id+" has gone from the level, and stays since the file names it")
			continue
		}
		m.edits = append(m.edits, draft.Edit{Op: draft.Delete, Path: []string{"instances", id}})
		m.Removed++
	}
	slices.Sort(m.Kept)
}

// object is a JSON object that keeps its order.
type object []field

func (o object) MarshalJSON() ([]byte, error) {
	var members []string
	for _, f := range o {
		key, _ := json.Marshal(f.key) // A string always encodes.
		value, err := json.Marshal(f.value)
		if err != nil {
			return nil, err
		}
		members = append(members, string(key)+":"+string(value))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// nest gathers the fields of attributes, and those of the inventory.
func nest(fields []field) (entry object) {
	inner := map[string]object{}
	for _, f := range fields {
		if key, name, ok := strings.Cut(f.key, "."); ok {
			inner[key] = append(inner[key], field{name, f.value})
		} else {
			entry = append(entry, f)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(inner)) {
		entry = append(entry, field{key, inner[key]})
	}
	return entry
}
