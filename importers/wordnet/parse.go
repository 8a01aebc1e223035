package wordnet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/kb"
)

// An address is where a file keeps a synset. It means nothing outside that copy of WordNet.
type address struct {
	pos    kb.POS
	offset int
}

type synset struct {
	id        string
	line      int
	pos       kb.POS
	satellite bool
	lexFile   string
	words     []word
	pointers  []pointer
	frames    []int
	gloss     string
	formerIDs []string
}

type word struct {
	spelling             string
	lexID, number, count int
}

func (w word) lemma() string { return strings.ToLower(w.spelling) }

type pointer struct {
	symbol string
	to     address
}

// partNames are the parts of speech as the files' names spell them.
var partNames = [...]string{kb.Noun: "noun", kb.Verb: "verb", kb.Adjective: "adj", kb.Adverb: "adv"}

var partLetters = map[string]kb.POS{"n": kb.Noun, "v": kb.Verb, "a": kb.Adjective, "s": kb.Adjective, "r": kb.Adverb}

// standardLexFiles serves where a copy has no lexnames file.
var standardLexFiles = strings.Fields(`adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact
	noun.attribute noun.body noun.cognition noun.communication noun.event noun.feeling noun.food noun.group
	noun.location noun.motive noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process
	noun.quantity noun.relation noun.shape noun.state noun.substance noun.time verb.body verb.change verb.cognition
	verb.communication verb.competition verb.consumption verb.contact verb.creation verb.emotion verb.motion
	verb.perception verb.possession verb.social verb.stative verb.weather adj.ppl`)

// fields hands out the fields of a line, and keeps the first thing that was wrong.
type fields struct {
	rest string
	err  error
}

func (f *fields) text(what string) string {
	field, rest, _ := strings.Cut(strings.TrimLeft(f.rest, " "), " ")
	if f.rest = rest; field == "" && f.err == nil {
		f.err = fmt.Errorf("the line ends before its %s", what)
	}
	return field
}

func (f *fields) number(what string, base int) int {
	field := f.text(what)
	n, err := strconv.ParseUint(field, base, 31)
	if f.err == nil && err != nil {
		f.err = fmt.Errorf("the %s is %.40q, which isn't a number", what, field)
	}
	if f.err != nil {
		return 0
	}
	return int(n)
}

func (f *fields) pos() (pos kb.POS, satellite bool) {
	letter := f.text("part of speech")
	pos, ok := partLetters[letter]
	if f.err == nil && !ok {
		f.err = fmt.Errorf("the part of speech is %.40q, want n, v, a, s or r", letter)
	}
	return pos, letter == "s"
}

func (f *fields) end() error {
	if extra := strings.TrimSpace(f.rest); f.err == nil && extra != "" {
		return fmt.Errorf("%.40q is more than the line's counts allow", extra)
	}
	return f.err
}

// parseSynset reads a line of a data file.
func (db *database) parseSynset(pos kb.POS, line string, number int) error {
	head, gloss, hasGloss := strings.Cut(line, " |")
	f := fields{rest: head}
	s := &synset{line: number, gloss: strings.TrimSpace(gloss)}
	at := address{pos, f.number("offset", 10)}
	lexFile := f.number("lexicographer file", 10)
	s.pos, s.satellite = f.pos()
	for n := f.number("word count", 16); n > 0 && f.err == nil; n-- {
		spelling := f.text("word")
		for _, marker := range []string{"(a)", "(p)", "(ip)"} {
			if pos == kb.Adjective && spelling != marker {
				spelling = strings.TrimSuffix(spelling, marker)
			}
		}
		s.words = append(s.words, word{spelling: spelling, lexID: f.number("lex_id", 16)})
	}
	for n := f.number("pointer count", 10); n > 0 && f.err == nil; n-- {
		p := pointer{symbol: f.text("pointer symbol")}
		p.to.offset = f.number("pointer offset", 10)
		p.to.pos, _ = f.pos()
		f.number("pointer's word numbers", 16)
		s.pointers = append(s.pointers, p)
	}
	if pos == kb.Verb && strings.TrimSpace(f.rest) != "" {
		for n := f.number("frame count", 10); n > 0 && f.err == nil; n-- {
			f.text("frame")
			s.frames = append(s.frames, f.number("frame number", 10))
			f.number("frame's word number", 16)
		}
	}
	s.lexFile = db.lexFiles[lexFile]
	switch err := f.end(); {
	case err != nil:
		return err
	case !hasGloss:
		return errors.New(`the line ends before the "|" of its gloss`)
	case s.pos != pos:
		return fmt.Errorf("the synset's part of speech is %s, in the file of %ss", s.pos, pos)
	case len(s.words) == 0:
		return errors.New("the synset has no words")
	case len(s.words) > maxWords:
		return fmt.Errorf("the synset has more than %d words", maxWords)
	case len(s.frames) > 0 && slices.Max(s.frames) > 63:
		return fmt.Errorf("frame %d is unknown", slices.Max(s.frames))
	case s.lexFile == "":
		return fmt.Errorf("lexicographer file %d is unknown", lexFile)
	case db.at[at] != nil:
		return fmt.Errorf("offset %08d is also on line %d", at.offset, db.at[at].line)
	}
	db.at[at] = s
	db.synsets = append(db.synsets, s)
	return nil
}

