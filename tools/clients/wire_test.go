package clients

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

var update = flag.Bool("update", false, "rewrite the generated files from what kbd gives now")

type schema struct {
	Ref                  string `json:"$ref"`
	Type                 any
	Description          string
	Enum                 []string
	Items                *schema
	Properties           map[string]*schema
	Required             []string
	AdditionalProperties json.RawMessage
}

// The TypeScript package's types are those of the OpenAPI document, as far as its calls reach.
func TestTypeScriptHasTheWireTypes(t *testing.T) {
	var doc struct {
		Components struct{ Schemas map[string]*schema }
	}
	must(0, json.Unmarshal([]byte(servertest.Start(t, server.Config{}).Do(http.MethodGet, "/openapi.json", "").Body), &doc))
	wanted := strings.Fields("World Migrated StepRequest Stepped Events PlanRequest Plan Questions Answers Mind Processes Scenario Report Suggestion Problem")
	var typeOf func(s *schema) string
	typeOf = func(s *schema) string {
		switch kind := fmt.Sprint(s.Type); {
		case s.Ref != "":
			if !slices.Contains(wanted, path.Base(s.Ref)) {
				wanted = append(wanted, path.Base(s.Ref))
			}
			return path.Base(s.Ref)
		case len(s.Enum) > 0:
			return `"` + strings.Join(s.Enum, `" | "`) + `"`
		case s.Items != nil:
			return typeOf(s.Items) + "[]"
		case kind == huma.TypeObject:
			var value schema
			must(0, json.Unmarshal(s.AdditionalProperties, &value))
			return "Record<string, " + typeOf(&value) + ">"
		case s.Type == nil:
			return "number | boolean | string"
		default:
			return strings.NewReplacer("integer", "number", "[", "", "]", "", " ", " | ").Replace(kind)
		}
	}
	comment := func(indent string, s *schema) string {
		return strings.Replace(indent+"/** "+strings.ReplaceAll(s.Description, "\n", " ")+" */\n", indent+"/**  */\n", "", 1)
	}
	var out strings.Builder
	out.WriteString("// Written from the server's OpenAPI document by: go test ./tools/clients -run WireTypes -update\n")
	for i := 0; i < len(wanted); i++ {
		s := doc.Components.Schemas[wanted[i]]
		fmt.Fprintf(&out, "\n%sexport interface %s {\n", comment("", s), wanted[i])
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			optional := map[bool]string{false: "?"}[slices.Contains(s.Required, name)]
			fmt.Fprintf(&out, "%s  %s%s: %s;\n", comment("  ", s.Properties[name]), name, optional, typeOf(s.Properties[name]))
		}
		out.WriteString("}\n")
	}
	isCurrent(t, "clients/typescript/src/wire.ts", []byte(out.String()))
}

// isCurrent holds a generated file of the repository to what it should have.
func isCurrent(t *testing.T, name string, want []byte) {
	t.Helper()
	if *update {
		must(0, os.WriteFile(inRepository(name), want, 0o666))
	}
	if got := string(must(os.ReadFile(inRepository(name)))); strings.ReplaceAll(got, "\r\n", "\n") != string(want) {
		t.Errorf("%s is out of date; run this test with -update", name)
	}
}
