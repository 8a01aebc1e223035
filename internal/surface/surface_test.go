package surface_test

import (
	"bytes"
	"flag"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/cli"
	"github.com/kbd/kbd/internal/server"
	"github.com/kbd/kbd/internal/server/servertest"
	"github.com/kbd/kbd/internal/surface"
	"github.com/kbd/kbd/world"
)

const module = "github.com/kbd/kbd"

var record = flag.Bool("record", false, "take compatible changes into the records")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func hold(t *testing.T, name string, present surface.Facts) {
	path := filepath.Join("records", name+".txt")
	recorded := surface.Parse(string(must(os.ReadFile(path))))
	switch breaks := surface.Breaks(recorded, present); {
	case len(breaks) > 0:
		t.Errorf("this would break programs written against a release:\n%s", strings.Join(breaks, "\n"))
	case *record:
		if err := os.WriteFile(path, []byte(present.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	case !maps.Equal(recorded, present):
		t.Errorf("%s lacks a compatible change. If that is to last, run: go test ./internal/surface -record", path)
	}
}

func TestGoAPI(t *testing.T) {
	hold(t, "go", must(surface.OfGo(module, must(surface.Packages(module)))))
}

func TestCommandLine(t *testing.T) {
	hold(t, "commands", surface.OfCommands(cli.Root()))
}

func TestHTTPAPI(t *testing.T) {
	document := servertest.Start(t, server.Config{}).Do(http.MethodGet, "/openapi.json", "")
	hold(t, "http", must(surface.OfOpenAPI([]byte(document.Body))))
}

func TestWorldFiles(t *testing.T) {
	var schema bytes.Buffer
	root := cli.Root()
	root.SetOut(&schema)
	root.SetArgs([]string{"schema"})
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	facts := must(surface.OfSchema(schema.Bytes()))
	if err := facts.AddLibrary("std", must(world.Std().Marshal())); err != nil {
		t.Fatal(err)
	}
	hold(t, "world", facts)
}
