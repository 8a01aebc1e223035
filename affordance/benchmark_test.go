package affordance_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// generatedNames makes n distinct names in the styles of asset packs, out of
// all of WordNet's words for artifacts and foods.
func generatedNames(n int) []string {
	t := kb.Builtin().Taxonomy()
	var nouns []string
	for c := range kb.Concept(t.Len()) {
		if file := t.LexFile(c); file == "noun.artifact" || file == "noun.food" {
			nouns = append(nouns, t.Words(c)[0])
		}
	}
	looks := strings.Fields("Large Small Wood Stone Red Old Broken Corner Iron Dwarven")
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	names := make([]string, n)
	for i := range names {
		switch noun := pick(nouns); i % 4 {
		case 0:
			names[i] = fmt.Sprintf("SM_Prop_%s_%d.fbx", noun, i)
		case 1:
			names[i] = fmt.Sprintf("Props/%s%s%d.glb", noun, pick(looks), i)
		case 2:
			names[i] = fmt.Sprintf("%s %s %d", pick(looks), strings.ReplaceAll(noun, "_", " "), i)
		default:
			names[i] = fmt.Sprintf("%s_%s_%d", noun, pick(nouns), i)
		}
	}
	return names
}

// BenchmarkDistinctNames judges 20,000 distinct names on one core, with a new
// Suggester each time so that nothing is cached. The baseline only looks up the
// senses of their words and walks to the top of the taxonomy from each.
// KBD_DATA chooses the knowledge, which is otherwise the seed.
func BenchmarkDistinctNames(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	graph := kb.Builtin()
	if dir := os.Getenv("KBD_DATA"); dir != "" {
		var err error
		if graph, err = kb.Open(dir, kb.OpenOptions{}); err != nil {
			b.Fatal(err)
		}
		defer graph.Close()
	}
	names, library := generatedNames(20_000), world.Std()
	var measured, baseline time.Duration
	for b.Loop() {
		start := time.Now()
		if lookUpWords(graph.Taxonomy(), names) == 0 {
			b.Fatal("the baseline found no word")
		}
		baseline += time.Since(start)

		start = time.Now()
		s, err := affordance.New(graph, library, affordance.Options{})
		if err != nil {
			b.Fatal(err)
		}
		for _, name := range names {
			if _, err := s.Suggest(affordance.Query{Name: name}); err != nil {
				b.Fatal(err)
			}
		}
		measured += time.Since(start)
	}
	all := float64(b.N * len(names))
	b.ReportMetric(all/measured.Seconds(), "names/s")
	b.ReportMetric(all/baseline.Seconds(), "baseline-names/s")
	b.ReportMetric(float64(measured)/float64(baseline), "x-baseline")
}

func lookUpWords(t *kb.Taxonomy, names []string) (steps int) {
	for _, name := range names {
		for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
			for _, form := range t.BaseForms(word, kb.Noun) {
				for _, sense := range t.Senses(form, kb.Noun) {
					for parents := t.Parents(sense.Concept); len(parents) > 0; parents = t.Parents(parents[0]) {
						steps++
					}
				}
			}
		}
	}
	return steps
}
