package api

import (
	"context"
	"net/http"
	"net/url"
)

// A SuggestionRequest asks about several assets at once.
type SuggestionRequest struct {
	Names   []string `json:"names" maxItems:"20000" doc:"Assets' names or paths" example:"[\"SM_Prop_Chair_01.fbx\"]"`
	Concept string   `json:"concept,omitempty" doc:"Take every name to mean this concept"`
	Scene   []string `json:"scene,omitempty" maxItems:"20000" doc:"The names of the assets nearby, which help to choose a sense"`
	Actions []string `json:"actions,omitempty" maxItems:"100" doc:"With actions or goals, exactly those verbs are judged; otherwise the generic library's are"`
	Goals   []string `json:"goals,omitempty" maxItems:"100"`
	World   string   `json:"world,omitempty" doc:"The text of a world file, to judge the names as running it does: by its verbs, kinds and corrections, with its assets in the scene"`
}

// Suggestions holds one result for each name, in their order.
type Suggestions struct {
	Results        []Suggestion `json:"results"`
	OwnCorrections bool         `json:"own_corrections,omitempty" doc:"The request's world keeps its own corrections, so the server's didn't count"`
}

// A Suggestion says what an asset is, what it affords and what it wants.
type Suggestion struct {
	Name         string                `json:"name"`
	Kind         string                `json:"kind" enum:"object,character,unknown"`
	Concept      *SuggestedSense       `json:"concept" doc:"Null for an unknown name"`
	Affordances  []SuggestedAffordance `json:"affordances"`
	Goals        []SuggestedGoal       `json:"goals"`
	Traits       *SuggestedTraits      `json:"traits,omitempty" doc:"Absent for an unknown name"`
	Alternatives []SuggestedSense      `json:"alternatives" doc:"The next likeliest concepts"`
	Corrections  []Correction          `json:"corrections,omitempty" doc:"Those that settle its concept or one of its verbs"`
}

// A SuggestedSense is a concept that a name may mean.
type SuggestedSense struct {
	ID     string  `json:"id" example:"chair.n.01"`
	Parent string  `json:"parent" doc:"The word for what it is a kind of" example:"seat"`
	Score  float64 `json:"score"`
}

// SuggestedTraits are what things of an asset's sort are usually like, and what its name says of this one.
type SuggestedTraits struct {
	Size     [3]float64 `json:"size" doc:"The width, depth and height, in metres"`
	Solid    bool       `json:"solid" doc:"It blocks a walker's way"`
	Rests    string     `json:"rests" enum:"floor,ground,surface,wall,ceiling,water,air,body" doc:"What it stands on, hangs from or lies on"`
	Places   []string   `json:"places,omitempty" doc:"The concepts of the places where it belongs or, for a role, works"`
	States   []string   `json:"states,omitempty" doc:"Such as raw, poisonous, empty or broken"`
	Contents string     `json:"contents,omitempty" doc:"The concept of what the name says that a container holds"`
	Diet     string     `json:"diet,omitempty" enum:"plants,meat,anything,nothing" doc:"What a creature eats"`
	Tools    []string   `json:"tools,omitempty" doc:"The concepts of what a role works with"`
}

// A SuggestedAffordance says whether an action can be done to, with or on an asset.
type SuggestedAffordance struct {
	Action string `json:"action" example:"sit"`
	Judgement
}

// A SuggestedGoal says whether a character wants to do something.
type SuggestedGoal struct {
	Goal string `json:"goal" example:"eat"`
	Judgement
}

// A Judgement is how likely a verb is, and why.
type Judgement struct {
	Suggested bool     `json:"suggested" doc:"Set from a score of 0.5"`
	Score     float64  `json:"score" doc:"The estimated chance that the verb is right"`
	Because   []string `json:"because"`
}

// A NextObjectsRequest asks what to place after an asset.
type NextObjectsRequest struct {
	Name    string   `json:"name" doc:"The asset just placed" example:"chair"`
	Concept string   `json:"concept,omitempty" doc:"Take it to be this concept"`
	Without []string `json:"without,omitempty" maxItems:"100" doc:"Affordances that the designer took from it"`
	Assets  []string `json:"assets" maxItems:"20000" doc:"The game's assets, to choose from"`
	Limit   int      `json:"limit,omitempty" minimum:"1" doc:"The most to offer in each list; all by default"`
	World   string   `json:"world,omitempty" doc:"The text of a world file whose verbs, kinds and corrections count"`
}

// An AssetListRequest holds a list of names as it was typed or pasted.
type AssetListRequest struct {
	Text   string `json:"text" doc:"One name a line, a spreadsheet's rows, a Markdown table or a JSON list"`
	Column string `json:"column,omitempty" doc:"The heading or number of the names' column, where that isn't plain"`
}

// An AssetList is the names in a list or a table.
type AssetList struct {
	Names []string `json:"names" doc:"In their order, without headers and blank lines"`
}

// NextObjects holds the assets to offer, best first.
type NextObjects struct {
	ByKind     []NextObject `json:"by_kind" doc:"Things of the same sort"`
	ByRelation []NextObject `json:"by_relation" doc:"Things that go with it"`
}

// A NextObject is an asset that might be placed next.
type NextObject struct {
	Name    string   `json:"name"`
	Score   float64  `json:"score" doc:"For ranking, from 0 to 1"`
	Because []string `json:"because"`
}

// A Correction overrules suggestions.
type Correction struct {
	Fields []string `json:"fields" minItems:"1" doc:"The fields of its line in a corrections file" example:"[\"affords\",\"lobster\",\"eat\",\"no\"]"`
}

// Corrections lists corrections in the order of their file.
type Corrections struct {
	Corrections []Correction `json:"corrections"`
}

// Suggest judges assets by their names.
func (c *Client) Suggest(ctx context.Context, request SuggestionRequest) (Suggestions, error) {
	if request.Names == nil {
		request.Names = []string{}
	}
	return send[Suggestions](ctx, c, http.MethodPost, "/v1/suggestions", nil, request)
}

// NextObjects chooses what might be placed after an asset.
func (c *Client) NextObjects(ctx context.Context, request NextObjectsRequest) (NextObjects, error) {
	if request.Assets == nil {
		request.Assets = []string{}
	}
	return send[NextObjects](ctx, c, http.MethodPost, "/v1/next-objects", nil, request)
}

// Corrections lists the corrections that the server applies.
func (c *Client) Corrections(ctx context.Context) (Corrections, error) {
	return get[Corrections](ctx, c, "/v1/corrections", nil)
}

// Correct saves a correction, such as "affords", "lobster", "eat", "no". Later suggestions follow it.
func (c *Client) Correct(ctx context.Context, fields ...string) error {
	return c.call(ctx, http.MethodPost, "/v1/corrections", nil, Correction{fields}, nil)
}

// WithdrawCorrections deletes the corrections about a subject, such as "affords", "lobster", "eat", and returns them.
func (c *Client) WithdrawCorrections(ctx context.Context, subject ...string) (Corrections, error) {
	return send[Corrections](ctx, c, http.MethodDelete, "/v1/corrections", url.Values{"fields": subject}, nil)
}

// AssetList reads the names in a list or a table.
func (c *Client) AssetList(ctx context.Context, request AssetListRequest) (AssetList, error) {
	return send[AssetList](ctx, c, http.MethodPost, "/v1/asset-lists", nil, request)
}
