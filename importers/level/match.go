package level

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// match pairs the things that are anything with their records, gives them ids, and lists them.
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
	m.left = m.of(m.source)
	isFirst := len(m.left) == 0
	at := func(t *thing) string { return checksum(m.list(t.at, 4)) }
	// Nodes of one name, and copies of a mesh, are numbered in their order. That shifts when one is deleted.
	m.pair(things, func(t *thing) string { return unnumbered(t.key) + at(t) }, func(r *record) string { return unnumbered(r.key) + r.sums["at"] }, nil)
	m.pair(things, func(t *thing) string { return t.key }, func(r *record) string { return r.key }, nil)
	things = m.setAsideUnread(things)
	// A node that has moved within its scene has another key, and the same name.
	m.pair(things, m.wish, func(r *record) string { return r.id }, m.isSameKind)
	if !hasExtension(m.level.name, ".tmx", ".tmj", ".json") {
		name := func(key string) string { return path.Base(unnumbered(key)) }
		m.pair(things, func(t *thing) string { return name(t.key) + at(t) }, func(r *record) string { return name(r.key) + r.sums["at"] }, m.isSameKind)
		m.pair(things, func(t *thing) string { return name(t.key) }, func(r *record) string { return name(r.key) }, m.isSameKind)
		// One that has been renamed has the same place. Its asset may have changed with its name,
		// and it is then a new instance unless a designer has made use of the old one.
		m.pair(things, at, func(r *record) string { return r.sums["at"] }, m.isSameKind)
		used := map[string]bool{}
		if len(m.left) > 0 {
			mentions(m.document, used)
			for _, entry := range m.entries {
				mentions(entry, used)
			}
		}
		m.pair(things, at, func(r *record) string { return r.sums["at"] }, func(t *thing, r *record) bool {
			class, _ := m.kind(t)
			return (class == "") == (r.sums["class"] == "") && m.entries[r.id] != nil && !r.gone && (used[r.id] || !m.isAsImported(r))
		})
	}
	m.name(things, isFirst)
	return things
}

func unnumbered(key string) string { return generated.ReplaceAllString(key, "") }

// pair gives each thing without a record the first that is left with the same value, if that fits.
func (m *merger) pair(things []*thing, ofThing func(*thing) string, ofRecord func(*record) string, fits func(*thing, *record) bool) {
	const mostTries = 100
	byValue, taken := map[string][]*record{}, map[*record]bool{}
	for _, r := range m.left {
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
		if i := slices.IndexFunc(records[:min(len(records), mostTries)], func(r *record) bool { return fits == nil || fits(t, r) }); i >= 0 {
			m.last[t], taken[records[i]] = records[i], true
			copy(records[1:], records[:i])
			byValue[value] = records[1:]
		}
	}
	m.left = slices.DeleteFunc(m.left, func(r *record) bool { return taken[r] })
}

func (m *merger) isSameKind(t *thing, r *record) bool {
	class, asset := m.kind(t)
	return r.sums["class"] == checksum(class) || r.sums["asset"] == checksum(asset)
}

// setAsideUnread fills unsure. A scene that can't be read is placed as one thing only if
// nothing from within it may have been placed before, so the others are taken from the list.
func (m *merger) setAsideUnread(things []*thing) []*thing {
	held, unexplained := map[string]bool{}, false
	for _, r := range m.left {
		if part, ok := m.level.missingPart(r.key); ok {
			m.unsure[r.id], held[part] = true, true
		} else if !r.gone {
			unexplained = true
		}
	}
	var renamed bool
	things = slices.DeleteFunc(things, func(t *thing) bool {
		if r := m.last[t]; r != nil {
			m.unsure[r.id] = t.doubt != certain
			return false
		}
		// Without its model, a node may not be known by the key that it had.
		if part, ok := m.level.missingPart(t.key); ok && held[part] && t.doubt == unknownPlace {
			return true
		}
		if t.doubt == certain || !m.level.missing[t.key] || declares(t.properties) {
			return false
		}
		// Its node may have been renamed or moved, and then any of the records may be from it.
		renamed = renamed || unexplained && !held[t.key]
		return unexplained || held[t.key]
	})
	for _, r := range m.left {
		m.unsure[r.id] = m.unsure[r.id] || renamed
	}
	return things
}

// missingPart finds the part that can't be read in which a key lies.
func (r *reader) missingPart(key string) (part string, ok bool) {
	if tile := tileKey.FindStringSubmatch(key); tile != nil && r.missing[tile[1]] {
		return tile[1], true
	}
	for part = unnumbered(key); !r.missing[part] && part != ""; {
		part = part[:max(0, strings.LastIndexByte(part, '/'))]
	}
	return part, r.missing[part]
}

// name gives each thing its record's id, or else a free one.
func (m *merger) name(things []*thing, isFirst bool) {
	claimed, numbers := map[string]bool{}, map[string]int{}
	for _, r := range m.records {
		claimed[r.id] = true
	}
	for _, t := range things {
		if r := m.last[t]; r != nil {
			m.ids[t], m.deleted[t] = r.id, !m.instances[r.id]
			continue
		}
		wish := m.wish(t)
		class, asset := m.kind(t)
		id, entry := wish, fieldsOf(m.entries[wish])
		// At a first import, an entry like it is taken to be it.
		if alike := entry["class"] == class || entry["asset"] == asset; claimed[id] || !alike || !isFirst {
			for ; claimed[id] || m.instances[id]; id = fmt.Sprintf("%s_%d", wish, numbers[wish]+1) {
				numbers[wish]++
			}
		}
		m.ids[t], claimed[id] = id, true
	}
}
