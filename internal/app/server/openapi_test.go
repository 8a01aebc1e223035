package server

import (
	"encoding/json"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/kbd/kbd/internal/app/worldapi"
	"go.yaml.in/yaml/v3"
)

func newDocument(t *testing.T) (*Server, *huma.OpenAPI) {
	s, err := New(Config{DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s, s.api.OpenAPI()
}

// What this misses goes into a doc tag, an operation's Description, or descriptions.yaml.
func TestEverythingInTheAPIIsDescribed(t *testing.T) {
	s, doc := newDocument(t)
	need := func(description string, place ...string) {
		if description == "" {
			t.Errorf("undescribed: %s", strings.Join(place, "."))
		}
	}
	documented := map[routeName]bool{}
	for _, op := range operations(doc) {
		documented[routeName{op.Method, ginPath.Replace(op.Path)}] = true
		need(op.Summary, op.OperationID, "summary")
		need(op.Description, op.OperationID)
		if !slices.ContainsFunc(doc.Tags, func(tag *huma.Tag) bool { return slices.Contains(op.Tags, tag.Name) }) {
			t.Errorf("undescribed: the tag %v of %s", op.Tags, op.OperationID)
		}
		for _, p := range op.Parameters {
			need(p.Description, op.OperationID, p.Name)
		}
		for status, response := range op.Responses {
			need(response.Description, op.OperationID, status)
		}
	}
	for name, schema := range doc.Components.Schemas.Map() {
		need(schema.Description, name, "_")
		for field, property := range schema.Properties {
			need(property.Description, name, field)
		}
	}
	for _, r := range s.router.Routes() {
		if name := (routeName{r.Method, r.Path}); !documented[name] && s.rules[name] != (rules{needs: openAccess}) {
			t.Errorf("%v is neither a page nor in the document", name)
		}
	}

	var d descriptions
	if err := yaml.Unmarshal(descriptionsFile, &d); err != nil {
		t.Fatal(err)
	}
	for _, code := range worldapi.Codes() {
		need(d.Codes[code], "codes", string(code))
	}
	for name, fields := range d.Schemas {
		for field := range fields {
			if schema := doc.Components.Schemas.Map()[name]; schema == nil || field != "_" && schema.Properties[field] == nil {
				t.Errorf("descriptions.yaml has %s.%s, and the API hasn't", name, field)
			}
		}
	}
}

func TestWhatCreatesOrReplacesHasBothAnswers(t *testing.T) {
	_, doc := newDocument(t)
	for _, path := range []string{oneWorld, oneWorld + "/save", oneLibrary} {
		for _, status := range []string{"200", "201"} {
			if r := doc.Paths[path].Put.Responses[status]; r == nil || r.Content["application/json"] == nil {
				t.Errorf("PUT %s has no body for %s", path, status)
			}
		}
	}
}

func TestTheReferenceIsWholeAndNeedsNoNetwork(t *testing.T) {
	s, doc := newDocument(t)
	fetch := func(path string) string {
		w := httptest.NewRecorder()
		s.router.ServeHTTP(w, httptest.NewRequest("GET", "http://localhost"+path, nil))
		return w.Body.String()
	}
	page, document := fetch("/docs"), fetch("/openapi.json")
	targets := convert(operations(doc), func(op *huma.Operation) string { return op.OperationID })
	for _, ref := range regexp.MustCompile(`(?:href="#|"\$ref":"#/components/schemas/)([^"]*)`).FindAllStringSubmatch(page+document, -1) {
		targets = append(targets, ref[1])
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		if n := strings.Count(page, ` id="`+target+`"`); n != 1 {
			t.Errorf("the page has %d places called %s", n, target)
		}
	}
	if outside := regexp.MustCompile(`<script|src=|url\(|@import|href="(https?:)?//`).FindString(page); outside != "" || !json.Valid([]byte(document)) {
		t.Errorf("the page has %q", outside)
	}
}
