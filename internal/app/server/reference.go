package server

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

//go:embed reference.html
var referenceTemplate string

// referenceRoutes serves the OpenAPI document and a page made from it, each written when first asked for.
func (s *Server) referenceRoutes() {
	serve := func(path, contentType string, write func(*huma.OpenAPI) ([]byte, error)) {
		content := sync.OnceValues(func() ([]byte, error) { return write(s.api.OpenAPI()) })
		s.page(path, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			data, err := content()
			if err != nil {
				panic(err)
			}
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
			_, _ = w.Write(data) // only fails if the caller has gone
		}))
	}
	serve("/openapi.json", "application/json", func(doc *huma.OpenAPI) ([]byte, error) { return json.Marshal(doc) })
	serve("/docs", "text/html; charset=utf-8", referencePage)
}

func referencePage(doc *huma.OpenAPI) ([]byte, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"operations": func(tag string) []*huma.Operation {
			return slices.DeleteFunc(operations(doc), func(op *huma.Operation) bool { return !slices.Contains(op.Tags, tag) })
		},
		"key": func(op *huma.Operation) string {
			return map[access]string{openAccess: "no key", readAccess: "any key", fullAccess: "full key"}[accessOf(op)]
		},
		"required": func(s *huma.Schema, field string) bool { return slices.Contains(s.Required, field) },
		"failure":  func(status string) bool { return status >= "400" },
		"failures": func() map[string]*huma.Response {
			all := map[string]*huma.Response{}
			for _, op := range operations(doc) {
				maps.Copy(all, op.Responses)
			}
			maps.DeleteFunc(all, func(status string, _ *huma.Response) bool { return status < "400" })
			return all
		},
		"paragraphs": func(text string) []string { return strings.Split(strings.TrimSpace(text), "\n\n") },
		"prose":      prose, "type": typeOf, "bounds": boundsOf,
	}).Parse(referenceTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, doc)
	return out.Bytes(), err
}

var codeSpan = regexp.MustCompile("`([^`]+)`")

// prose knows the one piece of Markdown that descriptions use.
func prose(text string) template.HTML {
	return template.HTML(codeSpan.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}

// typeOf names a schema, with links to those that it refers to.
func typeOf(s *huma.Schema) template.HTML {
	if s == nil {
		return ""
	}
	values, isMap := s.AdditionalProperties.(*huma.Schema)
	switch {
	case s.Ref != "":
		return template.HTML(fmt.Sprintf(`<a href="#%s">%[1]s</a>`, template.HTMLEscapeString(path.Base(s.Ref))))
	case len(s.OneOf) > 0:
		return template.HTML(strings.Join(convert(s.OneOf, func(s *huma.Schema) string { return string(typeOf(s)) }), " or "))
	case s.Type == huma.TypeArray:
		return "list of " + typeOf(s.Items)
	case isMap:
		return "map to " + typeOf(values)
	case s.Format == "binary":
		return "bytes"
	case s.Type == "":
		return "any"
	}
	return prose(s.Type)
}

// boundsOf words what a schema allows.
func boundsOf(s *huma.Schema) string {
	var parts []string
	if len(s.Enum) > 0 {
		parts = append(parts, "one of "+strings.Join(convert(s.Enum, func(v any) string { return fmt.Sprintf("`%v`", v) }), ", "))
	}
	parts = withBound(withBound(parts, "at least %.10g", s.Minimum), "at most %.10g", s.Maximum)
	parts = withBound(withBound(parts, "at most %d items", s.MaxItems), "at most %d characters", s.MaxLength)
	if s.Default != nil {
		parts = append(parts, fmt.Sprintf("`%v` by default", s.Default))
	}
	if len(s.Examples) > 0 {
		example, _ := json.Marshal(s.Examples[0]) // It was read from JSON.
		parts = append(parts, fmt.Sprintf("such as `%s`", example))
	}
	return strings.Join(parts, "; ")
}

func withBound[T any](parts []string, format string, bound *T) []string {
	if bound == nil {
		return parts
	}
	return append(parts, fmt.Sprintf(format, *bound))
}
