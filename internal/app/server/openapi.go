package server

import (
	"cmp"
	_ "embed"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/version"
	"github.com/kbd/kbd/internal/app/worldapi"
)

// descriptionsFile says what the handlers' types can't: Go keeps no comments at run time.
//
//go:embed descriptions.yaml
var descriptionsFile []byte

type descriptions struct {
	API  string
	Tags []*huma.Tag
	// Codes says when each comes.
	Codes map[api.Code]string
	// Operations, Parameters and Schemas are for those that have no description of their own.
	// Under a schema's name stand its fields, and its own description as "_".
	Operations, Parameters map[string]string
	Schemas                map[string]map[string]string
}

const bearerScheme = "bearer"

func newOpenAPI() *huma.OpenAPI {
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "kbd", Version: version.Release, License: &huma.License{Name: "MIT", Identifier: "MIT"}},
		Servers: []*huma.Server{{URL: "/"}},
		Components: &huma.Components{
			Schemas: huma.NewMapRegistry("#/components/schemas/", schemaName),
			SecuritySchemes: map[string]*huma.SecurityScheme{
				bearerScheme: {Type: "http", Scheme: "bearer", Description: "A key given to `kbd serve`. Its role is `read` or `full`, and a full key may also read."},
				keyParameter: {Type: "apiKey", In: "query", Name: keyParameter, Description: "The same key, for a browser's EventSource and WebSocket, which can't set a header."},
			},
		},
	}
}

// operations lists a document's operations by path, and then by method.
func operations(doc *huma.OpenAPI) []*huma.Operation {
	var all []*huma.Operation
	for _, path := range slices.Sorted(maps.Keys(doc.Paths)) {
		item := doc.Paths[path]
		all = append(all, item.Get, item.Put, item.Post, item.Patch, item.Delete)
	}
	return slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil })
}

// completeOpenAPI adds what the frame does around every handler, and the descriptions.
func completeOpenAPI(doc *huma.OpenAPI) error {
	var d descriptions
	if err := yaml.Unmarshal(descriptionsFile, &d); err != nil {
		return err
	}
	doc.Info.Description, doc.Tags = d.API, d.Tags
	failure := doc.Components.Schemas.Schema(reflect.TypeFor[problemResponse](), true, "")
	for _, op := range operations(doc) {
		op.Description = cmp.Or(op.Description, d.Operations[op.OperationID])
		for _, p := range op.Parameters {
			p.Description = cmp.Or(p.Description, d.Parameters[op.OperationID+"."+p.Name], d.Parameters[p.Name])
		}
		op.Security = securityOf(op)
		delete(op.Responses, "default")
		if created, ok := op.Responses["201"], op.Responses["200"]; created != nil && ok != nil {
			created.Content, created.Headers = ok.Content, ok.Headers
		}
		for _, status := range failuresOf(op) {
			op.Responses[strconv.Itoa(status)] = &huma.Response{
				Description: d.explain(status), Content: map[string]*huma.MediaType{problemType: {Schema: failure}},
			}
		}
	}
	for name, schema := range doc.Components.Schemas.Map() {
		schema.Description = cmp.Or(schema.Description, d.Schemas[name]["_"])
		for field, property := range schema.Properties {
			property.Description = cmp.Or(property.Description, d.Schemas[name][field])
		}
	}
	return nil
}

// securityOf ends with the empty choice, since a server may have no keys.
func securityOf(op *huma.Operation) []map[string][]string {
	role := map[access][]string{readAccess: {"read"}, fullAccess: {"full"}}[accessOf(op)]
	switch {
	case role == nil:
		return []map[string][]string{{}}
	case takesKeyInQuery(op):
		return []map[string][]string{{bearerScheme: role}, {keyParameter: role}, {}}
	}
	return []map[string][]string{{bearerScheme: role}, {}}
}

// failuresOf lists the statuses that an operation names, and those that follow from its form.
func failuresOf(op *huma.Operation) []int {
	all := append([]int{http.StatusForbidden, http.StatusInternalServerError}, op.Errors...)
	if accessOf(op) != openAccess {
		all = append(all, http.StatusUnauthorized)
	}
	if !op.SkipValidateParams {
		all = append(all, http.StatusUnprocessableEntity)
	}
	if op.RequestBody != nil {
		all = append(all, http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge, http.StatusTooManyRequests)
	}
	if strings.Contains(op.Path, "{") && op.Method != http.MethodPut {
		all = append(all, http.StatusNotFound)
	}
	if strings.HasPrefix(op.Path, "/v1/worlds/") {
		all = append(all, http.StatusTooManyRequests, http.StatusServiceUnavailable)
	}
	if strings.HasPrefix(op.Path, oneWorld+"/") && op.Path != oneWorld+"/events" { // The world may not be readable.
		all = append(all, http.StatusConflict)
	}
	return all
}

func (d descriptions) explain(status int) string {
	var parts []string
	for _, code := range worldapi.Codes() {
		if worldapi.Status(code) == status {
			parts = append(parts, "`"+string(code)+"`: "+d.Codes[code])
		}
	}
	return strings.Join(parts, " ")
}
