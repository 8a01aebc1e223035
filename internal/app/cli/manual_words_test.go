package cli

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/tools/test/manual"
	"github.com/kbd/kbd/world"
)

func helpOf(cmd *cobra.Command) string {
	help := cmd.Long + "\n" + cmd.UsageString()
	for _, sub := range cmd.Commands() {
		help += helpOf(sub)
	}
	return help
}

// engineWords gives the engine's string literals of one word, such as the names of functions and of events.
func engineWords(t *testing.T) (words []string) {
	literal := regexp.MustCompile(`"\w+"`)
	err := filepath.WalkDir(filepath.Join(manual.Root, "engine"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		words = append(words, literal.FindAllString(string(text), -1)...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return words
}

// referencePages list keys, fields, functions, events and std's names in their tables.
var referencePages = strings.Fields("agents command-line commands context-events http migration movement planning processes scenarios std world-files")

// TestTheManualsTablesNameRealThings covers the names that no example uses. Each has to be a word of
// std, of the schemas of world files and of the API, of the help, of the engine, or of its page's examples.
func TestTheManualsTablesNameRealThings(t *testing.T) {
	std, err := world.Std().MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	openAPI := servertest.Start(t, server.Config{}).Do(http.MethodGet, "/openapi.json", "").Body
	product := strings.Join(append(engineWords(t), string(std), string(world.JSONSchema()), openAPI, helpOf(Root())), " ")
	word, name := regexp.MustCompile(`\w+`), regexp.MustCompile("`([a-z][a-z_]+|KBD_[A-Z_]+)`")
	for _, page := range manual.Pages(t) {
		if !slices.Contains(referencePages, page.Name()) {
			continue
		}
		known := word.FindAllString(product, -1)
		for _, block := range page.Blocks {
			known = append(known, word.FindAllString(block.Text, -1)...)
		}
		for _, row := range regexp.MustCompile(`(?m)^\|.*`).FindAllString(page.Prose, -1) {
			for _, match := range name.FindAllStringSubmatch(row, -1) {
				if !slices.Contains(known, match[1]) {
					t.Errorf("%s: kbd has no %s", page.Path, match[1])
				}
			}
		}
	}
}
