package gamexml_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/importers/gamexml"
	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/world"
)

func fireman(t testing.TB) []byte {
	data, err := os.ReadFile("../../fixtures/fireman.xml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// imported goes by way of the text of a world file, as the command does.
func imported(t *testing.T, data []byte) *world.File {
	t.Helper()
	file, warnings, err := gamexml.Import("in.xml", data, gamexml.Options{})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	if data, err = file.Marshal(); err == nil {
		file, err = world.Parse("out.yaml", data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheFiremanRuns(t *testing.T) {
	w, err := engine.New(imported(t, fireman(t)), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ actor, action, target, want string }{
		{"fireman", "walkLeft", "fireman", "[1.5 0 0] 99.9 0 82.5 true walkLeft:2-3"},
		{"fireman", "walkLeft", "fireman", "[1 0 0] 99.8 0 82.5 true walkLeft:2-3"},
		{"fireman", "charge", "fireman", "[2 1.732051 0] 49.9 25 82.5 true boots.ogg"},
		{"fireman", "charge", "fireman", "[3 3.464102 0] 24.95 40 82.5 true boots.ogg"},
		{"cat", "hide", "cat", "[6 1 0] <nil> 6 4 false "},
		{"cat", "hide", "cat", "[6 1 0] <nil> 10 4 false "}, // Its own range, not the fireman's.
	} {
		out, err := w.Step(0, engine.Command{Type: engine.CommandPerform, Actor: c.actor, Action: c.action, Target: c.target})
		if err != nil || !out.Results[0].OK {
			t.Fatal(c, err, out.Results)
		}
		inst, _ := w.Instance(c.actor)
		a, e := inst.Attributes, out.Events[0]
		if got := fmt.Sprintln(inst.At, a["energy"], a["smoke"], a["mass"], a["solid"], e.Animation+e.Sound); got != c.want+"\n" {
			t.Errorf("after %s: got %swant %s", c.action, got, c.want)
		}
	}
	out, _ := w.Step(0, engine.Command{Type: engine.CommandSpawn, Class: "fireman", ID: "mate"},
		engine.Command{Type: engine.CommandPerform, Actor: "mate", Action: "walkLeft", Target: "fireman"})
	if !out.Results[0].OK || out.Results[1].OK {
		t.Errorf("one fireman walks for another: %v", out.Results)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	_, warnings, err := gamexml.Import("in.xml", []byte(`<game xmlns="urn:games">
<gameTheme><colour>red</colour></gameTheme>
<gameobject kind="prop">oops
  <ID>crate</ID>
  <objectAttributes><friction>2</friction>
    <vitalAttribute><id>hit points</id><startValue>3</startValue><endValue>0<unit/></endValue></vitalAttribute>
  </objectAttributes>
</gameobject></game>
<extra/>`), gamexml.Options{})
	want := `in.xml:2:1: warning: <gameTheme> in <game> is not understood, and is left out
in.xml:3:1: warning: the attribute kind of <gameobject> is not understood, and is left out
in.xml:3:1: warning: the text "oops" in <gameobject> is not understood, and is left out
in.xml:5:21: warning: <friction> in <objectAttributes> is not understood, and is left out
in.xml:6:21: warning: the vital "hit points" is called hit_points, so that expressions can name it
in.xml:6:77: warning: <unit> in <endValue> is not understood, and is left out
in.xml:9:1: warning: <extra> is not understood, and is left out`
	if err != nil || warnings.Error() != want {
		t.Errorf("got %v\n%v", err, warnings)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"82.5", "82,500", `8:7: "82,500" is not a number; write a decimal point`},
		{"82.5", "NaN", `8:7: "NaN" is not a number`},
		{"82.5", "-1", "8:7: a mass is 0 or more"},
		{"82.5", "1e300", "8:7: 1e300 is out of range"},
		{"82.5", "", "8:7: <mass> has no value"},
		{"<solid>true", "<mass>1</mass><solid>true", "9:7: <mass> is given twice"},
		{"true", "yes", `9:7: <solid> is true or false, not "yes"`},
		{"<id>cat", "<id>fireman", "33:5: the id fireman is taken by the object on line 4"},
		{"<id>charge", "<id>walkLeft", "25:7: fireman has an action called walkLeft already"},
		{"ID>energy", "ID>enregy", `22:20: unknown vital of fireman "enregy"; did you mean "energy"?`},
		{">/<", ">%<", `the operator is one of + - * / =, not "%"`},
		{"<constant>2<", "<constant>0<", "this divides by zero"},
		{"<forceValue>5</forceValue>", "", "20:7: <motion> needs <forceValue>"},
		{"Frame>2<", "Frame>2.5<", "a whole number of 1 or more"},
		{"</mass>", "</mas>", "8:1: this is not well-formed XML: element <mass> closed by </mas>"},
		{"82.5", "&xxe;", "invalid character entity"},
		{"82.5", strings.Repeat("<a>", 300), "nested 200 deep"},
		{"82.5", "\xe9", "not UTF-8"},
		{"<gameObject>", `<gameObject id="x"><operations/>`, "this is a Game Technology Model"},
	} {
		_, _, err := gamexml.Import("in.xml", []byte(strings.Replace(string(fireman(t)), c[0], c[1], 1)), gamexml.Options{})
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %.40s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestEncodings(t *testing.T) {
	clean := strings.ReplaceAll(string(fireman(t)), "<id>cat", "<id>chat_tigré")
	latin, _ := charmap.ISO8859_1.NewEncoder().String(strings.Replace(clean, "UTF-8", "ISO-8859-1", 1))
	want, _ := imported(t, []byte(clean)).Marshal()
	forms := texttest.Forms(clean)
	forms["Latin-1"], forms["decomposed"] = latin, norm.NFD.String(clean)
	for _, text := range forms {
		if got, _ := imported(t, []byte(text)).Marshal(); string(got) != string(want) {
			t.Errorf("%.50q gives\n%s", text, got)
		}
	}
}

func exported(t *testing.T, file *world.File) (string, world.Problems) {
	t.Helper()
	flat, err := outline.Flatten(file)
	if err != nil {
		t.Fatal(err)
	}
	data, warnings, err := gamexml.Export(flat, gamexml.Options{})
	if err == nil {
		err = xml.Unmarshal(data, new(struct{}))
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(data)), " "), warnings
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func TestTheFiremanExports(t *testing.T) {
	text, warnings := exported(t, imported(t, fireman(t)))
	if len(warnings) > 0 {
		t.Error(warnings)
	}
	contains(t, text,
		`<gameObject id="fireman" type="actor"> <attributes> <collidable value="true"/> <mass value="82.5"/> <inventory capacity="2.0"/>`,
		`<energyStartValue.setValue> <constant value="100.0"/> </energyStartValue.setValue> <energyEndValue.setValue> <constant value="0.0"/>`,
		`<spriteSequence id="walkLeft"> <frame top="0" bottom="48" left="32" right="64"/> <frame top="0" bottom="48" left="64" right="96"/> </spriteSequence>`,
		`<physicManager.applyForce id="physicManager"> <gameObject id="fireman"/> <constant value="5.0"/> <constant value="180"/>`,
		`<energy.add> <gameObject id="fireman"/> <constant value="-0.1"/> </energy.add> </if> <elseif>`,
		`<constant value="20.0"/> <constant value="60"/>`, `<energy.divide>`, `<constant value="boots.ogg"/>`,
		`<smokeEndValue.setValue> <constant value="40.0"/>`, `<smokeEndValue.setValue> <constant value="10.0"/>`)
}

func TestExportHasWhatIsInheritedAndNamesTheRest(t *testing.T) {
	file, err := world.Parse("w.yaml", []byte(`kbd: 1
attributes: {mass: {unit: kg}, health: {min: 0, max: 100}}
classes:
  supply:
    attributes: {mass: 500 g}
    services:
      use: {action: take, takes: 1s, do: [actor.health += 25, {destroy: self}]}
  'a "<kit>"': {is: [supply], parts: {rock: 1}}
  rock: {}
  medic: {can: [take], attributes: [health], services: {mend: {per: 1s, do: [self.health += 1]}}}
`))
	if err != nil {
		t.Fatal(err)
	}
	text, warnings := exported(t, file)
	contains(t, text, `<gameObject id="rock" type="staticObject">`,
		`<gameObject id="a &#34;&lt;kit&gt;&#34;" type="dynamicObject"> <attributes> <collidable value="true"/> <mass value="0.5"/>`)
	if n := strings.Count(text, `<health.add> <collisionObject/> <constant value="25.0"/>`); n != 2 {
		t.Errorf("%d classes heal in\n%s", n, text)
	}
	want := `w.yaml:7:7: warning: the model has no form for the takes of the service use
w.yaml:7:63: warning: the model has no form for this effect of the service use
w.yaml:8:4: warning: the model has no form for the parts of a "<kit>"
w.yaml:10:57: warning: the model has no form for the automatic service mend`
	if warnings.Error() != want {
		t.Errorf("got\n%v", warnings)
	}
}

func FuzzImport(f *testing.F) {
	f.Add(fireman(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, _, err := gamexml.Import("in.xml", data, gamexml.Options{})
		if err != nil {
			return
		}
		if data, _, err = gamexml.Export(file, gamexml.Options{}); err == nil {
			err = xml.Unmarshal(data, new(struct{}))
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
