package kb

import (
	"slices"
	"strings"
	"testing"
)

func mustLookup(tb testing.TB, t *Taxonomy, id string) Concept {
	tb.Helper()
	c, ok := t.Lookup(id)
	if !ok {
		tb.Fatalf("no concept %s", id)
	}
	return c
}

func ids(t *Taxonomy, concepts []Concept) string {
	var names []string
	for _, c := range concepts {
		names = append(names, t.ID(c))
	}
	return strings.Join(names, " ")
}

func TestSeedHoldsAllOfWordNet(t *testing.T) {
	tax := Builtin().Taxonomy()
	var counts [posCount]int
	for c := range Concept(tax.Len()) {
		counts[tax.POS(c)]++
		if found, ok := tax.Lookup(tax.ID(c)); !ok || found != c {
			t.Fatalf("%s doesn't find itself", tax.ID(c))
		}
	}
	if want := [posCount]int{82115, 13767, 18156, 3621}; counts != want {
		t.Errorf("got %v concepts, want %v", counts, want)
	}
}

func TestSensesComeInOrderWithCounts(t *testing.T) {
	tax := Builtin().Taxonomy()
	senses := tax.Senses("Chair", Noun)
	var concepts []Concept
	for _, s := range senses {
		concepts = append(concepts, s.Concept)
	}
	if got, want := ids(tax, concepts), "chair.n.01 professorship.n.01 president.n.04 electric_chair.n.01 chair.n.05"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if senses[0].Count != 35 || tax.LexFile(concepts[0]) != "noun.artifact" {
		t.Errorf("got count %d in %s", senses[0].Count, tax.LexFile(concepts[0]))
	}
}

func TestLookup(t *testing.T) {
	tax := Builtin().Taxonomy()
	for id, want := range map[string]string{
		"couch.n.01": "sofa.n.01", "Coffee Table.n.1": "coffee_table.n.01", "emergent.a.02": "emergent.s.02",
		"9/11.n.01": "9/11.n.01", "chair.n.06": "", "chair.n.00": "", "chair": "", "": "", ".n.01": "", "chair.x.01": "",
	} {
		got := ""
		if c, ok := tax.Lookup(id); ok {
			got = tax.ID(c)
		}
		if got != want {
			t.Errorf("Lookup(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestLinksRunBothWays(t *testing.T) {
	tax := Builtin().Taxonomy()
	for _, tc := range []struct {
		from     string
		relation Relation
		to       string
	}{
		{"chair.n.01", IsA, "seat.n.03"}, {"paris.n.01", InstanceOf, "national_capital.n.01"},
		{"back.n.08", PartOf, "chair.n.01"}, {"bread.n.01", MadeOf, "flour.n.01"},
		{"snore.v.01", Entails, "sleep.v.01"}, {"hot.a.01", Antonym, "cold.a.01"},
		{"temperature.n.01", Attribute, "hot.a.01"},
	} {
		from, to := mustLookup(t, tax, tc.from), mustLookup(t, tax, tc.to)
		if !slices.Contains(tax.Links(from, tc.relation), to) || !slices.Contains(tax.Backlinks(to, tc.relation), from) {
			t.Errorf("%v is missing", tc)
		}
	}
	if got := ids(tax, tax.Parents(mustLookup(t, tax, "paris.n.01"))); got != "national_capital.n.01" {
		t.Errorf("the parents of Paris are %s", got)
	}
}

func TestBaseForms(t *testing.T) {
	for _, tc := range []struct {
		word string
		pos  POS
		want string
	}{
		{"axes", Noun, "ax axis"}, {"glasses", Noun, "glasses glass"}, {"boss", Noun, "boss"},
		{"Coffee tables", Noun, "coffee_table"}, {"eaten", Verb, "eat"}, {"picked up", Verb, "pick_up"},
		{"sitting", Verb, "sit"}, {"bed", Verb, "bed"}, {"hotter", Adjective, "hot"}, {"xyzzies", Noun, ""}, {"", Noun, ""},
	} {
		if got := strings.Join(Builtin().Taxonomy().BaseForms(tc.word, tc.pos), " "); got != tc.want {
			t.Errorf("BaseForms(%q, %s) = %q, want %q", tc.word, tc.pos, got, tc.want)
		}
	}
}

func BenchmarkLoadSeed(b *testing.B) {
	for b.Loop() {
		if _, err := decodeTaxonomy(seedData); err != nil {
			b.Fatal(err)
		}
	}
}
