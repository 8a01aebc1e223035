package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

const noCharacters = "the kit has no characters, so each person is a placeholder that is named after a role"

// describe counts new pieces, and says which aren't what they stand for.
func (l *Level) describe(pieces []*piece, w *writer) {
	lacking, standIns, notes := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range pieces {
		if p.old {
			continue
		}
		isPerson := p.rule.name == "person"
		l.People, l.Things = l.People+b2i(isPerson), l.Things+b2i(!isPerson)
		switch noun, _, _ := strings.Cut(p.as, "."); {
		case p.placeholder && isPerson:
			notes[noCharacters] = true
		case p.placeholder && p.floor == nil && p.rule.name != "doorway":
			lacking[p.name] = true
		case noun != "" && !p.hasWord(noun) && !isPerson && p.rule.name != "door_wall" && p.rule.name != "doorway":
			standIns[stem(p.name)+" as "+spaced(noun)] = true
		}
	}
	if len(standIns) > 0 {
		notes["other assets stand in for what the kit lacks: "+strings.Join(slices.Sorted(maps.Keys(standIns)), ", ")] = true
	}
	if w.used[w.words["floor"]] {
		lacking["floor"] = true
	}
	l.Placeholders, l.Notes = append(l.Placeholders, slices.Sorted(maps.Keys(lacking))...), append(l.Notes, slices.Sorted(maps.Keys(notes))...)
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func withArticle(name string) string {
	if strings.IndexAny(name, "aeio") == 0 {
		return "an " + spaced(name)
	}
	return "a " + spaced(name)
}

// advice says if a word was taken for some other place, and which of a designer's patterns fit nothing.
func (k *kit) advice(word string, p *place) (notes []string) {
	if word = placeName(word); word != "" && word != p.Name.Value {
		notes = append(notes, fmt.Sprintf("%.80q has no rules of its own, and is laid out as %s", spaced(word), withArticle(p.Name.Value)))
	}
	for _, rule := range k.placements {
		for _, pattern := range rule.Assets {
			if !slices.ContainsFunc(k.things, func(t *thing) bool { return matches(pattern.Value, t.name) }) {
				notes = append(notes, fmt.Sprintf("the pattern %.80q of the placement %s fits none of the kit's assets", pattern.Value, rule.name))
			}
		}
	}
	return notes
}

// unused names the kit's assets that a level doesn't have. Those of which it has nothing alike come first.
func (k *kit) unused(level *world.File) []string {
	const most = 40
	used, concepts := map[string]bool{}, map[string]bool{}
	for _, m := range level.Models {
		if t := k.named[m.Name.Value]; t != nil {
			used[t.name], concepts[t.concept] = true, true
		}
	}
	var first, later []string
	for _, t := range k.things {
		switch {
		case used[t.name]:
		case concepts[t.concept] && t.concept != "":
			later = append(later, stem(t.name))
		default:
			first, concepts[t.concept] = append(first, stem(t.name)), true
		}
	}
	all := slices.Concat(first, later)
	if len(all) == 0 || k.builtin {
		return nil
	}
	note := "assets that went unused: " + strings.Join(all[:min(len(all), most)], ", ")
	if len(all) > most {
		note += fmt.Sprintf(" and %d more", len(all)-most)
	}
	return []string{note}
}
