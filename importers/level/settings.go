package level

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/world"
)

// settings are what a world file remembers of how a level was imported.
type settings struct {
	scale   float64
	tiles   bool
	skip    []string
	project string // The Tiled project that the level had.
}

func (s settings) words() (words []string) {
	if s.scale != 0 {
		words = append(words, "scale="+strconv.FormatFloat(s.scale, 'f', -1, 64))
	}
	if s.tiles {
		words = append(words, "tiles=true")
	}
	for _, pattern := range s.skip {
		words = append(words, "skip="+strings.ReplaceAll(escape(pattern), "%2A", "*"))
	}
	if s.project != "" {
		words = append(words, "project="+escape(s.project))
	}
	return words
}

func parseSettings(words []string) (s settings, err error) {
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		switch value = unescape(value); key {
		case "scale":
			s.scale, err = strconv.ParseFloat(value, 64)
		case "tiles":
			s.tiles, err = strconv.ParseBool(value)
		case "skip":
			s.skip = append(s.skip, value)
		case "project":
			s.project = value
		default:
			err = strconv.ErrSyntax
		}
		if err != nil || value == "" {
			return s, fmt.Errorf("%.50q is no setting of an import; they look like scale=0.5, tiles=true and skip=Wall*", word)
		}
	}
	return s, nil
}

// overriddenBy returns the settings with those that the options set in their place.
func (s settings) overriddenBy(o Options) settings {
	s.scale, s.tiles = cmp.Or(o.Scale, s.scale), o.Tiles || s.tiles && !o.NoTiles
	if o.Skip != nil {
		s.skip = slices.DeleteFunc(slices.Clone(o.Skip), func(pattern string) bool { return pattern == "" })
	}
	return s
}

func (s settings) equal(other settings) bool {
	return s.scale == other.scale && s.tiles == other.tiles && slices.Equal(s.skip, other.skip)
}

// readWith gives the level as it is read with some settings.
func (l *Level) readWith(s settings) (*reader, error) {
	options := l.read.Options
	if s.equal(settings{}.overriddenBy(options)) {
		return l.read, nil
	}
	options.Scale, options.Tiles, options.Skip = s.scale, s.tiles, s.skip
	again, err := Read(l.read.name, l.data, options)
	if err != nil {
		return nil, err
	}
	return again.read, nil
}

// applyLastSettings reads the level with the settings of its last import, where the options leave them open.
func (m *merger) applyLastSettings(l *Level) (err error) {
	if _, known := m.settings[m.source]; !known && len(m.of(m.source)) == 0 && l.Source == sourceOf(l.read.name) {
		m.followRenamedFile(l)
	}
	last := m.settingsOf(m.source, l)
	now := last.overriddenBy(l.read.Options)
	if m.level, err = l.readWith(now); err != nil {
		return err
	}
	if !now.equal(settings{}.overriddenBy(l.read.Options)) {
		m.Notes = append(m.Notes, "settings, with those of the last import: "+unescape(strings.Join(settings{now.scale, now.tiles, now.skip, ""}.words(), " ")))
	}
	if _, known := m.settings[m.source]; !known && now.scale == 0 && m.hasAllMoved() {
		warnf(&m.warnings, world.Pos{File: l.read.name}, "everything has moved, and the world file doesn't have the scale of the last import; if that had one, give it again")
	}
	if now.project = cmp.Or(m.level.project, last.project); m.level.project == "" && last.project != "" {
		warnf(&m.warnings, world.Pos{File: l.read.name},
			"the project %s is missing, so what its classes gave stays as it is; if it has gone for good, delete its name from the world file's last lines", last.project)
		m.level = m.level.withoutProject()
	}
	m.settings[m.source], m.Scale, m.Tiles, m.Skip = now, now.scale, now.tiles, now.skip
	return nil
}

// hasAllMoved reports whether the things that were imported before have all left their places. Those at the origin don't count.
func (m *merger) hasAllMoved() (moved bool) {
	places := map[string]string{}
	for _, r := range m.of(m.source) {
		places[r.key] = r.sums["at"]
	}
	for _, t := range m.level.things {
		if before, known := places[t.key]; known && t.at != (vector{}) && t.uncertainty != unknownPlace {
			if before == checksum(m.formatVector(t.at, 4)) {
				return false
			}
			moved = true
		}
	}
	return moved
}

