// Package corrections compiles a designer's corrections. Those of words, word order and commands become settings
// for reading names; those of senses and verbs go into an [Index], which also finds them for similar assets.
package corrections

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A Line is a correction whose form has been checked.
type Line struct {
	// Number is its place among the corrections. Later ones outrank earlier ones.
	Number int
	Fields []string // The keyword comes first.
	Text   string   // As it is written in a file.
	Pos    world.Pos
}

// place says where the correction is written, for reasons.
func (c Line) place() string {
	if c.Pos.Line == 0 {
		return "corrected"
	}
	return filepath.Base(c.Pos.File) + ":" + strconv.Itoa(c.Pos.Line)
}

// Naming holds the corrections of how names are read.
type Naming struct {
	Words  lexicon.Overrides
	Orders []reading.OrderRule
}

// CompileNaming compiles the word, ignore and head lines, and gives verbs an alias
// for each verb line. It adds their mistakes to problems.
func CompileNaming(lines []Line, t *kb.Taxonomy, verbs *library.Resolver, problems *world.Problems) Naming {
	n := Naming{Words: lexicon.Overrides{Ignored: map[string]bool{}, Spellings: map[string][]string{}, Meanings: map[string]kb.Concept{}}}
	for _, c := range lines {
		switch f := c.Fields; f[0] {
		case "word", "ignore":
			n.addWordRule(c, t, problems)
		case "head":
			rule := reading.OrderRule{Order: reading.HeadFirst}
			if f[1] == "last" {
				rule.Order = reading.HeadLast
			}
			if len(f) > 2 {
				rule.Prefix = names.Fold(f[2])
			}
			n.Orders = append(n.Orders, rule)
		case "verb":
			if !verbs.AddAlias(f[1], f[2]) {
				problems.Addf(c.Pos, "%q is neither an English verb nor one of the library's", f[2])
			}
		}
	}
	return n
}

func (n *Naming) addWordRule(c Line, t *kb.Taxonomy, problems *world.Problems) {
	o, f := &n.Words, c.Fields
	parts := names.Split(f[1])
	if len(parts) != 1 {
		problems.Addf(c.Pos, "%q must be one word of letters, since names are cut at everything else and where the case changes", f[1])
		return
	}
	text := parts[0].Text
	delete(o.Ignored, text)
	delete(o.Meanings, text)
	delete(o.Spellings, text)
	switch {
	case f[0] == "ignore":
		o.Ignored[text] = true
	case LooksLikeID(f[2]):
		concept, err := library.LookupConcept(t, f[2], kb.Noun)
		if err != nil {
			problems.Addf(c.Pos, "%v", err)
		}
		o.Meanings[text] = concept
	case names.Key(f[2]) == "":
		problems.Addf(c.Pos, "the meaning %q holds no word", f[2])
	default:
		o.Spellings[text] = strings.Split(names.Key(f[2]), "_")
	}
}

// LooksLikeID reports whether text ends as chair.n.01 does.
func LooksLikeID(text string) bool {
	rest := strings.TrimRight(text, "0123456789")
	return len(rest) > 3 && len(rest) < len(text) && rest[len(rest)-1] == '.' && rest[len(rest)-3] == '.' &&
		strings.Contains("nvasrNVASR", rest[len(rest)-2:len(rest)-1])
}
