package draft

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/world"
)

// respell puts the format's own keys and words in lower case, as package world reads
// them, so that `Classes:` is found as classes. It changes the tree, and not the text.
func respell(root *yaml.Node) { respellAs(root, reflect.TypeFor[world.File]()) }

func respellAs(n *yaml.Node, t reflect.Type) {
	switch {
	case t.Kind() == reflect.Pointer:
		respellAs(n, t.Elem())
	case t.Kind() == reflect.Slice:
		for i := stride(n) - 1; i < len(n.Content); i += stride(n) {
			respellAs(n.Content[i], t.Elem())
		}
	case t.Kind() == reflect.Struct && n.Kind == yaml.MappingNode:
		for k := range t.NumField() {
			field := t.Field(k)
			name, option, _ := strings.Cut(field.Tag.Get("world"), ",")
			for i := 0; name != "" && i+1 < len(n.Content); i += 2 {
				if key, value := n.Content[i], n.Content[i+1]; key.Kind == yaml.ScalarNode && strings.EqualFold(key.Value, name) {
					if key.Value = name; option == "word" && value.Kind == yaml.ScalarNode {
						value.Value = strings.ToLower(value.Value)
					}
					respellAs(value, field.Type)
				}
			}
		}
	}
}
