package wordnet

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb"
)

// A database is one copy of WordNet, parsed. Pointers and sense numbers run
// across its files, so no edge is known until all of them have been read.
type database struct {
	release  string
	lexFiles map[int]string
	synsets  []*synset
	at       map[address]*synset
	others   []kb.Edge // those that no synset holds
	retained int       // concepts of 3.0 that this release dropped

	hasCounts, hasExceptions bool
}

// The limits on a line. WordNet's longest has 13 KB, its largest synset 28 words, and a word at most 59 senses.
const (
	maxLine   = 256 << 10
	maxWords  = 255
	maxSenses = 1000
)

var releaseLine = regexp.MustCompile(`(?i)((?:open )?(?:english )?wordnet \d[\d.]*\+?) copyright`)

func parse(ctx context.Context, files *fileSet, progress kb.Progress) (*database, error) {
	db := &database{lexFiles: map[int]string{}, at: map[address]*synset{}}
	for n, name := range standardLexFiles {
		db.lexFiles[n] = name
	}
	var err error
	var done, total int64
	for _, text := range files.text {
		total += int64(len(text))
	}
	// read passes each line of a file, if the copy has it, to parse.
	read := func(name string, parse func(line string, number int) error) {
		if err == nil {
			err = ctx.Err()
		}
		text := files.text[name]
		for number := 1; text != "" && err == nil; number++ {
			line, rest, ended := strings.Cut(text, "\n")
			line, text = strings.TrimRight(line, " \t"), rest
			switch {
			case len(line) > maxLine:
				err = fmt.Errorf("the line is longer than %s", textfile.Size(maxLine))
			case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
				err = errors.New(textfile.NotText)
			// An indented line is part of the licence. One that is skipped by mistake shows up when these files
			// are checked against each other.
			case strings.HasPrefix(line, "  ") && name != "index.sense" && (strings.HasPrefix(name, "data.") || strings.HasPrefix(name, "index.")):
				if m := releaseLine.FindStringSubmatch(line); m != nil && db.release == "" {
					db.release = m[1]
				}
			// A synset's line ends in two spaces, so it is whole without its newline if it has those.
			case !ended && strings.HasPrefix(name, "data.") && line != "" && !strings.HasSuffix(files.text[name], "  "):
				err = errors.New("the file ends in the middle of a line")
			case line != "":
				err = parse(norm.NFC.String(line), number)
			}
			if err != nil {
				err = fmt.Errorf("%s:%d: %w", files.path(name), number, err)
			}
		}
		if done += int64(len(files.text[name])); progress != nil {
			progress("reading", done, total)
		}
	}
	read("lexnames", func(line string, _ int) error { return db.parseLexName(line) })
	for i, part := range partNames {
		pos := kb.POS(i)
		read("data."+part, func(line string, number int) error { return db.parseSynset(pos, line, number) })
		read("index."+part, func(line string, _ int) error { return db.parseIndex(pos, line) })
		read(part+".exc", func(line string, _ int) error { return db.parseException(pos, line) })
	}
	read("index.sense", func(line string, _ int) error { return db.parseSenseCount(line) })
	if err != nil {
		return nil, err
	}
	if len(db.synsets) == 0 {
		return nil, fmt.Errorf("%s: there are no synsets", files.path("data.noun"))
	}
	for _, s := range db.synsets {
		if err := db.check(s); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", files.path("data."+partNames[s.pos]), s.line, err)
		}
		s.id = s.idWith(s.words[0].number)
	}
	return db, nil
}

func (db *database) check(s *synset) error {
	for _, w := range s.words {
		if s.word(w.spelling).number == 0 {
			return fmt.Errorf("index.%s doesn't list this sense of %q: is that file cut short?", partNames[s.pos], w.spelling)
		}
	}
	for _, p := range s.pointers {
		if db.at[p.to] == nil {
			return fmt.Errorf("a pointer leads to synset %08d, which data.%s lacks: is that file cut short?", p.to.offset, partNames[p.to.pos])
		}
	}
	return nil
}

func (s *synset) idWith(number int) string {
	letter := "nvar"[s.pos]
	if s.satellite {
		letter = 's'
	}
	return fmt.Sprintf("%s.%c.%02d", s.words[0].lemma(), letter, number)
}
