package level

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// fieldsOf reads an instance's entry in the world file, by the keys that a field has.
func fieldsOf(entry any) map[string]any {
	keys, _ := entry.(map[string]any)
	fields := map[string]any{}
	for key, value := range keys {
		inner, ok := value.(map[string]any)
		if !ok || key != "attributes" && key != "inventory" {
			fields[key] = value
			continue
		}
		for name, value := range inner {
			fields[key+"."+name] = value
		}
	}
	return fields
}

// scalars gives the items of a list, or a single value.
func scalars(value any) (ids []string) {
	switch v := value.(type) {
	case string:
		return []string{v}
	case []string:
		return v
	case []any:
		for _, item := range v {
			ids = append(ids, scalars(item)...)
		}
	}
	return ids
}

// point reads the value of at, in the level's axes.
func (w *writer) point(value any) (v vector, ok bool) {
	numbers := scalars(value)
	for i, text := range numbers[:min(3, len(numbers))] {
		var err error
		if v[i], err = strconv.ParseFloat(text, 64); err != nil {
			return v, false
		}
	}
	if w.zUp {
		v = vector{v[0], v[2], -v[1]}
	}
	return v, len(numbers) == 3
}

var words = regexp.MustCompile(`"[^"]*"|[\pL\d_]+`)

// collectIDs adds to found every word in a part of the file that may be an id.
func collectIDs(value any, found map[string]bool) {
	switch v := value.(type) {
	case string:
		found[v] = true
		for _, word := range words.FindAllString(v, -1) {
			found[strings.Trim(word, `"`)] = true
		}
	case []string:
		for _, item := range v {
			found[item] = true
		}
	case []any:
		for _, item := range v {
			collectIDs(item, found)
		}
	case map[string]any:
		for key, item := range v {
			if !slices.Contains([]string{"asset", "class", "is", "model", "instances"}, key) {
				collectIDs(item, found)
			}
		}
	}
}

// object is a JSON object that keeps its order.
type object []field

func (o object) MarshalJSON() ([]byte, error) {
	var members []string
	for _, f := range o {
		key, _ := json.Marshal(f.key) // A string always encodes.
		value, err := json.Marshal(f.value)
		if err != nil {
			return nil, err
		}
		members = append(members, string(key)+":"+string(value))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// nest gathers the fields of attributes, and those of the inventory.
func nest(fields []field) (entry object) {
	inner := map[string]object{}
	for _, f := range fields {
		if key, name, ok := strings.Cut(f.key, "."); ok {
			inner[key] = append(inner[key], field{name, f.value})
		} else {
			entry = append(entry, f)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(inner)) {
		entry = append(entry, field{key, inner[key]})
	}
	return entry
}
