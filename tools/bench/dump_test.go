package bench

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/kbd/kbd/kb"
)

// mix is the dump's rows by relation. The totals are those reported for
// ConceptNet 5.7: 34,074,917 rows, 3,423,004 of them from English to English.
// Their division among relations and other languages is an estimate.
var mix = []struct {
	relation       string
	english, other int
	// everyday relations join common words, as the crowd's statements do.
	everyday bool
}{
	{"Antonym", 19_000, 48_000, false},
	{"AtLocation", 28_000, 50_000, true},
	{"CapableOf", 23_000, 20_000, true},
	{"Causes", 17_000, 75_000, true},
	{"DerivedFrom", 325_000, 390_000, false},
	{"Desires", 3_000, 22_000, true},
	{"EtymologicallyRelatedTo", 32_000, 570_000, false},
	{"ExternalURL", 0, 9_600_000, false},
	{"FormOf", 379_000, 3_970_000, false},
	{"HasA", 6_000, 12_000, true},
	{"HasContext", 233_000, 620_000, false},
	{"HasPrerequisite", 23_000, 2_000, true},
	{"HasProperty", 8_000, 24_000, true},
	{"HasSubevent", 25_000, 66_000, true},
	{"IsA", 230_000, 380_000, false},
	{"MannerOf", 13_000, 1_000, false},
	{"NotDesires", 3_000, 21_000, true},
	{"PartOf", 13_000, 27_000, true},
	{"ReceivesAction", 6_000, 1_000, true},
	{"RelatedTo", 1_745_004, 8_235_913, false},
	{"SimilarTo", 30_000, 2_000, false},
	{"Synonym", 222_000, 6_480_000, false},
	{"UsedFor", 40_000, 35_000, true},
}

// languages start the other rows, in the dump's order, with their shares in hundredths.
var languages = []struct {
	code  string
	share int
}{
	{"ar", 1}, {"ca", 2}, {"cs", 1}, {"de", 8}, {"en", 16}, {"es", 6}, {"fi", 4}, {"fr", 22}, {"it", 8},
	{"ja", 6}, {"la", 8}, {"nl", 3}, {"pl", 2}, {"pt", 3}, {"ru", 5}, {"sv", 2}, {"zh", 3},
}

// firstLetters start the alphabets that aren't Latin.
var firstLetters = map[string]rune{"ar": 'ب', "ja": 'あ', "ru": 'а', "zh": '中'}

// A generator writes rows sorted by relation and start, like the real dump.
// English has WordNet's words and about a million made from them; a few of
// them are the end of tens of thousands of edges.
type generator struct {
	out          *bufio.Writer
	random       *rand.Rand
	words        []string // sorted
	common       []string // sorted
	byUse        []string // commonest first
	hubs         *rand.Zipf
	translations map[string]*strings.Replacer
}

func newGenerator(out *bufio.Writer) *generator {
	t := kb.Builtin().Taxonomy()
	g := &generator{out: out, random: rand.New(rand.NewPCG(5, 7)), translations: map[string]*strings.Replacer{}}
	uses := map[string]int32{}
	for _, word := range t.Search("", "", 0) {
		if strings.Contains(word, "/") {
			continue
		}
		for _, s := range slices.Concat(t.Senses(word, kb.Noun), t.Senses(word, kb.Verb)) {
			uses[word] += s.Count
		}
		if g.words = append(g.words, word); uses[word] > 2 {
			g.common = append(g.common, word)
		}
	}
	g.byUse = slices.Clone(g.words)
	slices.SortStableFunc(g.byUse, func(a, b string) int { return cmp.Compare(uses[b], uses[a]) })
	g.hubs = rand.NewZipf(g.random, 1.05, 10, uint64(len(g.words)-1))
	for n, language := range languages {
		var pairs []string
		for i := range rune(26) {
			pairs = append(pairs, string('a'+i), string(cmp.Or(firstLetters[language.code], 'a')+(i+rune(n))%26))
		}
		if language.code != "en" {
			g.translations[language.code] = strings.NewReplacer(pairs...)
		}
	}
	return g
}

func generate(ctx context.Context, path string, scale float64) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	defer f.Close()
	z, err := gzip.NewWriterLevel(f, 7)
	if err != nil {
		return err
	}
	g := newGenerator(bufio.NewWriterSize(z, 1<<20))
	for _, m := range mix {
		for _, language := range languages {
			other := m.other / 100 * language.share
			english := 0
			if language.code == "en" {
				english, other = m.english, other+m.other%100
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			g.block(m.relation, language.code, m.everyday, int(float64(english)*scale), int(float64(other)*scale))
		}
	}
	if err := cmp.Or(g.out.Flush(), z.Close(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

var endings = []string{"", "", "", "ed", "ic", "ing", "ish", "less", "ness", "s"}

// block writes the rows of one relation that start in one language, of which english end in English too.
func (g *generator) block(relation, language string, everyday bool, english, other int) {
	words := g.words
	if everyday {
		words = g.common
	}
	for i, rows := 0, english+other; i < rows; i++ {
		at := int(int64(i) * int64(len(words)*len(endings)) / int64(rows))
		word := words[at/len(endings)]
		if !everyday {
			word += endings[at%len(endings)]
		}
		start := g.term(language, word)
		if !everyday && at%3 > 0 {
			start += "/n"
		}
		endLanguage := language
		switch {
		case g.random.IntN(rows-i) < english:
			english--
		case language == "en":
			endLanguage = "fr"
		case relation == "Synonym" || relation == "RelatedTo":
			endLanguage = "en"
		}
		var end string
		switch {
		case relation == "ExternalURL":
			end = "http://" + language + ".wiktionary.example/wiki/" + strings.Split(start, "/")[3]
		case relation == "FormOf" && endLanguage != "en":
			end = g.term(endLanguage, words[at/len(endings)])
		default:
			end = g.term(endLanguage, g.byUse[g.hubs.Uint64()])
		}
		g.row(relation, start, end, language, everyday)
	}
}

func (g *generator) term(language, word string) string {
	if translation := g.translations[language]; translation != nil {
		word = translation.Replace(word)
	}
	return "/c/" + language + "/" + word
}

func (g *generator) row(relation, start, end, language string, everyday bool) {
	fmt.Fprintf(g.out, "/a/[/r/%s/,%s/,%s/]\t/r/%[1]s\t%[2]s\t%[3]s\t", relation, start, end) // Flush reports a failure
	if !everyday {
		fmt.Fprintf(g.out, `{"dataset": "/d/wiktionary/%s", "license": "cc:by-sa/4.0", "sources": [{"contributor": "/s/resource/wiktionary/%[1]s", "process": "/s/process/wikiparsec/2"}], "weight": 1.0}`+"\n", language)
		return
	}
	fmt.Fprintf(g.out, `{"dataset": "/d/conceptnet/4/%s", "license": "cc:by/4.0", "sources": [{"activity": "/s/activity/omcs/omcs1_possibly_free_text", "contributor": "/s/contributor/omcs/user%d"}], "surfaceEnd": %q, "surfaceStart": %q, "surfaceText": "[[%[4]s]] goes with [[%[3]s]]", "weight": %[5]s}`+"\n",
		language, g.random.IntN(5000), end[6:], start[6:], []string{"1.0", "1.0", "2.0", "2.828", "3.464"}[g.random.IntN(5)])
}
