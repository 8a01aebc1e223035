package world

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

const extendedLibrary = `kbd: 1
actions: {sit: {gives: seat}}
classes:
  seat: {services: {rest: {action: sit, takes: 1s, slots: 1}}}
  body: {services: {heal: {per: 1min, do: [self.health += 2]}}}
  person:
    is: [body]
    affords: [sit]
    can: [talk]
    goals: [sleep, roam]
    without: {goals: [eat]}
    attributes: {hunger: 10, thirst: 20}
    extent: [1, 1, 2]
    services:
      chat: {action: talk, takes: 6s, do: [self.hunger += 1]}
      dance: {action: dance, takes: 2s}
goals:
  sleep: {when: hour() > 22, want: actor.rested, priority: 50}
`

func parseWithLibraries(text string, libraries map[string]string) (*File, error) {
	files := fstest.MapFS{"lib": {Data: []byte(extendedLibrary)}}
	for name, text := range libraries {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return ParseWith("level", []byte(text), func(name string) ([]byte, error) { return fs.ReadFile(files, name) })
}

func TestAnExtensionChangesSingleKeys(t *testing.T) {
	got, err := parseWithLibraries(`kbd: 1
include: [lib, magic, bedtime]
extend:
  classes:
    person:
      goals: [eat]
      without: {goals: [roam], affords: [dance]}
      attributes: {thirst: 30, hunger: }
      extent: [2, 2, 2]
      services: {chat: {takes: 10s}, heal: {per: 2min}, rest: {slots: 2}, glow: {do: [self.mana += 1]}}
`, map[string]string{
		"magic":   "kbd: 1\nextend: {classes: {person: {can: [cast, talk], attributes: {mana: 5, thirst: 0}}}}",
		"bedtime": "kbd: 1\nextend: {goals: {sleep: {when: hour() > 23}}, classes: {person: {speed: 2}}}",
	})
	if err != nil {
		t.Fatal(err)
	}
	want, err := Parse("want", []byte(`kbd: 1
actions: {sit: {gives: seat}}
classes:
  seat: {services: {rest: {action: sit, takes: 1s, slots: 1}}}
  body: {services: {heal: {per: 1min, do: [self.health += 2]}}}
  person:
    is: [body]
    affords: [sit]
    can: [talk, cast]
    speed: 2
    goals: [sleep, eat]
    without: {goals: [roam], affords: [dance]}
    attributes: {hunger: 10, thirst: 30, mana: 5}
    extent: [2, 2, 2]
    services:
      chat: {action: talk, takes: 10s, do: [self.hunger += 1]}
      heal: {per: 2min, do: [self.health += 2]}
      rest: {action: sit, takes: 1s, slots: 2}
      glow: {do: [self.mana += 1]}
goals:
  sleep: {when: hour() > 23, want: actor.rested, priority: 50}
`))
	if err != nil {
		t.Fatal(err)
	}
	gotText, _ := got.Marshal()
	if wantText, _ := want.Marshal(); !bytes.Equal(gotText, wantText) {
		t.Errorf("got\n%s\nwant\n%s", gotText, wantText)
	}
}

func TestExtendingStdLeavesItAsItIs(t *testing.T) {
	before, _ := Std().Marshal()
	// An asset brings std in.
	f, err := Parse("level", []byte("kbd: 1\nextend: {classes: {humanoid: {can: [cast]}}, goals: {eat: {priority: 7}}}\ninstances: {a: {asset: SK_Guard}}"))
	if err != nil {
		t.Fatal(err)
	}
	f = f.WithStd()
	if can := (*f.classNamed("humanoid")).Can; len(can) < 2 || can[len(can)-1].Value != "cast" || (*named(f.Goals, "eat")).Priority.Value != "7" {
		t.Errorf("humanoid can %v", can)
	}
	if after, _ := Std().Marshal(); !bytes.Equal(before, after) {
		t.Error("std itself has changed")
	}
}

func TestAnExtensionOfNothingIsAnError(t *testing.T) {
	_, err := parseWithLibraries("kbd: 1\ninclude: [lib]\nextend:\n  classes: {preson: {speed: 2}}\n  goals: {slep: {priority: 1}}", nil)
	for _, want := range []string{`level:4:13: unknown class "preson"; did you mean "person"?`, `level:5:11: unknown goal "slep"; did you mean "sleep"?`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
