package main

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kbd/kbd/"

// mayImport is the table of docs/architecture.md. A package may also import the
// helpers in its own internal folder that aren't listed, and those one another, and any package may import internal/base.
var mayImport = map[string][]string{
	"kb":                   {},
	"importers/wordnet":    {"kb"},
	"importers/conceptnet": {"kb"},
	"importers":            {"world"},
	"importers/pddl":       {"planner"},
	"importers/level":      {"world"},
	"importers/gamexml":    {"world"},
	"world":                {},
	"affordance":           {"kb", "world"},
	"planner":              {},
	"engine":               {"world", "planner"},
	"engine/outline":       {"world", "engine/internal/model", "engine/internal/state", "engine/internal/system"},
	"generate":             {"kb", "world", "affordance", "engine", "engine/outline", "importers/level"},
	"api/wire":             {"engine"},
	"api":                  {"engine", "engine/outline", "api/wire"},
	"fixtures":             {},
	"internal/base":        {},
	"internal/base/draft":  {"world"},
}

// Each part of the suggester may import those before it, and affordance imports them all.
func init() {
	allowed := mayImport["affordance"]
	for _, part := range strings.Fields("names cache learned library lexicon evidence reading corrections asset parttest scoring related traits bake features") {
		mayImport["affordance/internal/"+part] = allowed
		allowed = append(slices.Clip(allowed), "affordance/internal/"+part)
	}
	mayImport["affordance"] = allowed
}

func TestImportsPointOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		pkg := strings.TrimPrefix(names[0], module)
		if strings.HasPrefix(pkg, "tools/") {
			continue
		}
		if strings.HasPrefix(pkg, "internal/app/") || strings.HasPrefix(pkg, "cmd/") {
			if strings.Contains(line, module+"tools/") {
				t.Errorf("%s imports one of the project's tools", pkg)
			}
			continue
		}
		owner := pkg
		if _, listed := mayImport[pkg]; !listed {
			owner, _, _ = strings.Cut(pkg, "/internal/")
		}
		if _, listed := mayImport[pkg]; !listed && strings.HasPrefix(pkg, "internal/base/") {
			owner = "internal/base"
		}
		allowed, listed := mayImport[owner]
		if !listed {
			t.Errorf("%s is not in the table of packages", pkg)
		}
		for _, name := range names[1:] {
			imported, ours := strings.CutPrefix(name, module)
			home, _, private := strings.Cut(imported, "/internal/")
			_, layered := mayImport[imported]
			helper := private && !layered && (home == owner || home == path.Dir(owner))
			if ours && !helper && !strings.HasPrefix(imported, "internal/base/") && !slices.Contains(allowed, imported) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

// engineLayers is the table of docs/architecture.md. Each of the engine's own packages imports only those before it.
var engineLayers = []string{
	"model", "cause", "analysis", "savefile", "space", "state", "sim", "rehearse", "migrate", "perceive",
	"system/process", "system/causal", "system/notice", "system/landmark", "system/scenario", "system", "ground", "agent", "persist",
}

func TestTheEngineHasLayers(t *testing.T) {
	const prefix = module + "engine/internal/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, prefix+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		pkg := strings.TrimPrefix(names[0], prefix)
		layer := slices.Index(engineLayers, pkg)
		if layer < 0 {
			t.Errorf("%s is not in the list of layers", pkg)
		}
		for _, name := range names[1:] {
			imported, ours := strings.CutPrefix(name, prefix)
			if sibling := strings.HasPrefix(pkg, "system/") && strings.HasPrefix(imported, "system/"); ours && (sibling || slices.Index(engineLayers, imported) >= layer) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

func TestTheLibraryForGamesLinksOnlyTheEngine(t *testing.T) {
	for _, env := range [][]string{{"CGO_ENABLED=1"}, {"GOOS=wasip1", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-deps", module+"cmd/libkbd")
		list.Env = append(os.Environ(), env...)
		out, err := list.Output()
		if err != nil || !strings.Contains(string(out), module+"engine\n") {
			t.Fatalf("%s: %v in %s", env, err, out)
		}
		unwanted := regexp.MustCompile(`(?m)^(net/http|.*/kbd/(kb|affordance)\b.*|.*(badger|gin-gonic|redis|huma).*)$`)
		if found := unwanted.FindAllString(string(out), 5); found != nil {
			t.Errorf("%s: it links %q", env, found)
		}
	}
}