// withoutProject gives a copy in which the things that have a class are uncertain.
func (r *reader) withoutProject() *reader {
	classed, out := map[*thing]bool{}, *r
	for _, t := range r.classed {
		classed[t] = true
	}
	out.things = slices.Clone(r.things)
	for i, t := range out.things {
		if classed[t] {
			out.things[i] = new(*t)
			out.things[i].uncertainty = max(t.uncertainty, unknownKind)
		}
	}
	return &out
}

// settingsOf gives a source's settings. Where a file has records without settings, they are worked out from those.
func (m *merger) settingsOf(source string, l *Level) settings {
	s, known := m.settings[source]
	if known {
		return s
	}
	records := m.of(source)
	s.tiles = slices.ContainsFunc(records, func(r *record) bool { return tileKey.MatchString(r.key) })
	if read, err := l.readWith(s.overriddenBy(l.read.Options)); err == nil && l.read.Scale == 0 {
		s.scale = m.scaleOf(records, read)
	}
	return s
}

// scaleOf finds the scale at which most things are where their records have them, or gives 0 for the default.
func (m *merger) scaleOf(records []*record, read *reader) (best float64) {
	const samples = 200
	byKey, things, ratios := map[string]*record{}, []*thing(nil), map[float64]bool{}
	for _, r := range records {
		byKey[r.key] = r
	}
	for _, t := range read.things {
		length := math.Hypot(t.at[0], t.at[2])
		if byKey[t.key] == nil || length == 0 || len(things) == samples {
			continue
		}
		things = append(things, t)
		if at, ok := m.point(fieldsOf(m.entries[byKey[t.key].id])["at"]); ok {
			for digits := 1; digits <= 7; digits++ {
				scale, _ := strconv.ParseFloat(strconv.FormatFloat(math.Hypot(at[0], at[2])/length*read.unit, 'g', digits, 64), 64)
				ratios[scale] = scale >= 1e-6 && scale <= 1e6
			}
		}
	}
	agreeing := func(scale float64) (count int) {
		for _, t := range things {
			if checksum(m.formatVector(t.at.times(scale/read.unit), 4)) == byKey[t.key].sums["at"] {
				count += len(slices.DeleteFunc(m.formatVector(t.at, 4), func(v string) bool { return v == "0" }))
			}
		}
		return count
	}
	// Matching coordinates are counted, since a single one may have been edited. Of scales that fit equally, the
	// one with the fewest digits is the one that was typed.
	bestCount := max(1, agreeing(read.unit))
	for _, scale := range slices.SortedFunc(maps.Keys(ratios), func(a, b float64) int { return cmp.Or(len(fmt.Sprint(a))-len(fmt.Sprint(b)), cmp.Compare(a, b)) }) {
		if count := agreeing(scale); ratios[scale] && count > bestCount {
			best, bestCount = scale, count
		}
	}
	return best
}

// followRenamedFile handles a level's file that has been renamed. If the world has a source whose file has gone,
// and most of its things are this level's and in the same places, the level takes over its history.
func (m *merger) followRenamedFile(l *Level) {
	bySource := map[string]map[string]*record{}
	for _, r := range m.records {
		if bySource[r.source] == nil {
			bySource[r.source] = map[string]*record{}
		}
		bySource[r.source][r.key] = r
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		records := bySource[source]
		alike := func(t *thing) bool { return records[t.key] != nil && m.isSameKind(t, records[t.key]) }
		if !slices.ContainsFunc(l.read.things, alike) || path.Ext(source) == "" {
			continue
		}
		read, err := l.readWith(m.settingsOf(source, l).overriddenBy(l.read.Options))
		if err != nil {
			continue
		}
		same := 0
		for _, t := range read.things {
			if alike(t) && checksum(m.formatVector(t.at, 4)) == records[t.key].sums["at"] {
				same++
			}
		}
		if same < 2 || 3*same < 2*max(len(records), len(read.things)) {
			continue
		}
		if _, err := read.peek(relativeTo(read.name, source)); err == nil {
			warnf(&m.warnings, world.Pos{File: read.name}, "this level is much like %s, and is added beside it; if it replaces that, give that name as its source", source)
			return
		}
		for _, r := range records {
			r.source = m.source
		}
		if s, known := m.settings[source]; known {
			m.settings[m.source] = s
			delete(m.settings, source)
		}
		m.Notes = append(m.Notes, fmt.Sprintf("%s is taken for %s, renamed; if it is another level, give it a source of its own", m.source, source))
		return
	}
}
