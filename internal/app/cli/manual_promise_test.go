package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/world"
)

var addPromises = flag.Bool("promise", false, "add the references' new names to "+promisedFile)

// Each line of promisedFile is a place, a colon and the names that it has to keep.
const promisedFile = "testdata/promised.list"

// TestTheReferencesKeepTheirNames holds the promise of docs/compatibility.md for what only the generated references show.
func TestTheReferencesKeepTheirNames(t *testing.T) {
	text, err := os.ReadFile(promisedFile)
	if err != nil {
		t.Fatal(err)
	}
	reference, err := newKeyReference()
	if err != nil {
		t.Fatal(err)
	}
	std, err := world.Std().MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	present, promised := referenceNames(t, reference), map[string][]string{}
	for line := range strings.Lines(string(text)) {
		place, names, _ := strings.Cut(strings.TrimSpace(line), ":")
		promised[place] = append(promised[place], strings.Fields(names)...)
		for name := range strings.FieldsSeq(names) {
			has := slices.Contains(present[place], name)
			if keyPath, ok := strings.CutPrefix(place, "key "); ok {
				_, err := reference.find(keyPath + "." + name)
				has = err == nil
			} else if place == "std" { // Only those of its names that a manual has shown are promised.
				_, err := stdExcerpt(name)
				has = err == nil
			} else if place == "std word" { // A state, a service, a relation or a cue.
				has = bytes.Contains(std, []byte(`"`+name+`"`))
			}
			if !has {
				t.Errorf("%s has lost %s; keep it, or give the upgrade step in the changelog and take it out of %s", place, name, promisedFile)
			}
		}
	}
	if *addPromises {
		writePromised(t, promised, present)
	}
}

func writePromised(t *testing.T, promised, present map[string][]string) {
	for place, names := range present {
		promised[place] = append(promised[place], names...)
	}
	var lines []string
	for place, names := range promised {
		slices.Sort(names)
		for some := range slices.Chunk(slices.Compact(names), 12) {
			lines = append(lines, place+": "+strings.Join(some, " ")+"\n")
		}
	}
	slices.Sort(lines)
	if err := os.WriteFile(promisedFile, []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
}

// referenceNames gives the keys of world files, the commands' flags, and the API's routes, parameters and fields.
func referenceNames(t *testing.T, reference keyReference) map[string][]string {
	names := map[string][]string{}
	add := func(place string, name ...string) { names[place] = append(names[place], name...) }
	for _, keyPath := range reference.paths() {
		if i := strings.LastIndexByte(keyPath, '.'); i >= 0 {
			add("key "+keyPath[:i], keyPath[i+1:])
		} else {
			add("key .", keyPath)
		}
	}
	for commands := []*cobra.Command{Root()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		cmd := commands[0]
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { add(cmd.CommandPath(), "--"+f.Name) })
		for _, sub := range cmd.Commands() {
			add(cmd.CommandPath(), sub.Name())
		}
	}
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Parameters  []struct{ Name string }
		}
		Components struct {
			Schemas map[string]struct {
				Properties map[string]struct{ Enum []string }
			}
		}
	}
	body := servertest.Start(t, server.Config{}).Do(http.MethodGet, "/openapi.json", "").Body
	if err := json.Unmarshal([]byte(body), &document); err != nil {
		t.Fatal(err)
	}
	for route, operations := range document.Paths {
		for method, operation := range operations {
			place := strings.ToUpper(method) + " " + route
			add(place, operation.OperationID)
			for _, parameter := range operation.Parameters {
				add(place, parameter.Name)
			}
		}
	}
	for name, schema := range document.Components.Schemas {
		for field, property := range schema.Properties {
			add("schema "+name, field)
			add("schema "+name+"."+field, property.Enum...)
		}
	}
	return names
}
