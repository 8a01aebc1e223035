package clients

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/app/codegen"
	"github.com/kbd/kbd/tools/test/manual"
	"github.com/kbd/kbd/world"
)

func TestTheManualsProgramsRun(t *testing.T) {
	const compiler, types = "clients/typescript/node_modules/typescript/bin/tsc", "clients/typescript/node_modules/@types"
	need(t, "gcc", "dotnet", compiler)
	dir, baked, sources := withPackage(t), bakedRestaurant(t), map[string]string{}
	write(dir, "inn.json", read(baked))
	for _, block := range manual.Parse("", read(inRepository("docs/in-a-game.md"))).Blocks {
		sources[block.Language] += block.Text
	}
	names := func(extension string) string {
		return write(dir, "inn"+extension, string(must(codegen.Generate(must(world.Load(baked)), "Inn", extension))))
	}
	names(".ts")
	run(t, dir, "node", inRepository(compiler), "--strict", "--module", "nodenext", "--typeRoots", inRepository(types), "--types", "node", "--skipLibCheck", write(dir, "game.ts", sources["ts"]))
	run(t, dir, "gcc", "-Wall", "-Werror", "-I", inRepository("cmd/libkbd"), "-o", "game.exe", write(dir, "game.c", sources["c"]), cLibrary(t))
	for want, command := range map[string][]string{
		"waitress takes vase\n": {"node", "game.js"},
		"waitress takes vase":   {"dotnet", must(csharpProgram(t, "Manual", names(".cs"), write(dir, "game.cs", sources["csharp"])))},
		`"type":"performed","actor":"waitress","action":"pick_up","target":"vase"`: {filepath.Join(dir, "game.exe")},
	} {
		if got := run(t, dir, command...); !strings.Contains(got, want) {
			t.Errorf("%s printed %q", command, got)
		}
	}
}
