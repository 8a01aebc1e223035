package level

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// property is a value that a designer gave a thing.
type property struct {
	name, value string
	// refers is set if the value is a thing's key, and loose if the property counts
	// only where the world has such an attribute.
	refers, loose bool
	// items are those of a list, whose value has them with commas between.
	items []property
	// customType names a class or an enum of a Tiled project, and label is the name of an enum's number.
	customType, label string
}

// ownProperties are those that say how to import a thing. Any other is an attribute or stock.
var ownProperties = []string{"asset", "class", "concept", "id", "in", "joins", "ignore", "group"}

// cutPrefix is [strings.CutPrefix] in any letter case.
func cutPrefix(name, prefix string) (string, bool) {
	if len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
		return name[len(prefix):], true
	}
	return name, false
}

// bareName leaves out the prefix kbd_.
func (p property) bareName() string {
	name, _ := cutPrefix(strings.TrimSpace(p.name), "kbd_")
	return name
}

// is reports whether the value is the word, in any letter case.
func (p property) is(word string) bool { return strings.EqualFold(strings.TrimSpace(p.value), word) }

// find gives the last property of the name, in any letter case.
func find(properties []property, name string) (p property) {
	for _, p := range slices.Backward(properties) {
		if !p.loose && strings.EqualFold(p.bareName(), name) {
			return p
		}
	}
	return p
}

func listOf(name string, items []property) property {
	var values []string
	for _, p := range items {
		values = append(values, p.value)
	}
	return property{name: name, value: strings.Join(values, ", "), items: items, refers: len(items) == 1 && items[0].refers}
}

// declaresKind reports whether the properties say what a thing is.
func declaresKind(properties []property) bool {
	return find(properties, "asset").value != "" || find(properties, "class").value != ""
}

// flatten lists a value from JSON or a scene as properties. Those of an object
// get its name and a dot before theirs, and a list is one, with commas.
func flatten(name string, value any) (list []property) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			list = append(list, flatten(strings.TrimPrefix(name+"."+key, "."), v[key])...)
		}
	case []any:
		for _, item := range v {
			list = append(list, flatten(name, item)...)
		}
		return []property{listOf(name, list)}
	case float64:
		return []property{{name: name, value: format(v)}}
	default:
		return []property{{name: name, value: fmt.Sprint(v)}}
	}
	return list
}
