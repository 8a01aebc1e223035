package affordance

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/kb"
)

// placeClaim weighs a head by the nouns before and after it.
func (s *Suggester) placeClaim(r *reading, h head, order wordOrder) float64 {
	if r.tokens[h.start].described {
		return describedClaim
	}
	isNoun := func(t token) bool { return t.isNoun() && !t.described }
	before := slices.ContainsFunc(r.tokens[:h.start], isNoun)
	after := slices.ContainsFunc(r.tokens[h.end:], isNoun)
	switch {
	case order == headFirst && before, order == headLast && after:
		return wrongEndClaim * wrongEndClaim
	case order != eitherOrder:
		return 1
	case after && (r.english || r.tokens[h.end].glued):
		return modifierClaim
	case after && h.word != nil && s.namesPiece(r, h):
		return wholeClaim
	case after && h.word != nil && s.qualifies(r, h):
		return attributeClaim
	case after && r.tokens[h.end].joined && strings.ContainsAny(r.stem, "_-"):
		return joinedClaim
	case before && !after && h.word != nil && h.word.senses[0].character:
		return lastActorClaim
	case before && !r.english:
		return laterClaim
	}
	return 1
}

// What tells a thing of its own from a word for a variety.
const (
	leadingHeads = 0.9  // A kind that heads names this often does so from the front too: lamp_desk.
	ownHeads     = 0.25 // Materials and looks head names less often.
	leastThing   = 0.08 // of thingClaim, for an artifact
	// Food comes in shapes that are lesser artifacts too: a wheel of cheese.
	leastThingAfterFood = 0.25
	// Where only a capital parts the words, the head is more often first.
	leastJoinedThing = 0.5
	// From this thingClaim, a word before a role names the role's belonging.
	plainThing = 0.25
	// leastMadeShare is the share from which a nickname for a part of the body is taken for an artifact beside another.
	leastMadeShare = 0.1
)

// qualifies reports whether a head only says which, or whose, the noun right
// after it is, as in oven_mitts and wolf_pelt. A name that starts with its head
// goes on with a material, a place, an owner or contents, and seldom with
// another made thing or with a piece of an animal or a plant.
func (s *Suggester) qualifies(r *reading, h head) bool {
	next := r.tokens[h.end]
	if !next.isNoun() || next.described || next.afterNumber || s.isParticiple(next.text) {
		return false
	}
	first, later := h.word.senses[0], next.senses[0]
	if later.character {
		return first.character && s.lexFile(first) == artifacts || // robot_butler
			s.describesRole(h.word, next) && !slices.ContainsFunc(r.tokens[h.end+1:], token.isNoun)
	}
	if !later.evidence || later.heads < ownHeads || later.isA(first.concept) || first.isA(later.concept) {
		return false
	}
	file, laterFile := s.lexFile(first), s.lexFile(later)
	claim := thingClaim(next.senses)
	switch {
	case first.character:
		return laterFile == artifacts && claim >= leastThing || laterFile == bodies || laterFile == animals || laterFile == substances
	case laterFile == plants:
		return file != artifacts && slices.ContainsFunc(h.word.senses, func(x sense) bool { return s.lexFile(x) == plants })
	case file == foods:
		return laterFile == artifacts && claim >= leastThingAfterFood && !next.plural
	case file != artifacts || !first.evidence || first.heads >= leadingHeads || s.holds(first.profile):
		return false
	case next.joined && claim < leastJoinedThing, next.plural && first.isA(s.furniture), first.sharesKind(later.profile):
		return false
	}
	return laterFile == artifacts && claim >= leastThing || slices.ContainsFunc(next.senses, func(x sense) bool {
		return s.isPart(x.profile, first.profile) || s.nicknames(next.word, later) && s.lexFile(x) == artifacts && x.share >= leastMadeShare
	})
}

// namesPiece reports whether a name that starts with a container goes on to one of
// a container's own pieces, as pot_stew_lid and fridge_B_door do. That is no
// part of its contents, and kits model it apart so that it can move.
func (s *Suggester) namesPiece(r *reading, h head) bool {
	whole := h.word.senses[0]
	if !whole.evidence || s.holding(whole.profile) < threshold {
		return false
	}
	return slices.ContainsFunc(r.tokens[h.end:], func(t token) bool {
		if !t.isNoun() || t.described || t.plural {
			return false
		}
		piece := t.senses[0]
		if s.lexFile(piece) != artifacts || s.holds(piece.profile) {
			return false
		}
		return piece.isA(s.barrier) ||
			slices.ContainsFunc(s.taxonomy.Links(piece.concept, kb.PartOf), func(c kb.Concept) bool { return s.holds(s.profile(c)) })
	})
}

// describesRole reports whether a word before a character's role says what sort
// of one it is: skeleton_warrior. What is made for a role comes first too
// (helmet_knight), but then the word plainly names one thing.
func (s *Suggester) describesRole(w *word, role token) bool {
	return !role.plural && role.senses[0].share >= threshold && role.senses[0].modelled >= usuallyModelled &&
		w.senses[0].share < usuallySure && thingClaim(w.senses) < plainThing && !w.person &&
		len(w.senses) > 1 && s.lexFile(w.senses[0]) != s.lexFile(w.senses[1])
}

func (s *Suggester) lexFile(x sense) string { return s.taxonomy.LexFile(x.concept) }

// nicknames reports whether a sense is a part of the body for which w isn't the usual word, as mitt is for hand.
func (s *Suggester) nicknames(w *word, x sense) bool {
	return s.lexFile(x) == bodies && !slices.Contains(s.taxonomy.BaseForms(w.text, kb.Noun), s.taxonomy.Words(x.concept)[0])
}

func (s *Suggester) isParticiple(text string) bool {
	return strings.HasSuffix(text, "ing") && slices.ContainsFunc(s.taxonomy.BaseForms(text, kb.Verb), func(base string) bool { return base != text })
}

// belongsTo reports whether a word names a made thing that goes with a character,
// and so no variety of one: a horse_saddle is no saddle horse.
func (s *Suggester) belongsTo(t token, owner *word) bool {
	return owner.senses[0].character && s.lexFile(t.senses[0]) == artifacts && t.senses[0].evidence
}

// holds reports whether a thing is made to hold others, which its name then often lists.
func (s *Suggester) holds(p *profile) bool { return s.holding(p) >= typical }

// holding is how likely a thing is to hold others.
func (s *Suggester) holding(p *profile) (most float64) {
	for _, v := range s.library.holding {
		likelihood, _ := p.kindFor(v, false)
		most = max(most, likelihood)
	}
	return most
}

// sharesKind reports whether two things are of one kind, so that either may name a variety of the other: pistol_rifle.
func (p *profile) sharesKind(other *profile) bool {
	return len(p.kinds) > 0 && len(other.kinds) > 0 && p.kinds[0].kind == other.kinds[0].kind
}

// isPart reports whether WordNet lists one artifact as a part of another, or of a narrow concept above that.
// Scenery doesn't count: everything is a part of a wall or a house.
func (s *Suggester) isPart(part, whole *profile) bool {
	return whole.evidence && s.taxonomy.LexFile(part.concept) == artifacts &&
		slices.ContainsFunc(s.taxonomy.Links(part.concept, kb.PartOf), func(c kb.Concept) bool { return whole.isA(c) && !s.broad(c) })
}