// parseIndex reads a line of an index file, which orders a word's senses.
func (db *database) parseIndex(pos kb.POS, line string) error {
	f := fields{rest: line}
	lemma := strings.ToLower(f.text("word"))
	f.pos()
	senses := f.number("synset count", 10)
	if senses > maxSenses {
		return fmt.Errorf("%.40q has more than %d senses", lemma, maxSenses)
	}
	for n := f.number("pointer count", 10); n > 0 && f.err == nil; n-- {
		f.text("pointer symbol")
	}
	f.number("sense count", 10)
	f.number("tagged sense count", 10)
	for n := 1; n <= senses; n++ {
		at := address{pos, f.number("offset", 10)}
		if f.err != nil {
			break
		}
		if db.at[at] == nil {
			return fmt.Errorf("%q is in synset %08d, which data.%s lacks: is that file cut short?", lemma, at.offset, partNames[pos])
		}
		w := db.at[at].word(lemma)
		if w == nil {
			return fmt.Errorf("%q isn't a word of synset %08d in data.%s", lemma, at.offset, partNames[pos])
		}
		w.number = n
	}
	return f.end()
}

// parseSenseCount reads a line of index.sense.
func (db *database) parseSenseCount(line string) error {
	f := fields{rest: line}
	key := f.text("sense key")
	offset := f.number("offset", 10)
	f.number("sense number", 10)
	count := f.number("tag count", 10)
	if err := f.end(); err != nil {
		return err
	}
	cut := strings.LastIndexByte(key, '%')
	parts := strings.Split(key[cut+1:], ":")
	pos, ok := map[string]kb.POS{"1": kb.Noun, "2": kb.Verb, "3": kb.Adjective, "4": kb.Adverb, "5": kb.Adjective}[parts[0]]
	if cut < 1 || len(parts) != 5 || !ok {
		return fmt.Errorf("%.60q isn't a sense key", key)
	}
	s := db.at[address{pos, offset}]
	if s == nil {
		return fmt.Errorf("%s is in synset %08d, which data.%s lacks: are the files of one release?", key, offset, partNames[pos])
	}
	if w := s.word(strings.ToLower(key[:cut])); w != nil {
		w.count = max(w.count, count)
		db.hasCounts = db.hasCounts || count > 0
	}
	return nil
}

// parseException reads a line of an exception list: an inflection and its bases.
func (db *database) parseException(pos kb.POS, line string) error {
	words := strings.Fields(line)
	if len(words) < 2 {
		return fmt.Errorf("%.40q has no base form", line)
	}
	sense := "/" + "nvar"[pos:pos+1]
	for _, base := range words[1:] {
		if !strings.Contains(words[0]+base, "/") { // a term can't hold one
			db.hasExceptions = true
			db.others = append(db.others, edge(kb.Term("en", words[0])+sense, kb.IrregularFormOf, kb.Term("en", base)+sense))
		}
	}
	return nil
}

func (db *database) parseLexName(line string) error {
	f := fields{rest: strings.ReplaceAll(line, "\t", " ")}
	n := f.number("file number", 10)
	db.lexFiles[n] = f.text("file name")
	return f.err
}

// word finds the first of the synset's words with that lemma.
func (s *synset) word(lemma string) *word {
	for i := range s.words {
		if strings.EqualFold(s.words[i].spelling, lemma) {
			return &s.words[i]
		}
	}
	return nil
}
