package level

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// match pairs things with the records of the last import, and gives them ids. It returns the things that have a
// class or an asset.
func (m *merger) match() (things []*thing) {
	var nameless tallies
	for _, t := range m.things {
		if class, asset := m.kind(t); class+asset == "" {
			nameless.add("things with no name are left out", "", 1, t.pos)
		} else {
			things = append(things, t)
		}
	}
	m.warnings = append(m.warnings, nameless.warnings()...)
	m.unmatched = m.of(m.source)
	isFirst := len(m.unmatched) == 0
	at := func(t *thing) string { return checksum(m.formatVector(t.at, 4)) }
	// Nodes of one name, and copies of a mesh, are numbered in their order. That shifts when one is deleted.
	m.pair(things, func(t *thing) string { return trimNumberSuffix(t.key) + at(t) }, func(r *record) string { return trimNumberSuffix(r.key) + r.sums["at"] }, nil)
	m.pair(things, func(t *thing) string { return t.key }, func(r *record) string { return r.key }, nil)
	things = m.setAsideUnread(things)
	// A node that has moved within its scene has another key, and the same name.
	m.pair(things, m.preferredID, func(r *record) string { return r.id }, m.isSameKind)
	if !hasExtension(m.level.name, ".tmx", ".tmj", ".json") {
		name := func(key string) string { return path.Base(trimNumberSuffix(key)) }
		m.pair(things, func(t *thing) string { return name(t.key) + at(t) }, func(r *record) string { return name(r.key) + r.sums["at"] }, m.isSameKind)
		m.pair(things, func(t *thing) string { return name(t.key) }, func(r *record) string { return name(r.key) }, m.isSameKind)
		// One that has been renamed has the same place. Its asset may have changed with its name,
		// and it is then a new instance unless a designer has made use of the old one.
		m.pair(things, at, func(r *record) string { return r.sums["at"] }, m.isSameKind)
		used := map[string]bool{}
		if len(m.unmatched) > 0 {
			collectIDs(m.document, used)
			for _, entry := range m.entries {
				collectIDs(entry, used)
			}
		}
		m.pair(things, at, func(r *record) string { return r.sums["at"] }, func(t *thing, r *record) bool {
			class, _ := m.kind(t)
			return (class == "") == (r.sums["class"] == "") && m.entries[r.id] != nil && !r.gone && (used[r.id] || !m.isAsImported(r))
		})
	}
	m.assignIDs(things, isFirst)
	return things
}

func trimNumberSuffix(key string) string { return numberSuffix.ReplaceAllString(key, "") }

// pair gives each thing that has no record yet the first unmatched record with the same value, out of those that
// fits accepts. A nil fits accepts all.
func (m *merger) pair(things []*thing, ofThing func(*thing) string, ofRecord func(*record) string, fits func(*thing, *record) bool) {
	const maxTries = 100
	byValue, taken := map[string][]*record{}, map[*record]bool{}
	for _, r := range m.unmatched {
		if !m.unsure[r.id] {
			byValue[ofRecord(r)] = append(byValue[ofRecord(r)], r)
		}
	}
	for _, t := range things {
		if m.last[t] != nil || len(byValue) == 0 {
			continue
		}
		value := ofThing(t)
		records := byValue[value]
		if i := slices.IndexFunc(records[:min(len(records), maxTries)], func(r *record) bool { return fits == nil || fits(t, r) }); i >= 0 {
			m.last[t], taken[records[i]] = records[i], true
			copy(records[1:], records[:i])
			byValue[value] = records[1:]
		}
	}
	m.unmatched = slices.DeleteFunc(m.unmatched, func(r *record) bool { return taken[r] })
}

func (m *merger) isSameKind(t *thing, r *record) bool {
	class, asset := m.kind(t)
	return r.sums["class"] == checksum(class) || r.sums["asset"] == checksum(asset)
}

// setAsideUnread fills m.unsure with the instances that may come from files that can't be read. It drops the thing
// for an unreadable scene from the list if that scene's contents may have been placed by an earlier import.
func (m *merger) setAsideUnread(things []*thing) []*thing {
	held, unexplained := map[string]bool{}, false
	for _, r := range m.unmatched {
		if part, ok := m.level.missingPart(r.key); ok {
			m.unsure[r.id], held[part] = true, true
		} else if !r.gone {
			unexplained = true
		}
	}
	var renamed bool
	things = slices.DeleteFunc(things, func(t *thing) bool {
		if r := m.last[t]; r != nil {
			m.unsure[r.id] = t.uncertainty != certain
			return false
		}
		// Without its model, a node may not be known by the key that it had.
		if part, ok := m.level.missingPart(t.key); ok && held[part] && t.uncertainty == unknownPlace {
			return true
		}
		if t.uncertainty == certain || !m.level.missing[t.key] || declaresKind(t.properties) {
			return false
		}
		// Its node may have been renamed or moved, and then any of the records may be from it.
		renamed = renamed || unexplained && !held[t.key]
		return unexplained || held[t.key]
	})
	for _, r := range m.unmatched {
		m.unsure[r.id] = m.unsure[r.id] || renamed
	}
	return things
}

// missingPart finds the part that can't be read in which a key lies.
func (r *reader) missingPart(key string) (part string, ok bool) {
	if tile := tileKey.FindStringSubmatch(key); tile != nil && r.missing[tile[1]] {
		return tile[1], true
	}
	for part = trimNumberSuffix(key); !r.missing[part] && part != ""; {
		part = part[:max(0, strings.LastIndexByte(part, '/'))]
	}
	return part, r.missing[part]
}

// assignIDs gives each thing its record's id, or else a free one.
func (m *merger) assignIDs(things []*thing, isFirst bool) {
	claimed, numbers := map[string]bool{}, map[string]int{}
	for _, r := range m.records {
		claimed[r.id] = true
	}
	for _, t := range things {
		if r := m.last[t]; r != nil {
			m.ids[t], m.deleted[t] = r.id, !m.instances[r.id]
			continue
		}
		preferred := m.preferredID(t)
		class, asset := m.kind(t)
		id, entry := preferred, fieldsOf(m.entries[preferred])
		// At a first import, an existing entry with the same id and class or asset is taken to be this thing.
		if alike := entry["class"] == class || entry["asset"] == asset; claimed[id] || !alike || !isFirst {
			for ; claimed[id] || m.instances[id]; id = fmt.Sprintf("%s_%d", preferred, numbers[preferred]+1) {
				numbers[preferred]++
			}
		}
		m.ids[t], claimed[id] = id, true
	}
}
