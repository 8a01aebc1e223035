package engine_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/world"
)

func gzipped(text string, level int) []byte {
	var out bytes.Buffer
	z, _ := gzip.NewWriterLevel(&out, level)
	_, _ = io.WriteString(z, text) // A buffer takes all.
	_ = z.Close()
	return out.Bytes()
}

// An openSave is a world in play, with its save's JSON and where the values in that stand.
type openSave struct {
	file   *world.File
	text   string
	values [][]int
}

var jsonValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d+|true|false|null|\[[-\d,]*\]`)

func openSaves(t testing.TB) (saves []openSave) {
	texts := []string{randomRules(rand.New(rand.NewPCG(1, 1)), true), randomRules(rand.New(rand.NewPCG(2, 1)), true)}
	paths, _ := fs.Glob(fixtures.FS, "*.yaml")
	more, _ := fs.Glob(fixtures.FS, "services/*.yaml")
	for _, path := range append(paths, more...) {
		if data, _ := fixtures.FS.ReadFile(path); !bytes.Contains(data, []byte("include:")) && !bytes.Contains(data, []byte("asset:")) {
			texts = append(texts, string(data))
		}
	}
	for i, text := range texts {
		file, err := world.Parse("w", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		w, err := engine.New(file, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for r, step := rand.New(rand.NewPCG(3, 1)), 0; step < 12; step++ {
			if advance(w, 200*time.Millisecond, nil); i < 2 {
				advance(w, 0, randomCommands(r, w, true))
			}
		}
		var packed bytes.Buffer
		if err := w.Save(&packed); err != nil {
			t.Fatal(err)
		}
		z, _ := gzip.NewReader(&packed)
		if data, _ := io.ReadAll(z); len(data) < 50_000 {
			saves = append(saves, openSave{file, string(data), jsonValue.FindAllIndex(data, -1)})
		}
	}
	return saves
}

// FuzzSave replaces a run of a save's values with other text. A save that still
// opens has to run, answer, save and migrate.
func FuzzSave(f *testing.F) {
	saves := openSaves(f)
	for i, text := range []string{"0", "1", "-1", "3", "9000000000000000000", `""`, `"ada"`, "null", "true", "[]", "[1,2]", `{"age":1}`} {
		f.Add(uint8(i), uint16(40+7*i), uint8(0), text)
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint16, more uint8, replacement string) {
		s := saves[int(which)%len(saves)]
		first := int(at) % len(s.values)
		last := min(first+int(more)/32, len(s.values)-1)
		text := s.text[:s.values[first][0]] + replacement + s.text[s.values[last][1]:]
		w, err := engine.Restore(bytes.NewReader(gzipped(text, gzip.NoCompression)), engine.Options{})
		if err != nil {
			return
		}
		if next, _, err := w.Migrate(s.file, engine.MigrationOptions{AllowLoss: true, Previous: s.file}); err == nil {
			advance(next, time.Second, nil)
		}
		advance(w, 2*time.Second, nil)
		_, _ = w.Instances(engine.InstanceQuery{})
		save(t, w)
	})
}

// FuzzMigrate carries a world over to any rules that load. Where that is allowed, the new world runs and saves.
func FuzzMigrate(f *testing.F) {
	saves := slices.DeleteFunc(openSaves(f), func(s openSave) bool { return len(s.text) > 12_000 })
	for i, s := range saves {
		text, _ := s.file.Marshal()
		f.Add(uint8(i), string(text), "coin", "water")
	}
	f.Fuzz(func(t *testing.T, which uint8, rules, from, to string) {
		file, err := world.Parse("w", []byte(rules))
		if err != nil {
			return
		}
		s := saves[int(which)%len(saves)]
		options, names := engine.MigrationOptions{AllowLoss: true, Previous: s.file}, map[string]string{from: to}
		if strings.Contains(rules, to+":") {
			options.Renames = engine.Renames{Classes: names, Attributes: names, Services: names, Instances: names, Goals: names}
		}
		if next, _, err := restore(t, gzipped(s.text, gzip.NoCompression)).Migrate(file, options); err == nil {
			advance(next, 5*next.TickLength(), nil)
			restore(t, save(t, next))
		}
	})
}

func TestImpossibleSavesAreRefused(t *testing.T) {
	saves := openSaves(t)
	for pattern, c := range map[string][2]string{
		`"state":\{"tick":\d+`: {`"state":{"tick":-1`, "impossible tick -1"},
		`"effect":[1-9]\d*`:    {`"effect":0`, "no delayed effect number 0"},
	} {
		part := regexp.MustCompile(pattern)
		if !slices.ContainsFunc(saves, func(s openSave) bool {
			_, err := engine.Restore(bytes.NewReader(gzipped(part.ReplaceAllString(s.text, c[0]), gzip.NoCompression)), engine.Options{})
			return err != nil && strings.Contains(err.Error(), c[1])
		}) {
			t.Errorf("no save with %s is refused for %s", c[0], c[1])
		}
	}
}

func TestASaveCannotFillTheMemory(t *testing.T) {
	const start = `{"kbd_save":1} {"state":{"things":[`
	for text, want := range map[string]string{
		start + strings.Repeat("{},", 2_000_001): "past the limit of 2000000 items",
		start + strings.Repeat("[", 100):         "the nesting is past the limit",
	} {
		if _, err := engine.Restore(bytes.NewReader(gzipped(text, gzip.BestSpeed)), engine.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
