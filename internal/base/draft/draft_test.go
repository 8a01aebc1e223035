package draft_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

// edits reads lines of an operation, a path with slashes, and a value.
func edits(script string) (list []draft.Edit) {
	for line := range strings.Lines(script) {
		op, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		path, value, _ := strings.Cut(rest, " ")
		list = append(list, draft.Edit{Op: draft.Op(op), Path: strings.Split(path, "/"), Value: json.RawMessage(value)})
	}
	return list
}

func draftOf(t testing.TB, text string) *draft.Draft {
	t.Helper()
	d, err := draft.New("w", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

var draftCases = []struct{ name, before, edits, after string }{
	{"a number", "# Top.\na:   {at: [1,  2, 3]} # here\n", `set a/at [1, 5, 3]`, "# Top.\na:   {at: [1,  5, 3]} # here\n"},
	{"after accents", "é: {ü: 'ö', b: 1}\n", `set é/b 2`, "é: {ü: 'ö', b: 2}\n"},
	{"lined up", "a:    1\n", `set a 2`, "a:    2\n"},
	{"the same value", "a: {b: '1', c: \"x\"}\n", `set a {"c": "x", "b": 1}`, "a: {b: '1', c: \"x\"}\n"},
	{"a new entry", "i:\n    a: {} # one\n\n# Next.\nj: 1\n", `set i/b {"x": [1, 2]}`, "i:\n    a: {} # one\n    b: {x: [1, 2]}\n\n# Next.\nj: 1\n"},
	{"a new section", "kbd: 1", `set classes/coin {}`, "kbd: 1\nclasses:\n  coin: {}"},
	{"an empty section", "i: # none yet\nj: 1\n", `set i/a/class "x"`, "i: # none yet\n  a: {class: x}\nj: 1\n"},
	{"the last entry", "i: # all\n  a: 1\nj: 1\n", `delete i/a`, "i: {} # all\nj: 1\n"},
	{"an entry", "i:\n  # Keep.\n  a: 1 # gone\n  b: >-\n    x\n    y\n  c: 3\n", "delete i/a\ndelete i/b", "i:\n  # Keep.\n  c: 3\n"},
	{"what isn't there", "a: 1\n", `delete b/c`, "a: 1\n"},
	{"after a dash", "l:\n- a: 1\n  b: 2\n", `delete l/0/a`, "l:\n- b: 2\n"},
	{"items", "l:\n  - a # first\n  - b\n", "insert l/0 \"z\"\ninsert l/- {\"k\": 1}", "l:\n  - z\n  - a # first\n  - b\n  - {k: 1}\n"},
	{"an item between", "l:\n  - a\n  - b\n  - c # last\n", `set l ["a", "c"]`, "l:\n  - a\n  - c # last\n"},
	{"a name", "i:\n  a: 1 # one\n  b: 2\n", `rename i/a "x: y"`, "i:\n  'x: y': 1 # one\n  b: 2\n"},
	{"traps", "s: {a: 1}\n", `set s/do ["!self.on", "min(a, b)", "null", "a\nb"]`, "s: {a: 1, do: ['!self.on', 'min(a, b)', 'null', \"a\\nb\"]}\n"},
	{"a comment in brackets", "l: [a, # one\n  b]\n", `delete l/1`, "l: [a # one\n  ]\n"},
	{"a key alone", "m: {a, b: 1}\n", `set m/a 2`, "m: {a: 2, b: 1}\n"},
	{
		"services", "classes:\n  m: {is: [x]} # machine\n", `set classes/m/services/sell {"action": "buy"}`,
		"classes:\n  m: # machine\n    is: [x]\n    services:\n      sell: {action: buy}\n",
	},
	{"an alias", "a: &x {p: 1}\nb: *x\n", `set b/p 2`, "a: &x {p: 1}\nb: {p: 2}\n"},
	{"an anchor", "a: &x 1\nb: *x\n", `set a 2`, "a: &x 2\nb: *x\n"},
	{"a merge", "a: &x {p: [1]}\nb:\n  <<: *x\n", `set b/p/0 2`, "a: &x {p: [1]}\nb:\n  <<: *x\n  p: [2]\n"},
	{"JSON", "{\n  \"kbd\": 1\n}\n", `set i/7 {"at": [1, "2 m"]}`, "{\n  \"kbd\": 1,\n  \"i\": {\"7\": {\"at\": [1, \"2 m\"]}}\n}\n"},
	{"CRLF", "\ufeffa: 1\r\n", `set b 2`, "\ufeffa: 1\r\nb: 2\r\n"},
}

func TestAnEditTouchesOnlyItsOwnText(t *testing.T) {
	for _, c := range draftCases {
		got, err := draftOf(t, c.before).Apply(edits(c.edits)...)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if string(got.Bytes()) != c.after {
			t.Errorf("%s: got %q, want %q", c.name, got.Bytes(), c.after)
		}
	}
}

func TestADraftStaysUTF16(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	before, _ := utf16.String("a: é\n")
	want, _ := utf16.String("a: é\nb: 2\n")
	if got, err := draftOf(t, before).Apply(edits("set b 2")...); err != nil || string(got.Bytes()) != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	d := draftOf(t, "a: &x {p: 1}\nb: {<<: *x}\nl: [1]\n")
	for script, want := range map[string]string{
		"set a/p/q 1":    "p is a single value",
		"set l/5 1":      "a list of 1 has no item",
		"set a":          "needs a value",
		"insert a/p 1":   "only a list",
		`rename a "b"`:   `"b" is taken`,
		`rename z "y"`:   "no such key",
		"delete b/p":     "merged in",
		"delete a":       "unknown anchor",
		"swap a 1":       `not "swap"`,
		"set a//b 1":     "none is empty",
		"set l 1\nset a": "edit 2, at a",
		"set a " + strings.Repeat("[", 99) + strings.Repeat("]", 99): "nested more than",
	} {
		if _, err := d.Apply(edits(script)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %q", script, err, want)
		}
	}
}

func TestAPlaceHasAPath(t *testing.T) {
	d := draftOf(t, "a:\n  b: {c: [x, y]}\n  d: 1\n")
	for pos, want := range map[world.Pos]string{
		{File: "w", Line: 2, Column: 14}:    "a/b/c/1",
		{File: "w", Line: 3, Column: 3}:     "a/d",
		{File: "w", Line: 1, Column: 1}:     "a",
		{File: "other", Line: 3, Column: 3}: "",
	} {
		if got := strings.Join(d.PathAt(pos), "/"); got != want {
			t.Errorf("%v: got %q, want %q", pos, got, want)
		}
	}
}

func valueOf(t testing.TB, d *draft.Draft) (value any) {
	data, _ := d.MarshalJSON()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func randomValue(r *rand.Rand, depth int) any {
	words := []string{"a", "-1.5", "!x", "f(a, b)", "it's", `s == "x"`, "a: b", "a #b", "é", "null", "(", "-", "x\ny", strings.Repeat("long ", 20) + "one"}
	list, object := []any{}, map[string]any{}
	kind := r.IntN(4)
	if kind > 1 || depth == 3 {
		return words[r.IntN(len(words))]
	}
	for range r.IntN(4) {
		list = append(list, randomValue(r, depth+1))
		object[words[r.IntN(len(words))]] = list[len(list)-1]
	}
	return []any{list, object}[kind]
}

// editAtRandom changes plain Go values, and fills in the edit that does the same.
func editAtRandom(r *rand.Rand, node any, e *draft.Edit) any {
	value := randomValue(r, 0)
	e.Op = draft.Set
	e.Value, _ = json.Marshal(value)
	switch node := node.(type) {
	case map[string]any:
		keys := append(slices.Sorted(maps.Keys(node)), fmt.Sprint("new", r.Int()))
		key := keys[r.IntN(len(keys))]
		if e.Path = append(e.Path, key); r.IntN(6) == 0 && len(e.Path) > 1 {
			e.Op = draft.Delete
			delete(node, key)
		} else if r.IntN(6) == 0 {
			node[key] = value
		} else {
			node[key] = editAtRandom(r, node[key], e)
		}
		return node
	case []any:
		i := r.IntN(len(node) + 1)
		if e.Path = append(e.Path, strconv.Itoa(i)); i == len(node) || r.IntN(3) == 0 {
			e.Op = draft.Insert
			return slices.Insert(node, i, value)
		} else if r.IntN(3) == 0 {
			e.Op = draft.Delete
			return slices.Delete(node, i, i+1)
		}
		node[i] = editAtRandom(r, node[i], e)
		return node
	}
	return value
}

func TestRandomEditsDoWhatTheyWouldToPlainValues(t *testing.T) {
	names, _ := fs.Glob(fixtures.FS, "services/*.yaml")
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range append(names, "lighthouse.yaml", "dungeon.yaml") {
		data, _ := fixtures.FS.ReadFile(name)
		const heading = "# This stays.\n"
		d := draftOf(t, heading+string(data))
		want := valueOf(t, d)
		for range 8 {
			batch := make([]draft.Edit, 1+r.IntN(6))
			for i := range batch {
				want = editAtRandom(r, want, &batch[i])
			}
			next, err := d.Apply(batch...)
			if err != nil || !reflect.DeepEqual(valueOf(t, next), want) || !strings.HasPrefix(string(next.Bytes()), heading) {
				t.Fatalf("%v\nfor %q\nin\n%s", err, batch, d.Bytes())
			}
			d = next
		}
	}
}

func FuzzDraft(f *testing.F) {
	for _, c := range draftCases {
		f.Add(c.before, c.edits)
	}
	f.Fuzz(func(t *testing.T, text, script string) {
		d, err := draft.New("w", []byte(text))
		if err != nil {
			return
		}
		if same, err := d.Apply(); err != nil || string(same.Bytes()) != text {
			t.Fatalf("no edits changed the text, or failed: %v", err)
		}
		if next, err := d.Apply(edits(script)...); err == nil {
			valueOf(t, next)
		}
	})
}
