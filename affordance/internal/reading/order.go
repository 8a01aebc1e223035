package reading

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
)

// A WordOrder says which end of a name has its head.
type WordOrder uint8

// The word orders.
const (
	eitherOrder WordOrder = iota
	HeadFirst
	HeadLast
)

// An OrderRule fixes the word order of the names that start with a prefix. The prefix is in the form of
// [names.Fold].
type OrderRule struct {
	Prefix string
	Order  WordOrder
}

func (rd *Reader) orderOf(stem string) WordOrder {
	for _, rule := range slices.Backward(rd.orders) {
		if strings.HasPrefix(names.Fold(stem), rule.Prefix) {
			return rule.Order
		}
	}
	return eitherOrder
}

// positionWeight weighs a head by the nouns before and after it.
func (rd *Reader) positionWeight(r *Reading, h head, order WordOrder) float64 {
	if r.Tokens[h.start].trailing {
		return trailingWeight
	}
	isNoun := func(t Token) bool { return t.isNoun() && !t.trailing }
	before := slices.ContainsFunc(r.Tokens[:h.start], isNoun)
	after := slices.ContainsFunc(r.Tokens[h.end:], isNoun)
	switch {
	case order == HeadFirst && before, order == HeadLast && after:
		return wrongEndWeight * wrongEndWeight
	case order != eitherOrder:
		return 1
	case after && (r.isPhrase || r.Tokens[h.end].glued):
		return modifierWeight
	case after && h.word != nil && rd.namesPiece(r, h):
		return containerWeight
	case after && h.word != nil && rd.qualifies(r, h):
		return attributeWeight
	case after && r.Tokens[h.end].joined && strings.ContainsAny(r.Stem, "_-"):
		return joinedWeight
	case before && !after && h.word != nil && h.word.Senses[0].Character:
		return lastActorWeight
	case before && !r.isPhrase:
		return laterWeight
	}
	return 1
}

// Thresholds that tell a thing (the key in door_key) from a word for a variety (the desk in lamp_desk).
const (
	minLeadingHeadNoun = 0.9  // A kind that heads names this often does so from the front too: lamp_desk.
	minThingHeadNoun   = 0.25 // Materials and looks head names less often.
	minThingWeight     = 0.08 // of thingWeight, for an artifact
	// After a food, minor artifacts are only shapes: cheese_wheel.
	minThingWeightAfterFood = 0.25
	// Where only a capital separates the words, the head is more often first.
	minJoinedThingWeight = 0.5
	// From this thingWeight, a word before a role names the role's equipment: helmet_knight.
	plainThingWeight = 0.25
	// minArtifactShare is the share that an artifact sense needs to win over a nickname for a part of the body:
	// oven_mitts.
	minArtifactShare = 0.1
)

// qualifies reports whether a candidate head only modifies the next noun, as oven does in oven_mitts and wolf in
// wolf_pelt. A real head at the start of a name is followed by a material, a place, an owner or contents, and
// seldom by another artifact or by a part of an animal or a plant.
func (rd *Reader) qualifies(r *Reading, h head) bool {
	next := r.Tokens[h.end]
	if !next.isNoun() || next.trailing || next.afterNumber || rd.isParticiple(next.Text) {
		return false
	}
	first, later := h.word.Senses[0], next.Senses[0]
	if later.Character {
		return first.Character && first.LexFile == library.LexArtifact || // robot_butler
			rd.describesRole(h.word, next) && !slices.ContainsFunc(r.Tokens[h.end+1:], Token.isNoun)
	}
	if !later.UsesEvidence || later.HeadNoun < minThingHeadNoun || later.IsA(first.Concept) || first.IsA(later.Concept) {
		return false
	}
	file, laterFile := first.LexFile, later.LexFile
	weight := thingWeight(next.Senses)
	switch {
	case first.Character:
		return laterFile == library.LexArtifact && weight >= minThingWeight ||
			laterFile == library.LexBody || laterFile == library.LexAnimal || laterFile == library.LexSubstance
	case laterFile == library.LexPlant:
		return file != library.LexArtifact && slices.ContainsFunc(h.word.Senses, func(x lexicon.Sense) bool { return x.LexFile == library.LexPlant })
	case file == library.LexFood:
		return laterFile == library.LexArtifact && weight >= minThingWeightAfterFood && !next.Plural
	case file != library.LexArtifact || !first.UsesEvidence || first.HeadNoun >= minLeadingHeadNoun || rd.isContainer(first.Profile):
		return false
	case next.joined && weight < minJoinedThingWeight, next.Plural && first.IsA(rd.furniture), first.SharesKind(later.Profile):
		return false
	}
	return laterFile == library.LexArtifact && weight >= minThingWeight || slices.ContainsFunc(next.Senses, func(x lexicon.Sense) bool {
		return rd.isPart(x.Profile, first.Profile) ||
			rd.isBodyNickname(next.Word, later) && x.LexFile == library.LexArtifact && x.Share >= minArtifactShare
	})
}

