package api

import (
	"context"
	"net/url"
	"strconv"
	"time"
)

// A Concept is one meaning of a word.
type Concept struct {
	ID      string   `json:"id" example:"chair.n.01"`
	POS     string   `json:"pos" enum:"noun,verb,adjective,adverb"`
	Words   []string `json:"words"`
	LexFile string   `json:"lex_file" example:"noun.artifact"`
	Parents []string `json:"parents" doc:"The ids of what it is a kind or instance of"`
	Gloss   string   `json:"gloss,omitempty" doc:"The definition, once WordNet has been imported"`
}

// A Word is a base form with its senses: nouns, verbs, adjectives and adverbs, each commonest first.
type Word struct {
	Word   string    `json:"word"`
	Senses []Concept `json:"senses"`
}

// Words is a page of a search.
type Words struct {
	Words []Word `json:"words"`
	Next  string `json:"next,omitempty" doc:"The value of after for the next page; absent on the last"`
}

// A Relative is a concept that a walk from another one found.
type Relative struct {
	Concept
	Distance int `json:"distance" doc:"Links from the concept asked about, or to the ancestor that has the part or material"`
}

// Relatives is a page of a concept's relatives, by distance and then by id.
type Relatives struct {
	Of        string     `json:"of" doc:"The id of the concept asked about"`
	Relatives []Relative `json:"relatives"`
	Next      string     `json:"next,omitempty" doc:"The value of after for the next page; absent on the last"`
}

// A Kinship says which relatives are wanted.
type Kinship string

// The kinds of relative.
const (
	KinshipAncestors   Kinship = "ancestors"
	KinshipDescendants Kinship = "descendants"
	KinshipParts       Kinship = "parts"
	KinshipMaterials   Kinship = "materials"
	KinshipStates      Kinship = "states"
)

// An Edge is one statement of one source.
type Edge struct {
	Start    string  `json:"start" example:"/c/en/chair"`
	Relation string  `json:"relation" example:"UsedFor"`
	End      string  `json:"end" example:"/c/en/sitting"`
	Source   string  `json:"source" example:"conceptnet"`
	Dataset  string  `json:"dataset,omitempty"`
	Weight   float64 `json:"weight"`
}

// Edges is a page of edges.
type Edges struct {
	Edges []Edge `json:"edges"`
	Next  string `json:"next,omitempty" doc:"The value of after for the next page; absent on the last"`
}

// A Path is a shortest chain of edges between two nodes.
type Path struct {
	Found bool   `json:"found"`
	Edges []Edge `json:"edges"`
}

// A Source is a named body of edges.
type Source struct {
	Name      string           `json:"name"`
	Release   string           `json:"release,omitempty"`
	Origins   []string         `json:"origins" doc:"The files that it came from"`
	Imported  time.Time        `json:"imported,omitzero" required:"false" doc:"Absent for the built-in seed and for a game's facts"`
	Edges     int64            `json:"edges"`
	Relations map[string]int64 `json:"relations" doc:"The number of edges of each relation"`
}

// Sources lists what a server knows.
type Sources struct {
	Sources []Source `json:"sources"`
}

// A Page asks for part of a list. Its zero value is the first page, of the usual size.
type Page struct {
	After string `query:"after" doc:"The next of the page before"`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

// A WordQuery gives either a word or a prefix.
type WordQuery struct {
	Word   string `query:"word" doc:"A word or phrase, which may be inflected"`
	Prefix string `query:"prefix" doc:"The start of a word"`
	POS    string `query:"pos" enum:"noun,verb,adjective,adverb"`
	Page
}

// An EdgeQuery selects edges. An empty field selects everything.
type EdgeQuery struct {
	Start     string   `query:"start" doc:"A word, a concept's id, a term such as /c/fr/chaise, or an IRI"`
	Relations []string `query:"relations,explode" doc:"Any of these, with commas between them"`
	End       string   `query:"end"`
	Source    string   `query:"source"`
	Page
}

// A PathQuery names the ends of a path.
type PathQuery struct {
	From      string   `query:"from" required:"true" doc:"A word, a concept's id, a term or an IRI"`
	To        string   `query:"to" required:"true"`
	Relations []string `query:"relations,explode" doc:"Those to follow, or 'any'; IsA and InstanceOf by default"`
}

// values builds a query string from names and values, leaving out empty ones.
func (p Page) values(pairs ...string) url.Values {
	if pairs = append(pairs, "after", p.After); p.Limit != 0 {
		pairs = append(pairs, "limit", strconv.Itoa(p.Limit))
	}
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	return values
}

// Words searches by word or by prefix.
func (c *Client) Words(ctx context.Context, q WordQuery) (Words, error) {
	return get[Words](ctx, c, "/v1/words", q.values("word", q.Word, "prefix", q.Prefix, "pos", q.POS))
}

// Concept fetches a concept by its id, or the first sense of a word.
func (c *Client) Concept(ctx context.Context, id string) (Concept, error) {
	return get[Concept](ctx, c, "/v1/concepts/"+url.PathEscape(id), nil)
}

// Relatives lists a concept's ancestors, descendants, parts, materials or states.
func (c *Client) Relatives(ctx context.Context, id string, kinship Kinship, page Page) (Relatives, error) {
	return get[Relatives](ctx, c, "/v1/concepts/"+url.PathEscape(id)+"/"+url.PathEscape(string(kinship)), page.values())
}

// Edges finds edges by start, relation and end.
func (c *Client) Edges(ctx context.Context, q EdgeQuery) (Edges, error) {
	values := q.values("start", q.Start, "end", q.End, "source", q.Source)
	values["relations"] = q.Relations
	return get[Edges](ctx, c, "/v1/edges", values)
}

// Path finds a shortest chain of edges between two words or concepts.
func (c *Client) Path(ctx context.Context, q PathQuery) (Path, error) {
	return get[Path](ctx, c, "/v1/paths", url.Values{"from": {q.From}, "to": {q.To}, "relations": q.Relations})
}

// Sources lists the sources that the server answers from.
func (c *Client) Sources(ctx context.Context) (Sources, error) {
	return get[Sources](ctx, c, "/v1/sources", nil)
}