// namesPiece reports whether a container in a name is followed by one of its own parts, as in pot_stew_lid and
// fridge_B_door. The asset is then that part, which kits model separately so that it can move.
func (rd *Reader) namesPiece(r *Reading, h head) bool {
	whole := h.word.Senses[0]
	if !whole.UsesEvidence || rd.containerLikelihood(whole.Profile) < library.Threshold {
		return false
	}
	return slices.ContainsFunc(r.Tokens[h.end:], func(t Token) bool {
		if !t.isNoun() || t.trailing || t.Plural {
			return false
		}
		piece := t.Senses[0]
		if piece.LexFile != library.LexArtifact || rd.isContainer(piece.Profile) {
			return false
		}
		return piece.IsA(rd.barrier) ||
			slices.ContainsFunc(rd.taxonomy.Links(piece.Concept, kb.PartOf), func(c kb.Concept) bool { return rd.isContainer(rd.lib.Profile(c)) })
	})
}

// describesRole reports whether a word only says what sort of character the role after it is: skeleton_warrior.
// Equipment comes before a role too (helmet_knight), but then the word is unambiguous.
func (rd *Reader) describesRole(w *lexicon.Word, role Token) bool {
	return !role.Plural && role.Senses[0].Share >= library.Threshold && role.Senses[0].Modelled >= library.DefaultModelled &&
		w.Senses[0].Share < library.DefaultConfidence && thingWeight(w.Senses) < plainThingWeight && !w.Person &&
		len(w.Senses) > 1 && w.Senses[0].LexFile != w.Senses[1].LexFile
}

// isBodyNickname reports whether a sense is a part of the body for which w isn't the usual word, as mitt is for hand.
func (rd *Reader) isBodyNickname(w *lexicon.Word, x lexicon.Sense) bool {
	return x.LexFile == library.LexBody && !slices.Contains(rd.taxonomy.BaseForms(w.Text, kb.Noun), rd.taxonomy.Words(x.Concept)[0])
}

func (rd *Reader) isParticiple(text string) bool {
	return strings.HasSuffix(text, "ing") && slices.ContainsFunc(rd.taxonomy.BaseForms(text, kb.Verb), func(base string) bool { return base != text })
}

// belongsTo reports whether t names an artifact and owner a character, so that the two are no reversed compound: a
// horse_saddle is not a saddle horse.
func (rd *Reader) belongsTo(t Token, owner *lexicon.Word) bool {
	return owner.Senses[0].Character && t.Senses[0].LexFile == library.LexArtifact && t.Senses[0].UsesEvidence
}

// isContainer reports whether a thing is made to hold others, which its name then often lists.
func (rd *Reader) isContainer(p *library.Profile) bool {
	return rd.containerLikelihood(p) >= library.TypicalLikelihood
}

// containerLikelihood is how likely a thing is to hold others.
func (rd *Reader) containerLikelihood(p *library.Profile) (best float64) {
	for _, v := range rd.lib.HoldingVerbs {
		likelihood, _ := p.KindFor(v, false)
		best = max(best, likelihood)
	}
	return best
}

// isPart reports whether WordNet lists one artifact as a part of another, or of a narrow concept above that.
// Scenery doesn't count: everything is a part of a wall or a house.
func (rd *Reader) isPart(part, whole *library.Profile) bool {
	return whole.UsesEvidence && rd.taxonomy.LexFile(part.Concept) == library.LexArtifact &&
		slices.ContainsFunc(rd.taxonomy.Links(part.Concept, kb.PartOf), func(c kb.Concept) bool { return whole.IsA(c) && !rd.lib.IsBroad(c) })
}
